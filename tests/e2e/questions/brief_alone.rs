//! Questions 1 to 15, which the brief answers alone.

use chrono::TimeDelta;
use serde_json::Value;

use super::{
    ATHLETES, Asked, MORNINGS, is_of, is_race, sum, time, time_and_load, total_time_and_load,
};
use crate::brief::{clock, day, start};

/// Each athlete's brief has a line with each of their texts.
#[track_caller]
fn check(athletes: &[Asked; 3], answers: [&[&str]; 3]) {
    for (asked, answers) in athletes.iter().zip(answers) {
        answers.iter().for_each(|answer| asked.brief.has_line(&[answer]));
    }
}

#[test]
fn q01_is_this_current_and_is_last_nights_sleep_in_it() {
    let times = [
        ("Thu 21 May 2026 19:40 Europe/Ljubljana", "Fri 22 May 2026 19:40"),
        ("Tue 6 Oct 2026 21:15 Europe/London", "Wed 7 Oct 2026 21:15"),
        ("Tue 11 Aug 2026 06:05 America/Toronto", "Wed 12 Aug 2026 06:05"),
    ];
    for (Asked { brief, .. }, (written, stale)) in ATHLETES.iter().zip(times) {
        assert!(
            brief
                .text
                .starts_with(&format!("TRAINING BRIEF, written {written}\nStale after {stale}"))
        );
        assert!(brief.text.ends_with(&format!("\nEND {written}\n")));
        brief.has_line(&[format!("Newest sleep: the night to {}", day(brief.today))]);
    }
}

#[test]
fn q02_should_i_train_today_and_why() {
    // Only the runner's HRV is far under its baseline: 45 ms against 61 ms.
    let go = "Verdict: go. This morning's signs allow training.";
    // The triathlete has rated their soreness 3 of 4.
    let (low, sore) =
        ("more easily: HRV is low.", "Verdict: modify. Train, but more easily: you are sore.");
    check(&ATHLETES, [&[go], &[low], &[sore]]);
}

#[test]
fn q03_what_is_todays_workout_and_have_i_done_it() {
    for asked in ATHLETES.iter().chain(&*MORNINGS) {
        let planned = asked.planned(asked.brief.today, 1);
        assert!(!planned.is_empty());
        for event in planned {
            let state = if asked.is_open(event) { "to do" } else { "done" };
            let size = format!("): {state}. Planned {}", time_and_load(&[event]));
            asked.brief.has_line(&[format!("Workout {}", event["name"]), size]);
        }
    }
    check(
        &ATHLETES,
        [
            &["10 min at 270 W (98% of indoor FTP 276 W)"],
            &["5 x 4 min at 176 bpm (103% of threshold HR 171 bpm)"],
            &[
                "5 x 4 min at 179 bpm (103% of threshold HR 174 bpm)",
                "48 min at 110 W (50% of FTP 221 W)",
            ],
        ],
    );
}

#[test]
fn q04_what_do_i_do_instead_if_i_feel_flat() {
    // A third less work, at 5% less power. The runner must go easy: two thirds of the time, and
    // no harder than the warm-up's 80% of 171 bpm. The triathlete is sore.
    check(
        &MORNINGS,
        [
            &["If feeling flat: 7 min at 257 W"],
            &["Instead: 55 min easy, up to 137 bpm"],
            &["Instead: no run."],
        ],
    );
}

#[test]
fn q05_are_my_hrv_resting_hr_and_sleep_normal_for_me() {
    for (Asked { brief, .. }, hrv) in ATHLETES.iter().zip(["normal", "very low", "normal"]) {
        let today = brief.wellness(0);
        for (key, label, unit, word) in
            [("hrv", "HRV", "ms", hrv), ("restingHR", "Resting HR", "bpm", "normal")]
        {
            // The median of the 60 newest nights before this week.
            let this_week = (brief.today - chrono::TimeDelta::days(6)).to_string();
            let earlier =
                brief.account.wellness.iter().filter(|day| day["id"].as_str() < Some(&this_week));
            let nights = earlier.rev().filter_map(|day| day[key].as_f64());
            let mut nights: Vec<f64> = nights.take(60).collect();
            nights.sort_by(f64::total_cmp);
            let baseline = {
                let (below, above) = (nights[(nights.len() - 1) / 2], nights[nights.len() / 2]);
                // HRV is compared by ratio, so the middle of two readings is their geometric mean.
                if key == "hrv" { (below * above).sqrt() } else { below.midpoint(above) }
            };
            brief.has_line(&[
                format!("{label} {:.0} {unit}, {word}", today[key].as_f64().unwrap()),
                format!("baseline {baseline:.0} {unit}"),
            ]);
        }
        let whole_minutes = (today["sleepSecs"].as_f64().unwrap() / 60.0).floor();
        brief.has_line(&[format!("Sleep {}, normal", time(whole_minutes * 60.0))]);
    }
}

#[test]
fn q06_did_my_last_intervals_match_the_plan() {
    // 114% of 276 W, 103% of 171 bpm, and 92% of 0.98 metres a second.
    let plans = ["5 x 4 min at 315 W", "5 x 4 min at 176 bpm", "8 x 200 m at 1:51 /100 m"];
    for (asked, plan) in ATHLETES.iter().zip(plans) {
        let (last, reps) = &asked.sessions()[0];
        asked.brief.has_line(&[
            format!("Last: {} {}", day(start(last)), last["name"]),
            format!("planned {plan}; done {} reps at {reps}", asked.efforts(last).len()),
            "; on target".to_owned(),
        ]);
    }
}

#[test]
fn q07_were_they_better_than_last_time() {
    for asked in &*ATHLETES {
        let sessions = asked.sessions();
        let (previous, reps) = &sessions[1];
        asked
            .brief
            .has_line(&[format!("Previous: {} ", day(start(previous))), format!("reps at {reps}")]);
        let mean = |at: usize, key| {
            let efforts = asked.efforts(sessions[at].0);
            sum(&efforts, key) / efforts.len() as f64
        };
        let worded = |by: f64, unit: &str, [more, less]: [&str; 2]| match by {
            0.0 => "the same".to_owned(),
            _ => format!("{} {unit} {}", by.abs(), if by > 0.0 { more } else { less }),
        };
        let pace = |metres: f64, unit| {
            let [now, then] = [0, 1].map(|at| (metres / mean(at, "average_speed")).round());
            format!("mean pace {}", worded(then - now, unit, ["faster", "slower"]))
        };
        let change = match previous["type"].as_str().unwrap() {
            "Run" => pace(1000.0, "s /km"),
            "Swim" => pace(100.0, "s /100 m"),
            _ => {
                let by = mean(0, "average_watts").round() - mean(1, "average_watts").round();
                format!("mean power {}", worded(by, "W", ["higher", "lower"]))
            }
        };
        asked.brief.has_line(&[format!("Last against previous: {change}")]);
    }
}

#[test]
fn q08_what_exact_target_for_my_next_intervals_indoors_and_out() {
    check(
        &ATHLETES,
        [
            // 114% of 276 W and 5 W more; outdoors in the ratio of 288 W to 276 W.
            &["Next target: 5 x 4 min at 320 W indoors, 334 W outdoors; progress"],
            // 103% of 171 bpm, and 104% of 4:00 /km. One low night holds the step up back.
            &[
                "Next target: 5 x 4 min at 176 bpm; hold",
                "Next target: 6 x 1 km at 3:51 /km; repeat",
            ],
            // 88 to 92% of 221 W was ridden at 196 W, and there is no indoor FTP.
            &["Next target: 3 x 18 min at 196 W indoors or out; repeat"],
        ],
    );
    assert_eq!(ATHLETES[0].kind_of_last_intervals()["next_target"]["watts"], 320);
}

/// Banister's model from yesterday's figures, through all that is done today or still planned.
/// Counted back from each A race: two weeks of taper, two of peak, and before them blocks of four.
#[test]
fn q09_which_week_of_the_block_is_it_and_when_is_the_easy_week() {
    check(
        &ATHLETES,
        [
            &[
                // The cyclist's own plan has its light weeks from 20 April and from 1 June.
                "Phase: build, week 4 of 6.",
                "began Mon 27 Apr",
                "easy week: Mon 1 Jun to Sun 7 Jun",
            ],
            &["Phase: race week."],
            &["Phase: peak, week 2 of 2.", "began Sun 2 Aug"],
        ],
    );
}

#[test]
fn q10_how_many_days_to_my_race_and_what_will_my_form_be() {
    for asked in &*ATHLETES {
        let brief = &asked.brief;
        let mut races = asked.planned(brief.today, 400);
        races.retain(|event| is_race(event));
        races.sort_by_key(|race| start(race));
        for race in [races[0], races.iter().find(|race| race["category"] == "RACE_A").unwrap()] {
            let race_day = start(race);
            let [mut fitness, mut fatigue] =
                ["ctl", "atl"].map(|key| brief.wellness(1)[key].as_f64().unwrap());
            for date in brief.today.iter_days().take_while(|date| *date <= race_day) {
                let open = asked.planned(date, 1).into_iter().filter(|event| asked.is_open(event));
                let sessions: Vec<&Value> =
                    open.chain(asked.done(date, 1)).filter(|_| date < race_day).collect();
                let load = sum(&sessions, "icu_training_load");
                fitness = load + (fitness - load) * (-1.0_f64 / 42.0).exp();
                fatigue = load + (fatigue - load) * (-1.0_f64 / 7.0).exp();
            }
            let answer = [
                race["name"].to_string(),
                format!("{} days to go", (race_day - brief.today).num_days()),
                format!(
                    "morning of {}, if the plan is followed: form {:+.0}, fitness {fitness:.0}",
                    day(race_day),
                    fitness - fatigue
                ),
            ];
            brief.has_line(&answer);
            asked.report_has("block", &answer);
        }
    }
}

#[test]
fn q11_what_was_my_max_hr_on_any_of_the_last_seven_days() {
    for asked in &*ATHLETES {
        for done in asked.done(asked.brief.today - TimeDelta::days(6), 7) {
            let mut parts = vec![
                format!("{} {}", day(start(done)), done["name"]),
                format!("done {}", time_and_load(&[done])),
                (if done["paired_event_id"].is_null() { "extra" } else { "planned" }).to_owned(),
            ];
            parts.extend(done["max_heartrate"].as_f64().map(|peak| format!("peak HR {peak} bpm")));
            parts.extend(done["icu_rpe"].as_f64().map(|effort| format!("effort {effort}/10")));
            let speed = done["average_speed"].as_f64().unwrap_or_default();
            if is_of(done, "Run") {
                parts.push(format!("avg {} /km", clock(1000.0 / speed)));
            } else if is_of(done, "Swim") {
                parts.push(format!("avg {} /100 m", clock(100.0 / speed)));
            } else if is_of(done, "Ride") {
                parts.extend(
                    done["icu_average_watts"].as_f64().map(|watts| format!("avg {watts} W")),
                );
            }
            asked.brief.has_line(&parts);
        }
    }
    check(
        &ATHLETES,
        [&["Fri 15 May \"Recovery spin\" (indoor ride): missed"], &["Fri 2 Oct rest day"], &[]],
    );
}

#[test]
fn q12_how_much_swim_bike_and_run_is_done_this_week_missed_and_left() {
    for asked in ATHLETES.iter().chain(&*MORNINGS) {
        let (first, brief) = (asked.week(0), &asked.brief);
        let open = asked.planned(first, 7).into_iter().filter(|event| asked.is_open(event));
        let (left, missed): (Vec<_>, Vec<_>) = open.partition(|event| start(event) >= brief.today);
        let all = format!("This week, {} to {}: ", day(first), day(first + TimeDelta::days(6)));
        for (label, sport) in
            [(&*all, ""), ("bike: ", "Ride"), ("run: ", "Run"), ("swim: ", "Swim")]
        {
            for (word, records) in
                [("done so far", &asked.done(first, 7)), ("missed", &missed), ("left", &left)]
            {
                let own: Vec<&Value> =
                    records.iter().copied().filter(|each| is_of(each, sport)).collect();
                if !own.is_empty() {
                    brief.has_line(&[label, &format!("{word} {}", total_time_and_load(&own))]);
                }
            }
        }
        brief.has_line(&[
            "Last week",
            &format!("done {}", total_time_and_load(&asked.done(asked.week(-1), 7))),
        ]);
    }
}

#[test]
fn q13_how_many_hours_are_planned_next_week_and_what_is_on_each_day() {
    for asked in &*ATHLETES {
        let next = asked.planned(asked.week(1), 7);
        asked.brief.has_line(&["Next week", &format!("planned {}", total_time_and_load(&next))]);
        for event in next {
            asked.brief.has_line(&[day(start(event)), event["name"].to_string()]);
        }
    }
}

#[test]
fn q14_what_are_my_thresholds_and_easy_ranges() {
    // The endurance zone is 55 to 75% of FTP, and 77.5 to 87.7% of threshold speed.
    check(
        &ATHLETES,
        [
            &[
                "bike: FTP 288 W",
                "easy 158-216 W",
                "indoor FTP 276 W (date unknown), easy 152-207 W",
                "HR max setting 183 bpm",
            ],
            &["run: threshold pace 4:00 /km, easy 4:34-5:10 /km; threshold HR 171 bpm"],
            &[
                "bike: FTP 221 W",
                "run: threshold pace 4:15 /km, easy 4:51-5:29 /km",
                "swim: threshold pace 1:42 /100 m",
            ],
        ],
    );
    assert!(!ATHLETES[1].brief.text.contains("bike"));
}

#[test]
fn q15_am_i_fitter_than_four_weeks_ago() {
    for asked in &*ATHLETES {
        let (now, then) =
            (asked.fitness(), asked.brief.wellness(28)["ctl"].as_f64().unwrap().round());
        asked
            .brief
            .has_line(&[format!("Fitness {now},"), format!("4-week change {:+}", now - then)]);
    }
}

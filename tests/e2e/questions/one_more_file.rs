//! Questions 16 to 25, which take one more file. Question 22, on next week's options, is the coach's.

use chrono::{Datelike, Months, TimeDelta};
use serde_json::{Value, json};

use super::{ATHLETES, Asked, is_of, is_race, sum, time_and_load, total_time_and_load};
use crate::brief::{day, has_line, start};
use crate::rig::row;

impl Asked {
    pub(super) fn kind_of_last_intervals(&self) -> Value {
        let (kinds, last) =
            (self.json("progression.json")["workouts"].take(), self.sessions()[0].0);
        let is_it = |kind: &&Value| kind["sessions"][0]["activity_id"] == last["id"];
        kinds.as_array().unwrap().iter().find(is_it).unwrap().clone()
    }
}

#[test]
fn every_file_is_linked_from_the_brief_with_its_size() {
    for asked in &*ATHLETES {
        // A full brief has only the names of the last ones.
        let is_listed = |path: &str| {
            let text = &asked.brief.text;
            if text.len() < 7800 || !text.lines().any(|line| line == path) {
                // The shared copy of a JSON file is the smaller one.
                let size = path.ends_with(".md").then(|| asked.files[path].len().div_ceil(1000));
                let size = size.map(|size| format!(", {size}")).unwrap_or_default();
                asked.brief.has_line(&[format!("{size} kB: {path}")]);
            }
        };
        for (path, bytes) in asked.files.iter().filter(|(path, _)| path.starts_with("reports/")) {
            assert!(bytes.len() < 15_000);
            is_listed(path);
        }
        for path in [
            "progression.json",
            "reports/post.md",
            "ftp_history.json",
            "routes.json",
            "saved_workouts.json",
        ] {
            is_listed(path);
        }
    }
}

#[test]
fn q16_how_did_hr_and_cadence_change_from_rep_to_rep() {
    for asked in &*ATHLETES {
        let (last, _) = asked.sessions()[0];
        let reps = asked.efforts(last);
        let reading = |at: usize, key: &str| reps[at][key].as_f64().unwrap();
        for at in 0..reps.len() {
            let (hr, peak) = (reading(at, "average_heartrate"), reading(at, "max_heartrate"));
            let cadence = reading(at, "average_cadence");
            asked.report_has(
                "post",
                &[
                    format!("Rep {}: ", at + 1),
                    format!("avg HR {hr:.0} bpm, peak HR {peak} bpm, {cadence:.0} "),
                ],
            );
        }
        let ends = |key| format!("{:.0} to {:.0} ", reading(0, key), reading(reps.len() - 1, key));
        let (hr, cadence) = (ends("average_heartrate"), ends("average_cadence"));
        asked.report_has("post", &[format!("avg HR {hr}bpm"), format!("cadence {cadence}")]);
    }
}

#[test]
fn q17_how_have_my_intervals_moved_this_season() {
    for asked in &*ATHLETES {
        let (kind, sessions) = (asked.kind_of_last_intervals(), asked.sessions());
        assert!(sessions.len() > 1);
        for (activity, reps) in sessions {
            let listed = row(&kind["sessions"], "activity_id", activity["id"].clone());
            assert_eq!(
                listed["reps"].to_string().replace(['"', '[', ']'], "").replace(',', ", "),
                reps
            );
            let that_day = asked.brief.wellness((asked.brief.today - start(activity)).num_days());
            let form = that_day["ctl"].as_f64().unwrap() - that_day["atl"].as_f64().unwrap();
            assert!((listed["form"].as_f64().unwrap() - form).abs() < 0.6, "{listed}");
        }
    }
}

#[test]
fn q18_how_did_last_week_go_day_by_day() {
    for asked in &*ATHLETES {
        let (last, this) =
            asked.text("reports/week.md").split_once("\n# This week so far").unwrap();
        for (text, first) in [(last, asked.week(-1)), (this, asked.week(0))] {
            has_line(text, &["- Done", &total_time_and_load(&asked.done(first, 7))]);
            for date in first.iter_days().take(7) {
                let (done, planned) = (asked.done(date, 1), asked.planned(date, 1));
                let title = |record: &Value| format!("- {} {}", day(date), record["name"]);
                for each in &done {
                    let extra = if each["paired_event_id"].is_null() { "extra, " } else { "" };
                    has_line(
                        text,
                        &[title(each), format!("{extra}done {}", time_and_load(&[each]))],
                    );
                }
                let is_past = date < asked.brief.today;
                for each in planned.iter().filter(|event| asked.is_open(event)) {
                    has_line(
                        text,
                        &[&*title(each), if is_past { "): missed" } else { "): to do" }],
                    );
                }
                if is_past && done.is_empty() && planned.is_empty() {
                    has_line(text, &[format!("- {}: rest day.", day(date))]);
                }
            }
        }
    }
}

/// By power where there is any, but the triathlete has set heart rate for running.
#[test]
fn q19_was_too_much_of_it_hard() {
    for asked in &*ATHLETES {
        let mut zones = [0.0; 7];
        for done in asked.done(asked.week(-1), 7) {
            let power = done["icu_zone_times"].as_array();
            let heart = done["icu_hr_zone_times"]
                .as_array()
                .filter(|_| power.is_none() || is_of(done, "Run"));
            for (sum, zone) in zones.iter_mut().zip(heart.or(power).into_iter().flatten()) {
                *sum += zone.as_f64().or(zone["secs"].as_f64()).unwrap();
            }
        }
        let share =
            |part: &[f64]| (part.iter().sum::<f64>() / zones.iter().sum::<f64>() * 100.0).round();
        let (easy, tempo, hard) = (share(&zones[..2]), share(&zones[2..3]), share(&zones[3..]));
        let answer = match easy {
            80.0.. => "No",
            75.0.. => "Nearly",
            _ => "Yes",
        };
        asked.report_has("week", &[format!("{answer}: {easy}% of the time was easy")]);
        asked.report_has("week", &[format!("tempo {tempo}% (zone 3), hard {hard}%")]);
    }
}

#[test]
fn q20_did_this_block_work() {
    ATHLETES[0].report_has("block", &["This block so far, Mon 27 Apr to Thu 21 May"]);
    // No other block is three weeks old, so the four weeks before it, or before race week, are judged.
    for (asked, began) in ATHLETES[1..].iter().zip(["2026-09-07", "2026-07-05"]) {
        let (began, today, days) = (crate::rig::date(began), asked.brief.today, 28);
        let ago = (today - began).num_days() + 1;
        let [then, now] =
            [ago, ago - days].map(|ago| asked.brief.wellness(ago)["ctl"].as_f64().unwrap().round());
        if now > then + 1.0 {
            asked.report_has("block", &["Yes: fitness"]);
        }
        asked.report_has("block", &[format!("Fitness {then} to {now} (")]);
        asked.report_has("block", &["- Done: ", &total_time_and_load(&asked.done(began, days))]);
        let mut due = asked.planned(began, days);
        due.retain(|event| start(event) < today || !asked.is_open(event));
        let kept = due.iter().filter(|event| !asked.is_open(event)).count();
        asked.report_has("block", &[format!("Planned sessions done: {kept} of {}.", due.len())]);
        for first in began.iter_weeks().take(4) {
            asked.report_has(
                "block",
                &[format!("- {} to ", day(first)), total_time_and_load(&asked.done(first, 7))],
            );
        }
    }
}

/// Steady is a variability index up to 1.05: 20 min of it for efficiency, 90 min for decoupling.
#[test]
fn the_four_week_review_has_efficiency_decoupling_and_a_word_on_the_threshold() {
    for (asked, ftp) in [(&ATHLETES[0], 288), (&ATHLETES[2], 221)] {
        let mean = |days_ago: i64, key: &str, seconds: f64| {
            let mut rides = asked.done(asked.brief.today - TimeDelta::days(days_ago), 28);
            rides.retain(|done| {
                is_of(done, "Ride")
                    && done[key].is_number()
                    && done["icu_variability_index"].as_f64().is_some_and(|index| index <= 1.05)
                    && done["moving_time"].as_f64() >= Some(seconds)
            });
            sum(&rides, key) / rides.len() as f64
        };
        let [now, then] = [27, 55].map(|ago| mean(ago, "icu_efficiency_factor", 1200.0));
        let change = format!("{:.0}% on the 4 weeks before", (now / then - 1.0).abs() * 100.0);
        asked.report_has("block", &[format!("Efficiency: {now:.2} W per bpm"), change]);
        let [now, then] = [27, 55].map(|ago| mean(ago, "decoupling", 5400.0));
        asked.report_has(
            "block",
            &[format!("Decoupling: {now:.1}%; {then:.1}% in the 4 weeks before")],
        );
        // The service's estimates, 292 W and 224 W, are within 3%.
        asked.report_has("block", &[format!("The FTP {ftp} W still looks right")]);
    }
}

#[test]
fn q21_how_does_this_year_compare_with_last() {
    for asked in &*ATHLETES {
        let today = asked.brief.today;
        let month = today.with_day(1).unwrap();
        for (label, first, after) in [
            ("This year so far".to_owned(), today.with_ordinal(1).unwrap(), today),
            (
                (month - TimeDelta::days(1)).format("- %b %Y").to_string(),
                month - Months::new(1),
                month,
            ),
        ] {
            let [now, then] =
                [0, 12].map(|ago| asked.done(first - Months::new(ago), (after - first).num_days()));
            let change = (sum(&now, "moving_time") / sum(&then, "moving_time") - 1.0) * 100.0;
            let both = format!(
                "{}; a year before {}",
                total_time_and_load(&now),
                total_time_and_load(&then)
            );
            asked.report_has("season", &[label, both, format!("time {change:+.0}%")]);
        }
    }
}

/// The store's log had 200 W for the two who ride.
#[test]
fn q23_when_did_my_ftp_change() {
    for asked in &*ATHLETES {
        let (log, today) = (asked.json("ftp_history.json"), asked.brief.today);
        let ftp = &asked.brief.account.athlete["sportSettings"][0]["ftp"];
        if ftp.is_null() {
            assert_eq!(log["outdoor"], json!({}));
        } else {
            assert_eq!(log["outdoor"], json!({"2026-02-01": 200, today.to_string(): ftp}));
            asked.report_has("season", &[format!("outdoor FTP 200 to {ftp} W on {}", day(today))]);
        }
    }
}

#[test]
fn q24_where_are_the_races_climbs() {
    for asked in &*ATHLETES {
        let mut planned = asked.planned(asked.brief.today, 400).into_iter();
        let race = planned
            .find(|event| is_race(event) && event["attachments"][0]["id"] == "hill")
            .unwrap();
        let routes = asked.json("routes.json");
        let climbs = &row(&routes["events"], "event_name", race["name"].clone())["terrain_summary"]
            ["climbs"];
        assert_eq!(climbs.as_array().unwrap().len(), 1);
        for (key, expected, within) in
            [("position_km", 2.0, 0.25), ("distance_km", 4.0, 0.4), ("elevation_m", 200.0, 10.0)]
        {
            assert!((climbs[0][key].as_f64().unwrap() - expected).abs() <= within, "{climbs}");
        }
    }
}

#[test]
fn q25_which_saved_workout_fits_an_hour() {
    for asked in &*ATHLETES {
        let library = asked.json("saved_workouts.json");
        let fits = |workout: &&Value| workout["moving_time"].as_f64().unwrap() <= 3600.0;
        let fitting = library["workouts"].as_array().unwrap().iter().filter(fits);
        assert_eq!(fitting.map(|workout| &workout["name"]).collect::<Vec<_>>(), ["Short"]);
    }
}

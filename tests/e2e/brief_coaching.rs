//! The brief's questions on workouts, blocks and races, with answers from the service's records.

use chrono::TimeDelta;
use serde_json::{Value, json};

use crate::brief::{Read, clock, day, start};
use crate::documents::{check_against_schemas, rig_for};
use crate::rig::{Rig, bare_account, parse, recorded, row};

/// The planned activities of this name, newest first, each with a reading of its efforts.
fn sessions<'a>(read: &'a Read, name: &str, key: &str) -> Vec<(&'a Value, Vec<f64>)> {
    let efforts = |activity: &'a Value| {
        let intervals = read.account.intervals.get(activity["id"].as_str()?)?.as_array()?;
        let work = intervals.iter().filter(|interval| interval["type"] == "WORK");
        Some((activity, work.map(|interval| interval[key].as_f64().unwrap()).collect()))
    };
    read.account
        .activities
        .iter()
        .filter(|activity| activity["name"] == name && !activity["paired_event_id"].is_null())
        .filter_map(efforts)
        .collect()
}

/// The last two sessions are in the brief, and all are in `progression.json`, rep by rep.
fn check_reps(rig: &Rig, read: &Read, name: &str, key: &str, write: fn(f64) -> String) -> Value {
    let (sessions, progression) = (sessions(read, name, key), rig.json("store/progression.json"));
    let written = |reps: &[f64]| reps.iter().copied().map(write).collect::<Vec<_>>().join(", ");
    for (label, (activity, reps)) in ["Last", "Previous"].iter().zip(&sessions) {
        let done = format!("done {} reps at {}", reps.len(), written(reps));
        read.has_line(&[format!("{label}: {} \"{name}\"", day(start(activity))), done]);
    }
    let is_it = |workout: &&Value| workout["sessions"][0]["activity_id"] == sessions[0].0["id"];
    let workout = progression["workouts"].as_array().unwrap().iter().find(is_it).unwrap();
    for (activity, reps) in &sessions {
        let listed =
            row(&workout["sessions"], "activity_id", activity["id"].clone())["reps"].to_string();
        assert_eq!(listed.replace(['"', '[', ']'], "").replace(',', ", "), written(reps));
    }
    workout.clone()
}

/// Banister's model from yesterday's figures, through all that is done today or still planned.
fn check_race(read: &Read, label: &str, name: &str) {
    let (activities, events) = (&read.account.activities, &read.account.events);
    let race_day = start(events.iter().find(|event| event["name"] == name).unwrap());
    let [mut fitness, mut fatigue] =
        ["ctl", "atl"].map(|key| read.wellness(1)[key].as_f64().unwrap());
    for date in read.today.iter_days().take_while(|date| *date <= race_day) {
        let open = events
            .iter()
            .filter(|event| !activities.iter().any(|done| done["paired_event_id"] == event["id"]));
        let sessions =
            activities.iter().chain(open).filter(|each| start(each) == date && date < race_day);
        let load: f64 = sessions.filter_map(|each| each["icu_training_load"].as_f64()).sum();
        fitness = load + (fitness - load) * (-1.0_f64 / 42.0).exp();
        fatigue = load + (fatigue - load) * (-1.0_f64 / 7.0).exp();
    }
    read.has_line(&[
        format!("{label}: \"{name}\""),
        format!("{} days to go", (race_day - read.today).num_days()),
        format!(
            "morning of {}, if the plan is followed: form {:+.0}, fitness {fitness:.0}",
            day(race_day),
            fitness - fatigue
        ),
    ]);
}

/// The block began in the week after one with at most 80% of the load of the three before it.
fn check_inferred_block(read: &Read, began: &str, week: i64) {
    let began = crate::rig::date(began);
    let load = |weeks_before: i64| -> f64 {
        let first = began - TimeDelta::weeks(weeks_before);
        let week = read
            .account
            .activities
            .iter()
            .filter(|each| (0..7).contains(&(start(each) - first).num_days()));
        week.filter_map(|each| each["icu_training_load"].as_f64()).sum()
    };
    let is_easy = |before: i64| {
        load(before) <= 0.8 * (1..=3).map(|more| load(before + more)).sum::<f64>() / 3.0
    };
    assert!(is_easy(1) && !(2 - week..=0).any(is_easy));
    assert_eq!((read.today - began).num_weeks() + 1, week);
    read.has_line(&[format!("Block: week {week} of"), format!("(inferred, began {})", day(began))]);
}

#[test]
fn a_cyclist_learns_how_the_intervals_went_and_what_comes_next() {
    let rig = rig_for("cyclist");
    let read = Read::after_sync(&rig, "2026-05-21");
    let workout = check_reps(&rig, &read, "VO2 max", "average_watts", |watts| watts.to_string());
    read.has_line(&["Last: Tue 19 May", "planned 5 x 4 min at 315 W", "mean 315 W; on target"]);
    read.has_line(&["Last against previous: mean power 1 W higher"]);
    // 114% of 276 W and 5 W more; outdoors in the ratio of 288 W to 276 W.
    read.has_line(&["Next target: 5 x 4 min at 320 W indoors, 334 W outdoors; progress"]);
    assert_eq!(workout["next_target"]["watts"], 320);
    let tuesday = read.wellness(2);
    assert_eq!(
        workout["sessions"][0]["form"],
        (tuesday["ctl"].as_f64().unwrap() - tuesday["atl"].as_f64().unwrap()).round()
    );
    check_race(&read, "Next race", "Three Valleys Classic");
    check_race(&read, "Next A race", "Maratón Alpino");
    check_inferred_block(&read, "2026-04-27", 4);
    check_against_schemas(&rig);
}

#[test]
fn a_runner_learns_the_same_in_heart_rate_and_pace() {
    let rig = rig_for("runner");
    let read = Read::after_sync(&rig, "2026-10-06");
    let by_heart =
        check_reps(&rig, &read, "Run intervals", "average_heartrate", |bpm| bpm.to_string());
    let by_pace =
        check_reps(&rig, &read, "Track kilometres", "average_speed", |speed| clock(1000.0 / speed));
    // 103% of 171 bpm, and 104% of 4:00 /km. HRV is over 20% down, so there are fewer reps.
    assert_eq!(
        (&by_heart["next_target"]["bpm"], &by_pace["next_target"]["pace"]),
        (&json!(176), &json!("3:51 /km"))
    );
    read.has_line(&["Next target: 4 x 1 km at 3:51 /km; regress"]);
    check_race(&read, "Next race", "Harbour Half");
    check_race(&read, "Next A race", "City Marathon");
    check_inferred_block(&read, "2026-09-14", 4);
}

#[test]
fn a_triathlete_has_a_key_workout_in_each_sport_and_may_declare_the_block() {
    let rig = rig_for("triathlete");
    rig.write("store/feedzone.toml", "[block]\nstart = 2026-08-02\nweeks = 3\nname = \"Peak\"\n");
    let read = Read::after_sync(&rig, "2026-08-11");
    check_reps(&rig, &read, "Pool swim", "average_speed", |speed| clock(100.0 / speed));
    check_reps(&rig, &read, "Track kilometres", "average_speed", |speed| clock(1000.0 / speed));
    // 88 to 92% of 221 W, ridden at 196 W.
    read.has_line(&[
        "planned 3 x 18 min at 194-203 W; done 3 reps at 196, 196, 196 W",
        "on target",
    ]);
    read.has_line(&["Next target: 3 x 18 min at 196 W indoors or out"]);
    read.has_line(&["Block \"Peak\": week 2 of 3 (declared, began Sun 2 Aug). Next easy week: Sun 16 Aug to Sat 22 Aug"]);
    check_race(&read, "Next race", "Lakeside Half");

    for (table, word) in
        [("start = \"soon\"", "`start`"), ("start = 2026-08-02\nweeks = 0", "`weeks`")]
    {
        rig.write("store/feedzone.toml", format!("[block]\n{table}\n"));
        rig.run(&["sync"]).says(2, &["[block]", word]);
    }
}

#[test]
fn a_recorded_workout_is_split_by_its_plan() {
    let Some(folder) = recorded("responses/athlete-d") else { return };
    let mut account = bare_account();
    account.athlete["sportSettings"] = json!([{"types": ["Ride"], "ftp": 290}]);
    for name in ["paired-sweet-spot-intervals.json", "paired-unstructured.json"] {
        let pair = parse(&std::fs::read(folder.join(name)).unwrap());
        let id = pair["activity"]["id"].as_str().unwrap().to_owned();
        account.intervals.insert(id, pair["activity"]["icu_intervals"].clone());
        account.activities.push(pair["activity"].clone());
        account.events.push(pair["event"].clone());
    }
    // Every lap is marked as an effort, and the warm-up is as long as a rep.
    let laps = &account.activities[0]["icu_intervals"];
    let reps = json!([1, 3, 5].map(|at| laps[at]["average_watts"].clone()));
    let mut rig = Rig::with(account.clone());
    rig.now = start(&account.activities[0]).and_hms_opt(20, 0, 0).unwrap().and_utc();
    rig.sync();
    let workouts = rig.json("store/progression.json")["workouts"].take();
    assert_eq!(workouts.as_array().unwrap().len(), 1);
    let (session, next) = (&workouts[0]["sessions"][0], &workouts[0]["next_target"]);
    assert_eq!(
        (&session["reps"], &session["verdict"], &next["decision"]),
        (&reps, &json!("under target"), &json!("repeat"))
    );
}

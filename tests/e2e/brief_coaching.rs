//! Declared and overdue blocks, and a recorded workout.

use chrono::TimeDelta;
use serde_json::json;

use crate::brief::{Read, start};
use crate::documents::rig_for;
use crate::rig::{Rig, bare_account, date, parse, recorded};

#[test]
fn a_block_may_be_declared() {
    let rig = rig_for("triathlete");
    rig.write("store/feedzone.toml", "[block]\nstart = 2026-08-02\nweeks = 3\nname = \"Peak\"\n");
    let read = Read::after_sync(&rig, "2026-08-11");
    read.has_line(&["Phase: peak, week 2 of 3."]);
    read.has_line(&["Block \"Peak\": began Sun 2 Aug (declared)."]);
    // Its last week falls in the taper for the A race, which takes the easy week's place.
    assert!(!read.text.contains("Next easy week"));

    for (table, word) in
        [("start = \"soon\"", "`start`"), ("start = 2026-08-02\nweeks = 0", "`weeks`")]
    {
        rig.write("store/feedzone.toml", format!("[block]\n{table}\n"));
        rig.run(&["sync"]).says(2, &["[block]", word]);
    }
}

#[test]
fn an_overdue_easy_week_comes_next() {
    let mut account = bare_account();
    // A ride each Monday up to 9 March; that of 2 February was the last light one.
    for (week, load) in (0..).zip([100, 100, 100, 100, 100, 50, 100, 100, 100, 100]) {
        let monday = date("2026-03-09") - TimeDelta::weeks(week);
        account.activities.push(json!({"id": format!("i{week}"), "type": "Ride",
            "start_date_local": format!("{monday}T07:00:00"), "icu_training_load": load}));
    }
    Read::after_sync(&Rig::with(account), "2026-03-10").has_line(&[
        "Block: began Mon 9 Feb (inferred). An easy week is overdue. Next easy week: Mon 16 Mar",
    ]);
}

#[test]
#[ignore = "needs ../shared"]
fn a_recorded_workout_is_split_by_its_plan() {
    let folder = recorded("responses/athlete-d");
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
        (&reps, &json!("on target"), &json!("repeat"))
    );
}

//! Logged workouts: each counts, and only once. An hour's load is 10 × (effort + 1).

use serde_json::{Value, json};

use super::whole;
use crate::recordings::Recording;
use crate::rig::{Rig, bare_account, row};

#[track_caller]
fn log(rig: &Rig, words: &str) {
    let command = format!("coach checkin {words} --confirm");
    rig.run(&command.split(' ').collect::<Vec<_>>()).succeeded();
}

fn loads(rig: &Rig) -> Vec<i64> {
    let rows = rig.recent(&["tss"]);
    let mut loads: Vec<i64> =
        rows.as_array().unwrap().iter().filter_map(|row| row[0].as_i64()).collect();
    loads.sort_unstable();
    loads
}

/// Today's load and fitness.
fn today(rig: &Rig) -> Value {
    let history = rig.json("store/history.json");
    let load = &row(&history["daily_90d"], "date", "2026-03-10")["total_tss"];
    json!([whole(load), whole(&rig.latest()["current_status"]["fitness"]["ctl"])])
}

/// Intervals.icu has these activities today, and counts this load for the day.
fn with_today(activities: Value, load: u32) -> Rig {
    let mut account = bare_account();
    account.athlete["sportSettings"] = json!([{"types": ["Ride"], "ftp": 250}]);
    account.activities = serde_json::from_value(activities).unwrap();
    account.wellness = vec![json!({"id": "2026-03-10", "ctl": 50, "atl": 50, "atlLoad": load})];
    Rig::with(account)
}

fn hidden(time: &str) -> Value {
    let start = format!("2026-03-10T{time}:00");
    json!({"id": time.replace(':', ""), "start_date_local": start, "source": "STRAVA"})
}

#[test]
fn a_second_workout_is_kept_and_a_repeat_adds_nothing() {
    let rig = Rig::without_intervals();
    let [long, short] =
        ["--minutes 90 --effort 3 --sport run", "--minutes 60 --effort 7 --sport run"];
    [long, short].iter().for_each(|words| log(&rig, words));
    assert_eq!(loads(&rig), [60, 80]);
    let before = rig.stored();
    [long, short, "--minutes 60 --effort 7"].iter().for_each(|words| log(&rig, words));
    assert!(rig.stored() == before);

    // The recording is the long run's: Banister's 0.986 / 4.512, for 84 minutes.
    rig.import(&Recording::new("2026-03-10T06:00:00Z", "Run", 84).bpm(110));
    assert_eq!(loads(&rig), [31, 80]);
    log(&rig, "--minutes 60 --effort 0");
    assert_eq!(loads(&rig), [31]);
}

#[test]
fn a_hidden_twin_counts_once_and_another_workout_beside_it() {
    let rig = with_today(json!([hidden("07:00")]), 140);
    log(&rig, "--minutes 120 --effort 5 --sport ride");
    assert_eq!(rig.recent(&["type", "tss"]), json!([["Ride", 140]]));
    assert_eq!(today(&rig), json!([140, 50]));
    log(&rig, "--minutes 30 --effort 3 --sport gym");
    // 50 + 20 (1 - exp(-1/42)).
    assert_eq!(today(&rig), json!([160, 50.47]));
    log(&rig, "--minutes 120 --effort 0");
    assert_eq!(today(&rig), json!([160, 50.47]));

    let rig = with_today(json!([hidden("07:00")]), 140);
    log(&rig, "--minutes 45 --effort 6 --sport gym");
    assert_eq!(today(&rig)[0], 140 + 53);

    let rig = with_today(json!([hidden("06:00"), hidden("09:00")]), 140);
    log(&rig, "--minutes 60 --effort 5 --sport run");
    assert_eq!(today(&rig), json!([140, 50]));
}

#[test]
fn a_workout_without_a_load_in_intervals_gets_the_logged_one() {
    let shown = json!({"id": "i1", "start_date_local": "2026-03-10T07:00:00", "type": "Run", "moving_time": 1800});
    for activity in [hidden("07:00"), shown] {
        let rig = with_today(json!([activity]), 0);
        log(&rig, "--minutes 30 --effort 3 --sport run");
        assert_eq!(rig.recent(&["type", "tss"]), json!([["Run", 20]]));
        assert_eq!(today(&rig), json!([20, 50.47]));
    }
}

#[test]
fn a_guessed_sport_gives_way_to_the_recording() {
    let rig = Rig::without_intervals();
    rig.import(&super::ride());
    log(&rig, "--minutes 45 --effort 4");
    rig.import(&Recording::new("2026-03-10T06:00:00Z", "Run", 44).bpm(140));
    assert_eq!(rig.recent(&["type", "rpe"]), json!([["Run", 4], ["Ride", null]]));
}

#[test]
fn a_file_counts_once_with_a_hidden_activity_that_was_cropped() {
    let rig = with_today(json!([hidden("07:12")]), 64);
    rig.import(&Recording::new("2026-03-10T07:00:00Z", "Ride", 60).watts(200));
    assert_eq!(today(&rig), json!([64, 50]));
}

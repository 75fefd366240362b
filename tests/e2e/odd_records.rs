//! Faults that other tools have shipped on real accounts.

use feedzone_demo::Account;
use feedzone_standins::intervals::Fault;
use serde_json::{Value, json};

use crate::documents::check_against_schemas;
use crate::rig::{ALWAYS, Rig, bare_account, parse, recorded, row};

fn synced(change: impl FnOnce(&mut Account)) -> Rig {
    let mut account = bare_account();
    change(&mut account);
    let rig = Rig::with(account);
    rig.sync();
    check_against_schemas(&rig);
    rig
}

#[test]
fn null_absent_and_new_fields_never_become_zero() {
    let rig = synced(|account| {
        account.athlete["sportSettings"] = json!([{"types": null}, null]);
        account.activities = vec![
            json!({"id": "i1", "start_date_local": "2026-03-09T08:00:00", "moving_time": null}),
        ];
        account.wellness = vec![json!({"id": "2026-03-10", "sportInfo": null, "MyField": "x"})];
        account.events = vec![json!({
            "id": 1, "category": "WORKOUT", "start_date_local": "2026-03-10T00:00:00",
            "name": null, "description": null, "workout_doc": null, "attachments": [null, {"filename": null}],
        })];
    });
    let latest = rig.latest();
    for pointer in [
        "/recent_activities/0/duration_hours",
        "/recent_activities/0/tss",
        "/wellness_data/0/resting_hr",
        "/wellness_data/0/sleep_hours",
        "/planned_workouts/0/planned_tss",
        "/current_status/fitness/ctl",
        "/current_status/thresholds/eftp",
    ] {
        assert_eq!(latest.pointer(pointer), Some(&Value::Null), "{pointer}");
    }
}

#[test]
fn an_odd_record_is_named_and_harms_no_other() {
    let rig = Rig::with(bare_account());
    let rows = json!([
        {"id": "i7", "type": "Ride", "start_date_local": "2026-03-09T08:00:00", "moving_time": "an hour", "icu_training_load": 30},
        "not a record",
        {"id": "i8\n::error::x", "type": "Ride"},
        {"id": "i9", "type": "Hoverboard", "start_date_local": "2026-03-08T08:00:00", "icu_training_load": 41},
    ]);
    rig.service.add_fault("/activities?", Fault::Body(rows.to_string()), ALWAYS);
    let ran = rig.sync().says(0, &["activity i7", "moving_time", "activity i8", "left out"]);
    assert!(ran.stderr.lines().all(|line| line.starts_with("warning: ")), "{ran:?}");
    assert_eq!(rig.latest()["weekly_summary"]["total_tss"], 71);
}

#[test]
fn planned_load_is_not_counted_as_done() {
    let mut rig = synced(|account| {
        account.wellness = vec![
            json!({"id": "2026-03-09", "ctl": 50, "atl": 60}),
            json!({"id": "2026-03-10", "ctl": 51.18, "atl": 65.32}),
        ];
        account.events = vec![
            json!({"id": 1, "category": "WORKOUT", "start_date_local": "2026-03-10T00:00:00", "icu_training_load": 100}),
        ];
    });
    let check = |rig: &Rig, expected: [f64; 3]| {
        let (fitness, today) = (
            &rig.latest()["current_status"]["fitness"],
            &rig.json("store/history.json")["daily_90d"][89],
        );
        assert_eq!(["ctl", "atl", "tsb"].map(|key| fitness[key].as_f64().unwrap()), expected);
        assert_eq!(["ctl", "atl"].map(|key| today[key].as_f64().unwrap()), expected[..2]);
    };
    check(&rig, [48.82, 52.01, -3.19]);
    let unplanned = json!({"id": "i1", "type": "Walk", "start_date_local": "2026-03-10T08:00:00", "icu_training_load": 40});
    rig.service.account(|account| account.activities.push(unplanned));
    rig.wait_minutes(5);
    rig.sync();
    check(&rig, [49.76, 57.34, -7.58]);
}

#[test]
fn a_strava_activity_is_hidden_but_no_rest_day() {
    let rig = synced(|account| {
        account.activities = vec![
            json!({"id": "9001", "start_date_local": "2026-03-09T08:00:00", "source": "STRAVA"}),
        ];
        account.wellness = vec![json!({"id": "2026-03-09", "ctlLoad": 80, "atlLoad": 80})];
    });
    assert_eq!(rig.count_requests(["9001"]), [0]);
    let (latest, history) = (rig.latest(), rig.json("store/history.json"));
    let day = row(&history["daily_90d"], "date", "2026-03-09");
    assert_eq!((&day["total_tss"], &day["activity_types"]), (&json!(80), &json!("Unknown")));
    assert_eq!(latest["recent_activities"][0]["strava_stub"], true);
    let quality = &latest["derived_metrics"]["data_quality"];
    assert_eq!(quality["strava_stubs_28d"], 1);
    assert!(quality["strava_stubs_note"].as_str().unwrap().contains("Strava"));
}

#[test]
fn a_span_is_found_however_long_ago_it_began() {
    let span = |id, category, start| json!({"id": id, "category": category, "start_date_local": format!("{start}T00:00:00"), "end_date_local": "2026-03-12T00:00:00"});
    let rig = synced(|account| {
        account.events = vec![span(1, "SICK", "2026-03-02"), span(2, "INJURED", "2025-06-01")]
    });
    // The second run asks only for recent weeks, and must still know of the old injury.
    for _ in 0..2 {
        let latest = rig.latest();
        for id in [1, 2] {
            assert_eq!(
                row(&latest["health_context"]["current"], "event_id", id)["end_date"],
                "2026-03-11"
            );
        }
        assert_eq!(latest["derived_metrics"]["data_quality"]["planned_workouts_7d"], 0);
        rig.service.account(|account| account.wellness.push(json!({"id": "2026-03-10"})));
        rig.sync();
    }
}

#[test]
fn every_scale_is_copied_and_stated() {
    let rig = synced(|account| {
        account.wellness =
            vec![json!({"id": "2026-03-10", "sleepQuality": 1, "sleepScore": 88, "fatigue": 4})];
        account.activities = vec![
            json!({"id": "i1", "type": "Walk", "start_date_local": "2026-03-10T08:00:00", "feel": 1}),
        ];
    });
    let latest = rig.latest();
    let (day, guide) = (&latest["wellness_data"][0], &latest["READ_THIS_FIRST"]);
    let label = |scale: &str| guide["wellness_field_scales"][scale][day[scale].to_string()].clone();
    assert_eq!([label("sleep_quality"), label("fatigue")], ["GREAT", "Extreme"]);
    assert_eq!([&day["sleep_score"], &latest["recent_activities"][0]["feel"]], [88, 1]);
    let note = guide["other_scales_note"].as_str().unwrap();
    assert!(
        ["sleep_score", "100", "feel", "strongest"].iter().all(|word| note.contains(word)),
        "{note}"
    );
}

#[test]
fn ids_are_sent_exactly_as_given() {
    for (given, actual) in [("612345", "612345"), ("i612345", "i612345"), ("0", "i612345")] {
        let mut account = bare_account();
        account.athlete["id"] = json!(actual);
        account.activities = vec![
            json!({"id": "17000000001", "type": "Swim", "start_date_local": "2026-03-09T08:00:00"}),
        ];
        let rig = Rig::with(account);
        rig.run(&["sync", "--athlete-id", given]).succeeded();
        let [all, as_given, activity] =
            rig.count_requests(["GET", &format!("/athlete/{given}"), "/17000000001"]);
        assert_eq!((as_given, activity), (all, 1));
        assert_eq!(rig.latest()["recent_activities"][0]["id"], "17000000001");
    }
    Rig::with(bare_account())
        .run(&["sync", "--athlete-id", "612345"])
        .says(2, &["403", "INTERVALS_KEY", "ATHLETE_ID", "`i`"]);
}

#[test]
#[ignore = "needs ../shared"]
fn recorded_replies_are_read_without_a_warning() {
    let folder = recorded("responses");
    let read = |file: &str| parse(&std::fs::read(folder.join(file)).unwrap());
    for athlete in ["athlete-a", "athlete-b", "athlete-c"] {
        let activities = read(&format!("{athlete}/activities.json"));
        let starts = activities
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row["start_date_local"].as_str().unwrap());
        let mut rig = Rig::with(bare_account());
        rig.now = format!("{}T12:00:00Z", &starts.max().unwrap()[..10]).parse().unwrap();
        rig.service.add_fault("/activities?", Fault::Body(activities.to_string()), ALWAYS);
        rig.service.add_fault(
            "/wellness",
            Fault::Body(read("athlete-b/wellness.json").to_string()),
            ALWAYS,
        );
        rig.service.add_fault(
            "/events",
            Fault::Body(read("../workouts/events-resolved.json").to_string()),
            ALWAYS,
        );
        rig.service.add_fault(
            "/intervals",
            Fault::Body(read("athlete-b/activity-with-intervals.json").to_string()),
            ALWAYS,
        );
        rig.service.add_fault("/messages", Fault::Body("[]".into()), ALWAYS);
        rig.service.account(|account| account.athlete = read("misc/athlete.json"));
        assert_eq!(rig.sync().stderr, "", "{athlete}");
        assert_ne!(rig.latest()["recent_activities"], json!([]));
        check_against_schemas(&rig);
    }
}

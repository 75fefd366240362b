//! Section 11's commands: their flags, what they send, and the JSON that they print.

use feedzone_standins::intervals::Fault;
use serde_json::json;

use super::{account, assert_has, assert_says, rig};
use crate::rig::{Rig, files_under, row};

#[test]
fn push_previews_then_sends_one_upsert_without_derived_fields() {
    let rig = rig();
    let push = "push|--name|Tom's $(id)|--date|2026-03-12|--time|06:15|--tss|0|--duration|40.5|--indoor|\
                --target|POWER|--description|- 10m 55%\\n- 30m 70%";
    let summary = json!([{"name": "Tom's $(id)", "date": "2026-03-12", "type": "Ride",
        "duration_minutes": 40.5, "tss": 0, "time": "06:15"}]);
    assert_has(
        &rig.call(0, push),
        json!({"mode": "preview", "count": 1, "summary": summary, "outcome": null}),
    );
    assert!(rig.writes().is_empty() && files_under(&rig.path("")).is_empty());

    let result = rig.call(0, &format!("{push}|--confirm"));
    assert_has(
        &result,
        json!({"success": true, "outcome": "applied", "count": 1, "unchanged": null}),
    );
    assert_has(
        &result["events"][0],
        json!({"date": "2026-03-12", "category": "WORKOUT", "duration_minutes": 40}),
    );
    let id = rig.event("Tom's $(id)")["external_id"].clone();
    assert!(id.as_str().unwrap().starts_with("feedzone-"));
    let sent = json!([{"start_date_local": "2026-03-12T06:15:00", "category": "WORKOUT", "type": "Ride",
        "name": "Tom's $(id)", "description": "- 10m 55%\n- 30m 70%", "indoor": true, "target": "POWER",
        "moving_time": 2430, "icu_training_load": 0, "external_id": id}]);
    assert_eq!(rig.writes(), [("POST /athlete/0/events/bulk?upsert=true".to_owned(), sent)]);
    assert!(!rig.path("latest.json").exists());
}

#[test]
fn notes_races_days_off_and_gym_sessions_may_be_prose() {
    let rig = rig();
    let request = json!([
        {"name": "Week", "date": "2026-03-16", "category": "NOTE", "for_week": true, "description": "Easy"},
        {"name": "Flu", "date": "2026-03-10", "end_date": "2026-03-12", "category": "SICK", "color": "red"},
        {"name": "Crit", "date": "2026-04-01", "category": "RACE_B", "description": "Sit in", "external_id": 7},
        {"name": "Gym", "date": "2026-03-13", "type": "WeightTraining", "description": "Squats",
            "duration_minutes": 45, "workout_doc": {}},
    ]);
    rig.write("week.json", request.to_string());
    let result = rig.call(0, "push|--json|week.json|--confirm");
    let names: Vec<_> =
        result["events"].as_array().unwrap().iter().map(|each| &each["name"]).collect();
    assert_eq!(names, ["Week", "Flu", "Crit", "Gym"]);
    assert_says(&result["warnings"], &["`workout_doc`", "ignored"]);
    assert!(!rig.writes()[0].1.to_string().contains("workout_doc"));
    assert_has(&rig.event("Week"), json!({"for_week": true}));
    assert_has(&rig.event("Flu"), json!({"end_date_local": "2026-03-13T00:00:00", "color": "red"}));
    assert_has(&rig.event("Crit"), json!({"external_id": "7"}));
    assert_has(&rig.event("Gym"), json!({"moving_time": 2700}));
}

#[test]
fn list_resolves_its_days_in_the_athletes_zone() {
    let rig = rig();
    let club = json!({"id": 1, "name": "Club ride", "date": "2026-03-11", "type": "Ride",
        "category": "WORKOUT", "duration_minutes": 60, "tss": 50});
    let list = rig.call(0, "list");
    assert_has(&list, json!({"oldest": "2026-03-10", "newest": "2026-03-16", "count": 2}));
    assert_eq!(list["events"][0], club);
    rig.service.account(|account| account.athlete["timezone"] = json!("Pacific/Auckland"));
    let list = rig.call(0, "list|--newest|+10|--category|HOLIDAY|--athlete-id|i612345");
    assert_has(&list, json!({"oldest": "2026-03-11", "newest": "2026-03-21", "count": 1}));
    assert_says(&rig.call(1, "push|--name|A|--date|2026-03-10")["error"], &["in the past"]);
    assert_says(&rig.call(1, "list|--oldest|2027-3-5")["error"], &["YYYY-MM-DD"]);
}

#[test]
fn a_move_keeps_the_time_of_day_and_the_length() {
    let rig = rig();
    let preview = rig.call(0, "move|--event-id|1|--date|2026-03-13");
    assert_has(
        &preview,
        json!({"event_id": 1, "name": "Club ride", "from_date": "2026-03-11", "to_date": "2026-03-13"}),
    );
    let moved = rig.call(0, "move|--event-id|1|--date|2026-03-13|--confirm");
    assert_has(&moved, json!({"outcome": "applied", "event": {"id": 1, "date": "2026-03-13"}}));
    rig.call(0, "move|--event-id|3|--date|2026-03-21|--time|09:00|--confirm");
    let sent: Vec<_> = rig.writes().into_iter().map(|(_, body)| body).collect();
    let span =
        json!({"start_date_local": "2026-03-21T09:00:00", "end_date_local": "2026-03-24T00:00:00"});
    assert_eq!(sent, [json!({"start_date_local": "2026-03-13T07:30:00"}), span]);
    assert_says(&rig.call(1, "move|--event-id|99|--date|2026-03-09")["error"], &["in the past"]);
    assert_has(
        &rig.call(1, "move|--event-id|99|--date|2026-03-13|--confirm"),
        json!({"outcome": "not_applied"}),
    );
}

#[test]
fn deleting_a_race_warns_and_deleting_twice_is_harmless() {
    let rig = rig();
    let preview = rig.call(0, "delete|--event-id|2");
    assert_has(
        &preview,
        json!({"event_id": 2, "name": "Spring 10K", "date": "2026-03-15", "type": "Run"}),
    );
    assert_says(&preview["warnings"], &["deletes a race"]);
    assert_says(&preview["preview"], &["Cannot be undone", "1 file attached"]);
    assert_has(
        &rig.call(0, "delete|--event-id|2|--confirm"),
        json!({"deleted": 2, "unchanged": null}),
    );
    assert_has(
        &rig.call(0, "delete|--event-id|2|--confirm"),
        json!({"deleted": 2, "unchanged": true}),
    );
    assert_has(&rig.call(1, "delete|--event-id|2"), json!({"success": false, "mode": "preview"}));
    assert_eq!((rig.writes().len(), rig.receipt_count()), (1, 1));
}

#[test]
fn paces_are_read_and_written_in_the_right_units() {
    let rig = rig();
    // By hand: metres over seconds, with 1609.344 m a mile and 0.9144 m a yard.
    for (sport, pace, speed, shown) in [
        ("run", "5:00/km", 3.3333, "4:10/km -> 5:00/km"),
        ("RUN", "8:00/mi", 3.3528, "5:00/km -> 4:58/km"),
        ("Run", "4.5", 4.5, "-> 3:42/km"),
        ("swim", "1:40/100m", 1.0, "1:20/100m -> 1:40/100m"),
        ("Swim", "1:30/100y", 1.016, "-> 1:38/100m"),
        ("rowing", "2:05/500m", 4.0, "none -> 2:05/500m"),
    ] {
        let command = format!("set-threshold|--sport|{sport}|--threshold-pace|{pace}");
        assert_says(&rig.call(0, &command)["preview"], &[shown]);
        let result = rig.call(0, &format!("{command}|--confirm"));
        assert_eq!(result["updated"]["threshold_pace"].as_f64(), Some(speed));
        assert_eq!(rig.writes()[0].1["threshold_pace"].as_f64(), Some(speed));
    }
}

#[test]
fn thresholds_are_set_alone_and_implausible_ones_refused() {
    let rig = rig();
    for (flags, words) in [
        ("--ftp|2950", "30 to 700"),
        ("--indoor-ftp|-5", "30 to 700"),
        ("--lthr|190", "above `max_hr`"),
        ("--max-hr|160", "above `max_hr`"),
        ("--threshold-pace|240", "0.3 to 10"),
        ("--threshold-pace|4:30", "4:30/km"),
        ("--recalc-hr-zones", "needs one of"),
    ] {
        let result = rig.call(1, &format!("set-threshold|--sport|cycling|{flags}|--confirm"));
        assert_says(result, &[words, "not_applied"]);
    }
    assert_says(rig.call(1, "set-threshold|--sport|chess|--ftp|200"), &["`sport`"]);
    let preview = rig.call(0, "set-threshold|--sport|cycling|--ftp|300");
    assert_has(&preview, json!({"sport": "Ride", "changes": {"ftp": {"from": 250, "to": 300}}}));
    assert_says(&preview["warnings"], &["more than 15%"]);
    let result = rig.call(0, "set-threshold|--sport|cycling|--ftp|260|--confirm");
    assert_eq!(result["updated"], json!({"ftp": 260}));
    rig.call(0, "set-threshold|--sport|Ride|--lthr|170|--recalc-hr-zones|--confirm");
    let put = |zones| format!("PUT /athlete/0/sport-settings/Ride?recalcHrZones={zones}");
    assert_eq!(
        rig.writes(),
        [(put(false), json!({"ftp": 260})), (put(true), json!({"lthr": 170}))]
    );
}

#[test]
fn a_note_is_added_once_and_the_sync_shows_it() {
    let rig = Rig::with(account()).synced();
    for (flags, preview) in [
        (
            "--activity-id|i9",
            json!({"target": "activity_description", "name": "Lunch ride", "date": "2026-03-09"}),
        ),
        ("--activity-id|i9|--chat", json!({"target": "activity_chat", "activity_id": "i9"})),
        ("--event-id|1|--chat", json!({"target": "event", "event_id": 1, "message": "It's `ok`"})),
    ] {
        let command = format!("annotate|{flags}|--message| It's `ok` ");
        assert_has(&rig.call(0, &command), preview);
        assert_has(
            &rig.call(0, &format!("{command}|--confirm")),
            json!({"unchanged": null, "warnings": null}),
        );
        assert_has(&rig.call(0, &format!("{command}|--confirm")), json!({"unchanged": true}));
        assert_eq!(rig.writes().len(), 1);
    }
    rig.call(0, "annotate|--activity-id|i9|--chat|--message|Second|--confirm");
    assert_eq!(rig.event("Club ride")["description"], "NOTE: It's `ok`\n\n- 60m 70%");
    let latest = rig.latest();
    let activity = row(&latest["recent_activities"], "id", "i9");
    assert_has(
        activity,
        json!({"coach_notes": ["It's `ok`"], "chat_notes": ["Second", "It's `ok`"]}),
    );

    for (flags, words) in [
        ("--message|x", "exactly one"),
        ("--activity-id|i9|--event-id|1|--message|x", "exactly one"),
        ("--event-id|1|--message| ", "`message`"),
        ("--event-id|1|--message|Then\n- 20m 90%", "become a step"),
        ("--activity-id|i404|--chat|--message|x", "404: "),
    ] {
        assert_says(&rig.call(1, &format!("annotate|{flags}"))["error"], &[words]);
    }
}

#[test]
fn every_failure_is_one_object() {
    let mut rig = rig();
    rig.write("mixed.json", r#"[{"action": "delete", "date": "2026-03-11", "name": "Club ride"}]"#);
    assert_says(rig.call(1, "push|--json|mixed.json|--confirm"), &["`apply`", "not_applied"]);
    assert_says(rig.call(1, "push|--json|absent.json"), &["absent.json"]);
    assert_says(rig.call(1, "push|--json|mixed.json|--time|07:00"), &["--time"]);
    assert_says(rig.call(1, "push|--date|2026-03-12"), &["workout[0]: `name` is missing"]);
    rig.run(&["push", "--target", "WATTS"]).says(2, &["POWER"]);
    rig.service.add_fault("GET", Fault::Status(403), 1);
    assert_says(
        rig.call(1, "delete|--event-id|1|--confirm"),
        &["403: ", "ATHLETE_ID", "not_applied"],
    );
    rig.set("INTERVALS_KEY", "");
    assert_says(rig.call(2, "list"), &["INTERVALS_KEY"]);
    assert_says(rig.call(2, "delete|--event-id|1|--confirm"), &["INTERVALS_KEY", "not_applied"]);
    assert!(rig.writes().is_empty());
}

#[test]
fn a_sync_follows_into_the_data_dir_and_its_failure_is_only_a_warning() {
    let rig = rig();
    rig.call(0, "--data-dir|store|push|--name|Easy|--date|2026-03-12|--confirm");
    row(&rig.latest()["planned_workouts"], "name", "Easy");
    rig.write("store/ftp_history.json", "{");
    let result = rig.call(0, "delete|--event-id|1|--confirm|--data-dir|store");
    assert_says(result, &["\"applied\"", "The sync after the write failed"]);
}

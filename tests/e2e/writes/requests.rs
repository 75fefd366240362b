//! `apply`: previews, invalid items, picking entries and replacing a week.

use serde_json::{Value, json};

use super::{assert_has, assert_says, of_every_kind, ride, rig};

#[test]
fn the_preview_shows_watts_totals_clashes_and_the_week() {
    let rig = rig();
    let preview = rig.preview(&json!([
        {"date": "2026-03-11", "name": "Hour", "description": "- 60m 100%", "tss": 60},
        {"date": "2026-03-21", "name": "Jog", "type": "Run", "description": "- 3km 100% Pace"},
        {"action": "set_threshold", "sport": "Ride", "ftp": 270},
        {"action": "annotate", "activity_id": "i9", "message": "Hi", "chat": true},
    ]));
    // By hand: an hour at FTP is a load of 100, and 3 km at 4 m/s take 12.5 minutes.
    assert_says(
        preview,
        &[
            "Add \"Hour\" (Ride), Wed 11 Mar 2026\n    1h00m, load 100\n",
            "at 270 W",
            "4:10/km",
            "Week of Mon 9 Mar 2026: 1h00m -> 2h00m, load 50 -> 150",
            "Week of Mon 16 Mar 2026: 0m -> 13m",
            "shares its day with \"Club ride\"",
            "falls in \"Away\" (holiday",
            "a load of 100, not the 60 given",
            "Cannot be undone:\n  A message in an activity's chat",
        ],
    );
    assert!(rig.writes().is_empty());
}

#[test]
fn one_invalid_item_rejects_the_batch_and_names_its_problem() {
    let with = |key: &str, value: Value| {
        let mut item = ride("2026-03-12", "Bad");
        item[key] = value;
        item
    };
    let text = |sport: &str, text: &str| json!({"name": "Bad", "date": "2026-03-12", "type": sport, "description": text});
    let rig = rig();
    for (item, words) in [
        (text("Swim", "- 400m Z2 Pace"), &["Bad: description line 1", "400mtr"][..]),
        (text("Run", "- 10m 70% Pace\n- 800m Z4 Pace"), &["line 2", "800mtr"]),
        (text("Ride", "3x\n\n- 5m 100%"), &["line ", "blank line"]),
        (text("Ride", "3x\n- 5m 100%\n  - 2m 50%"), &["line 3", "indent"]),
        (text("Ride", "- 4x5m 105%"), &["line 1", "4x"]),
        (text("Ride", "Just spin"), &["step"]),
        (with("date", json!("2027-3-5")), &["YYYY-MM-DD"]),
        (with("date", json!("2026-03-09")), &["in the past"]),
        (with("time", json!("24:00")), &["HH:MM"]),
        (with("time", json!("7:30")), &["HH:MM"]),
        (with("type", json!("bicycle")), &["such as Ride"]),
        (with("category", json!("RACE")), &["RACE_A"]),
        (with("duration_minutes", json!(true)), &["`duration_minutes`"]),
        (with("tss", json!(501)), &["0 to 500"]),
        (with("indoor", json!("maybe")), &["true or false"]),
        (with("end_date", json!("2026-03-11")), &["before `date`"]),
        (with("for_week", json!(true)), &["NOTE"]),
        (with("name", json!(5)), &["workout[1]: `name`"]),
        (with("external_id", json!("x")), &["twice in the request"]),
        (with("action", json!("swap")), &["replace_week"]),
        (json!("text"), &["workout[1]"]),
        (json!({"action": "delete", "event_id": 99}), &["no event 99"]),
        (json!({"action": "delete", "event_id": 1, "name": "Other"}), &["is called"]),
        (
            json!({"action": "delete", "date": "2026-03-11", "name": "Club"}),
            &["Club ride", "event_id 1"],
        ),
        (json!({"action": "replace_week", "date": "2026-03-15"}), &["Monday", "2026-03-09"]),
        (json!({"action": "wellness", "date": "2026-03-10", "mood": 5}), &["1 is best"]),
        (json!({"action": "wellness", "date": "2026-03-10", "weight": 150}), &["weight_lb"]),
        (json!({"action": "wellness", "date": "2026-03-11", "mood": 1}), &["future"]),
    ] {
        let good = json!({"date": "2026-03-13", "name": "Good", "external_id": "x"});
        let result = rig.apply(1, &json!([good, item]));
        assert_has(&result, json!({"success": false, "outcome": "not_applied"}));
        assert_says(&result["error"], words);
    }
    let both = rig.apply(1, &json!([{"name": "A"}, {"date": "2026-03-12"}]));
    assert_eq!(both["error"], "A: `date` is missing; workout[1]: `name` is missing");
    let twice = json!([{"action": "move", "event_id": 1, "to": "2026-03-12"}, {"action": "delete", "event_id": 1}]);
    assert_says(rig.apply(1, &twice), &["one at a time"]);
    assert!(rig.writes().is_empty());
}

#[test]
fn a_target_that_cannot_reach_the_watch_is_said_before_and_after() {
    let rig = rig();
    rig.service
        .account(|account| account.athlete["sportSettings"][1]["threshold_pace"] = json!(null));
    for (sport, text, word) in [
        ("Run", "- 1km 4:30/km", "Pace"),
        ("Run", "- 10m 90% Pace", "threshold"),
        ("Run", "- 10m 90% LTHR", "No threshold HR"),
        ("Rowing", "- 10m 80%", "FTP"),
    ] {
        let item = json!({"name": "A", "date": "2026-03-12", "type": sport, "description": text});
        rig.write("one.json", item.to_string());
        let result = rig.run(&["push", "--json", "one.json"]).json();
        assert_says(json!([result["warnings"], result["error"]]), &["line 1", word]);
    }
    assert!(rig.writes().is_empty());
    rig.edit_event("Club ride", "push_errors", json!([{"service": "GARMIN", "message": "No FTP"}]));
    let moved = rig.call(0, "move|--event-id|1|--date|2026-03-12|--confirm");
    assert_says(&moved["warnings"], &["did not reach a device: GARMIN: No FTP"]);
}

#[test]
fn a_repeat_changes_nothing_and_is_no_new_receipt() {
    let rig = rig();
    assert_has(&rig.apply(0, &of_every_kind()), json!({"outcome": "applied", "count": 7}));
    assert_eq!(rig.calendar(), ["03-12 Easy", "03-15 Spring 10K", "03-27 Away"]);
    let day = rig.service.account(|account| account.wellness[0].clone());
    assert_has(&day, json!({"soreness": 3, "weight": 68.039, "comments": "ok"}));
    assert_has(
        &rig.apply(0, &of_every_kind()),
        json!({"unchanged": true, "receipt": null, "count": 0}),
    );
    assert_eq!((rig.calendar().len(), rig.receipt_count()), (3, 1));
}

#[test]
fn a_new_text_updates_the_same_entry_wherever_it_was_moved() {
    let rig = rig();
    rig.apply(0, &ride("2026-03-12", "Easy"));
    rig.edit_event("Easy", "start_date_local", json!("2026-06-01T00:00:00"));
    let longer = json!({"date": "2026-03-12", "name": "Easy", "description": "- 45m 70%"});
    assert_says(
        rig.preview(&longer),
        &["Move \"Easy\" (Ride), Mon 1 Jun 2026 to Thu 12 Mar", "30m, load 25 -> 45m"],
    );
    rig.apply(0, &longer);
    assert_eq!(rig.calendar()[..2], ["03-11 Club ride", "03-12 Easy"]);

    rig.edit_event("Club ride", "external_id", rig.event("Easy")["external_id"].clone());
    assert_says(rig.apply(1, &longer), &["twice on the calendar"]);
}

#[test]
fn two_entries_of_one_name_are_not_guessed_between() {
    let rig = rig();
    rig.apply(0, &ride("2026-03-11", "Club  Ride"));
    let request = json!({"action": "delete", "date": "2026-03-11", "name": "club ride"});
    assert_says(rig.apply(1, &request), &["several entries", "event_id 1"]);
}

#[test]
fn replacing_a_week_keeps_races_the_past_and_what_is_done() {
    let rig = rig();
    rig.apply(
        0,
        &json!([
            ride("2026-03-10", "Done"),
            ride("2026-03-12", "Stays"),
            ride("2026-03-13", "Past"),
            ride("2026-03-14", "Goes"),
            ride("2026-03-16", "Next week")
        ]),
    );
    rig.edit_event("Done", "paired_activity_id", json!("i9"));
    rig.edit_event("Past", "start_date_local", json!("2026-03-09T00:00:00"));
    let week = json!([{"action": "replace_week", "date": "2026-03-09", "own": true}, ride("2026-03-12", "Stays"), ride("2026-03-13", "New")]);
    assert_has(&rig.apply(0, &week), json!({"count": 3}));
    assert_has(&rig.apply(0, &week), json!({"unchanged": true}));
    assert_eq!(
        rig.calendar().join(", "),
        "03-09 Past, 03-10 Done, 03-12 Stays, 03-13 New, 03-15 Spring 10K, 03-16 Next week, 03-20 Away"
    );
}

#[test]
fn the_example_that_chats_are_taught_is_a_valid_request() {
    let rig = rig();
    rig.write(
        "answer.txt",
        feedzone_render::changes::HOW_TO_ASK.replace("YYYY-MM-DD", "2026-03-12"),
    );
    assert_has(&rig.call(0, "apply|answer.txt|--json"), json!({"count": 1, "warnings": null}));
}

#[test]
fn replace_week_spares_hand_made_workouts_unless_it_names_them() {
    let rig = rig();
    let mut own_id = ride("2026-03-13", "From a file");
    own_id["external_id"] = json!("week-11-friday");
    rig.apply(0, &json!([ride("2026-03-12", "Goes"), own_id, ride("2026-03-14", "With a route")]));
    rig.edit_event("With a route", "attachments", json!([{"id": "a"}]));
    let replace = json!({"action": "replace_week", "date": "2026-03-09"});
    assert_says(
        rig.preview(&json!([replace])),
        &["2 changes", "own workouts stay", "\"Club ride\""],
    );
    rig.apply(0, &json!([replace]));
    assert_eq!(rig.calendar()[..2], ["03-11 Club ride", "03-14 With a route"]);

    let delete = json!({"action": "delete", "date": "2026-03-11", "name": "Club ride"});
    for names_it in [delete, ride("2026-03-11", "club ride")] {
        assert_says(rig.preview(&json!([replace, names_it])), &["Delete \"Club ride\""]);
    }
    rig.apply(0, &json!([{"action": "replace_week", "date": "2026-03-09", "own": true}]));
    assert_eq!(rig.calendar(), ["03-15 Spring 10K", "03-20 Away"]);
}

#[test]
fn replace_week_spares_a_requested_workout_that_the_athlete_has_rewritten() {
    let rig = rig();
    rig.apply(0, &json!([ride("2026-03-12", "Goes"), ride("2026-03-13", "Rewritten")]));
    rig.edit_event("Rewritten", "description", json!("- 95m 66%"));
    rig.apply(0, &json!([{"action": "replace_week", "date": "2026-03-09"}]));
    let left = rig.calendar().join(", ");
    assert!(left.contains("Rewritten") && !left.contains("Goes"), "{left}");
}

#[test]
fn a_json_preview_with_nothing_to_change_asks_for_no_confirmation() {
    let rig = rig();
    rig.apply(0, &ride("2026-03-12", "Easy"));
    for command in [
        "apply|request.json|--json",
        "push|--json|request.json",
        "move|--event-id|1|--date|2026-03-11",
        "set-threshold|--sport|Ride|--ftp|250",
    ] {
        let preview = rig.call(0, command);
        assert_eq!(preview["message"], "Nothing to change.", "{preview}");
    }
}

//! Taking writes back, and the receipts that make it possible.

use serde_json::json;

use super::{RECEIPTS, assert_has, assert_says, of_every_kind, ride, rig};

const UNDO: &str = "undo|--json|--confirm";

#[test]
fn every_kind_of_change_is_taken_back() {
    let rig = rig();
    let before = rig.service.account(|account| account.clone());
    let calendar = rig.calendar();
    rig.apply(0, &of_every_kind());
    rig.writes();
    assert_says(
        rig.run(&["undo"]).succeeded().stdout,
        &["7 changes", "Delete \"Easy\"", "--confirm"],
    );
    assert!(rig.writes().is_empty());

    assert_has(&rig.call(0, UNDO), json!({"outcome": "applied", "count": 7}));
    assert_eq!(rig.calendar(), calendar);
    let mut club = before.events[0].clone();
    club.as_object_mut().unwrap().remove("id");
    assert_has(&rig.event("Club ride"), club);
    assert_has(&rig.event("Away"), before.events[2].clone());
    assert_eq!(rig.event("Spring 10K")["description"], "");
    rig.service.account(|account| {
        assert_eq!((&account.athlete, &account.activities), (&before.athlete, &before.activities));
        assert_has(&account.wellness[0], json!({"soreness": null, "weight": null, "comments": ""}));
    });
    assert_says(rig.call(1, UNDO), &["no receipt"]);
}

#[test]
fn undo_steps_back_through_the_receipts_or_takes_a_named_one() {
    let rig = rig();
    let other = rig.apply(0, &ride("2026-03-13", "Other"));
    rig.apply(0, &ride("2026-03-12", "Easy"));
    rig.apply(
        0,
        &json!({"date": "2026-03-12", "name": "Easy", "description": "- 45m 70%", "indoor": true}),
    );
    rig.apply(0, &json!({"action": "delete", "date": "2026-03-12", "name": "Easy"}));
    let named = format!("{UNDO}|{}", other["receipt"].as_str().unwrap());
    rig.call(0, &named);
    assert_has(&rig.call(0, &named), json!({"unchanged": true}));
    rig.call(0, UNDO);
    assert_has(&rig.event("Easy"), json!({"moving_time": 2700, "indoor": true}));
    rig.call(0, UNDO);
    assert_has(&rig.event("Easy"), json!({"description": "- 30m 70%", "indoor": false}));
    rig.call(0, UNDO);
    assert_eq!(rig.calendar(), ["03-11 Club ride", "03-15 Spring 10K", "03-20 Away"]);
    assert_says(rig.call(1, &format!("{UNDO}|abc")), &["no receipt abc", "newest"]);
}

#[test]
fn undo_is_refused_whole_once_any_target_has_changed() {
    type Edit = fn(&mut feedzone_demo::Account);
    let edits: [Edit; 6] = [
        |account| account.events.last_mut().unwrap()["name"] = json!("Mine now"),
        |account| account.events.last_mut().unwrap()["tags"] = json!(["key"]),
        |account| account.events.retain(|event| event["name"] != "Away"),
        |account| account.activities[0]["description"] = json!("Rewritten"),
        |account| account.athlete["sportSettings"][0]["ftp"] = json!(270),
        |account| account.wellness[0]["soreness"] = json!(1),
    ];
    let rig = rig();
    rig.apply(0, &of_every_kind());
    rig.writes();
    let written = rig.service.account(|account| account.clone());
    for edit in edits {
        rig.service.account(|account| {
            *account = written.clone();
            edit(account);
        });
        assert_says(rig.call(1, UNDO), &["has changed since", "not_applied"]);
    }
    assert!(rig.writes().is_empty());
}

#[test]
fn what_the_api_cannot_take_back_is_said() {
    let rig = rig();
    rig.call(0, "annotate|--activity-id|i9|--chat|--message|Hi|--confirm");
    assert_says(rig.call(1, UNDO), &["no way to take this back", "chat"]);
    let first = "set-threshold|--sport|Ride|--ftp|255|--indoor-ftp|240";
    assert_says(&rig.call(0, first)["preview"], &["Cannot be undone"]);
    rig.call(0, &format!("{first}|--confirm"));
    rig.writes();
    rig.call(0, UNDO);
    assert_eq!(rig.writes()[0].1, json!({"ftp": 250}));
}

#[test]
fn another_athletes_receipts_are_not_undone() {
    let rig = rig();
    rig.apply(0, &ride("2026-03-12", "Easy"));
    rig.service.account(|account| account.athlete["id"] = json!("i7"));
    assert_says(rig.call(1, UNDO), &["no receipt"]);
}

#[test]
fn receipts_are_bounded_and_keep_what_a_later_version_added() {
    let (rig, path) = (rig(), &RECEIPTS[6..]);
    rig.apply(0, &ride("2026-03-12", "First"));
    let mut file = rig.json(path);
    file["later"] = json!(1);
    file["items"][0]["steps"][0]["operation"]["later"] = json!(2);
    file["items"] = vec![file["items"][0].clone(); 60].into();
    rig.write(path, file.to_string());
    rig.apply(0, &ride("2026-03-12", "Second"));
    let stored = rig.json(path);
    assert_eq!(
        (rig.receipt_count(), &stored["later"], &stored["items"][1]),
        (50, &json!(1), &file["items"][0])
    );

    rig.writes();
    for (text, words) in
        [("{\"format\": 1, \"ite", "is damaged"), ("{\"format\": 99}", "newer feedzone")]
    {
        rig.write(path, text);
        assert_says(rig.apply(1, &ride("2026-03-12", "Third")), &["receipts.json", words]);
        assert_eq!(std::fs::read_to_string(rig.path(path)).unwrap(), text);
    }
    assert!(rig.writes().is_empty());
}

#[test]
fn an_entry_with_a_whole_distance_is_taken_back() {
    let rig = rig();
    let race = json!({"id": 77, "category": "RACE_A", "type": "Ride", "name": "Fondo", "start_date_local": "2026-04-05T00:00:00", "distance": 50000.0});
    rig.service.account(|account| account.events.push(race));
    let before = rig.calendar();
    rig.apply(0, &json!([{"action": "move", "event_id": 77, "to": "2026-04-06"}]));
    rig.run(&["undo", "--confirm"]).succeeded();
    assert_eq!(rig.calendar(), before);
}

#[test]
fn a_name_that_was_retyped_is_the_same_workout() {
    let rig = rig();
    rig.apply(0, &super::ride("2026-03-20", "Long  ride"));
    let entries = rig.calendar().len();
    rig.apply(0, &super::ride("2026-03-20", "long ride "));
    assert_eq!(rig.calendar().len(), entries);
}

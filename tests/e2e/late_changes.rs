//! What changes at Intervals.icu days after a ride shows in every file by the next day.

use chrono::TimeDelta;
use feedzone_demo::Account;
use serde_json::json;
use tempfile::TempDir;

use crate::additions::without_bookkeeping;
use crate::properties::{light_account, sync_in_process};
use crate::rig::NOW;

const FILES: [&str; 3] = ["latest.json", "history.json", "intervals.json"];

/// The files of the day after `change`, which is given the id of the oldest ride with intervals.
/// They are those of a run without state, and each differs from what it would be without the change.
fn next_day(change: impl FnOnce(&mut Account, &str)) -> [String; 3] {
    let (unchanged, folder) = (light_account(), TempDir::new().unwrap());
    let (now, mut account) = (NOW.parse().unwrap(), unchanged.clone());
    sync_in_process(&account, now, folder.path());
    let mut ids = unchanged.activities.iter().map(|row| row["id"].as_str().unwrap());
    change(&mut account, ids.rfind(|id| unchanged.intervals.contains_key(*id)).unwrap());

    let history = std::fs::read(folder.path().join("ftp_history.json")).unwrap();
    let (fresh, control) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let runs = [(&account, folder), (&account, fresh), (&unchanged, control)];
    let [warm, cold, without] = runs.map(|(account, folder)| {
        std::fs::write(folder.path().join("ftp_history.json"), &history).unwrap();
        let (files, _) = sync_in_process(account, now + TimeDelta::days(1), folder.path());
        FILES.map(|name| String::from_utf8(without_bookkeeping(name, &files[name])).unwrap())
    });
    for (at, name) in FILES.into_iter().enumerate() {
        assert!(warm[at] == cold[at], "{name} differs from a run without state");
        assert!(warm[at] != without[at], "{name} does not show the change");
    }
    warm
}

#[test]
fn an_activity_is_edited() {
    let [latest, _, intervals] = next_day(|account, id| {
        let row = account.activities.iter_mut().find(|row| row["id"] == id).unwrap();
        [row["name"], row["icu_training_load"], row["icu_sync_date"]] =
            [json!("Edited ride"), json!(177), json!("2026-03-10T15:00:00Z")];
        account.intervals.insert(id.into(), json!([{"type": "WORK", "average_watts": 987}]));
    });
    assert!(latest.contains("Edited ride") && intervals.contains("987"));
}

#[test]
fn an_activity_is_deleted() {
    let mut deleted = String::new();
    let [latest, _, intervals] = next_day(|account, id| {
        account.activities.retain(|row| row["id"] != id);
        account.events.retain(|event| event["paired_activity_id"] != id);
        deleted = format!("\"{id}\"");
    });
    assert!(!latest.contains(&deleted) && !intervals.contains(&deleted));
}

#[test]
fn an_activity_is_uploaded_ten_days_late() {
    let [latest, _, intervals] = next_day(|account, id| {
        account.add_copy(id, "i424242").unwrap()["start_date_local"] = json!("2026-02-28T09:00:00");
    });
    assert!(latest.contains("i424242") && intervals.contains("i424242"));
}

//! Garmin's Personal API, under what Intervals.icu has.

use feedzone_model::DateExt;
use feedzone_standins::github::Options;
use feedzone_standins::signed_in::{Fault, Garmin, Standin};
use serde_json::{Value, json};

use super::{assert_says, discreet, issues_on};
use crate::rig::{ALWAYS, Rig, bare_account, date, row};

/// Intervals.icu has today's HRV and one ride. Garmin has 50 mornings.
fn athlete() -> (Rig, Standin<Garmin>) {
    let mut account = bare_account();
    account.wellness = vec![json!({"id": "2026-03-10", "hrv": 70})];
    account.activities = vec![json!({"id": "i9", "start_date_local": "2026-03-09T08:00:00",
        "type": "Ride", "moving_time": 3600})];
    let mut rig = Rig::with(account);
    let garmin = rig.connect_garmin();
    garmin.holds(|held| {
        (0..50).for_each(|ago| held.add_morning(date("2026-03-10").plus(-ago), 58, "BALANCED", 88));
        held.add_activity("2026-03-09T08:00:20", 2.799_999_952, 0.2);
    });
    (rig, garmin)
}

fn day(rig: &Rig, date: &str) -> [Value; 3] {
    let latest = rig.latest();
    let day = row(&latest["wellness_data"], "date", date);
    ["hrv_rmssd", "resting_hr", "sleep_hours"].map(|key| json!(day[key].as_f64()))
}

#[test]
fn it_fills_only_what_is_missing_and_leaves_nothing_behind() {
    let (mut rig, garmin) = athlete();
    garmin.holds(|held| {
        // More than a page of them, none with an effect.
        (0..45).for_each(|minute| {
            held.add_activity(&format!("2026-03-10T06:{minute:02}:00"), 0.0, 0.0)
        });
    });
    garmin.add_fault("/hrv-service", Fault::RateLimit, 1);
    assert_eq!(discreet(rig.sync()).stderr, "");
    assert_eq!(day(&rig, "2026-03-10"), [70.0, 47.0, 7.5]);
    assert_eq!(day(&rig, "2026-03-09"), [58.0, 47.0, 7.5]);
    let held = &rig.linked()["garmin"];
    assert_eq!(held["days"].as_array().unwrap().len(), 50);
    assert_eq!(
        (&held["days"][49]["hrv_status"], &held["days"][49]["body_battery"]),
        (&json!("balanced"), &json!(88))
    );
    assert_eq!(
        held["effects"],
        json!([["2026-03-09T08:00:20", {"aerobic": 2.8, "anaerobic": 0.2}]])
    );

    garmin.take_requests();
    rig.service.take_requests();
    let before = rig.stored();
    rig.wait_minutes(60);
    assert_says(rig.sync().stdout, &["Nothing new"]);
    assert!(rig.stored() == before);
    assert_eq!((rig.service.take_requests().len(), garmin.take_requests().len()), (4, 6));

    // News from Garmin alone is news, and does not cost the days before.
    garmin.holds(|held| held.add_morning(date("2026-03-09"), 41, "LOW", 30));
    rig.sync();
    assert_eq!(day(&rig, "2026-03-09")[0], 41.0);
    assert_eq!(rig.linked()["garmin"]["days"].as_array().unwrap().len(), 50);

    rig.variables.remove("GARMIN_KEY");
    rig.sync();
    assert_eq!(day(&rig, "2026-03-10"), [json!(70.0), Value::Null, Value::Null]);
    assert!(rig.linked().is_null());
}

#[test]
fn a_workout_that_only_garmin_has_is_no_rest_day() {
    let mut rig = Rig::without_intervals();
    let garmin = rig.connect_garmin();
    garmin.holds(|held| held.add_activity("2026-03-09T10:00:00", 3.1, 0.2));
    rig.sync();
    let lines = ["Mon 9 Mar 1 workout at Garmin only", "Not imported: 1 of Garmin's workouts"];
    assert_says(rig.brief_text(), &lines);
    rig.import(&crate::recordings::Recording::new("2026-03-09T09:00:00Z", "Run", 40));
    assert_eq!(lines.map(|line| rig.brief_text().contains(line)), [false; 2]);
}

#[test]
fn a_failure_keeps_the_last_good_values_marked_stale() {
    let (mut rig, garmin) = athlete();
    rig.sync();
    garmin.add_fault("/sleep-service", Fault::Status(404), ALWAYS);
    // Also through the full refresh of the next day.
    for minutes in [60, 24 * 60] {
        rig.wait_minutes(minutes);
        assert_says(rig.sync().stderr, &["Garmin could not be read: HTTP 404"]);
        assert_eq!(day(&rig, "2026-03-09"), [58.0, 47.0, 7.5]);
        assert_eq!(rig.latest()["metadata"]["stale_sources"][0]["source"], "garmin");
    }
    garmin.clear_faults();
    rig.sync();
    assert_eq!(rig.latest()["metadata"]["stale_sources"][0], Value::Null);
}

#[test]
fn connecting_later_in_the_day_brings_the_past_too_even_if_it_is_empty() {
    let mut rig = Rig::with(bare_account()).synced();
    let garmin = rig.connect_garmin();
    assert_eq!(rig.sync().stderr, "");
    assert!(
        garmin.take_requests().iter().any(|line| line.contains("/hrv/daily/2025-03-11/2026-03-10"))
    );
    assert_says(rig.diagnosis("Garmin"), &["readings on 0 of the last 7 days", "no reminder"]);
}

#[test]
fn an_issue_opens_before_the_key_expires_worsens_after_and_closes_with_a_new_one() {
    let (mut rig, garmin) = athlete();
    let github = rig.use_github(Options::default());
    rig.connect(&["garmin", "--expires", "2026-03-01"]).says(2, &["in the past"]);
    rig.connect(&["garmin", "--expires", "2026-03-25"]).succeeded();
    // The kept key serves.
    rig.variables.remove("GARMIN_KEY");
    let issues = |rig: &Rig| {
        discreet(rig.sync());
        let mut all = issues_on(&github, "Garmin");
        all.retain(|issue| !issue.closed);
        all.into_iter().map(|issue| issue.title).collect::<Vec<_>>()
    };
    assert_eq!(issues(&rig), [""; 0]);
    rig.wait_minutes(24 * 60);
    assert_eq!(issues(&rig), ["Warning: Your Garmin key expires soon"]);
    garmin.holds(|held| held.key_expired = true);
    assert_eq!(issues(&rig), ["Alarm: Garmin refuses your key"]);
    garmin.add_fault("/token", Fault::Status(404), 1);
    assert_eq!(issues(&rig).len(), 1);

    rig.variables.extend(garmin.variables());
    rig.connect(&["garmin", "--expires", "2027-03-10"]).says(2, &["Garmin refuses your key"]);
    garmin.holds(|held| held.key_expired = false);
    rig.connect(&["garmin", "--expires", "2027-03-10"]).succeeded();
    assert_eq!(issues(&rig), [""; 0]);
}

//! The brief when data is missing, the athlete is ill, or the units are not metric.

use chrono::{NaiveDate, TimeDelta};
use feedzone_demo::Account;
use serde_json::{Value, json};

use crate::documents::rig_for;
use crate::rig::{ALWAYS, Rig, bare_account, date, row};

/// A synced athlete: the brief, and the records that it was made from.
pub(crate) struct Read {
    pub(crate) text: String,
    pub(crate) account: Account,
    pub(crate) today: NaiveDate,
}

impl Read {
    pub(crate) fn after_sync(rig: &Rig, today: &str) -> Self {
        rig.sync();
        let text = std::fs::read_to_string(rig.path("store/brief.txt")).unwrap();
        Self { text, account: rig.service.account(|account| account.clone()), today: date(today) }
    }

    #[track_caller]
    pub(crate) fn has_line<T: AsRef<str> + std::fmt::Debug>(&self, parts: &[T]) {
        has_line(&self.text, parts);
    }

    pub(crate) fn wellness(&self, days_ago: i64) -> &Value {
        let id = (self.today - TimeDelta::days(days_ago)).to_string();
        self.account.wellness.iter().find(|day| day["id"] == id).unwrap()
    }
}

/// Some line has all of these.
#[track_caller]
pub(crate) fn has_line<T: AsRef<str> + std::fmt::Debug>(text: &str, parts: &[T]) {
    let has_all = |line: &str| parts.iter().all(|part| line.contains(part.as_ref()));
    assert!(text.lines().any(has_all), "no line with {parts:?} in\n{text}");
}

pub(crate) fn start(record: &Value) -> NaiveDate {
    date(&record["start_date_local"].as_str().unwrap()[..10])
}

pub(crate) fn day(date: NaiveDate) -> String {
    date.format("%a %-d %b").to_string()
}

pub(crate) fn clock(seconds: f64) -> String {
    format!("{}:{:02}", seconds.round() as u32 / 60, seconds.round() as u32 % 60)
}

#[test]
fn what_is_missing_is_never_filled_in() {
    let rig = rig_for("cyclist");
    rig.service.account(|account| account.wellness.retain(|day| day["id"] != "2026-05-21"));
    let read = Read::after_sync(&rig, "2026-05-21");
    for line in [
        "Verdict: unknown.",
        "HRV not received yet",
        "Sleep not received yet",
        "the night to Wed 20 May",
    ] {
        read.has_line(&[line]);
    }
    let read = Read::after_sync(&Rig::with(bare_account()), "2026-03-10");
    for line in [
        "Verdict: unknown.",
        "HRV not measured",
        "Newest activity: none",
        "Fitness, fatigue and form: not received yet",
    ] {
        read.has_line(&[line]);
    }
}

#[test]
fn illness_is_in_the_verdict_and_its_notes_are_not() {
    let rig = rig_for("triathlete");
    let illness = json!({"id": 1, "category": "SICK", "start_date_local": "2026-08-11T00:00:00", "name": "Shingles"});
    rig.service.account(|account| account.events.push(illness));
    let read = Read::after_sync(&rig, "2026-08-11");
    assert!(read.text.contains(
        "TODAY, Tue 11 Aug\nIllness is marked Tue 11 Aug.\nVerdict: skip. Rest: illness"
    ));
    read.has_line(&["Instead: rest"]);
    read.has_line(&["form -6 (says nothing while ill"]);
    assert!(!read.text.contains("Shingles"));
}

#[test]
fn an_athlete_who_uses_miles_reads_miles() {
    let rig = rig_for("runner");
    rig.service.account(|account| {
        account.athlete["measurement_preference"] = json!("feet");
        account.athlete["sportSettings"][1]["pace_units"] = json!("MINS_MILE");
    });
    let read = Read::after_sync(&rig, "2026-10-06");
    let activities = Value::from(read.account.activities.clone());
    let metres = row(&activities, "name", "Long run")["distance"].as_f64().unwrap();
    read.has_line(&[
        "\"Long run\"".to_owned(),
        format!("{} mi,", (metres / 160.9344).round() / 10.0),
    ]);
    read.has_line(&["threshold pace 6:26 /mi"]);
    let reports = rig.published().into_iter().filter(|(path, _)| path.starts_with("reports/"));
    let reports: String = reports.map(|(_, bytes)| String::from_utf8(bytes).unwrap()).collect();
    assert!(
        reports.contains(" /mi") && !reports.contains("/km") && !reports.contains(" m up"),
        "{reports}"
    );
    assert!(!read.text.split("CHANGES").next().unwrap().contains("/km"), "{}", read.text);
}

#[test]
fn a_source_that_fails_is_named() {
    let mut rig = Rig::new().synced();
    rig.wait_minutes(60);
    rig.service.add_fault("/wellness", feedzone_standins::intervals::Fault::Status(400), ALWAYS);
    Read::after_sync(&rig, "2026-03-10").has_line(&["Could not be fetched", "wellness"]);
}

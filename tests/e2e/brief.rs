//! The brief's questions, with answers worked out here from the service's own records.

use chrono::{Datelike, NaiveDate, TimeDelta, Weekday};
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

    /// Some line has all of these.
    #[track_caller]
    pub(crate) fn has_line<T: AsRef<str> + std::fmt::Debug>(&self, parts: &[T]) {
        let has_all = |line: &str| parts.iter().all(|part| line.contains(part.as_ref()));
        assert!(self.text.lines().any(has_all), "no line with {parts:?} in\n{}", self.text);
    }

    pub(crate) fn wellness(&self, days_ago: i64) -> &Value {
        let id = (self.today - TimeDelta::days(days_ago)).to_string();
        self.account.wellness.iter().find(|day| day["id"] == id).unwrap()
    }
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

fn within(records: &[Value], first: NaiveDate, days: i64) -> Vec<&Value> {
    records
        .iter()
        .filter(|record| (0..days).contains(&(start(record) - first).num_days()))
        .collect()
}

fn time_and_load(records: &[&Value]) -> String {
    let sum = |key: &str| records.iter().filter_map(|record| record[key].as_f64()).sum::<f64>();
    let time = match ((sum("moving_time") / 60.0).round() as u32, 60) {
        (minutes @ ..60, _) => format!("{minutes} min"),
        (minutes, hour) if minutes % hour == 0 => format!("{} h", minutes / hour),
        (minutes, hour) => format!("{} h {} min", minutes / hour, minutes % hour),
    };
    format!("{time}, load {}", sum("icu_training_load"))
}

fn is_of(record: &Value, sport: &str) -> bool {
    record["type"].as_str().is_some_and(|kind| kind.ends_with(sport))
}

fn check_recovery_and_fitness(read: &Read) {
    let today = read.wellness(0);
    read.has_line(&[format!("Newest sleep: the night to {}", day(read.today))]);
    for (key, label, unit) in [("hrv", "HRV", "ms"), ("restingHR", "Resting HR", "bpm")] {
        let week: Vec<f64> = (0..7).filter_map(|ago| read.wellness(ago)[key].as_f64()).collect();
        let baseline = week.iter().sum::<f64>() / week.len() as f64;
        let value = today[key].as_f64().unwrap();
        read.has_line(&[
            format!("{label} {value:.0} {unit}, "),
            format!("baseline {baseline:.0} {unit}"),
        ]);
    }
    read.has_line(&[format!("Sleep {} h", today["sleepSecs"].as_u64().unwrap() / 3600)]);

    // The service's own figure for today also counts what is only planned.
    let done = within(&read.account.activities, read.today, 1);
    let load: f64 = done.iter().filter_map(|each| each["icu_training_load"].as_f64()).sum();
    let [yesterday, then] = [1, 28].map(|ago| read.wellness(ago)["ctl"].as_f64().unwrap());
    let fitness = (load + (yesterday - load) * (-1.0_f64 / 42.0).exp()).round();
    read.has_line(&[
        format!("Fitness {fitness},"),
        format!("4-week change {:+}", fitness - then.round()),
    ]);
}

fn check_the_last_seven_days(read: &Read) {
    for activity in within(&read.account.activities, read.today - TimeDelta::days(6), 7) {
        let mut parts = vec![
            format!("{} {}", day(start(activity)), activity["name"]),
            format!("done {}", time_and_load(&[activity])),
            (if activity["paired_event_id"].is_null() { "extra" } else { "planned" }).to_owned(),
        ];
        parts.extend(activity["max_heartrate"].as_f64().map(|peak| format!("peak HR {peak} bpm")));
        parts.extend(activity["icu_rpe"].as_f64().map(|effort| format!("effort {effort}/10")));
        let speed = activity["average_speed"].as_f64().unwrap_or_default();
        if is_of(activity, "Run") {
            parts.push(format!("avg {} /km", clock(1000.0 / speed)));
        } else if is_of(activity, "Swim") {
            parts.push(format!("avg {} /100 m", clock(100.0 / speed)));
        } else if is_of(activity, "Ride") {
            parts.extend(
                activity["icu_average_watts"].as_f64().map(|watts| format!("avg {watts} W")),
            );
        }
        read.has_line(&parts);
    }
}

fn check_the_weeks(read: &Read, week_start: Weekday) {
    let first = read.today - TimeDelta::days(read.today.weekday().days_since(week_start).into());
    let Account { activities, events, .. } = &read.account;
    let is_open =
        |event: &&Value| !activities.iter().any(|done| done["paired_event_id"] == event["id"]);
    let sessions = |first, days| {
        let mut found = within(events, first, days);
        found.retain(|event| {
            event["category"] == "WORKOUT"
                || event["category"].as_str().unwrap().starts_with("RACE")
        });
        found
    };
    let left: Vec<&Value> = sessions(first, 7)
        .into_iter()
        .filter(is_open)
        .filter(|event| start(event) >= read.today)
        .collect();
    let done = within(activities, first, 7);
    read.has_line(&[
        format!("This week, {} to {}", day(first), day(first + TimeDelta::days(6))),
        format!("done so far {}", time_and_load(&done)),
        format!("left {}", time_and_load(&left)),
    ]);
    for (label, sport) in [("bike", "Ride"), ("run", "Run"), ("swim", "Swim")] {
        for (word, records) in [("done so far", &done), ("left", &left)] {
            let own: Vec<&Value> =
                records.iter().copied().filter(|record| is_of(record, sport)).collect();
            if !own.is_empty() {
                read.has_line(&[format!("{label}: "), format!("{word} {}", time_and_load(&own))]);
            }
        }
    }
    let last = within(activities, first - TimeDelta::days(7), 7);
    read.has_line(&["Last week".to_owned(), format!("done {}", time_and_load(&last))]);

    let next = sessions(first + TimeDelta::days(7), 7);
    read.has_line(&["Next week".to_owned(), format!("planned {}", time_and_load(&next))]);
    for event in next {
        read.has_line(&[day(start(event)), event["name"].to_string()]);
    }
}

fn check(athlete: &str, today: &str, week_start: Weekday) -> Read {
    let read = Read::after_sync(&rig_for(athlete), today);
    assert!(read.text.len() <= 8000 && !read.text.contains("for length"), "{}", read.text);
    check_recovery_and_fitness(&read);
    check_the_last_seven_days(&read);
    check_the_weeks(&read, week_start);
    read
}

#[test]
fn a_cyclists_questions_are_answered() {
    let read = check("cyclist", "2026-05-21", Weekday::Mon);
    assert!(
        read.text.starts_with("TRAINING BRIEF, written Thu 21 May 2026 19:40 Europe/Ljubljana\n")
    );
    assert!(read.text.ends_with("\nEND Thu 21 May 2026 19:40 Europe/Ljubljana\n"));
    read.has_line(&["Stale after Fri 22 May 2026 19:40"]);
    read.has_line(&["Verdict: go."]);
    // 98% of 276 W; the endurance zone is 55 to 75% of 288 W and of 276 W.
    read.has_line(&[
        "\"Aerobic step test\"",
        ": done.",
        "10 min at 270 W (98% of indoor FTP 276 W)",
    ]);
    read.has_line(&[
        "FTP 288 W (date unknown), easy 158-216 W",
        "easy 152-207 W",
        "HR max setting 183 bpm",
    ]);
    read.has_line(&["Fri 15 May \"Recovery spin\"", "missed"]);
    read.has_line(&["form -8 (normal in training)"]);
}

#[test]
fn a_triathletes_questions_are_answered() {
    let read = check("triathlete", "2026-08-11", Weekday::Sun);
    // 103% of 174 bpm; then a third fewer reps, 3% lower.
    read.has_line(&["\"Run intervals\"", "to do", "5 x 4 min at 179 bpm"]);
    read.has_line(&["If feeling flat: 3 x 4 min at 174 bpm"]);
    // 3.92 and 0.98 metres a second; the endurance zone is 77.5 to 87.7% of that.
    read.has_line(&["run: threshold pace 4:15 /km, easy 4:51-5:29 /km"]);
    read.has_line(&["swim: threshold pace 1:42 /100 m"]);
}

#[test]
fn a_runners_questions_are_answered() {
    let read = check("runner", "2026-10-06", Weekday::Mon);
    read.has_line(&["Verdict: modify. Train, but more easily:", "HRV is low"]);
    read.has_line(&["run: threshold pace 4:00 /km"]);
    assert!(!read.text.contains("bike"), "{}", read.text);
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
        "TODAY, Tue 11 Aug\nIllness is marked Tue 11 Aug.\nVerdict: unknown. Not cleared"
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
    assert!(!read.text.split("CHANGES").next().unwrap().contains("/km"), "{}", read.text);
}

#[test]
fn a_source_that_fails_is_named() {
    let mut rig = Rig::new().synced();
    rig.wait_minutes(60);
    rig.service.add_fault("/wellness", feedzone_standins::intervals::Fault::Status(400), ALWAYS);
    Read::after_sync(&rig, "2026-03-10").has_line(&["Could not be fetched", "wellness"]);
}

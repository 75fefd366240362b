//! Intervals.icu hides Garmin's data, and Garmin as a source of its own.

use chrono::NaiveDate;
use feedzone_demo::Account;
use feedzone_model::DateExt;
use feedzone_standins::signed_in::{Fault, Garmin, Standin};
use serde_json::{Value, json};

use super::assert_says;
use crate::recordings::{Recording, zipped};
use crate::rig::{ALWAYS, Rig, bare_account, date, row};

const SETTINGS: &str = "timezone = \"UTC\"\n[thresholds]\nftp = 250\nlthr = 160\n";

/// The day, minutes and watts of each ride of so many days before Tuesday 10 March.
fn rides(days: i64) -> Vec<(NaiveDate, u32, u16)> {
    let ride = |ago: i64| {
        (
            date("2026-03-10").plus(-ago),
            [30, 20, 40][ago as usize % 3],
            [170, 225, 160][ago as usize % 3],
        )
    };
    (1..=days).filter(|ago| ago % 7 != 4).map(ride).collect()
}

/// Coggan's: an hour at FTP is 100.
fn load(minutes: u32, watts: u16) -> f64 {
    (f64::from(minutes) / 60.0 * (f64::from(watts) / 250.0).powi(2) * 100.0).round()
}

fn account() -> Account {
    let mut account = bare_account();
    account.athlete["sportSettings"] = json!([{"types": ["Ride"], "ftp": 250, "lthr": 160}]);
    for (day, minutes, watts) in rides(28) {
        account.activities.push(json!({"id": format!("i{}", day.to_string().replace('-', "")), "start_date_local": format!("{day}T09:00:07"),
            "type": "Ride", "name": "Morning ride", "source": "GARMIN_CONNECT", "moving_time": minutes * 60, "elapsed_time": minutes * 60,
            "icu_training_load": load(minutes, watts), "icu_average_watts": watts, "average_heartrate": 140, "icu_chat_id": 1}));
    }
    for ago in (0..=28).rev() {
        let day = date("2026-03-10").plus(-ago);
        let done = rides(28)
            .into_iter()
            .find(|ride| ride.0 == day)
            .map_or(0.0, |(_, minutes, watts)| load(minutes, watts));
        account.wellness.push(
            json!({"id": day, "atlLoad": done, "hrv": 58, "restingHR": 47, "sleepSecs": 27_000}),
        );
    }
    account
}

fn hide(account: &mut Account) {
    account.activities.iter_mut().for_each(|activity| activity["hidden"] = json!(true));
    account
        .wellness
        .iter_mut()
        .for_each(|day| *day = json!({"id": day["id"], "atlLoad": day["atlLoad"]}));
}

fn connect(rig: &mut Rig, days: i64) -> Standin<Garmin> {
    let garmin = rig.connect_garmin();
    garmin.holds(|held| {
        (0..=28)
            .for_each(|ago| held.add_morning(date("2026-03-10").plus(-ago), 58, "BALANCED", 88));
        for (day, minutes, watts) in rides(days) {
            let fit = Recording::new(&format!("{day}T09:00:07Z"), "Ride", minutes)
                .watts(watts)
                .bpm(140)
                .fit();
            held.add_recording(&format!("{day}T09:00:07"), zipped(&[("1_ACTIVITY.fit", fit)]));
        }
    });
    garmin
}

fn alone() -> Rig {
    let mut rig = Rig::with(bare_account());
    rig.variables.remove("INTERVALS_KEY");
    rig.write("store/feedzone.toml", SETTINGS);
    rig
}

fn brief(rig: &Rig) -> String {
    String::from_utf8_lossy(&rig.stored()["brief.txt"]).into_owned()
}

/// How many activities the last 28 days have, and their load.
fn month(rig: &Rig) -> (usize, f64) {
    let (latest, history) = (rig.latest(), rig.json("store/history.json"));
    let days = history["daily_90d"].as_array().unwrap().iter();
    let load = days
        .filter(|day| day["date"].as_str() >= Some("2026-02-11"))
        .filter_map(|day| day["total_tss"].as_f64())
        .sum();
    (latest["recent_activities"].as_array().unwrap().len(), load)
}

fn expected() -> (usize, f64) {
    (rides(27).len(), rides(27).into_iter().map(|(_, minutes, watts)| load(minutes, watts)).sum())
}

fn downloads(garmin: &Standin<Garmin>) -> usize {
    garmin
        .take_requests()
        .iter()
        .filter(|request| format!("{request:?}").contains("download-service"))
        .count()
}

#[test]
fn the_same_month_is_coached_alike_in_three_ways() {
    let mut hidden = account();
    hide(&mut hidden);
    let mut plans: Vec<Value> = Vec::new();
    for (mut rig, fetched) in [
        (Rig::with(account()), 0),
        (Rig::with(hidden), rides(28).len()),
        (alone(), rides(28).len()),
    ] {
        let garmin = connect(&mut rig, 28);
        rig.sync();
        let ((count, load), (rides, whole)) = (month(&rig), expected());
        assert!(
            count == rides && (load / whole - 1.0).abs() <= 0.05,
            "{count} of {rides}, {load} of {whole}"
        );
        assert_says(brief(&rig), &["Verdict: go", "HRV 58 ms", "Garmin"]);
        assert!(!brief(&rig).contains("hides"), "{}", brief(&rig));
        assert_eq!(downloads(&garmin), fetched);
        rig.wait_minutes(60);
        rig.sync().prints(&["Nothing new"]);
        assert_eq!(downloads(&garmin), 0);
        plans.push(rig.run(&["coach", "week", "--json"]).succeeded().json());
    }
    let loads: Vec<f64> = plans.iter().map(|plan| plan["load"].as_f64().unwrap()).collect();
    assert!(
        loads[0] > 50.0 && loads.iter().all(|load| (load / loads[0] - 1.0).abs() <= 0.05),
        "{loads:?}"
    );
}

#[test]
fn what_was_stored_stays_when_it_is_hidden_and_a_new_stub_counts_as_load() {
    let mut rig = Rig::with(account()).synced();
    rig.service.account(hide);
    for minutes in [60, 400] {
        rig.wait_minutes(minutes);
        assert_eq!((rig.sync().stderr, month(&rig)), (String::new(), expected()));
    }
    assert_says(
        brief(&rig),
        &["\"Morning ride\"", "HRV 58 ms", "Garmin hides activities", "hides nights", "GARMIN_KEY"],
    );
    rig.service.take_requests();
    rig.wait_minutes(60);
    rig.sync().prints(&["Nothing new"]);
    assert_eq!(rig.service.take_requests().len(), 4);

    rig.service.account(|account| {
        account.activities.insert(0, json!({"id": "21000000009", "start_date_local": "2026-03-10T07:00:00", "source": "GARMIN_CONNECT", "hidden": true}));
        account.wellness.last_mut().unwrap()["atlLoad"] = json!(77);
    });
    rig.wait_minutes(12 * 60);
    rig.sync();
    assert_says(
        brief(&rig),
        &["Tue 10 Mar 1 activity that Garmin hides, load 77", "\"Morning ride\""],
    );
    assert_says(rig.run(&["doctor"]).stdout, &["Garmin hides", "GARMIN_KEY"]);
}

#[test]
fn a_night_that_the_athlete_deletes_stays_deleted_and_an_ignored_sensor_is_left_out() {
    let mut rig = Rig::with(account()).synced();
    rig.service.account(|account| account.wellness[27]["hrv"] = Value::Null);
    let id = rig.edit_newest(json!({"icu_ignore_power": true, "icu_ignore_hr": false}));
    rig.wait_minutes(60);
    rig.sync();
    let latest = rig.latest();
    assert!(row(&latest["wellness_data"], "date", "2026-03-09")["hrv_rmssd"].is_null());
    let ride = row(&latest["recent_activities"], "id", id);
    assert_eq!((ride["avg_power"].as_f64(), ride["avg_hr"].as_f64()), (None, Some(140.0)));
}

#[test]
fn a_long_history_arrives_over_several_runs_and_one_failing_list_costs_only_itself() {
    let mut rig = alone();
    let garmin = connect(&mut rig, 70);
    garmin.add_fault("/sleep-service", Fault::Status(500), ALWAYS);
    rig.sync().says(0, &["A part of Garmin could not be read"]);
    assert!(garmin.take_requests().len() < 100);
    assert_eq!(month(&rig).0, expected().0);
    assert_says(brief(&rig), &["HRV 58 ms", "Sleep not measured"]);
    rig.sync();
    assert_eq!(downloads(&garmin), 0);
    rig.wait_minutes(60);
    rig.sync();
    assert_eq!(downloads(&garmin), rides(70).len() - 45);

    garmin.holds(|held| (held.key_expired, held.forbids) = (true, true));
    rig.sync().says(0, &["Garmin refuses your key"]);
    assert_eq!(month(&rig).0, expected().0);
}

#[test]
fn a_week_of_nights_that_the_athlete_deletes_is_gone() {
    let rig = Rig::new().synced();
    rig.service.account(|account| {
        account.wellness.iter_mut().rev().take(7).for_each(|day| day["hrv"] = json!(null))
    });
    rig.sync();
    assert!(
        rig.latest()["wellness_data"]
            .as_array()
            .unwrap()
            .iter()
            .all(|day| day["hrv_rmssd"].is_null())
    );
    assert!(rig.latest()["derived_metrics"]["hrv_baseline_7d"].is_null());
}

/// A week of a triathlete's, from Monday: 3 hours of running in 11.
const WEEK: [(&str, u32); 7] = [
    ("Swim", 60),
    ("Run", 60),
    ("Ride", 90),
    ("Run", 45),
    ("Swim", 60),
    ("Ride", 270),
    ("Run", 75),
];

/// Five such weeks, hidden from the start, and a half marathon to come.
fn hidden_triathlete(has_calendar: bool) -> Rig {
    let mut account = bare_account();
    for at in (0..50).rev() {
        let (day, (sport, minutes)) = (date("2026-02-02").plus(at), WEEK[at as usize % 7]);
        let is_past = day < date("2026-03-10");
        if is_past {
            account.activities.push(json!({"id": format!("2100{at}"), "start_date_local": format!("{day}T07:00:00"), "source": "GARMIN_CONNECT", "hidden": true}));
            account.wellness.insert(0, json!({"id": day, "atlLoad": minutes}));
        }
        if has_calendar {
            account.events.push(json!({"id": at + 1, "start_date_local": format!("{day}T00:00:00"), "category": "WORKOUT", "type": sport, "name": sport,
                "moving_time": minutes * 60, "icu_training_load": minutes, "paired_activity_id": is_past.then(|| format!("i{at}"))}));
        }
    }
    let rig = Rig::with(account);
    rig.write("store/feedzone.toml", "[coach]\ngoals = ['Half marathon on 14 June']\n");
    rig
}

/// The minutes of running, riding and swimming in the next week, planned from scratch.
fn planned(rig: &Rig, flags: &[&str]) -> [u64; 3] {
    let plan = rig.run(&[&["coach", "week", "--replace", "--json"], flags].concat()).json();
    assert_says(plan["text"].to_string(), &["history is hidden"]);
    ["Run", "Ride", "Swim"].map(|sport| {
        let sessions = plan["sessions"].as_array().unwrap().iter();
        let own = sessions.filter(|it| it["sport"].as_str().unwrap().ends_with(sport));
        own.map(|it| it["minutes"].as_u64().unwrap()).sum()
    })
}

#[test]
fn the_calendar_tells_the_sports_and_the_running_of_a_hidden_history() {
    let rig = hidden_triathlete(true);
    for flags in [&[][..], &["--hours", "11"]] {
        let [run, ride, swim] = planned(&rig, flags);
        // 115% of 3 hours is 207 minutes.
        assert!((150..=210).contains(&run) && ride > 0 && swim > 0, "{run} {ride} {swim}");
    }
    // By its load alone, her week of 11 hours would be one of 10.
    rig.run(&["coach", "week", "--replace"]).prints(&["% of 11 h)"]);
    let [run, ..] = planned(&hidden_triathlete(false), &[]);
    assert!((120..=180).contains(&run), "{run}");
}

#[test]
fn hidden_time_and_sport_are_unknown_and_not_nothing() {
    let rig = hidden_triathlete(true);
    rig.sync().prints(&["6 activities, load 600 (6 hidden: time and sport unknown)"]);
    assert_says(brief(&rig), &["done load 660 (7 hidden: time and sport unknown)."]);
    let report = rig.run(&["report", "week"]).prints(&["7 of 7", "Run: done unknown; planned 3 h"]);
    assert!(!report.stdout.contains("done nothing"), "{report:?}");
}

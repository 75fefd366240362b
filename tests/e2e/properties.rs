//! Seeded random athletes through the whole sync. The account answers in process, without the
//! service's rate limit, so that many runs fit in a few seconds.

use std::path::Path;
use std::sync::Arc;

use chrono::{DateTime, TimeDelta, Utc};
use fastrand::Rng;
use feedzone_demo::Account;
use feedzone_jobs::settings::{ConfigSources, Flags};
use feedzone_jobs::sync::{Outcome, Request};
use feedzone_jobs::{Connections, Job};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::additions::without_bookkeeping;
use crate::documents::differences;
use crate::rig::{Files, NOW, files_under, parse, small_account};

/// Gives what readers see, and the debug form of what was published.
pub(crate) fn sync_in_process(
    account: &Account,
    now: DateTime<Utc>,
    folder: &Path,
) -> (Files, String) {
    let sources = ConfigSources {
        flags: Flags {
            intervals_key: Some("key".into()),
            folder: Some(folder.into()),
            ..Flags::default()
        },
        variables: [("FEEDZONE_NOW".into(), now.to_rfc3339())].into(),
        ..ConfigSources::default()
    };
    let job = Job::new(sources, Connections::in_process(Arc::new(account.clone()))).unwrap();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let outcome: Outcome =
        runtime.block_on(feedzone_jobs::command::sync(&job, &Request::default())).unwrap().outcome;
    let mut files = files_under(folder);
    files.retain(|path, _| !path.starts_with(".feedzone/"));
    (files, format!("{outcome:?}"))
}

fn cold(account: &Account, now: DateTime<Utc>) -> (Files, String) {
    sync_in_process(account, now, TempDir::new().unwrap().path())
}

/// With recordings just long enough to measure.
pub(crate) fn light_account() -> Account {
    let mut account = small_account();
    for stream in account.streams.values_mut().flat_map(|streams| streams.as_array_mut().unwrap()) {
        for samples in stream.as_object_mut().unwrap().values_mut().filter_map(Value::as_array_mut)
        {
            samples.truncate(1300);
        }
    }
    account
}

/// Adds, edits, moves or deletes something, at any age.
fn change(account: &mut Account, now: DateTime<Utc>, random: &mut Rng) {
    let age = [random.i64(0..3), random.i64(0..30), random.i64(0..1200)][random.usize(..3)];
    let start = json!(format!(
        "{}T{:02}:00:00",
        (now - TimeDelta::days(age)).date_naive(),
        random.u8(..24)
    ));
    let at = random.usize(..account.activities.len());
    let id = account.activities[at]["id"].as_str().unwrap().to_owned();
    account.activities[at]["icu_sync_date"] =
        json!(now + TimeDelta::milliseconds(random.i64(..).rem_euclid(999)));
    match random.u8(..9) {
        0..=2 => {
            account.add_copy(&id, &format!("i{}", random.u32(..))).unwrap()["start_date_local"] =
                start
        }
        3 => account.activities[at]["start_date_local"] = start,
        4 => {
            account.activities[at]["icu_training_load"] = json!(random.u8(..));
            account
                .intervals
                .insert(id.clone(), vec![json!({"type": "WORK"}); random.usize(..3)].into());
            account.bests.insert(
                id,
                json!({"watts": vec![random.u16(200..900); 8], "heartrate": [random.u8(..)]}),
            );
        }
        5 => {
            account.activities[at]["type"] =
                json!(random.choice(["Ride", "VirtualRide", "Run", "Rowing", "Yoga"]))
        }
        // The first stays, so that the list is never suddenly empty.
        6 if at > 0 => drop(account.activities.remove(at)),
        7 => {
            let at = random.usize(..account.wellness.len());
            account.wellness[at]["hrv"] = json!(random.u8(20..90));
        }
        _ => {
            let event = json!({"id": random.u32(..), "category": random.choice(["SICK", "WORKOUT", "RACE_B"]), "start_date_local": start});
            account.events.swap_remove(random.usize(..account.events.len()));
            account.events.push(event);
        }
    }
}

#[test]
fn warm_equals_cold_after_the_daily_refresh() {
    for seed in 0..6 {
        let (mut random, mut account, folder) =
            (Rng::with_seed(seed), light_account(), TempDir::new().unwrap());
        let mut now: DateTime<Utc> = NOW.parse().unwrap();
        for _ in 0..10 {
            let yesterday = now.date_naive();
            now += TimeDelta::hours([random.i64(1..8), random.i64(12..120)][random.usize(..2)]);
            (0..random.u8(..4)).for_each(|_| change(&mut account, now, &mut random));
            let (warm, _) = sync_in_process(&account, now, folder.path());
            if now.date_naive() == yesterday {
                continue;
            }
            let fresh = TempDir::new().unwrap();
            std::fs::write(fresh.path().join("ftp_history.json"), &warm["ftp_history.json"])
                .unwrap();
            let (cold, _) = sync_in_process(&account, now, fresh.path());
            // The library's file remembers when it last changed.
            for name in
                cold.keys().filter(|name| name.ends_with(".json") && *name != "saved_workouts.json")
            {
                let [cold, warm] =
                    [&cold, &warm].map(|files| without_bookkeeping(name, &files[name]));
                let found = || differences(&parse(&cold), Some(&parse(&warm)), name);
                assert!(cold == warm, "seed {seed} at {now}: {name} {:#?}", found());
            }
        }
    }
}

/// Lets `spoil` replace or remove any field of any record, at any depth.
fn spoiled(mut account: Account, spoil: &mut dyn FnMut(&mut Value) -> Keep) -> Account {
    fn visit(value: &mut Value, spoil: &mut dyn FnMut(&mut Value) -> Keep) {
        match value {
            Value::Object(fields) => fields.retain(|_, field| {
                visit(field, spoil);
                spoil(field) == Keep::Yes
            }),
            Value::Array(elements) => elements.iter_mut().for_each(|element| visit(element, spoil)),
            _ => {}
        }
    }
    let Account {
        athlete,
        activities,
        wellness,
        events,
        folders,
        workouts,
        intervals,
        streams,
        messages,
        ..
    } = &mut account;
    // One sound record in each list: a list of nothing but unreadable ones counts as a failed request.
    let lists = [activities, wellness, events].into_iter().flat_map(|list| list.iter_mut().skip(1));
    let details = [intervals, streams, messages].into_iter().flat_map(|by_id| by_id.values_mut());
    for record in lists.chain(details).chain(folders).chain(workouts).chain([athlete]) {
        visit(record, spoil);
    }
    account
}

#[derive(PartialEq)]
enum Keep {
    Yes,
    No,
}

#[test]
fn any_field_may_be_null_or_absent_and_the_two_read_alike() {
    let account = light_account();
    for seed in 0..16 {
        let [with_nulls, without] = [Keep::Yes, Keep::No].map(|keep| {
            let (mut random, one_in) = (Rng::with_seed(seed), [2, 5, 20, 60][seed as usize % 4]);
            let mut blank = |field: &mut Value| {
                let blanked = random.u32(..one_in) == 0;
                if blanked {
                    field.take();
                }
                if blanked && keep == Keep::No { Keep::No } else { Keep::Yes }
            };
            cold(&spoiled(account.clone(), &mut blank), NOW.parse().unwrap()).0
        });
        // A saved workout's steps are passed on as they were sent, nulls included.
        for name in with_nulls
            .keys()
            .filter(|name| name.ends_with(".json") && *name != "saved_workouts.json")
        {
            assert!(with_nulls[name] == without[name], "seed {seed}: {name}");
        }
    }
}

#[test]
fn no_document_holds_nan_or_an_infinity() {
    const ODD: [f64; 10] = [0.0, 0.0, -1.0, 0.01, 1e-45, 5e-324, 1e12, 3e38, 1e308, -1e308];
    let account = light_account();
    for seed in 0..32 {
        let (mut random, one_in) = (Rng::with_seed(seed), [1, 2, 5, 20][seed as usize % 4]);
        let only = random.bool().then(|| ODD[random.usize(..ODD.len())]);
        let mut distort = |field: &mut Value| {
            let numbers = match field {
                Value::Array(samples) => samples.as_mut_slice(),
                field => std::slice::from_mut(field),
            };
            for number in numbers.iter_mut().filter(|value| value.is_number()) {
                if random.u32(..one_in) == 0 {
                    *number = json!(only.unwrap_or_else(|| ODD[random.usize(..ODD.len())]));
                }
            }
            Keep::Yes
        };
        // JSON would hide such a number as null, so the typed documents are searched as well.
        let (files, typed) = cold(&spoiled(account.clone(), &mut distort), NOW.parse().unwrap());
        assert!(typed.contains("Published"));
        for text in files
            .into_values()
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
            .chain([typed])
        {
            let words: Vec<&str> = text
                .split(|each: char| !each.is_alphanumeric() && each != '_')
                .filter(|word| !word.is_empty())
                .collect();
            let found = words.windows(4).find(|words| ["NaN", "inf"].contains(&words[3]));
            assert_eq!(found, None, "seed {seed}");
        }
    }
}

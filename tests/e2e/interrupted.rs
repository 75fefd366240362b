//! Runs that die or overlap leave whole files, and the next run heals the rest.

use std::fs::{self, File};
use std::io::Read;
use std::process::{Child, Stdio};
use std::time::Duration;

use feedzone_standins::intervals::Fault;
use serde_json::json;

use crate::outages::assert_same_files;
use crate::properties::light_account;
use crate::rig::{Files, Rig, parse};

/// A store that the service has news for, and its files before and after a clean run.
fn with_news() -> (Rig, Files, Files) {
    let mut rig = Rig::with(light_account()).synced();
    let before = rig.stored();
    rig.wait_minutes(60);
    rig.edit_newest(json!({"name": "Renamed"}));
    rig.service.account(|account| account.athlete["sportSettings"][0]["ftp"] = json!(270));
    rig.sync();
    let after = rig.stored();
    restore(&rig, &before);
    (rig, before, after)
}

fn restore<'a>(rig: &Rig, files: impl IntoIterator<Item = (&'a String, &'a Vec<u8>)>) {
    fs::remove_dir_all(rig.path("store")).unwrap();
    files.into_iter().for_each(|(path, bytes)| rig.write(&format!("store/{path}"), bytes));
}

#[track_caller]
fn heals(rig: &Rig, clean: &Files) {
    rig.sync();
    let mut clean = clean.clone();
    clean.retain(|path, _| !path.starts_with(".feedzone/"));
    assert_same_files(rig, &clean);
}

fn start_until(rig: &Rig, moment: impl Fn() -> bool) -> Child {
    let mut run = rig.command(&["sync"]).stdout(Stdio::null()).spawn().unwrap();
    while !moment() && run.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_micros(200));
    }
    assert!(moment(), "the run ended first");
    run
}

#[test]
fn a_run_that_dies_after_any_write_is_healed_by_the_next() {
    let (rig, before, after) = with_news();
    // The order of a sync's writes: caches, documents, state.
    let mut changed: Vec<_> =
        after.iter().filter(|(path, bytes)| before.get(*path) != Some(bytes)).collect();
    changed.sort_by_key(|(path, _)| (path.ends_with("state.json"), !path.contains("/cache/")));
    assert!(changed.len() >= 8, "{}", changed.len());
    for written in 0..changed.len() {
        restore(&rig, before.iter().chain(changed[..written].iter().copied()));
        heals(&rig, &after);
    }
}

#[test]
fn a_run_that_is_killed_leaves_whole_files() {
    let (rig, before, after) = with_news();
    let kill_when = |moment: &dyn Fn() -> bool| {
        let mut run = start_until(&rig, moment);
        run.kill().unwrap();
        run.wait().unwrap();
        rig.service.clear_faults();
        let left = rig.stored();
        for path in before.keys().filter(|path| path.ends_with(".json")) {
            parse(&left[path]);
        }
        heals(&rig, &after);
        restore(&rig, &before);
    };
    for read in ["GET", "intervals"] {
        rig.service.add_fault(read, Fault::Stall, 1);
        kill_when(&|| rig.service.struck() > 0);
    }
    for written in ["ftp_history.json", "intervals.json", "latest.json"] {
        let path = rig.path("store").join(written);
        kill_when(&|| fs::read(&path).unwrap() != before[written]);
    }
}

#[test]
fn a_reader_with_a_file_open_gets_one_version() {
    let (rig, before, _) = with_news();
    let mut reader = File::open(rig.path("store/latest.json")).unwrap();
    rig.sync();
    let mut read = Vec::new();
    reader.read_to_end(&mut read).unwrap();
    assert!(read == before["latest.json"] && read != rig.stored()["latest.json"]);
}

#[test]
fn of_two_runs_at_once_the_older_does_not_undo_the_newer() {
    let (mut rig, ..) = with_news();
    rig.service.add_fault("/activities?", Fault::Late(Duration::from_secs(3)), 1);
    let mut older = start_until(&rig, || rig.service.struck() > 0);
    rig.wait_minutes(1);
    rig.edit_newest(json!({"name": "Renamed again"}));
    rig.sync();
    assert!(older.wait().unwrap().success());
    assert_eq!(rig.latest()["recent_activities"][0]["name"], "Renamed again");
}

//! A failed fetch is not "no data", and a damaged file is rebuilt.

use feedzone_standins::intervals::Fault;
use serde_json::{Value, json};

use crate::additions::without_bookkeeping;
use crate::properties::light_account;
use crate::rig::{ALWAYS, Files, KEY, Rig, bare_account};

const PROFILE: &str = "/athlete/0\n";

/// latest.json without its times and marks.
fn numbers(rig: &Rig) -> Value {
    let mut latest = rig.latest();
    for key in ["metadata", "health_context", "export_freshness", "source_freshness"] {
        latest[key].take();
    }
    latest["derived_metrics"]["calculation_timestamp"].take();
    for block in latest["derived_metrics"]["capability"].as_object_mut().unwrap().values_mut() {
        block.as_object_mut().unwrap().remove("stale");
    }
    latest
}

/// What is published is what a run without the fault has published.
#[track_caller]
pub(crate) fn assert_same_files(rig: &Rig, clean: &Files) {
    let published = rig.published();
    assert!(published.keys().eq(clean.keys()), "{:?}", published.keys());
    // The library's file says when it was fetched.
    for (path, bytes) in published.iter().filter(|(path, _)| *path != "saved_workouts.json") {
        let [found, expected] = [bytes, &clean[path]].map(|each| without_bookkeeping(path, each));
        assert!(found == expected, "{path} differs from a clean run's");
    }
}

fn check_outage(part: &str, fault: Fault, source: &str) {
    let mut rig = Rig::new().synced();
    let before = numbers(&rig);
    rig.service.add_fault(part, fault, ALWAYS);
    rig.wait_minutes(30);
    rig.run(&["sync", "--generate-history"]).says(0, &["warning", "stale"]);
    assert_eq!(numbers(&rig), before);
    let marks = json!([{"source": source, "failing_since": "2026-03-10T11:30:00Z"}]);
    assert_eq!(rig.latest()["metadata"]["stale_sources"], marks);
    assert_eq!(rig.json("store/history.json")["stale_sources"], marks);
    assert_eq!(rig.latest()["health_context"]["source_status"] == "partial", source == "events");

    assert!(rig.service.clear_faults() > 0);
    rig.wait_minutes(30);
    rig.sync();
    assert_eq!(numbers(&rig), before);
    assert_eq!(rig.latest()["metadata"].get("stale_sources"), None);
}

#[test]
fn activities_that_fail_stay_as_they_were() {
    check_outage("/activities?", Fault::Status(503), "activities");
}

#[test]
fn a_profile_that_fails_stays_as_it_was() {
    check_outage(PROFILE, Fault::Status(503), "athlete");
}

#[test]
fn wellness_that_fails_stays_as_it_was() {
    check_outage("/wellness", Fault::Status(503), "wellness");
}

#[test]
fn a_request_that_hangs_is_a_failure() {
    check_outage("/wellness", Fault::Stall, "wellness");
}

#[test]
fn a_reply_past_the_size_limit_is_a_failure() {
    check_outage("/activities?", Fault::Endless, "activities");
}

#[test]
fn a_calendar_that_fails_stays_as_it_was() {
    check_outage("/events", Fault::Status(503), "events");
}

#[test]
fn a_web_page_in_place_of_the_calendar_is_a_failure() {
    check_outage("/events", Fault::Body("<html>".into()), "events");
}

#[test]
fn a_list_that_is_suddenly_empty_is_a_failure() {
    check_outage("/wellness", Fault::Body("[]".into()), "wellness");
    check_outage("/activities?", Fault::Body("[]".into()), "activities");
}

#[test]
fn curves_that_fail_stay_as_they_were() {
    check_outage("-curves", Fault::LostReply, "curves");
}

#[test]
fn a_library_that_fails_stays_as_it_was() {
    check_outage("/folders", Fault::Status(500), "saved_workouts");
}

#[test]
fn a_list_that_stays_empty_for_a_day_is_believed() {
    let mut rig = Rig::new().synced();
    rig.service.account(|account| account.activities.clear());
    for (minutes, listed) in [(60, true), (23 * 60, true), (60, false)] {
        rig.wait_minutes(minutes);
        rig.sync();
        assert_eq!(rig.latest()["recent_activities"] != json!([]), listed);
    }
}

#[test]
fn an_outage_that_goes_on_is_published_once() {
    let mut rig = Rig::new().synced();
    rig.service.add_fault("/wellness", Fault::Status(503), ALWAYS);
    rig.sync();
    let before = rig.stored();
    rig.wait_minutes(60);
    assert!(rig.sync().stdout.contains("wellness"));
    assert!(rig.stored() == before);
}

#[test]
fn with_nothing_held_or_nothing_fetched_the_run_fails() {
    let mut rig = Rig::with(bare_account());
    rig.set("ATHLETE_ID", "i612345");
    rig.service.add_fault("/wellness", Fault::Status(503), ALWAYS);
    let ran = rig.run(&["sync"]).says(1, &["wellness", "503", "hint:"]);
    assert!(!ran.stderr.contains("612345"), "{ran:?}");
    assert!(rig.published().is_empty());

    rig.service.clear_faults();
    rig.sync();
    let before = rig.published();
    rig.wait_minutes(7 * 60);
    rig.service.add_fault("GET", Fault::Status(502), ALWAYS);
    rig.run(&["sync"]).says(1, &["Intervals.icu", "502"]);
    assert!(rig.published() == before);
}

#[test]
fn passing_faults_are_ridden_out() {
    let clean = Rig::with(light_account()).synced();
    let reads = [PROFILE, "/activities?", "/wellness", "/events", "-curves", "/streams"];
    for (fault, times) in [
        (Fault::Status(429), 1),
        (Fault::Status(500), 1),
        (Fault::Page(502), 2),
        (Fault::LostReply, 1),
    ] {
        let rig = Rig::with(light_account());
        reads.iter().for_each(|part| rig.service.add_fault(part, fault.clone(), times));
        assert_eq!(rig.sync().stderr, "", "{fault:?}");
        assert_eq!(rig.service.clear_faults(), reads.len() * times, "{fault:?}");
        assert_same_files(&rig, &clean.published());
    }
}

#[test]
fn no_failure_shows_the_key_or_the_athletes_id() {
    // The second is from `printf API_KEY:$KEY | base64`, as the header carries it.
    let secrets = [&KEY[..5], "d3J0enBsa2poZ3h2"];
    let has = |bytes: &[u8], text: &str| String::from_utf8_lossy(bytes).contains(text);
    for fault in [Fault::Pass, Fault::Status(500), Fault::LostReply, Fault::Status(403)] {
        let mut rig = Rig::with(bare_account());
        rig.set("ATHLETE_ID", "i612345");
        rig.sync();
        rig.wait_minutes(7 * 60);
        rig.service.add_fault("GET", fault.clone(), ALWAYS);
        let log = format!("{:?}", rig.run(&["sync"])).into_bytes();
        assert!(rig.service.clear_faults() > 0);
        for bytes in rig.stored().values().chain([&log]) {
            assert!(!secrets.iter().any(|secret| has(bytes, secret)), "{fault:?}");
        }
        assert!(!rig.published().values().chain([&log]).any(|it| has(it, "612345")), "{fault:?}");
    }
}

#[test]
fn damaged_documents_and_caches_are_rebuilt() {
    let rig = Rig::new().synced();
    // The state and the opening of the shared copy hold the bookkeeping too.
    let stored = || {
        let files = rig
            .stored()
            .into_iter()
            .filter(|(path, _)| !path.ends_with("state.json") && !path.ends_with("latest.json.1"));
        files.map(|(path, bytes)| (without_bookkeeping(&path, &bytes), path)).collect::<Vec<_>>()
    };
    let before = stored();
    for path in [
        "latest.json",
        "intervals.json",
        "saved_workouts.json",
        ".feedzone/cache/2026-01.json",
        ".feedzone/cache/current.json",
    ] {
        rig.write(&format!("store/{path}"), "<<<<<<< HEAD");
        rig.sync();
        assert!(stored() == before, "{path}");
        assert!(rig.sync().stdout.starts_with("Nothing new"), "{path}");
    }
}

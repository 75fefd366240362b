//! What one version stored, every later one opens whole.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::BufReader;

use feedzone_standins::intervals::Fault;
use flate2::read::GzDecoder;
use serde_json::json;

use crate::documents::differences;
use crate::rig::{ALWAYS, Rig, bare_account, parse, repository_root, small_account};

const STATE: &str = "store/.feedzone/state.json";

#[test]
fn what_a_later_version_added_to_the_state_is_kept() {
    let mut rig = Rig::with(bare_account()).synced();
    let mut state = rig.json(STATE);
    state["from_the_future"] = json!({"a": [1]});
    rig.write(STATE, state.to_string());
    rig.wait_minutes(7 * 60);
    rig.sync();
    assert_eq!(rig.json(STATE)["published_at"], "2026-03-10T18:00:00Z");
    assert_eq!(rig.json(STATE)["from_the_future"], json!({"a": [1]}));
}

#[test]
fn newer_or_damaged_state_stops_the_run_untouched() {
    for (text, cause) in
        [(r#"{"format": 3, "files": 5}"#, "newer feedzone"), ("{\"form", "damaged")]
    {
        let rig = Rig::with(bare_account());
        rig.write(STATE, text);
        rig.run(&["sync"]).says(1, &[".feedzone/state.json", cause]);
        assert_eq!(Vec::from_iter(rig.stored().into_values()), [text.as_bytes()]);
    }
}

/// Makes it the rig's store, and gives its files.
fn unpack(rig: &Rig, name: &str) -> BTreeMap<String, String> {
    let packed =
        File::open(repository_root().join(format!("tests/data/stores/{name}.json.gz"))).unwrap();
    let files: BTreeMap<String, String> =
        serde_json::from_reader(BufReader::new(GzDecoder::new(packed))).unwrap();
    files.iter().for_each(|(path, text)| rig.write(&format!("store/{path}"), text));
    files
}

#[test]
fn a_store_of_format_1_opens_whole() {
    opens_whole("format-1");
}

#[test]
fn a_store_of_format_2_opens_whole() {
    opens_whole("format-2");
}

/// It was written at `NOW` from the small account, by a sync and one calendar write.
fn opens_whole(name: &str) {
    let mut rig = Rig::with(bare_account());
    let files = unpack(&rig, name);
    let stored = |name: &str| parse(files[name].as_bytes());

    // With only the profile to be had, all else must come from the store.
    rig.service.account(|account| account.athlete = small_account().athlete);
    for part in ["/activit", "/wellness", "/events", "-curves", "/folders"] {
        rig.service.add_fault(part, Fault::Status(422), ALWAYS);
    }
    rig.wait_minutes(1);
    assert!(!rig.run(&["sync", "--generate-history"]).succeeded().stderr.contains("rebuilt"));
    for (name, parts) in [
        (
            "latest.json",
            &[
                "recent_activities",
                "wellness_data",
                "planned_workouts",
                "current_status",
                "race_calendar",
            ][..],
        ),
        ("history.json", &["daily_90d", "weekly_180d", "ftp_timeline"]),
        ("intervals.json", &["activities"]),
        ("routes.json", &["events"]),
        ("saved_workouts.json", &["workouts"]),
        ("ftp_history.json", &["indoor", "outdoor"]),
    ] {
        let now = rig.json(&format!("store/{name}"));
        for part in parts {
            assert!(
                ![json!(null), json!([]), json!({})].contains(&stored(name)[part]),
                "{name} has no {part}"
            );
            assert_eq!(differences(&stored(name)[part], now.get(part), part), [""; 0], "{name}");
        }
    }
    // The workout memory keeps the evidence, and today's rules judge it.
    let evidence = |mut file: serde_json::Value| {
        let mut sessions = file["workouts"][0]["sessions"].take();
        sessions.as_array_mut().unwrap().iter_mut().for_each(|done| done["verdict"] = json!(null));
        sessions
    };
    assert_eq!(evidence(stored("progression.json")), evidence(rig.json("store/progression.json")));
    assert!(
        String::from_utf8_lossy(&rig.stored()["brief.txt"]).contains("Last request: 1 change made")
    );

    // The caches are now in columns, and hold the same. A version that would drop them stops at the state.
    let caches = rig
        .stored()
        .into_iter()
        .filter(|(path, _)| path.contains("/cache/") || STATE.ends_with(path));
    assert_eq!(
        BTreeSet::from_iter(caches.map(|(_, it)| parse(&it)["format"].as_u64())),
        [Some(2)].into()
    );
    let published = rig.published();
    assert!(!rig.run(&["sync", "--generate-history"]).succeeded().stderr.contains("rebuilt"));
    assert!(rig.published() == published);
}

/// It was written at `NOW` with no service at all: a logged workout with a check-in, and a week's plan.
#[test]
fn the_coachs_state_and_imports_of_format_1_open_whole() {
    let mut rig = Rig::without_intervals();
    let files = unpack(&rig, "format-1-coached");
    rig.wait_minutes(1);
    assert!(!rig.run(&["sync", "--generate-history"]).succeeded().stderr.contains("rebuilt"));
    for (name, part) in [
        ("latest.json", "recent_activities"),
        ("latest.json", "planned_workouts"),
        ("plan/week.json", "plans"),
    ] {
        let (then, now) = (parse(files[name].as_bytes()), rig.json(&format!("store/{name}")));
        assert!(then[part][0].is_object(), "{name} has no {part}");
        assert_eq!(differences(&then[part], now.get(part), part), [""; 0], "{name}");
    }
    assert!(rig.run(&["coach", "checkin"]).succeeded().stdout.contains("energy 4/5"));
    // The coach still knows its entries for its own, by their check sums.
    assert!(!rig.run(&["coach", "week"]).succeeded().stdout.contains("your own"));
}

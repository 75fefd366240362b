//! Wrong, missing and pasted settings.

use crate::rig::{KEY, Rig, bare_account};

#[test]
fn a_wrong_key_names_the_remedy_and_leaves_the_files() {
    let mut rig = Rig::with(bare_account()).synced();
    let before = rig.published();
    rig.set("INTERVALS_KEY", "mistyped");
    rig.run(&["sync"]).says(
        2,
        &[
            "error: Intervals.icu refused the API key (HTTP 403)",
            "hint: Copy the key",
            "INTERVALS_KEY",
        ],
    );
    assert!(rig.published() == before);
}

#[test]
fn a_missing_or_mistyped_setting_stops_the_run_before_any_request() {
    for (variable, value, words) in [
        ("INTERVALS_KEY", "", &["INTERVALS_KEY is not set"][..]),
        ("FEEDZONE_STORE", "", &["--out", "FEEDZONE_STORE"]),
        ("FEEDZONE_STORE", "github://owner/data", &["GITHUB_TOKEN is not set"]),
        ("FEEDZONE_STORE", "github://data", &["FEEDZONE_STORE", "OWNER/REPO"]),
        ("WEEK_START", "Montag", &["WEEK_START", "Montag", "mon, tue"]),
        ("INTERVALS_BASE_URL", "ftp://127.0.0.1", &["INTERVALS_BASE_URL", "https"]),
    ] {
        let mut rig = Rig::with(bare_account());
        rig.set(variable, value);
        rig.run(&["sync"]).says(2, words);
        assert!(
            rig.published().is_empty() && rig.count_requests(["GET"]) == [0],
            "{variable}={value}"
        );
    }
    let rig = Rig::with(bare_account());
    rig.write("store/feedzone.toml", "week_starts = \"sun\"");
    rig.run(&["sync"]).says(2, &["feedzone.toml, line 1", "week_starts"]);
}

#[test]
fn pasted_secrets_work() {
    let mut rig = Rig::with(bare_account());
    rig.set("INTERVALS_KEY", &format!(" \"{KEY}\"\r\n"));
    rig.set("ATHLETE_ID", "i612345\n");
    rig.run(&["--debug", "sync"]).says(0, &["debug: "]);
}

#[test]
fn the_settings_file_in_the_store_applies() {
    let rig = Rig::with(bare_account());
    rig.write("store/feedzone.toml", "\u{feff}timezone = \"Pacific/Kiritimati\"\r\ndays = 14\r\n");
    rig.sync();
    assert_eq!(rig.latest()["metadata"]["data_range_days"], 14);
    assert_eq!(rig.latest()["history"]["last_generated"], "2026-03-11");
}

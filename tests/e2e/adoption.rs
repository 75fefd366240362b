//! Taking over from Section 11: its flags, settings file and folder.

use std::fs::File;

use serde_json::json;

use crate::rig::{DOCUMENTS, KEY, Rig, bare_account, files_under, parse, recorded};

#[test]
fn section_11s_command_lines_work_as_they_stand() {
    let mut rig = Rig::with(bare_account());
    rig.variables.remove("INTERVALS_KEY");
    rig.run(&[
        "sync",
        "--athlete-id",
        "i612345",
        "--intervals-key",
        KEY,
        "--days",
        "7",
        "--output",
        "latest.json",
    ])
    .succeeded();
    assert!(DOCUMENTS.iter().all(|name| rig.path(name).exists()));

    let config = json!({"athlete_id": "i612345", "intervals_key": KEY, "github_repo": "owner/data", "other": 1}).to_string();
    rig.write(".sync_config.json", &config);
    rig.run(&["sync", "--output", "latest.json", "--lockfile"]).succeeded();
    rig.run(&["sync", "--days=90", "--output", "90days.json"]).succeeded();
    assert_eq!(
        [&rig.json("latest.json"), &rig.json("90days.json")]
            .map(|file| file["metadata"]["data_range_days"].clone()),
        [7, 90]
    );

    rig.run(&["sync", "--generate-history", "--output", "history.json"]).succeeded();
    assert_eq!(rig.json("history.json")["source"], "Intervals.icu API");
    rig.run(&["sync", "--output", "history.json"]).says(2, &["--generate-history"]);
    rig.run(&["sync", "--output", "new/folder/latest.json"]).succeeded();
    assert!(rig.path("new/folder/history.json").exists());
    assert_eq!(std::fs::read_to_string(rig.path(".sync_config.json")).unwrap(), config);
}

#[test]
fn with_lockfile_a_run_gives_way_in_silence() {
    let rig = Rig::with(bare_account()).synced();
    let locks = files_under(&rig.path("store")).into_keys().filter(|path| path.ends_with("lock"));
    let held: Vec<File> =
        locks.map(|path| File::open(rig.path("store").join(path)).unwrap()).collect();
    held.iter().for_each(|lock| lock.lock().unwrap());
    let ran = rig.run(&["sync", "--lockfile"]).succeeded();
    assert_eq!((ran.stdout + &ran.stderr, rig.count_requests(["GET"])), (String::new(), [0]));
}

#[test]
fn an_old_folder_keeps_its_ftp_history_and_archive() {
    let rig = Rig::new();
    let own = [
        ("archive/2026-01/a.json", "{}"),
        ("DOSSIER.md", "Mine"),
        (".github/workflows/push-workout.yml", "run: python push.py"),
    ];
    own.iter().for_each(|(path, text)| rig.write(&format!("store/{path}"), text));
    rig.write(
        "store/intervals.json",
        r#"{"script_hash": "abc", "activities": [{"activity_id": "gone"}]}"#,
    );
    rig.write("store/ftp_history.json", "\u{feff}{\r\n\"2025-11-01\": 250\r\n}");
    rig.sync();
    assert_eq!(
        rig.json("store/ftp_history.json")["outdoor"],
        json!({"2025-11-01": 250, "2026-03-10": 265})
    );
    assert_eq!(
        rig.latest()["derived_metrics"]["benchmark_outdoor"]["benchmark_percentage"],
        "+6.0%"
    );
    assert!(!rig.json("store/intervals.json").to_string().contains("gone"));
    assert!(own.iter().all(|(path, text)| rig.published()[*path] == text.as_bytes()));
}

#[test]
#[ignore = "needs ../shared"]
fn recorded_folders_keep_every_ftp_entry() {
    let folder = recorded("section11-state");
    for version in ["v3.92", "v3.112"] {
        let mut rig = Rig::with(bare_account());
        rig.now = "2026-12-01T12:00:00Z".parse().unwrap();
        let old = files_under(&folder.join(version));
        old.iter().for_each(|(path, bytes)| rig.write(&format!("store/{path}"), bytes));
        rig.sync();
        assert_eq!(rig.json("store/ftp_history.json"), parse(&old["ftp_history.json"]));
        assert_ne!(rig.json("store/history.json")["ftp_timeline"], json!([]));
    }
}

#[test]
fn a_damaged_ftp_history_stops_the_run_untouched() {
    let rig = Rig::with(bare_account());
    rig.write("store/ftp_history.json", "{\"out");
    rig.run(&["sync"]).says(1, &["ftp_history.json is damaged", "untouched"]);
    assert_eq!(Vec::from_iter(rig.published().into_values()), [b"{\"out"]);
}

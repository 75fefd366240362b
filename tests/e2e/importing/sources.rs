//! Which sources are enough, the inbox, and what each path says of itself.

use feedzone_standins::github::Options;

use super::{SETTINGS, ride};
use crate::rig::{KEY, Rig, bare_account, parse};

#[test]
fn no_source_names_the_alternatives_and_a_lost_key_loses_nothing() {
    let mut rig = Rig::with(bare_account());
    rig.variables.remove("INTERVALS_KEY");
    rig.run(&["sync"]).says(2, &["INTERVALS_KEY is not set", "feedzone import", "[thresholds]"]);
    assert!(!rig.path("store").exists());

    rig.import(&ride()).says(0, &["No time zone is set"]);
    assert!(rig.text("brief.txt").contains("No FTP is set"));
    rig.set("INTERVALS_KEY", KEY);
    rig.sync();
    assert!(!rig.text("brief.txt").contains("No calendar"));

    rig.variables.remove("INTERVALS_KEY");
    let before = rig.stored();
    rig.run(&["sync"]).says(2, &["INTERVALS_KEY is not set", "without_intervals = true"]);
    assert!(rig.stored() == before);
    rig.write("store/feedzone.toml", format!("without_intervals = true\n{SETTINGS}"));
    rig.sync();
    assert_eq!(rig.recent(&["tss"])[0][0], 64);
}

#[test]
fn the_inbox_is_imported_once_and_a_quiet_run_asks_no_more() {
    let mut rig = Rig::without_intervals();
    // A workflow passes a secret that does not exist as an empty text.
    rig.set("INTERVALS_KEY", "");
    let github = rig.in_actions();
    github.commit_from_outside("inbox/ride.fit", Some(&ride().fit()));
    github.commit_from_outside("inbox/cut.fit", Some(&ride().fit()[..40]));
    github.commit_from_outside("inbox/notes.md", Some(b"Mine"));
    rig.dispatch("schedule", serde_json::json!({})).0.says(0, &["inbox/cut.fit", "cut short"]);
    let latest = parse(&github.file("latest.json").unwrap());
    assert_eq!(latest["recent_activities"][0]["type"], "Ride");
    let mut inbox = github.files();
    inbox.retain(|path, _| path.starts_with("inbox/"));
    let places: Vec<&str> = inbox.keys().map(|path| &path[6..12]).collect();
    assert_eq!(places, ["failed", "failed", "import", "notes."]);
    assert!(inbox.values().any(|bytes| *bytes == ride().fit()));

    rig.wait_minutes(30);
    let (commits, _) = (github.commit_count(), github.take_requests());
    assert!(!rig.sync().stderr.contains("inbox"));
    assert!(github.take_requests().len() <= 3 && github.commit_count() == commits);
}

#[test]
fn an_upload_past_the_limit_is_named_and_stays() {
    let rig = Rig::without_intervals();
    rig.write("store/inbox/ride.fit", ride().fit());
    let export = rig.path("store/inbox/export.zip");
    std::fs::File::create(&export).unwrap().set_len(33 << 20).unwrap();
    rig.sync().says(0, &["inbox/export.zip", "limit of 32 MB", "feedzone import"]);
    assert!(export.exists() && rig.recent(&["tss"])[0][0] == 64);
}

#[test]
fn a_folder_or_a_strange_name_in_the_inbox_is_named() {
    let rig = Rig::without_intervals();
    rig.write("store/inbox/ride.tcx.xml", ride().tcx());
    for name in ["march/a.fit", "ride.bin", "README.md", ".DS_Store"] {
        rig.write(&format!("store/inbox/{name}"), ride().fit());
    }
    for _ in 0..2 {
        let ran = rig.sync().says(0, &["inbox/march is not imported: it is a folder", "ride.bin"]);
        assert_eq!(ran.stderr.matches("is not imported").count(), 2, "{ran:?}");
    }
    assert_eq!(rig.recent(&["tss"])[0][0], 64);
}

#[test]
fn a_public_repository_takes_no_import() {
    let mut rig = Rig::without_intervals();
    let github = rig.use_github(Options { public: true, ..Options::default() });
    rig.write("ride.fit", ride().fit());
    rig.run(&["import", "ride.fit"]).says(2, &["is public"]);
    assert_eq!(github.commit_count(), 1);
}

#[test]
fn init_doctor_and_the_brief_tell_what_is_missing_until_it_is_added() {
    let mut rig = Rig::without_intervals();
    let github = rig.use_github(Options { missing: true, ..Options::default() });
    let init =
        ["init", "--action", "owner/fork@v1", "--without-intervals", "--timezone", "Europe/Oslo"];
    rig.run(&init[..3]).says(2, &["INTERVALS_KEY", "--without-intervals"]);
    let told = rig.run(&init).succeeded().stdout;
    let text = |path: &str| String::from_utf8(github.file(path).unwrap()).unwrap();
    assert!(text(".github/workflows/feedzone.yml").contains("timezone: Europe/Oslo"));
    let doctor = rig.run(&["doctor"]).succeeded().stdout;
    let limits = ["No HRV: readiness is subjective plus load", "No calendar", "No activity in"];
    for text in [told, doctor, text("brief.txt")] {
        assert!(limits.iter().all(|limit| text.contains(limit)), "{text}");
    }

    let _google = rig.connect_google();
    rig.import(&ride());
    assert_eq!(limits.map(|limit| text("brief.txt").contains(limit)), [true, false, false]);
}

#[test]
fn an_upload_named_by_its_time_is_imported() {
    let mut rig = Rig::without_intervals();
    let github = rig.in_actions();
    github.commit_from_outside("inbox/2026-03-09T07:00:00+00:00_1.fit", Some(&ride().fit()));
    rig.sync();
    let latest = parse(&github.file("latest.json").unwrap());
    assert_eq!(latest["recent_activities"][0]["type"], "Ride");
}

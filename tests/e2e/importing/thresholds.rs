//! Imported training is judged by the thresholds of its day. Loads are hours × 100 × intensity².

use serde_json::{Value, json};

use super::{SETTINGS, ride};
use crate::recordings::Recording;
use crate::rig::{Rig, bare_account};

fn ride_on(day: &str) -> Recording {
    Recording::new(&format!("2026-03-{day}T09:00:07Z"), "Ride", 60).watts(200)
}

/// A load of 57 at a threshold of 160 bpm: Banister's impulse is 2.592 against 4.512.
fn run_on(day: &str) -> Recording {
    Recording::new(&format!("2026-03-{day}T07:00:00Z"), "Run", 60).bpm(140)
}

fn judged(rig: &Rig) -> [Value; 2] {
    let fitness = rig.latest()["current_status"]["fitness"].take();
    [rig.recent(&["tss", "zone_distribution", "intensity_factor"]), fitness]
}

#[test]
fn new_thresholds_leave_the_past_alone() {
    let mut rig = Rig::without_intervals();
    let old = format!("{SETTINGS}max_hr = 190\nindoor_ftp = 200\nrun_pace = '5:00/km'\n");
    let new = "timezone = 'Europe/Paris'\n[thresholds]\nftp = 400\nindoor_ftp = 300\nlthr = 180\n\
        max_hr = 200\nresting_hr = 40\nrun_pace = '4:00/km'\n";
    rig.write("store/feedzone.toml", "timezone = 'Europe/Paris'");
    rig.import(&ride());
    rig.write("store/feedzone.toml", old);
    rig.import(&run_on("08"));
    rig.import(&Recording::new("2026-03-07T09:00:00Z", "Ride", 60).bpm(110));
    let before = judged(&rig);
    // 200/250, and Banister's impulse at 140 and 110 bpm against that at 160, from 60 to 190.
    assert_eq!(rig.recent(&["tss"]), json!([[64], [60], [24]]));

    rig.write("store/feedzone.toml", new);
    rig.sync();
    assert_eq!(judged(&rig), before);
    assert!(rig.sync().stdout.contains("Nothing new"));

    rig.wait_minutes(2 * 24 * 60);
    [ride_on("11"), run_on("11"), ride_on("02")].iter().for_each(|it| drop(rig.import(it)));
    // 200/400 and 140 bpm against 180 now, and the first FTP for the time before it.
    assert_eq!(rig.recent(&["tss"]), json!([[25], [44], [64], [60], [24], [64]]));

    let warm = judged(&rig);
    std::fs::remove_file(rig.path("store/.feedzone/state.json")).unwrap();
    std::fs::remove_dir_all(rig.path("store/.feedzone/cache")).unwrap();
    rig.sync();
    assert_eq!(judged(&rig), warm);
}

#[test]
fn earlier_values_can_be_given_with_their_dates() {
    let rig = Rig::without_intervals();
    for recording in [ride_on("01"), ride_on("04"), run_on("05"), run_on("08"), ride()] {
        rig.import(&recording);
    }
    let earlier = "[[thresholds.earlier]]\nuntil = 2026-03-05\nftp = 200\nlthr = 140\n\
        [[thresholds.earlier]]\nuntil = '2026-03-01'\nftp = 400\n";
    rig.write("store/feedzone.toml", format!("{SETTINGS}{earlier}"));
    rig.sync();
    assert_eq!(rig.recent(&["tss"]), json!([[64], [57], [100], [100], [25]]));

    rig.write("store/feedzone.toml", SETTINGS);
    let log = json!({"outdoor": {"2026-03-02": 200, "2026-03-06": 250}});
    rig.write("store/ftp_history.json", log.to_string());
    rig.sync();
    assert_eq!(rig.recent(&["tss"]), json!([[64], [57], [57], [100], [100]]));

    rig.write("store/feedzone.toml", format!("{SETTINGS}[[thresholds.earlier]]\nftp = 200\n"));
    rig.run(&["sync"]).says(2, &["`until`", "until = 2025-12-31"]);
}

#[test]
fn a_store_without_a_threshold_log_starts_one_from_its_last_sync() {
    let mut rig = Rig::without_intervals();
    rig.import(&ride());
    rig.import(&run_on("08"));
    std::fs::remove_file(rig.path("store/.feedzone/thresholds.json")).unwrap();
    rig.wait_minutes(3 * 24 * 60);
    rig.write("store/feedzone.toml", SETTINGS.replace("250", "300").replace("160", "175"));
    rig.sync();
    assert_eq!(rig.recent(&["tss"]), json!([[64], [57]]));
}

#[test]
fn a_change_in_intervals_leaves_past_imports_alone() {
    let mut account = bare_account();
    account.athlete["sportSettings"] =
        json!([{"types": ["Ride"], "ftp": 250}, {"types": ["Run"], "lthr": 160}]);
    let rig = Rig::with(account);
    rig.import(&ride());
    rig.import(&run_on("08"));
    rig.service.account(|account| {
        account.athlete["sportSettings"] =
            json!([{"types": ["Ride"], "ftp": 400}, {"types": ["Run"], "lthr": 180}]);
    });
    rig.import(&ride_on("10"));
    assert_eq!(rig.recent(&["tss"]), json!([[25], [64], [57]]));
}

#[test]
fn a_runner_without_a_threshold_is_told_which_and_sets_it_in_plain_words() {
    let rig = Rig::without_intervals();
    rig.write("store/feedzone.toml", "timezone = 'UTC'\n");
    rig.import(&Recording::new("2026-03-09T07:00:00Z", "Run", 60));
    assert!(rig.run(&["doctor"]).stdout.contains("run_pace"));
    let steps = "- 30m 80% Pace";
    let run = |date| json!({"date": date, "name": "Easy", "type": "Run", "description": steps});
    rig.write("runs.json", json!([run("2026-03-12"), run("2026-03-13")]).to_string());
    let preview = rig.run(&["apply", "runs.json"]).succeeded().stdout;
    assert_eq!(preview.matches("my run threshold pace is").count(), 1, "{preview}");

    rig.run(&["say", "my threshold pace is 5:00/km"]).prints(&["Once you say yes", "5:00/km"]);
    assert_eq!(rig.recent(&["tss"]), json!([[null]]));
    rig.run(&["say", "yes"]).succeeded();
    // 3 m/s is 0.9 times 5:00 a kilometre.
    assert_eq!(rig.recent(&["tss"]), json!([[81]]));
    assert!(!rig.run(&["doctor"]).stdout.contains("run_pace"));
    assert!(rig.text("brief.txt").contains("load is from heart rate, pace or effort"));

    let before = rig.text("feedzone.toml");
    for (words, line) in [
        ("my FTP is 250", "\nftp = 250\n"),
        ("my run threshold HR is 170", "run_lthr = 170"),
        ("my threshold pace is 1:50/100m", "swim_pace = \"1:50/100m\""),
        ("I weigh 154 lb", "weight = 69.9"),
    ] {
        rig.run(&["say", words]).succeeded();
        rig.run(&["say", "yes"]).succeeded();
        assert!(rig.text("feedzone.toml").contains(line), "{}", rig.text("feedzone.toml"));
        rig.run(&["say", "undo"]).prints(&["as they were"]);
        assert_eq!(rig.text("feedzone.toml"), before);
    }
    rig.run(&["say", "my FTP is 900"]).prints(&["must be from 30 to 700"]);
    rig.run(&["say", "yes"]).prints(&["No preview is waiting"]);
}

#[test]
fn a_first_threshold_that_is_undone_never_judges_the_past() {
    let mut rig = Rig::without_intervals();
    rig.write("store/feedzone.toml", "timezone = 'UTC'\n");
    rig.import(&ride_on("09"));
    let say = |rig: &Rig, all: &[&str]| {
        all.iter().for_each(|words| drop(rig.run(&["say", words]).succeeded()))
    };
    say(&rig, &["my FTP is 400", "yes"]);
    assert_eq!(rig.recent(&["tss"]), json!([[25]]));
    say(&rig, &["undo"]);
    assert_eq!(rig.recent(&["tss"]), json!([[null]]));
    rig.wait_minutes(48 * 60);
    say(&rig, &["my FTP is 250", "yes"]);
    assert_eq!(rig.recent(&["tss"]), json!([[64]]));
}

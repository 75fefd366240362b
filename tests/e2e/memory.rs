//! Workout memory: filled for a year, kept for good, and in step with the activities.

use chrono::{DateTime, TimeDelta, Utc};
use feedzone_demo::Account;
use feedzone_standins::github::Options;
use feedzone_standins::intervals::Fault;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::properties::sync_in_process;
use crate::rig::{ALWAYS, NOW, Rig, bare_account, parse, row};

/// Adds a 4 x 4 whose reps are these watts and the three above, with the id `i` and those watts.
fn add_workout(account: &mut Account, when: DateTime<Utc>, watts: u32) {
    let (id, start) = (format!("i{watts}"), format!("{}T07:00:00", when.date_naive()));
    let step = |watts: u32| json!({"duration": 240, "power": {"value": watts, "units": "w"}});
    account.events.push(
        json!({"id": watts, "category": "WORKOUT", "type": "Ride", "start_date_local": start,
        "workout_doc": {"steps": [{"reps": 4, "steps": [step(watts), step(120)]}]}}),
    );
    account
        .activities
        .push(json!({"id": id, "type": "Ride", "name": "Four by four", "start_date_local": start,
        "paired_event_id": watts, "icu_sync_date": when, "moving_time": 1920}));
    let lap =
        |kind: &str, watts: u32| json!({"type": kind, "elapsed_time": 240, "average_watts": watts});
    account.intervals.insert(
        id,
        (0..4).flat_map(|rep| [lap("WORK", watts + rep), lap("RECOVERY", 120)]).collect(),
    );
}

/// A workout on each of these days ago: the first at 300 W, the next at 301 W, and so on.
fn account(days_ago: impl IntoIterator<Item = i64>) -> Account {
    let mut account = bare_account();
    account.athlete["sportSettings"] = json!([{"types": ["Ride"], "ftp": 270}]);
    for (days, watts) in days_ago.into_iter().zip(300..) {
        add_workout(
            &mut account,
            NOW.parse::<DateTime<Utc>>().unwrap() - TimeDelta::days(days),
            watts,
        );
    }
    account
}

fn sessions(rig: &Rig) -> Value {
    rig.json("store/progression.json")["workouts"][0]["sessions"].clone()
}

fn ids(rig: &Rig) -> Vec<String> {
    let id = |session: &Value| session["activity_id"].as_str().unwrap().to_owned();
    sessions(rig).as_array().into_iter().flatten().map(id).collect()
}

#[test]
fn a_year_is_filled_in_the_first_run_and_then_costs_nothing() {
    let mut rig = Rig::with(account((0..130).map(|at| 1 + at * 3)));
    rig.sync();
    // One batch for the last two weeks, and two for the 117 others of the year.
    assert_eq!(rig.count_requests(["intervals=true", "/activity/"]), [3, 0]);
    let workout = rig.json("store/progression.json")["workouts"][0].take();
    let listed = workout["sessions"].as_array().unwrap();
    assert_eq!(listed.len() as u64 + workout["sessions_left_out"].as_u64().unwrap(), 122);
    assert_eq!(listed.last().unwrap()["reps"], json!([421, 422, 423, 424]));
    assert!(rig.stored()["progression.json"].len() < 15_000);

    rig.wait_minutes(30);
    rig.sync();
    assert_eq!(rig.count_requests([""]), [4]);
    let before = rig.stored();
    rig.service.account(|account| add_workout(account, rig.now, 299));
    rig.sync();
    assert!(rig.count_requests([""])[0] <= 14);
    let changed = rig
        .stored()
        .into_iter()
        .filter(|(path, bytes)| path.contains("/memory/") && before[path] != *bytes);
    assert_eq!(
        changed.map(|(path, _)| path).collect::<Vec<_>>(),
        [".feedzone/memory/2026-03.json"]
    );
    rig.wait_minutes(20 * 24 * 60);
    rig.sync();
    assert_eq!(rig.count_requests(["intervals=true"]), [0]);
}

#[test]
fn reps_survive_a_year_of_syncs_and_the_services_own_forgetting() {
    let (mut account, folder) = (account([0]), TempDir::new().unwrap());
    let mut now: DateTime<Utc> = NOW.parse().unwrap();
    for watts in 301..=326 {
        sync_in_process(&account, now, folder.path());
        // Only the memory can still know them.
        account.intervals.clear();
        if watts % 10 == 0 {
            std::fs::remove_dir_all(folder.path().join(".feedzone/cache")).unwrap();
        }
        now += TimeDelta::days(15);
        add_workout(&mut account, now, watts);
    }
    account.activities.remove(0);
    account.events.remove(0);
    let (files, _) = sync_in_process(&account, now + TimeDelta::days(15), folder.path());
    let sessions = parse(&files["progression.json"])["workouts"][0]["sessions"].take();
    assert_eq!(sessions.as_array().unwrap().len(), 27);
    let first = row(&sessions, "date", "2026-03-10");
    assert_eq!(
        (&first["reps"], &first["verdict"]),
        (&json!([300, 301, 302, 303]), &json!("on target"))
    );
}

#[test]
fn years_of_workouts_stay_stored_and_a_run_reads_a_selection_of_them() {
    const EARLIER: &str = ".feedzone/memory/earlier.json";
    let mut rig = Rig::with(account((0..70).map(|at| 1 + at * 5))).synced();
    let months = |rig: &Rig| {
        let mut files = rig.stored();
        files.retain(|path, _| path.starts_with(".feedzone/memory/2"));
        files
    };
    let before = months(&rig);
    rig.wait_minutes(500 * 24 * 60);
    rig.service.account(|account| {
        account.intervals.clear();
        add_workout(account, rig.now, 299);
    });
    rig.sync();
    assert!(before.iter().all(|(path, bytes)| months(&rig)[path] == *bytes));
    let selection = rig.stored()[EARLIER].clone();
    assert_eq!(parse(&selection)["workouts"].as_array().unwrap().len(), 32);
    let workout = rig.json("store/progression.json")["workouts"][0].take();
    let listed = ids(&rig);
    assert_eq!(listed.len() as u64 + workout["sessions_left_out"].as_u64().unwrap(), 71);
    assert_eq!(workout["streak"], 71);
    assert_eq!([&listed[0], &listed[1], &listed[32]], ["i299", "i300", "i369"]);

    let watts = (300..370).find(|watts| !listed.contains(&format!("i{watts}"))).unwrap();
    let reps = format!("{watts} W, {} W, {} W, {} W; on target", watts + 1, watts + 2, watts + 3);
    let review = rig.run(&["coach", "review", "--activity-id", &format!("i{watts}")]);
    assert!(!review.prints(&[&reps, " 2026, 32 min."]).stdout.contains("no plan"));

    rig.write(&format!("store/{EARLIER}"), "{\"form");
    rig.sync();
    assert!(rig.stored()[EARLIER] == selection);
    rig.write("store/.feedzone/memory/2025-06.json", "{\"form");
    rig.run(&["sync", "--generate-history"]).says(1, &["memory/2025-06.json", "damaged"]);
    before
        .keys()
        .for_each(|path| std::fs::remove_file(rig.path(&format!("store/{path}"))).unwrap());
    rig.run(&["sync", "--generate-history"]).succeeded();
    assert!(!rig.stored().contains_key(EARLIER) && ids(&rig) == ["i299"]);
}

#[test]
fn the_previous_session_is_in_the_brief_however_old() {
    let rig = Rig::with(account([2, 250])).synced();
    let brief = String::from_utf8(rig.stored()["brief.txt"].clone()).unwrap();
    assert!(brief.contains("Previous: Thu 3 Jul 2025 \"Four by four\""), "{brief}");
    assert!(brief.contains("done 4 reps at 301, 302, 303, 304 W"), "{brief}");
}

#[test]
fn edits_and_deletions_are_followed_and_unknown_fields_kept() {
    let mut rig = Rig::with(account([40, 41, 42, 43])).synced();
    let path = "store/.feedzone/memory/2026-01.json";
    let mut shard = rig.json(path);
    shard["later"] = json!(1);
    shard["activities"]["i300"]["workout"]["laps"][0]["later"] = json!(2);
    shard["activities"]["i302"]["later"] = json!(3);
    rig.write(path, shard.to_string());
    rig.service.account(|account| {
        account.activities[0]["icu_sync_date"] = json!(NOW);
        account.intervals.get_mut("i300").unwrap()[0]["average_watts"] = json!(280);
        account.events[1]["workout_doc"]["steps"][0]["reps"] = json!(5);
        account.activities[2]["icu_rpe"] = json!(9);
        account.activities.remove(3);
    });
    rig.wait_minutes(24 * 60);
    rig.sync();
    let sessions = sessions(&rig);
    assert_eq!(ids(&rig), ["i300", "i301", "i302"]);
    assert_eq!(
        (&sessions[0]["reps"][0], &sessions[1]["verdict"], &sessions[2]["effort"]),
        (&json!(280), &json!("not finished"), &json!(9))
    );
    let shard = rig.json(path);
    let kept =
        [&shard, &shard["activities"]["i300"]["workout"]["laps"][0], &shard["activities"]["i302"]];
    assert_eq!(kept.map(|part| part["later"].as_u64()), [Some(1), Some(2), Some(3)]);
}

#[test]
fn damaged_or_newer_memory_stops_the_run_untouched() {
    let rig = Rig::with(account([40])).synced();
    for (contents, word) in
        [("{\"format\":1,\"activities\":{\"i1\":", "damaged"), ("{\"format\":99}", "newer")]
    {
        rig.write("store/.feedzone/memory/2026-01.json", contents);
        let before = rig.stored();
        rig.run(&["sync"]).says(1, &[".feedzone/memory/2026-01.json", word]);
        assert!(rig.stored() == before);
    }
}

#[test]
fn a_backfill_that_fails_is_taken_up_again() {
    let mut rig = Rig::with(account(40..48));
    rig.service.add_fault("intervals=true", Fault::Body("not JSON".into()), ALWAYS);
    rig.sync();
    assert!(rig.service.clear_faults() > 0 && ids(&rig).is_empty());
    assert_eq!(rig.latest()["metadata"]["stale_sources"][0]["source"], "intervals");

    // Without the batch call it takes a few runs.
    rig.service.add_fault("intervals=true", Fault::Status(404), ALWAYS);
    for remembered in [5, 8] {
        rig.wait_minutes(15);
        rig.sync();
        assert_eq!(ids(&rig).len(), remembered);
    }
}

#[test]
fn a_public_repository_gets_the_progression_but_not_the_memory() {
    let mut rig = Rig::with(account([40]));
    let github = rig.use_github(Options { public: true, ..Options::default() });
    github.commit_from_outside("feedzone.toml", Some(b"allow_public = true"));
    rig.sync();
    let files = github.files();
    assert_eq!(
        parse(&files["progression.json"])["workouts"][0]["sessions"][0]["activity_id"],
        "i300"
    );
    assert!(!files.keys().any(|path| path.contains("memory")), "{:?}", files.keys());
}

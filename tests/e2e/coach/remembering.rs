//! The coach remembers a plan for as long as its write stands.

use std::process::Stdio;
use std::time::Duration;

use feedzone_standins::intervals::Fault;

use super::{rig, workouts};
use crate::rig::Rig;

fn run(rig: &Rig, command: &str) -> String {
    rig.run(&command.split(' ').collect::<Vec<_>>()).succeeded().stdout
}

fn settings(rig: &Rig) -> String {
    std::fs::read_to_string(rig.path("store/feedzone.toml")).unwrap()
}

#[test]
fn undoing_a_block_puts_back_what_was_declared_before() {
    let rig = rig(&["Ride"]).0.synced();
    let (starter, stage) = (settings(&rig), rig.latest()["stage"].clone());
    let block = || rig.published().get("plan/block.json").cloned();
    run(&rig, "coach block --pick 2 --confirm");
    let first = (settings(&rig), block());
    run(&rig, "coach block --pick 3 --confirm");
    assert!(first.0.contains("\n[block]\n") && first != (settings(&rig), block()));

    run(&rig, "undo --confirm");
    assert!((settings(&rig), block()) == first);
    let undone = rig.run(&["undo", "--confirm", "--json"]).succeeded().json();
    assert_eq!((settings(&rig), block(), &rig.latest()["stage"]), (starter, None, &stage));
    run(&rig, &format!("undo {} --confirm", undone["receipt"].as_str().unwrap()));
    assert!((settings(&rig), block()) == first);

    // A block that the athlete has edited is their own.
    let edited = first.0.replace("\nweeks = 4", "\nweeks = 5");
    rig.write("store/feedzone.toml", &edited);
    run(&rig, "undo --confirm");
    assert_eq!(settings(&rig), edited);
}

#[test]
fn undoing_a_block_restores_the_athletes_own() {
    let rig = rig(&["Ride"]).0;
    let own = "# Mine\n[block]\nstart = 2026-02-09\nweeks = 4\nname = \"Winter\"\nrepeat = false\n";
    rig.write("store/feedzone.toml", own);
    run(&rig, "coach block --confirm");
    assert_ne!(settings(&rig), own);
    run(&rig, "undo --confirm");
    assert_eq!(settings(&rig), own);
}

#[test]
fn the_sync_that_finishes_a_killed_confirmation_remembers_its_plan() {
    let rig = rig(&["Ride"]).0.synced();
    rig.service.add_fault("POST", Fault::Stall, 1);
    let mut command = rig.command(&["coach", "week", "--hours", "5", "--confirm"]);
    let mut killed = command.stdout(Stdio::null()).spawn().unwrap();
    while rig.service.struck() == 0 {
        assert!(killed.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(5));
    }
    killed.kill().and_then(|()| killed.wait()).unwrap();
    rig.service.clear_faults();
    assert_eq!(rig.json("store/plan/week.json")["plans"], serde_json::json!([]));

    rig.sync().says(0, &["now finished"]);
    assert!(!workouts(&rig, "2026-03-16", "2026-03-22").is_empty());
    assert_eq!(rig.json("store/plan/week.json")["plans"][0]["hours_asked"], 5.0);
    assert!(rig.path("store/plan/weeks/2026-03-16.md").exists());
}

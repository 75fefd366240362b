//! A new runner who logs in words, with the loop on.

use super::{minutes, workouts};
use crate::rig::{Rig, bare_account};

const SETTINGS: &str = "[coach]\nloop = 'weekly'\nweekly_hours = 3\nsports = ['run']\ndays = { run = ['tue', 'thu', 'sat'] }\n";

fn say(rig: &mut Rig, time: &str, words: &str) {
    rig.now = format!("2026-06-{time}:00:00Z").parse().unwrap();
    rig.run(&["say", "--confirm", words]).succeeded();
}

fn sync(rig: &mut Rig, day: &str) {
    rig.now = format!("2026-06-{day}T12:00:00Z").parse().unwrap();
    rig.run(&["sync"]).succeeded();
}

/// On Tuesday 2 June, with a run/walk to do.
fn in_the_first_week() -> Rig {
    let mut rig = Rig::with(bare_account());
    rig.write("store/feedzone.toml", SETTINGS);
    sync(&mut rig, "01");
    say(&mut rig, "01T13", "plan this week with 3 hours");
    sync(&mut rig, "02");
    assert_eq!(workouts(&rig, "2026-06-02", "2026-06-02")[0].0["name"], "Run/walk");
    rig
}

#[test]
fn a_run_walk_that_took_longer_is_done_and_is_no_continuous_run() {
    let mut rig = in_the_first_week();
    assert_eq!(rig.json("store/plan/today.json")["advice"], "keep");
    say(&mut rig, "02T17", "ran 30 min, easy");
    assert_eq!(rig.json("store/plan/today.json")["advice"], "done");
    sync(&mut rig, "08");
    let week = workouts(&rig, "2026-06-08", "2026-06-14");
    assert!(
        !week.is_empty() && week.iter().all(|(event, _)| event["name"] == "Run/walk"),
        "{week:#?}"
    );
}

#[test]
fn the_week_after_a_short_illness_is_no_bigger_than_those_before_it() {
    let mut rig = in_the_first_week();
    for day in ["02T17", "04T17", "06T17", "09T17"] {
        say(&mut rig, day, "ran 25 min, easy");
    }
    say(&mut rig, "11T08", "I have a fever");
    sync(&mut rig, "15");
    let planned = minutes(&workouts(&rig, "2026-06-15", "2026-06-21"));
    assert!((45.0..=75.0).contains(&planned), "{planned}");
}

#[test]
fn a_sync_prints_the_day_as_the_loop_has_left_it() {
    let mut rig = in_the_first_week();
    rig.write("store/feedzone.toml", SETTINGS.replace("'tue', 'thu', 'sat'", "'tue'"));
    rig.now = "2026-06-09T12:00:00Z".parse().unwrap();
    let printed = rig.run(&["sync"]).succeeded().stdout;
    assert_eq!(workouts(&rig, "2026-06-09", "2026-06-09").len(), 1);
    assert!(printed.contains("Run/walk"), "{printed}");
}

#[test]
fn an_easy_swim_costs_no_run_and_a_change_by_the_loop_is_told() {
    let mut rig = Rig::with(bare_account());
    rig.write("store/feedzone.toml", SETTINGS);
    sync(&mut rig, "01");
    let week = |rig: &Rig| workouts(rig, "2026-06-02", "2026-06-07");
    let planned = week(&rig);
    assert!(!planned.is_empty());
    let told = "The coach has changed your calendar";
    assert!(!rig.run(&["say", "swam 30 min easy"]).succeeded().stdout.contains(told));
    assert_eq!((week(&rig).len(), minutes(&week(&rig))), (planned.len(), minutes(&planned)));
    rig.run(&["say", "ran 50 min easy"]).prints(&[told]);
    assert!(minutes(&week(&rig)) < minutes(&planned));
}

//! The coach, without Intervals.icu and without a calendar.

use serde_json::json;

use super::ride;
use crate::recordings::Recording;
use crate::rig::Rig;

#[test]
fn a_logged_workout_counts_once_however_often_it_is_told_or_recorded() {
    let rig = Rig::without_intervals();
    let log =
        ["coach", "checkin", "--minutes", "90", "--effort", "4", "--sport", "bike", "--confirm"];
    rig.run(&log[..8]).succeeded();
    assert_eq!(rig.recent(&["tss"]), json!([]));
    rig.run(&log).succeeded();
    let before = rig.stored();
    rig.run(&log).succeeded();
    rig.run(&[&log[..6], &["--confirm"]].concat()).succeeded();
    assert!(rig.stored() == before);
    // An hour and a half at 50 an hour.
    assert_eq!(rig.recent(&["type", "tss", "rpe"]), json!([["Ride", 75, 4]]));

    rig.import(&Recording::new("2026-03-10T07:00:00Z", "Ride", 75).watts(200));
    assert_eq!(rig.recent(&["type", "tss", "rpe"]), json!([["Ride", 80, 4]]));
    rig.run(&[&log[..5], &["11"]].concat()).says(2, &["--effort is 11"]);
    rig.run(&[&log[..7], &["chess"]].concat()).says(2, &["`chess` is no sport"]);
}

#[test]
fn every_command_works_and_the_plan_is_kept_without_a_calendar() {
    let mut rig = Rig::without_intervals();
    for day in [2, 4, 6, 7] {
        let ride = Recording::new(&format!("2026-03-0{day}T09:00:00Z"), "Ride", 70).watts(170);
        rig.write(&format!("store/inbox/{day}.fit"), ride.fit());
    }
    rig.import(&ride());
    let coach = |rig: &Rig, words: &[&str]| {
        rig.run(&[&["coach"], words, &["--confirm"]].concat()).succeeded().stdout
    };
    coach(&rig, &["checkin", "--energy", "4", "--soreness", "1", "--mood", "4"]);
    assert!(coach(&rig, &["today", "--minutes", "60"]).contains("No calendar is connected"));
    let planned = || rig.text("plan.ics").matches("BEGIN:VEVENT").count();
    let offered = planned();
    coach(&rig, &["today", "--minutes", "60"]);
    assert!(offered > 0 && planned() == offered && rig.path("store/plan/today.json").exists());

    rig.wait_minutes(300);
    rig.import(&Recording::new("2026-03-10T12:00:00Z", "Ride", 55).watts(170));
    assert!(coach(&rig, &["review"]).contains("plan/review.md"));
    let review = rig.text("plan/review.md");
    assert!(review.contains("plan"), "{review}");

    coach(&rig, &["adjust", "--off", "thu"]);
    coach(&rig, &["week", "--hours", "6"]);
    coach(&rig, &["block"]);
    assert!(
        rig.text("plan.ics").contains(":2026031") && rig.text("brief.txt").contains("No calendar")
    );
    let plans = &rig.json("store/plan/week.json")["plans"];
    assert!(plans.as_array().unwrap().iter().any(|plan| plan["start"] == "2026-03-16"), "{plans}");
    assert_eq!(rig.service.take_requests().len(), 0);
}

#[test]
fn of_two_options_only_one_is_paired_and_what_was_written_can_be_undone() {
    let rig = Rig::without_intervals();
    rig.import(&Recording::new("2026-03-07T09:00:00Z", "Ride", 60).watts(170));
    let planned = || rig.text("plan.ics").matches("BEGIN:VEVENT").count();
    rig.run(&["coach", "today", "--minutes", "60", "--confirm"]).succeeded();
    assert!(planned() > 0);
    assert_ne!(rig.run(&["undo", "--out", "elsewhere", "--confirm"]).code, 0);
    rig.run(&["undo", "--out", "store", "--confirm"]).succeeded();
    assert_eq!(planned(), 0);

    let today = rig.run(&["coach", "today", "--minutes", "60", "--confirm"]).succeeded();
    assert!(today.stdout.contains("one of these"), "{today:?}");
    rig.import(&Recording::new("2026-03-10T06:00:00Z", "Ride", 15).watts(120));
    rig.import(&Recording::new("2026-03-10T09:00:00Z", "Ride", 55).watts(170));
    let latest = rig.latest();
    let paired = [0, 1].map(|at| &latest["recent_activities"][at]["plan_pairing"]["paired"]);
    assert_eq!(paired, [true, false]);
}

#[test]
fn no_file_says_go_after_a_red_check_in_or_an_illness() {
    let rig = Rig::without_intervals();
    rig.import(&ride());
    let after = |words: &str, brief: &str, readme: &str| {
        let words: Vec<&str> = words.split(' ').collect();
        rig.run(&[&["coach"], &words[..], &["--confirm"]].concat()).succeeded();
        let [ours, front, pre] =
            ["brief.txt", "README.md", "reports/pre.md"].map(|it| rig.text(it));
        assert!(ours.contains(brief) && front.contains(readme), "{words:?}\n{ours}\n{front}");
        assert!(pre.contains(brief.split_once(". ").unwrap().1), "{pre}");
    };
    after("checkin --energy 4", "Verdict: go. This morning's signs allow", "** go\n");
    after("adjust ill --days 2", "Verdict: skip. Rest: illness or injury", "skip: rest (illness");
    let marker = &rig.latest()["health_context"]["current"][0];
    assert_eq!([&marker["source"], &marker["end_date"]], ["coach", "2026-03-11"]);
    after("checkin", "Verdict: skip. Rest: illness or injury", "skip: rest (illness");
    after("adjust well", "Verdict: go. This morning's signs allow", "** go\n");
    after(
        "checkin --soreness 4",
        "Verdict: modify. Train, but more easily: you are sore.",
        "modify",
    );
    after("adjust ill", "Verdict: skip. Rest: illness or injury", "skip: rest (illness");
    after("adjust well", "Verdict: modify. Train, but more easily", "modify: train");
    after("checkin --energy 1", "Verdict: skip. Rest: energy is low, you are sore.", "skip");
    assert_eq!(rig.latest()["check_in"]["recommendation"], "skip");
    crate::documents::check_against_schemas(&rig);
}

#[test]
fn replace_week_keeps_todays_workout_once_it_is_done() {
    let rig = Rig::without_intervals();
    let apply = |request: serde_json::Value| {
        rig.write("request.json", request.to_string());
        rig.run(&["apply", "request.json", "--confirm"]).succeeded();
    };
    let planned = |date, name| json!({"date": date, "name": name, "description": "- 55m 70%"});
    apply(json!([planned("2026-03-10", "Done"), planned("2026-03-12", "Open")]));
    rig.import(&Recording::new("2026-03-10T09:00:00Z", "Ride", 55).watts(170));
    apply(json!([{"action": "replace_week", "date": "2026-03-09"}]));
    let listed = rig.run(&["list"]).succeeded().json();
    assert_eq!((&listed["count"], &listed["events"][0]["name"]), (&json!(1), &json!("Done")));
}

//! The verdict and the stage are the same wherever they are printed.

use chrono::TimeDelta;
use feedzone_standins::loopback::request;
use serde_json::{Value, json};

use crate::coach::rig;
use crate::rig::{Rig, date};

fn text(rig: &Rig, path: &str) -> String {
    String::from_utf8(rig.published()[path].clone()).unwrap()
}

/// What follows `start`, up to any of `ends`.
#[track_caller]
fn after(text: &str, start: &str, ends: &[char]) -> String {
    let (_, rest) = text.split_once(start).unwrap_or_else(|| panic!("no {start:?} in {text}"));
    rest.split(ends).next().unwrap().to_owned()
}

fn change_today(rig: &Rig, changes: Value) {
    rig.service.account(|account| {
        let today = json!(rig.now.date_naive());
        let record = account.wellness.iter_mut().find(|day| day["id"] == today).unwrap();
        record.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    });
}

fn add_event(rig: &Rig, category: &str, days: i64) {
    let start = format!("{}T00:00:00", rig.now.date_naive() + TimeDelta::days(days));
    let event = json!({"id": 9000 + days, "category": category, "type": "Ride", "name": "Event", "start_date_local": start});
    rig.service.account(|account| account.events.push(event));
}

/// Syncs, and gives the verdict that every file, the status page and the check-in agree on.
#[track_caller]
fn the_verdict(rig: &Rig) -> String {
    rig.sync();
    let (brief, decision) = (text(rig, "brief.txt"), rig.latest()["readiness_decision"].take());
    let verdict = after(&brief, "Verdict: ", &['.']);
    let checkin = rig.run(&["coach", "checkin"]).succeeded().stdout;
    let served = rig.serve();
    let page = request("GET", &served.at(""), &[], "").into_body();
    let mut others = vec![
        after(&text(rig, "reports/pre.md"), "**Verdict: ", &['.']),
        after(text(rig, "README.md").split_once("**Readiness").unwrap().1, ":** ", &[':', '\n']),
        after(&page, "class=\"verdict ", &['"']),
        after(&checkin, "Verdict: ", &['.']),
        decision["verdict"].as_str().unwrap().to_owned(),
    ];
    if let Some(plan) = rig.published().get("plan/today.json") {
        let light = crate::rig::parse(plan)["checkin"]["light"].take();
        let colours =
            [("green", "go"), ("yellow", "modify"), ("red", "skip"), ("unknown", "unknown")];
        others
            .extend(colours.iter().find(|(colour, _)| light == *colour).map(|it| it.1.to_owned()));
    }
    assert!(others.iter().all(|other| *other == verdict), "{others:?}\n{brief}\n{checkin}");
    assert_eq!(decision["recommendation"], verdict.replace("unknown", "go"));
    verdict
}

/// The stage that every file and the coach's plan for this week agree on, after a sync.
#[track_caller]
fn the_stage(rig: &Rig) -> String {
    let stage = after(&text(rig, "brief.txt"), "\nPhase: ", &['.']);
    let today = rig.now.date_naive().to_string();
    let plan = rig.run(&["coach", "adjust", "missed"]).succeeded().stdout;
    let mut others = vec![
        after(&text(rig, "README.md"), "**Phase:** ", &['\n']),
        after(plan.split_once("Plan for ").unwrap().1, ": ", &['.']),
    ];
    for report in ["pre", "post", "week", "block"] {
        others.push(after(&text(rig, &format!("reports/{report}.md")), "Phase: ", &['.']));
    }
    assert!(others.iter().all(|other| *other == stage), "{stage}: {others:?}");
    let plans = rig.json("store/plan/week.json")["plans"].take();
    let this_week =
        plans.as_array().unwrap().iter().filter(|plan| plan["start"].as_str() <= Some(&today));
    for keys in this_week.chain([&rig.latest()["stage"]]) {
        let (phase, week) = (keys["phase"].as_str().unwrap(), &keys["week"]);
        let counted = format!("{phase}, week {week} of {}", keys["weeks_in_block"]);
        assert!(stage == phase || stage.starts_with(&counted), "{stage}: {keys}");
    }
    stage
}

/// The next target of each key workout is in the brief as `progression.json` has it.
#[track_caller]
fn check_next_targets(rig: &Rig) {
    let (brief, kinds) =
        (text(rig, "brief.txt"), rig.json("store/progression.json")["workouts"].take());
    let block = text(rig, "reports/block.md");
    assert!(!kinds.as_array().unwrap().is_empty());
    for kind in kinds.as_array().unwrap().iter().take(2) {
        let next = &kind["next_target"];
        let reps = next["structure"].as_str().unwrap().split(", ").next().unwrap();
        let target = &format!("Next target: {reps} at {} W", next["watts"]);
        assert!(brief.contains(target), "{target}\n{brief}");
        let is_in_block = block.contains(&format!(
            "{}, {} reps",
            kind["system"].as_str().unwrap(),
            kind["rep_length"].as_str().unwrap()
        ));
        assert!(!is_in_block || block.contains(target), "{target}\n{block}");
    }
}

fn cyclist() -> Rig {
    rig(&["Ride"]).0.with_tokens()
}

#[test]
fn the_worst_ratings_mean_rest_without_any_check_in() {
    let rig = cyclist();
    assert_eq!(the_verdict(&rig), "go");
    change_today(&rig, json!({"fatigue": 4, "soreness": 4, "mood": 4}));
    assert_eq!(the_verdict(&rig), "skip");
}

#[test]
fn todays_training_does_not_change_the_mornings_verdict() {
    let rig = cyclist();
    let ride = json!({"id": "i999", "type": "Ride", "name": "Epic", "start_date_local": "2026-03-10T05:00:00",
        "moving_time": 18000, "icu_training_load": 420});
    rig.service.account(|account| {
        account.activities.insert(0, ride);
        account.events.retain(|event| crate::coach::day_of(event) != "2026-03-10");
    });
    change_today(&rig, json!({"ctl": 55, "atl": 100}));
    assert_eq!(the_verdict(&rig), "go");
    assert_eq!(rig.latest()["readiness_decision"]["signals"]["tsb"]["status"], "red");
}

#[test]
fn a_plan_for_today_follows_a_verdict_that_changes_after_it() {
    let rig = cyclist();
    rig.run(&["coach", "today", "--confirm"]).succeeded();
    change_today(&rig, json!({"hrv": 25, "restingHR": 68}));
    assert_eq!(the_verdict(&rig), "skip");
    assert_eq!(rig.json("store/plan/today.json")["advice"], "rest");
    assert!(text(&rig, "brief.txt").contains("Advice: rest"));
}

#[test]
fn the_brief_has_the_coachs_stage() {
    let rig = cyclist();
    // A Sunday. Two weeks of taper come before it, and two of peak before those.
    assert_eq!(rig.now.date_naive() + TimeDelta::days(26), date("2026-04-05"));
    add_event(&rig, "RACE_A", 26);
    rig.sync();
    assert_eq!(the_stage(&rig), "peak, week 1 of 2");

    let rig = cyclist();
    rig.write(
        "store/feedzone.toml",
        "[coach]\nphase = \"base\"\nload_weeks = 2\ngoals = [\"A fondo on 2026-05-03\"]",
    );
    rig.sync();
    assert_eq!(the_stage(&rig), "base, week 3 of 3, the easy week");
}

#[test]
fn every_file_agrees_whatever_the_day_brings() {
    let mut verdicts = std::collections::BTreeSet::new();
    for seed in 0..8 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut account = feedzone_demo::Account::demo(date("2026-03-10"));
        account.activities.retain(|row| row["start_date_local"].as_str() >= Some("2026-02-16"));
        let rig = Rig::with(account).with_tokens();
        let told: [&[&str]; 5] = [
            &["today"],
            &["adjust", "missed"],
            &["checkin", "--soreness", "4"],
            &["adjust", "ill"],
            &["today", "--energy", "4"],
        ];
        rig.run(&[&["coach"], told[random.usize(..told.len())], &["--confirm"]].concat())
            .succeeded();
        let mornings = [
            json!({}),
            json!({"sleepSecs": 16000}),
            json!({"hrv": random.u8(8..70)}),
            json!({"hrv": random.u8(30..60), "restingHR": random.u8(48..62)}),
            json!({"fatigue": random.u8(1..=4), "mood": random.u8(1..=4)}),
            json!({"hrv": null, "restingHR": null, "sleepSecs": null}),
        ];
        change_today(&rig, mornings[random.usize(..mornings.len())].clone());
        add_event(&rig, ["RACE_A", "RACE_B"][random.usize(..2)], random.i64(-9..45));
        verdicts.insert(the_verdict(&rig));
        the_stage(&rig);
        check_next_targets(&rig);
    }
    assert!(verdicts.len() >= 3, "the seeds give only {verdicts:?}");
}

//! The table of who may do what, through each way in.

use serde_json::{Value, json};

use crate::coach::{rig, workouts};
use crate::rig::{Rig, parse};
use crate::serve::{READ, RIDE, Served, WRITE, check};

fn coached() -> Rig {
    rig(&["Ride"]).0.with_tokens().synced()
}

#[track_caller]
fn post(site: &Served, path: &str, body: &str, status: u16) -> Value {
    parse(check(site.bearer(path, WRITE, body), status, &[]).body().as_bytes())
}

fn next_week(rig: &Rig) -> usize {
    workouts(rig, "2026-03-16", "2026-03-22").len()
}

#[test]
fn http_previews_writes_and_undoes_the_coachs_week() {
    let rig = coached();
    let (site, week) = (rig.serve(), r#"{"hours": 6, "off": ["thu"]}"#);
    check(site.bearer("/coach/week?confirm=true", READ, week), 401, &[]);
    let preview = post(&site, "/coach/week", week, 200);
    assert_eq!((&preview["mode"], &preview["plan"]), (&json!("preview"), &Value::Null));
    let typed = rig.run(&["coach", "week", "--hours", "6", "--off", "thu", "--json"]).json();
    assert_eq!((&preview["text"], next_week(&rig)), (&typed["text"], 0));

    assert_eq!(post(&site, "/coach/week?confirm=true", week, 200)["outcome"], "applied");
    assert!(next_week(&rig) >= 3 && workouts(&rig, "2026-03-19", "2026-03-19").is_empty());
    assert_eq!(rig.json("store/plan/week.json")["plans"][0]["start"], "2026-03-16");
    post(&site, "/command", r#"{"undo": true, "confirm": true}"#, 200);
    assert_eq!(next_week(&rig), 0);
    assert!(post(&site, "/command", r#"{"sync": true}"#, 200)["sync"]["outcome"].is_string());
}

#[test]
fn http_logs_a_workout_once() {
    let rig = coached();
    let (site, workout) = (rig.serve(), r#"{"minutes": "45", "effort": 6, "sport": "run"}"#);
    let runs = || {
        let all = rig.latest()["recent_activities"].take();
        all.as_array().unwrap().iter().filter(|row| row["type"] == "Run").count()
    };
    post(&site, "/coach/checkin", workout, 200);
    assert_eq!(runs(), 0);
    for _ in 0..2 {
        post(&site, "/coach/checkin?confirm=true", workout, 200);
        assert_eq!(runs(), 1);
    }
}

#[test]
fn http_refuses_a_wrong_command_with_cause_and_remedy() {
    let rig = coached();
    let (site, before) = (rig.serve(), rig.stored());
    for (path, body, cause) in [
        ("/coach/week?confirm=true", r#"{"hours": 99}"#, "hours is 99"),
        ("/coach/week?confirm=true", r#"{"huors": 6}"#, "huors"),
        ("/coach/week?confirm=true", r#"{"off": ["soon"]}"#, "`soon` is not a day"),
        ("/coach/checkin?confirm=true", r#"{"minutes": 45}"#, "`effort`"),
        ("/coach/checkin?confirm=true", r#"{"enrgy": 2}"#, "enrgy"),
        ("/coach/month", "", "month"),
        ("/command", r#"{"undo": true, "sync": true}"#, "exactly one"),
        ("/command", r#"{"coach_settings": "x"}"#, "cannot be read"),
        ("/command", r#"{"sync": true, "athlete": "ann"}"#, "`athlete`"),
    ] {
        let reply = post(&site, path, body, 422);
        let (error, hint) = (reply["error"].as_str().unwrap(), reply["hint"].as_str().unwrap());
        assert!(error.contains(cause) && !hint.is_empty(), "{body}: {reply}");
    }
    assert!(rig.stored() == before);
}

#[test]
fn a_chat_previews_the_coachs_plans_and_changes_nothing() {
    const GOAL: &str = "Outride Zebulon";
    let rig = rig(&["Ride"]).0.with_tokens();
    rig.write("store/feedzone.toml", format!("[coach]\ngoals = [\"{GOAL} on 2026-06-14\"]\n"));
    let rig = rig.synced();
    let (site, before) = (rig.serve(), rig.stored());
    let ask = |command: &str| site.call("coach", json!({"command": command}));
    for command in ["today", "week --hours 6 --off thu", "/coach adjust ill", "block"] {
        let answer = ask(command);
        assert!(answer.contains("Nothing is written") && !answer.contains(GOAL), "{answer}");
    }
    for (command, refusal) in [
        ("week --confirm", "only be previewed"),
        ("checkin --minutes 45 --effort 6", "cannot be asked for"),
        ("review", "cannot be asked for"),
        ("chat How am I?", "cannot be asked for"),
        ("week --hours 99", "hours is 99"),
    ] {
        let answer = ask(command);
        assert!(answer.starts_with("error: ") && answer.contains(refusal), "{answer}");
    }
    assert!(rig.stored() == before && rig.service.take_requests().is_empty());
    let previewed = ask("week --hours 6");
    let typed = rig.run(&["coach", "week", "--hours", "6", "--json"]).json();
    for line in typed["text"].as_array().unwrap() {
        assert!(previewed.contains(line.as_str().unwrap()), "{line} is not in {previewed}");
    }

    rig.write("store/feedzone.toml", "share = \"brief\"\n");
    assert!(ask("today").starts_with("error: The coach's plans are not shared"));
}

#[test]
fn a_problem_with_a_semicolon_in_it_stays_one_problem() {
    let rig = coached();
    let past = RIDE.replace("2026-03-12", "2026-03-01").replace("Easy <b>", "Easy; short");
    rig.write("request.json", &past);
    let ran = rig.run(&["apply", "request.json"]).says(1, &["error: Easy; short: `date`"]);
    assert_eq!(ran.stderr.matches("error: ").count(), 1, "{ran:?}");
    post(&rig.serve(), "/write", &past, 422);
}

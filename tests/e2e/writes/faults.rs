//! Lost replies, dropped steps, errors, kills and a failing store: nothing is doubled or lost.

use std::process::Stdio;
use std::time::Duration;

use feedzone_standins::github::{self, Options, Target};
use feedzone_standins::intervals::Fault;
use serde_json::{Value, json};

use super::{INTENT, account, assert_has, assert_says, of_every_kind, ride, rig};
use crate::rig::{ALWAYS, Rig, parse, row};

const WRITTEN: [&str; 3] = ["03-12 Easy", "03-15 Spring 10K", "03-20 Away"];

/// Three writes, of which the message has no id that could make a repeat harmless.
fn three_writes() -> Value {
    json!([
        ride("2026-03-12", "Easy"),
        {"action": "annotate", "activity_id": "i9", "message": "Hi", "chat": true},
        {"action": "delete", "event_id": 1},
    ])
}

#[track_caller]
fn assert_written_once(rig: &Rig) {
    assert_eq!(rig.calendar(), WRITTEN);
    assert_eq!(rig.service.account(|account| account.messages["i9"].as_array().unwrap().len()), 1);
    assert_eq!(rig.writes().len(), 3);
}

#[test]
fn a_week_pushed_three_times_with_a_lost_reply_is_there_once() {
    for lost in 0..2 {
        let rig = rig();
        for round in 0..3 {
            let mut week =
                json!([ride("2026-03-11", "Club ride"), ride("2026-03-11", "Club ride")]);
            week[1]["description"] = json!(if round == 0 { "- 20m 60%" } else { "- 25m 60%" });
            let method = if round == 0 { "POST" } else { "PUT" };
            rig.service.add_fault(method, Fault::LostReply, usize::from(round == lost));
            let result = rig.apply(0, &week);
            assert_eq!(result["verified_after"].is_string(), round == lost, "{result}");
        }
        assert_eq!(
            rig.calendar()[..4],
            ["03-11 Club ride", "03-11 Club ride", "03-11 Club ride", "03-15 Spring 10K"]
        );
        assert_eq!(rig.event("Club ride"), account().events[0]);
        assert_eq!((rig.writes().len(), rig.receipt_count()), (2, 2));
    }
}

#[test]
fn the_reply_to_any_write_may_be_lost() {
    let rig = rig();
    for method in ["POST", "PUT", "DELETE"] {
        rig.service.add_fault(method, Fault::LostReply, ALWAYS);
    }
    let mut request = of_every_kind();
    request.as_array_mut().unwrap().push(three_writes()[1].clone());
    assert_says(rig.apply(0, &request), &["\"applied\"", "verified_after"]);
    assert_eq!(rig.writes().len(), 8);
    rig.call(0, "undo|--json|--confirm");
    assert_eq!(rig.calendar(), ["03-11 Club ride", "03-15 Spring 10K", "03-20 Away"]);
}

#[test]
fn dropped_steps_are_sent_again_and_reported_if_still_missing() {
    let rig = rig();
    rig.service.add_fault("POST", Fault::DropSteps, 1);
    rig.apply(0, &ride("2026-03-12", "Once"));
    assert_eq!(rig.writes()[1].1, json!({"description": "- 30m 70%"}));
    assert_eq!(rig.event("Once")["moving_time"], 1800);

    rig.service.add_fault("/events", Fault::DropSteps, ALWAYS);
    for command in [
        "push|--name|Always|--date|2026-03-13|--description|- 30m 70%|--confirm",
        "annotate|--event-id|1|--message|Hi|--confirm",
    ] {
        assert_says(rig.call(1, command), &["\"applied\"", "\"success\":false", "no steps"]);
    }
    assert_says(
        rig.apply(1, &ride("2026-03-13", "Always")),
        &["Always", "no steps", "\"applied\""],
    );
    assert_eq!(rig.receipt_count(), 3);
    rig.service.clear_faults();
    rig.apply(0, &ride("2026-03-13", "Always"));
    assert_eq!(
        (rig.event("Always")["moving_time"].clone(), rig.calendar().len()),
        (json!(1800), 5)
    );
}

#[test]
fn a_rate_limit_is_waited_out() {
    let rig = rig();
    rig.service.add_fault("POST", Fault::Status(429), 1);
    assert_has(&rig.apply(0, &ride("2026-03-12", "Easy")), json!({"outcome": "applied"}));
    assert_eq!((rig.service.clear_faults(), rig.calendar().len()), (1, 4));
}

#[test]
fn a_refusal_is_not_applied_and_is_not_tried_again() {
    let rig = Rig::with(account());
    rig.service.add_fault("POST", Fault::Status(422), 1);
    assert_says(rig.apply(1, &three_writes()), &["not_applied", "422: "]);
    assert_eq!((rig.writes().len(), rig.receipt_count(), rig.path(INTENT).exists()), (1, 0, false));

    rig.service.add_fault("DELETE", Fault::Status(409), 1);
    let result = rig.apply(1, &three_writes());
    assert_has(&result, json!({"outcome": "partly_applied", "count": 2}));
    assert_says(&result["not_done"], &["Delete"]);
    assert_eq!((rig.receipt_count(), rig.path(INTENT).exists()), (1, false));
}

#[test]
fn an_unknown_outcome_is_settled_by_a_repeat() {
    let rig = rig();
    let push = "push|--name|Easy|--date|2026-03-12|--confirm";
    rig.service.add_fault("POST", Fault::Status(502), 1);
    let result = rig.call(2, push);
    assert_has(&result, json!({"success": false, "outcome": "unknown"}));
    assert_says(&result["cause"], &["502: "]);
    assert_eq!(rig.writes().len(), 1);
    assert_has(&rig.call(0, push), json!({"outcome": "applied", "count": 1, "unchanged": null}));

    rig.call(0, "delete|--event-id|1|--confirm");
    rig.service.add_fault("POST", Fault::Status(500), 1);
    rig.call(2, "undo|--json|--confirm");
    rig.call(0, "undo|--json|--confirm");
    assert_eq!(rig.calendar()[..2], ["03-11 Club ride", "03-12 Easy"]);
}

#[test]
fn an_error_that_never_clears_is_given_up() {
    let rig = Rig::with(account());
    rig.service.add_fault("POST", Fault::Status(500), ALWAYS);
    rig.apply(2, &ride("2026-03-12", "Easy"));
    for stays_open in [true, true, false] {
        rig.sync().says(0, &["Not done: Add \"Easy\""]);
        assert_eq!(rig.path(INTENT).exists(), stays_open);
    }
}

#[test]
fn a_deleted_activity_does_not_keep_a_write_open() {
    let rig = rig();
    rig.service.add_fault("messages", Fault::Pass, 1);
    rig.service.add_fault("messages", Fault::Status(500), 1);
    rig.apply(2, &three_writes());
    rig.service.account(|account| account.activities.clear());
    assert_says(&rig.apply(0, &ride("2026-03-13", "Next"))["warnings"], &["Not done: Post"]);
}

#[test]
fn finishing_spares_what_the_athlete_has_changed_and_other_athletes() {
    let rig = Rig::with(account());
    rig.service.add_fault("DELETE", Fault::Status(503), 1);
    rig.apply(2, &three_writes());
    rig.writes();
    rig.service.account(|account| account.athlete["id"] = json!("i7"));
    assert_says(rig.apply(2, &ride("2026-03-13", "Other")), &["another athlete"]);
    rig.service.account(|account| account.athlete["id"] = json!("i612345"));
    rig.edit_event("Club ride", "description", json!("- 90m 70%"));
    rig.sync().says(0, &["Not done: Delete \"Club ride\""]);
    assert_eq!((rig.writes().len(), rig.receipt_count()), (0, 1));
}

#[test]
fn a_run_killed_at_any_request_is_finished_by_the_next_sync() {
    let mut finished = 0;
    for answered in 0.. {
        let rig = Rig::with(account());
        rig.write("request.json", three_writes().to_string());
        rig.service.add_fault("", Fault::Pass, answered);
        rig.service.add_fault("", Fault::Stall, 1);
        let mut command = rig.command(&["apply", "request.json", "--confirm"]);
        let mut run = command.stdout(Stdio::null()).spawn().unwrap();
        while rig.service.struck() <= answered && run.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(5));
        }
        run.kill().and_then(|()| run.wait()).unwrap();
        rig.service.clear_faults();
        if rig.receipt_count() > 0 {
            break;
        } else if !rig.path(INTENT).exists() {
            assert!(rig.writes().is_empty());
            continue;
        }
        rig.sync().says(0, &["now finished"]);
        assert_written_once(&rig);
        assert_eq!((rig.receipt_count(), rig.path(INTENT).exists()), (1, false));
        row(&rig.latest()["planned_workouts"], "name", "Easy");
        finished += 1;
    }
    assert!(finished > 3);
}

#[test]
fn a_store_that_fails_at_any_write_loses_nothing() {
    let (intent, receipts) = (&INTENT[6..], &super::RECEIPTS[6..]);
    let mut left_open = 0;
    for allowed in 0.. {
        let mut rig = Rig::with(account());
        let github = rig.use_github(Options::default());
        github.add_fault(github::Fault::Status(403), Target::writes().after(allowed).always());
        rig.write("request.json", three_writes().to_string());
        let result = rig.run(&["apply", "request.json", "--json", "--confirm"]).json();
        assert!(github.clear_faults() > 0);
        if github.file(receipts).is_some() {
            break;
        } else if github.file(intent).is_none() {
            assert_eq!((&result["outcome"], rig.writes().len()), (&json!("not_applied"), 0));
            continue;
        }
        assert_says(result, &["\"applied\"", "next run stores the receipt"]);
        left_open += 1;
        if left_open == 1 {
            rig.sync();
            assert!(github.file(intent).is_some(), "the lease still holds");
        }
        rig.wait_minutes(7);
        rig.sync();
        assert_written_once(&rig);
        assert_eq!(
            parse(&github.file(receipts).unwrap())["items"][0]["steps"].as_array().unwrap().len(),
            3
        );
        assert!(github.file(intent).is_none());
    }
    assert!(left_open > 0);
}

#[test]
fn a_receipt_that_was_stored_just_before_a_kill_is_not_stored_twice() {
    let rig = Rig::with(account());
    rig.service.add_fault("DELETE", Fault::Status(503), 1);
    rig.apply(2, &three_writes());
    let intent = rig.json(INTENT);
    rig.sync();
    rig.writes();
    rig.write(INTENT, intent.to_string());
    rig.sync();
    assert_eq!((rig.writes().len(), rig.receipt_count(), rig.path(INTENT).exists()), (0, 1, false));
    rig.write(INTENT, "{\"format\": 1}");
    rig.run(&["sync"]).says(1, &["intent.json is damaged"]);
}

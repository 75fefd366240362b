//! An approval or an undo does what the athlete meant, and its reply says what happened.

use std::process::Stdio;
use std::time::Duration;

use feedzone_standins::github::{self, Target};
use feedzone_standins::intervals::Fault;
use serde_json::json;

use super::issues::Thread;
use super::{INTENT, account, assert_has, assert_says, ride};
use crate::rig::Rig;

const REPLIES: &str = ".feedzone/writes/replies.json";

fn has(rig: &Rig, name: &str) -> bool {
    rig.calendar().iter().any(|line| line[6..] == *name)
}

#[test]
fn an_issues_undo_takes_back_only_what_that_issue_wrote() {
    let mut thread = Thread::new();
    let approval = thread.ask(&ride("2026-03-12", "First"));
    thread.comment(0, &approval.replace("/approve", "/Approve"));
    thread.open_another();
    let refused = thread.request_event(r#"[{"name": "No date"}]"#);
    thread.send(&refused).says(1, &[]);
    assert_says(thread.comment(1, "/undo"), &["no write to take back"]);
    let second = thread.ask(&ride("2026-03-13", "Second"));
    thread.comment(0, &second);
    assert!(has(&thread.rig, "First"));

    thread.number = 1;
    assert_says(thread.comment(0, "/Undo."), &["**Undone.**"]);
    assert_says(thread.comment(0, "/undo"), &["Nothing to change"]);
    assert_says(thread.comment(0, &approval), &["**Undone.**", "undone since"]);
    assert!(!has(&thread.rig, "First") && has(&thread.rig, "Second"));
    assert!(thread.github.file(REPLIES).is_none());
}

#[test]
fn an_edit_withdraws_the_older_previews_of_its_issue_alone() {
    let mut thread = Thread::new();
    let first_event = thread.request_event(&ride("2026-03-12", "Old").to_string());
    thread.send(&first_event).succeeded();
    let old = thread.last().lines().rfind(|line| line.starts_with("/approve")).unwrap().to_owned();
    let new = thread.ask(&ride("2026-03-13", "New"));
    thread.send(&first_event).succeeded();
    assert_says(thread.comment(1, &old), &["withdrawn", "newer request"]);

    thread.open_another();
    let other = thread.ask(&ride("2026-03-13", "Other"));
    let broken = thread.request_event("Never mind");
    thread.send(&broken).says(1, &[]);
    assert_says(thread.comment(1, &other), &["withdrawn"]);
    let unwanted = thread.ask(&ride("2026-03-14", "Unwanted"));
    assert_says(thread.comment(0, "/Discard"), &["**Discarded.**"]);
    assert_says(thread.comment(1, &unwanted), &["was discarded"]);
    assert!(thread.rig.writes().is_empty());

    thread.number = 1;
    assert_says(thread.comment(0, &new), &["**Done.**"]);
}

#[test]
fn a_preview_is_discarded_from_a_terminal_or_a_workflow_too() {
    let mut thread = Thread::new();
    let first = thread.ask(&ride("2026-03-12", "First"));
    thread.rig.run(&["discard"]).says(1, &[&first[9..]]);
    thread.rig.run(&["discard", &first[9..]]).succeeded();
    assert_says(thread.comment(1, &first), &["was discarded"]);
    let second = thread.ask(&ride("2026-03-12", "Second"));
    let inputs = json!({"inputs": {"command": second.replace("/approve", "Discard")}});
    thread.rig.dispatch("workflow_dispatch", inputs).0.succeeded();
    assert_says(thread.comment(1, &second), &["was discarded"]);
    assert!(thread.rig.writes().is_empty());
}

#[test]
fn the_sync_that_finishes_a_killed_approval_posts_its_receipt() {
    let mut thread = Thread::new();
    let approval = thread.ask(&ride("2026-03-12", "Easy"));
    let event = thread.comment_event(&approval);
    thread.rig.set("GITHUB_EVENT_NAME", "issue_comment");
    thread.rig.write("event.json", event.to_string());
    thread.rig.service.add_fault("POST", Fault::Stall, 1);
    let mut run = thread.rig.command(&["dispatch"]).stdout(Stdio::null()).spawn().unwrap();
    while thread.rig.service.struck() == 0 && run.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(5));
    }
    run.kill().and_then(|()| run.wait()).unwrap();
    assert_eq!(thread.issue().comments.len(), 1);

    thread.rig.wait_minutes(7);
    for _ in 0..2 {
        thread.rig.sync();
    }
    thread.send(&event).succeeded();
    assert_says(thread.last(), &["**Done.**", "Add \"Easy\"", "/undo "]);
    assert!(thread.issue().closed && thread.issue().comments.len() == 2);
    assert!(thread.github.file(REPLIES).is_none());
}

#[test]
fn a_receipt_that_could_not_be_posted_is_posted_by_a_later_sync() {
    let mut thread = Thread::new();
    let approval = thread.ask(&ride("2026-03-12", "Easy"));
    let comments = Target::matching("POST /repos/athlete/data/issues/1/comments").always();
    thread.github.add_fault(github::Fault::Status(403), comments);
    thread.comment(1, &approval);
    thread.github.clear_faults();
    thread.rig.wait_minutes(7);
    thread.rig.sync();
    assert_says(thread.last(), &["**Done.**", "Add \"Easy\""]);
    assert!(thread.issue().closed);
}

#[test]
fn a_reply_tells_of_the_open_write_that_its_run_finished() {
    let mut thread = Thread::new();
    let old = thread.ask(&ride("2026-03-12", "Old"));
    thread.rig.service.add_fault("POST", Fault::Status(502), 1);
    assert_says(thread.comment(2, &old), &["not known", "discard"]);
    let new = thread.ask(&ride("2026-03-12", "New"));
    assert_says(thread.last(), &["is still open", "Add \"Old\""]);
    thread.comment(1, "/approve 0123");
    assert!(!has(&thread.rig, "Old"));
    let reply = thread.comment(0, &new);
    assert_says(&reply, &["It wrote: Add \"Old\"", "This plan was not written"]);
    assert!(has(&thread.rig, "Old") && !reply.contains("Nothing was written"));
    assert!(!thread.issue().closed, "the new preview still waits");
}

#[test]
fn an_open_write_can_be_discarded_or_undone_without_being_finished() {
    let rig = Rig::with(account());
    rig.apply(0, &ride("2026-03-13", "Stays"));
    let request = json!([ride("2026-03-12", "Easy"), {"action": "delete", "event_id": 1}]);
    rig.service.add_fault("DELETE", Fault::Status(502), 1);
    let open = rig.apply(2, &request)["open_write"].take();
    assert_has(&rig.call(0, "delete|--event-id|3"), json!({"open_write": open}));
    let told = rig.run(&["discard"]).succeeded().stdout;
    assert_says(told, &["Done:\n  Add \"Easy\"", "Not done:\n  Delete \"Club ride\""]);
    rig.sync();
    assert!(has(&rig, "Club ride") && !rig.path(INTENT).exists());
    rig.call(0, "undo|--json|--confirm");

    rig.service.add_fault("POST", Fault::Status(502), 1);
    rig.apply(2, &request);
    rig.writes();
    rig.run(&["undo"]).says(1, &["still open"]);
    assert_says(rig.call(0, "undo|--json|--confirm"), &["had changed nothing"]);
    assert!(rig.writes().is_empty() && has(&rig, "Stays") && !rig.path(INTENT).exists());

    rig.service.add_fault("POST", Fault::Status(502), 1);
    rig.apply(2, &ride("2026-03-12", "Late"));
    rig.write("request.json", r#"[{"name": "No date"}]"#);
    let ran = rig.run(&["apply", "request.json", "--confirm"]).says(1, &["It wrote: Add \"Late\""]);
    assert!(!ran.stderr.contains("Nothing was written"), "{ran:?}");
}

#[test]
fn workflow_inputs_need_their_command_in_any_case_of_letters() {
    let mut rig = Rig::with(account());
    let github = rig.in_actions();
    for (inputs, command) in [
        (json!({"ftp": "300", "confirm": "true"}), "set-threshold"),
        (json!({"command": "sync", "ftp": "300"}), "set-threshold"),
        (json!({"event_id": "1", "confirm": "true"}), "delete"),
        (json!({"message": "Hi", "workouts": "[]"}), "annotate"),
    ] {
        let (ran, _) = rig.dispatch("workflow_dispatch", json!({"inputs": inputs}));
        ran.says(2, &["`command`", "is missing", command]);
    }
    assert_eq!(github.commit_count(), 1);
    for (command, words) in [
        ("Sync", "latest.json"),
        ("Doctor", "The key works"),
        ("Report Week", "Last week"),
        ("List ", "Club ride"),
    ] {
        let (ran, summary) =
            rig.dispatch("workflow_dispatch", json!({"inputs": {"command": command}}));
        ran.succeeded();
        assert_says(summary, &[words]);
    }
    for (inputs, ftp) in [
        (
            json!({"command": "Set-threshold", "sport": "Ride", "ftp": "260", "confirm": "True"}),
            260,
        ),
        (json!({"command": "Undo"}), 260),
        (json!({"command": "Undo", "confirm": "true"}), 250),
    ] {
        rig.dispatch("workflow_dispatch", json!({"inputs": inputs})).0.succeeded();
        rig.service.account(|account| assert_eq!(account.athlete["sportSettings"][0]["ftp"], ftp));
    }
}

#[test]
fn a_workflows_summary_is_for_a_person_and_its_log_for_a_program() {
    let mut rig = Rig::new();
    let _github = rig.in_actions();
    let mut run = |inputs| rig.dispatch("workflow_dispatch", json!({"inputs": inputs}));
    let (ran, summary) = run(json!({"command": "undo"}));
    assert_eq!(ran.json()["success"], false);
    assert!(summary.contains("undo") && !summary.contains("\"success\""), "{summary}");

    let ride = json!([{"date": "2026-03-12", "name": "Spin", "description": "- 30m 55%"}]);
    run(json!({"command": "apply", "details": ride.to_string(), "confirm": "true"})).0.succeeded();
    let (ran, summary) = run(json!({"command": "undo"}));
    assert_eq!(ran.json()["mode"], "preview");
    assert_says(&summary, &["Spin", "`confirm`"]);
    assert!(!summary.contains("--confirm") && !summary.contains("\"success\""), "{summary}");
}

//! Requests and approvals on issues.

use feedzone_standins::github::{Fault, GitHubStandin, Options, Target};
use serde_json::{Value, json};

use super::{account, assert_says, ride};
use crate::rig::{Ran, Rig, parse};

const TITLE: &str = "feedzone: change my calendar";
const PLANS: &str = ".feedzone/writes/plans.json";

/// A repository with one issue, whose number is 1.
pub(super) struct Thread {
    pub(super) rig: Rig,
    pub(super) github: GitHubStandin,
    /// The issue that is written on.
    pub(super) number: usize,
    posts: u64,
}

impl Thread {
    pub(super) fn new() -> Self {
        let mut rig = Rig::with(account());
        let github = rig.in_actions();
        Self::on(rig, github)
    }

    fn on(rig: Rig, github: GitHubStandin) -> Self {
        github.set_permission("ann", "write");
        github.set_permission("guest", "read");
        github.open_issue(TITLE, "");
        Self { rig, github, number: 1, posts: 0 }
    }

    pub(super) fn open_another(&mut self) {
        self.github.open_issue(TITLE, "");
        self.number = self.github.issues().iter().map(|issue| issue.number).max().unwrap();
    }

    pub(super) fn request_event(&mut self, text: &str) -> Value {
        self.posts += 1;
        let ann = json!({"login": "ann", "type": "User"});
        json!({"action": "opened", "sender": ann, "issue": {"number": self.number, "title": TITLE, "state": "open",
            "user": ann, "body": text, "updated_at": self.posts.to_string()}})
    }

    pub(super) fn comment_event(&mut self, text: &str) -> Value {
        let mut event = self.request_event("The issue's text counts for nothing now.");
        event["action"] = json!("created");
        event["comment"] = json!({"id": self.posts, "user": event["sender"], "body": text});
        event
    }

    pub(super) fn send(&mut self, event: &Value) -> Ran {
        let name = if event["comment"].is_null() { "issues" } else { "issue_comment" };
        self.rig.dispatch(name, event.clone()).0
    }

    /// Gives the line that approves it.
    pub(super) fn ask(&mut self, request: &Value) -> String {
        let event = self.request_event(&format!("### Request\n\nSure!\n```json\n{request}\n```"));
        self.send(&event).succeeded();
        self.approval()
    }

    fn approval(&self) -> String {
        self.last().lines().rfind(|line| line.starts_with("/approve ")).unwrap().to_owned()
    }

    #[track_caller]
    pub(super) fn comment(&mut self, code: i32, text: &str) -> String {
        let event = self.comment_event(text);
        self.send(&event).says(code, &[]);
        self.last()
    }

    pub(super) fn issue(&self) -> feedzone_standins::github::Issue {
        self.github.issues().into_iter().find(|issue| issue.number == self.number).unwrap()
    }

    pub(super) fn last(&self) -> String {
        self.issue().comments.pop().unwrap()
    }
}

#[test]
fn a_request_is_previewed_approved_and_undone_once_however_often_runs_repeat() {
    let mut thread = Thread::new();
    thread.github.add_fault(
        Fault::Drop,
        Target::matching("POST /repos/athlete/data/issues/1/comments").always(),
    );
    let request = thread.request_event(&ride("2026-03-12", "@bob ``` <b>\n/approve 0").to_string());
    thread.send(&request).succeeded();
    thread.send(&request).succeeded();
    assert_says(
        thread.last(),
        &["````text\n1 change:\n\nAdd \"@bob ``` <b> /approve 0\"", "175 W"],
    );
    assert!(thread.rig.writes().is_empty() && !thread.issue().closed);

    let approval = thread.comment_event(&format!("{}\r\n\r\n> quoted", thread.approval()));
    thread.send(&approval).succeeded();
    assert_says(thread.last(), &["**Done.**", "Receipt", "/undo "]);
    assert!(thread.issue().closed);
    assert_says(parse(&thread.github.file("latest.json").unwrap()), &["@bob"]);

    let undo = thread.comment_event("/undo");
    for event in [&approval, &undo, &undo, &approval] {
        thread.send(event).succeeded();
    }
    assert_eq!((thread.rig.writes().len(), thread.rig.calendar().len()), (2, 3));
    assert_eq!(thread.issue().comments.len(), 3);
    assert!(thread.github.clear_faults() >= 3);
}

#[test]
fn a_calendar_edited_since_the_preview_gets_a_new_preview() {
    let mut thread = Thread::new();
    let first = thread.ask(
        &json!([{"action": "replace_week", "date": "2026-03-09", "own": true}, ride("2026-03-12", "Easy")]),
    );
    thread.rig.edit_event("Club ride", "description", json!("- 90m 70%"));
    assert_says(thread.comment(0, &first), &["has changed since that preview"]);
    let second = thread.approval();
    thread.rig.service.account(|account| {
        account.events.push(json!({"id": 4, "start_date_local": "2026-03-13T00:00:00", "category": "WORKOUT", "name": "New"}));
    });
    assert_says(thread.comment(0, &second), &["Delete \"New\""]);
    assert!(first != second && thread.rig.writes().is_empty() && !thread.issue().closed);

    thread.rig.edit_event("Spring 10K", "description", json!("No target of the plan"));
    thread.comment(0, &thread.approval());
    assert_eq!(thread.rig.calendar(), ["03-12 Easy", "03-15 Spring 10K", "03-20 Away"]);
}

#[test]
fn what_cannot_be_approved_is_explained() {
    let mut thread = Thread::new();
    let bad = thread.request_event(r#"{"name": "Swim", "date": "2026-03-12", "type": "Swim", "description": "- 400m Z2 Pace"}"#);
    thread.send(&bad).says(1, &[]);
    assert_says(thread.last(), &["400mtr", "editing this issue"]);
    let long = json!({"date": "2026-03-12", "name": "A", "category": "NOTE", "description": "a\n".repeat(9000)});
    let long = thread.request_event(&long.to_string());
    thread.send(&long).says(1, &["too long"]);

    let gone = thread.ask(&json!({"action": "move", "event_id": 1, "to": "2026-03-14"}));
    thread.rig.service.account(|account| account.events.remove(0));
    assert_says(thread.comment(1, &gone), &["changed since the preview", "no event 1"]);
    let old = thread.ask(&ride("2026-03-14", "Easy"));
    assert_says(thread.comment(1, "/approve"), &["must name its plan"]);
    assert_says(thread.comment(1, "/approve 0123"), &["No plan 0123"]);
    thread.rig.wait_minutes(24 * 60);
    assert_says(thread.comment(1, &old), &["24 hours"]);
    assert!(thread.rig.writes().is_empty());
}

#[test]
fn everyone_and_everything_else_is_ignored() {
    let mut thread = Thread::new();
    let approval = thread.ask(&ride("2026-03-12", "Easy"));
    let (request, comment) = (thread.request_event("[]"), thread.comment_event(&approval));
    thread.rig.service.take_requests();
    thread.github.take_requests();
    for (event, pointer, value) in [
        (&comment, "/comment/user/login", json!("guest")),
        (&comment, "/comment/user/login", json!("stranger")),
        (&comment, "/comment/user/type", json!("Bot")),
        (&comment, "/comment/body", json!(format!("Shall I?\n{approval}"))),
        (&comment, "/comment/body", json!("/approval")),
        (&comment, "/action", json!("edited")),
        (&comment, "/issue", json!({"number": 1, "pull_request": {}})),
        (&request, "/issue/user/login", json!("guest")),
        (&request, "/sender/login", json!("guest")),
        (&request, "/issue/title", json!("Knee")),
        (&request, "/issue/state", json!("closed")),
    ] {
        let mut event = event.clone();
        *event.pointer_mut(pointer).unwrap() = value;
        assert_says(thread.send(&event).succeeded().stdout, &["Ignored"]);
    }
    assert!(thread.rig.service.take_requests().is_empty());
    assert!(thread.github.take_requests().iter().all(|request| !request.is_write));
}

#[test]
fn racing_approvals_apply_once() {
    let mut thread = Thread::new();
    let approval = thread
        .ask(&json!({"action": "annotate", "activity_id": "i9", "message": "Hi", "chat": true}));
    thread.rig.set("GITHUB_EVENT_NAME", "issue_comment");
    let runs = ["a.json", "b.json", "c.json"].map(|file| {
        let event = thread.comment_event(&approval);
        thread.rig.write(file, event.to_string());
        let mut command = thread.rig.command(&["dispatch"]);
        command.env("GITHUB_EVENT_PATH", file).stdout(std::process::Stdio::null()).spawn().unwrap()
    });
    assert!(runs.map(|mut run| run.wait().unwrap().success()) == [true; 3]);
    assert_eq!(thread.rig.writes().len(), 1);
}

#[test]
fn sync_works_as_a_comment_anywhere_and_as_an_issue() {
    let mut thread = Thread::new();
    let mut comment = thread.comment_event("/sync");
    comment["issue"]["title"] = json!("Knee");
    thread.send(&comment).succeeded();
    assert!(thread.github.file("latest.json").is_some() && !thread.issue().closed);
    let form = thread.request_event("### Command\n\n/sync");
    thread.send(&form).succeeded();
    assert!(thread.last().contains("Synced") && thread.issue().closed);
}

#[test]
fn only_the_newest_plans_are_kept() {
    let mut thread = Thread::new();
    thread.ask(&ride("2026-03-12", "First"));
    let mut file = parse(&thread.github.file(PLANS).unwrap());
    file["items"] = vec![file["items"][0].clone(); 20].into();
    thread.github.commit_from_outside(PLANS, Some(file.to_string().as_bytes()));
    thread.ask(&ride("2026-03-12", "Second"));
    let kept = parse(&thread.github.file(PLANS).unwrap())["items"].take();
    assert_eq!(kept.as_array().unwrap().len(), 20);
    assert_says(&kept[0], &["Second"]);
}

#[test]
fn a_public_repository_gets_no_preview_and_no_write() {
    let mut rig = Rig::with(account());
    drop(rig.in_actions());
    let github = rig.use_github(Options { public: true, ..Options::default() });
    github.commit_from_outside("feedzone.toml", Some(b"allow_public = true"));
    let mut thread = Thread::on(rig, github);
    let request = thread.request_event(&ride("2026-03-11", "Easy").to_string());
    thread.send(&request).says(2, &["is public"]);
    assert_says(thread.rig.apply(2, &ride("2026-03-11", "Easy")), &["is public"]);
    assert_says(thread.last(), &["Make the repository private"]);
    assert_eq!((thread.github.commit_count(), thread.rig.service.take_requests().len()), (2, 0));
}

#[test]
fn undo_on_a_request_that_was_never_approved_takes_back_nothing() {
    let mut thread = Thread::new();
    thread.rig.run(&["push", "--name", "Keep", "--date", "2026-03-20", "--confirm"]).succeeded();
    let before = thread.rig.calendar();
    thread.ask(&ride("2026-03-21", "Other"));
    assert_says(thread.comment(1, "/undo"), &["never approved"]);
    assert_eq!(thread.rig.calendar(), before);
}

#[test]
fn a_clash_that_appears_after_the_preview_needs_a_new_approval() {
    let mut thread = Thread::new();
    let approval = thread.ask(&ride("2026-03-20", "Tempo"));
    let same = json!({"id": 78, "category": "WORKOUT", "type": "Ride", "name": "Tempo", "start_date_local": "2026-03-20T00:00:00"});
    thread.rig.service.account(|account| account.events.push(same));
    let entries = thread.rig.calendar().len();
    assert_says(thread.comment(0, &approval), &["twice", "/approve"]);
    assert_eq!(thread.rig.calendar().len(), entries);
    thread.comment(0, &approval);
    assert_eq!(thread.rig.calendar().len(), entries + 1);
}

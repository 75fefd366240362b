//! The runs that an athlete waits for, in a repository with a gist and issues. The tests count
//! their requests, and the benchmark times them.

use feedzone_demo::Account;
use feedzone_standins::github::{GIST_TOKEN, GitHubStandin, LOGIN};
use serde_json::{Value, json};

use crate::rig::Rig;

const REQUEST: &str =
    r#"[{"date": "2026-03-13", "name": "Tempo", "type": "Ride", "description": "- 40m 80%"}]"#;

pub(crate) struct Waits {
    pub(crate) rig: Rig,
    pub(crate) github: GitHubStandin,
    /// Of the newest request.
    issue: usize,
}

/// Its name, and what readies the event that starts it.
pub(crate) type Wait = (&'static str, fn(&mut Waits) -> (&'static str, Value));

/// In their order.
pub(crate) const WAITS: [Wait; 7] = [
    ("Nothing new", |_| ("schedule", json!({}))),
    ("A changed activity", |it| {
        it.rig.edit_newest(json!({"name": "Renamed", "icu_training_load": 99}));
        ("schedule", json!({}))
    }),
    ("A preview", |it| {
        it.issue = it.github.open_issue("feedzone: change", REQUEST);
        ("issues", it.event(it.issue, "opened"))
    }),
    ("An approval, with its sync", |it| {
        let preview = it.github.issues().pop().unwrap().comments.remove(0);
        let id = &preview.split_once("approve ").unwrap().1[..12];
        it.comment(it.issue, &format!("/approve {id}"))
    }),
    ("A preview from plain words", |it| it.say("move Friday to Monday")),
    ("A yes, with its sync", |it| it.say("yes")),
    ("A heartbeat", |it| {
        it.rig.wait_minutes(6 * 60);
        ("schedule", json!({}))
    }),
];

impl Waits {
    pub(crate) fn unsynced(account: Account) -> Self {
        let mut rig = Rig::with(account);
        let github = rig.in_actions();
        rig.set("FEEDZONE_GIST_TOKEN", GIST_TOKEN);
        Self { rig, github, issue: 0 }
    }

    /// After the first runs.
    pub(crate) fn new(account: Account) -> Self {
        let mut waits = Self::unsynced(account);
        // A large athlete's backfill takes several runs.
        let is_settled = |_| waits.rig.dispatch("schedule", json!({})).1.contains("Nothing new");
        assert!((0..20).any(is_settled));
        waits
    }

    /// Gives the event, with the stand-ins' logs empty.
    pub(crate) fn ready(&mut self, (_, ready): Wait) -> (&'static str, Value) {
        self.rig.wait_minutes(2);
        let event = ready(self);
        self.github.take_requests();
        self.rig.service.take_requests();
        event
    }

    fn event(&self, number: usize, action: &str) -> Value {
        let mut issues = self.github.issues().into_iter().chain(self.github.coach_issues());
        let (issue, user) = (
            issues.find(|it| it.number == number).unwrap(),
            json!({"login": LOGIN, "type": "User"}),
        );
        let issue = json!({"number": number, "title": issue.title, "state": "open", "user": user, "body": issue.body});
        json!({"action": action, "sender": user, "issue": issue})
    }

    fn comment(&self, number: usize, text: &str) -> (&'static str, Value) {
        let (mut event, now) = (self.event(number, "created"), self.rig.now);
        event["comment"] = json!({"id": now.timestamp(), "user": event["sender"], "body": text, "updated_at": now});
        ("issue_comment", event)
    }

    fn say(&self, words: &str) -> (&'static str, Value) {
        self.comment(self.github.coach_issues()[0].number, words)
    }
}

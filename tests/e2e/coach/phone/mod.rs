//! An athlete with a phone: only comments, mail replies and ticks on the coach's issue.

mod body;
mod care;
mod journey;
mod standing;

use feedzone_standins::github::{GitHubStandin, Issue, LOGIN};
use serde_json::{Value, json};

use super::{Athlete, day_of, rig, workouts};
use crate::rig::Rig;

const ANSWERS: &str = "Half marathon on 24 May 2026, 5 hours a week, Tue Thu Sat Sun, no injuries";

struct Phone {
    rig: Rig,
    athlete: Athlete,
    github: GitHubStandin,
    /// The last event, to run it again.
    last: (&'static str, Value),
    /// Everything that was written, in its order.
    transcript: String,
}

impl Phone {
    /// Before the first run.
    fn unused() -> Self {
        let (mut rig, athlete) = rig(&["Run"]);
        let github = rig.in_actions();
        Self { rig, athlete, github, last: ("schedule", json!({})), transcript: String::new() }
    }

    fn new() -> Self {
        let mut phone = Self::unused();
        phone.schedule();
        phone
    }

    /// With this week planned by the coach, and the loop off.
    fn planned() -> Self {
        let mut phone = Self::new();
        for words in [ANSWERS, "no", "plan my week", "yes"] {
            phone.say(words);
        }
        phone
    }

    #[track_caller]
    fn issue(&self) -> Issue {
        let mut issues = self.github.coach_issues();
        issues.retain(|issue| !issue.closed);
        assert_eq!(issues.len(), 1, "{issues:#?}");
        issues.remove(0)
    }

    /// Gives the comments that the run has added.
    #[track_caller]
    fn run(&mut self, name: &'static str, event: Value) -> String {
        let count = |it: &Self| it.github.coach_issues().first().map_or(0, |it| it.comments.len());
        let before = count(self);
        self.rig.wait_minutes(2);
        self.rig.dispatch(name, event.clone()).0.succeeded();
        self.last = (name, event);
        let added = self.issue().comments[before..]
            .iter()
            .map(|it| it.split_once('\n').unwrap().1)
            .collect::<Vec<_>>()
            .join("\n--- another comment\n");
        self.transcript += &format!("{added}\n");
        added
    }

    #[track_caller]
    fn schedule(&mut self) -> String {
        self.transcript += "=== a scheduled run\n";
        self.run("schedule", json!({}))
    }

    #[track_caller]
    fn again(&mut self) -> String {
        self.run(self.last.0, self.last.1.clone())
    }

    fn event(&self, action: &str) -> Value {
        let (issue, bot) = (self.issue(), json!({"login": "github-actions[bot]", "type": "Bot"}));
        json!({"action": action, "sender": {"login": LOGIN, "type": "User"}, "issue": {"number": issue.number,
            "title": issue.title, "state": "open", "body": issue.body, "user": bot, "updated_at": self.rig.now}})
    }

    #[track_caller]
    fn say(&mut self, words: &str) -> String {
        self.transcript += &format!("=== {}\n", words.lines().next().unwrap());
        let mut event = self.event("created");
        event["comment"] = json!({"id": self.transcript.len(), "user": event["sender"], "body": words, "updated_at": self.rig.now});
        self.run("issue_comment", event)
    }

    /// Ticks the box in the issue's body, or else in the newest comment that has it.
    #[track_caller]
    fn tick(&mut self, label: &str) -> String {
        self.transcript += &format!("=== ticks {label}\n");
        let (issue, mut event, empty) =
            (self.issue(), self.event("edited"), format!("- [ ] {label}"));
        let ticked = |text: &str| text.replace(&empty, &format!("- [x] {label}"));
        if issue.body.contains(&empty) {
            self.github.edit_issue(issue.number, |it| it.body = ticked(&issue.body));
            (event["issue"]["body"], event["changes"]) =
                (json!(ticked(&issue.body)), json!({"body": {"from": issue.body}}));
            return self.run("issues", event);
        }
        let at = issue
            .comments
            .iter()
            .rposition(|it| it.contains(&empty))
            .unwrap_or_else(|| panic!("{issue:#?}"));
        let comment = &issue.comments[at];
        event["comment"] = json!({"id": at, "user": event["issue"]["user"], "body": ticked(comment), "updated_at": self.rig.now});
        event["changes"] = json!({"body": {"from": comment}});
        self.run("issue_comment", event)
    }

    /// Each workout from 10 March on, as its day of the month and its name.
    fn calendar(&self) -> Vec<(u32, String)> {
        let entry = |event: &Value| {
            (day_of(event)[8..].parse().unwrap(), event["name"].as_str().unwrap().to_owned())
        };
        workouts(&self.rig, "2026-03-10", "2026-03-31")
            .iter()
            .map(|(event, _)| entry(event))
            .collect()
    }

    fn days(&self) -> Vec<u32> {
        self.calendar().into_iter().map(|(day, _)| day).collect()
    }

    fn file(&self, path: &str) -> String {
        String::from_utf8(self.github.file(path).unwrap_or_default()).unwrap()
    }

    fn wake(&mut self, day: &str) {
        self.rig.now = format!("{day}T06:30:00Z").parse().unwrap();
        self.rig.service.account(|account| self.athlete.wake(account, crate::rig::date(day)));
    }
}

#[track_caller]
fn has(text: &str, words: &[&str]) {
    assert!(words.iter().all(|it| text.contains(it)), "expected {words:?} in:\n{text}");
}

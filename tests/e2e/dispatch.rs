//! `feedzone dispatch`, as the action runs it.

use feedzone_standins::github::{GitHubStandin, Options, REPOSITORY};
use serde_json::{Value, json};

use crate::rig::{Ran, Rig, bare_account};

impl Rig {
    /// With the variables of a workflow run in the stand-in's repository.
    pub(crate) fn in_actions(&mut self) -> GitHubStandin {
        let github = self.use_github(Options::default());
        self.variables.remove("FEEDZONE_STORE");
        self.set("GITHUB_REPOSITORY", REPOSITORY);
        self.set("GITHUB_EVENT_PATH", "event.json");
        self.set("GITHUB_STEP_SUMMARY", "summary.md");
        github
    }

    /// Gives the run and its job summary.
    pub(crate) fn dispatch(&mut self, event: &str, payload: Value) -> (Ran, String) {
        self.set("GITHUB_EVENT_NAME", event);
        self.write("event.json", payload.to_string());
        self.write("summary.md", "");
        (self.run(&["dispatch"]), std::fs::read_to_string(self.path("summary.md")).unwrap())
    }
}

#[test]
fn each_trigger_syncs_the_workflows_repository() {
    for (event, payload) in [
        ("schedule", json!({"schedule": "17 5-22 * * *"})),
        ("workflow_dispatch", json!({"inputs": null})),
        (
            "workflow_dispatch",
            json!({"inputs": {"command": "", "workouts": " ", "confirm": "false"}}),
        ),
        ("repository_dispatch", json!({"action": "any", "client_payload": {"command": "sync"}})),
    ] {
        let mut rig = Rig::with(bare_account());
        let github = rig.in_actions();
        let (ran, summary) = rig.dispatch(event, payload);
        ran.succeeded();
        assert_eq!(github.commit_count(), 2);
        assert!(
            summary.contains("Tuesday 10 March 2026") && summary.contains("latest.json"),
            "{summary}"
        );
    }
}

#[test]
fn a_failure_fails_the_job_and_is_in_its_summary() {
    let mut rig = Rig::with(bare_account());
    let _github = rig.in_actions();
    rig.dispatch("workflow_dispatch", json!({"inputs": {"command": "snyc"}})).0.says(2, &["snyc"]);
    rig.set("INTERVALS_KEY", "");
    let (ran, summary) = rig.dispatch("schedule", json!({}));
    ran.says(2, &["INTERVALS_KEY"]);
    assert!(
        summary.contains("INTERVALS_KEY is not set") && summary.contains("repository secret"),
        "{summary}"
    );
    Rig::with(bare_account()).run(&["dispatch"]).says(2, &["GITHUB_EVENT_NAME", "feedzone sync"]);
}

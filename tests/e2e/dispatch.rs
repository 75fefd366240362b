//! `feedzone dispatch`, as the action runs it.

use serde_json::{Value, json};

use crate::rig::{Rig, bare_account};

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

#[test]
fn inputs_act_as_flags_and_stay_data() {
    let mut rig = Rig::with(crate::writes::account());
    let _github = rig.in_actions();
    let mut manual = |code: i32, inputs: Value| {
        let (ran, summary) = rig.dispatch("workflow_dispatch", json!({"inputs": inputs}));
        assert!(!ran.stdout.contains("##[") && !ran.stdout.contains("\n::"), "{ran:?}");
        assert!(summary.contains("## feedzone") && !summary.contains("\"success\""), "{summary}");
        ran.says(code, &[]).json()
    };
    let note = "$(id) `x` \"it's\"\n::error::a ##[error]b";
    let both = json!({"command": "annotate", "activity_id": "i9", "event_id": "1", "message": note,
        "chat": "false", "confirm": "true", "ftp": ""});
    let result = manual(0, both);
    assert_eq!(
        (&result["target"], &result["message"]),
        (&json!("activity_description"), &json!(note))
    );
    let workouts = r#"[{"name": "Tom's", "date": "2026-03-12"}]"#;
    assert_eq!(manual(0, json!({"workouts": workouts, "confirm": "false"}))["mode"], "preview");
    assert_eq!(manual(0, json!({"command": "list", "newest": "+1", "oldest": ""}))["count"], 1);
    let ftp = manual(0, json!({"command": "set-threshold", "sport": "cycling", "ftp": "260"}));
    assert_eq!(ftp["changes"], json!({"ftp": {"from": 250, "to": 260}}));
    let moved = manual(0, json!({"command": "move", "event_id": "1", "date": "2026-03-13"}));
    assert_eq!(moved["to_date"], "2026-03-13");
    for (inputs, words) in [
        (json!({"command": "move", "event_id": "1"}), "`date` is missing"),
        (json!({"command": "push"}), "`workouts` is missing"),
        (json!({"command": "delete", "event_id": "one"}), "an integer"),
        (json!({"command": "delete", "event_id": "1", "confirm": "yes"}), "true or false"),
        (json!({"command": "set-threshold", "sport": "Ride", "ftp": "lots"}), "whole number"),
    ] {
        assert!(manual(1, inputs)["error"].as_str().unwrap().contains(words), "{words}");
    }
    assert_eq!(rig.calendar().len(), 3);
}

#[test]
fn a_repository_dispatch_takes_lists_numbers_and_booleans() {
    let mut rig = Rig::with(crate::writes::account());
    let github = rig.in_actions();
    for payload in [
        json!({"workouts": [{"name": "Easy", "date": "2026-03-12"}], "confirm": true}),
        json!({"command": "delete", "event_id": 1, "confirm": true}),
        json!({"command": "apply", "workouts": {"action": "delete", "event_id": 3}, "confirm": true}),
    ] {
        let (ran, _) = rig.dispatch("repository_dispatch", json!({"client_payload": payload}));
        assert_eq!(ran.succeeded().json()["outcome"], "applied");
    }
    assert_eq!(rig.calendar(), ["03-12 Easy", "03-15 Spring 10K"]);
    assert!(String::from_utf8(github.file("latest.json").unwrap()).unwrap().contains("\"Easy\""));
}

#[test]
fn the_short_form_carries_a_request_in_its_details() {
    let mut rig = Rig::with(crate::writes::account());
    let _github = rig.in_actions();
    let mut manual = |command: &str, details: &str, confirm: bool| {
        let inputs = json!({"command": command, "details": details, "confirm": confirm});
        rig.dispatch("workflow_dispatch", json!({"inputs": inputs})).0
    };
    let request = r#"[{"name": "Easy", "date": "2026-03-12"}]"#;
    manual("", request, true).says(2, &["`details` is filled in", "Nothing was done"]);
    assert_eq!(manual("Apply ", request, false).succeeded().json()["mode"], "preview");
    assert_eq!(manual("apply", request, true).succeeded().json()["outcome"], "applied");
    assert!(manual("move", "Easy", false).says(1, &[]).stdout.contains("push-workout.yml"));
    manual("connect garmin", "soon", false).says(2, &["is not a date"]);
    assert!(rig.calendar().contains(&"03-12 Easy".to_owned()));
}

#[test]
fn doctor_can_be_run_from_a_phone() {
    let mut rig = Rig::with(bare_account());
    let github = rig.in_actions();
    let (ran, summary) =
        rig.dispatch("workflow_dispatch", json!({"inputs": {"command": "doctor"}}));
    ran.succeeded();
    assert!(summary.contains("The key works") && github.commit_count() == 1, "{summary}");
}

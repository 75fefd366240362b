//! Requests as chats and phones write them, and the limit on their size.

use serde_json::json;

use super::{account, assert_says, ride, rig};
use crate::rig::Rig;
use crate::serve::post_form;

#[test]
fn any_case_and_numbers_as_text_give_the_same_plan_as_clean_input() {
    let clean = json!([
        {"date": "2026-03-12", "name": "Spin", "type": "VirtualRide", "target": "POWER",
            "duration_minutes": 45, "tss": 37.5, "indoor": true},
        {"date": "2026-03-13", "name": "Off", "category": "HOLIDAY"},
        {"date": "2026-03-14", "name": "Race", "category": "RACE_B", "indoor": false},
        {"action": "set_threshold", "sport": "VirtualRide", "ftp": 260},
        {"action": "set_threshold", "sport": "Run", "threshold_pace": 4.2},
        {"action": "wellness", "date": "2026-03-10", "weight_kg": 70.5, "sleep_hours": 7.5, "mood": 2},
    ]);
    let typed = r#"[
        {"Date": "2026-03-12", "Name": "Spin", "type": "virtual ride", "target": "power",
            "duration_minutes": "45", "tss": " 37,5 ", "indoor": "True"},
        {"date": "2026-03-13", "name": "Off", "category": "holiday"},
        {"date": "2026-03-14", "name": "Race", "category": "Race B", "indoor": "no"},
        {"Action": "Set-Threshold", "sport": "virtualride", "ftp": "260"},
        {"action": "set_threshold", "sport": "RUN", "threshold_pace": "4,2"},
        {"action": "Wellness", "date": "2026-03-10", "weight_kg": "70,5", "sleep_hours": 7,5, "mood": "2"}
    ]"#;
    let rig = rig();
    let plans = [clean.to_string(), typed.to_owned()].map(|text| {
        rig.write("request.json", text);
        rig.call(0, "apply|request.json|--json")
    });
    assert_eq!((&plans[0], &plans[0]["count"]), (&plans[1], &json!(6)));

    let doubtful = json!({"date": "2026-03-12", "name": "Spin", "tss": "1,200"});
    assert_says(&rig.apply(1, &doubtful)["error"], &["1,200", "a number"]);
}

#[test]
fn flags_take_any_case_and_a_decimal_comma() {
    let push = |flags: &str| {
        rig().call(0, &format!("push|--name|Spin|--date|2026-03-12|{flags}"))["preview"].take()
    };
    assert_eq!(
        push("--type|run|--target|pace|--category|workout|--duration|45,5|--tss|30,5"),
        push("--type|Run|--target|PACE|--duration|45.5|--tss|30.5")
    );
    assert_eq!(rig().call(0, "list|--category|race_a")["count"], 1);

    let rig = Rig::new().synced();
    for command in ["week", "block"] {
        let plan =
            |hours| rig.run(&["coach", command, "--hours", hours, "--json"]).succeeded().stdout;
        assert_eq!(plan("6,5"), plan("6.5"));
    }
}

#[test]
fn a_request_past_the_limit_is_refused_before_the_calendar_is_read() {
    let request = |count: usize| {
        json!((0..count).map(|at| ride("2026-03-12", &format!("R{at}"))).collect::<Vec<_>>())
    };
    let mut rig = Rig::with(account()).with_tokens().synced();
    let too_many = request(1001);
    assert_says(&rig.apply(1, &too_many)["error"], &["limit of 1000 items", "Split"]);
    let site = rig.serve();
    let page = post_form(&site.at("propose"), "request", &too_many.to_string());
    assert_says(page.body(), &["limit of 1000 items"]);
    let _github = rig.in_actions();
    let inputs = json!({"command": "apply", "workouts": too_many});
    let (ran, _) = rig.dispatch("workflow_dispatch", json!({"inputs": inputs}));
    assert_says(ran.says(1, &[]).stdout, &["limit of 1000 items"]);
    assert!(rig.service.take_requests().is_empty());
}

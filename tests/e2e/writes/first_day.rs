//! What the live service may do otherwise than its description says.

use feedzone_standins::intervals::Fault;
use serde_json::json;

use super::{assert_has, assert_says, ride, rig};
use crate::rig::{ALWAYS, Rig};

#[test]
fn an_entry_whose_id_is_known_is_updated_by_it() {
    let rig = rig();
    rig.apply(0, &json!([ride("2026-03-12", "Easy")]));
    let id = rig.event("Easy")["id"].clone();
    rig.writes();
    let longer = json!({"date": "2026-03-12", "name": "Easy", "description": "- 50m 70%"});
    rig.apply(0, &json!([longer, ride("2026-03-13", "New")]));
    let (routes, bodies): (Vec<_>, Vec<_>) = rig.writes().into_iter().unzip();
    let by_id = format!("PUT /athlete/0/events/{id}");
    assert_eq!(routes, ["POST /athlete/0/events/bulk?upsert=true", &by_id]);
    assert_eq!(bodies[0].as_array().unwrap().len(), 1);
    assert_has(&rig.event("Easy"), json!({"id": id, "moving_time": 3000}));
    assert_eq!(rig.calendar().iter().filter(|line| line.ends_with("Easy")).count(), 1);
}

#[test]
fn doubtful_forms_are_sent_as_those_that_are_known_to_work() {
    let rig = rig();
    let swim = "Pool length: 25m\n\n8x\n  - 100mtr 90 - 95% Pace\n  - Rest 20s";
    rig.apply(
        0,
        &json!([{"date": "2026-03-12", "name": "Pool", "type": "Swim", "description": swim}]),
    );
    assert_eq!(
        rig.event("Pool")["description"],
        "Pool length: 25m\n\n8x\n- 100mtr 90-95% Pace\n- Rest 20s intensity=rest"
    );
}

#[test]
fn a_block_by_cloudflare_is_no_refused_key() {
    let bodies = [
        "error code: 1010",
        "<!DOCTYPE html><title>Just a moment...</title>Your IP: 192.0.2.7",
        r#"{"status": 403, "error_code": 1010, "cloudflare_error": true}"#,
    ];
    for body in bodies {
        let rig = Rig::with(super::account());
        rig.service.add_fault("GET", Fault::Blocked(body), ALWAYS);
        let said = rig.run(&["sync"]).says(1, &["Cloudflare", "403", "another network"]).stderr;
        assert!(!said.contains("INTERVALS_KEY") && !said.contains("192.0.2.7"), "{said}");
    }
    let rig = rig();
    rig.service.add_fault("POST", Fault::Blocked(bodies[0]), 1);
    let result = rig.apply(1, &json!([ride("2026-03-12", "Easy")]));
    assert_says(&result, &["not_applied", "Cloudflare", "leave it as it is"]);
}

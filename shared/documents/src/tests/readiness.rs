use serde_json::{Value, json};

use crate::testing::{Case, Published, check};

/// Today's record after a usual month.
fn morning(hrv: f64, resting_hr: f64, sleep_hours: f64) -> Case {
    let mut case = Case::new().mornings(&[(60.0, 50.0); 30]);
    case.wellness.pop();
    case.wellness(
        0,
        json!({"hrv": hrv, "resting_hr": resting_hr, "sleep_secs": sleep_hours * 3600.0}),
    )
}

fn decision(case: &Case) -> Value {
    case.latest()["readiness_decision"].take()
}

#[test]
fn the_signals_are_section_11s_and_the_conclusion_is_the_verdict() {
    // 52 is 11.7% under the 7-day mean of 58.9, which two ambers would make a `modify` of.
    let expected = json!({"recommendation": "go", "verdict": "go", "priority": 3, "modification": null,
        "signals": {"hrv": {"status": "amber", "delta_pct": -11.7}, "sleep": {"status": "amber"}},
        "signal_summary": {"amber": 2}});
    check(&decision(&morning(52.0, 50.0, 6.0)), expected);
    let skip = json!({"recommendation": "skip", "priority": 0, "alarm_refs": ["recovery_index"]});
    check(&decision(&morning(30.0, 60.0, 8.0)), skip);
    let ill = morning(60.0, 50.0, 8.0).event(0, json!({"category": "SICK"}));
    check(
        &decision(&ill),
        json!({"recommendation": "skip", "priority": 0, "signal_summary": {"red": 0}}),
    );
}

#[test]
fn the_trigger_says_what_to_reduce() {
    let modification = |case: Case| decision(&case)["modification"].take();
    let volume = json!({"intensity": "preserve", "volume": "reduce", "cap_zone": null});
    check(
        &modification(morning(60.0, 50.0, 4.0)),
        json!({"triggers": ["sleep"], "suggested_adjustments": volume}),
    );
    let both = json!({"intensity": "reduce", "volume": "reduce", "cap_zone": "Z2"});
    check(
        &modification(morning(60.0, 60.0, 8.0)),
        json!({"triggers": ["rhr"], "suggested_adjustments": both}),
    );
}

#[test]
fn race_week_keeps_section_11s_context() {
    let case = morning(60.0, 50.0, 4.0).event(7, json!({"category": "RACE_B"}));
    let expected = json!({"recommendation": "modify", "race_week_defers": true, "race_day": false,
        "phase_context": {"amber_threshold": 1, "modifier_applied": "race_week_tightened"}});
    check(&decision(&case), expected);
}

#[test]
fn go_without_data_says_so() {
    let expected = json!({"recommendation": "go", "verdict": "unknown", "data_sufficient": false, "signal_summary": {"unavailable": 6},
        "signals": {"hrv": {"value": null, "reason": "rmssd_missing_sdnn_available"}}});
    check(&decision(&Case::new().wellness(0, json!({"hrv_sdnn": 45}))), expected);
}

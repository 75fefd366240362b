use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::testing::{Case, Published, check};

const USUAL: (f64, f64) = (60.0, 50.0);

/// Today's record beside six usual days.
fn morning(hrv: f64, resting_hr: f64, sleep_hours: f64, tsb: f64) -> Case {
    with_today(Case::new().mornings(&[USUAL; 7]), (hrv, resting_hr), sleep_hours, tsb)
}

fn with_today(mut case: Case, (hrv, resting_hr): (f64, f64), sleep_hours: f64, tsb: f64) -> Case {
    case.wellness.pop();
    let record = json!({"hrv": hrv, "resting_hr": resting_hr, "sleep_secs": sleep_hours * 3600.0,
        "ctl": 60, "atl": 60.0 - tsb});
    case.wellness(0, record)
}

fn decision(case: &Case) -> Value {
    case.latest()["readiness_decision"].take()
}

#[track_caller]
fn check_answer(case: &Case, recommendation: &str, priority: u8, triggers: &[&str]) {
    let decision = decision(case);
    let modification =
        if triggers.is_empty() { json!(null) } else { json!({"triggers": triggers}) };
    check(
        &decision,
        json!({"recommendation": recommendation, "priority": priority, "modification": modification}),
    );
    assert!(decision["reason"].as_str().unwrap().starts_with(&format!("P{priority} ")));
}

#[test]
fn the_first_rung_that_holds_decides() {
    check_answer(&morning(60.0, 50.0, 7.0, -15.0), "go", 3, &[]);
    check_answer(&morning(60.0, 50.0, 6.0, 0.0), "go", 3, &[]);
    check_answer(&morning(60.0, 50.0, 6.0, -15.01), "modify", 2, &["sleep", "tsb"]);
    check_answer(&morning(52.0, 50.0, 4.0, 0.0), "modify", 2, &["sleep", "hrv"]);
    check_answer(&morning(45.0, 50.0, 4.0, 0.0), "skip", 2, &[]);
    check_answer(&morning(52.0, 50.0, 8.0, -27.0), "modify", 1, &["hrv", "tsb"]);
    check_answer(&morning(45.0, 50.0, 4.0, -27.0), "skip", 1, &[]);
    check_answer(&morning(52.0, 50.0, 8.0, -30.01), "skip", 1, &[]);
    check_answer(&morning(30.0, 50.0, 8.0, 0.0), "skip", 0, &[]);
}

#[test]
fn the_trigger_says_what_to_reduce() {
    let adjust = |case: Case| decision(&case)["modification"]["suggested_adjustments"].take();
    check(
        &adjust(morning(60.0, 50.0, 4.0, 0.0)),
        json!({"intensity": "preserve", "volume": "reduce", "cap_zone": null}),
    );
    check(
        &adjust(morning(60.0, 57.0, 8.0, 0.0)),
        json!({"intensity": "reduce", "volume": "preserve"}),
    );
    check(
        &adjust(spike(morning(60.0, 50.0, 8.0, 0.0), -1)),
        json!({"volume": "reduce", "cap_zone": "Z2"}),
    );
}

fn spike(case: Case, day: i64) -> Case {
    case.activity(-25, json!({"load": 100})).activity(day, json!({"load": 100}))
}

#[test]
fn a_load_spike_stops_training_only_when_the_body_agrees() {
    check_answer(&spike(morning(60.0, 50.0, 8.0, -20.0), -1), "modify", 2, &["acwr", "tsb"]);
    check_answer(&spike(morning(60.0, 50.0, 6.0, 0.0), -1), "skip", 1, &[]);
    // Today's own training is not held against it.
    check_answer(&spike(morning(60.0, 50.0, 6.0, 0.0), 0), "go", 3, &[]);
}

#[test]
fn race_week_tightens_the_threshold() {
    let case = morning(60.0, 50.0, 6.0, 0.0).event(7, json!({"category": "RACE_B"}));
    let expected = json!({"recommendation": "modify", "race_week_defers": true, "race_day": false,
        "phase_context": {"amber_threshold": 1, "modifier_applied": "race_week_tightened"}});
    check(&decision(&case), expected);
}

#[test]
fn go_without_data_says_so() {
    let expected = json!({"recommendation": "go", "data_sufficient": false, "signal_summary": {"unavailable": 6},
        "signals": {"hrv": {"value": null, "reason": "rmssd_missing_sdnn_available"}}});
    check(&decision(&Case::new().wellness(0, json!({"hrv_sdnn": 45}))), expected);
}

/// Baselines include today, and earlier days are judged against them.
#[test]
fn a_worse_morning_can_move_the_baseline_out_from_under_a_streak() {
    let week = |today| {
        let hrv = [70.0, 70.0, 70.0, 70.0, 48.0, 48.0, today];
        decision(&Case::new().mornings(&hrv.map(|hrv| (hrv, 50.0))))
    };
    // 48 is 20.8% under a baseline of 60.6, but only 19.9% under one of 59.9.
    check(&week(48.0), json!({"recommendation": "skip", "priority": 0, "alarm_refs": ["hrv"]}));
    check(&week(43.0), json!({"recommendation": "modify", "priority": 2}));
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..Config::default() })]

    /// Readings are whole and valid. The one exception is the moved baseline of the test above.
    #[test]
    fn worse_recovery_never_gives_a_softer_answer(
        before in prop::collection::vec((45..80_u8, 46..56_u8), 2..=6),
        today in (40..80_u8, 46..58_u8, 4.0..9.0),
        worse in (0..20_u8, 0..6_u8, 0.0..3.0),
        tsb in -35.0..10.0,
        yesterdays_load in 0..200_u32,
        days_to_race in 0..60_i64,
    ) {
        let mornings: Vec<_> = before.iter().map(|&(hrv, rhr)| (hrv.into(), rhr.into())).chain([USUAL]).collect();
        let athlete = Case::new()
            .mornings(&mornings)
            .activity(-25, json!({"load": 300}))
            .loads(&[yesterdays_load, 0])
            .event(days_to_race, json!({"category": "RACE_A"}));
        let analyse = |hrv: u8, rhr: u8, sleep| {
            with_today(athlete.clone(), (hrv.into(), rhr.into()), sleep, tsb).documents().latest
        };
        let better = analyse(today.0, today.1, today.2);
        let worse = analyse(today.0 - worse.0, today.1 + worse.1, today.2 - worse.2);

        let streak_was_cut = better.alerts.iter().any(|before| {
            let after = worse.alerts.iter().find(|after| after.metric == before.metric);
            before.persistence_days > Some(1) && after.and_then(|after| after.persistence_days) < before.persistence_days
        });
        prop_assume!(!streak_was_cut);
        let (better, worse) = (better.readiness_decision, worse.readiness_decision);
        prop_assert!(worse.recommendation >= better.recommendation, "{} then {}", better.reason, worse.reason);
        prop_assert!(worse.priority <= better.priority, "{} then {}", better.reason, worse.reason);
    }
}

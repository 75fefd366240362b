use serde_json::json;

use crate::testing::{Case, Published, check};

const USUAL: (f64, f64) = (70.0, 50.0);

#[test]
fn a_date_without_a_record_ends_a_streak() {
    let days = [(-6, 90), (-5, 90), (-4, 90), (-3, 40), (-2, 40), (0, 40)];
    let gap =
        days.iter().fold(Case::new(), |case, (day, hrv)| case.wellness(*day, json!({"hrv": hrv})));
    check(
        &gap.latest()["alerts"],
        json!([{"metric": "hrv", "severity": "warning", "persistence_days": 1}]),
    );
    let unbroken = gap.wellness(-1, json!({"hrv": 40}));
    check(
        &unbroken.latest()["alerts"],
        json!([{"severity": "alarm", "persistence_days": 4, "tier": 1}]),
    );
}

#[test]
fn signal_alert_and_streak_judge_one_rounded_change() {
    // 40.02 is 19.96% under a baseline of 50.
    let latest = Case::new().mornings(&[(55.0, 50.0), (55.0, 50.0), (40.02, 50.0)]).latest();
    let expected = json!([{"metric": "hrv", "value": 40, "severity": "warning", "persistence_days": 1,
        "threshold": "↓>20% vs baseline (50.0)", "scope": "<absent>"}]);
    check(&latest["alerts"], expected);
    check(
        &latest["readiness_decision"]["signals"]["hrv"],
        json!({"status": "red", "delta_pct": -20}),
    );
}

#[test]
fn a_raised_resting_heart_rate_warns() {
    let latest = Case::new().mornings(&[USUAL, USUAL, (70.0, 57.5)]).latest();
    check(
        &latest["alerts"],
        json!([{"metric": "rhr", "value": 57.5, "threshold": "↑≥5bpm vs baseline (52.5)"}]),
    );
}

#[test]
fn a_low_recovery_index_counts_its_days() {
    // 39 over a baseline of 60.
    let (high, low) = ((75.75, 50.0), (39.0, 50.0));
    let latest = Case::new().mornings(&[high, high, high, high, low, low, low]).latest();
    let expected = json!([{"metric": "hrv", "severity": "alarm"},
        {"metric": "recovery_index", "value": 0.65, "severity": "warning", "threshold": 0.7, "persistence_days": 3}]);
    check(&latest["alerts"], expected);
}

#[test]
fn load_alerts_are_sorted_by_severity() {
    // 3 x 700 before a week of 1010: the ratio is 1.30.
    let week = [150, 140, 150, 140, 150, 140, 140];
    let case = Case::new().activity(-27, json!({"load": 2100})).loads(&week);
    let expected = json!([
        {"metric": "monotony", "severity": "alarm", "threshold": 2.5, "tier": 2},
        {"metric": "strain", "severity": "alarm", "threshold": 3500},
        {"metric": "acwr", "value": 1.3, "severity": "warning", "threshold": "1.3",
            "scope": "live_retrospective", "readiness_eligible": false},
    ]);
    check(&case.latest()["alerts"], expected);
}

#[test]
fn monotony_in_a_light_week_is_only_information() {
    let case = Case::new().activity(-27, json!({"load": 900})).loads(&[20, 30, 20, 30, 20, 30, 20]);
    let alerts = case.latest()["alerts"].take();
    check(&alerts, json!([{"metric": "monotony", "severity": "info"}]));
    // A weekly average of 1070 / 4.
    assert!(
        alerts[0]["context"]
            .as_str()
            .unwrap()
            .contains("170 is 36% under the weekly average of 268")
    );
}

#[test]
fn a_decline_in_durability_is_judged_at_two_decimals() {
    let alerts = |this_week: f64, before: f64| {
        let rides = [0, -1, -2]
            .map(|day| (day, this_week))
            .into_iter()
            .chain([-10, -11, -12].map(|day| (day, before)));
        let ride =
            |drift| json!({"decoupling": drift, "variability_index": 1.02, "moving_time": 7200});
        rides.fold(Case::new(), |case, (day, drift)| case.activity(day, ride(drift))).latest()["alerts"].take()
    };
    // In floating point, 4.4 - 2.4 is a little over 2.
    check(&alerts(4.4, 0.4), json!([]));
    check(
        &alerts(4.5, 0.4),
        json!([{"metric": "durability", "value": 4.5, "severity": "warning", "tier": 3}]),
    );
    check(
        &alerts(6.0, 6.0),
        json!([{"value": 6, "severity": "alarm"}, {"value": 3, "severity": "warning"}]),
    );
}

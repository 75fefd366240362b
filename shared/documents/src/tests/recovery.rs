use serde_json::json;

use crate::testing::{Case, Published, check};

#[test]
fn no_older_record_stands_in_for_today() {
    let reading = json!({"hrv": 60, "resting_hr": 50, "sleep_secs": 28800});
    let latest =
        (-5..=-2).fold(Case::new(), |case, day| case.wellness(day, reading.clone())).latest();
    let expected = json!({"latest_hrv": null, "latest_rhr": null, "recovery_index": null,
        "recovery_index_yesterday": null, "hrv_baseline_7d": 60, "rhr_baseline_28d": 50});
    check(&latest["derived_metrics"], expected);
    check(&latest["readiness_decision"]["signals"]["sleep"], json!({"status": "unavailable"}));
}

#[test]
fn a_baseline_needs_three_valid_readings() {
    let one = Case::new().wellness(0, json!({"hrv": 30, "resting_hr": 70}));
    let expected = json!({"latest_hrv": 30, "hrv_baseline_7d": null, "recovery_index": null});
    check(&one.latest()["derived_metrics"], expected);

    let three = one
        .wellness(-1, json!({"hrv": 60, "resting_hr": 55}))
        .wellness(-2, json!({"hrv": 60, "resting_hr": 55}))
        .wellness(-3, json!({"hrv": 255, "resting_hr": 0}));
    // (30 / 50) / (70 / 60) and (60 / 50) / (55 / 60).
    let expected = json!({"hrv_baseline_7d": 50, "rhr_baseline_7d": 60, "recovery_index": 0.51,
        "recovery_index_yesterday": 1.31, "data_quality": {"hrv_data_points": 3, "rhr_data_points": 3}});
    check(&three.latest()["derived_metrics"], expected);
}

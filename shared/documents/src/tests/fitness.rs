use feedzone_analysis::training::fitness::*;
use serde_json::{Value, json};

use crate::testing::{Case, Published, check};

fn fitness(case: &Case) -> Value {
    case.latest()["current_status"]["fitness"].take()
}

#[test]
fn planned_load_is_not_counted_as_done() {
    let planned = Case::new()
        .wellness(-7, json!({"ctl": 47}))
        .wellness(-1, json!({"ctl": 50, "atl": 60}))
        .wellness(0, json!({"ctl": 51.18, "atl": 65.32, "ramp_rate": 4.18}))
        .event(0, json!({"load": 100}));
    check(&fitness(&planned), json!({"ctl": 48.82, "atl": 52.01, "tsb": -3.19, "ramp_rate": 1.82}));
    let row = json!({"ctl": 48.82, "atl": 52.01, "tsb": -3.2});
    check(&planned.history()["daily_90d"][89], row);

    let unplanned = planned.clone().activity(0, json!({"load": 40}));
    check(&fitness(&unplanned), json!({"ctl": 49.76, "atl": 57.34}));
    let done = planned.activity(0, json!({"load": 100, "paired_event_id": 1}));
    check(&fitness(&done), json!({"ctl": 51.18, "atl": 65.32, "tsb": -14.14, "ramp_rate": 4.18}));
}

#[test]
fn zero_is_a_value_and_the_source_is_the_true_one() {
    let zeros = fitness(&Case::new().wellness(0, json!({"ctl": 0, "atl": 0, "ramp_rate": 0})));
    check(&zeros, json!({"ctl": 0, "atl": 0, "tsb": 0, "ramp_rate": 0}));
    assert!(zeros["fitness_source"].as_str().unwrap().starts_with("From the Intervals.icu API"));

    let no_record = fitness(&Case::new().wellness(-1, json!({"ctl": 50})));
    check(&no_record, json!({"ctl": 48.82, "atl": null, "tsb": null, "ramp_rate": null}));
    assert!(no_record["fitness_source"].as_str().unwrap().starts_with("Worked out"));
}

#[test]
#[ignore = "needs ../shared"]
fn the_model_reproduces_a_recorded_athlete() {
    let path = "../../../shared/real/responses/athlete-a/wellness.json";
    let bytes = std::fs::read(std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap();
    let records: Vec<Value> = serde_json::from_slice(&bytes).unwrap();
    assert!(records.len() > 365);
    for (key, load, days) in [("ctl", "ctlLoad", CTL_DAYS), ("atl", "atlLoad", ATL_DAYS)] {
        let mut value = records[0][key].as_f64().unwrap();
        let mut largest_error = 0.0_f64;
        for record in &records[1..] {
            value = step(value, record[load].as_f64().unwrap(), days);
            largest_error = largest_error.max((value - record[key].as_f64().unwrap()).abs());
        }
        eprintln!("{key}: largest error {largest_error:.6} over {} days", records.len());
        assert!(largest_error < 0.01, "{key} is off by {largest_error}");
    }
}

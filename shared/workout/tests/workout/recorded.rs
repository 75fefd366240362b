//! Agreement with what Intervals.icu made of real texts. The recordings are other people's, and
//! are not part of the project.

use std::path::Path;

use feedzone_model::Thresholds;
use feedzone_workout::{Checked, Context, check};
use serde_json::Value;

fn recorded(name: &str) -> Value {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/real/workouts");
    serde_json::from_slice(&std::fs::read(path.join(name)).unwrap()).unwrap()
}

fn with_ftp(ftp: &Value) -> Context {
    let thresholds = Thresholds { ftp: ftp.as_f64(), ..Thresholds::default() };
    Context { thresholds, ..Context::default() }
}

/// Without resolved values, which start with `_`, and the zero distance that some repeats have.
fn bare(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(bare).collect(),
        Value::Object(fields) => (fields.iter())
            .filter(|(key, value)| !(key.starts_with('_') || *key == "distance" && **value == 0.0))
            .map(|(key, value)| (key.clone(), bare(value)))
            .collect(),
        Value::Number(number) => number.as_f64().into(),
        other => other.clone(),
    }
}

#[track_caller]
fn same_steps(record: &Value, context: Context) -> Checked {
    let context = Context { sport: record["type"].as_str().unwrap_or("Ride").into(), ..context };
    let text = record["description"].as_str().unwrap();
    let checked = check(text, &context);
    let steps = serde_json::to_value(checked.workout.document(&context)).unwrap();
    assert_eq!(bare(&steps), bare(&record["workout_doc"]["steps"]), "{text}");
    if let Some(seconds) = record["workout_doc"]["duration"].as_u64() {
        assert_eq!(u64::from(checked.estimate.moving_time.unwrap_or(0)), seconds, "{text}");
    }
    checked
}

#[test]
#[ignore = "needs ../shared"]
fn rides_have_the_servers_steps_time_and_load() {
    let pairs = recorded("cycling-pairs.json");
    assert!(!pairs.as_array().unwrap().is_empty());
    for pair in pairs.as_array().unwrap() {
        let checked = same_steps(pair, with_ftp(&pair["ftp_used"]));
        let load = checked.estimate.load.unwrap_or(0.0);
        let error = (load - pair["icu_training_load"].as_f64().unwrap_or(0.0)).abs();
        // An event can have a time of its own, and the server's load is then for that time.
        let same_time = pair["moving_time"] == pair["workout_doc"]["duration"];
        assert!(error <= if same_time { 0.0 } else { 1.0 }, "{load}: {}", checked.text);
        assert!(!checked.has_errors(), "{:?}", checked.problems);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn power_heart_rate_and_pace_events_agree() {
    let events = recorded("events-resolved.json");
    for event in events.as_array().unwrap().iter().filter(|event| event["description"] != "") {
        let document = &event["workout_doc"];
        let mut context = with_ftp(&document["ftp"]);
        context.thresholds.lthr = document["lthr"].as_f64();
        context.thresholds.threshold_pace = document["threshold_pace"].as_f64();
        let checked = same_steps(event, context);
        let error = checked.estimate.load.unwrap() - event["icu_training_load"].as_f64().unwrap();
        let metres = checked.estimate.distance.unwrap_or(0.0) - event["distance"].as_f64().unwrap();
        eprintln!("{}: load is out by {error}, distance by {metres:.1} m", document["target"]);
        // The recording lacks that athlete's zones, resting and maximum heart rate.
        assert!(error.abs() <= if document["target"] == "HR" { 3.0 } else { 0.0 });
        assert!(metres.abs() < 1.0 && checked.problems.is_empty(), "{:?}", checked.problems);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn headings_and_indents_are_read_as_the_server_reads_them() {
    let headings = recorded("headings-and-repeat.json");
    let checked = same_steps(&headings, Context::default());
    assert_eq!(checked.estimate.moving_time.map(u64::from), headings["moving_time"].as_u64());
    assert_eq!(checked.estimate.load, headings["icu_training_load"].as_f64());

    let indented = recorded("mixed-targets-indented.json");
    assert!(same_steps(&indented, Context::default()).has_errors());
}

#[test]
#[ignore = "needs ../shared"]
fn zones_count_at_the_servers_watts() {
    let zones = recorded("zone-watts.json");
    let context = with_ftp(&zones["ftp"]);
    // Ten hours make one watt show in the load.
    let load = |target: &str| check(&format!("- 10h {target}"), &context).estimate.load.unwrap();
    for (target, watts) in zones["average_watts_of_a_60m_step"].as_object().unwrap() {
        assert_eq!(load(target), load(&format!("{watts}w")), "{target}");
    }
}

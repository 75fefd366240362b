//! Planned steps and recorded laps for tests.

use feedzone_model::Interval;
use serde_json::{Value, json};

use super::Case;
use crate::details::workout::WorkoutRecord;

pub fn watts(seconds: u32, watts: u32) -> Value {
    json!({"duration": seconds, "power": {"value": watts, "units": "w"}})
}

/// A warm-up, the reps with 3 minutes after each, and a cool-down.
pub fn plan(count: usize, rep: Value) -> Value {
    json!([watts(600, 150), {"reps": count, "steps": [rep, watts(180, 120)]}, watts(300, 130)])
}

pub fn lap(kind: &str, seconds: u32, watts: u32) -> Value {
    json!({"kind": kind, "elapsed_time": seconds, "average_watts": watts})
}

/// As the service detects them, with the last recovery and the cool-down in one.
pub fn detected(reps: &[Value]) -> Vec<Value> {
    let mut laps = vec![lap("RECOVERY", 600, 150)];
    for rep in reps {
        laps.extend([rep.clone(), lap("RECOVERY", 180, 120)]);
    }
    laps.pop();
    laps.push(lap("RECOVERY", 480, 126));
    laps
}

pub fn athlete() -> Case {
    let ride = json!({"sports": ["Ride", "VirtualRide"], "ftp": 280, "indoor_ftp": 266});
    let run = json!({"sports": ["Run"], "threshold_pace": 4, "lthr": 170, "hr_zones": [135, 150]});
    Case::new().profile(json!({"sport_settings": [ride, run]}))
}

/// Adds a finished workout, which is remembered. `steps` is null without a plan.
pub fn with_workout(
    mut case: Case,
    day: i64,
    steps: Value,
    laps: Vec<Value>,
    mut fields: Value,
) -> Case {
    if !steps.is_null() {
        case = case.event(day, json!({"steps": steps}));
        fields["paired_event_id"] = json!(case.events.len());
    }
    case = case.activity(day, fields);
    let intervals: Vec<Interval> = serde_json::from_value(laps.into()).expect("laps");
    let workout =
        case.run(|inputs| WorkoutRecord::of(inputs.athlete, case.activities.last()?, &intervals));
    case.details.memory.extend(workout);
    case
}

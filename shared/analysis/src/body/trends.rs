//! The series that the dashboard draws and no document holds.

use chrono::NaiveDate;
use feedzone_model::Wellness;

use crate::Inputs;
use crate::body::recovery::baseline_on;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Morning {
    pub date: NaiveDate,
    pub reading: Option<f64>,
    /// The 7-day baseline by which readiness judged that morning.
    pub baseline: Option<f64>,
}

/// One for each of the last `days`, oldest first.
pub fn mornings(inputs: &Inputs, days: i64, read: fn(&Wellness) -> Option<f64>) -> Vec<Morning> {
    let morning = |date| Morning {
        date,
        reading: inputs.athlete.wellness_on(date).and_then(read),
        baseline: baseline_on(inputs.athlete, date, read),
    };
    inputs.last(days).dates().map(morning).collect()
}

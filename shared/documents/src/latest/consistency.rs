//! Whether the athlete trained on the days that were planned. Sport and load play no part.

use std::collections::BTreeSet;

use chrono::NaiveDate;
use feedzone_analysis::Inputs;
use feedzone_analysis::numbers::round;
use feedzone_model::{Activity, Category, Event};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Consistency {
    /// The share of the last 7 days' planned dates that have an activity, from 0 to 1.
    pub consistency_index: Option<f64>,
    pub consistency_details: ConsistencyDetails,
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct ConsistencyDetails {
    pub planned_days: usize,
    pub completed_days: usize,
    pub matched_days: usize,
    pub planned_dates: Option<BTreeSet<NaiveDate>>,
    pub completed_dates: Option<BTreeSet<NaiveDate>>,
    pub note: Option<&'static str>,
}

impl Consistency {
    pub(crate) fn of(inputs: &Inputs) -> Self {
        let week = inputs.last(7);
        let completed: BTreeSet<_> =
            inputs.athlete.activities_in(week).iter().map(Activity::date).collect();
        let planned: BTreeSet<_> = inputs
            .sessions(week)
            .filter(|event| event.category == Some(Category::Workout))
            .map(Event::date)
            // Today's workout has not been missed yet.
            .filter(|date| *date != inputs.today || completed.contains(date))
            .collect();
        let matched = planned.intersection(&completed).count();
        let has_plan = !planned.is_empty();
        Self {
            consistency_index: has_plan.then(|| round(matched as f64 / planned.len() as f64, 2)),
            consistency_details: ConsistencyDetails {
                planned_days: planned.len(),
                completed_days: completed.len(),
                matched_days: matched,
                planned_dates: has_plan.then_some(planned),
                completed_dates: has_plan.then_some(completed),
                note: (!has_plan).then_some("No workouts were planned in this period."),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::{Case, check, written};

    #[test]
    fn todays_workout_counts_once_it_is_done() {
        let morning = Case::new()
            .event(-3, json!({"category": "RACE_C"}))
            .event(-2, json!({}))
            .event(-1, json!({}))
            .event(0, json!({}))
            .activity(-1, json!({}));
        check(&written(&morning.run(Consistency::of)), json!({"consistency_index": 0.5}));
        let evening = morning.activity(0, json!({"sport": "Run"}));
        check(&written(&evening.run(Consistency::of)), json!({"consistency_index": 0.67}));
    }
}

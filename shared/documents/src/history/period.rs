//! What the rows for days, weeks and months have in common.

use feedzone_analysis::Inputs;
use feedzone_analysis::numbers::{exact_mean, hours, round, rounded};
use feedzone_analysis::training::days::{Days, Span};
use feedzone_analysis::training::fitness::{DayFitness, Fitness};
use feedzone_model::Wellness;
use schemars::JsonSchema;
use serde::Serialize;

/// What the rows are made from.
pub(super) struct Records<'a> {
    pub(super) inputs: &'a Inputs<'a>,
    pub(super) days: &'a Days<'a>,
    pub(super) fitness: &'a Fitness,
}

impl Records<'_> {
    /// One of the fitness values on each day that has it.
    pub(super) fn series(&self, span: Span, read: fn(DayFitness) -> Option<f64>) -> Vec<f64> {
        span.0.iter().filter_map(|day| read(self.fitness.on(day, self.inputs.today))).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Volume {
    /// Moving time.
    pub total_hours: f64,
    /// Load, with that of hidden activities.
    pub total_tss: f64,
    pub activity_count: usize,
}

impl Volume {
    pub(super) fn of(span: Span) -> Self {
        Self {
            total_hours: hours(span.moving_time()),
            total_tss: round(span.load(), 0),
            activity_count: span.activities().count(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct HeartAverages {
    /// rMSSD in milliseconds, without readings that cannot be right.
    pub avg_hrv: Option<f64>,
    pub avg_rhr: Option<f64>,
}

impl HeartAverages {
    pub(super) fn of(span: Span) -> Self {
        Self {
            avg_hrv: average(span.readings(Wellness::valid_hrv), 1),
            avg_rhr: average(span.readings(Wellness::valid_resting_hr), 1),
        }
    }
}

pub(super) fn average(values: impl IntoIterator<Item = f64>, decimals: usize) -> Option<f64> {
    rounded(exact_mean(values), decimals)
}

pub(super) fn longest_hours(span: Span) -> f64 {
    hours(span.activities().filter_map(|activity| activity.moving_time).fold(0.0, f64::max))
}

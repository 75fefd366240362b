//! What the rows for days, weeks and months have in common.

use chrono::NaiveDate;
use feedzone_model::Wellness;
use schemars::JsonSchema;
use serde::Serialize;

use crate::Inputs;
use crate::days::{Day, Days, Span};
use crate::fitness::Fitness;
use crate::numbers::{exact_mean, hours, round, rounded};

/// What the rows are made from.
pub(super) struct Records<'a> {
    pub(super) inputs: &'a Inputs<'a>,
    pub(super) days: &'a Days<'a>,
    pub(super) fitness: &'a Fitness,
    /// The first date with an activity.
    pub(super) earliest: NaiveDate,
}

#[derive(Clone, Copy, Default)]
pub(super) struct DayFitness {
    pub(super) ctl: Option<f64>,
    pub(super) atl: Option<f64>,
    pub(super) ramp_rate: Option<f64>,
}

impl Records<'_> {
    /// Today's record counts load that is only planned, so the computed values replace it.
    pub(super) fn fitness_on(&self, day: &Day) -> DayFitness {
        let Fitness { ctl, atl, ramp_rate, .. } = *self.fitness;
        match day.wellness {
            _ if day.date == self.inputs.today => DayFitness { ctl, atl, ramp_rate },
            Some(&Wellness { ctl, atl, ramp_rate, .. }) => DayFitness { ctl, atl, ramp_rate },
            None => DayFitness::default(),
        }
    }

    /// One of the fitness values on each day that has it.
    pub(super) fn series(&self, span: Span, read: fn(DayFitness) -> Option<f64>) -> Vec<f64> {
        span.0.iter().filter_map(|day| read(self.fitness_on(day))).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Volume {
    /// Moving time.
    pub total_hours: f64,
    /// Load, with that of activities which Strava hides.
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

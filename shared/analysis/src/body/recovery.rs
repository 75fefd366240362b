//! Section 11's baselines of HRV and resting heart rate, and its recovery index.
//!
//! They include today, so they describe and decide nothing. The verdict rests on `mornings`.

use chrono::NaiveDate;
use feedzone_model::{Athlete, DateExt, Wellness, Window};
use schemars::JsonSchema;
use serde::Serialize;

use crate::Inputs;
use crate::numbers::{difference, exact_mean, nonzero, round, rounded};

/// HRV is red, and raises an alert, from this percentage against its baseline.
pub const LOW_HRV_PERCENT: f64 = -20.0;
/// The same for resting heart rate, in beats a minute.
pub const HIGH_RHR_BPM: f64 = 5.0;
/// A recovery index under this is a concern when it lasts.
pub const LOW_INDEX: f64 = 0.7;
/// A recovery index under this is an alarm in `latest.json`.
pub const CRITICAL_INDEX: f64 = 0.6;

/// A baseline is the mean of at least three readings, today's included.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Recovery {
    /// HRV over its baseline, divided by resting heart rate over its own. 1 is normal.
    pub recovery_index: Option<f64>,
    /// Against today's baselines.
    pub recovery_index_yesterday: Option<f64>,
    /// Mean HRV of 7 days, today included.
    pub hrv_baseline_7d: Option<f64>,
    /// Mean resting heart rate of 7 days.
    pub rhr_baseline_7d: Option<f64>,
    /// Mean HRV of 28 days.
    pub hrv_baseline_28d: Option<f64>,
    /// Mean resting heart rate of 28 days.
    pub rhr_baseline_28d: Option<f64>,
    /// Today's rMSSD in milliseconds. No older reading stands in for it.
    pub latest_hrv: Option<f64>,
    /// Today's resting heart rate.
    pub latest_rhr: Option<f64>,
}

fn baseline_of(readings: Vec<f64>) -> Option<f64> {
    if readings.len() < 3 { None } else { rounded(exact_mean(readings), 1) }
}

/// The 7-day baseline as it stood on a morning.
fn baseline_on(
    athlete: &Athlete,
    date: NaiveDate,
    read: fn(&Wellness) -> Option<f64>,
) -> Option<f64> {
    baseline_of(athlete.wellness_in(Window::ending(date, 7)).iter().filter_map(read).collect())
}

impl Recovery {
    pub fn of(inputs: &Inputs) -> Self {
        let baseline = |length, read: fn(&Wellness) -> Option<f64>| {
            let records = inputs.athlete.wellness_in(inputs.last(length));
            baseline_of(records.iter().filter_map(read).collect())
        };
        let today = inputs.athlete.wellness_on(inputs.today);
        let yesterday = inputs.athlete.wellness_on(inputs.today.plus(-1));
        let baselines = Self {
            hrv_baseline_7d: baseline(7, Wellness::valid_hrv),
            rhr_baseline_7d: baseline(7, Wellness::valid_resting_hr),
            hrv_baseline_28d: baseline(28, Wellness::valid_hrv),
            rhr_baseline_28d: baseline(28, Wellness::valid_resting_hr),
            ..Self::default()
        };
        Self {
            recovery_index: today.and_then(|record| baselines.index(record)),
            recovery_index_yesterday: yesterday.and_then(|record| baselines.index(record)),
            latest_hrv: today.and_then(Wellness::valid_hrv),
            latest_rhr: today.and_then(Wellness::valid_resting_hr),
            ..baselines
        }
    }

    /// The recovery index as it stood on a past morning.
    pub fn index_on(athlete: &Athlete, date: NaiveDate) -> Option<f64> {
        let baselines = Self {
            hrv_baseline_7d: baseline_on(athlete, date, Wellness::valid_hrv),
            rhr_baseline_7d: baseline_on(athlete, date, Wellness::valid_resting_hr),
            ..Self::default()
        };
        baselines.index(athlete.wellness_on(date)?)
    }

    pub fn index(&self, record: &Wellness) -> Option<f64> {
        let hrv = record.valid_hrv()? / self.hrv_baseline_7d?;
        let rhr = record.valid_resting_hr()? / nonzero(self.rhr_baseline_7d)?;
        (rhr > 0.0).then(|| round(hrv / rhr, 2))
    }

    /// In percent. Signals, alerts and streaks all judge this one rounded number.
    pub fn hrv_change(&self, hrv: Option<f64>) -> Option<f64> {
        let baseline = self.hrv_baseline_7d?;
        Some(round((hrv? - baseline) / baseline * 100.0, 1))
    }

    /// In beats a minute.
    pub fn rhr_change(&self, resting_hr: Option<f64>) -> Option<f64> {
        difference(resting_hr, self.rhr_baseline_7d, 1)
    }
}

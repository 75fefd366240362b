//! Measures of single sessions, averaged over 7 days and over 28.

use feedzone_model::{Activity, labels};
use schemars::JsonSchema;
use serde::Serialize;

use crate::Inputs;
use crate::numbers::{Compare, difference, exact_mean, nonzero, rounded};

labels!(
    /// The 7-day mean against the 28-day mean.
    Trend { Improving = "improving", Stable = "stable", Declining = "declining" }
);

/// Decoupling, in percent, on long steady sessions (Maunder et al. 2021; Rothschild et al. 2025).
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Durability {
    /// Null with fewer than 2 sessions, as is the 28-day mean.
    pub mean_decoupling_7d: Option<f64>,
    pub mean_decoupling_28d: Option<f64>,
    /// Sessions that decoupled by more than 5 %.
    pub high_drift_count_7d: usize,
    pub high_drift_count_28d: usize,
    pub qualifying_sessions_7d: usize,
    pub qualifying_sessions_28d: usize,
    pub trend: Option<Trend>,
    /// There are too few sessions to base an alert on.
    pub reliability_limited: bool,
    pub reliability_note: Option<String>,
    pub note: &'static str,
}

/// Normalized power over mean heart rate on steady rides (Coggan).
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Efficiency {
    /// Null with fewer than 2 rides, as is the 28-day mean.
    pub mean_ef_7d: Option<f64>,
    pub mean_ef_28d: Option<f64>,
    pub qualifying_sessions_7d: usize,
    pub qualifying_sessions_28d: usize,
    pub trend: Option<Trend>,
    pub note: &'static str,
}

/// Beats lost in a minute after a hard effort (Fecchio et al. 2019; Lamberts et al. 2024).
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct HeartRateRecovery {
    pub mean_hrrc_7d: Option<f64>,
    /// Null with fewer than 3 sessions.
    pub mean_hrrc_28d: Option<f64>,
    pub qualifying_sessions_7d: usize,
    pub qualifying_sessions_28d: usize,
    pub trend: Option<Trend>,
    pub note: &'static str,
}

/// The decoupling of a steady session of 90 minutes or more, in any sport.
pub fn steady_decoupling(activity: &Activity) -> Option<f64> {
    activity.decoupling.filter(|_| is_steady(activity, 5400.0))
}

/// The efficiency factor of a steady ride of 20 minutes or more.
pub fn steady_efficiency(activity: &Activity) -> Option<f64> {
    let is_ride = matches!(
        activity.sport.as_deref(),
        Some("Ride" | "VirtualRide" | "MountainBikeRide" | "GravelRide")
    );
    activity.efficiency_factor.filter(|_| is_ride && is_steady(activity, 1200.0))
}

/// The heart-rate recovery, if heart rate did fall.
pub fn hr_recovery(activity: &Activity) -> Option<f64> {
    activity.hr_recovery.filter(|beats| *beats > 0.0)
}

fn is_steady(activity: &Activity, seconds: f64) -> bool {
    let variability = activity.variability_index;
    variability.above(0.0) && variability.at_most(1.05) && activity.moving_time.at_least(seconds)
}

/// The qualifying values of the last 7 days and of the last 28.
fn windows(inputs: &Inputs, measure: fn(&Activity) -> Option<f64>) -> [Vec<f64>; 2] {
    [7, 28].map(|days| {
        inputs.athlete.activities_in(inputs.last(days)).iter().filter_map(measure).collect()
    })
}

fn mean_of(values: &[f64], fewest: usize, decimals: usize) -> Option<f64> {
    rounded(exact_mean(values.iter().copied()).filter(|_| values.len() >= fewest), decimals)
}

impl Trend {
    fn of(gain: f64, stable_within: f64) -> Self {
        if gain > stable_within {
            Self::Improving
        } else if gain < -stable_within {
            Self::Declining
        } else {
            Self::Stable
        }
    }
}

impl Durability {
    /// The mean decoupling of 28 days, if it is high over enough sessions.
    pub fn lasting_drift(&self) -> Option<f64> {
        self.mean_decoupling_28d.filter(|mean| self.qualifying_sessions_28d >= 5 && *mean > 5.0)
    }

    /// The means of 7 and of 28 days, if the first is clearly the higher over enough sessions.
    pub fn rising_drift(&self) -> Option<(f64, f64)> {
        let has_enough = self.qualifying_sessions_7d >= 3 && self.qualifying_sessions_28d >= 5;
        let means = self.mean_decoupling_7d.zip(self.mean_decoupling_28d);
        means.filter(|(week, month)| has_enough && crate::numbers::round(week - month, 2) > 2.0)
    }

    pub fn drifts_often(&self) -> bool {
        self.high_drift_count_7d >= 3
    }

    pub(super) fn of(inputs: &Inputs) -> Self {
        let [short, long] = windows(inputs, steady_decoupling);
        let (short_mean, long_mean) = (mean_of(&short, 2, 2), mean_of(&long, 2, 2));
        let high_drift = |values: &[f64]| values.iter().filter(|drift| **drift > 5.0).count();
        let reliability_limited = short.len() < 3 || long.len() < 5;
        Self {
            mean_decoupling_7d: short_mean,
            mean_decoupling_28d: long_mean,
            high_drift_count_7d: high_drift(&short),
            high_drift_count_28d: high_drift(&long),
            qualifying_sessions_7d: short.len(),
            qualifying_sessions_28d: long.len(),
            trend: difference(short_mean, long_mean, 2).map(|rise| Trend::of(-rise, 1.0)),
            reliability_limited,
            reliability_note: reliability_limited.then(|| {
                format!(
                    "Too few steady sessions to judge alerts: {} in 7 days (3 needed) and {} in \
                     28 days (5 needed).",
                    short.len(),
                    long.len()
                )
            }),
            note: "Counts sessions of 90 minutes or more with a variability index up to 1.05. \
                   Lower is better, and a negative value is good. A change within 1 point is \
                   stable. Alerts need 3 such sessions in 7 days and 5 in 28.",
        }
    }
}

impl Efficiency {
    pub(super) fn of(inputs: &Inputs) -> Self {
        let [short, long] = windows(inputs, steady_efficiency);
        let (mean_ef_7d, mean_ef_28d) = (mean_of(&short, 2, 2), mean_of(&long, 2, 2));
        Self {
            mean_ef_7d,
            mean_ef_28d,
            qualifying_sessions_7d: short.len(),
            qualifying_sessions_28d: long.len(),
            trend: difference(mean_ef_7d, mean_ef_28d, 2).map(|gain| Trend::of(gain, 0.03)),
            note: "Normalized power over heart rate, on rides of 20 minutes or more with a \
                   variability index up to 1.05. Rising is better, but compare only similar \
                   rides. A change within 0.03 is stable.",
        }
    }
}

impl HeartRateRecovery {
    pub(super) fn of(inputs: &Inputs) -> Self {
        let [short, long] = windows(inputs, hr_recovery);
        let (mean_hrrc_7d, mean_hrrc_28d) = (mean_of(&short, 1, 1), mean_of(&long, 3, 1));
        let gain =
            mean_hrrc_7d.zip(nonzero(mean_hrrc_28d)).map(|(short, long)| (short - long) / long);
        Self {
            mean_hrrc_7d,
            mean_hrrc_28d,
            qualifying_sessions_7d: short.len(),
            qualifying_sessions_28d: long.len(),
            trend: gain.map(|gain| Trend::of(gain, 0.10)),
            note: "The largest fall in heart rate over 60 seconds after more than a minute above \
                   threshold. Higher is better. A session has none if it stayed below threshold \
                   or its recording stopped right after the effort. A change within 10% is \
                   stable; a trend needs 1 session in 7 days and 3 in 28. It plays no part in \
                   readiness.",
        }
    }
}

//! How one session is judged.

use feedzone_model::{Activity, labels};

use crate::Inputs;
use crate::numbers::Compare;
use crate::training::zones::{Seconds, Seiler, TimeInZones, hr_seconds, power_seconds};

labels!(Grade { Good = "good", Watch = "watch", High = "high" });

impl Grade {
    fn of(value: f64, good_up_to: f64, watch_up_to: f64) -> Self {
        match value {
            _ if value <= good_up_to => Self::Good,
            _ if value <= watch_up_to => Self::Watch,
            _ => Self::High,
        }
    }

    /// `None` for an uneven session, whose halves cannot be compared.
    pub fn of_decoupling(activity: &Activity) -> Option<Self> {
        let percent = activity.decoupling.filter(|_| !activity.variability_index.above(1.10))?;
        Some(Self::of(percent, 5.0, 10.0))
    }

    /// The mean decoupling of long steady sessions.
    pub fn of_durability(percent: f64) -> Self {
        Self::of(percent, 3.0, 5.0)
    }

    pub fn of_variability(index: f64) -> Self {
        Self::of(index, 1.05, 1.10)
    }

    pub fn of_tempo_share(percent: f64) -> Self {
        Self::of(percent, 5.0, 10.0)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SessionZones {
    pub split: Seiler,
    /// Percent of the time in each zone from 1 up, or nothing.
    pub power: Vec<f64>,
    pub heart_rate: Vec<f64>,
}

impl SessionZones {
    pub fn of(inputs: &Inputs, activity: &Activity) -> Self {
        let time = TimeInZones::of(activity, inputs.options);
        let shares = |seconds: Seconds| {
            let sum: f64 = seconds.iter().sum();
            if sum > 0.0 { seconds.map(|time| time / sum * 100.0).to_vec() } else { Vec::new() }
        };
        Self {
            split: Seiler::of(time),
            power: activity
                .power_zone_times
                .as_deref()
                .map(power_seconds)
                .map(shares)
                .unwrap_or_default(),
            heart_rate: activity
                .hr_zone_times
                .as_deref()
                .map(hr_seconds)
                .map(shares)
                .unwrap_or_default(),
        }
    }
}

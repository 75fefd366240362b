//! A predicted time, and what the store keeps of one.

use chrono::NaiveDate;
use feedzone_model::Family;
use serde::{Deserialize, Serialize};

use super::goal::RaceKind;

/// Seconds. Eight results in ten lie from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prediction {
    pub seconds: f64,
    pub low: f64,
    pub high: f64,
}

impl Prediction {
    pub fn around(seconds: f64, [low, high]: [f64; 2]) -> Self {
        Self {
            seconds: seconds.round(),
            low: (seconds * low).round(),
            high: (seconds * high).round(),
        }
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self::around(self.seconds * factor, [self.low / self.seconds, self.high / self.seconds])
    }

    /// With a range that is so many times as wide.
    pub(crate) fn widened(self, times: f64) -> Self {
        Self::around(
            self.seconds,
            [self.low, self.high].map(|end| 1.0 + (end / self.seconds - 1.0) * times),
        )
    }

    pub fn holds(self, seconds: f64) -> bool {
        (self.low..=self.high).contains(&seconds)
    }
}

/// The last prediction before a race.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KeptPrediction {
    pub date: NaiveDate,
    pub kind: RaceKind,
    #[serde(flatten)]
    pub prediction: Prediction,
    pub legs: Vec<PlannedLeg>,
    /// Seconds, once it has been raced to the end.
    pub result: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlannedLeg {
    pub family: Family,
    pub metres: Option<f64>,
    pub seconds: Option<f64>,
    pub watts: Option<f64>,
}

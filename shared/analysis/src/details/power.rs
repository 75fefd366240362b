//! What is kept of a recording's power: its best efforts, and its means over the plan's steps.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::numbers::rounded;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PowerDetail {
    /// A digest of the request: an edited plan has to be measured again.
    pub asked: String,
    /// The best mean watts by seconds. Empty without a `watts` stream.
    pub curve: BTreeMap<u32, i64>,
    pub plan: Option<Result<Measured, Fault>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    InvalidShift,
    InvalidTime,
    NoElapsedTime,
    ExceedsElapsedTime,
    MissingPower,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measured {
    /// From the plan's start to the recording's end, without pauses.
    pub seconds: i64,
    pub rows: Vec<MeasuredRow>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MeasuredRow {
    pub seconds: u64,
    /// `None` if too much of the window has no reading.
    pub mean: Option<f64>,
    pub completion: Option<bool>,
    /// How many efforts were on target, if all were completed and could be judged.
    pub passes: Option<u64>,
}

impl Fault {
    pub fn issue(self) -> &'static str {
        match self {
            Self::InvalidShift => "invalid_workout_shift",
            Self::InvalidTime => "missing_or_invalid_time",
            Self::NoElapsedTime => "activity_elapsed_unavailable",
            Self::ExceedsElapsedTime => "stream_exceeds_elapsed",
            Self::MissingPower => "missing_power",
        }
    }
}

impl MeasuredRow {
    pub fn shown_mean(&self) -> Option<f64> {
        rounded(self.mean, 1)
    }
}

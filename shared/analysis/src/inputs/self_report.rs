//! What the athlete has told the coach about their body. These are facts, not conclusions.

use std::collections::BTreeSet;

use chrono::NaiveDate;
use feedzone_model::{Family, labels};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SelfReport {
    pub ill: BTreeSet<NaiveDate>,
    pub sore: BTreeSet<NaiveDate>,
    /// One sport hurts, and the others do not.
    pub injured: BTreeSet<NaiveDate>,
    /// The sports that today's injury rules out, if they are known.
    pub spared: Vec<Family>,
    /// After chest pain, a fracture or their like. Its days count as `ill`.
    pub awaits_doctor: bool,
    /// Those of today's check-in.
    pub answers: Answers,
    /// Today's. The band is all that is kept of WHOOP's values.
    pub whoop: Option<WhoopBand>,
}

/// Each from 1 to 5, where 5 is the most: the best energy and mood, and the worst soreness.
#[skip_serializing_none]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Answers {
    pub energy: Option<u8>,
    pub soreness: Option<u8>,
    pub mood: Option<u8>,
}

labels!(#[derive(Deserialize)] WhoopBand { Green = "green", Yellow = "yellow", Red = "red" });

impl Answers {
    /// Takes each missing answer from `fallback`.
    pub fn or(self, fallback: Self) -> Self {
        Self {
            energy: self.energy.or(fallback.energy),
            soreness: self.soreness.or(fallback.soreness),
            mood: self.mood.or(fallback.mood),
        }
    }

    pub fn is_empty(self) -> bool {
        self == Self::default()
    }
}

impl WhoopBand {
    /// By WHOOP's own limits.
    pub fn of_score(recovery: f64) -> Self {
        match recovery {
            ..34.0 => Self::Red,
            ..67.0 => Self::Yellow,
            _ => Self::Green,
        }
    }
}

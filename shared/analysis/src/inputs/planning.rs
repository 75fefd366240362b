//! What the athlete and the coach have settled about the season. The stage is worked out from it.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use feedzone_model::labels;
use serde::{Deserialize, Serialize};

use super::goal::Description;
use super::prediction::KeptPrediction;

/// Three weeks of load come before an easy one.
pub const USUAL_LOAD_WEEKS: i64 = 3;

labels!(#[derive(Deserialize)] Phase {
    Base = "base",
    Build = "build",
    Peak = "peak",
    Taper = "taper",
    RaceWeek = "race week",
    Recovery = "recovery",
});

/// From the athlete's settings. The last week is the easy one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeclaredBlock {
    pub start: NaiveDate,
    pub weeks: i64,
    pub name: Option<String>,
    /// Another like it begins when it ends.
    pub repeat: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Planning {
    /// As the athlete set it.
    pub phase: Option<Phase>,
    /// How many weeks of load come before an easy one.
    pub load_weeks: i64,
    pub goals: Vec<Description>,
    /// A block that was approved and has not begun, so that the settings do not have it yet.
    pub coming_block: Option<DeclaredBlock>,
    /// The weeks that the coach planned, by their first day: the week of the block, and its length.
    pub planned_weeks: BTreeMap<NaiveDate, (i64, i64)>,
    /// Those that earlier syncs made.
    pub predictions: Vec<KeptPrediction>,
}

impl Default for Planning {
    fn default() -> Self {
        Self {
            phase: None,
            load_weeks: USUAL_LOAD_WEEKS,
            goals: Vec::new(),
            coming_block: None,
            planned_weeks: BTreeMap::new(),
            predictions: Vec::new(),
        }
    }
}

//! A day's plan, as it is stored.

use chrono::NaiveDate;
use feedzone_analysis::inputs::Phase;
use feedzone_model::labels;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::checkin::CheckIn;
use crate::Session;

labels!(#[derive(Deserialize)] Advice {
    /// There are two options, or one if no other fits.
    Choose = "choose",
    Keep = "keep",
    /// The first option is the plan, and the second an easier version.
    Ease = "ease",
    /// Any option is very easy.
    Rest = "rest",
    /// The day has no room, the week is full, or its plan has a rest day here.
    DayOff = "day off",
    Race = "race",
    Done = "done",
});

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TodayPlan {
    pub date: NaiveDate,
    pub checkin: CheckIn,
    pub phase: Phase,
    pub advice: Advice,
    /// One of them is to be done, not both.
    pub options: Vec<Session>,
    /// Why it is these, in a sentence or two.
    pub reasons: Vec<String>,
    /// How many activities the day had when the plan was made.
    #[serde(default)]
    pub activities_before: usize,
}

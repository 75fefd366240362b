//! A block's plan, as it is stored.

use chrono::NaiveDate;
use feedzone_analysis::inputs::{DeclaredBlock, Phase};
use feedzone_model::{DateExt, Window, labels};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::rules::Margins;

labels!(#[derive(Deserialize)] Emphasis {
    /// Two hard days a week, in the phase that the season calls for.
    Balanced = "balanced",
    /// One hard day a week, and the time goes to easy training.
    Endurance = "endurance",
    /// A shorter block of harder days, with its easy week sooner.
    Sharp = "short and sharp",
});

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BlockPlan {
    pub name: String,
    pub emphasis: Emphasis,
    pub start: NaiveDate,
    pub hard_days_a_week: usize,
    pub weeks: Vec<BlockWeek>,
    /// At the end, if the plan is followed.
    pub fitness: Option<f64>,
    pub form: Option<f64>,
    pub lowest_form: Option<f64>,
    /// The nearest that any week comes to each limit.
    pub margins: Margins,
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct BlockWeek {
    pub start: NaiveDate,
    pub phase: Phase,
    pub easy_week: bool,
    pub minutes: u32,
    pub load: f64,
    /// The names of its hard sessions.
    pub key_sessions: Vec<String>,
    pub fitness: Option<f64>,
}

impl BlockPlan {
    pub fn days(&self) -> Window {
        Window::new(self.start, self.start.plus(self.weeks.len() as i64 * 7 - 1))
    }

    pub(crate) fn hard_days_on(&self, date: NaiveDate) -> Option<usize> {
        self.days().contains(date).then_some(self.hard_days_a_week)
    }

    pub fn declared(&self) -> DeclaredBlock {
        DeclaredBlock {
            start: self.start,
            weeks: self.weeks.len() as i64,
            name: Some(self.name.clone()),
            repeat: false,
        }
    }
}

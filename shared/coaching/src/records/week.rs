//! A week's plan, as it is stored.

use chrono::NaiveDate;
use feedzone_analysis::inputs::Phase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::rules::{Breach, Margins};
use crate::Session;

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WeekPlan {
    pub start: NaiveDate,
    pub end: NaiveDate,
    pub made_on: NaiveDate,
    pub phase: Phase,
    /// Of the block, from 1.
    pub week: i64,
    pub weeks_in_block: i64,
    pub easy_week: bool,
    pub hours_asked: Option<f64>,
    /// A full week: as asked, set or usual.
    pub full_week_minutes: u32,
    /// The planned time over that of the athlete's usual full week.
    pub share_of_full_week: f64,
    /// Done, kept and new, by date.
    pub sessions: Vec<Session>,
    /// Without races.
    pub load: f64,
    pub margins: Margins,
    /// The rules that finished work or the athlete's own workouts break. New sessions break none.
    pub breaches: Vec<Breach>,
    pub cautions: Vec<Caution>,
    /// At the end of the week, if the plan is followed.
    pub fitness: Option<f64>,
    pub form: Option<f64>,
    pub race: Option<RaceOutlook>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Caution {
    /// The days that are free hold only so many minutes of those wanted.
    ShortOfRoom { wanted: u32 },
    /// The week's load over the mean of the four that end with it.
    LoadJump { ratio: f64 },
    /// The athlete's own workouts were kept, and take so many minutes.
    OwnWorkouts { minutes: u32 },
    /// The hours that were asked for are over the limit of safe growth, which is so many minutes.
    FastGrowth { limit: u32 },
    /// Safe growth holds the week under the full one.
    Growing,
    /// Without a setting, the weeks grow to so many minutes for the race.
    GrowingToRace { minutes: u32 },
    /// The last four weeks show no training, so the week is a small first step.
    GuessedHours,
    /// Recent activities are hidden, so sports and limits are taken from the calendar.
    HiddenHistory,
}

/// Form on the morning of the race that the week tapers for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RaceOutlook {
    pub date: NaiveDate,
    pub form: f64,
    pub least_form: i64,
    pub most_form: i64,
}

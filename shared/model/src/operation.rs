//! The writes that a plan is made of. Each holds what it replaces.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::{Entry, Fields};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "operation", rename_all = "snake_case")]
pub enum Operation {
    /// Makes the entry with this `external_id`, or writes over the one that has it.
    Put {
        before: Option<Entry>,
        fields: Fields,
        needs_steps: bool,
    },
    Update {
        before: Entry,
        fields: Fields,
        needs_steps: bool,
    },
    Delete {
        before: Entry,
    },
    /// `before` has every field that the write can change.
    Set {
        record: Record,
        before: Values,
        values: Values,
    },
    /// A message in an activity's chat, whose newest message so far is `follows`.
    Post {
        activity: ActivityName,
        message: String,
        follows: Option<i64>,
    },
}

/// Something that exists already, and whose fields can be set.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Record {
    Thresholds { sport: String, recalculate_hr_zones: bool },
    Wellness { date: NaiveDate },
    Activity(ActivityName),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ActivityName {
    pub id: String,
    pub name: Option<String>,
    pub date: Option<NaiveDate>,
}

/// `None` is a field without a value.
pub type Values = BTreeMap<Field, Option<Datum>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    Ftp,
    IndoorFtp,
    Lthr,
    MaxHr,
    /// Metres a second.
    ThresholdPace,
    HrZones,
    Description,
    /// Kilograms.
    Weight,
    RestingHr,
    Hrv,
    SleepSecs,
    SleepScore,
    SleepQuality,
    Fatigue,
    Soreness,
    Stress,
    Mood,
    Motivation,
    Injury,
    Hydration,
    Comments,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Datum {
    Number(f64),
    Text(String),
    Numbers(Vec<f64>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChatMessage {
    /// A later message has a higher id.
    pub id: i64,
    pub text: String,
}

impl Field {
    /// It runs from 1, the best, to 4.
    pub fn is_rating(self) -> bool {
        (Self::SleepQuality..=Self::Hydration).contains(&self)
    }
}

impl Datum {
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The service keeps numbers in single precision.
    pub fn same(one: Option<&Self>, other: Option<&Self>) -> bool {
        match (one, other) {
            (Some(Self::Number(one)), Some(Self::Number(other))) => (one - other).abs() < 5e-5,
            _ => one == other,
        }
    }
}

impl Operation {
    /// The calendar entry as it is before this operation.
    pub fn entry_before(&self) -> Option<&Entry> {
        match self {
            Self::Put { before, .. } => before.as_ref(),
            Self::Update { before, .. } | Self::Delete { before } => Some(before),
            Self::Set { .. } | Self::Post { .. } => None,
        }
    }

    /// The calendar entry as it is after this operation.
    pub fn fields_after(&self) -> Option<Fields> {
        match self {
            Self::Put { before: Some(before), fields, .. } => Some(fields.over(&before.fields)),
            Self::Put { fields, .. } | Self::Update { fields, .. } => Some(fields.clone()),
            Self::Delete { .. } | Self::Set { .. } | Self::Post { .. } => None,
        }
    }

    /// The write has failed unless the service reads steps from the entry's text.
    pub fn needs_steps(&self) -> bool {
        matches!(self, Self::Put { needs_steps: true, .. } | Self::Update { needs_steps: true, .. })
    }
}

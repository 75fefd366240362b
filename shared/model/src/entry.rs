//! A calendar entry as a write sees it: all that can be set, and so all that an undo puts back.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_with::skip_serializing_none;

use crate::event::{OWN_PREFIX, last_day};
use crate::{Category, LocalTime};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub id: i64,
    pub fields: Fields,
    /// The service has read steps from the description.
    pub has_steps: bool,
    /// It is paired with an activity.
    pub completed: bool,
    pub attachments: usize,
    /// Why it did not reach a device. These come and go, so they are no part of a plan.
    #[serde(skip)]
    pub device_errors: Vec<String>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fields {
    pub start: LocalTime,
    /// Exclusive. Without it the entry lasts one day.
    pub end: Option<LocalTime>,
    pub category: Category,
    pub sport: Option<String>,
    pub name: Option<String>,
    pub description: Option<String>,
    pub indoor: Option<bool>,
    /// The kind of target that a device follows.
    pub target: Option<String>,
    pub moving_time: Option<f64>,
    pub load: Option<f64>,
    pub for_week: Option<bool>,
    pub color: Option<String>,
    pub external_id: Option<String>,
    /// What else the service lets an athlete set. Only its client knows the keys.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub details: BTreeMap<String, Value>,
}

impl Fields {
    pub fn date(&self) -> NaiveDate {
        self.start.date()
    }

    pub fn last_day(&self) -> NaiveDate {
        last_day(self.date(), self.end.as_ref().map(LocalTime::as_str))
    }

    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or("Unnamed")
    }

    pub fn description(&self) -> &str {
        self.description.as_deref().unwrap_or_default()
    }

    pub fn is_race(&self) -> bool {
        matches!(self.category, Category::RaceA | Category::RaceB | Category::RaceC)
    }

    /// A workout or a race.
    pub fn is_training(&self) -> bool {
        self.is_race() || self.category == Category::Workout
    }

    /// A session that is described in words, and keeps the time and load that it is given.
    pub fn is_gym(&self) -> bool {
        matches!(self.sport.as_deref(), Some("WeightTraining" | "Yoga" | "Workout"))
    }

    pub fn is_made_by_feedzone(&self) -> bool {
        self.external_id.as_ref().is_some_and(|id| id.starts_with(OWN_PREFIX))
    }

    /// A day's second option, which is done in the place of its first.
    pub fn is_alternative(&self) -> bool {
        self.category == Category::Workout
            && crate::event::names_alternative(self.external_id.as_deref())
    }

    /// What `old` becomes when these are written over it: a field that is not given stays.
    pub fn over(&self, old: &Self) -> Self {
        let (new, old) = (self.clone(), old.clone());
        Self {
            sport: new.sport.or(old.sport),
            name: new.name.or(old.name),
            description: new.description.or(old.description),
            indoor: new.indoor.or(old.indoor),
            target: new.target.or(old.target),
            moving_time: new.moving_time.or(old.moving_time),
            load: new.load.or(old.load),
            for_week: new.for_week.or(old.for_week),
            color: new.color.or(old.color),
            details: old.details.into_iter().chain(new.details).collect(),
            ..new
        }
    }

    /// Whether both are equal, apart from time, load, ids and details. A field cannot be cleared, only emptied, so an
    /// empty one equals a missing one. Calendars differ in how they end a line.
    pub fn reads_like(&self, other: &Self) -> bool {
        let lines =
            |text: &str| text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
        let essence = |fields: &Self| {
            (
                (fields.start.clone(), fields.last_day(), fields.category.clone()),
                fields.sport.clone().filter(|_| fields.is_training()),
                [&fields.name, &fields.description, &fields.target, &fields.color]
                    .map(|text| lines(text.as_deref().unwrap_or_default())),
                [fields.indoor, fields.for_week].map(Option::unwrap_or_default),
            )
        };
        essence(self) == essence(other)
    }

    pub fn has_totals_of(&self, other: &Self) -> bool {
        // The service keeps whole numbers.
        let close = |a: Option<f64>, b: Option<f64>| {
            (a.unwrap_or_default() - b.unwrap_or_default()).abs() < 1.0
        };
        close(self.moving_time, other.moving_time) && close(self.load, other.load)
    }
}

impl Entry {
    /// Whether writing `wanted` again would change nothing. Where there are steps, the service
    /// works out time and load whatever it is sent.
    pub fn shows(&self, wanted: &Fields) -> bool {
        let derives_totals = self.has_steps && !self.fields.is_gym();
        self.fields.reads_like(wanted) && (derives_totals || self.fields.has_totals_of(wanted))
    }

    /// Nobody has edited it since it was `earlier`.
    pub fn is_still(&self, earlier: &Self) -> bool {
        let (now, then) = (&self.fields, &earlier.fields);
        now.reads_like(then)
            && now.has_totals_of(then)
            && now.details == then.details
            && self.attachments <= earlier.attachments
    }
}

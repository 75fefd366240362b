//! Entries of the athlete's calendar.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use smol_str::SmolStr;

use crate::{DateExt, Family, LocalTime, parse_date};

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub id: Option<i64>,
    pub start: LocalTime,
    /// Exclusive, and unchecked: read it through `last_day`.
    pub end: Option<String>,
    pub category: Option<Category>,
    /// The activity type.
    pub sport: Option<String>,
    pub name: Option<String>,
    pub description: Option<String>,
    pub indoor: Option<bool>,
    pub moving_time: Option<f64>,
    pub distance: Option<f64>,
    pub load: Option<f64>,
    /// Percent of threshold.
    pub intensity: Option<f64>,
    pub paired_activity_id: Option<String>,
    /// The steps that the service read from the description.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
    /// Their total seconds, as the service gives it.
    pub steps_duration: Option<f64>,
    /// The service read the description, and found no step.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_empty_steps: bool,
    /// When it was last edited.
    pub updated: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Attachment>,
    /// Why the service could not send it to a device.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub push_errors: Vec<String>,
    /// Kept only for an entry that feedzone named.
    pub external_id: Option<String>,
    /// Of a day's two options, the one that does not count. [`crate::Athlete::new`] decides.
    #[serde(skip)]
    pub spare: bool,
}

/// An athlete has the entries of at least so many days before today.
pub const CALENDAR_DAYS_BACK: i64 = 365;

/// Starts the `external_id` of each entry that feedzone names.
pub const OWN_PREFIX: &str = "feedzone-";

/// Ends the `external_id` of a workout that is to be done instead of the day's other one.
pub const ALTERNATIVE_SUFFIX: &str = "-alternative";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum Category {
    Workout,
    RaceA,
    RaceB,
    RaceC,
    Sick,
    Injured,
    /// Notes, holidays, targets and whatever the service adds next.
    Other(String),
}

/// A step of a workout, or a repeat of several.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// Present on a repeat.
    pub steps: Option<Vec<Step>>,
    pub reps: Option<f64>,
    pub duration: Option<f64>,
    pub distance: Option<f64>,
    /// The target moves from its `start` to its `end`.
    pub ramp: Option<bool>,
    pub warmup: Option<bool>,
    pub cooldown: Option<bool>,
    /// Targets as the athlete wrote them.
    pub power: Option<Target>,
    pub hr: Option<Target>,
    pub pace: Option<Target>,
    /// The same, worked out by the service in watts, beats a minute and metres a second.
    pub watts: Option<Target>,
    pub bpm: Option<Target>,
    pub speed: Option<Target>,
}

/// One `value`, or a range or ramp from `start` to `end`.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Target {
    pub value: Option<f64>,
    pub start: Option<f64>,
    pub end: Option<f64>,
    /// `%ftp`, `w`, `power_zone`, ...
    pub units: Option<SmolStr>,
}

/// A file on an event. One that lacks an id, a name or a link is not listed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    pub id: String,
    pub filename: String,
    /// Opens the file without credentials and may expire, so it is never stored.
    #[serde(skip)]
    pub url: Option<String>,
}

impl Category {
    pub fn as_str(&self) -> &str {
        match self {
            Self::Workout => "WORKOUT",
            Self::RaceA => "RACE_A",
            Self::RaceB => "RACE_B",
            Self::RaceC => "RACE_C",
            Self::Sick => "SICK",
            Self::Injured => "INJURED",
            Self::Other(name) => name,
        }
    }
}

impl From<String> for Category {
    fn from(name: String) -> Self {
        [Self::Workout, Self::RaceA, Self::RaceB, Self::RaceC, Self::Sick, Self::Injured]
            .into_iter()
            .find(|known| known.as_str() == name)
            .unwrap_or(Self::Other(name))
    }
}

impl From<Category> for String {
    fn from(category: Category) -> Self {
        category.as_str().to_owned()
    }
}

impl Event {
    pub fn date(&self) -> NaiveDate {
        self.start.date()
    }

    /// The last day that the entry covers. Its end is exclusive, so one day ends at the next midnight.
    pub fn last_day(&self) -> NaiveDate {
        last_day(self.date(), self.end.as_deref())
    }

    pub fn family(&self) -> Family {
        Family::of(self.sport.as_deref())
    }

    pub fn is_race(&self) -> bool {
        matches!(self.category, Some(Category::RaceA | Category::RaceB | Category::RaceC))
    }

    /// A workout or a race, unless it is the day's spare option.
    pub fn is_training(&self) -> bool {
        self.is_race() || (self.category == Some(Category::Workout) && !self.spare)
    }

    pub fn is_alternative(&self) -> bool {
        self.category == Some(Category::Workout) && names_alternative(self.external_id.as_deref())
    }

    /// An illness or an injury.
    pub fn is_health(&self) -> bool {
        matches!(self.category, Some(Category::Sick | Category::Injured))
    }
}

pub(crate) fn names_alternative(external_id: Option<&str>) -> bool {
    external_id.is_some_and(|id| id.starts_with(OWN_PREFIX) && id.ends_with(ALTERNATIVE_SUFFIX))
}

pub(crate) fn last_day(first: NaiveDate, end: Option<&str>) -> NaiveDate {
    let last = end.and_then(|end| {
        let date = parse_date(end.get(..10)?)?;
        let midnight = end.get(11..16).is_none_or(|time| time == "00:00");
        Some(if midnight { date.plus(-1) } else { date })
    });
    last.map_or(first, |last| last.max(first))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_end_is_exclusive() {
        let check = |end: Option<&str>, expected: &str| {
            let event = serde_json::json!({"start": "2026-03-02T00:00:00", "end": end});
            let event: Event = serde_json::from_value(event).unwrap();
            assert_eq!(event.last_day().to_string(), expected, "{end:?}");
        };
        check(Some("2026-03-12T00:00:00"), "2026-03-11");
        check(Some("2026-03-12T00:00:30"), "2026-03-11");
        check(Some("2026-03-12"), "2026-03-11");
        check(Some("2026-03-12T09:00:00"), "2026-03-12");
        check(Some("2026-03-01T00:00:00"), "2026-03-02");
        check(Some("soon"), "2026-03-02");
        check(None, "2026-03-02");
    }
}

//! What is kept of an activity. These types are a format in the store: a new field must be optional.

use chrono::{DateTime, NaiveDate, Utc};
use feedzone_model::{Activity, BestEffort, Curve, Family};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use serde_with::skip_serializing_none;

use crate::trace::Trace;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// A row of an account export, with its file if it has one.
    StravaExport,
    CheckIn,
    #[default]
    #[serde(other)]
    File,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Imported {
    pub start: DateTime<Utc>,
    /// The athlete's date, for a workout that was logged without a time.
    pub day: Option<NaiveDate>,
    /// Such as `morning`, if the athlete said so when logging it.
    pub part_of_day: Option<String>,
    #[serde(default)]
    pub origin: Origin,
    /// When it was imported, or last changed by a later import.
    pub revised: Option<DateTime<Utc>>,
    pub strava_id: Option<String>,
    /// Its row of the export names a file, so its times were not typed in.
    pub has_file: Option<bool>,
    pub sport: Option<String>,
    /// The sport is only a word in its name, or was left out when it was logged.
    pub sport_is_guessed: Option<bool>,
    /// The athlete set the sport by a command, so no later import changes it.
    pub sport_is_corrected: Option<bool>,
    pub name: Option<String>,
    pub description: Option<String>,
    pub trainer: Option<bool>,
    pub commute: Option<bool>,
    /// 1 (easiest) to 10.
    pub effort: Option<f64>,
    pub elapsed: Option<f64>,
    pub moving: Option<f64>,
    pub distance: Option<f64>,
    pub climb: Option<f64>,
    pub calories: Option<f64>,
    pub average_hr: Option<f64>,
    pub max_hr: Option<f64>,
    pub average_watts: Option<f64>,
    pub normalized_watts: Option<f64>,
    /// `None` without a file.
    pub recording: Option<Recording>,
    #[serde(flatten)]
    pub unknown: Map<String, Value>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Recording {
    pub(crate) cadence: Option<f64>,
    /// Percent by which power for each heartbeat fell from the first half to the second.
    pub(crate) decoupling: Option<f64>,
    pub(crate) watts: Option<Histogram>,
    /// The power covers too little of it for its averages to stand for the whole.
    pub(crate) watts_are_partial: Option<bool>,
    pub(crate) bpm: Option<Histogram>,
    /// The same for the heart rate.
    pub(crate) bpm_is_partial: Option<bool>,
    /// In steps of [`SPEED_STEP`].
    pub(crate) speed: Option<Histogram>,
    pub best_watts: Option<Curve>,
    pub best_bpm: Option<Curve>,
    /// Millimetres a second, on an outdoor run.
    pub best_speed: Option<Curve>,
    pub(crate) laps: Vec<Lap>,
    /// Long pauses, from and to, in seconds after the start.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) pauses: Vec<[u32; 2]>,
    /// The seconds of its whole file, if it is only the part that the athlete kept.
    pub(crate) cropped_from: Option<f64>,
    /// The [`READER`] that measured it.
    pub(crate) reader: Option<u32>,
    pub damage: Option<Damage>,
    /// In a multisport file: when the file starts, in seconds since 1970, and its place in it.
    pub(crate) leg: Option<(i64, usize)>,
    /// The steady speed on the flat that would cost a runner as much, in metres a second.
    pub(crate) graded_speed: Option<f64>,
    /// In a pool, without the rests.
    pub(crate) swum_seconds: Option<f64>,
    /// Kept only while documents show what is measured from it.
    pub trace: Option<Trace>,
    #[serde(flatten)]
    pub(crate) unknown: Map<String, Value>,
}

/// Goes up when more is read from a file, so that importing it again replaces what was stored.
pub(crate) const READER: u32 = 2;

/// What was wrong with a file that could be read in part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Damage {
    CutShort,
    #[serde(other)]
    Corrupt,
}

/// Metres a second.
pub(crate) const SPEED_STEP: f64 = 0.02;

/// The seconds spent at each whole value, starting with `from`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Histogram {
    from: u16,
    seconds: Box<[u32]>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Lap {
    /// Seconds after the activity's start.
    pub(crate) at: u32,
    pub(crate) seconds: u32,
    pub(crate) moving: Option<u32>,
    /// The device calls it a rest, a warm-up or a cool-down.
    pub(crate) rest: Option<bool>,
    pub(crate) metres: Option<f32>,
    pub(crate) watts: Option<f32>,
    pub(crate) max_watts: Option<f32>,
    pub(crate) bpm: Option<f32>,
    pub(crate) max_bpm: Option<f32>,
    pub(crate) cadence: Option<f32>,
    #[serde(flatten)]
    pub(crate) unknown: Map<String, Value>,
}

impl Histogram {
    /// What lies above `most` counts as `most`.
    pub(crate) fn of(values: impl Iterator<Item = f64>, most: u16) -> Option<Self> {
        let mut seconds = vec![0; usize::from(most) + 1];
        values.for_each(|value| seconds[usize::from((value.round() as u16).min(most))] += 1);
        let first = seconds.iter().position(|count| *count > 0)?;
        let last = seconds.iter().rposition(|count| *count > 0)?;
        Some(Self { from: first as u16, seconds: seconds[first..=last].into() })
    }

    pub(crate) fn mean(&self) -> Option<f64> {
        let seconds: f64 = self.bins().map(|(_, seconds)| seconds).sum();
        let sum: f64 = self.bins().map(|(value, seconds)| value * seconds).sum();
        (seconds > 0.0).then(|| sum / seconds)
    }

    /// Each value with its seconds.
    pub(crate) fn bins(&self) -> impl Iterator<Item = (f64, f64)> {
        let bin =
            |(at, seconds): (usize, &u32)| (f64::from(self.from) + at as f64, (*seconds).into());
        self.seconds.iter().enumerate().map(bin)
    }
}

impl Imported {
    pub fn family(&self) -> Family {
        Family::of(self.sport.as_deref())
    }
}

impl Recording {
    /// A ride's watts and a run's speed. A motor's watts are none.
    pub fn best_efforts(&self, done: &Activity) -> Vec<BestEffort> {
        let (family, date) = (done.family(), done.date());
        let (curve, scale) = match family {
            _ if done.sport.as_deref().is_some_and(|it| it.starts_with('E')) => (None, 1.0),
            Family::Cycling => (self.best_watts.as_ref(), 1.0),
            Family::Run => (self.best_speed.as_ref(), 1000.0),
            _ => (None, 1.0),
        };
        let effort = |seconds: u32| {
            let value = curve?.0.get(&seconds)? / scale;
            Some(BestEffort {
                family,
                seconds: seconds.into(),
                value,
                date: Some(date),
                since: date,
            })
        };
        BestEffort::SECONDS.into_iter().filter_map(effort).collect()
    }
}

//! What is kept of a workout for good: the evidence, not the verdict, so that better rules also
//! reach old sessions. These types are a format in the store: a new field must be optional.

use feedzone_model::{Family, Interval, LocalTime};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::numbers::{rounded, total};
use crate::prescription::Prescription;
use crate::prescription::targets::{Measure, plausible};

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkoutRecord {
    pub activity_id: String,
    pub start: LocalTime,
    pub sport: String,
    pub name: Option<String>,
    pub indoor: bool,
    pub thresholds: Readings,
    /// Where the endurance zone ended.
    pub easy_tops: Readings,
    /// Empty without a plan.
    pub plan: Prescription,
    pub laps: Vec<Lap>,
    /// 1 (easiest) to 10.
    pub effort: Option<f64>,
    /// 1 (strong) to 5 (weak).
    pub feel: Option<f64>,
    pub recovery_index: Option<f64>,
    pub form: Option<f64>,
    /// Only in a selection of workouts.
    pub selected: Option<Selected>,
}

/// A workout's place in a selection.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Selected {
    /// Those with the same number are of one kind, whatever is done later.
    pub kind: usize,
    /// The sessions of that kind just before it that are left out.
    pub left_out: Sessions,
}

/// Sessions in a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sessions {
    pub count: usize,
    /// How many of them in a row, from the newest, met their target.
    pub streak: usize,
}

/// A value for each [`Measure`].
#[skip_serializing_none]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Readings {
    pub watts: Option<f64>,
    /// Metres a second.
    pub speed: Option<f64>,
    pub bpm: Option<f64>,
}

/// One of the activity's intervals, or several in a row.
#[skip_serializing_none]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lap {
    pub seconds: f64,
    pub metres: Option<f64>,
    pub mean: Readings,
    pub peak_bpm: Option<f64>,
    pub cadence: Option<f64>,
    /// The service, or the athlete, marked it as an effort.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub work: bool,
}

impl Readings {
    pub fn from_fn(value: impl Fn(Measure) -> Option<f64>) -> Self {
        let [watts, speed, bpm] = Measure::ALL.map(value);
        Self { watts, speed, bpm }
    }

    pub fn get(self, measure: Measure) -> Option<f64> {
        match measure {
            Measure::Power => self.watts,
            Measure::Pace => self.speed,
            Measure::HeartRate => self.bpm,
        }
    }
}

impl Lap {
    pub fn of(interval: &Interval, family: Family) -> Option<Self> {
        let reading = |value: Option<f64>, decimals| {
            rounded(value.filter(|value| *value == 0.0 || plausible(*value)), decimals)
        };
        let has_pace = Measure::for_family(family).contains(&Measure::Pace);
        Some(Self {
            seconds: interval
                .elapsed_time
                .or(interval.moving_time)
                .filter(|seconds| (1.0..1e6).contains(seconds))?,
            metres: rounded(
                interval.distance.filter(|metres| has_pace && (1.0..1e7).contains(metres)),
                0,
            ),
            mean: Readings {
                watts: reading(interval.average_watts, 1),
                speed: reading(interval.average_speed.filter(|_| has_pace), 4),
                bpm: reading(interval.average_hr, 1).filter(|bpm| *bpm > 0.0),
            },
            peak_bpm: reading(interval.max_hr, 0).filter(|bpm| *bpm > 0.0),
            cadence: reading(interval.average_cadence, 0),
            work: interval.kind.as_deref() == Some("WORK"),
        })
    }

    /// The laps as one, with means over the time for which each is known.
    pub fn joined(laps: &[Self]) -> Option<Self> {
        if laps.len() < 2 {
            return laps.first().copied();
        }
        let mean = |value: &dyn Fn(&Self) -> Option<f64>| {
            let seconds = total(laps.iter().map(|lap| value(lap).map(|_| lap.seconds)));
            let sum = total(laps.iter().map(|lap| Some(value(lap)? * lap.seconds)));
            (seconds > 0.0).then(|| sum / seconds)
        };
        Some(Self {
            seconds: total(laps.iter().map(|lap| Some(lap.seconds))),
            metres: laps.iter().map(|lap| lap.metres).sum(),
            mean: Readings::from_fn(|measure| mean(&|lap| lap.mean.get(measure))),
            peak_bpm: laps.iter().filter_map(|lap| lap.peak_bpm).reduce(f64::max),
            cadence: mean(&|lap| lap.cadence),
            work: laps.iter().any(|lap| lap.work),
        })
    }
}

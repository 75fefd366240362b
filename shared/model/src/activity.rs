//! Training that was done.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize, Serializer};
use serde_with::skip_serializing_none;
use smol_str::SmolStr;

use crate::{Family, LocalTime};

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Activity {
    pub id: Option<String>,
    pub start: LocalTime,
    /// The activity type: `Ride`, `Run`, ...
    pub sport: Option<String>,
    pub name: Option<String>,
    pub description: Option<String>,
    /// Where it was uploaded from: `GARMIN_CONNECT`, `STRAVA`, ...
    pub source: Option<String>,
    pub trainer: Option<bool>,
    /// `COMMUTE`, `RACE`, ...
    pub sub_type: Option<String>,
    pub race: Option<bool>,
    pub paired_event_id: Option<i64>,
    /// Seconds into the recording at which its plan began.
    pub workout_shift: Option<f64>,
    /// Changes whenever the recording or its intervals do.
    pub revision: Option<String>,
    /// Set once the activity has messages.
    pub chat_id: Option<i64>,
    pub stream_types: Option<Vec<SmolStr>>,
    pub interval_summary: Option<Vec<String>>,
    /// The service has hidden it since, and this is what was stored before.
    pub is_hidden_now: Option<bool>,
    /// The athlete has told the service that this sensor's readings are wrong.
    pub ignores_power: Option<bool>,
    pub ignores_hr: Option<bool>,

    /// The sport's thresholds when it was done.
    pub ftp: Option<f64>,
    pub lthr: Option<f64>,
    pub threshold_pace: Option<f64>,
    /// Where each zone ended then: in percent of FTP, and in beats a minute.
    pub power_zones: Option<Vec<Option<f64>>>,
    pub hr_zones: Option<Vec<Option<f64>>>,
    pub weight: Option<f64>,

    pub elapsed_time: Option<f64>,
    pub moving_time: Option<f64>,
    pub distance: Option<f64>,
    pub elevation_gain: Option<f64>,
    pub load: Option<f64>,
    /// Percent of threshold.
    pub intensity: Option<f64>,
    pub average_watts: Option<f64>,
    pub normalized_watts: Option<f64>,
    pub average_hr: Option<f64>,
    pub max_hr: Option<f64>,
    pub average_cadence: Option<f64>,
    pub average_speed: Option<f64>,
    pub max_speed: Option<f64>,
    pub joules: Option<f64>,
    pub calories: Option<f64>,
    pub carbs_used: Option<f64>,
    pub carbs_ingested: Option<f64>,
    pub variability_index: Option<f64>,
    pub decoupling: Option<f64>,
    pub efficiency_factor: Option<f64>,
    /// The largest fall in heart rate over a minute after a hard effort.
    pub hr_recovery: Option<f64>,
    /// 1 (strong) to 5 (weak).
    pub feel: Option<f64>,
    /// 1 (easiest) to 10.
    pub rpe: Option<f64>,
    pub training_effect: Option<TrainingEffect>,

    /// May hold a sweet-spot entry that overlaps `Z3` and `Z4`.
    pub power_zone_times: Option<Vec<ZoneTime>>,
    pub hr_zone_times: Option<Vec<Option<f64>>>,
    pub pace_zone_times: Option<Vec<Option<f64>>>,
    /// Zones of gradient-adjusted pace.
    pub gap_zone_times: Option<Vec<Option<f64>>>,

    /// The device's own reading.
    pub device_temp: Option<f64>,
    pub min_device_temp: Option<f64>,
    pub max_device_temp: Option<f64>,
    pub has_weather: Option<bool>,
    pub average_air_temp: Option<f64>,
    pub min_air_temp: Option<f64>,
    pub max_air_temp: Option<f64>,
    pub average_feels_like: Option<f64>,
    pub min_feels_like: Option<f64>,
    pub max_feels_like: Option<f64>,
    pub average_wind_speed: Option<f64>,
    pub average_wind_gust: Option<f64>,
    pub prevailing_wind_deg: Option<f64>,
    pub headwind_percent: Option<f64>,
    pub tailwind_percent: Option<f64>,
    pub average_clouds: Option<f64>,
    pub max_rain: Option<f64>,
    pub max_snow: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct ZoneTime {
    /// `Z1` to `Z7`, or `SS`.
    pub id: Option<SmolStr>,
    pub secs: Option<f64>,
}

/// Without keys, which would be most of the text. Both forms are read.
impl Serialize for ZoneTime {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self { id, secs } = self;
        (id, secs).serialize(out)
    }
}

/// Garmin's measure of what a session did for fitness: 0 is nothing, 3 improves it, 5 overreaches.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrainingEffect {
    pub aerobic: f64,
    pub anaerobic: Option<f64>,
}

impl Activity {
    pub fn date(&self) -> NaiveDate {
        self.start.date()
    }

    /// Marked as one.
    pub fn is_race(&self) -> bool {
        self.race == Some(true) || self.sub_type.as_deref() == Some("RACE")
    }

    pub fn family(&self) -> Family {
        Family::of(self.sport.as_deref())
    }

    /// A row with nothing but its id and start: its source's terms hide the rest.
    pub fn is_stub(&self) -> bool {
        let measures = [self.moving_time, self.elapsed_time, self.distance, self.load];
        let is_bare = self.name.is_none() && measures.iter().all(Option::is_none);
        self.sport.is_none() && (is_bare || self.is_from_strava())
    }

    pub fn is_from_strava(&self) -> bool {
        self.source.as_deref() == Some("STRAVA")
    }

    pub fn is_from_garmin(&self) -> bool {
        self.source.as_deref().is_some_and(|source| source.starts_with("GARMIN"))
    }

    /// Without all that comes from a sensor that the athlete has said to ignore.
    pub fn without_ignored(mut self) -> Self {
        let (power, pulse) = (self.ignores_power == Some(true), self.ignores_hr == Some(true));
        if power {
            (self.average_watts, self.normalized_watts, self.joules) = (None, None, None);
            (self.variability_index, self.power_zone_times) = (None, None);
        }
        if pulse {
            (self.average_hr, self.max_hr) = (None, None);
            (self.hr_recovery, self.hr_zone_times) = (None, None);
        }
        if power || pulse {
            (self.decoupling, self.efficiency_factor) = (None, None);
        }
        let is_ignored = |stream: &str| match stream {
            "watts" => power,
            "heartrate" | "dfa_a1" | "hrv" => pulse,
            _ => false,
        };
        self.stream_types.iter_mut().for_each(|all| all.retain(|stream| !is_ignored(stream)));
        self
    }

    /// The athlete told of it, and no device recorded it.
    pub fn is_logged(&self) -> bool {
        self.source.as_deref() == Some("CHECK_IN")
    }

    /// From a file, an export or a check-in, and so unknown to Intervals.icu.
    pub fn is_imported(&self) -> bool {
        self.is_logged() || matches!(self.source.as_deref(), Some("FILE" | "STRAVA_EXPORT"))
    }

    /// Of a type that is done outside, and not on a trainer.
    pub fn is_outdoor(&self) -> bool {
        const OUTDOOR: [&str; 9] = [
            "Ride",
            "MountainBikeRide",
            "GravelRide",
            "EBikeRide",
            "Run",
            "TrailRun",
            "NordicSki",
            "Walk",
            "Hike",
        ];
        self.trainer != Some(true)
            && self.sport.as_deref().is_some_and(|sport| OUTDOOR.contains(&sport))
    }

    /// On a trainer, a treadmill or an ergometer.
    pub fn is_indoor(&self) -> bool {
        crate::is_indoor(self.sport.as_deref(), self.trainer)
    }

    pub fn is_indoor_cycling(&self) -> bool {
        self.sport.as_deref() == Some("VirtualRide")
            || (self.family() == Family::Cycling && self.trainer == Some(true))
    }

    pub fn has_stream(&self, name: &str) -> bool {
        self.stream_types.iter().flatten().any(|stream| stream == name)
    }
}

/// A stretch of an activity: an effort, or the recovery between two.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Interval {
    /// `WORK` or `RECOVERY`.
    pub kind: Option<String>,
    /// The service's key for similar intervals.
    pub group: Option<String>,
    /// What the athlete called it.
    pub name: Option<String>,
    pub elapsed_time: Option<f64>,
    pub moving_time: Option<f64>,
    /// Elapsed seconds into the activity.
    pub start_time: Option<f64>,
    pub end_time: Option<f64>,
    pub distance: Option<f64>,
    pub average_speed: Option<f64>,
    pub average_watts: Option<f64>,
    pub max_watts: Option<f64>,
    pub average_hr: Option<f64>,
    pub max_hr: Option<f64>,
    pub min_hr: Option<f64>,
    pub average_cadence: Option<f64>,
    pub zone: Option<f64>,
    pub zone_min_watts: Option<f64>,
    pub zone_max_watts: Option<f64>,
    pub w_bal_start: Option<f64>,
    pub w_bal_end: Option<f64>,
    pub load: Option<f64>,
}

impl Interval {
    /// As [`Activity::without_ignored`], for one of its intervals.
    pub fn without_ignored(mut self, of: &Activity) -> Self {
        if of.ignores_power == Some(true) {
            (self.average_watts, self.max_watts) = (None, None);
            (self.w_bal_start, self.w_bal_end) = (None, None);
        }
        if of.ignores_hr == Some(true) {
            (self.average_hr, self.max_hr, self.min_hr) = (None, None, None);
        }
        self
    }
}

/// Recorded samples. A stream that was not recorded is empty; a sample that is not a finite
/// number is `None`. Too large to keep: only what is measured from them is stored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Streams {
    /// Seconds since the start.
    pub time: Vec<Option<f64>>,
    pub latitude: Vec<Option<f64>>,
    pub longitude: Vec<Option<f64>>,
    pub altitude: Vec<Option<f64>>,
    pub dfa_a1: Vec<Option<f64>>,
    pub artifacts: Vec<Option<f64>>,
    pub heart_rate: Vec<Option<f64>>,
    pub watts: Vec<Option<f64>>,
}

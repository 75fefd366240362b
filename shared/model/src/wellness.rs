//! One day's recovery, body and fitness readings.

use std::mem::swap;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize, Serializer};
use serde_with::skip_serializing_none;

/// Ratings (`sleep_quality`, `fatigue` to `hydration`) run from 1, the best, to 4.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wellness {
    pub date: NaiveDate,
    /// Fitness. Today's, like `atl`, `ramp_rate` and `atl_load`, includes load that is only planned.
    pub ctl: Option<f64>,
    /// Fatigue.
    pub atl: Option<f64>,
    pub ramp_rate: Option<f64>,
    /// The day's load, with that of hidden activities.
    pub atl_load: Option<f64>,
    pub power_models: Option<Vec<PowerModel>>,
    pub vo2max: Option<f64>,

    pub weight: Option<f64>,
    pub resting_hr: Option<f64>,
    /// rMSSD in milliseconds.
    pub hrv: Option<f64>,
    /// Another measure, which never stands in for `hrv`.
    pub hrv_sdnn: Option<f64>,
    pub sleep_secs: Option<f64>,
    pub sleep_quality: Option<f64>,
    /// 0 to 100, higher being better.
    pub sleep_score: Option<f64>,
    pub average_sleeping_hr: Option<f64>,

    pub fatigue: Option<f64>,
    pub soreness: Option<f64>,
    pub stress: Option<f64>,
    pub mood: Option<f64>,
    pub motivation: Option<f64>,
    pub injury: Option<f64>,
    pub hydration: Option<f64>,

    pub spo2: Option<f64>,
    pub blood_glucose: Option<f64>,
    pub systolic: Option<f64>,
    pub diastolic: Option<f64>,
    pub baevsky_si: Option<f64>,
    pub lactate: Option<f64>,
    pub respiration: Option<f64>,
    pub body_fat: Option<f64>,
    pub abdomen: Option<f64>,
    pub steps: Option<f64>,
    pub hydration_volume: Option<f64>,
    pub kcal_consumed: Option<f64>,
    pub carbohydrates: Option<f64>,
    pub protein: Option<f64>,
    pub fat: Option<f64>,
    pub menstrual_phase: Option<String>,
    pub menstrual_phase_predicted: Option<String>,
    pub readiness: Option<f64>,

    pub hrv_status: Option<HrvStatus>,
    /// The day's highest Body Battery, from 0 to 100, which is mostly that on waking.
    pub body_battery: Option<f64>,
    /// The service has hidden its readings since, and they are what was stored before.
    pub is_hidden_now: Option<bool>,
}

/// Garmin's verdict on the week's HRV, against the athlete's own baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum HrvStatus {
    Balanced,
    /// A little above or below the baseline.
    Unbalanced,
    /// Well below it.
    Low,
    /// The baseline itself is low for the athlete's age.
    Poor,
}

/// The service's estimates from the power curve of one activity type.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct PowerModel {
    pub sport: Option<String>,
    pub eftp: Option<f64>,
    pub w_prime: Option<f64>,
    pub p_max: Option<f64>,
}

/// Without keys, which would be most of the text, so a new field goes last. Both forms are read.
impl Serialize for PowerModel {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self { sport, eftp, w_prime, p_max } = self;
        (sport, eftp, w_prime, p_max).serialize(out)
    }
}

/// The readings that only the athlete may see.
#[derive(Clone, Default)]
pub(crate) struct PrivateReadings([Option<f64>; 7], [Option<String>; 2]);

impl Wellness {
    /// Gives its private readings, and takes these in their place.
    pub(crate) fn replace_private(&mut self, new: PrivateReadings) -> PrivateReadings {
        fn replace<T, const N: usize>(fields: [&mut T; N], mut values: [T; N]) -> [T; N] {
            fields.into_iter().zip(&mut values).for_each(|(field, value)| swap(field, value));
            values
        }
        let numbers = [
            &mut self.systolic,
            &mut self.diastolic,
            &mut self.blood_glucose,
            &mut self.spo2,
            &mut self.lactate,
            &mut self.body_fat,
            &mut self.abdomen,
        ];
        let phases = [&mut self.menstrual_phase, &mut self.menstrual_phase_predicted];
        PrivateReadings(replace(numbers, new.0), replace(phases, new.1))
    }

    pub(crate) fn copy_private(&mut self) -> PrivateReadings {
        let readings = self.replace_private(PrivateReadings::default());
        self.replace_private(readings.clone());
        readings
    }

    /// Takes a watch's readings wherever this day has none.
    pub fn fill_from(&mut self, other: &Self) {
        for (own, theirs) in [
            (&mut self.hrv, other.hrv),
            (&mut self.resting_hr, other.resting_hr),
            (&mut self.sleep_secs, other.sleep_secs),
            (&mut self.sleep_score, other.sleep_score),
            (&mut self.body_battery, other.body_battery),
        ] {
            // Some sources write 0 for what they did not measure.
            *own = own.filter(|value| *value > 0.0).or(theirs).or(*own);
        }
        self.hrv_status = self.hrv_status.or(other.hrv_status);
    }

    /// rMSSD outside 10 to 250 ms is a sensor fault.
    pub fn valid_hrv(&self) -> Option<f64> {
        self.hrv.filter(|hrv| (10.0..=250.0).contains(hrv))
    }

    pub fn valid_resting_hr(&self) -> Option<f64> {
        self.resting_hr.filter(|rate| *rate != 0.0)
    }
}

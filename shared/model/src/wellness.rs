//! One day's recovery, body and fitness readings.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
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
    /// The day's load, with that of activities which Strava hides.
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
}

/// The service's estimates from the power curve of one activity type.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PowerModel {
    pub sport: Option<String>,
    pub eftp: Option<f64>,
    pub w_prime: Option<f64>,
    pub p_max: Option<f64>,
}

impl Wellness {
    /// rMSSD outside 10 to 250 ms is a sensor fault.
    pub fn valid_hrv(&self) -> Option<f64> {
        self.hrv.filter(|hrv| (10.0..=250.0).contains(hrv))
    }

    pub fn valid_resting_hr(&self) -> Option<f64> {
        self.resting_hr.filter(|rate| *rate != 0.0)
    }
}

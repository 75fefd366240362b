use chrono::NaiveDate;
use feedzone_model::{LocalTime, PowerModel, Wellness};
use serde::{Deserialize, Deserializer};

use super::optional_list;

row!(WellnessRow reads Wellness through "WellnessFields");
row!(PowerModelRow reads PowerModel through "PowerModelFields");

#[derive(Deserialize)]
#[serde(remote = "Wellness")]
struct WellnessFields {
    #[serde(rename = "id", deserialize_with = "date")]
    date: NaiveDate,
    ctl: Option<f64>,
    atl: Option<f64>,
    #[serde(rename = "rampRate")]
    ramp_rate: Option<f64>,
    #[serde(rename = "atlLoad")]
    atl_load: Option<f64>,
    #[serde(
        rename = "sportInfo",
        default,
        deserialize_with = "optional_list::<_, PowerModelRow, _>"
    )]
    power_models: Option<Vec<PowerModel>>,
    vo2max: Option<f64>,
    weight: Option<f64>,
    #[serde(rename = "restingHR")]
    resting_hr: Option<f64>,
    hrv: Option<f64>,
    #[serde(rename = "hrvSDNN")]
    hrv_sdnn: Option<f64>,
    #[serde(rename = "sleepSecs")]
    sleep_secs: Option<f64>,
    #[serde(rename = "sleepQuality")]
    sleep_quality: Option<f64>,
    #[serde(rename = "sleepScore")]
    sleep_score: Option<f64>,
    #[serde(rename = "avgSleepingHR")]
    average_sleeping_hr: Option<f64>,
    fatigue: Option<f64>,
    soreness: Option<f64>,
    stress: Option<f64>,
    mood: Option<f64>,
    motivation: Option<f64>,
    injury: Option<f64>,
    hydration: Option<f64>,
    #[serde(rename = "spO2")]
    spo2: Option<f64>,
    #[serde(rename = "bloodGlucose")]
    blood_glucose: Option<f64>,
    systolic: Option<f64>,
    diastolic: Option<f64>,
    #[serde(rename = "baevskySI")]
    baevsky_si: Option<f64>,
    lactate: Option<f64>,
    respiration: Option<f64>,
    #[serde(rename = "bodyFat")]
    body_fat: Option<f64>,
    abdomen: Option<f64>,
    steps: Option<f64>,
    #[serde(rename = "hydrationVolume")]
    hydration_volume: Option<f64>,
    #[serde(rename = "kcalConsumed")]
    kcal_consumed: Option<f64>,
    carbohydrates: Option<f64>,
    protein: Option<f64>,
    #[serde(rename = "fatTotal")]
    fat: Option<f64>,
    #[serde(rename = "menstrualPhase")]
    menstrual_phase: Option<String>,
    #[serde(rename = "menstrualPhasePredicted")]
    menstrual_phase_predicted: Option<String>,
    readiness: Option<f64>,
    #[serde(skip)]
    hrv_status: Option<feedzone_model::HrvStatus>,
    #[serde(skip)]
    body_battery: Option<f64>,
    #[serde(skip)]
    is_hidden_now: Option<bool>,
}

#[derive(Deserialize)]
#[serde(remote = "PowerModel", rename_all = "camelCase")]
struct PowerModelFields {
    #[serde(rename = "type")]
    sport: Option<String>,
    eftp: Option<f64>,
    w_prime: Option<f64>,
    p_max: Option<f64>,
}

fn date<'de, D: Deserializer<'de>>(deserializer: D) -> Result<NaiveDate, D::Error> {
    LocalTime::deserialize(deserializer).map(|time| time.date())
}

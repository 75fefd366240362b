use feedzone_model::{Activity, Interval, LocalTime, SmolStr, ZoneTime};
use serde::{Deserialize, Deserializer};

use super::{optional_list, text_id};

row!(ActivityRow reads Activity through "ActivityFields");
row!(IntervalRow reads Interval through "IntervalFields");

#[derive(Deserialize)]
#[serde(remote = "Activity")]
struct ActivityFields {
    #[serde(default, deserialize_with = "text_id")]
    id: Option<String>,
    #[serde(rename = "start_date_local")]
    start: LocalTime,
    #[serde(rename = "type")]
    sport: Option<String>,
    name: Option<String>,
    description: Option<String>,
    source: Option<String>,
    trainer: Option<bool>,
    sub_type: Option<String>,
    race: Option<bool>,
    #[serde(rename = "workout_shift_secs")]
    workout_shift: Option<f64>,
    paired_event_id: Option<i64>,
    #[serde(rename = "icu_sync_date")]
    revision: Option<String>,
    #[serde(rename = "icu_chat_id")]
    chat_id: Option<i64>,
    #[serde(default, deserialize_with = "optional_list::<_, SmolStr, _>")]
    stream_types: Option<Vec<SmolStr>>,
    #[serde(default, deserialize_with = "optional_list::<_, String, _>")]
    interval_summary: Option<Vec<String>>,
    #[serde(skip)]
    is_hidden_now: Option<bool>,
    #[serde(rename = "icu_ignore_power", default, deserialize_with = "if_true")]
    ignores_power: Option<bool>,
    #[serde(rename = "icu_ignore_hr", default, deserialize_with = "if_true")]
    ignores_hr: Option<bool>,
    #[serde(rename = "icu_ftp")]
    ftp: Option<f64>,
    lthr: Option<f64>,
    threshold_pace: Option<f64>,
    #[serde(rename = "icu_power_zones")]
    power_zones: Option<Vec<Option<f64>>>,
    #[serde(rename = "icu_hr_zones")]
    hr_zones: Option<Vec<Option<f64>>>,
    #[serde(rename = "icu_weight")]
    weight: Option<f64>,
    elapsed_time: Option<f64>,
    moving_time: Option<f64>,
    distance: Option<f64>,
    #[serde(rename = "total_elevation_gain")]
    elevation_gain: Option<f64>,
    #[serde(rename = "icu_training_load")]
    load: Option<f64>,
    #[serde(rename = "icu_intensity")]
    intensity: Option<f64>,
    #[serde(rename = "icu_average_watts")]
    average_watts: Option<f64>,
    #[serde(rename = "icu_weighted_avg_watts")]
    normalized_watts: Option<f64>,
    #[serde(rename = "average_heartrate")]
    average_hr: Option<f64>,
    #[serde(rename = "max_heartrate")]
    max_hr: Option<f64>,
    average_cadence: Option<f64>,
    average_speed: Option<f64>,
    max_speed: Option<f64>,
    #[serde(rename = "icu_joules")]
    joules: Option<f64>,
    calories: Option<f64>,
    carbs_used: Option<f64>,
    carbs_ingested: Option<f64>,
    #[serde(rename = "icu_variability_index")]
    variability_index: Option<f64>,
    decoupling: Option<f64>,
    #[serde(rename = "icu_efficiency_factor")]
    efficiency_factor: Option<f64>,
    #[serde(rename = "icu_hrr", default, deserialize_with = "hr_recovery")]
    hr_recovery: Option<f64>,
    feel: Option<f64>,
    #[serde(rename = "icu_rpe")]
    rpe: Option<f64>,
    #[serde(skip)]
    training_effect: Option<feedzone_model::TrainingEffect>,
    #[serde(
        rename = "icu_zone_times",
        default,
        deserialize_with = "optional_list::<_, ZoneTime, _>"
    )]
    power_zone_times: Option<Vec<ZoneTime>>,
    #[serde(rename = "icu_hr_zone_times")]
    hr_zone_times: Option<Vec<Option<f64>>>,
    pace_zone_times: Option<Vec<Option<f64>>>,
    gap_zone_times: Option<Vec<Option<f64>>>,
    #[serde(rename = "average_temp")]
    device_temp: Option<f64>,
    #[serde(rename = "min_temp")]
    min_device_temp: Option<f64>,
    #[serde(rename = "max_temp")]
    max_device_temp: Option<f64>,
    has_weather: Option<bool>,
    #[serde(rename = "average_weather_temp")]
    average_air_temp: Option<f64>,
    #[serde(rename = "min_weather_temp")]
    min_air_temp: Option<f64>,
    #[serde(rename = "max_weather_temp")]
    max_air_temp: Option<f64>,
    average_feels_like: Option<f64>,
    min_feels_like: Option<f64>,
    max_feels_like: Option<f64>,
    average_wind_speed: Option<f64>,
    average_wind_gust: Option<f64>,
    prevailing_wind_deg: Option<f64>,
    headwind_percent: Option<f64>,
    tailwind_percent: Option<f64>,
    average_clouds: Option<f64>,
    max_rain: Option<f64>,
    max_snow: Option<f64>,
}

#[derive(Deserialize)]
#[serde(remote = "Interval")]
struct IntervalFields {
    #[serde(rename = "type")]
    kind: Option<String>,
    #[serde(rename = "group_id")]
    group: Option<String>,
    #[serde(rename = "label")]
    name: Option<String>,
    elapsed_time: Option<f64>,
    moving_time: Option<f64>,
    start_time: Option<f64>,
    end_time: Option<f64>,
    distance: Option<f64>,
    average_speed: Option<f64>,
    average_watts: Option<f64>,
    max_watts: Option<f64>,
    #[serde(rename = "average_heartrate")]
    average_hr: Option<f64>,
    #[serde(rename = "max_heartrate")]
    max_hr: Option<f64>,
    #[serde(rename = "min_heartrate")]
    min_hr: Option<f64>,
    average_cadence: Option<f64>,
    zone: Option<f64>,
    zone_min_watts: Option<f64>,
    zone_max_watts: Option<f64>,
    #[serde(rename = "wbal_start")]
    w_bal_start: Option<f64>,
    #[serde(rename = "wbal_end")]
    w_bal_end: Option<f64>,
    #[serde(rename = "training_load")]
    load: Option<f64>,
}

/// Nearly every row says false, which is not worth storing.
fn if_true<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<bool>, D::Error> {
    Ok(Option::<bool>::deserialize(deserializer)?.filter(|is_set| *is_set))
}

/// An object whose `value` or `hrr` is the fall in beats a minute, or that number alone.
fn hr_recovery<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Recovery {
        Number(f64),
        Object { value: Option<f64>, hrr: Option<f64> },
    }
    Ok(Option::deserialize(deserializer)?.and_then(|recovery| match recovery {
        Recovery::Number(fall) => Some(fall),
        Recovery::Object { value, hrr } => value.or(hrr),
    }))
}

#[derive(Deserialize)]
pub(crate) struct WithIntervals {
    #[serde(default, deserialize_with = "text_id")]
    pub(crate) id: Option<String>,
    #[serde(default, deserialize_with = "optional_list::<_, IntervalRow, _>")]
    pub(crate) icu_intervals: Option<Vec<Interval>>,
}

#[derive(Deserialize)]
pub(crate) struct Message {
    content: Option<String>,
    text: Option<String>,
    deleted: Option<serde_json::Value>,
}

impl Message {
    /// `None` if it is empty or was deleted.
    pub(crate) fn into_text(self) -> Option<String> {
        if self.deleted.is_some_and(|when| when != false) {
            return None;
        }
        [self.content, self.text].into_iter().flatten().find(|text| !text.trim().is_empty())
    }
}

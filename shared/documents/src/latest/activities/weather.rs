//! The weather during an activity. It arrives metric and is converted to the unit that labels it.

use feedzone_analysis::display::{temperature, wind_speed};
use feedzone_analysis::numbers::rounded;
use feedzone_model::{Activity, Profile, RainUnit, TemperatureUnit, Units, WindUnit};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Conditions {
    /// Of the air if that is known, else the device's own reading.
    pub avg_temp: Option<f64>,
    pub avg_temp_unit: TemperatureLabel,
    pub weather: (),
    pub humidity: (),
    pub wind_speed: Option<f64>,
    pub wind_speed_unit: WindLabel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub enum TemperatureLabel {
    C,
    F,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum WindLabel {
    Mps,
    Kmh,
    Kph,
    Mph,
}

/// An outdoor activity has one of the two keys; any other has neither.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct WeatherKeys {
    pub weather_summary: Option<WeatherSummary>,
    pub weather_status: Option<Unavailable>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Unavailable {
    Unavailable,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct WeatherSummary {
    pub source: WeatherSource,
    pub units: WeatherUnits,
    pub avg_wind_speed: Option<f64>,
    pub avg_wind_gust: Option<f64>,
    pub prevailing_wind_deg: Option<f64>,
    pub headwind_pct: Option<f64>,
    pub tailwind_pct: Option<f64>,
    pub avg_temp: Option<f64>,
    /// The device's own reading, which sun and body heat raise.
    pub avg_temp_device: Option<f64>,
    pub avg_feels_like: Option<f64>,
    pub min_feels_like: Option<f64>,
    pub max_feels_like: Option<f64>,
    pub min_temp: Option<f64>,
    pub max_temp: Option<f64>,
    pub clouds_pct: Option<f64>,
    /// At its heaviest.
    pub rain: Option<f64>,
    /// At its heaviest, as Intervals.icu gives it: never converted.
    pub snow: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum WeatherSource {
    IntervalsOpenMeteo,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct WeatherUnits {
    pub wind: WindUnit,
    pub temp: TemperatureUnit,
    pub rain: RainUnit,
}

impl Conditions {
    pub(super) fn of(activity: &Activity, profile: &Profile) -> Self {
        let Units { temp, wind, .. } = profile.units;
        let celsius = activity.average_air_temp.or(activity.device_temp);
        let avg_temp = in_unit(celsius, temp);
        let avg_temp_unit = match temp {
            TemperatureUnit::Celsius => TemperatureLabel::C,
            TemperatureUnit::Fahrenheit => TemperatureLabel::F,
        };
        let converted = wind_speed(activity.average_wind_speed, wind);
        let (wind_speed, wind_speed_unit) = match (wind, profile.wind_setting.as_deref()) {
            (WindUnit::MetresPerSecond, _) => (activity.average_wind_speed, WindLabel::Mps),
            (WindUnit::MilesPerHour, _) => (converted, WindLabel::Mph),
            (WindUnit::KilometresPerHour, Some("KPH")) => (converted, WindLabel::Kph),
            (WindUnit::KilometresPerHour, _) => (converted, WindLabel::Kmh),
        };
        Self { avg_temp, avg_temp_unit, weather: (), humidity: (), wind_speed, wind_speed_unit }
    }
}

impl WeatherKeys {
    pub(super) fn of(activity: &Activity, units: Units) -> Self {
        let (outdoor, known) = (activity.is_outdoor(), activity.has_weather == Some(true));
        Self {
            weather_summary: (outdoor && known).then(|| WeatherSummary::of(activity, units)),
            weather_status: (outdoor && !known).then_some(Unavailable::Unavailable),
        }
    }
}

impl WeatherSummary {
    fn of(activity: &Activity, Units { wind, temp, rain, .. }: Units) -> Self {
        let rainfall = match rain {
            RainUnit::Millimetres => activity.max_rain,
            RainUnit::Inches => activity.max_rain.map(|millimetres| millimetres / 25.4),
        };
        Self {
            source: WeatherSource::IntervalsOpenMeteo,
            units: WeatherUnits { wind, temp, rain },
            avg_wind_speed: wind_speed(activity.average_wind_speed, wind),
            avg_wind_gust: wind_speed(activity.average_wind_gust, wind),
            prevailing_wind_deg: rounded(activity.prevailing_wind_deg, 2),
            headwind_pct: rounded(activity.headwind_percent, 2),
            tailwind_pct: rounded(activity.tailwind_percent, 2),
            avg_temp: temperature(activity.average_air_temp, temp),
            avg_temp_device: temperature(activity.device_temp, temp),
            avg_feels_like: temperature(activity.average_feels_like, temp),
            min_feels_like: temperature(activity.min_feels_like, temp),
            max_feels_like: temperature(activity.max_feels_like, temp),
            min_temp: temperature(activity.min_air_temp, temp),
            max_temp: temperature(activity.max_air_temp, temp),
            clouds_pct: rounded(activity.average_clouds, 2),
            rain: rounded(rainfall, 2),
            snow: rounded(activity.max_snow, 2),
        }
    }
}

/// A value that needs no conversion is not rounded either.
pub(super) fn in_unit(celsius: Option<f64>, unit: TemperatureUnit) -> Option<f64> {
    if unit == TemperatureUnit::Celsius { celsius } else { temperature(celsius, unit) }
}

use feedzone_model::{
    DistanceUnit, HeightUnit, Profile, RainUnit, SportSettings, TemperatureUnit, Units, WeightUnit,
    WindUnit,
};
use serde::{Deserialize, Serialize};

use super::list;

row!(SportSettingsRow reads SportSettings through "SportSettingsFields");

/// The record also holds secrets. Only these fields are ever read from it.
#[derive(Deserialize)]
pub(crate) struct Athlete {
    icu_date_of_birth: Option<String>,
    sex: Option<String>,
    city: Option<String>,
    state: Option<String>,
    country: Option<String>,
    timezone: Option<String>,
    icu_activated: Option<String>,
    icu_notes: Option<String>,
    height: Option<f64>,
    icu_weight: Option<f64>,
    icu_resting_hr: Option<f64>,
    #[serde(
        rename = "sportSettings",
        default,
        deserialize_with = "list::<_, SportSettingsRow, _>"
    )]
    sport_settings: Vec<SportSettings>,
}

/// The athlete's unit settings, as the service spells them.
#[derive(Debug, Serialize, Deserialize)]
pub struct UnitSettings {
    wind_speed: Option<String>,
    fahrenheit: Option<bool>,
    rain: Option<String>,
    measurement_preference: Option<String>,
    weight_pref_lb: Option<bool>,
    height_units: Option<String>,
}

#[derive(Deserialize)]
#[serde(remote = "SportSettings")]
struct SportSettingsFields {
    #[serde(rename = "types", default, deserialize_with = "list::<_, String, _>")]
    sports: Vec<String>,
    ftp: Option<f64>,
    indoor_ftp: Option<f64>,
    lthr: Option<f64>,
    max_hr: Option<f64>,
    threshold_pace: Option<f64>,
    pace_units: Option<String>,
    #[serde(default, deserialize_with = "list::<_, f64, _>")]
    power_zones: Vec<f64>,
    #[serde(default, deserialize_with = "list::<_, f64, _>")]
    hr_zones: Vec<f64>,
    #[serde(default, deserialize_with = "list::<_, f64, _>")]
    pace_zones: Vec<f64>,
}

impl Athlete {
    pub(crate) fn into_profile(self, settings: UnitSettings) -> Profile {
        Profile {
            date_of_birth: self.icu_date_of_birth,
            sex: self.sex,
            city: self.city,
            state: self.state,
            country: self.country,
            timezone: self.timezone,
            activated: self.icu_activated,
            notes: self.icu_notes,
            height: self.height,
            weight: self.icu_weight,
            resting_hr: self.icu_resting_hr,
            units: settings.units(),
            wind_setting: settings.wind_speed,
            sport_settings: self.sport_settings,
        }
    }
}

impl UnitSettings {
    fn units(&self) -> Units {
        Units {
            wind: match self.wind_speed.as_deref() {
                Some("KMH" | "KPH") => WindUnit::KilometresPerHour,
                Some("MPH") => WindUnit::MilesPerHour,
                _ => WindUnit::MetresPerSecond,
            },
            temp: match self.fahrenheit {
                Some(true) => TemperatureUnit::Fahrenheit,
                _ => TemperatureUnit::Celsius,
            },
            rain: match self.rain.as_deref() {
                Some("INCHES" | "IN") => RainUnit::Inches,
                _ => RainUnit::Millimetres,
            },
            distance: match self.measurement_preference.as_deref() {
                Some("meters") | None => DistanceUnit::Metric,
                Some(_) => DistanceUnit::Imperial,
            },
            weight: match self.weight_pref_lb {
                Some(true) => WeightUnit::Pounds,
                _ => WeightUnit::Kilograms,
            },
            height: match self.height_units.as_deref() {
                Some("FEET" | "IN") => HeightUnit::Inches,
                _ => HeightUnit::Centimetres,
            },
        }
    }
}

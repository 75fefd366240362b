//! The weather that is forecast for a place.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub latitude: f64,
    pub longitude: f64,
    /// Metres above the sea. Without it, the forecast is for the height of the ground there.
    pub elevation: Option<f64>,
}

/// Temperatures and wind are those at `time`. Gusts and precipitation are of the hour before it.
#[skip_serializing_none]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WeatherHour {
    pub time: DateTime<Utc>,
    pub temperature: Option<f64>,
    pub feels_like: Option<f64>,
    pub wind_speed: Option<f64>,
    /// Where the wind comes from, in degrees from north.
    pub wind_from: Option<f64>,
    pub gusts: Option<f64>,
    /// In percent.
    pub precipitation_chance: Option<f64>,
    /// In millimetres.
    pub precipitation: Option<f64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub thunder: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub freezing_rain: bool,
}

//! Open-Meteo's hourly forecast. It needs no key, and is told only places and hours.

use std::ops::RangeInclusive;

use bytes::Bytes;
use chrono::{DateTime, Utc};
use feedzone_http::{Client, Endpoint, HttpError, MEGABYTE, Repeat, http};
use feedzone_model::{Place, WeatherHour};
use serde::Deserialize;

pub const DEFAULT_BASE_URL: &str = "https://api.open-meteo.com";
const VARIABLES: &str = "temperature_2m,apparent_temperature,wind_speed_10m,wind_direction_10m,\
    wind_gusts_10m,precipitation_probability,precipitation,weather_code";
/// WMO weather codes.
const THUNDER: [f64; 3] = [95.0, 96.0, 99.0];
const FREEZING_RAIN: [f64; 4] = [56.0, 57.0, 66.0, 67.0];

/// The service's own reason is left out: it may quote a place.
#[derive(Debug, thiserror::Error)]
pub enum ForecastError {
    #[error(transparent)]
    Http(#[from] HttpError),
    #[error("HTTP {0}")]
    Status(u16),
    #[error("the reply is not a forecast for each place")]
    Shape,
}

/// One place gets an object, and several a list.
#[derive(Deserialize)]
#[serde(untagged)]
enum Reply {
    Several(Vec<Location>),
    One(Location),
}

#[derive(Deserialize)]
struct Location {
    hourly: Hourly,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Hourly {
    time: Vec<i64>,
    temperature_2m: Vec<Option<f64>>,
    apparent_temperature: Vec<Option<f64>>,
    wind_speed_10m: Vec<Option<f64>>,
    wind_direction_10m: Vec<Option<f64>>,
    wind_gusts_10m: Vec<Option<f64>>,
    precipitation_probability: Vec<Option<f64>>,
    precipitation: Vec<Option<f64>>,
    weather_code: Vec<Option<f64>>,
}

/// The hours of each place, in the order of `places`.
pub async fn forecast(
    client: &Client,
    base: &Endpoint,
    places: &[Place],
    hours: &RangeInclusive<DateTime<Utc>>,
) -> Result<Vec<Vec<WeatherHour>>, ForecastError> {
    let listed = |text: fn(&Place) -> String| places.iter().map(text).collect::<Vec<_>>().join(",");
    let hour =
        |time: &DateTime<Utc>| format!("{}T{:.2}:00", time.date_naive(), time.time().to_string());
    let latitudes = listed(|place| degrees(place.latitude));
    let longitudes = listed(|place| degrees(place.longitude));
    let elevations: Option<Vec<String>> =
        places.iter().map(|place| Some(format!("{:.0}", place.elevation?))).collect();
    let elevations = elevations.map(|all| all.join(","));
    let (first, last) = (hour(hours.start()), hour(hours.end()));
    let mut query = vec![
        ("latitude", &*latitudes),
        ("longitude", &longitudes),
        ("hourly", VARIABLES),
        ("timezone", "GMT"),
        ("timeformat", "unixtime"),
        ("wind_speed_unit", "ms"),
        ("temperature_unit", "celsius"),
        ("precipitation_unit", "mm"),
        ("start_hour", &first),
        ("end_hour", &last),
    ];
    query.extend(elevations.as_deref().map(|all| ("elevation", all)));
    let request = http::Request::get(base.at(&["v1", "forecast"], &query).as_str())
        .body(Bytes::new())
        .map_err(|_| HttpError::Invalid("the address cannot be used"))?;
    let reply = client.clone().with_reply_limit(MEGABYTE).send(&request, Repeat::Safe).await?;
    if !reply.status().is_success() {
        return Err(ForecastError::Status(reply.status().as_u16()));
    }
    let locations = match serde_json::from_slice(reply.body()).map_err(|_| ForecastError::Shape)? {
        Reply::Several(locations) => locations,
        Reply::One(location) => vec![location],
    };
    let hours: Vec<_> = locations.iter().map(|location| location.hourly.read()).collect();
    let has_any = hours.iter().flatten().any(|hour| hour.temperature.or(hour.wind_speed).is_some());
    if hours.len() == places.len() && has_any { Ok(hours) } else { Err(ForecastError::Shape) }
}

/// With four decimals at most.
fn degrees(angle: f64) -> String {
    ((angle * 1e4).round() / 1e4 + 0.0).to_string()
}

impl Hourly {
    /// A value that no weather has counts as missing.
    fn read(&self) -> Vec<WeatherHour> {
        let hour = |(at, time): (usize, &i64)| {
            let value = |values: &[Option<f64>], possible: RangeInclusive<f64>| {
                values.get(at)?.filter(|value| possible.contains(value))
            };
            let code = value(&self.weather_code, 0.0..=99.0);
            Some(WeatherHour {
                time: DateTime::from_timestamp(*time, 0)?,
                temperature: value(&self.temperature_2m, -100.0..=70.0),
                feels_like: value(&self.apparent_temperature, -130.0..=90.0),
                wind_speed: value(&self.wind_speed_10m, 0.0..=150.0),
                wind_from: value(&self.wind_direction_10m, 0.0..=360.0),
                gusts: value(&self.wind_gusts_10m, 0.0..=150.0),
                precipitation_chance: value(&self.precipitation_probability, 0.0..=100.0),
                precipitation: value(&self.precipitation, 0.0..=500.0),
                thunder: code.is_some_and(|code| THUNDER.contains(&code)),
                freezing_rain: code.is_some_and(|code| FREEZING_RAIN.contains(&code)),
            })
        };
        self.time.iter().enumerate().filter_map(hour).collect()
    }
}

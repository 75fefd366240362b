//! A stand-in for Open-Meteo's forecast. It refuses whatever it is not sure that the service takes.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::routing::get;
use chrono::{DateTime, NaiveDate, NaiveDateTime, Timelike};
use serde_json::{Value, json};

use crate::lock;
use crate::loopback::Server;

pub type Asked = BTreeMap<String, String>;

/// Values that hold for a whole day in UTC, by the name of their variable.
type Days = BTreeMap<(NaiveDate, String), f64>;

const FIXED: [(&str, &str); 5] = [
    ("timezone", "GMT"),
    ("timeformat", "unixtime"),
    ("wind_speed_unit", "ms"),
    ("temperature_unit", "celsius"),
    ("precipitation_unit", "mm"),
];
const OTHERS: [&str; 5] = ["latitude", "longitude", "hourly", "start_hour", "end_hour"];

#[derive(Default)]
struct World {
    log: Vec<Asked>,
    reply: Option<(StatusCode, String)>,
    days: Days,
}

/// Everywhere the temperature in °C is the hour of the day in UTC, and the wind is 5 m/s from the
/// north with gusts of 10. It rains 1.5 mm in the hour before 15:00, with a chance of 70%.
pub struct OpenMeteoStandin {
    server: Server,
    world: Arc<Mutex<World>>,
}

impl OpenMeteoStandin {
    pub fn start() -> Self {
        let world = Arc::new(Mutex::default());
        let app = Router::new().route("/v1/forecast", get(handle)).with_state(world.clone());
        Self { server: Server::start(app), world }
    }

    /// The value for `OPEN_METEO_BASE_URL`.
    pub fn url(&self) -> &str {
        &self.server.url
    }

    /// The queries since the last call.
    pub fn take_requests(&self) -> Vec<Asked> {
        std::mem::take(&mut lock(&self.world).log)
    }

    /// Gives these variables, such as `precipitation`, one value for that whole day in UTC.
    pub fn set_day(&self, date: &str, values: &[(&str, f64)]) {
        let date: NaiveDate = date.parse().expect("a date");
        let values = values.iter().map(|(name, value)| ((date, (*name).to_owned()), *value));
        lock(&self.world).days.extend(values);
    }

    /// Answers every request with this status and body, or with `None` as usual again.
    pub fn reply_with(&self, reply: Option<(u16, &str)>) {
        let status = |code| StatusCode::from_u16(code).expect("a status has three digits");
        lock(&self.world).reply = reply.map(|(code, body)| (status(code), body.to_owned()));
    }
}

async fn handle(
    State(world): State<Arc<Mutex<World>>>,
    Query(asked): Query<Asked>,
    headers: HeaderMap,
) -> (StatusCode, String) {
    let mut world = lock(&world);
    world.log.push(asked.clone());
    let answer =
        answer(&asked, &world.days).filter(|_| !headers.contains_key(header::AUTHORIZATION));
    world.reply.clone().unwrap_or_else(|| match answer {
        Some(body) => (StatusCode::OK, body.to_string()),
        None => {
            (StatusCode::BAD_REQUEST, json!({"error": true, "reason": "Bad query"}).to_string())
        }
    })
}

fn answer(asked: &Asked, days: &Days) -> Option<Value> {
    let is_known = |(key, value): (&String, &String)| {
        key == "elevation"
            || OTHERS.contains(&key.as_str())
            || FIXED.contains(&(key.as_str(), value.as_str()))
    };
    let has_elevation = asked.contains_key("elevation");
    (asked.len() == FIXED.len() + OTHERS.len() + usize::from(has_elevation)
        && asked.iter().all(is_known))
    .then_some(())?;
    let numbers = |key: &str, limit: f64| -> Option<Vec<f64>> {
        let number = |text: &str| text.parse().ok().filter(|value: &f64| value.abs() <= limit);
        asked[key].split(',').map(number).collect()
    };
    let (latitudes, longitudes) = (numbers("latitude", 90.0)?, numbers("longitude", 180.0)?);
    let count = if has_elevation { numbers("elevation", 9000.0)?.len() } else { latitudes.len() };
    let hour = |key: &str| {
        NaiveDateTime::parse_from_str(&asked[key], "%Y-%m-%dT%H:%M")
            .ok()
            .filter(|at| at.minute() == 0)
    };
    let [first, last] = [hour("start_hour")?, hour("end_hour")?].map(|at| at.and_utc().timestamp());
    (first <= last && latitudes.len() == count && longitudes.len() == count).then_some(())?;

    let times: Vec<i64> = (first..=last).step_by(3600).collect();
    let mut hourly = json!({"time": times});
    for name in asked["hourly"].split(',') {
        let value = |time: &i64| {
            let date = DateTime::from_timestamp(*time, 0)?.date_naive();
            let usual = match (name, time / 3600 % 24) {
                ("temperature_2m" | "apparent_temperature", hour) => hour as f64,
                ("wind_speed_10m", _) => 5.0,
                ("wind_gusts_10m", _) => 10.0,
                ("precipitation_probability", 15) => 70.0,
                ("precipitation", 15) => 1.5,
                ("wind_direction_10m" | "precipitation_probability" | "precipitation", _) => 0.0,
                ("weather_code", _) => 3.0,
                _ => return None,
            };
            Some(days.get(&(date, name.to_owned())).copied().unwrap_or(usual))
        };
        hourly[name] = times.iter().map(value).collect::<Option<Value>>()?;
    }
    let mut places: Vec<Value> = (latitudes.iter().zip(longitudes))
        .map(|(latitude, longitude)| json!({"latitude": latitude, "longitude": longitude, "hourly": hourly}))
        .collect();
    if count == 1 { places.pop() } else { Some(places.into()) }
}

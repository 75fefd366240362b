//! Garmin's official Personal API, which only reads.

use std::collections::BTreeMap;

use async_trait::async_trait;
use chrono::{NaiveDate, NaiveDateTime};
use feedzone_http::http::{self, header};
use feedzone_http::{Client, Endpoint, HttpError, Repeat, Secret};
use feedzone_model::{DateExt, HrvStatus, TrainingEffect, Wellness, Window};
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::Mutex;

use super::{Access, Readings, Wearable};
use crate::api::{Api, Call, ENDLESS, MOST_PAGES, Result, Tokens};
use crate::{ServiceError, readable};

/// The longest ranges that are answered.
const SLEEP_DAYS: i64 = 31;
const SUMMARY_DAYS: i64 = 365;
/// Large pages are answered with an error.
const PAGE: usize = 40;
/// Our code for a key that the exchange refused, whatever Garmin called it.
const DEAD_KEY: &str = "key_refused";
/// Training effect is for reviews, which look no further back.
const EFFECT_DAYS: i64 = 42;

pub struct Garmin;

#[async_trait]
impl Wearable for Garmin {
    fn name(&self) -> &'static str {
        "Garmin"
    }

    fn key_variable(&self) -> &'static str {
        "GARMIN_KEY"
    }

    fn default_base_url(&self) -> &'static str {
        "https://personal.connectapi.garmin.com"
    }

    async fn read(&self, Access { client, base, key }: Access, window: Window) -> Result<Readings> {
        let exchange =
            Exchange { client: client.clone(), base: base.clone(), key, token: Mutex::default() };
        let session = Session(Api::new(client, base, exchange));
        let first = Window::ending(window.last, EFFECT_DAYS).first.max(window.first);
        let days = session.days(window).await?;
        Ok(Readings { days, effects: session.effects(Window { first, ..window }).await? })
    }

    fn refuses_the_key(&self, error: &ServiceError) -> bool {
        error.code() == DEAD_KEY
    }
}

/// Requests go one at a time, as Garmin publishes no limits.
struct Session(Api<'static>);

/// Exchanges the key for a token, which is not stored.
struct Exchange {
    client: Client,
    base: Endpoint,
    key: Secret,
    token: Mutex<Option<Secret>>,
}

#[async_trait]
impl Tokens for Exchange {
    async fn access(&self, refused: Option<&Secret>) -> Result<Secret> {
        let mut held = self.token.lock().await;
        if let Some(token) = held.as_ref().filter(|_| refused.is_none()) {
            return Ok(token.clone());
        }
        let path = ["personalapitoken-service", "personal-api", "personal-api-key", "token"];
        let request = http::Request::post(self.base.at(&path, &[]).as_str())
            .header(header::AUTHORIZATION, self.key.authorization("ApiKey")?)
            .header(header::CONTENT_LENGTH, 0)
            .body(Default::default())
            .map_err(|_| HttpError::Invalid("its address is too long"))?;
        let reply = self.client.send(&request, Repeat::Safe).await?;
        let token = match reply.status().as_u16() {
            200..300 => String::from_utf8_lossy(reply.body()).trim().to_owned(),
            status @ (400 | 401) => {
                return Err(ServiceError::Status { status, code: DEAD_KEY.to_owned() });
            }
            _ => return Err(ServiceError::of(&reply)),
        };
        if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(ServiceError::Shape("a token"));
        }
        Ok(held.insert(Secret::new(token)).clone())
    }
}

impl Session {
    /// The days that have any reading, oldest first. A night belongs to the day of waking.
    async fn days(&self, window: Window) -> Result<Vec<Wellness>> {
        let mut rows = Vec::new();
        for [from, to] in ranges(window, SUMMARY_DAYS) {
            let hrv = ["hrv-service", "hrv", "daily", &from, &to];
            rows.extend(self.rows(&hrv, &[], "/hrvSummaries").await?);
            let range = [("startDate", from.as_str()), ("endDate", &to)];
            rows.extend(
                self.rows(&["usersummary-service", "v2", "dailysummaries"], &range, "/data")
                    .await?,
            );
        }
        for [from, to] in ranges(window, SLEEP_DAYS) {
            let range = [("startDate", from.as_str()), ("endDate", &to)];
            rows.extend(
                self.rows(&["sleep-service", "sleep", "dailySleepSummariesByDate"], &range, "")
                    .await?,
            );
        }
        let mut days = BTreeMap::new();
        let readings = readable(Some(rows), "Garmin day").into_iter().filter_map(DayRow::readings);
        for day in readings.filter(|day| window.contains(day.date)) {
            days.entry(day.date).or_insert_with(|| day.clone()).fill_from(&day);
        }
        Ok(days.into_values().collect())
    }

    /// By each activity's local start, oldest first.
    async fn effects(&self, window: Window) -> Result<Vec<(NaiveDateTime, TrainingEffect)>> {
        let [from, to, limit] =
            [window.first.to_string(), window.last.to_string(), PAGE.to_string()];
        let mut rows = Vec::new();
        for _ in 0..MOST_PAGES {
            let start = rows.len().to_string();
            let query =
                [("start", &start), ("limit", &limit), ("startDate", &from), ("endDate", &to)];
            let path = ["activitylist-service", "activities", "search", "activities"];
            let page =
                self.rows(&path, &query.map(|(name, value)| (name, value.as_str())), "").await?;
            let is_last = page.len() < PAGE;
            rows.extend(page);
            if is_last {
                let rows = readable(Some(rows), "Garmin activity").into_iter();
                let effects: BTreeMap<_, _> = rows.filter_map(ActivityRow::effect).collect();
                return Ok(effects.into_iter().collect());
            }
        }
        Err(ENDLESS)
    }

    /// The list at `place` in the reply. No data comes as no body, or as null.
    async fn rows(&self, path: &[&str], query: &[(&str, &str)], place: &str) -> Result<Vec<Value>> {
        let mut reply: Value = self.0.read(Call::get(self.0.base.at(path, query))).await?;
        match reply.pointer_mut(place).map(Value::take).unwrap_or_default() {
            Value::Array(rows) => Ok(rows),
            Value::Null => Ok(Vec::new()),
            _ => Err(ServiceError::Shape("a list")),
        }
    }
}

fn ranges(window: Window, days: i64) -> Vec<[String; 2]> {
    let firsts = window.dates().filter(|day| day.days_since(window.first) % days == 0);
    let range = |first: NaiveDate| [first, first.plus(days - 1).min(window.last)];
    firsts.map(|first| range(first).map(|day| day.to_string())).collect()
}

/// A row of any of the three daily lists, whose keys differ.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct DayRow {
    calendar_date: Option<NaiveDate>,
    last_night_avg: Option<f64>,
    status: Option<Value>,
    sleep_time_seconds: Option<f64>,
    #[serde(default)]
    sleep_scores: Value,
    #[serde(default)]
    heart_rate: Value,
    #[serde(default)]
    body_battery: Value,
}

impl DayRow {
    /// Garmin writes 0 or less for what it did not measure.
    fn readings(self) -> Option<Wellness> {
        let measured = |value: Option<f64>| value.filter(|value| *value > 0.0);
        let score = |value: &Value| measured(value.as_f64()).filter(|score| *score <= 100.0);
        let empty = Wellness { date: self.calendar_date?, ..Wellness::default() };
        let day = Wellness {
            hrv: measured(self.last_night_avg),
            hrv_status: match self.status.as_ref().and_then(Value::as_str) {
                Some("BALANCED") => Some(HrvStatus::Balanced),
                Some("UNBALANCED") => Some(HrvStatus::Unbalanced),
                Some("LOW") => Some(HrvStatus::Low),
                Some("POOR") => Some(HrvStatus::Poor),
                _ => None,
            },
            sleep_secs: measured(self.sleep_time_seconds),
            sleep_score: score(&self.sleep_scores["overall"]["value"]),
            resting_hr: measured(self.heart_rate["restingValue"].as_f64()),
            body_battery: score(&self.body_battery["maxValue"]),
            ..empty.clone()
        };
        (day != empty).then_some(day)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ActivityRow {
    start_time_local: Option<String>,
    aerobic_training_effect: Option<f64>,
    anaerobic_training_effect: Option<f64>,
}

impl ActivityRow {
    /// An activity without heart rate has 0 for both.
    fn effect(self) -> Option<(NaiveDateTime, TrainingEffect)> {
        let start = self.start_time_local?.replace(' ', "T").parse().ok()?;
        let tenths = |value: Option<f64>| {
            value.filter(|value| (0.0..=5.0).contains(value)).map(|it| (it * 10.0).round() / 10.0)
        };
        let (aerobic, anaerobic) =
            (tenths(self.aerobic_training_effect)?, tenths(self.anaerobic_training_effect));
        (aerobic + anaerobic.unwrap_or_default() > 0.0)
            .then_some((start, TrainingEffect { aerobic, anaerobic }))
    }
}

//! Garmin's official Personal API, which only reads.

use std::collections::{BTreeMap, BTreeSet};

use async_trait::async_trait;
use bytes::Bytes;
use chrono::{NaiveDate, NaiveDateTime};
use feedzone_http::http::{self, header};
use feedzone_http::{Client, Endpoint, HttpError, MEGABYTE, Repeat, Secret};
use feedzone_model::{DateExt, HrvStatus, TrainingEffect, Wellness, Window};
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::Mutex;

use super::{Access, Gap, Readings, Wearable};
use crate::api::{Api, Call, ENDLESS, MOST_PAGES, Result, Tokens};
use crate::{ServiceError, readable};

/// The longest ranges that are answered.
const MONTH: i64 = 31;
const HRV_DAYS: i64 = 365;
/// Of a recording's zip.
const MOST_BYTES: usize = 32 * MEGABYTE;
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

    async fn read(&self, access: Access, window: Window) -> Result<Readings> {
        let session = Session::new(access);
        let (mut rows, mut errors) = (Vec::new(), Vec::new());
        for list in [List::Hrv, List::Summaries, List::Sleep] {
            match session.days(list, window).await {
                Ok(found) => rows.extend(found),
                Err(error) if ends_the_session(&error) => return Err(error),
                Err(error) => errors.push(error),
            }
        }
        let activities = match session.activities(window).await {
            Err(error) if errors.len() == 3 || self.refuses_the_key(&error) => return Err(error),
            Err(error) => {
                errors.push(error);
                None
            }
            Ok(activities) => Some(activities),
        };
        let gap = errors.pop().map(|error| Gap { error, lacks_workouts: activities.is_none() });
        let activities = activities.unwrap_or_default();
        let recent = Window::ending(window.last, EFFECT_DAYS);
        let effects = activities
            .iter()
            .filter_map(ActivityRow::effect)
            .filter(|(start, _)| recent.contains(start.date()));
        let workouts = activities.iter().filter_map(|row| row.start().zip(row.activity_id));
        Ok(Readings {
            days: by_day(rows, window),
            effects: effects.collect::<BTreeMap<_, _>>().into_iter().collect(),
            workouts: workouts.collect::<BTreeSet<_>>().into_iter().collect(),
            gap,
        })
    }

    fn refuses_the_key(&self, error: &ServiceError) -> bool {
        error.code() == DEAD_KEY
    }
}

/// Requests go one at a time, as Garmin publishes no limits.
pub struct Session(Api<'static>);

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
            status @ (400 | 401 | 403) => {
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

#[derive(Clone, Copy)]
enum List {
    Hrv,
    Summaries,
    Sleep,
}

/// The other lists would fare no better.
fn ends_the_session(error: &ServiceError) -> bool {
    error.code() == DEAD_KEY
        || error.status() == Some(429)
        || matches!(error, ServiceError::Http(_))
}

/// The days that have any reading, oldest first. A night belongs to the day of waking.
fn by_day(rows: Vec<Value>, window: Window) -> Vec<Wellness> {
    let mut days = BTreeMap::new();
    let readings = readable(Some(rows), "Garmin day").into_iter().filter_map(DayRow::readings);
    for day in readings.filter(|day| window.contains(day.date)) {
        days.entry(day.date).or_insert_with(|| day.clone()).fill_from(&day);
    }
    days.into_values().collect()
}

impl Session {
    pub fn new(Access { client, base, key }: Access) -> Self {
        let client = client.with_reply_limit(MOST_BYTES);
        let exchange =
            Exchange { client: client.clone(), base: base.clone(), key, token: Mutex::default() };
        Self(Api::new(client, base, exchange))
    }

    /// A zip with the activity's FIT file. `None` if it has none, as one that was typed in.
    pub async fn recording(&self, id: u64) -> Result<Option<Bytes>> {
        let address =
            self.0.base.at(&["download-service", "files", "activity", &id.to_string()], &[]);
        match self.0.send(Call::download(address)).await {
            Err(error) if error.is_gone() => Ok(None),
            reply => Ok(Some(reply?.into_body()).filter(|bytes| !bytes.is_empty())),
        }
    }

    async fn days(&self, list: List, window: Window) -> Result<Vec<Value>> {
        let mut rows = Vec::new();
        for [from, to] in ranges(window, if matches!(list, List::Hrv) { HRV_DAYS } else { MONTH }) {
            let range = [("startDate", from.as_str()), ("endDate", &to)];
            rows.extend(match list {
                List::Hrv => {
                    self.rows(&["hrv-service", "hrv", "daily", &from, &to], &[], "/hrvSummaries")
                        .await?
                }
                List::Summaries => {
                    self.rows(&["usersummary-service", "v2", "dailysummaries"], &range, "/data")
                        .await?
                }
                List::Sleep => {
                    self.rows(&["sleep-service", "sleep", "dailySleepSummariesByDate"], &range, "")
                        .await?
                }
            });
        }
        Ok(rows)
    }

    async fn activities(&self, window: Window) -> Result<Vec<ActivityRow>> {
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
                return Ok(readable(Some(rows), "Garmin activity"));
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
    activity_id: Option<u64>,
    start_time_local: Option<String>,
    aerobic_training_effect: Option<f64>,
    anaerobic_training_effect: Option<f64>,
}

impl ActivityRow {
    fn start(&self) -> Option<NaiveDateTime> {
        self.start_time_local.as_ref()?.replace(' ', "T").parse().ok()
    }

    /// An activity without heart rate has 0 for both.
    fn effect(&self) -> Option<(NaiveDateTime, TrainingEffect)> {
        let start = self.start()?;
        let tenths = |value: Option<f64>| {
            value.filter(|value| (0.0..=5.0).contains(value)).map(|it| (it * 10.0).round() / 10.0)
        };
        let (aerobic, anaerobic) =
            (tenths(self.aerobic_training_effect)?, tenths(self.anaerobic_training_effect));
        (aerobic + anaerobic.unwrap_or_default() > 0.0)
            .then_some((start, TrainingEffect { aerobic, anaerobic }))
    }
}

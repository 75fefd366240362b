//! Garmin's Personal API.

use std::collections::BTreeMap;

use axum::response::{IntoResponse, Response};
use chrono::NaiveDate;
use serde_json::{Value, json};

use super::{Asked, Grants, Service, empty, reply};

const KEY: &str = "zzkey-of-the-athlete";

#[derive(Default)]
pub struct Garmin {
    pub key_expired: bool,
    /// The exchange answers a dead key with 403, not 401.
    pub forbids: bool,
    /// Zips by the activity's id.
    recordings: BTreeMap<String, Vec<u8>>,
    hrv: BTreeMap<NaiveDate, Value>,
    sleep: BTreeMap<NaiveDate, Value>,
    summaries: BTreeMap<NaiveDate, Value>,
    activities: BTreeMap<String, Value>,
}

impl Garmin {
    /// A night of 7.5 hours with a score of 82, and a resting heart rate of 47.
    pub fn add_morning(&mut self, date: NaiveDate, hrv: u8, status: &str, body_battery: u8) {
        self.hrv.insert(
            date,
            json!({"calendarDate": date, "lastNightAvg": hrv, "weeklyAvg": 60, "status": status,
                "baseline": {"lowUpper": 48, "balancedLow": 53, "balancedUpper": 68}}),
        );
        self.sleep.insert(
            date,
            json!({"calendarDate": date, "sleepTimeSeconds": 27_000, "deepSleepSeconds": 5400,
                "sleepScores": {"overall": {"value": 82, "qualifierKey": "GOOD"}}}),
        );
        self.summaries.insert(
            date,
            json!({"calendarDate": date, "heartRate": {"restingValue": 47}, "stress": {},
                "bodyBattery": {"minValue": 22, "maxValue": body_battery}}),
        );
    }

    /// `start` is local, such as `2026-03-09T08:00:00`.
    pub fn add_activity(&mut self, start: &str, aerobic: f64, anaerobic: f64) {
        let row = json!({"activityId": 21_000_000_000 + self.activities.len(),
            "startTimeLocal": start.replace('T', " "), "aerobicTrainingEffect": aerobic,
            "anaerobicTrainingEffect": anaerobic});
        self.activities.insert(start.to_owned(), row);
    }

    /// An activity with the zip of its FIT file.
    pub fn add_recording(&mut self, start: &str, zip: Vec<u8>) {
        self.add_activity(start, 3.0, 0.0);
        self.recordings.insert(self.activities[start]["activityId"].to_string(), zip);
    }

    fn list_activities(&self, asked: &Asked) -> Response {
        let (Ok(start), Ok(limit @ ..=40)) =
            (asked.query("start").parse(), asked.query("limit").parse())
        else {
            return empty(500);
        };
        let days = asked.query("startDate")..=asked.query("endDate");
        let rows = self.activities.iter().rev().filter(|(start, _)| days.contains(&&start[..10]));
        reply(200, &rows.map(|(_, row)| row.clone()).skip(start).take(limit).collect())
    }
}

/// Every date of a range that is no longer than `most` days.
fn dates(from: &str, to: &str, most: i64) -> Option<Vec<NaiveDate>> {
    let (from, to): (NaiveDate, NaiveDate) = (from.parse().ok()?, to.parse().ok()?);
    (0..most)
        .contains(&(to - from).num_days())
        .then(|| from.iter_days().take_while(|day| *day <= to).collect())
}

impl Service for Garmin {
    const BASE_VARIABLE: &str = "GARMIN_BASE_URL";
    const VARIABLES: &[(&str, &str)] = &[("GARMIN_KEY", KEY)];

    fn answer(&mut self, grants: &mut Grants, asked: &Asked) -> Response {
        let (method, path) = asked.route();
        let asked_dates = |most| dates(asked.query("startDate"), asked.query("endDate"), most);
        let held = |rows: &BTreeMap<NaiveDate, Value>, days: Vec<NaiveDate>| -> Vec<Value> {
            days.iter().filter_map(|day| rows.get(day).cloned()).collect()
        };
        let answer = match (method, path.as_slice()) {
            ("POST", ["personalapitoken-service", "personal-api", "personal-api-key", "token"]) => {
                let is_good = asked.header("authorization") == format!("ApiKey {KEY}") && !self.key_expired;
                Some(if is_good { grants.new_access_token().into_response() } else { empty(if self.forbids { 403 } else { 401 }) })
            }
            _ if !grants.admits(asked) => Some(empty(401)),
            ("GET", ["hrv-service", "hrv", "daily", from, to]) => dates(from, to, 365).map(|days| {
                let rows = held(&self.hrv, days);
                if rows.is_empty() { empty(204) } else { reply(200, &json!({"hrvSummaries": rows})) }
            }),
            ("GET", ["sleep-service", "sleep", "dailySleepSummariesByDate"]) => asked_dates(31).map(|days| {
                let blank = |day| json!({"calendarDate": day, "sleepTimeSeconds": null, "sleepScores": null});
                let row = |day: NaiveDate| self.sleep.get(&day).cloned().unwrap_or_else(|| blank(day));
                reply(200, &days.into_iter().map(row).collect())
            }),
            ("GET", ["usersummary-service", "v2", "dailysummaries"]) => {
                asked_dates(31).map(|days| reply(200, &json!({"data": held(&self.summaries, days)})))
            }
            ("GET", ["activitylist-service", "activities", "search", "activities"]) => {
                Some(self.list_activities(asked))
            }
            ("GET", ["download-service", "files", "activity", id]) => {
                Some(self.recordings.get(*id).map_or(empty(404), |zip| zip.clone().into_response()))
            }
            _ => Some(empty(404)),
        };
        answer.unwrap_or_else(|| empty(400))
    }

    fn rate_limit() -> Response {
        reply(429, &json!({"count": 101, "limit": 100, "retryInSeconds": 1}))
    }
}

//! The read routes of the API, answered from an account.

use std::collections::BTreeMap;

use async_trait::async_trait;
use feedzone_http::{HttpError, Request, Response, Transport, http};
use serde_json::{Map, Value, json};
use url::Url;

use crate::json::{Query, is_within, list, text};
use crate::{Account, curves};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    pub status: u16,
    pub body: Vec<u8>,
}

impl Answer {
    pub fn json(body: &Value) -> Self {
        Self { status: 200, body: body.to_string().into_bytes() }
    }

    pub fn error(status: u16, error: &str) -> Self {
        Self { status, ..Self::json(&json!({"status": status, "error": error})) }
    }
}

/// An account can take the network's place.
#[async_trait]
impl Transport for Account {
    async fn exchange(&self, request: Request, _: usize) -> Result<Response, HttpError> {
        let Answer { status, body } = self.answer(&request.uri().to_string());
        let reply = http::Response::builder().status(status).body(body.into());
        reply.map_err(|_| HttpError::Invalid("no such status"))
    }
}

impl Account {
    /// Answers a GET of this address, whose API lies under `/api/v1`. The key is not checked.
    pub fn answer(&self, address: &str) -> Answer {
        let Ok(url) = Url::parse(address) else { return Answer::error(400, "Bad address") };
        let query: Query = url.query_pairs().into_owned().collect();
        let path: Vec<&str> = url.path().trim_end_matches(".json").split('/').skip(1).collect();
        let found = match path.as_slice() {
            ["attachments", id] => {
                let file =
                    self.attachments.get(*id).map(|file| text(file, "text").as_bytes().to_vec());
                return file.map_or_else(
                    || Answer::error(404, "Not Found"),
                    |body| Answer { status: 200, body },
                );
            }
            ["api", "v1", "athlete", id, ..] if *id != "0" && self.athlete["id"] != *id => {
                return Answer::error(403, "Access denied");
            }
            ["api", "v1", "athlete", _, rest @ ..] => self.of_athlete(rest, &query, &url),
            ["api", "v1", "activity", id, rest @ ..] => match self.activity(id) {
                Some(activity) if is_hidden(activity) => {
                    return Answer::error(422, "Hidden by its source");
                }
                activity => activity.and_then(|activity| self.of_activity(activity, rest, &query)),
            },
            _ => None,
        };
        found.map_or_else(|| Answer::error(404, "Not Found"), |body| Answer::json(&body))
    }

    fn of_athlete(&self, path: &[&str], query: &Query, url: &Url) -> Option<Value> {
        let within = |record: &&Value, key: &str| {
            let bound = |name: &str, open| query.get(name).map_or(open, String::as_str);
            is_within(record, key, bound("oldest", ""), bound("newest", "9999"))
        };
        let starts_within = |record: &&Value| within(record, "start_date_local");
        Some(match path {
            [] => self.athlete.clone(),
            ["sport-settings", sport] => self.settings_for(sport)?.clone(),
            ["activities"] => {
                self.activities.iter().filter(starts_within).map(|row| shown(row, query)).collect()
            }
            ["activities", ids] => ids
                .split(',')
                .filter_map(|id| self.of_activity(self.activity(id)?, &[], query))
                .collect(),
            ["wellness"] => self
                .wellness
                .iter()
                .filter(|day| within(day, "id"))
                .map(|day| shown(day, query))
                .collect(),
            ["wellness", date] => self.wellness.iter().find(|day| day["id"] == *date)?.clone(),
            ["events"] => {
                let wanted = |event: &&Value| {
                    query
                        .get("category")
                        .is_none_or(|list| list.split(',').any(|one| event["category"] == one))
                };
                self.events
                    .iter()
                    .filter(starts_within)
                    .filter(wanted)
                    .map(|event| self.shown_event(event, query, url))
                    .collect()
            }
            ["events", id] => {
                let id: i64 = id.parse().ok()?;
                self.shown_event(self.events.iter().find(|event| event["id"] == id)?, query, url)
            }
            ["power-curves"] => curves::answer(self, "watts", query),
            ["pace-curves"] => curves::answer(self, "speed", query),
            ["hr-curves"] => curves::answer(self, "heartrate", query),
            ["workouts"] => self.workouts.clone().into(),
            ["folders"] => self.folders.iter().map(|folder| self.with_children(folder)).collect(),
            _ => return None,
        })
    }

    fn of_activity(&self, activity: &Value, path: &[&str], query: &Query) -> Option<Value> {
        let id = text(activity, "id");
        let detail =
            |details: &BTreeMap<String, Value>| details.get(id).cloned().unwrap_or(json!([]));
        Some(match path {
            [] => {
                let mut activity = activity.clone();
                if query.contains_key("intervals") {
                    activity["icu_intervals"] = detail(&self.intervals);
                }
                activity
            }
            ["intervals"] => json!({"id": id, "icu_intervals": detail(&self.intervals)}),
            ["messages"] => detail(&self.messages),
            ["streams"] => {
                let wanted = |stream: &&Value| {
                    query
                        .get("types")
                        .is_none_or(|types| types.split(',').any(|one| stream["type"] == one))
                };
                let streams = self.streams.get(id).map_or(&[][..], list).iter().filter(wanted);
                streams.map(|stream| json!({"type": stream["type"], "data": samples(&stream["data"]), "data2": samples(&stream["data2"])})).collect()
            }
            _ => return None,
        })
    }

    fn with_children(&self, folder: &Value) -> Value {
        let mut folder = folder.clone();
        folder["children"] = self
            .workouts
            .iter()
            .filter(|workout| workout["folder_id"] == folder["id"])
            .cloned()
            .collect();
        folder
    }

    fn shown_event(&self, event: &Value, query: &Query, url: &Url) -> Value {
        let mut event = event.clone();
        for file in event
            .get_mut("attachments")
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten()
            .filter(|file| file.is_object())
        {
            file["url"] = json!(format!(
                "{}/attachments/{}",
                url.origin().ascii_serialization(),
                text(file, "id")
            ));
        }
        let indoor = event["indoor"] == true || event["type"] == "VirtualRide";
        if query.contains_key("resolve")
            && let Some(settings) = self.settings_for(text(&event, "type"))
            && let Some(doc) = event.get_mut("workout_doc")
        {
            resolve(doc, settings, indoor);
        }
        event
    }
}

/// Strava's always are. Any other is once it has `"hidden": true`.
pub(crate) fn is_hidden(activity: &Value) -> bool {
    activity["source"] == "STRAVA" || activity["hidden"] == true
}

/// A row as `fields=` leaves it, which also drops nulls. A hidden row shows next to nothing.
fn shown(record: &Value, query: &Query) -> Value {
    let stub = is_hidden(record).then_some("id,icu_athlete_id,start_date_local,source");
    let Some(fields) = stub.or(query.get("fields").map(String::as_str)) else {
        return record.clone();
    };
    let kept = fields
        .split(',')
        .filter(|name| !record[name].is_null())
        .map(|name| (name.to_owned(), record[name].clone()));
    kept.collect::<Map<_, _>>().into()
}

/// Adds watts, beats and speed to the steps whose targets are percentages.
fn resolve(parent: &mut Value, settings: &Value, indoor: bool) {
    let ftp = settings["indoor_ftp"].as_f64().filter(|_| indoor).or(settings["ftp"].as_f64());
    for step in parent.get_mut("steps").and_then(Value::as_array_mut).into_iter().flatten() {
        resolve(step, settings, indoor);
        for key in ["power", "hr", "pace"] {
            let threshold = match text(&step[key], "units") {
                "%ftp" => ftp,
                "%lthr" => settings["lthr"].as_f64(),
                "%hr" => settings["max_hr"].as_f64(),
                "%pace" => settings["threshold_pace"].as_f64(),
                _ => None,
            };
            if let Some(threshold) = threshold {
                let scaled = |name: &str| {
                    step[key][name].as_f64().map(|percent| percent * threshold / 100.0)
                };
                step[format!("_{key}")] = json!({"value": scaled("value"), "start": scaled("start"), "end": scaled("end")});
            }
        }
    }
}

/// A file may hold a stream as `deltas`, whose running sum over 10^`decimals` is the sample.
fn samples(stored: &Value) -> Value {
    let Some(decimals) = stored["decimals"].as_u64() else { return stored.clone() };
    let (scale, mut total) = (10_f64.powi(decimals as i32), 0.0);
    let running = list(&stored["deltas"]).iter().map(|delta| {
        total += delta.as_f64()?;
        Some(total / scale)
    });
    running.collect()
}

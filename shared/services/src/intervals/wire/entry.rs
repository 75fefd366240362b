//! A calendar entry in both directions. `workout_doc` is read and never sent.

use std::collections::BTreeMap;

use feedzone_model::{Category, DateExt, Entry, Fields, LocalTime};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{list, text_id};

/// What else an athlete can set on an entry, and gets back when its deletion is undone.
const DETAILS: [&str; 18] = [
    "athlete_cannot_edit",
    "atl_days",
    "can_train_sports",
    "carbs_per_hour",
    "ctl_days",
    "distance",
    "distance_target",
    "entered",
    "hide_from_athlete",
    "load_target",
    "max_training_time",
    "not_on_fitness_chart",
    "show_as_note",
    "show_on_ctl_line",
    "sub_type",
    "tags",
    "time_target",
    "training_availability",
];
/// These are settings on the entries that adjust the fitness model, and derived on all others.
const MODEL_DETAILS: [&str; 5] = ["icu_atl", "icu_ctl", "icu_ftp", "p_max", "w_prime"];
const NO_TARGET: &str = "AUTO";

#[derive(Deserialize)]
pub(crate) struct EntryRow {
    id: i64,
    start_date_local: LocalTime,
    end_date_local: Option<LocalTime>,
    category: Option<Category>,
    #[serde(rename = "type")]
    sport: Option<String>,
    name: Option<String>,
    description: Option<String>,
    indoor: Option<bool>,
    target: Option<String>,
    moving_time: Option<f64>,
    icu_training_load: Option<f64>,
    for_week: Option<bool>,
    color: Option<String>,
    #[serde(default, deserialize_with = "text_id")]
    external_id: Option<String>,
    #[serde(default, deserialize_with = "text_id")]
    paired_activity_id: Option<String>,
    workout_doc: Option<WorkoutDoc>,
    attachments: Option<Vec<IgnoredAny>>,
    #[serde(default, deserialize_with = "list::<_, PushError, _>")]
    push_errors: Vec<String>,
    #[serde(flatten)]
    rest: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
struct WorkoutDoc {
    steps: Option<Vec<IgnoredAny>>,
}

#[derive(Deserialize)]
pub(super) struct PushError {
    service: Option<String>,
    message: Option<String>,
}

impl From<PushError> for String {
    fn from(error: PushError) -> Self {
        [error.service, error.message].into_iter().flatten().collect::<Vec<_>>().join(": ")
    }
}

/// A coach can hide an entry from the athlete. One that feedzone wrote is still read, so that a
/// repeat of its request is recognised and can be undone.
pub(crate) fn is_visible(Entry { fields, .. }: &Entry) -> bool {
    fields.details.get("hide_from_athlete") != Some(&Value::Bool(true))
        || fields.is_made_by_feedzone()
}

impl From<EntryRow> for Entry {
    fn from(row: EntryRow) -> Self {
        let has_steps =
            row.workout_doc.and_then(|doc| doc.steps).is_some_and(|all| !all.is_empty());
        let category = row.category.unwrap_or(Category::Other(String::new()));
        let mut details = row.rest;
        details.retain(|key, value| is_detail(key, &category, has_steps) && !value.is_null());
        let mut fields = Fields {
            start: row.start_date_local,
            end: row.end_date_local,
            category,
            sport: row.sport,
            name: row.name,
            description: row.description.filter(|text| !text.is_empty()),
            indoor: row.indoor,
            target: row.target.filter(|target| target != NO_TARGET),
            moving_time: row.moving_time,
            load: row.icu_training_load,
            for_week: row.for_week,
            color: row.color.filter(|color| !color.is_empty()),
            external_id: row.external_id,
            details,
        };
        if fields.last_day() == fields.date() {
            fields.end = None;
        }
        Self {
            id: row.id,
            fields,
            has_steps,
            completed: row.paired_activity_id.is_some(),
            attachments: row.attachments.map_or(0, |all| all.len()),
            device_errors: row.push_errors,
        }
    }
}

fn is_detail(key: &str, category: &Category, has_steps: bool) -> bool {
    match key {
        "distance" => !has_steps,
        _ if MODEL_DETAILS.contains(&key) => category.as_str().starts_with("SET_"),
        _ => DETAILS.contains(&key),
    }
}

/// The fields that are given. With `replacing`, an entry of several days gets its new end.
pub(crate) fn body(fields: &Fields, replacing: Option<&Fields>) -> Map<String, Value> {
    let one_day = || LocalTime::at(fields.date().plus(1), chrono::NaiveTime::MIN);
    let end = fields.end.clone().or_else(|| replacing?.end.as_ref().map(|_| one_day()));
    let named = [
        ("start_date_local", value(&fields.start)),
        ("end_date_local", value(&end)),
        ("category", value(&fields.category)),
        ("type", value(&fields.sport)),
        ("name", value(&fields.name)),
        ("description", value(&fields.description)),
        ("indoor", value(&fields.indoor)),
        ("target", value(&fields.target)),
        ("moving_time", fields.moving_time.map_or(Value::Null, number)),
        ("icu_training_load", fields.load.map_or(Value::Null, number)),
        ("for_week", value(&fields.for_week)),
        ("color", value(&fields.color)),
        ("external_id", value(&fields.external_id)),
    ];
    let named = named.into_iter().map(|(key, value)| (key.to_owned(), value));
    named.chain(fields.details.clone()).filter(|(_, value)| !value.is_null()).collect()
}

/// What must be sent to turn one into the other. A null would change nothing, so a field that
/// goes is emptied.
pub(crate) fn difference(from: &Fields, to: &Fields) -> Map<String, Value> {
    let (old, mut new) = (body(from, None), body(to, Some(from)));
    for (key, value) in &old {
        if !new.contains_key(key) {
            new.extend(emptied(key, value).map(|empty| (key.clone(), empty)));
        }
    }
    // A new start without its end would make the entry one day long.
    let moves = from.start != to.start;
    new.retain(|key, value| old.get(key) != Some(value) || (moves && key == "end_date_local"));
    new
}

fn emptied(key: &str, value: &Value) -> Option<Value> {
    match (key, value) {
        ("description" | "color", _) => Some("".into()),
        ("target", _) => Some(NO_TARGET.into()),
        (_, Value::Bool(_)) => Some(false.into()),
        (_, Value::Number(_)) => Some(0.into()),
        _ => None,
    }
}

fn value(field: &impl Serialize) -> Value {
    serde_json::to_value(field).unwrap_or_default()
}

/// The service's integer fields do not take `250.0`.
pub(crate) fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}

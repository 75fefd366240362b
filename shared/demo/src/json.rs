//! Small helpers for the service's JSON and its query strings.

use std::collections::BTreeMap;

use serde_json::Value;

/// One object with the keys of both.
pub(crate) fn joined(mut first: Value, second: Value) -> Value {
    if let (Some(first), Value::Object(second)) = (first.as_object_mut(), second) {
        first.extend(second);
    }
    first
}

pub(crate) fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    (value * scale).round() / scale
}

pub(crate) fn text<'a>(record: &'a Value, key: &str) -> &'a str {
    record[key].as_str().unwrap_or_default()
}

pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Whether the date at the start of `key` is from `first` to `last`.
pub(crate) fn is_within(record: &Value, key: &str, first: &str, last: &str) -> bool {
    text(record, key).get(..10).is_some_and(|date| (first..=last).contains(&date))
}

pub(crate) type Query = BTreeMap<String, String>;

//! Parts of the shared documents, as short lines of JSON. Nothing here computes a number.

use chrono::NaiveDate;
use serde_json::Value;

/// Chat programs cut longer answers without saying so.
const MOST_BYTES: usize = 20_000;

pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The day with which a date or a time starts.
pub(super) fn day(value: &Value) -> Option<NaiveDate> {
    value.as_str()?.get(..10)?.parse().ok()
}

/// Without the keys in `omitted`, and without any key that is null.
pub(super) fn line(row: &Value, omitted: &[&str]) -> String {
    let mut row = row.clone();
    if let Some(keys) = row.as_object_mut() {
        keys.retain(|key, _| !omitted.contains(&key.as_str()));
    }
    drop_nulls(&mut row);
    row.to_string()
}

fn drop_nulls(value: &mut Value) {
    match value {
        Value::Object(keys) => {
            keys.retain(|_, value| !value.is_null());
            keys.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        _ => {}
    }
}

/// The first lines that fit. If any do not, it says so, and `advice` says how to get them.
pub(super) fn fitted(lines: &[String], advice: &str) -> String {
    let mut size = 0;
    let fits = |line: &&String| {
        size += line.len() + 1;
        size <= MOST_BYTES
    };
    let shown: Vec<&str> = lines.iter().take_while(fits).map(String::as_str).collect();
    match lines.len() - shown.len() {
        0 => shown.join("\n"),
        more => format!("{}\nLines left out for length: {more}. {advice}", shown.join("\n")),
    }
}

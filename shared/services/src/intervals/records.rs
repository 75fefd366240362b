//! Reads records so that a bad field costs that field, and a bad record costs that record.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeOwned, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;
use serde_path_to_error::{Path, Segment};

use super::{IntervalsError, Result};

/// A record with more faults than this is not worth saving.
const MOST_BAD_FIELDS: usize = 100;

/// A list of records, each a `kind`. If none can be read, the reply is at fault, not the records.
pub(super) fn list<Wire: DeserializeOwned + Into<T>, T>(body: &[u8], kind: &str) -> Result<Vec<T>> {
    if let Some(records) = sound::<Vec<Object<Wire>>>(body) {
        return Ok(records.into_iter().map(|record| record.0.into()).collect());
    }
    let raw: Vec<&RawValue> = serde_json::from_slice(body)
        .map_err(|error| IntervalsError::unreadable(&error, "a list"))?;
    let records: Vec<T> =
        raw.iter().filter_map(|raw| salvage::<Wire>(raw, kind, true)).map(Into::into).collect();
    if records.is_empty() && !raw.is_empty() {
        return Err(IntervalsError::Shape(format!("no {kind} in the list can be read")));
    }
    Ok(records)
}

/// A reply that is one record. Its id is kept out of warnings: it may be the athlete's.
pub(super) fn one<Wire: DeserializeOwned>(body: &[u8], kind: &str) -> Result<Wire> {
    if let Some(Object(record)) = sound(body) {
        return Ok(record);
    }
    let raw: &RawValue = serde_json::from_slice(body).map_err(|_| IntervalsError::NotJson)?;
    salvage(raw, kind, false).ok_or_else(|| IntervalsError::Shape(format!("expected the {kind}")))
}

/// A record that is written as an object. serde would also read a list as one, by position.
struct Object<Wire>(Wire);

impl<'de, Wire: DeserializeOwned> Deserialize<'de> for Object<Wire> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> std::result::Result<Self, D::Error> {
        struct Fields<Wire>(PhantomData<Wire>);
        impl<'de, Wire: DeserializeOwned> Visitor<'de> for Fields<Wire> {
            type Value = Wire;
            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("an object")
            }
            fn visit_map<A: MapAccess<'de>>(self, map: A) -> std::result::Result<Wire, A::Error> {
                Wire::deserialize(MapAccessDeserializer::new(map))
            }
        }
        input.deserialize_map(Fields(PhantomData)).map(Self)
    }
}

/// `None` if anything in it is amiss.
fn sound<T: DeserializeOwned>(json: &[u8]) -> Option<T> {
    let json = str::from_utf8(json).ok().filter(|json| !may_hold_absurd_number(json))?;
    serde_json::from_str(json).ok()
}

fn salvage<Wire: DeserializeOwned>(raw: &RawValue, kind: &str, named: bool) -> Option<Wire> {
    if let Some(Object(record)) = sound(raw.get().as_bytes()) {
        return Some(record);
    }
    let mut value: Value = serde_json::from_str(raw.get()).unwrap_or_default();
    let name = match value.get("id").filter(|_| named) {
        Some(Value::String(id)) => format!("{kind} {id:.40}"),
        Some(Value::Number(id)) => format!("{kind} {id}"),
        _ => kind.to_owned(),
    };
    let mut blanked = Vec::new();
    blank_absurd_numbers(&mut value, "", &mut blanked);
    blanked.truncate(MOST_BAD_FIELDS / 2);
    while value.is_object() && blanked.len() < MOST_BAD_FIELDS {
        match serde_path_to_error::deserialize(&value) {
            Ok(record) if blanked.is_empty() => return Some(record),
            Ok(record) => {
                tracing::warn!(
                    "Intervals.icu sent {name} with values that cannot be read ({}); they count as missing",
                    blanked.join(", ")
                );
                return Some(record);
            }
            Err(error) => match field_at(&mut value, error.path()) {
                Some(field) if !field.is_null() => {
                    *field = Value::Null;
                    blanked.push(error.path().to_string());
                }
                _ => break,
            },
        }
    }
    tracing::warn!("Intervals.icu sent {name} without a date, or not as a record; it is left out");
    None
}

/// The service keeps measurements in 32 bits. A number beyond that range is none of them, and
/// sums and ratios of such numbers would overflow to infinity.
fn is_absurd(number: f64) -> bool {
    number != 0.0 && !(1e-46..=f64::from(f32::MAX)).contains(&number.abs())
}

/// A quick look at the text, which spares sound records the slow way.
fn may_hold_absurd_number(json: &str) -> bool {
    let is_end = |letter: char| matches!(letter, ',' | ':' | '[' | ']' | '}');
    let (mut digits, mut checked) = (0, 0);
    json.bytes().enumerate().any(|(at, byte)| {
        // Such a number has an exponent, or more digits than that range has.
        let is_suspect = digits > 37 || (digits > 0 && matches!(byte, b'e' | b'E'));
        digits = if matches!(byte, b'0'..=b'9' | b'.') { digits + 1 } else { 0 };
        is_suspect && at >= checked && {
            let start = json[..at].rfind(is_end).map_or(0, |before| before + 1);
            checked = json[at..].find(is_end).map_or(json.len(), |length| at + length);
            json[start..checked].trim().parse().is_ok_and(is_absurd)
        }
    })
}

fn blank_absurd_numbers(value: &mut Value, key: &str, blanked: &mut Vec<String>) {
    match value {
        Value::Number(number) if number.as_f64().is_some_and(is_absurd) => {
            *value = Value::Null;
            blanked.push(key.to_owned());
        }
        Value::Array(elements) => {
            elements.iter_mut().for_each(|each| blank_absurd_numbers(each, key, blanked))
        }
        Value::Object(fields) => {
            fields.iter_mut().for_each(|(key, each)| blank_absurd_numbers(each, key, blanked))
        }
        _ => {}
    }
}

fn field_at<'a>(record: &'a mut Value, path: &Path) -> Option<&'a mut Value> {
    path.iter().next()?;
    path.iter().try_fold(record, |value, segment| match segment {
        Segment::Map { key } => value.get_mut(key),
        Segment::Seq { index } => value.get_mut(index),
        Segment::Enum { .. } | Segment::Unknown => None,
    })
}

#[cfg(test)]
mod tests {
    use feedzone_model::Activity;

    use super::*;
    use crate::intervals::wire;

    fn read(body: &str) -> Result<Vec<Activity>> {
        list::<wire::ActivityRow, _>(body.as_bytes(), "activity")
    }

    #[test]
    fn a_bad_field_costs_that_field_and_a_bad_record_that_record() {
        let activities = read(
            r#"[{"id": "i1", "start_date_local": "2026-03-09T08:00:00", "moving_time": "an hour",
                 "icu_training_load": 80, "icu_hr_zone_times": [5, {}, null], "icu_hrr": {"hrr": 31}},
                "text", ["i2", "2026-03-09T08:00:00"], null, {"id": "i3"},
                {"id": "i4", "start_date_local": "soon"},
                {"id": 17000000001, "start_date_local": "2026-03-08T08:00:00"}]"#,
        )
        .unwrap();
        let [first, second] = activities.as_slice() else { panic!("{activities:?}") };
        assert_eq!(
            (first.moving_time, first.load, first.hr_recovery),
            (None, Some(80.0), Some(31.0))
        );
        assert_eq!(first.hr_zone_times, Some(vec![Some(5.0), None, None]));
        assert_eq!(second.id.as_deref(), Some("17000000001"));
    }

    #[test]
    fn a_reply_that_is_no_list_of_records_is_not_no_data() {
        assert_eq!(read("[]"), Ok(vec![]));
        assert_eq!(read("<html>"), Err(IntervalsError::NotJson));
        assert_eq!(read(r#"[{"id": "i1""#), Err(IntervalsError::NotJson));
        for body in ["null", r#"{"error": "x"}"#, "[1, 2]"] {
            assert!(matches!(read(body), Err(IntervalsError::Shape(_))), "{body}");
        }
    }
}

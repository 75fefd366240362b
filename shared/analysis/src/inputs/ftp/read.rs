//! Reads `ftp_history.json` as people type it. An entry that is understood gets its standard
//! spelling; any other is kept as it is, and named.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt;

use chrono::NaiveDate;
use feedzone_model::{DateError, parse_typed_date, text};
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::{FtpLog, Series};

/// Why a file is not an FTP log.
#[derive(Debug, thiserror::Error)]
pub enum DamagedLog {
    #[error("it is not valid JSON ({0})")]
    NotJson(#[from] serde_json::Error),
    #[error("it has bytes that are not UTF-8 or UTF-16 text")]
    NotText,
    #[error("it is not a JSON object with the keys `indoor` and `outdoor`")]
    NotAnObject,
    #[error("`{0}` is not an object of dates and watts, such as {{\"2026-01-05\": 250}}")]
    BadSeries(Series),
    #[error("it gives `{0:.40}` twice, with different values")]
    Contradiction(String),
}

impl FtpLog {
    pub fn parse(bytes: &[u8]) -> Result<Self, DamagedLog> {
        let text = text::decode(bytes);
        // Writing such a file back would replace the bytes that could not be read.
        if text.contains(char::REPLACEMENT_CHARACTER) && std::str::from_utf8(bytes).is_err() {
            return Err(DamagedLog::NotText);
        }
        let root = members(serde_json::from_str(&text)?).ok_or(DamagedLog::NotAnObject)?;
        // Section 11's first layout was a single series, without a name.
        let is_one_series = root.iter().all(|(key, _)| series_named(key).is_none());
        let mut log = Self::default();
        for (key, value) in root {
            if let Some(series) = series_named(&key) {
                for (date, watts) in members(value).ok_or(DamagedLog::BadSeries(series))? {
                    log.add(series, date, watts)?;
                }
            } else if is_one_series || date_in(&key).is_ok() {
                log.add(Series::Outdoor, key, value)?;
            } else {
                insert_once(&mut log.unknown, key, serde_json::from_str(value.get())?)?;
            }
        }
        Ok(log)
    }

    fn add(&mut self, series: Series, date: String, watts: &RawValue) -> Result<(), DamagedLog> {
        let watts: Value = serde_json::from_str(watts.get())?;
        let entries = match series {
            Series::Indoor => &mut self.indoor,
            Series::Outdoor => &mut self.outdoor,
        };
        let date = date_in(&date).map_or(date, |date| date.to_string());
        insert_once(entries, date, watts.as_str().and_then(watts_in).unwrap_or(watts))
    }

    /// What is kept but does not count, each with its cause and remedy.
    pub fn unread(&self) -> Vec<String> {
        let entry = |(date, watts): (&String, &Value)| {
            let problem = match date_in(date) {
                Err(DateError::Ambiguous) => {
                    "may have the day or the month first. Write the year first, as in 2026-01-05"
                }
                Err(DateError::NotADate) => "is not a date. Write it as in 2026-01-05",
                // Section 11 logs a setting that was cleared as 0.
                Ok(_) if watts.as_f64().is_some_and(|watts| watts >= 0.0) => return None,
                Ok(_) => "has no number of watts. Write it as in 250",
            };
            Some(format!("`{:.40}` {problem}", date.escape_debug().to_string()))
        };
        let looks_like_a_series = |(key, value): &(&String, &Value)| {
            let mut keys = value.as_object().into_iter().flat_map(|it| it.keys()).chain([*key]);
            keys.any(|key| date_in(key) != Err(DateError::NotADate))
        };
        let strays = self.unknown.iter().filter(looks_like_a_series).map(|(key, _)| {
            let key = key.escape_debug().to_string();
            format!(
                "`{key:.40}` is neither `indoor` nor `outdoor`. Move its entries under one of them"
            )
        });
        self.indoor.iter().chain(&self.outdoor).filter_map(entry).chain(strays).collect()
    }
}

fn series_named(key: &str) -> Option<Series> {
    Series::BOTH.into_iter().find(|series| series.as_str().eq_ignore_ascii_case(key.trim()))
}

/// A time of day after the date is ignored.
fn date_in(text: &str) -> Result<NaiveDate, DateError> {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let date = text.split_once(':').map_or(text, |(start, _)| start.trim_end_matches(is_digit));
    let parsed = parse_typed_date(date, None)?;
    // In `26-01-05`, the year may stand at either end.
    let has_whole_year = date.split(|it| !is_digit(it)).any(|digits| digits.len() == 4);
    if has_whole_year { Ok(parsed) } else { Err(DateError::Ambiguous) }
}

/// `230`, `230 W` or `230,5`.
fn watts_in(text: &str) -> Option<Value> {
    let text = text.trim().to_lowercase().replace(',', ".");
    let number = ["watts", "watt", "w"].iter().find_map(|unit| text.strip_suffix(unit));
    let watts: Value = serde_json::from_str(number.unwrap_or(&text)).ok()?;
    watts.as_f64().is_some_and(|watts| (10.0..=2000.0).contains(&watts)).then_some(watts)
}

fn insert_once(
    map: &mut BTreeMap<String, Value>,
    key: String,
    value: Value,
) -> Result<(), DamagedLog> {
    match map.entry(key) {
        Entry::Occupied(held) if *held.get() != value => {
            Err(DamagedLog::Contradiction(held.key().clone()))
        }
        entry => {
            entry.or_insert(value);
            Ok(())
        }
    }
}

/// An object's members with any repeated keys, of which a map would keep only the last.
fn members(object: &RawValue) -> Option<Vec<(String, &RawValue)>> {
    struct Members;
    impl<'de> Visitor<'de> for Members {
        type Value = Vec<(String, &'de RawValue)>;

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }
    serde_json::Deserializer::from_str(object.get()).deserialize_map(Members).ok()
}

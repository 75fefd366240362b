//! One item's fields, each read as the type that it must have. A null is not given.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use chrono::{Datelike, NaiveDate, NaiveTime};
use feedzone_model::parse_date;
use serde_json::{Map, Value};

/// What is wrong with an item, and how to put it right.
pub(super) type Checked<T> = Result<T, String>;

/// Keeps every date that is worked out from a given one at four digits.
const LAST_YEAR: i32 = 9000;

pub(super) struct Item<'a> {
    fields: &'a Map<String, Value>,
    looked_at: RefCell<Vec<&'static str>>,
}

impl<'a> Item<'a> {
    pub(super) fn new(fields: &'a Map<String, Value>) -> Self {
        Self { fields, looked_at: RefCell::default() }
    }

    pub(super) fn get(&self, key: &'static str) -> Option<&'a Value> {
        self.looked_at.borrow_mut().push(key);
        self.fields.get(key).filter(|value| !value.is_null())
    }

    /// The keys that nothing has asked for.
    pub(super) fn unknown_keys(&self) -> Vec<&'a str> {
        let looked_at = self.looked_at.borrow();
        self.fields.keys().map(String::as_str).filter(|key| !looked_at.contains(key)).collect()
    }

    /// `what` ends the sentence "It must be ...".
    pub(super) fn read<T>(
        &self,
        key: &'static str,
        what: &str,
        convert: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Checked<Option<T>> {
        let Some(value) = self.get(key) else { return Ok(None) };
        let refusal = || format!("`{key}` is {:.60}, but must be {what}", value.to_string());
        convert(value).map(Some).ok_or_else(refusal)
    }

    pub(super) fn text(&self, key: &'static str) -> Checked<Option<&'a str>> {
        self.read(key, "text", Value::as_str)
    }

    /// Text that is not blank.
    pub(super) fn words(&self, key: &'static str) -> Checked<&'a str> {
        required(key, self.text(key)?.filter(|text| !text.trim().is_empty()))
    }

    pub(super) fn flag(&self, key: &'static str) -> Checked<Option<bool>> {
        self.read(key, "true or false", |value| {
            match value.as_str().map(|text| text.trim().to_lowercase()).as_deref() {
                Some("true" | "yes") => Some(true),
                Some("false" | "no") => Some(false),
                _ => value.as_bool(),
            }
        })
    }

    pub(super) fn number(
        &self,
        key: &'static str,
        range: RangeInclusive<f64>,
    ) -> Checked<Option<f64>> {
        let what = format!("a number from {} to {}", range.start(), range.end());
        self.read(key, &what, |value| number(value).filter(|number| range.contains(number)))
    }

    pub(super) fn one_of(
        &self,
        key: &'static str,
        choices: &[&'static str],
    ) -> Checked<Option<&'static str>> {
        let what = format!("one of {}", choices.join(", "));
        self.read(key, &what, |value| choice(value.as_str()?, choices.iter().copied()))
    }

    /// Text or an integer.
    pub(super) fn id(&self, key: &'static str) -> Checked<Option<String>> {
        let id = self.read(key, "text or an integer", |value| match value {
            Value::String(text) => Some(text.clone()),
            _ => value.as_i64().map(|number| number.to_string()),
        })?;
        Ok(id.filter(|id| !id.trim().is_empty()))
    }

    pub(super) fn date(&self, key: &'static str) -> Checked<Option<NaiveDate>> {
        self.read(key, "a real day, written YYYY-MM-DD", |value| {
            parse_date(value.as_str()?.trim()).filter(|date| (1..=LAST_YEAR).contains(&date.year()))
        })
    }

    /// Today or later.
    pub(super) fn coming_date(&self, key: &'static str, today: NaiveDate) -> Checked<NaiveDate> {
        match required(key, self.date(key)?)? {
            date if date < today => {
                Err(format!("`{key}` {date} is in the past (today is {today})"))
            }
            date => Ok(date),
        }
    }

    /// `end_date`, the last day of what starts on `first`.
    pub(super) fn last_day(&self, first: NaiveDate) -> Checked<Option<NaiveDate>> {
        match self.date("end_date")? {
            Some(last) if last < first => {
                Err(format!("`end_date` {last} is before `date` {first}"))
            }
            last => Ok(last),
        }
    }

    pub(super) fn time(&self) -> Checked<Option<NaiveTime>> {
        self.read("time", "HH:MM, from 00:00 to 23:59", |value| {
            let exact = |text: &&str| text.len() == 5 && !text.contains(' ');
            NaiveTime::parse_from_str(value.as_str().filter(exact)?, "%H:%M").ok()
        })
    }
}

/// A JSON number, or text that spells one.
pub(super) fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| feedzone_model::text::number(value.as_str()?))
}

/// The choice that `given` spells, in any case and with any spaces, hyphens or underscores.
pub(super) fn choice(
    given: &str,
    choices: impl IntoIterator<Item = &'static str>,
) -> Option<&'static str> {
    let given = spelling(given);
    choices.into_iter().find(|choice| spelling(choice) == given)
}

pub(super) fn spelling(word: &str) -> String {
    let counts = |letter: &char| !letter.is_whitespace() && !matches!(letter, '-' | '_');
    word.to_lowercase().chars().filter(counts).collect()
}

pub(super) fn required<T>(key: &str, value: Option<T>) -> Checked<T> {
    value.ok_or_else(|| format!("`{key}` is missing"))
}

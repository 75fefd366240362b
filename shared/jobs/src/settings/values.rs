//! The values of single settings, as people type and paste them.

use chrono::Weekday;
use feedzone_analysis::Basis;
use feedzone_http::{Endpoint, Secret};
use feedzone_model::Timezone;
use indexmap::IndexMap;

use crate::Failure;

/// A value, and where it came from.
pub(super) struct Given {
    pub(super) text: String,
    pub(super) origin: String,
}

impl Given {
    /// Drops what pasting adds: spaces, line ends, invisible marks and quotes. An empty value is
    /// not given, because that is how a workflow passes a secret that was never created.
    pub(super) fn new(text: &str, origin: impl Into<String>) -> Option<Self> {
        let added = |each: char| each.is_whitespace() || "\"'`“”‘’\u{feff}\u{200b}".contains(each);
        let text = text.trim_matches(added);
        (!text.is_empty()).then(|| Self { text: text.to_owned(), origin: origin.into() })
    }

    pub(super) fn refuse(&self, problem: &str, remedy: &str) -> Failure {
        Failure::settings(format!("{} {problem}", self.origin), remedy)
    }

    /// For a value that must not be printed.
    pub(super) fn one_word(self) -> Result<String, Failure> {
        if self.text.chars().all(|each| each.is_ascii_graphic()) {
            return Ok(self.text);
        }
        Err(self.refuse(
            "has a space, a line break or an unusual character inside it",
            "Copy it again, by itself, with nothing before or after it.",
        ))
    }

    pub(super) fn secret(self) -> Result<Secret, Failure> {
        self.one_word().map(Secret::new)
    }

    pub(super) fn endpoint(self) -> Result<Endpoint, Failure> {
        Endpoint::parse(&self.text).map_err(|problem| {
            self.refuse(
                &format!("cannot be used: {problem}"),
                "Give a whole https address, or leave it out.",
            )
        })
    }

    pub(super) fn weekday(self) -> Result<Weekday, Failure> {
        self.text.parse().map_err(|_| {
            self.refuse(
                &format!("is `{:.20}`, which is not a day of the week", self.text),
                "Use one of mon, tue, wed, thu, fri, sat and sun, or a day's full name in English.",
            )
        })
    }

    pub(super) fn timezone(self) -> Result<Timezone, Failure> {
        Timezone::named(&self.text).ok_or_else(|| {
            self.refuse(
                &format!("is `{:.40}`, which is not a known time zone", self.text),
                "Use a name such as Europe/Paris or America/New_York, or leave it out to use the \
                 one in your Intervals.icu profile.",
            )
        })
    }

    /// `run:hr,cycling:power`. A bad item is skipped with a warning.
    pub(super) fn zone_preference(self) -> IndexMap<String, Basis> {
        let mut preference = IndexMap::new();
        for item in
            self.text.to_lowercase().split(',').map(str::trim).filter(|item| !item.is_empty())
        {
            let halves = item.split_once(':').map(|(family, basis)| (family.trim(), basis.trim()));
            match halves {
                Some((family, "power")) => drop(preference.insert(family.to_owned(), Basis::Power)),
                Some((family, "hr")) => drop(preference.insert(family.to_owned(), Basis::Hr)),
                _ => tracing::warn!(
                    "{}: `{item:.40}` is skipped; write a sport, a colon, and power or hr, as in run:hr",
                    self.origin
                ),
            }
        }
        preference
    }
}

/// A date of `feedzone.toml`, with or without quotes.
pub(super) fn date(value: &toml::Value) -> Option<chrono::NaiveDate> {
    match value {
        toml::Value::String(text) => feedzone_model::parse_date(text.trim()),
        toml::Value::Datetime(date) => feedzone_model::parse_date(&date.to_string()),
        _ => None,
    }
}

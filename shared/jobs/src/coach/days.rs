//! Days as an athlete names them: `thu`, `thu-sat`, `tomorrow`, `2026-05-28`.

use chrono::{Datelike, NaiveDate, Weekday};
use feedzone_model::{DateExt, Window, parse_date};

use crate::Failure;

/// No plan reaches further.
const MOST_DAYS_AHEAD: i64 = 366;

/// A weekday is the first such day from `from` on.
pub(super) fn read(
    texts: &[String],
    from: NaiveDate,
    today: NaiveDate,
) -> Result<Vec<NaiveDate>, Failure> {
    let words =
        texts.iter().flat_map(|text| text.split([',', ' ', ';'])).filter(|word| !word.is_empty());
    let mut dates = Vec::new();
    for word in words {
        let span = || {
            let (first, last) = word.split_once("..").or(word.split_once('-'))?;
            let first = one(first, from, today)?;
            Some(Window::new(first, one(last, first, today)?))
                .filter(|days| days.first <= days.last)
        };
        let days = one(word, from, today)
            .map(|date| Window::new(date, date))
            .or_else(span)
            .ok_or_else(|| {
                Failure::usage(
                    format!("`{word:.40}` is not a day from today on"),
                    "Write days as thu, thu-sat, tomorrow or 2026-05-28, with commas between them.",
                )
            })?;
        dates.extend(days.dates());
    }
    Ok(dates)
}

pub(super) fn one(word: &str, from: NaiveDate, today: NaiveDate) -> Option<NaiveDate> {
    let word = word.to_lowercase();
    let weekday = |day: Weekday| from.plus(day.days_since(from.weekday()).into());
    let date = match word.as_str() {
        "today" => Some(today),
        "tomorrow" => Some(today.plus(1)),
        "tues" | "weds" | "thur" | "thurs" => word.get(..3)?.parse().ok().map(weekday),
        word => word.parse().ok().map(weekday).or_else(|| parse_date(word)),
    };
    date.filter(|date| (0..=MOST_DAYS_AHEAD).contains(&date.days_since(today)))
}

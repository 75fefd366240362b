//! Dates and numbers in the spellings of spreadsheets. What could mean two things is never guessed.

use chrono::{DateTime, NaiveDate, NaiveTime, TimeDelta, Utc};
use feedzone_model::{DateError, parse_typed_date};

const NO_DATE: &str = "is not a date with its time, such as `May 18, 2026, 6:10:00 AM`: use Strava's \
    own file, exported in English";
const WHICH_DATE: &str = "may have the day or the month first: use Strava's own file, or write dates \
    as 2026-05-18 06:10:00";
const WHICH_NUMBER: &str =
    "may be in thousands or have decimals: save it without thousands separators";

/// The table's date order and decimal mark, as its unambiguous cells show them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Locale {
    day_first: Option<bool>,
    decimal_mark: Option<char>,
}

fn agreed<T: PartialEq>(mut signs: impl Iterator<Item = T>) -> Option<T> {
    signs.next().filter(|first| signs.all(|sign| sign == *first))
}

/// `None` if there is none, or it may as well separate thousands.
fn decimal_mark(text: &str) -> Option<char> {
    let at = text.rfind(['.', ','])?;
    let (whole, mark, decimals) = (&text[..at], char::from(text.as_bytes()[at]), &text[at + 1..]);
    if whole.contains(mark) {
        return Some(if mark == '.' { ',' } else { '.' });
    }
    let may_be_thousands = decimals.len() == 3
        && (1..=3).contains(&whole.len())
        && !whole.starts_with('0')
        && whole.bytes().all(|byte| byte.is_ascii_digit());
    (!may_be_thousands).then_some(mark)
}

impl Locale {
    pub(super) fn of(dates: &[&str], numbers: &[&str]) -> Self {
        let order = |text: &&str| {
            let reads = |it| Self { day_first: Some(it), decimal_mark: None }.instant(text).is_ok();
            Some(reads(true)).filter(|day_first| *day_first != reads(false))
        };
        Self {
            day_first: agreed(dates.iter().filter_map(order)),
            decimal_mark: agreed(numbers.iter().filter_map(|text| decimal_mark(text))),
        }
    }

    /// `1:02:03` is a number of seconds.
    pub(super) fn number(self, text: &str) -> Result<f64, &'static str> {
        const NO_NUMBER: &str = "is not a number";
        let text = text.replace(|it: char| it.is_whitespace() || "'’".contains(it), "");
        if let [hours, minutes, seconds] = text.split(':').collect::<Vec<_>>()[..] {
            let part = |text: &str| text.parse::<u32>().map(f64::from).map_err(|_| NO_NUMBER);
            return Ok(part(hours)? * 3600.0 + part(minutes)? * 60.0 + part(seconds)?);
        }
        let plain = match decimal_mark(&text).or(self.decimal_mark) {
            Some(',') => text.replace('.', "").replace(',', "."),
            Some(_) => text.replace(',', ""),
            None if text.contains(['.', ',']) => return Err(WHICH_NUMBER),
            None => text,
        };
        plain.parse().map_err(|_| NO_NUMBER)
    }

    /// In UTC, unless it has an offset.
    pub(super) fn instant(self, text: &str) -> Result<DateTime<Utc>, &'static str> {
        if let Ok(time) = DateTime::parse_from_rfc3339(text) {
            return Ok(time.to_utc());
        }
        // A spreadsheet's own count of days, in which 1970 starts with 25569.
        if let Ok(days) = text.replace(',', ".").parse::<f64>()
            && (25_569.0..80_000.0).contains(&days)
            && days.fract() != 0.0
        {
            let seconds = ((days - 25_569.0) * 86_400.0).round() as i64;
            return Ok(DateTime::UNIX_EPOCH + TimeDelta::seconds(seconds));
        }
        let text = text.to_lowercase();
        let colon = text.find(':').ok_or(NO_DATE)?;
        let date = text[..colon].trim_end_matches(|it: char| it.is_ascii_digit());
        let time = time(&text[date.len()..]).ok_or(NO_DATE)?;
        Ok(self.date(date)?.and_time(time).and_utc())
    }

    fn date(self, text: &str) -> Result<NaiveDate, &'static str> {
        parse_typed_date(text, self.day_first).map_err(|error| match error {
            DateError::NotADate => NO_DATE,
            DateError::Ambiguous => WHICH_DATE,
        })
    }
}

fn time(text: &str) -> Option<NaiveTime> {
    let end =
        text.find(|it: char| !it.is_ascii_digit() && !":.".contains(it)).unwrap_or(text.len());
    let mut parts = text[..end].split([':', '.']).map(|part| part.parse::<u32>().ok());
    let (hour, minute, second) = (parts.next()??, parts.next()??, parts.next().unwrap_or(Some(0))?);
    let hour = match text[end..].replace(|it: char| it.is_whitespace() || it == '.', "").as_str() {
        "" | "z" | "utc" => hour,
        "am" if hour <= 12 => hour % 12,
        "pm" if hour <= 12 => hour % 12 + 12,
        _ => return None,
    };
    NaiveTime::from_hms_opt(hour, minute, second)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_read_in_any_spelling_or_refused() {
        let read = |text: &str, beside: &str| {
            Locale::of(&[text, beside], &[]).instant(text).map(|time| time.to_string())
        };
        for (text, beside) in [
            ("Sep 8, 2026, 6:10:00\u{202f}PM", ""),
            ("8 Sept 2026, 18:10:00", ""),
            ("2026-09-08 18:10:00", ""),
            ("2026-09-08T20:10:00+02:00", ""),
            ("08.09.2026 18:10", ""),
            ("08/09/2026 18:10", "13/09/2026 10:00"),
            ("9/8/26 6:10 p.m.", "9/13/26 10:00"),
        ] {
            assert_eq!(read(text, beside).as_deref(), Ok("2026-09-08 18:10:00 UTC"), "{text}");
        }
        assert_eq!(read("Sep 8, 2026, 12:05:00 AM", "").as_deref(), Ok("2026-09-08 00:05:00 UTC"));
        assert_eq!(read("08/09/2026 18:10", ""), Err(WHICH_DATE));
        assert_eq!(read("8 août 2026, 18:10:00", ""), Err(NO_DATE));
        assert_eq!(read("2026-09-08", ""), Err(NO_DATE));
    }

    #[test]
    fn a_number_follows_the_table_or_is_refused() {
        let read = |text: &str, beside: &str| Locale::of(&[], &[text, beside]).number(text);
        for (text, beside) in [
            ("3600.0", ""),
            ("3.600,0", ""),
            ("3 600", ""),
            ("3,600", "1.5"),
            ("3.600", "1,5"),
            ("1:00:00", ""),
        ] {
            assert_eq!(read(text, beside), Ok(3600.0), "{text}");
        }
        assert_eq!(read("3,600", "12"), Err(WHICH_NUMBER));
    }
}

//! A step's time or distance.

use super::words::{Reading, Spelling, Word, count, number};
use crate::{Length, LengthUnit};

/// Seconds in the unit, the spellings that Intervals.icu reads, and others that people use.
const TIME_UNITS: [(f64, &[&str], &[&str]); 3] = [
    (3600.0, &["h"], &["hr", "hrs", "hour", "hours"]),
    (60.0, &["m", "'"], &["min", "mins", "minute", "minutes", "mn", "’", "′"]),
    (1.0, &["s", "\""], &["sec", "secs", "second", "seconds", "''", "”", "″"]),
];

const DISTANCE_UNITS: [(LengthUnit, &[&str], &[&str]); 4] = [
    (LengthUnit::Metres, &["mtr", "meters"], &["mtrs", "meter", "metre", "metres"]),
    (LengthUnit::Kilometres, &["km"], &["kms", "kilometers", "kilometres"]),
    (LengthUnit::Miles, &["mi", "mile", "miles"], &[]),
    (LengthUnit::Yards, &["yrd", "yards", "y"], &["yd", "yds", "yrds", "yard"]),
];

pub(super) fn read(words: &[Word]) -> Option<Reading<Length>> {
    let first = &words.first()?.lower;
    if let Some((value, misspelt)) = length(first) {
        return Some(Reading { value, words: 1, spelling: Spelling::wrong_if(misspelt) });
    }
    // `2 HR` is no length, and `1 1m` is a cue's number before one.
    let unit = words.get(1).filter(|unit| unit.written != "HR" && number(&unit.lower).is_none())?;
    number(&first.replace(',', ".")).filter(|(_, rest)| rest.is_empty())?;
    let (value, misspelt) = length(&format!("{first}{}", unit.lower))?;
    let misspelt = misspelt || value.metres().is_none();
    let value = if unit.lower == "m" { metres_if_round(value, 25) } else { value };
    Some(Reading { value, words: 2, spelling: Spelling::wrong_if(misspelt) })
}

/// For the fix to suggest: so round a count of `m` was meant as metres.
pub(super) fn metres_if_round(length: Length, multiple: u32) -> Length {
    match length {
        Length::Seconds(seconds) if seconds.is_multiple_of(60 * multiple) => {
            Length::Distance(f64::from(seconds / 60), LengthUnit::Metres)
        }
        other => other,
    }
}

/// The length, and whether it is misspelt.
pub(super) fn length(word: &str) -> Option<(Length, bool)> {
    if let Some((whole, rest)) = word.split_once(',') {
        let digits = rest.chars().take_while(char::is_ascii_digit).count();
        let point = if digits == 3 && whole != "0" { "" } else { "." };
        return plain_length(&format!("{whole}{point}{rest}")).map(|(length, _)| (length, true));
    }
    plain_length(word)
}

fn plain_length(word: &str) -> Option<(Length, bool)> {
    distance(word).or_else(|| time(word).map(|(time, misspelt)| (Length::Seconds(time), misspelt)))
}

/// The count of a length written as `400m`, which may have been meant as metres.
pub(super) fn bare_minutes(word: &str) -> Option<u32> {
    count(word).filter(|(_, unit)| *unit == "m").map(|(minutes, _)| minutes)
}

/// What `5:00`, `1:30:00` or `5k` means on a line that has no other length.
pub(super) fn guess(word: &str) -> Option<Length> {
    if let Some((kilometres, "k")) = number(word) {
        return Some(Length::Distance(kilometres, LengthUnit::Kilometres));
    }
    let parts: Vec<u16> = word.split(':').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let seconds = || parts.iter().fold(0, |sum, part| sum * 60 + u32::from(*part));
    (2..=3).contains(&parts.len()).then(|| Length::Seconds(seconds()))
}

/// The length in `Pool length: 25m`, the one place where `m` is not minutes.
pub(crate) fn of_pool(line: &str) -> Option<Length> {
    let line = Some(line.trim_start()).filter(|line| line.starts_with(['P', 'p']))?;
    let line = line.to_lowercase().replace(' ', "");
    match line.strip_prefix("poollength:")? {
        text if text.ends_with('m') => {
            number(text).map(|(metres, _)| Length::Distance(metres, LengthUnit::Metres))
        }
        text => distance(text).map(|(length, _)| length),
    }
}

fn distance(word: &str) -> Option<(Length, bool)> {
    let (amount, name) = number(word)?;
    let (unit, misspelt) = unit(&DISTANCE_UNITS, name)?;
    Some((Length::Distance(amount, unit), misspelt))
}

/// Units run from large to small, and the last may be left out: `4m30`.
pub(super) fn time(word: &str) -> Option<(u32, bool)> {
    let (mut total, mut misspelt, mut previous, mut rest) = (0.0, false, None, word);
    loop {
        let (amount, after) = number(rest)?;
        rest = after.trim_start_matches(|c: char| !c.is_ascii_digit());
        let (seconds, odd) = match (after.strip_suffix(rest)?, previous) {
            ("", Some(60.0)) => (1.0, false),
            ("", Some(3600.0)) => (60.0, true),
            (name, _) => unit(&TIME_UNITS, name)?,
        };
        if previous.replace(seconds).is_some_and(|previous| previous <= seconds) {
            return None;
        }
        total += amount * seconds;
        misspelt |= odd || word.contains('.');
        if rest.is_empty() {
            return Some((total.round() as u32, misspelt));
        }
    }
}

fn unit<T: Copy>(units: &[(T, &[&str], &[&str])], name: &str) -> Option<(T, bool)> {
    let (unit, known, _) =
        units.iter().find(|(_, known, other)| known.contains(&name) || other.contains(&name))?;
    Some((*unit, !known.contains(&name)))
}

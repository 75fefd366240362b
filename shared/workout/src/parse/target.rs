//! A step's power, heart rate, pace or cadence.

use super::length;
use super::words::{DASHES, Reading, Spelling, Word, number, starts_with_digit};
use crate::pace::parse_clock;
use crate::{Amount, PaceUnit, Scale, Target};

/// As in `70 % - 80 % FTP`.
const MOST_WORDS: usize = 6;

/// The longest run of words that makes a target. Before the length only `tight` spellings count,
/// so that the cue `Set 1 - 80%` is not taken for a range.
pub(super) fn read(words: &[Word], tight: bool) -> Option<Reading<Target>> {
    let first = words.first()?.lower.trim_start_matches(['c', 'z']);
    if !starts_with_digit(first) {
        return None;
    }
    let mut text = String::with_capacity(32);
    (1..=MOST_WORDS.min(words.len())).rev().find_map(|count| {
        let words = words.get(..count)?;
        let (value, odd) = target(joined(words, &mut text)?)?;
        let spelling = if odd { Spelling::Wrong } else { spelling(words, value.scale) };
        let is_read = !tight || spelling == Spelling::Known || count <= 2;
        is_read.then_some(Reading { value, words: count, spelling })
    })
}

/// A pace with a unit, or any `m:ss`, that lacks the word `Pace`.
pub(super) fn unmarked_pace(words: &[Word]) -> Option<Reading<Target>> {
    words.first().filter(|word| word.lower.contains(':'))?;
    let mut text = String::new();
    (1..=MOST_WORDS.min(words.len())).rev().find_map(|count| {
        let (value, _) = pace(joined(words.get(..count)?, &mut text)?)?;
        Some(Reading { value, words: count, spelling: Spelling::Wrong })
    })
}

/// The words as one in `text`, with plain hyphens. Two numbers in a row stay two things.
fn joined<'a>(words: &[Word], text: &'a mut String) -> Option<&'a str> {
    text.clear();
    for word in words {
        if text.ends_with(|c: char| c.is_ascii_digit()) && starts_with_digit(&word.lower) {
            return None;
        }
        match word.lower.as_str() {
            "to" | "->" | "→" => text.push('-'),
            "of" if text.ends_with('%') => {}
            other => text.extend(other.chars().map(|mark| match mark {
                ',' => '.',
                _ if mark == '→' || DASHES.contains(&mark) => '-',
                _ => mark,
            })),
        }
    }
    words.last().filter(|last| last.lower != "of").map(|_| text.as_str())
}

/// Of a target whose units are spelt right. In `50% to 75%` the service finds two targets.
fn spelling(words: &[Word], scale: Scale) -> Spelling {
    let has_other_marks =
        |word: &Word| matches!(word.lower.as_str(), "to" | "->") || word.lower.contains([',', '→']);
    if is_spaced_right(words, scale) {
        Spelling::Known
    } else if words.iter().any(has_other_marks) {
        Spelling::Wrong
    } else {
        Spelling::Loose
    }
}

/// One word holds the numbers, and the next names their kind.
fn is_spaced_right(words: &[Word], scale: Scale) -> bool {
    let texts: Vec<&str> = words.iter().map(|word| word.lower.as_str()).collect();
    if texts.iter().any(|text| !text.is_ascii() || text.contains(',')) {
        return false;
    }
    match (scale, texts.as_slice()) {
        (Scale::PercentFtp, [only]) => only.ends_with('%') || only.ends_with("%ftp"),
        (Scale::PercentFtp, [first, "ftp"] | [first, "of", "ftp"]) => first.ends_with('%'),
        (Scale::Watts | Scale::PowerZone | Scale::CustomZone | Scale::Rpm, [_]) => true,
        (_, [_, "hr" | "lthr" | "pace"] | [_, "mmp", _]) => true,
        _ => false,
    }
}

/// The target, and whether a unit is misspelt.
fn target(text: &str) -> Option<(Target, bool)> {
    let found = |amount, scale, odd| Some((Target { amount, scale }, odd));
    if let Some(text) = text.strip_suffix("pace").filter(|text| text.contains(':')) {
        return pace(text);
    }
    if let Some((amount, "", odd)) = zones(text, "cz") {
        return found(amount, Scale::CustomZone, odd);
    }
    if let Some((amount, kind, odd)) = zones(text, "z") {
        return match kind {
            "" => found(amount, Scale::PowerZone, odd),
            "hr" => found(amount, Scale::HrZone, odd),
            "pace" => found(amount, Scale::PaceZone, odd),
            "lthr" | "heartrate" => found(amount, Scale::HrZone, true),
            _ => None,
        };
    }
    let (amount, unit) = numbers(text)?;
    match unit {
        "%" | "%ftp" => found(amount, Scale::PercentFtp, false),
        "w" | "watt" | "watts" => found(amount, Scale::Watts, unit != "w"),
        "%hr" | "%maxhr" | "%hrmax" | "%mhr" | "%heartrate" | "%maxheartrate" => {
            found(amount, Scale::PercentMaxHr, unit != "%hr")
        }
        "%lthr" | "%thresholdhr" => found(amount, Scale::PercentLthr, unit != "%lthr"),
        "%pace" | "%thresholdpace" | "%css" => found(amount, Scale::PercentPace, unit != "%pace"),
        "rpm" => found(amount, Scale::Rpm, false),
        _ => {
            let (seconds, odd) = length::time(unit.strip_prefix("%mmp")?)?;
            found(amount, Scale::PercentBestPower(seconds), odd)
        }
    }
}

/// `80`, `70-80` or `70%-80`, and the unit that follows.
pub(super) fn numbers(text: &str) -> Option<(Amount, &str)> {
    let (start, rest) = number(text)?;
    let Some((first_unit, (end, unit))) =
        rest.split_once('-').and_then(|(unit, end)| Some((unit, number(end)?)))
    else {
        return Some((Amount::Value(start), rest));
    };
    unit.starts_with(first_unit).then_some((Amount::Range(start, end), unit))
}

/// `z2` or `z2-z3`, what follows, and whether the second `z` is missing.
fn zones<'a>(text: &'a str, letters: &str) -> Option<(Amount, &'a str, bool)> {
    let (start, rest) = number(text.strip_prefix(letters)?)?;
    let Some(second) = rest.strip_prefix(['-', '/']) else {
        return Some((Amount::Value(start), rest, false));
    };
    let lettered = second.strip_prefix(letters);
    let (end, kind) = number(lettered.unwrap_or(second))?;
    Some((Amount::Range(start, end), kind, lettered.is_none() || rest.starts_with('/')))
}

fn pace(text: &str) -> Option<(Target, bool)> {
    let (start, end) = text.split_once('-').map_or((text, None), |(start, end)| (start, Some(end)));
    let (start, first_unit, first_odd) = single_pace(start)?;
    let Some(end) = end else {
        let target = Target { amount: Amount::Value(start), scale: Scale::Pace(first_unit) };
        return Some((target, first_odd));
    };
    let (end, unit, odd) = single_pace(end)?;
    let target = Target { amount: Amount::Range(start, end), scale: Scale::Pace(unit) };
    (first_unit.is_none() || first_unit == unit).then_some((target, first_odd || odd))
}

fn single_pace(text: &str) -> Option<(f64, Option<PaceUnit>, bool)> {
    let (time, per) = text.split_once('/').map_or((text, None), |(time, per)| (time, Some(per)));
    let seconds = parse_clock(time.strip_suffix("min").unwrap_or(time))?;
    let unit = match per {
        Some(per) => Some(PaceUnit::spelled(per)?),
        None => None,
    };
    let odd = time.ends_with("min") || time.contains('.') || unit.map(PaceUnit::label) != per;
    Some((seconds.round(), unit, odd))
}

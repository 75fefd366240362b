//! What kind of line each one is.

use super::step::has_length;
use super::token::{Meaning, Token, tokens};
use super::words::{self, DASHES, count};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Line<'a> {
    Blank,
    /// What follows the dash.
    Step(&'a str),
    Heading {
        label: &'a str,
        times: u32,
    },
    Prose(&'a str),
}

impl<'a> Line<'a> {
    /// In a `gym` session a list of exercises is prose, dashes and all.
    pub(super) fn of(line: &'a str, gym: bool) -> Self {
        // A row of dashes is a Markdown rule.
        let item = line.trim_start().strip_prefix('-');
        let item = item.filter(|item| item.contains(char::is_alphanumeric));
        let (label, last) = line.rsplit_once(' ').unwrap_or(("", line));
        let timed = |item| has_length(&tokens(item));
        match (item, count(last)) {
            _ if line.is_empty() => Self::Blank,
            (Some(item), _) if line.starts_with('-') && (!gym || timed(item)) => Self::Step(item),
            (Some(item), _) if timed(item) || (!gym && looks_like_step(item)) => Self::Step(item),
            (None, Some((times, "x" | "X"))) => Self::Heading { label: label.trim(), times },
            _ => Self::Prose(line),
        }
    }

    pub(super) fn is_step(self) -> bool {
        matches!(self, Self::Step(_))
    }
}

/// It starts with a number, as `4x5m 105%` does, or has a target.
fn looks_like_step(item: &str) -> bool {
    words::starts_with_digit(item.trim_start()) || tokens(item).iter().any(is_target)
}

fn is_target(token: &Token) -> bool {
    matches!(token.meaning, Meaning::Target(_) | Meaning::UnmarkedPace(_))
}

/// The step that prose was meant to be, had it a dash. It takes less to suspect a line that is
/// `among_steps`, and more to suspect one without a bullet.
pub(super) fn missed_step(line: &str, among_steps: bool) -> Option<&str> {
    let line = line.trim_start();
    let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
    let numbered = matches!(count(&first.replace('.', ")")), Some((_, ")")));
    let bulleted = line.strip_prefix(['•', '·', '◦', '▪', '‣', '●']).or(line.strip_prefix(DASHES));
    let item = bulleted.or((numbered || matches!(first, "*" | "+")).then_some(rest));
    let text = item.unwrap_or(line).trim_start();
    let tokens = tokens(text);
    let spare_words = tokens.iter().filter(|token| token.is_word()).count();
    let leads = tokens.first().is_some_and(|token| token.length().is_some());
    let suspect = match (item.is_some(), tokens.iter().any(is_target)) {
        (true, true) => among_steps || spare_words <= 4,
        (true, false) => among_steps && (leads || spare_words <= 2),
        (false, true) => spare_words <= if among_steps { 3 } else { usize::from(leads) },
        (false, false) => among_steps && leads && spare_words <= 1,
    };
    (suspect && has_length(&tokens)).then_some(text)
}

/// The count in `4×`, `x4`, `4x:`, `4x Climbs` or `Repeat 4 times`, none of which is a heading.
pub(super) fn missed_count(line: &str) -> Option<u32> {
    let line = line.replace('×', "x");
    let words = words::split(&line);
    words.iter().enumerate().find_map(|(place, word)| {
        let word = word.lower.trim_matches('_');
        let next = words.get(place + 1).map_or("", |next| next.lower.as_str());
        if matches!(word, "x" | "repeat") {
            return count(next).filter(|(_, rest)| rest.is_empty()).map(|(times, _)| times);
        }
        match (count(word.strip_prefix('x').unwrap_or(word))?, next) {
            ((times, ""), _) if word.starts_with('x') => Some(times),
            ((times, "x"), _) => Some(times),
            ((times, ""), "x" | "times" | "rounds" | "reps" | "sets" | "repeats") => Some(times),
            _ => None,
        }
    })
}

/// The count in a title such as `Threshold 4x8m`.
pub(super) fn count_in_title(line: &str) -> Option<u32> {
    words::split(&line.replace('×', "x")).iter().find_map(|word| {
        let (times, rest) = count(&word.lower)?;
        rest.strip_prefix('x').filter(|rest| words::starts_with_digit(rest)).map(|_| times)
    })
}

/// A whole set on one line, as in `4x8m 105%` or `4 x 8m @ 105%`.
pub(super) fn is_shorthand(line: &str) -> bool {
    let compact = line.replace('×', "x").replace(' ', "");
    let counted = count(&compact).and_then(|(_, rest)| rest.strip_prefix('x'));
    counted.is_some_and(words::starts_with_digit) && tokens(line).iter().any(is_target)
}

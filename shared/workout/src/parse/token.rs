//! The words of a step, sorted into lengths, targets, flags and the rest.

use smol_str::{SmolStr, StrExt};

use super::words::{self, Reading, Spelling, Word, count, quote};
use super::{length, target};
use crate::{Intensity, Length, Target};

pub(super) struct Token {
    /// Its place in the line, in bytes.
    pub(super) start: usize,
    pub(super) end: usize,
    pub(super) written: SmolStr,
    pub(super) lower: SmolStr,
    pub(super) meaning: Meaning,
}

pub(super) enum Meaning {
    Length(Reading<Length>),
    Target(Reading<Target>),
    /// A pace that lacks the word `Pace`.
    UnmarkedPace(Target),
    Flag(Flag),
    Word,
}

#[derive(Clone, Copy)]
pub(super) enum Flag {
    Freeride,
    MaxEffort,
    PressLap,
    PowerAveraging(u32),
    Intensity(Intensity),
}

impl Token {
    pub(super) fn length(&self) -> Option<Length> {
        if let Meaning::Length(length) = &self.meaning { Some(length.value) } else { None }
    }

    pub(super) fn target(&self) -> Option<Target> {
        if let Meaning::Target(target) = &self.meaning { Some(target.value) } else { None }
    }

    /// A length or a target, in a form that Intervals.icu is not known to read.
    pub(super) fn is_misspelt(&self) -> bool {
        match &self.meaning {
            Meaning::Length(Reading { spelling, .. })
            | Meaning::Target(Reading { spelling, .. }) => *spelling != Spelling::Known,
            _ => false,
        }
    }

    /// A word of a sentence: neither a number nor a count's `x`.
    pub(super) fn is_prose(&self) -> bool {
        self.is_word() && self.lower.len() > 1 && self.lower.chars().all(char::is_alphabetic)
    }

    pub(super) fn is_word(&self) -> bool {
        matches!(self.meaning, Meaning::Word)
    }
}

pub(super) fn tokens(line: &str) -> Vec<Token> {
    let words = words::split(line);
    let (mut tokens, mut rest, mut past_length) =
        (Vec::with_capacity(words.len()), words.as_slice(), false);
    while let Some(first) = rest.first() {
        let (count, meaning) = meaning(rest, past_length);
        let written = quote(rest, count);
        let last = rest.get(count - 1).unwrap_or(first);
        let (start, end) = (first.start, last.start + last.written.len());
        let lower = if count == 1 { first.lower.clone() } else { written.to_lowercase_smolstr() };
        let token = Token { start, end, lower, written, meaning };
        past_length |= token.length().is_some();
        tokens.push(token);
        rest = rest.get(count..).unwrap_or_default();
    }
    tokens
}

/// What the first words mean, and how many they are.
fn meaning(words: &[Word], past_length: bool) -> (usize, Meaning) {
    let unmarked_pace = || {
        target::unmarked_pace(words)
            .filter(|pace| past_length || quote(words, pace.words).contains('/'))
    };
    if let Some(target) = target::read(words, !past_length) {
        (target.words, Meaning::Target(target))
    } else if let Some(length) = length::read(words) {
        (length.words, Meaning::Length(length))
    } else if let Some(pace) = unmarked_pace() {
        (pace.words, Meaning::UnmarkedPace(pace.value))
    } else {
        flag(words).map_or((1, Meaning::Word), |(count, flag)| (count, Meaning::Flag(flag)))
    }
}

fn flag(words: &[Word]) -> Option<(usize, Flag)> {
    let word = words.first()?.lower.as_str();
    let flag = match word.split_once('=').unwrap_or((word, "")) {
        ("press", "") if words.get(1)?.lower == "lap" => return Some((2, Flag::PressLap)),
        ("freeride", "") => Flag::Freeride,
        ("maxeffort", "") => Flag::MaxEffort,
        ("power", time) => Flag::PowerAveraging(count(time).filter(|(_, unit)| *unit == "s")?.0),
        ("intensity", name) => {
            Flag::Intensity(Intensity::ALL.into_iter().find(|each| each.name() == name)?)
        }
        _ => return None,
    };
    Some((1, flag))
}

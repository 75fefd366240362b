//! A line as words, and the numbers in them.

use smol_str::{SmolStr, StrExt};

use crate::problem::{Findings, Severity};

/// Marks that may stand before or after a length or a target without being part of it.
const OPENING: [char; 11] = ['(', '[', '<', '>', '~', '≥', '≤', '≈', '@', '*', '`'];
const CLOSING: [char; 9] = [')', ']', ',', '.', ';', ':', '!', '*', '`'];
/// What word processors and chats put for a hyphen.
pub(super) const DASHES: [char; 6] = ['‐', '‑', '‒', '–', '—', '−'];

pub(super) struct Word<'a> {
    /// Its place in the line, in bytes.
    pub(super) start: usize,
    pub(super) written: &'a str,
    pub(super) lower: SmolStr,
}

/// Something found at the start of some words.
pub(super) struct Reading<T> {
    pub(super) value: T,
    pub(super) words: usize,
    pub(super) spelling: Spelling,
}

/// How something whose meaning is clear was written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    Known,
    /// Only its spaces or its dash differ from a known spelling. No misreading has been seen.
    Loose,
    /// With words or marks that Intervals.icu does not read.
    Wrong,
}

impl Spelling {
    pub(super) fn wrong_if(is_wrong: bool) -> Self {
        if is_wrong { Self::Wrong } else { Self::Known }
    }
}

impl<T: std::fmt::Display> Reading<T> {
    pub(super) fn report_spelling(&self, written: &str, what: &str, findings: &mut Findings) {
        if self.spelling == Spelling::Known {
            return;
        }
        let message = if written.contains(DASHES) {
            format!("`{written}` has a long dash, which Intervals.icu may not read as a range.")
        } else {
            format!("Intervals.icu may not read `{written}` as {what}.")
        };
        let severity = Severity::error_if(self.spelling == Spelling::Wrong);
        findings.add(severity, message, format!("Write `{}`.", self.value));
    }
}

pub(super) fn split(line: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut start = 0;
    for piece in line.split_inclusive([' ', '@']) {
        let opened = piece.trim_start_matches(OPENING);
        let written = opened.trim_end_matches([' ', '@']).trim_end_matches(CLOSING);
        if !written.is_empty() {
            let start = start + piece.len() - opened.len();
            words.push(Word { start, written, lower: written.to_lowercase_smolstr() });
        }
        start += piece.len();
    }
    words
}

/// The first `count` words, to quote in a message.
pub(super) fn quote(words: &[Word], count: usize) -> SmolStr {
    match words {
        [word, ..] if count == 1 => word.written.into(),
        _ => words.iter().take(count).map(|word| word.written).collect::<Vec<_>>().join(" ").into(),
    }
}

pub(super) fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

/// The plain decimal number that the text starts with, and what follows it.
pub(super) fn number(text: &str) -> Option<(f64, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let digits = text.strip_suffix(rest).filter(|digits| starts_with_digit(digits))?;
    Some((digits.parse().ok().filter(|value: &f64| value.is_finite())?, rest))
}

/// The whole number that the text starts with, and what follows it.
pub(super) fn count(text: &str) -> Option<(u32, &str)> {
    number(text).filter(|(value, _)| value.fract() == 0.0).map(|(value, rest)| (value as u32, rest))
}

//! Tells the numbers in a cue from those of the step itself.
//!
//! Intervals.icu takes the last length that it can read, and `10min` is none. An earlier number does
//! harm only where it was meant as a part of the workout.

use super::length;
use super::token::{Meaning, Token};
use crate::Length;
use crate::problem::Findings;
use crate::tree::Kind;

/// The place of the step's length: the last that is read, or else the first that is misspelt.
pub(super) fn length_place(tokens: &[Token]) -> Option<usize> {
    (tokens.iter().rposition(|token| token.length().is_some() && !token.is_misspelt()))
        .or_else(|| tokens.iter().position(|token| token.length().is_some()))
}

/// Reports every length but the one at `place`, and turns what the service passes over into words.
pub(super) fn settle(tokens: &mut [Token], place: usize, findings: &mut Findings) {
    let Some((before, [own, after @ ..])) = tokens.split_at_checked(place) else { return };
    let mut others = (0..).zip(&*tokens).filter(|(at, it)| *at != place && it.length().is_some());
    let has_cue = before.iter().any(Token::is_prose);
    let first = others.clone().next();
    if let Some((at, other)) = others.find(|(at, _)| is_meant(tokens, *at, place, has_cue)) {
        let (first, second) = if at < place { (other, own) } else { (own, other) };
        let fix = match joined(first, second).filter(|_| at.abs_diff(place) == 1) {
            Some(length) => format!("Write `{length}`."),
            None => {
                "Give each step its own line, and keep numbers with units out of the cue.".into()
            }
        };
        let (first, second) = (&first.written, &second.written);
        findings.error(format!("The step has two lengths, `{first}` and `{second}`."), fix);
    } else if let Some(other) = before.iter().find(|it| it.length().is_some() && !it.is_misspelt())
    {
        findings.warning(
            format!("The cue is cut at `{}`, and the step lasts `{}`.", other.written, own.written),
            "Keep numbers with units out of the cue.",
        );
    } else if let Some((_, other)) = first.filter(|(at, _)| *at > place) {
        findings.warning(
            format!("`{}` is passed over: the step lasts `{}`.", other.written, own.written),
            "If it is a part of the workout, give it its own line.",
        );
    }
    let has_effort =
        after.iter().filter_map(Token::target).any(|it| it.scale.kind() != Kind::Cadence);
    for (at, token) in tokens.iter_mut().enumerate().filter(|(at, _)| *at != place) {
        if token.is_misspelt() && (token.length().is_some() || at < place && has_effort) {
            token.meaning = Meaning::Word;
        }
    }
}

/// Whether a set such as `3x1min`, which starts at `at`, only tells what to do within the step.
pub(super) fn is_within_step(tokens: &[Token], at: usize, (times, each): (u32, Length)) -> bool {
    let Some(place) = length_place(tokens) else { return false };
    let between = tokens.get(at..place).unwrap_or_default();
    let fits = match (each, tokens.get(place).and_then(Token::length)) {
        (Length::Seconds(each), Some(Length::Seconds(whole))) => each.saturating_mul(times) < whole,
        (_, whole) => whole != Some(each),
    };
    fits && between.iter().any(Token::is_prose) && leads_to_target(tokens, place)
}

/// Whether the length at `at` was meant as a step or a part of one, and is lost to that at `place`.
fn is_meant(tokens: &[Token], at: usize, place: usize, has_cue: bool) -> bool {
    let (Some(other), Some(own)) = (tokens.get(at), tokens.get(place)) else { return false };
    if at > place {
        return own.is_misspelt()
            || leads_to_target(tokens, at)
            || at == place + 1 && joined(own, other).is_some();
    }
    let previous = place.checked_sub(1).and_then(|before| tokens.get(before));
    let is_a_period = previous.is_some_and(|word| matches!(word.lower.as_str(), "every" | "each"));
    let is_a_part = matches!(
        (other.length(), own.length()),
        (Some(Length::Seconds(part)), Some(Length::Seconds(whole))) if part < whole
    );
    !has_cue
        || is_a_period
        || at + 1 == place && joined(other, own).is_some()
        || !(is_a_part || leads_to_target(tokens, place))
        || leads_to_target(tokens, at) && !(other.is_misspelt() && is_a_part && at > 0)
}

/// A target or a flag follows straight on the length.
fn leads_to_target(tokens: &[Token], length: usize) -> bool {
    tokens.get(length + 1).is_some_and(|next| {
        next.lower == "ramp" || matches!(next.meaning, Meaning::Target(_) | Meaning::Flag(_))
    })
}

/// `1h30m` from `1h 30m`.
fn joined(first: &Token, second: &Token) -> Option<Length> {
    let (seconds, _) = length::time(&format!("{}{}", first.lower, second.lower).replace(' ', ""))?;
    Some(Length::Seconds(seconds))
}

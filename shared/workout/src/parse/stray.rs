//! Words in a step that look like an instruction, and that Intervals.icu passes over.

use super::token::{Meaning, Token};
use super::words::{DASHES, count, number, starts_with_digit};
use super::{cue, length, target};
use crate::problem::{Findings, Severity};
use crate::tree::Kind;
use crate::{Intensity, Scale, Step};

const WRITE_A_TARGET: &str = "Write a number or a zone, such as `75%`, `Z2 HR` or `90% Pace`.";
const EFFORT_WORDS: [&str; 9] =
    ["rpe", "css", "threshold", "tempo", "pace", "ftp", "vo2", "vo2max", "sweetspot"];
/// Ordinary in a cue, but after the length they stand where the target belongs.
const FEELING_WORDS: [&str; 6] = ["easy", "steady", "moderate", "hard", "endurance", "sweet"];

/// Reports `- 4x5m 105%`, `- 4 x 5m` and `- 4x`, and says whether it found one.
pub(super) fn report_inline_repeat(tokens: &[Token], findings: &mut Findings) -> bool {
    let count_at = |place: usize, token: &Token| {
        let word = token.lower.replace('×', "x");
        let next = tokens.get(place + 1);
        if let Some((times, "")) = word.strip_prefix('x').and_then(count) {
            return Some((times, None));
        }
        let (times, rest) = count(&word)?;
        let spaced = next.map(|next| next.lower.replace('×', "x")).filter(|_| rest.is_empty());
        match spaced.as_deref().unwrap_or(rest) {
            "x" | "times" => Some((times, tokens.iter().skip(place).find_map(Token::length))),
            rest => Some((times, Some(length::length(rest.strip_prefix('x')?)?.0))),
        }
    };
    if !tokens
        .iter()
        .any(|token| token.lower.contains(['x', '×']) || token.lower.ends_with("times"))
    {
        return false;
    }
    let found = (0..).zip(tokens).find_map(|(place, token)| Some((place, count_at(place, token)?)));
    let Some((place, (times, length))) = found else { return false };
    if length.is_some_and(|each| cue::is_within_step(tokens, place, (times, each))) {
        findings.warning(
            format!(
                "The count in this cue repeats nothing: the step is done once, not {times} times."
            ),
            format!("For a repeat, write `{times}x` on a line of its own, then its steps."),
        );
        return false;
    }
    let length = length.map(|length| length::metres_if_round(length, 50));
    let example = length.map(|length| format!(", starting `- {length}`")).unwrap_or_default();
    findings.error(
        format!("A count on a step's line repeats nothing: this is not done {times} times."),
        format!("Write `{times}x` on a line of its own with no dash, then its steps{example}."),
    );
    true
}

pub(super) fn report_no_length(tokens: &[Token], findings: &mut Findings) {
    let guess = tokens.iter().find_map(|token| {
        let word = token.lower.replace(DASHES, "-");
        let of_range = || Some(length::length(word.split_once('-')?.1)?.0);
        let hyphenated = || Some(length::length(&word.replacen('-', "", 1))?.0);
        Some((token, length::guess(&word).or_else(of_range).or_else(hyphenated)?))
    });
    match guess {
        Some((token, length)) => findings.error(
            format!("Intervals.icu may not read `{}` as a length.", token.written),
            format!("Write `{length}`."),
        ),
        None => findings.error(
            "The step has no length, so it is dropped.",
            "Give one, such as `5m`, `30s` or `400mtr`. If this is a note, remove the dash.",
        ),
    }
}

/// `before` and `after` are the tokens on each side of the length.
pub(super) fn report_words(
    before: &[Token],
    after: &[Token],
    step: &Step,
    findings: &mut Findings,
) {
    let has_target =
        (after.iter().filter_map(Token::target)).any(|target| target.scale.kind() != Kind::Cadence);
    for token in before.iter().chain(after) {
        report_lost_target(token, has_target, findings);
    }
    after.iter().for_each(|token| report_unconfirmed(token, step, findings));
    report_kind_first(after, findings);
    let free = step.freeride || step.max_effort || step.intensity == Some(Intensity::Rest);
    if step.effort().is_none() && !free && !findings.line_has_error() {
        report_no_target(before, after, findings);
    }
}

/// `HR Z2` and `Pace 90%` are power targets.
fn report_kind_first(after: &[Token], findings: &mut Findings) {
    for (word, next) in after.iter().zip(after.iter().skip(1)) {
        if matches!(word.lower.as_str(), "hr" | "lthr" | "pace")
            && let Some(target) = next.target()
            && matches!(target.scale, Scale::PercentFtp | Scale::PowerZone)
        {
            findings.error(
                format!("`{} {target}` is read as power.", word.written),
                format!("Write `{target} {}`.", word.written),
            );
        }
    }
}

/// Beside a real target these are only remarks.
fn report_lost_target(token: &Token, has_target: bool, findings: &mut Findings) {
    let written = &token.written;
    let word = token.lower.replace(DASHES, "-");
    let unit = target::numbers(&word).map_or(word.as_str(), |(_, unit)| unit);
    let (message, fix) = match (&token.meaning, unit) {
        (Meaning::UnmarkedPace(_), _) if has_target && !word.contains('/') => (
            format!("`{written}` is not read, as a pace or as a send-off time."),
            "Move it into the cue, or give the rest its own step.".to_owned(),
        ),
        (Meaning::UnmarkedPace(pace), _) => {
            (format!("`{written}` is lost without the word `Pace`."), format!("Write `{pace}`."))
        }
        (Meaning::Word, "bpm") => (
            "Intervals.icu has no targets in bpm, so this one is lost.".to_owned(),
            "Write a share or a zone: `85% LTHR`, `75% HR` or `Z2 HR`.".to_owned(),
        ),
        (Meaning::Word, "km/h" | "kmh" | "kph" | "mph" | "w/kg") => (
            format!("Intervals.icu has no targets in {unit}, so this one is lost."),
            "Write watts, a percentage, or a pace such as `5:00/km Pace`.".to_owned(),
        ),
        _ => return,
    };
    findings.add(Severity::error_if(!has_target), message, fix);
}

fn report_unconfirmed(token: &Token, step: &Step, findings: &mut Findings) {
    let word = token.lower.as_str();
    let fix = match word {
        _ if !token.is_word() => return,
        "free" if step.effort().is_none() && step.length.metres().is_none() => "Write `freeride`.",
        "press" => "Write `press lap`.",
        "hidepower" => "Remove it.",
        _ if word.ends_with("spm") => "Write cadence in `rpm`.",
        _ if word.starts_with("intensity=") => "Use `warmup`, `active`, `rest` or `cooldown`.",
        _ => return,
    };
    findings.warning(format!("Intervals.icu is not known to read `{}`.", token.written), fix);
}

fn report_no_target(before: &[Token], after: &[Token], findings: &mut Findings) {
    let words = || before.iter().chain(after).filter(|token| token.is_word());
    let zone = words().zip(words().skip(1)).find_map(|(first, second)| {
        number(&second.lower).filter(|_| first.lower == "zone").map(|(zone, _)| zone)
    });
    let says_effort = |token: &Token| {
        EFFORT_WORDS.iter().any(|word| token.lower == *word) || token.lower.starts_with("rpe")
    };
    let feeling = after.iter().find(|token| FEELING_WORDS.contains(&token.lower.as_str()));
    let figure = after
        .iter()
        .find(|token| token.is_word() && starts_with_digit(token.lower.trim_start_matches('-')));
    if before.last().is_some_and(|word| matches!(word.lower.as_str(), "every" | "each")) {
        findings.error("The dash makes this note a step, and adds its time.", "Remove the dash.");
    } else if let Some(zone) = zone {
        findings.error(
            format!("`Zone {zone}` is not read as a target."),
            format!("Write `Z{zone}` for power, `Z{zone} HR` or `Z{zone} Pace`."),
        );
    } else if let Some(word) = words().find(|token| says_effort(token)).or(feeling) {
        let message =
            format!("`{}` is not a target, so the step has none and no load.", word.written);
        findings.warning(message, WRITE_A_TARGET);
    } else if let Some(figure) = figure.filter(|figure| !figure.lower.ends_with("spm")) {
        findings.error(format!("`{}` is not read as a target.", figure.written), WRITE_A_TARGET);
    }
}

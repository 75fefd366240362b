//! One step's line, after its dash.

use super::token::{Flag, Meaning, Token, tokens};
use super::words::Spelling;
use super::{cue, length, stray};
use crate::problem::{Findings, Severity};
use crate::tree::{Kind, PROMPTS_END};
use crate::{Amount, Intensity, Length, Step};

/// Seconds. A longer step without a target is a swim.
const LONGEST_POOL_REST: u32 = 300;

/// The step, and the count if its length was written as `400m`. `None` if the line is dropped.
pub(super) fn read(
    line: &str,
    in_pool: bool,
    findings: &mut Findings,
) -> Option<(Step, Option<u32>)> {
    let prompts_end = line.rfind(PROMPTS_END).map_or(0, |start| start + PROMPTS_END.len());
    let (prompts, line) = line.split_at_checked(prompts_end)?;
    let mut tokens = tokens(line);
    let added_rest = take_added_rest(&mut tokens, findings);
    if stray::report_inline_repeat(&tokens, findings) && !has_length(&tokens) {
        return None;
    }
    let Some(place) = cue::length_place(&tokens) else {
        stray::report_no_length(&tokens, findings);
        return None;
    };
    cue::settle(&mut tokens, place, findings);
    let (before, rest) = tokens.split_at_checked(place)?;
    let (length, after) = rest.split_first()?;
    let mut step = Step { added_rest, ..Step::new(length.length()?) };
    for token in &tokens {
        apply(line, token, &mut step, findings);
    }
    if step.length == Length::Seconds(0) || step.length.metres() == Some(0.0) {
        findings.add(
            Severity::error_if(!step.targets.is_empty()),
            format!("A step of `{}` is dropped.", length.written),
            "Give it a length, such as `5m`, or remove it.".into(),
        );
        return None;
    }
    let cue = cue_of(line, &tokens);
    for word in prompts.split(' ').chain(cue.split(' ')).filter(|word| !word.is_empty()) {
        step.cue.extend((!step.cue.is_empty()).then_some(' '));
        step.cue += word;
    }
    step.ramp = is_ramp(&tokens, place, &step, findings);
    if in_pool {
        mark_pool_rest(line, &tokens, &mut step, findings);
    }
    report_targets_in_cue(before, after, findings);
    report_doubled_targets(after, findings);
    stray::report_words(before, after, &step, findings);
    Some((step, length::bare_minutes(&length.lower)))
}

pub(super) fn has_length(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| token.length().is_some())
}

fn apply(line: &str, token: &Token, step: &mut Step, findings: &mut Findings) {
    match &token.meaning {
        Meaning::Length(length) => length.report_spelling(&token.written, "a length", findings),
        Meaning::Target(target) => {
            target.report_spelling(&token.written, "that target", findings);
            if target.spelling == Spelling::Loose {
                findings.respell(line, token.start..token.end, target.value.to_string());
            }
            // Of two targets of one kind, the later wins.
            step.targets.retain(|earlier| earlier.scale.kind() != target.value.scale.kind());
            step.targets.push(target.value);
        }
        Meaning::Flag(Flag::Freeride) => step.freeride = true,
        Meaning::Flag(Flag::MaxEffort) => step.max_effort = true,
        Meaning::Flag(Flag::PressLap) => step.press_lap = true,
        Meaning::Flag(Flag::PowerAveraging(seconds)) => step.power_averaging = Some(*seconds),
        Meaning::Flag(Flag::Intensity(intensity)) => step.intensity = Some(*intensity),
        Meaning::UnmarkedPace(_) | Meaning::Word => {}
    }
}

/// The seconds of a closing `20s rest` that follows another length.
fn take_added_rest(tokens: &mut Vec<Token>, findings: &mut Findings) -> u32 {
    let [earlier @ .., time, word] = tokens.as_slice() else { return 0 };
    let Meaning::Length(reading) = &time.meaning else { return 0 };
    let (rest @ Length::Seconds(seconds), "rest") = (reading.value, word.lower.as_str()) else {
        return 0;
    };
    if time.is_misspelt() || !has_length(earlier) {
        return 0;
    }
    findings.warning(
        format!("`{} rest` only makes this step longer: the device shows no rest.", time.written),
        format!("Write `- {rest} intensity=rest` as a step of its own."),
    );
    tokens.truncate(earlier.len());
    seconds
}

/// The words before the first length, target or flag. A zone before the length wipes them.
fn cue_of<'a>(line: &'a str, tokens: &[Token]) -> &'a str {
    let mut before = tokens.iter().take_while(|token| token.length().is_none());
    if before.any(|token| token.target().is_some_and(|target| target.scale.is_zone())) {
        return "";
    }
    let first = tokens.iter().find(|token| !token.is_word());
    first.and_then(|token| line.get(..token.start)).unwrap_or_default()
}

fn is_ramp(tokens: &[Token], length_place: usize, step: &Step, findings: &mut Findings) -> bool {
    let Some(place) = tokens.iter().rposition(|token| token.lower == "ramp") else { return false };
    let range = step.effort().filter(|target| matches!(target.amount, Amount::Range(..)));
    let next = tokens.get(place + 1).and_then(Token::target);
    match range {
        Some(_) if next.is_some() => return true,
        Some(range) => findings.add(
            Severity::error_if(place > length_place),
            "`ramp` makes a ramp only straight before its range.".into(),
            format!("Write `{} ramp {range}`.", step.length),
        ),
        None if place > length_place => findings.error(
            "`ramp` has no range, so this is not a ramp.",
            "Give the start and the end, as in `ramp 50-75%`.",
        ),
        None => {}
    }
    false
}

/// A timed rest in a pool reaches a Garmin as a distance, unless it is marked as a rest.
fn mark_pool_rest(line: &str, tokens: &[Token], step: &mut Step, findings: &mut Findings) {
    let says = |words: &[&str]| tokens.iter().any(|token| words.contains(&token.lower.as_str()));
    let is_bare = tokens.len() == 1 || says(&["recover", "recovery", "pause", "wall"]);
    let is_rest = says(&["rest"]) || is_bare && step.effort().is_none();
    let is_short = matches!(step.length, Length::Seconds(..=LONGEST_POOL_REST));
    if is_rest && is_short && step.intensity.is_none() && step.added_rest == 0 {
        findings.warning(
            "Without `intensity=rest`, a timed rest in a pool may reach a watch as a distance.",
            format!("Write `- {} intensity=rest`.", step.length),
        );
        findings.respell(line, line.len()..line.len(), " intensity=rest");
        step.intensity = Some(Intensity::Rest);
    }
}

/// `- Z2 2h` is a target before its length; in `- Z2 spin 40m 150w` it was meant as a name.
fn report_targets_in_cue(before: &[Token], after: &[Token], findings: &mut Findings) {
    let Some((token, early)) = before.iter().find_map(|token| Some((token, token.target()?)))
    else {
        return;
    };
    let kinds: Vec<Kind> =
        (after.iter().filter_map(Token::target)).map(|target| target.scale.kind()).collect();
    let kind = early.scale.kind();
    let replaced = kinds.contains(&kind);
    let added =
        !replaced && kind != Kind::Cadence && kinds.iter().any(|other| *other != Kind::Cadence);
    let cuts_cue = (before.iter().filter(|word| word.is_word() && word.lower != "ramp"))
        .any(|word| early.scale.is_zone() || word.start > token.start);
    let effect = match (added, early.scale.is_zone()) {
        (true, _) => format!("gives the step a {} target as well", kind.name()),
        _ if !replaced && !cuts_cue => return,
        (_, true) => "is read as a target, and the cue is lost".to_owned(),
        (_, false) => "is read as a target, and the cue is cut there".to_owned(),
    };
    findings.add(
        Severity::error_if(added),
        format!("`{}` before the length {effect}.", token.written),
        "Keep zones and numbers with units out of the cue; put the target after the length.".into(),
    );
}

fn report_doubled_targets(after: &[Token], findings: &mut Findings) {
    for kind in [Kind::Power, Kind::HeartRate, Kind::Pace, Kind::Cadence] {
        let mut targets =
            after.iter().filter_map(Token::target).filter(|target| target.scale.kind() == kind);
        if let (Some(first), Some(last)) = (targets.next(), targets.next_back()) {
            // A zone with its numbers beside it says one thing twice.
            findings.add(
                Severity::error_if(first.scale.is_zone() == last.scale.is_zone()),
                format!("The step has two {} targets: `{last}` replaces `{first}`.", kind.name()),
                "Keep one, or write a range such as `70-80%`.".into(),
            );
        }
    }
}

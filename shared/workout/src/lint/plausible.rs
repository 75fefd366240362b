//! Lengths and targets that nobody could mean.

use feedzone_model::Family;

use crate::describe::describe_time;
use crate::parse::Placed;
use crate::problem::{Findings, Severity};
use crate::tree::Kind;
use crate::{Context, Length, Scale, Target};

const HOUR: u32 = 3600;

pub(super) fn lengths(steps: &[Placed], context: &Context, findings: &mut Findings) {
    let by_distance = (steps.iter())
        .any(|placed| placed.step.length.metres().is_some() || placed.bare_minutes >= Some(200));
    let mut explained = false;
    for placed in steps {
        findings.at(placed.line);
        if let Some(minutes) = placed.bare_minutes
            && let Some(severity) = meant_as_metres(minutes, placed, by_distance, context)
        {
            explained |= severity == Severity::Error;
            let time = Length::Seconds(minutes.saturating_mul(60));
            let time = if minutes < 60 { format!("{time}0s") } else { time.to_string() };
            findings.add(
                severity,
                format!(
                    "`{minutes}m` means {minutes} minutes, not metres (that time is `{time}`)."
                ),
                format!("Write `{minutes}mtr`."),
            );
        } else if placed.step.length.metres() > Some(farthest(context.family())) {
            explained = true;
            findings.error(
                format!("`{}` is too far for one step of this sport.", placed.step.length),
                "Check the unit: `mtr` is metres, `km` kilometres and `mi` miles.",
            );
        }
    }
    if !explained {
        total_time(steps, context, findings);
    }
}

/// `by_distance` says that other steps of the workout are distances.
fn meant_as_metres(
    minutes: u32,
    placed: &Placed,
    by_distance: bool,
    context: &Context,
) -> Option<Severity> {
    let share = placed.step.effort().and_then(|target| context.share(target));
    let (hard, repeated) = (share >= Some(0.95), placed.times > 1);
    let round = minutes.is_multiple_of(50);
    let certain = match context.family() {
        Family::Swim if minutes.is_multiple_of(25) => {
            minutes > 50 || hard || repeated || by_distance
        }
        Family::Swim if minutes > 180 => true,
        Family::Cycling if minutes >= 400 && round || minutes >= 100 && hard => true,
        Family::Cycling if minutes >= 200 && repeated => true,
        Family::Cycling => return None,
        _ if minutes >= 200 && round || minutes > 600 || minutes >= 100 && hard => true,
        _ if repeated && minutes >= 40 && share > Some(1.0) => true,
        _ if repeated && minutes >= 30 && minutes.saturating_mul(placed.times) >= 240 => true,
        _ if minutes >= 100 && round => repeated || by_distance || share.is_none(),
        _ => return None,
    };
    Some(Severity::error_if(certain))
}

/// Metres.
fn farthest(family: Family) -> f64 {
    match family {
        Family::Swim => 40e3,
        Family::Cycling => 700e3,
        _ => 180e3,
    }
}

fn total_time(steps: &[Placed], context: &Context, findings: &mut Findings) {
    let seconds = |placed: &Placed| placed.step.seconds(context).saturating_mul(placed.times);
    let total = steps.iter().map(seconds).fold(0, u32::saturating_add);
    if let Some(longest) = steps.iter().max_by_key(|placed| seconds(placed))
        && total > 12 * HOUR
    {
        findings.at(longest.line).add(
            Severity::error_if(total > 24 * HOUR),
            format!("The workout lasts {}, and this is its longest step.", describe_time(total)),
            "Check its length and its repeat: `m` is minutes and `mtr` is metres.".into(),
        );
    }
}

pub(super) fn targets(steps: &[Placed], context: &Context, findings: &mut Findings) {
    for (placed, target) in super::targets(steps) {
        if findings.at(placed.line).line_has_error() {
            continue;
        }
        if let Some(fix) = out_of_range(target, context) {
            findings.error(format!("`{target}` is not a plausible target."), fix);
        } else if is_open_ended(target, context) {
            findings.warning(
                format!("`{target}` has no real ceiling, so it counts as several times FTP."),
                "Write a percentage, such as `170%`, or watts.",
            );
        } else if !placed.step.ramp {
            too_hard(target, placed.step.seconds(context), context, findings);
        }
    }
}

/// What to do, if the target is outside what people train at.
fn out_of_range(target: Target, context: &Context) -> Option<String> {
    let (low, high) = target.amount.sorted();
    let zones = context.zones(target.scale.kind()).len() as f64;
    let (least, most, unit) = match target.scale {
        // Zero is coasting; a share such as 0.75 is a percentage written as a fraction.
        Scale::PercentFtp => (if low == 0.0 { 0.0 } else { 2.0 }, 800.0, "% of FTP"),
        Scale::Watts => (0.0, 2500.0, " W"),
        Scale::PercentBestPower(_) => (2.0, 200.0, "%"),
        Scale::PercentMaxHr => (if low == 0.0 { 0.0 } else { 20.0 }, 105.0, "% of max HR"),
        Scale::PercentLthr => (if low == 0.0 { 0.0 } else { 20.0 }, 125.0, "% of LTHR"),
        Scale::PercentPace => (if low == 0.0 { 0.0 } else { 10.0 }, 250.0, "% of threshold speed"),
        Scale::Rpm => (0.0, 250.0, " rpm"),
        Scale::CustomZone => return None,
        Scale::PowerZone | Scale::HrZone | Scale::PaceZone => {
            let exists = low >= 1.0 && high <= zones && low.fract() == 0.0 && high.fract() == 0.0;
            return (!exists).then(|| format!("Use a zone from Z1 to Z{zones}."));
        }
        Scale::Pace(_) => {
            let speeds = match context.family() {
                Family::Swim => 0.2..=2.6,
                Family::Run | Family::Walk | Family::Rowing => 0.3..=11.0,
                _ => 0.3..=25.0,
            };
            let ends = context.resolve(target).map(|amount| amount.sorted());
            let possible =
                ends.is_some_and(|(slow, fast)| speeds.contains(&slow) && speeds.contains(&fast));
            return (!possible).then(|| "Check the time, the unit after `/` and the sport.".into());
        }
    };
    (low < least || high > most).then(|| format!("Write {least} to {most}{unit}."))
}

fn is_open_ended(target: Target, context: &Context) -> bool {
    let ceiling = || context.zones(Kind::Power).get(target.amount.sorted().1 as usize - 1).copied();
    target.scale == Scale::PowerZone && ceiling() > Some(400.0)
}

/// The limits lie well above the best that athletes hold for so long.
fn too_hard(target: Target, seconds: u32, context: &Context, findings: &mut Findings) {
    let (doubtful, impossible) = match (target.scale.kind(), seconds) {
        (Kind::Power, 121..600) => (2.0, 3.0),
        (Kind::Power, 600..1800) => (1.4, 2.0),
        (Kind::Power, 1800..) => (1.15, 1.6),
        (Kind::Pace, 600..) => (1.25, 1.6),
        _ => return,
    };
    if let Some(share) = context.share(target).filter(|share| *share > doubtful) {
        findings.add(
            Severity::error_if(share > impossible),
            format!(
                "`{target}` is {:.0}% of threshold, too hard to hold for {}.",
                share * 100.0,
                describe_time(seconds)
            ),
            "Check the target, its unit and the length.".into(),
        );
    }
}

//! How a race went, against the prediction that was kept from before it.

use feedzone_model::{Activity, DateExt, Family, Window};

use super::RacePlan;
use crate::Inputs;
use crate::details::course::Part;
use crate::details::workout::Lap;
use crate::inputs::prediction::{KeptPrediction, PlannedLeg};
use crate::numbers::first_largest;
use crate::season::event::{Race, RaceKind};

/// A race is debriefed for so many days.
pub const DAYS: i64 = 14;
/// A runner has faded from this share of the first half's speed, and a rider from this of its power.
const FADED: [f64; 2] = [0.95, 0.9];

#[derive(Clone, Debug, PartialEq)]
pub struct Debrief<'a> {
    pub race: Race,
    pub kept: Option<&'a KeptPrediction>,
    /// `None` unless every leg was recorded, at about its length.
    pub seconds: Option<f64>,
    pub legs: Vec<RacedLeg<'a>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RacedLeg<'a> {
    pub done: &'a Activity,
    pub seconds: f64,
    pub planned: Option<PlannedLeg>,
    pub is_whole: bool,
    pub halves: Option<[Part; 2]>,
    /// Metres into it, and the share of the first half's speed or power that was lost from there on.
    pub fade: Option<(f64, f64)>,
}

impl<'a> Debrief<'a> {
    /// Of the newest of these races that has a recording. On its own day, it must be over.
    pub fn newest(
        inputs: &Inputs<'a>,
        races: impl DoubleEndedIterator<Item = Race>,
    ) -> Option<Self> {
        let mut all = races.rev().map(|race| Self::of(inputs, race));
        all.find(|it| !it.legs.is_empty() && (it.seconds.is_some() || it.race.date < inputs.today))
    }

    fn of(inputs: &Inputs<'a>, race: Race) -> Self {
        let kept = inputs
            .planning
            .predictions
            .iter()
            .find(|it| (it.date, it.kind) == (race.date, race.kind));
        let day = inputs.athlete.activities_in(Window::new(race.date, race.date));
        let mut wanted = race.legs();
        wanted
            .extend(race.family.filter(|_| wanted.is_empty()).map(|family| (family, race.metres)));
        let leg = |&(family, metres): &(Family, Option<f64>)| {
            let planned =
                kept.and_then(|kept| kept.legs.iter().find(|it| it.family == family)).copied();
            let metres = planned.and_then(|it| it.metres).or(metres);
            let is_whole = |done: &Activity| {
                let bounds = match family {
                    Family::Run if !race.kind.is_triathlon() && !race.is_off_road => 0.975..1.07,
                    Family::Swim => 0.75..1.5,
                    _ => 0.92..1.12,
                };
                let by_time =
                    || race.kind.is_triathlon() || done.moving_time > Some(race.seconds * 0.6);
                metres
                    .zip(done.distance)
                    .map_or_else(by_time, |(wanted, covered)| bounds.contains(&(covered / wanted)))
            };
            // A warm-up and a cool-down are of the same sport, and may be as long.
            let rank = |done: &Activity| {
                let seconds = done.moving_time.unwrap_or_default();
                let speed =
                    metres.and(done.distance).filter(|_| is_whole(done)).map(|it| it / seconds);
                (done.is_race(), is_whole(done), speed, seconds)
            };
            let own =
                day.iter().filter(|done| done.family() == family && done.moving_time > Some(60.0));
            let done = first_largest(own, |done| rank(done))?;
            // A gran fondo is predicted without its stops.
            let clock = done.elapsed_time.filter(|_| race.kind != RaceKind::GranFondo);
            let seconds = clock.or(done.moving_time)?;
            let is_whole = is_whole(done);
            let parts = parts_of(inputs, done);
            Some(RacedLeg {
                done,
                seconds,
                planned,
                is_whole,
                halves: halves(&parts),
                fade: fade(&parts, family),
            })
        };
        let legs: Vec<RacedLeg> = wanted.iter().filter_map(leg).collect();
        let is_over = legs.len() == wanted.len() && legs.iter().all(|leg| leg.is_whole);
        let seconds = is_over.then(|| {
            let racing: f64 = legs.iter().map(|leg| leg.seconds).sum();
            let from_the_clock =
                from_start_to_finish(&legs).filter(|all| (racing..racing + 3600.0).contains(all));
            from_the_clock.unwrap_or(racing + race.transitions())
        });
        Self { race, kept, seconds, legs }
    }
}

fn from_start_to_finish(legs: &[RacedLeg]) -> Option<f64> {
    let start = |leg: &RacedLeg| leg.done.start.time_of_day()?.parse::<chrono::NaiveTime>().ok();
    Some((start(legs.last()?)? - start(legs.first()?)?).num_seconds() as f64 + legs.last()?.seconds)
}

/// From its recording, or else from laps that cover it.
fn parts_of(inputs: &Inputs, done: &Activity) -> Vec<Part> {
    let Some(detail) = inputs.details.of(done).filter(|_| done.family() != Family::Swim) else {
        return Vec::new();
    };
    let of_lap = |lap: Lap| {
        let metres = lap.metres.filter(|metres| *metres > 0.0)?;
        Some(Part { metres, flat_metres: metres, seconds: lap.seconds, watts: lap.mean.watts })
    };
    let laps =
        || detail.intervals.iter().filter_map(|it| of_lap(Lap::of(it, done.family())?)).collect();
    let mut parts: Vec<Part> = detail.pacing.as_ref().map_or_else(laps, |it| it.parts.clone());
    let whole = joined(&parts, [0.0, f64::MAX]);
    let (Some(metres), Some(seconds)) = (done.distance, done.moving_time) else {
        return Vec::new();
    };
    if parts.len() < 4 || !(0.9..1.1).contains(&(whole.metres / metres)) || whole.seconds <= 0.0 {
        return Vec::new();
    }
    for part in &mut parts {
        part.metres *= metres / whole.metres;
        part.flat_metres *= metres / whole.metres;
        part.seconds *= seconds / whole.seconds;
    }
    parts
}

/// What lies between these metres.
fn joined(parts: &[Part], [from, to]: [f64; 2]) -> Part {
    let (mut sum, mut covered) =
        (Part { metres: 0.0, flat_metres: 0.0, seconds: 0.0, watts: Some(0.0) }, 0.0);
    for part in parts {
        let share = (to.min(covered + part.metres) - from.max(covered)).max(0.0) / part.metres;
        covered += part.metres;
        sum.metres += part.metres * share;
        sum.flat_metres += part.flat_metres * share;
        sum.seconds += part.seconds * share;
        sum.watts =
            sum.watts.zip(part.watts).map(|(joules, watts)| joules + watts * part.seconds * share);
    }
    Part { watts: sum.watts.map(|joules| joules / sum.seconds), ..sum }
}

fn halves(parts: &[Part]) -> Option<[Part; 2]> {
    let half = parts.iter().map(|part| part.metres).reduce(|a, b| a + b)? / 2.0;
    Some([[0.0, half], [half, f64::MAX]].map(|range| joined(parts, range)))
}

/// From the first tenth after which nearly every one stayed under the first half's level.
fn fade(parts: &[Part], family: Family) -> Option<(f64, f64)> {
    let [first, _] = halves(parts)?;
    let level = |part: Part| {
        if family == Family::Run { Some(part.flat_metres / part.seconds) } else { part.watts }
    };
    let (early, faded) = (level(first)?, FADED[usize::from(family != Family::Run)]);
    let mark = |tenth: u32| f64::from(tenth) * first.metres / 5.0;
    let is_low =
        |tenth: u32| level(joined(parts, [mark(tenth), mark(tenth + 1)])) < Some(early * faded);
    // The last may hold a sprint for the line.
    let from = (4..9).find(|from| (*from..9).all(is_low))?;
    let late = level(joined(parts, [mark(from), f64::MAX]))? / early;
    (late < faded).then_some((mark(from), 1.0 - late))
}

/// The predictions to keep: today's for each race still to come, and earlier ones with their results.
pub fn keep(
    inputs: &Inputs,
    plans: &[RacePlan],
    races: impl Iterator<Item = Race>,
) -> Vec<KeptPrediction> {
    let mut kept = inputs.planning.predictions.clone();
    let mut begun = Vec::new();
    for debrief in races.map(|race| Debrief::of(inputs, race)).filter(|it| !it.legs.is_empty()) {
        begun.push(debrief.race.date);
        let own = kept.iter_mut().filter(|it| Some(&**it) == debrief.kept);
        own.for_each(|it| it.result = debrief.seconds);
    }
    kept.retain(|it| match it.date.days_since(inputs.today) {
        ..-84 => it.result.is_some(),
        -84..0 => true,
        _ => begun.contains(&it.date),
    });
    kept.extend(plans.iter().filter(|plan| !begun.contains(&plan.race.date)).filter_map(|plan| {
        let leg = |leg: &super::Leg| PlannedLeg {
            family: leg.family,
            metres: leg.metres.map(f64::round),
            seconds: leg.seconds().map(f64::round),
            watts: leg.effort.filter(|_| leg.family == Family::Cycling).map(f64::round),
        };
        let (date, kind, legs) =
            (plan.race.date, plan.race.kind, plan.legs.iter().map(leg).collect());
        Some(KeptPrediction { date, kind, prediction: plan.prediction?, legs, result: None })
    }));
    kept
}

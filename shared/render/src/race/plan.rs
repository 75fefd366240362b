//! The sheet for the next race: its time, its legs and their splits.

use feedzone_analysis::display::{DisplayValue, temperature};
use feedzone_analysis::prescription::targets::Measure;
use feedzone_analysis::racing::{Gap, Heat, Leg, RacePlan, Split};
use feedzone_analysis::season::event::{Race, RaceKind};
use feedzone_analysis::today::{Concern, Recommendation};
use feedzone_analysis::wording::{decimal, duration, number, signed};
use feedzone_analysis::{Assessment, Inputs};
use feedzone_coaching::Situation;
use feedzone_model::format::{race_time, rough_race_time};
use feedzone_model::{DateExt, DistanceUnit, Family};
use serde::Serialize;

use super::ability::{TOO_LITTLE, runner_basis};
use super::{capitalised, fuel, predicted, wording};
use crate::text::counted;
use crate::words;

/// Degrees Celsius.
pub(super) const WARM: f64 = 22.0;

#[derive(Serialize)]
pub(super) struct Sheet {
    title: String,
    day: String,
    days_to_go: Option<String>,
    /// `run`, `trail`, `ride`, `bunch`, `ultra`, `triathlon` or `other`.
    style: &'static str,
    /// Under 75 minutes.
    is_short: bool,
    /// Under 100 minutes.
    is_brisk: bool,
    warnings: Vec<String>,
    predicted: Option<String>,
    goal: Option<String>,
    basis: Vec<String>,
    weather: Option<String>,
    gaps: Vec<String>,
    has_chart: bool,
    legs: Vec<LegView>,
    transitions: Option<String>,
    fuel: Vec<String>,
}

#[derive(Serialize)]
struct LegView {
    name: String,
    effort: Option<String>,
    /// The heads of the columns, as many as each of `splits` has cells.
    columns: Vec<String>,
    splits: Vec<Vec<String>>,
}

/// Without the target, and in the athlete's units.
pub(crate) fn title(inputs: &Inputs, race: &Race) -> String {
    let name = Race { target: None, ..*race }.title();
    let length = race.metres.filter(|_| inputs.units().distance == DistanceUnit::Imperial);
    match length.filter(|_| !race.kind.is_standard_run() && !race.kind.is_triathlon()) {
        Some(metres) => format!("{} {}", wording(inputs, Family::Run).distance(metres), race.kind),
        None => capitalised(&name),
    }
}

pub(super) fn leg_name(family: Family) -> &'static str {
    match family {
        Family::Swim => "swim",
        Family::Cycling => "ride",
        Family::Run => "run",
        _ => "race",
    }
}

fn measure(leg: &Leg) -> Measure {
    if leg.family == Family::Cycling { Measure::Power } else { Measure::Pace }
}

/// `run 5:20 /km`.
pub(super) fn short_effort(inputs: &Inputs, leg: &Leg) -> Option<String> {
    let hills =
        if leg.family == Family::Run && !leg.course.is_empty() { " on the flat" } else { "" };
    Some(format!(
        "{} {}{hills}",
        leg_name(leg.family),
        wording(inputs, leg.family).value(measure(leg), leg.effort?)
    ))
}

/// What the predicted time rests on, a sentence for each leg.
pub fn basis(inputs: &Inputs, assessment: &Assessment, plan: &RacePlan) -> Vec<String> {
    let of_leg = |leg: &Leg| match leg.prediction.map(|_| leg.family)? {
        Family::Swim => {
            Some("The swim is from your threshold pace, slowed for open water.".to_owned())
        }
        Family::Cycling => {
            let (drag, rides) = leg.drag?;
            let source = if rides > 0 {
                format!("fitted to {rides} of your rides")
            } else {
                "usual values".to_owned()
            };
            Some(format!(
                "The ride is from your FTP and weight, with a drag area of {} m² and a rolling resistance of {} ({source}). It is moving time, alone{}.",
                decimal(drag.cda, 2),
                decimal(drag.crr, 4),
                if plan.race.kind == RaceKind::GranFondo { ": a group is faster" } else { "" }
            ))
        }
        _ => {
            let basis = runner_basis(inputs, assessment.ability.runner?);
            Some(if plan.legs.len() > 1 {
                basis.replacen("From", "The run, on tired legs, is from", 1)
            } else {
                basis
            })
        }
    };
    plan.legs.iter().filter_map(of_leg).collect()
}

pub(super) fn gaps(inputs: &Inputs, plan: &RacePlan) -> Vec<String> {
    let distance = |metres| wording(inputs, Family::Run).distance(metres);
    let is_unusable =
        |gap: &Gap| matches!(gap, Gap::NoElevation | Gap::UnreadableRoute | Gap::OtherLength(_));
    let attach = match plan.gaps.iter().any(is_unusable) {
        true => "",
        false => {
            " Attach a GPX, TCX or FIT file to the race in your calendar; it is read from 90 days before."
        }
    };
    let last_without_route = plan.gaps.iter().rposition(|gap| matches!(gap, Gap::NoRoute(_)));
    let guess = format!(
        "The totals for fuel assume {}; give the race a planned time to correct that.",
        duration((plan.seconds / 900.0).round().max(1.0) * 900.0)
    );
    let sentence = |(at, gap): (usize, &Gap)| {
        match *gap {
        Gap::UnknownKind => "There is no time or pacing for this race. If it is a run, a ride or a triathlon, give its sport and distance.".to_owned(),
        Gap::Unpredictable if plan.race.kind == RaceKind::Ultra => format!("No formula predicts an ultra. {guess}"),
        Gap::Unpredictable => format!("The bunch decides the time, so there is none. {guess}"),
        Gap::OffRoad => format!("Off the road, the surface decides the time, so there is none. {guess}"),
        Gap::NoRoute(_) if plan.race.kind == RaceKind::GranFondo => format!("A gran fondo's time needs its route.{attach} {guess}"),
        Gap::NoRoute(family) => {
            let attach = if Some(at) == last_without_route { attach } else { "" };
            format!("The {} has no route to go by, so it is taken as flat.{attach}", leg_name(family))
        }
        Gap::NoElevation => "The route file has no elevation. Export it again with heights.".to_owned(),
        Gap::UnreadableRoute => "A route file could not be read. routes.json says why.".to_owned(),
        Gap::OtherLength(metres) => {
            let legs = plan.race.legs().into_iter().filter(|(family, _)| *family != Family::Swim);
            let lengths: Vec<String> = legs.filter_map(|(_, metres)| metres.map(distance)).collect();
            format!(
                "A route file is {} long, not {}, so it is not used.{}",
                distance(metres),
                lengths.join(" or "),
 if last_without_route.is_some() { " Attach the right one, or correct the race's distance." } else { "" }
            )
        }
        Gap::Laps(family, laps) => format!("The {} is taken as {laps} laps of its route.", leg_name(family)),
        Gap::NoWeight => "The ride has no time or splits, because your weight is not known. Enter it.".to_owned(),
        Gap::NoFtp => "The ride has no watts or time, because no FTP is set.".to_owned(),
        Gap::NoRuns => format!("The run has no predicted time. {TOO_LITTLE}"),
        Gap::LittleRunning => "You run little for this distance, so the time may be well beyond the range. Start slowly, and plan to walk.".to_owned(),
        Gap::NoSwimPace => "The swim has no time, and so the race has none: set a threshold pace for swimming.".to_owned(),
    }
    };
    plan.gaps.iter().enumerate().map(sentence).collect()
}

/// In brackets, for a plan without a prediction. [`gaps`] has the remedies.
pub(super) fn why_no_time(plan: &RacePlan) -> String {
    let why = |gap: &Gap| match gap {
        Gap::UnknownKind => Some("its sport and distance are not known"),
        Gap::Unpredictable | Gap::OffRoad => Some("no formula fits such a race"),
        Gap::NoRoute(_) if plan.race.kind == RaceKind::GranFondo => Some("it needs the route"),
        Gap::NoWeight => Some("no weight is known"),
        Gap::NoFtp => Some("no FTP is set"),
        Gap::NoRuns => Some("too little running is on record"),
        Gap::NoSwimPace => Some("no swim threshold is set"),
        _ => None,
    };
    plan.gaps.iter().find_map(why).map(|why| format!(" ({why})")).unwrap_or_default()
}

pub(super) fn is_paced_for_goal(plan: &RacePlan) -> bool {
    let has_splits = plan.legs.iter().any(|leg| !leg.splits.is_empty());
    has_splits && plan.race.target.is_some_and(|target| (plan.seconds - target).abs() < 1.0)
}

fn goal(plan: &RacePlan) -> Option<String> {
    let target = plan.race.target?;
    let has_its_splits = is_paced_for_goal(plan);
    let verdict = match plan.prediction {
        None if has_its_splits => "Nothing on record shows whether that is possible.",
        None => "",
        Some(_) if plan.is_target_too_fast() => {
            "That is faster than the prediction allows, and starting at its pace would cost you more than it gains. The plan is for the predicted time."
        }
        Some(range) if target < range.seconds * 0.99 => {
            "That is inside the range, and needs a good day."
        }
        Some(range) if target > range.high => {
            "That is slower than the range, so you have time in hand."
        }
        Some(_) => "That is inside the range.",
    };
    let splits = if has_its_splits { " The splits are for it." } else { "" };
    Some(format!("{}. {verdict}{splits}", race_time(target)))
}

fn weather(inputs: &Inputs, plan: &RacePlan, heat: Heat) -> String {
    let unit = inputs.units().temp;
    let mut degrees =
        heat.0.map(|it| number(temperature(Some(it), unit).unwrap_or_default())).to_vec();
    degrees.dedup();
    let effect = |leg: &Leg| {
        let (share, words) = match leg.effort.map(|_| leg.family)? {
            Family::Cycling => (heat.weakens_rider(), "less power"),
            Family::Run => (heat.slows_run(leg.prediction?.seconds), "more time on foot"),
            _ => return None,
        };
        (share >= 0.005).then(|| format!("about {}% {words}", number(share * 100.0)))
    };
    let wind = plan.legs.iter().any(|leg| leg.has_wind).then(|| "the wind on the ride".to_owned());
    let effects: Vec<String> = plan.legs.iter().filter_map(effect).chain(wind).collect();
    let counted = if effects.is_empty() {
        String::new()
    } else {
        format!(" The prediction counts {}.", effects.join(", and "))
    };
    format!("{} {}.{counted}", degrees.join(" to "), unit.symbol())
}

impl Sheet {
    pub(super) fn of(situation: &Situation, plan: &RacePlan) -> Self {
        let (Situation { inputs, assessment, .. }, race) = (*situation, &plan.race);
        let days = race.date.days_since(inputs.today);
        let verdict = &assessment.verdict;
        let (is_stopped, reason) =
            (verdict.causes.contains(&Concern::AwaitsDoctor), verdict.reason());
        let is_advised_against = days == 0 && verdict.recommendation >= Recommendation::Modify;
        let is_ruled_out = situation.is_hurt_for(race);
        let warnings = [
            (is_advised_against, reason.as_str()),
            (
                is_stopped && days > 0,
                "Do not start unless a doctor has cleared you, whatever this plan says.",
            ),
            (
                !is_stopped && days > 0 && is_ruled_out,
                "An injury or a doctor's order lasts until race day. Do not start unless that is over, whatever this plan says.",
            ),
            (
                !is_stopped
                    && !is_advised_against
                    && days <= 2
                    && (situation.is_ill(inputs.today) || situation.is_ill(race.date)),
                "You are ill. Do not start with a fever, or with symptoms below the neck, whatever this plan says.",
            ),
            (
                plan.heat.is_some_and(|heat| heat.0[1] >= WARM && !heat.is_dangerous()),
                "It will be warm. Start slower than feels right, use the shade, and pour water over yourself. Expect the upper end of the fluid and the sodium.",
            ),
            (
                plan.heat.is_some_and(Heat::is_dangerous),
                "It will be too hot to race hard. Go easily or do not start, whatever the times below say.",
            ),
        ];
        Self {
            title: title(inputs, race),
            day: words::dated(race.date, inputs.today),
            days_to_go: (days > 0).then(|| counted(days as usize, "day", "days")),
            style: match race.kind {
                RaceKind::Ultra => "ultra",
                kind if kind.is_standard_run() && race.is_off_road => "trail",
                RaceKind::Criterium | RaceKind::RoadRace => "bunch",
                RaceKind::GranFondo | RaceKind::TimeTrial => "ride",
                kind if kind.is_triathlon() => "triathlon",
                kind if kind.is_standard_run() => "run",
                _ => "other",
            },
            is_brisk: plan.seconds < 100.0 * 60.0,
            is_short: plan.seconds < 75.0 * 60.0,
            warnings: warnings.into_iter().filter(|it| it.0).map(|it| it.1.to_owned()).collect(),
            predicted: plan.prediction.map(predicted),
            goal: goal(plan),
            basis: basis(inputs, assessment, plan),
            weather: plan.heat.map(|heat| weather(inputs, plan, heat)),
            gaps: gaps(inputs, plan),
            has_chart: plan.legs.iter().any(|leg| !leg.course.is_empty()),
            legs: plan.legs.iter().map(|leg| LegView::of(inputs, plan, leg)).collect(),
            transitions: (race.transitions() > 0.0).then(|| duration(race.transitions())),
            fuel: fuel::lines(inputs, plan),
        }
    }
}

impl LegView {
    fn of(inputs: &Inputs, plan: &RacePlan, leg: &Leg) -> Self {
        let (wording, units) = (wording(inputs, leg.family), inputs.units());
        let height = |metres| DisplayValue::elevation(metres, units);
        let climb = (!leg.course.is_empty())
            .then(|| format!("{} {} up", number(height(leg.climb()).value), height(0.0).unit));
        let time = leg
            .seconds()
            .filter(|_| plan.legs.len() > 1)
            .map(|it| format!("about {}", rough_race_time(it)));
        let name = Some(capitalised(leg_name(leg.family)));
        let value = |value| wording.value(measure(leg), value);
        let effort = match (leg.family, leg.effort, leg.share) {
            (Family::Cycling, None, Some(share)) => Some(
                if share > 0.85 {
                    "Ride hard and evenly, able to say only a few words."
                } else {
                    "Ride steadily, able to speak in short sentences."
                }
                .to_owned(),
            ),
            (Family::Cycling, watts, Some(share)) => {
                let watts = watts
                    .map(|watts| format!("{} normalised, or ", value(watts)))
                    .unwrap_or_default();
                let hot = if plan.heat.is_some_and(|it| it.weakens_rider() >= 0.005) {
                    " in this heat"
                } else {
                    ""
                };
                Some(format!("Hold {watts}{}% of your FTP{hot}.", number(share * 100.0)))
            }
            (Family::Run, Some(speed), _) if !leg.course.is_empty() => Some(format!(
                "Hold the effort of {} on the flat: slower uphill, faster down.",
                value(speed)
            )),
            (_, effort, _) => effort.map(|speed| format!("Hold {}.", value(speed))),
        };
        let along = |metres: f64| DisplayValue::distance(metres / 1000.0, units);
        let (is_ride, has_hills) = (leg.family == Family::Cycling, !leg.course.is_empty());
        let row = |clock: &mut f64, split: &Split| {
            *clock += split.seconds;
            let (metres, to) = (split.to - split.from, decimal(along(split.to).value, 1));
            let place =
                if is_ride { format!("{}-{to}", decimal(along(split.from).value, 1)) } else { to };
            let rise = signed(height(split.rise).value);
            let rise = if split.is_climb {
                format!("{rise}, climb of {}%", decimal(split.rise / metres * 100.0, 1))
            } else {
                rise
            };
            let effort = wording.bare(
                measure(leg),
                split.watts.map_or(metres / split.seconds, |watts| (watts / 5.0).round() * 5.0),
            );
            let clock = if is_ride { rough_race_time(*clock) } else { race_time(*clock) };
            Some(
                [Some(place), has_hills.then_some(rise), Some(effort), Some(clock)]
                    .into_iter()
                    .flatten()
                    .collect(),
            )
        };
        let columns = [
            Some(along(0.0).unit.to_owned()),
            has_hills.then(|| format!("Rise, {}", height(0.0).unit)),
            Some(if is_ride { "Watts" } else { "Pace" }.to_owned()),
            Some("Time".to_owned()),
        ];
        Self {
            name: words::listed([name, leg.metres.map(|it| wording.distance(it)), climb, time]),
            effort,
            columns: columns.into_iter().flatten().collect(),
            splits: leg.splits.iter().scan(0.0, row).collect(),
        }
    }
}

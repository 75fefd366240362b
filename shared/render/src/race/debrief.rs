//! How the last race went, and how good the predictions have been.

use feedzone_analysis::inputs::prediction::{KeptPrediction, Prediction};
use feedzone_analysis::prescription::targets::Measure;
use feedzone_analysis::racing::debrief::{DAYS, Debrief, RacedLeg};
use feedzone_analysis::season::event::{Race, RaceKind};
use feedzone_analysis::wording::{day, decimal, number};
use feedzone_analysis::{Assessment, Inputs};
use feedzone_coaching::{Situation, proposals};
use feedzone_model::format::{race_time, rough_race_time};
use feedzone_model::{DateExt, Family};
use serde::Serialize;

use super::plan::{leg_name, title};
use super::{capitalised, predicted, wording};
use crate::words::{dated, listed};

const MOST_RESULTS: usize = 10;

#[derive(Serialize)]
pub(super) struct Debriefing {
    title: String,
    day: String,
    result: String,
    prediction: Option<String>,
    goal: Option<String>,
    legs: Vec<String>,
    thresholds: Vec<String>,
    recovery: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Record {
    summary: String,
    /// Newest first.
    races: Vec<String>,
}

pub(super) fn newest<'a>(inputs: &Inputs<'a>, assessment: &Assessment) -> Option<Debrief<'a>> {
    Debrief::newest(inputs, assessment.season.races(inputs.last(DAYS)))
}

/// `2:10 slower`.
fn against(seconds: f64, other: f64) -> String {
    let word = if seconds > other { "slower" } else { "faster" };
    format!("{} {word}", race_time((seconds - other).abs()))
}

fn verdict(seconds: f64, prediction: Prediction) -> String {
    let place = if prediction.holds(seconds) { "inside" } else { "outside" };
    let miss = (seconds / prediction.seconds - 1.0) * 100.0;
    format!(
        "{}% {}, {place} the range",
        decimal(miss.abs(), 1),
        if miss > 0.0 { "slower" } else { "faster" }
    )
}

impl Debriefing {
    pub(super) fn of(situation: &Situation, debrief: &Debrief) -> Self {
        let (inputs, race) = (situation.inputs, &debrief.race);
        let moving = if race.kind == RaceKind::GranFondo { " of moving time" } else { "" };
        let is_logged = debrief.legs.iter().any(|leg| leg.done.is_logged());
        let source = if is_logged { "as you logged it" } else { "by your recording" };
        let threshold = |leg: &RacedLeg| {
            let proposal = proposals::from_effort(situation, leg.done)?;
            Some(format!("{}, from {}.", proposal.change, proposal.evidence.join(" and ")))
        };
        let mut thresholds: Vec<String> = debrief.legs.iter().filter_map(threshold).collect();
        if thresholds.is_empty() && debrief.seconds.is_some() {
            thresholds.push("The race gives no reason to change a threshold.".to_owned());
        }
        Self {
            title: title(inputs, race),
            day: dated(race.date, inputs.today),
            result: debrief.seconds.map_or(
                "the recording is shorter or longer than the race, so it is not compared"
                    .to_owned(),
                |seconds| format!("{}{moving}, {source}", race_time(seconds)),
            ),
            prediction: (debrief.seconds.zip(debrief.kept)).map(|(seconds, kept)| {
                format!(
                    "{}. You were {}",
                    predicted(kept.prediction),
                    verdict(seconds, kept.prediction)
                )
            }),
            goal: (debrief.seconds.zip(race.target)).map(|(seconds, target)| {
                format!("{}. You were {}", race_time(target), against(seconds, target))
            }),
            legs: debrief
                .legs
                .iter()
                .flat_map(|leg| leg_lines(inputs, leg, race.kind.is_triathlon()))
                .collect(),
            thresholds,
            recovery: recovery(inputs, race),
        }
    }
}

fn leg_lines(inputs: &Inputs, leg: &RacedLeg, is_one_of_three: bool) -> Vec<String> {
    let (done, family) = (leg.done, leg.done.family());
    let (wording, is_ride) = (wording(inputs, family), family == Family::Cycling);
    let watts = |watts| wording.value(Measure::Power, watts);
    let effort = match done.normalized_watts.filter(|_| is_ride) {
        Some(value) => Some(format!("{} normalised", watts(value))),
        None => done
            .distance
            .filter(|it| !is_ride && *it > 0.0)
            .map(|it| wording.value(Measure::Pace, it / leg.seconds)),
    };
    let plan = leg.planned.filter(|_| leg.is_whole).and_then(|plan| {
        let at = plan.watts.map(|it| format!(" at {}", watts(it))).unwrap_or_default();
        Some(format!(" The plan was {}{at}.", rough_race_time(plan.seconds?)))
    });
    let size = [done.distance.map(|it| wording.distance(it)), Some(race_time(leg.seconds)), effort];
    let pulse = done.average_hr.map(|bpm| format!("{} bpm", number(bpm)));
    let name = capitalised(leg_name(family));
    let mut lines = vec![format!(
        "{name}: {}.{}",
        listed(size.into_iter().chain([pulse])),
        plan.unwrap_or_default()
    )];
    let Some(halves) = leg.halves else {
        let why = "There are no halves: they need a recording with positions in Intervals.icu, or four laps.";
        lines.extend((!is_one_of_three && leg.is_whole).then(|| why.to_owned()));
        return lines;
    };
    let [first, second] = halves.map(|half| {
        race_time(half.seconds)
            + &half
                .watts
                .filter(|_| is_ride)
                .map(|it| format!(" at {}", watts(it)))
                .unwrap_or_default()
    });
    let fade = match leg.fade {
        Some((metres, lost)) => {
            let what = if is_ride { "power" } else { "pace, allowing for any hills," };
            let start = leg.planned.is_some_and(|plan| {
                match (plan.watts.zip(halves[0].watts), plan.seconds.zip(plan.metres)) {
                    (Some((planned, held)), _) => held > planned * 1.03,
                    (_, Some((seconds, metres))) => {
                        !is_ride && halves[0].seconds / halves[0].metres < seconds / metres * 0.98
                    }
                    _ => false,
                }
            });
            let cause = if start {
                " The first half was harder than planned, which is the usual cause."
            } else {
                ""
            };
            format!(
                " You faded from about {}: your {what} fell by {}%.{cause}",
                wording.distance(metres),
                number(lost * 100.0)
            )
        }
        None if !is_ride || halves[0].watts.is_some() => " You did not fade.".to_owned(),
        None => String::new(),
    };
    let label = if is_one_of_three { format!("{name} halves") } else { "Halves".to_owned() };
    lines.push(format!("{label}: {first}, then {second}.{fade}"));
    lines
}

/// What is still ahead of it.
fn recovery(inputs: &Inputs, race: &Race) -> Option<String> {
    let mut stages = vec![
        (race.days_off(), "no training"),
        (race.easy_days(), "nothing hard"),
        (race.recovery_days(), "less than usual"),
    ];
    stages.retain(|(days, _)| *days > 0 && race.date.plus(*days) >= inputs.today);
    stages.dedup_by(|later, earlier| later.0 <= earlier.0);
    let stages = stages
        .into_iter()
        .map(|(days, words)| Some(format!("{words} through {}", day(race.date.plus(days)))));
    Some(listed(stages)).filter(|text| !text.is_empty())
}

impl Record {
    /// The newest result is in the store only from the next sync on.
    pub(super) fn of(inputs: &Inputs, last: Option<&Debrief>) -> Option<Self> {
        let result = |kept: &KeptPrediction| match last.filter(|it| it.kept == Some(kept)) {
            Some(debrief) => debrief.seconds,
            None => kept.result,
        };
        let kept = inputs.planning.predictions.iter().rev();
        let results: Vec<(&KeptPrediction, f64)> =
            kept.filter_map(|it| Some((it, result(it)?))).collect();
        let held = results.iter().filter(|(kept, seconds)| kept.prediction.holds(*seconds)).count();
        let line = |(kept, seconds): &(&KeptPrediction, f64)| {
            let times = format!(
                "{} against {}",
                race_time(*seconds),
                rough_race_time(kept.prediction.seconds)
            );
            format!(
                "{}, {}: {times}, {}.",
                dated(kept.date, inputs.today),
                kept.kind,
                verdict(*seconds, kept.prediction)
            )
        };
        (!results.is_empty()).then(|| Self {
            summary: format!("{held} of {} inside the range", results.len()),
            races: results.iter().take(MOST_RESULTS).map(line).collect(),
        })
    }
}

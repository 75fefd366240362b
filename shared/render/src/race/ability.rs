//! Best efforts, and the times that they are worth.

use feedzone_analysis::Inputs;
use feedzone_analysis::prescription::targets::Measure;
use feedzone_analysis::training::ability::running::MARATHON;
use feedzone_analysis::training::ability::{Ability, Basis, Best, Critical, RUN_METRES, Runner};
use feedzone_analysis::wording::{decimal, number, span};
use feedzone_model::format::race_time;
use feedzone_model::{BestEffort, Family};
use serde::Serialize;

use super::{predicted, wording};
use crate::words::{dated, listed};

pub(super) const TOO_LITTLE: &str = "A running time needs running in the last eight weeks, and a race of the last \
    half year. Three runs with a threshold pace, or with a hard one of 3 km, can stand in for the race.";

#[derive(Serialize)]
pub(super) struct Bests {
    pub(super) predictions: Vec<PredictedRow>,
    pub(super) basis: Option<String>,
    /// VDOT, critical speed and critical power.
    pub(super) levels: Vec<String>,
    runs: Vec<BestRow>,
    rides: Vec<BestRow>,
}

#[derive(Serialize)]
pub(super) struct PredictedRow {
    pub(super) distance: String,
    pub(super) time: String,
}

#[derive(Serialize)]
struct BestRow {
    over: String,
    this_year: String,
    ever: String,
}

/// Road races have their metric names everywhere.
pub fn distance_name(metres: f64) -> String {
    match metres / MARATHON {
        0.99..1.01 => "Marathon".to_owned(),
        0.495..0.505 => "Half".to_owned(),
        _ => format!("{} km", decimal(metres / 1000.0, 1)),
    }
}

/// What a running prediction rests on, as a sentence.
pub fn runner_basis(inputs: &Inputs, runner: Runner) -> String {
    let (wording, run) = (wording(inputs, Family::Run), runner.performance);
    let when =
        runner.date.map(|date| format!(" on {}", dated(date, inputs.today))).unwrap_or_default();
    let effort = format!("{} in {}{when}", wording.distance(run.metres), race_time(run.seconds));
    let pace = wording.value(Measure::Pace, run.threshold_speed());
    let (what, doubt) = match runner.basis {
        Basis::Race => (format!("race of {effort}"), ""),
        Basis::Threshold => {
            (format!("threshold pace of {pace}"), " A race would narrow the range.")
        }
        Basis::Training => (format!("training run of {effort}"), " A race would narrow the range."),
    };
    format!(
        "From your {what}, and {} of running a week.{doubt}",
        wording.distance(runner.weekly_km * 1000.0)
    )
}

/// A longer run shows only that some stretch of it was at least this fast.
fn run_time(metres: f64, run: BestEffort) -> String {
    let bound = if run.value * run.seconds > metres * 1.03 { " or less" } else { "" };
    race_time(metres / run.value) + bound
}

/// The best ever from 5 km on foot, and from a minute on the bike.
pub(crate) fn bests_line(ability: &Ability) -> String {
    let runs = ability.runs.iter().filter(|best| best.over >= RUN_METRES[1]).map(|best| {
        Some(format!(
            "{} {}",
            distance_name(best.over).to_lowercase(),
            run_time(best.over, best.ever)
        ))
    });
    let rides = (ability.rides.iter().filter(|best| best.over >= 60.0))
        .map(|best| Some(format!("{} {} W", span(best.over), number(best.ever.value))));
    let sports = [("run", listed(runs)), ("bike", listed(rides))].into_iter();
    let sports: Vec<String> = (sports.filter(|(_, bests)| !bests.is_empty()))
        .map(|(sport, bests)| format!("{sport} {bests}"))
        .collect();
    format!(
        "Bests, training included: {}.",
        if sports.is_empty() { "none yet".into() } else { sports.join("; ") }
    )
}

/// The usual distances, for an athlete without a race.
pub(crate) fn distances_line(inputs: &Inputs, ability: &Ability) -> String {
    let rows = Bests::of(inputs, ability).predictions.into_iter();
    match listed(rows.map(|row| Some(format!("{} {}", row.distance.to_lowercase(), row.time)))) {
        times if times.is_empty() => {
            "No predicted time, race pacing or fuel without a race.".to_owned()
        }
        times => format!("Predicted running times: {times}. Pacing and fuel need a race."),
    }
}

impl Bests {
    pub(super) fn of(inputs: &Inputs, ability: &Ability) -> Self {
        let when = |date: Option<_>| {
            date.map(|date| format!(", {}", dated(date, inputs.today))).unwrap_or_default()
        };
        let row = |best: &Best, over: String, value: &dyn Fn(BestEffort) -> String| {
            let cell = |effort: BestEffort| value(effort) + &when(effort.date);
            BestRow {
                over,
                this_year: best.this_year.map_or("-".to_owned(), cell),
                ever: cell(best.ever),
            }
        };
        let critical = |it: Critical, text: String| {
            format!("{text}{}. From training, so it is the least that it can be.", when(it.date))
        };
        let pace = |speed| wording(inputs, Family::Run).value(Measure::Pace, speed);
        let levels = [
            ability.runner.map(|it| {
                format!("VDOT {}, from the same {}.", decimal(it.performance.vdot(), 1), it.basis)
            }),
            ability.critical_speed.map(|it| {
                critical(
                    it,
                    format!(
                        "Critical speed {}, with a reserve of {} m",
                        pace(it.value),
                        number(it.reserve)
                    ),
                )
            }),
            ability.critical_power.map(|it| {
                let reserve = decimal(it.reserve / 1000.0, 1);
                critical(
                    it,
                    format!(
                        "Critical power {} W, with a reserve of {reserve} kJ",
                        number(it.value)
                    ),
                )
            }),
        ];
        let prediction = |metres: &f64| {
            Some(PredictedRow {
                distance: distance_name(*metres),
                time: predicted(
                    ability.runner.filter(|it| it.is_trained_for(*metres))?.predict(*metres)?,
                ),
            })
        };
        let too_little = (!ability.runs.is_empty()).then(|| TOO_LITTLE.to_owned());
        Self {
            predictions: RUN_METRES[1..].iter().filter_map(prediction).collect(),
            basis: ability.runner.map(|runner| runner_basis(inputs, runner)).or(too_little),
            levels: levels.into_iter().flatten().collect(),
            runs: ability
                .runs
                .iter()
                .map(|it| row(it, distance_name(it.over), &|run| run_time(it.over, run)))
                .collect(),
            rides: ability
                .rides
                .iter()
                .map(|it| row(it, span(it.over), &|ride| number(ride.value) + " W"))
                .collect(),
        }
    }
}

//! One activity against its plan, rep by rep.

use feedzone_analysis::details::terrain::{CourseCharacter, TerrainSummary};
use feedzone_analysis::details::workout::Lap;
use feedzone_analysis::display::DisplayValue;
use feedzone_analysis::prescription::targets::Measure;
use feedzone_analysis::review::{Grade, SessionZones};
use feedzone_analysis::training::agenda::AgendaDay;
use feedzone_analysis::workouts::execution::{
    Execution, Outcome, Role, StepOutcome, Stretch, Work,
};
use feedzone_coaching::hard;
use feedzone_documents::latest::activities::{
    self, EffortResponse, RecentActivity, WeatherSummary,
};
use feedzone_model::{Activity, Family, WindUnit};
use serde::Serialize;

use super::figures::{Text, Zones, bpm, fine_percent, graded, percent, shown, watts};
use crate::brief::Brief;
use crate::progression;
use crate::text::counted;
use crate::words::{self, Wording, decimal, duration, number, signed, span};
use crate::workouts::Planned;

const MOST_STEPS: usize = 45;
const MOST_NOTES: usize = 3;
const ZONES: [&str; 7] =
    ["recovery", "endurance", "tempo", "threshold", "VO2max", "anaerobic", "sprint"];

#[derive(Serialize)]
pub(super) struct Session {
    name: String,
    sport: String,
    day: String,
    start: Text,
    /// Its source hides all but its start.
    is_hidden: bool,
    time: Text,
    load: Text,
    distance: Text,
    climbing: Text,
    was_planned: bool,
    planned: Text,
    /// Over a fifth longer than planned.
    is_longer: bool,
    /// The plan's main set, or its longest step.
    target: Text,
    outcome: Option<Outcome>,
    power: Text,
    normalized_power: Text,
    intensity: Text,
    variability: Text,
    pace: Text,
    hr: Text,
    peak_hr: Text,
    cadence: Text,
    power_zones: Text,
    hr_zones: Text,
    zones: Zones,
    is_hard: Option<bool>,
    decoupling: Text,
    efficiency: Text,
    hr_recovery: Text,
    dfa_a1: Text,
    energy: Text,
    carbs_used: Text,
    carbs_eaten: Text,
    feel: Option<&'static str>,
    effort: Text,
    effort_response: Option<EffortResponse>,
    terrain: Text,
    weather: Text,
    notes: Vec<String>,
    reps: Option<Reps>,
    /// Without the recoveries.
    steps: Vec<Step>,
    steps_left_out: usize,
}

#[derive(Serialize)]
struct Reps {
    count: usize,
    mean: Text,
    /// From the first rep to the last.
    output_change: Text,
    hr_change: Text,
    cadence_change: Text,
    previous_day: Text,
    against_previous: Text,
    next_target: Text,
}

#[derive(Serialize)]
struct Step {
    label: String,
    planned: Text,
    time: Text,
    output: Text,
    hr: Text,
    peak_hr: Text,
    cadence: Text,
    outcome: Option<StepOutcome>,
}

pub(super) fn terrain(summary: &TerrainSummary) -> String {
    words::listed([
        Some(word(summary.totals.course_character)),
        Some(shown(summary.display.total_distance)),
        summary.display.total_elevation.map(|height| format!("{} up", shown(height))),
        climbs(summary),
    ])
}

/// Without figures, and by the height that the device recorded, which the report has given already.
fn terrain_of(done: &Activity, track: &TerrainSummary) -> String {
    let recorded = positive(done.elevation_gain).zip(positive(done.distance));
    let character = recorded.map_or(track.totals.course_character, |(height, metres)| {
        CourseCharacter::of(height / metres * 1000.0, track.climbs.iter().map(|it| &it.slope))
    });
    words::listed([Some(word(character)), climbs(track)])
}

fn word(character: CourseCharacter) -> String {
    format!("{character:?}").to_lowercase()
}

fn climbs(summary: &TerrainSummary) -> Text {
    (!summary.climbs.is_empty()).then(|| counted(summary.climbs.len(), "climb", "climbs"))
}

fn positive(value: Option<f64>) -> Option<f64> {
    value.filter(|value| *value > 0.0)
}

/// The service counts a runner's cadence for one leg.
fn cadence_unit(family: Family) -> &'static str {
    match family {
        Family::Cycling => "rpm",
        Family::Run | Family::Walk => "strides/min",
        Family::Swim | Family::Rowing => "strokes/min",
        Family::Ski | Family::Strength | Family::Other => "a minute",
    }
}

fn cadence(family: Family, value: Option<f64>) -> Text {
    positive(value).map(|value| format!("{} {}", number(value), cadence_unit(family)))
}

impl Session {
    pub(super) fn of(facts: &Brief, done: &Activity) -> Self {
        let Brief { inputs, .. } = facts;
        let (profile, family) = (&inputs.athlete.profile, done.family());
        let wording = Wording::of(profile, done.sport.as_deref());
        let agenda = AgendaDay::on(inputs, done.date());
        let plan = agenda.done.iter().find(|(each, _)| *each == done).and_then(|(_, plan)| *plan);
        let planned = plan.map(|event| Planned::of(event, profile));
        let row = activities::row(inputs, done);
        let row = row.as_ref();
        let zones = SessionZones::of(inputs, done);
        let execution = facts.assessment.execution_of(done);
        let adherence = facts.assessment.adherence(done, plan);
        let work = execution.and_then(|execution| execution.work.as_ref());
        let mut steps = execution.map(|each| Step::all(each, wording)).unwrap_or_default();
        let steps_left_out = steps.len().saturating_sub(MOST_STEPS);
        steps.truncate(MOST_STEPS);
        let has_pace = matches!(family, Family::Run | Family::Swim | Family::Walk | Family::Rowing);
        // A track's distance and height differ from the device's, so they only fill a gap.
        let track = row.and_then(|row| row.terrain.terrain_summary.as_ref());
        let grams = |value| positive(value).map(|grams| format!("{} g", number(grams)));
        Self {
            name: words::quoted(done.name.as_deref()),
            sport: words::sport(done.sport.as_deref(), done.is_indoor()),
            day: words::dated(done.date(), inputs.today),
            start: done.start.time_of_day().map(str::to_owned),
            is_hidden: done.is_stub(),
            time: done.moving_time.map(duration),
            load: done.load.map(number),
            distance: positive(done.distance)
                .map(|metres| wording.distance(metres))
                .or(track.map(|track| shown(track.display.total_distance))),
            climbing: positive(done.elevation_gain)
                .map(|metres| DisplayValue::elevation(metres, inputs.units()))
                .or(track.and_then(|track| track.display.total_elevation))
                .map(shown),
            was_planned: plan.is_some(),
            planned: planned.as_ref().and_then(Planned::size),
            is_longer: adherence.is_longer,
            target: planned.as_ref().and_then(Planned::main_part),
            outcome: adherence.outcome,
            power: positive(done.average_watts).map(watts),
            normalized_power: positive(done.normalized_watts).map(watts),
            intensity: positive(done.intensity).map(percent),
            // Reps are uneven on purpose.
            variability: positive(done.variability_index).map(|index| {
                graded(decimal(index, 2), work.is_none().then(|| Grade::of_variability(index)))
            }),
            pace: positive(done.average_speed.filter(|_| has_pace))
                .map(|speed| wording.value(Measure::Pace, speed)),
            hr: positive(done.average_hr).map(bpm),
            peak_hr: positive(done.max_hr).map(bpm),
            cadence: cadence(family, done.average_cadence),
            power_zones: shares(&zones.power, |at| ZONES[at].to_owned()),
            hr_zones: shares(&zones.heart_rate, |at| hr_zone(facts, done, at)),
            zones: Zones::of(&zones.split),
            is_hard: hard::is_hard_activity(inputs, done, plan),
            decoupling: done.decoupling.map(|value| {
                graded(fine_percent(value), Grade::of_decoupling(done).filter(|_| work.is_none()))
            }),
            efficiency: positive(done.efficiency_factor).map(|factor| decimal(factor, 2)),
            hr_recovery: positive(done.hr_recovery).map(bpm),
            dfa_a1: row.and_then(|row| row.dfa_summary.as_ref()).map(|dfa| decimal(dfa.avg, 2)),
            energy: positive(done.calories).map(|kcal| format!("{} kcal", number(kcal))),
            carbs_used: grams(done.carbs_used),
            carbs_eaten: grams(done.carbs_ingested),
            feel: done.feel.and_then(words::feel),
            effort: done.rpe.and_then(words::effort),
            effort_response: row.and_then(|row| row.effort_response),
            terrain: track.map(|track| terrain_of(done, track)),
            weather: row.and_then(|row| weather(row.weather.weather_summary.as_ref()?)),
            notes: row.map(notes).unwrap_or_default(),
            reps: execution.zip(work).map(|(each, work)| Reps::of(facts, each, work, wording)),
            steps,
            steps_left_out,
        }
    }
}

fn shares(percents: &[f64], name: impl Fn(usize) -> String) -> Text {
    let share = |(at, share): (usize, &f64)| {
        (*share > 0.5).then(|| format!("{} {}", name(at), percent(*share)))
    };
    Some(words::listed(percents.iter().enumerate().map(share))).filter(|text| !text.is_empty())
}

/// Heart-rate zones have no names that athletes agree on.
fn hr_zone(facts: &Brief, done: &Activity, at: usize) -> String {
    let sport = done.sport.as_deref().unwrap_or_default();
    let zones = facts.inputs.athlete.profile.thresholds(sport, done.is_indoor()).hr_zones;
    let top = zones.get(at);
    format!("zone {}{}", at + 1, top.map(|top| format!(" (to {})", bpm(*top))).unwrap_or_default())
}

fn weather(summary: &WeatherSummary) -> Text {
    let degrees = summary.units.temp.symbol();
    let speed = match summary.units.wind {
        WindUnit::MetresPerSecond => "m/s",
        WindUnit::KilometresPerHour => "km/h",
        WindUnit::MilesPerHour => "mph",
    };
    let text = words::listed([
        summary.avg_temp.map(|value| format!("{} {degrees}", number(value))),
        summary.avg_wind_speed.map(|value| format!("wind {} {speed}", number(value))),
        summary.headwind_pct.map(|value| format!("headwind {} of the time", percent(value))),
        positive(summary.rain).map(|_| "rain".to_owned()),
    ]);
    (!text.is_empty()).then_some(text)
}

fn notes(row: &RecentActivity) -> Vec<String> {
    let remarks = &row.remarks;
    let all = remarks.description.iter().chain(&remarks.chat_notes);
    let clipped = all.map(|note| words::clipped(note, (200, 300))).filter(|note| !note.is_empty());
    clipped.take(MOST_NOTES).map(|note| format!("\"{}\"", note.replace('"', "'"))).collect()
}

/// What was produced, as opposed to what it cost.
fn output(lap: &Lap, aimed_at: Option<Measure>, family: Family) -> Option<(Measure, f64)> {
    let measures = aimed_at.into_iter().chain(Measure::for_family(family).iter().copied());
    measures
        .filter(|measure| *measure != Measure::HeartRate)
        .find_map(|measure| Some((measure, positive(lap.mean.get(measure))?)))
}

impl Reps {
    fn of(facts: &Brief, execution: &Execution, work: &Work, wording: Wording) -> Self {
        let family = execution.family();
        let total = output(&work.total, Some(work.measure), family);
        let ends = |read: &dyn Fn(&Lap) -> Option<f64>| match &work.reps[..] {
            [first, .., last] => positive(read(first)).zip(positive(read(last))),
            _ => None,
        };
        let change = |measure: Measure| {
            let (from, to) = ends(&|lap| lap.mean.get(measure))?;
            let by = wording.change(measure, from, to);
            Some(format!(
                "{} to {} ({by})",
                wording.bare(measure, from),
                wording.value(measure, to)
            ))
        };
        let place = facts.assessment.key_workouts.iter().find_map(|kind| {
            let at =
                kind.sessions.iter().position(|each| each.activity_id == execution.activity_id)?;
            Some((kind, at))
        });
        let pair =
            place.and_then(|(kind, at)| kind.history().nth(at).zip(kind.history().nth(at + 1)));
        Self {
            count: work.reps.len(),
            mean: total.map(|(measure, value)| wording.value(measure, value)),
            output_change: total.and_then(|(measure, _)| change(measure)),
            hr_change: change(Measure::HeartRate),
            cadence_change: ends(&|lap| lap.cadence).map(|(from, to)| {
                let (by, unit) = (signed(to - from), cadence_unit(family));
                let by = if by == "0" { "the same" } else { &by };
                format!("{} to {} {unit} ({by})", number(from), number(to))
            }),
            previous_day: pair
                .map(|(_, before)| words::dated(before.execution.date, facts.inputs.today)),
            against_previous: pair
                .and_then(|(this, before)| progression::changes(this, before, wording)),
            next_target: place.filter(|(_, at)| *at == 0).map(|(kind, _)| {
                let next = &kind.next;
                format!("{}; {}: {}", progression::target(next, wording), next.decision, next.rule)
            }),
        }
    }
}

impl Step {
    fn all(execution: &Execution, wording: Wording) -> Vec<Self> {
        let mut count = 0;
        let step = |stretch: &Stretch| {
            count += usize::from(stretch.role == Role::Rep);
            let aimed_at = stretch.planned.and_then(|step| step.goal).map(|goal| goal.measure);
            let aimed_at = aimed_at.or(execution.work.as_ref().map(|work| work.measure));
            let lap = stretch.done;
            Self {
                label: match stretch.role {
                    Role::Rep => format!("rep {count}"),
                    role => role.to_string(),
                },
                planned: stretch.planned.map(|step| wording.step(&step)),
                time: lap.map(|lap| span(lap.seconds)),
                output: (lap.and_then(|lap| output(&lap, aimed_at, execution.family())))
                    .map(|(measure, value)| wording.value(measure, value)),
                hr: lap.and_then(|lap| lap.mean.bpm).map(bpm),
                peak_hr: lap.and_then(|lap| lap.peak_bpm).map(bpm),
                cadence: cadence(execution.family(), lap.and_then(|lap| lap.cadence)),
                outcome: Some(stretch.outcome).filter(|outcome| *outcome != StepOutcome::NotJudged),
            }
        };
        let steps: Vec<Self> =
            execution.steps.iter().filter(|each| each.role != Role::Recovery).map(step).collect();
        // A single step is the whole activity again.
        if steps.len() > 1 { steps } else { Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_swim_or_a_row_has_strokes() {
        let shown = |sport| cadence(Family::of(Some(sport)), Some(78.0)).unwrap();
        assert_eq!(["Swim", "Transition"].map(shown), ["78 strokes/min", "78 a minute"]);
    }
}

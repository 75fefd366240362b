//! `progression.json`: each kind of workout over time, small enough for a chat to read whole.

use chrono::NaiveDate;
use feedzone_analysis::Inputs;
use feedzone_analysis::numbers::{round, rounded};
use feedzone_analysis::prescription::targets::Measure;
use feedzone_analysis::wording::{Wording, span};
use feedzone_analysis::workouts::execution::Outcome;
use feedzone_analysis::workouts::key_workouts::{
    Decision, KeyWorkout, NextTarget, Rule, Session, System, selection,
};
use feedzone_model::Family;
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use crate::json;
use crate::latest::alerts::Figure;

/// The file stays under this.
pub const MOST_BYTES: usize = 15_000;
/// No session is written in fewer.
const LEAST_SESSION_BYTES: usize = 120;
/// A session is one line.
const SESSION_DEPTH: usize = 4;
/// When the file is too long: so many sessions of each kind, then so many kinds, may stay.
const CUTS: [(usize, usize); 2] = [(6, 10), (2, 0)];

const NOTE: &str = "One entry for each kind of workout, with its sessions newest first. reps has \
    the mean of each rep that was done, and mean that of them all, in the kind's unit. effort is \
    from 1 to 10. A recovery_index of 1 is normal. next_target is for the place where the last \
    session was done. Quote these numbers as they are.";

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Progression {
    pub generated_at: String,
    pub note: &'static str,
    /// The kind that was done last comes first.
    pub workouts: Vec<Workout>,
    /// Kinds that were done longest ago, and left out for length.
    pub workouts_left_out: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Workout {
    pub sport: Family,
    pub system: System,
    pub rep_length: String,
    /// Of `reps` and `mean`: `W`, `bpm`, or what a pace is for, such as `/km`.
    pub unit: &'static str,
    /// How many sessions in a row, up to the last, met their target.
    pub streak: usize,
    /// No gain over three sessions and two weeks or more.
    pub plateau: bool,
    pub next_target: Target,
    pub sessions: Vec<SessionRow>,
    /// Older ones, thinned out for length.
    pub sessions_left_out: usize,
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Target {
    /// One of `watts`, `pace` and `bpm` is there.
    pub watts: Option<f64>,
    pub pace: Option<String>,
    pub bpm: Option<f64>,
    pub indoor: bool,
    /// The same effort in the other place, by the two FTP settings.
    pub watts_indoors: Option<f64>,
    pub watts_outdoors: Option<f64>,
    pub structure: String,
    pub decision: Decision,
    pub rule: Rule,
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct SessionRow {
    pub activity_id: String,
    pub date: NaiveDate,
    pub indoor: bool,
    pub planned: Option<String>,
    /// A pace is text, such as `4:05`. Null for a rep without a reading.
    pub reps: Vec<Option<Figure>>,
    pub mean: Option<Figure>,
    pub avg_hr: Option<f64>,
    pub verdict: Outcome,
    #[serialize_always]
    pub effort: Option<f64>,
    #[serialize_always]
    pub recovery_index: Option<f64>,
    #[serialize_always]
    pub form: Option<f64>,
}

impl Progression {
    pub fn of(inputs: &Inputs, workouts: &[KeyWorkout]) -> Self {
        let workouts = workouts.iter().map(|workout| Workout::of(inputs, workout)).collect();
        let mut document =
            Self { generated_at: inputs.timestamp(), note: NOTE, workouts, workouts_left_out: 0 };
        // Measuring takes longer than thinning, and more sessions than these cannot fit.
        let sessions: usize = document.workouts.iter().map(|it| it.sessions.len()).sum();
        for _ in MOST_BYTES / LEAST_SESSION_BYTES..sessions {
            document.thin_longest(CUTS[0].0);
        }
        loop {
            let mut excess = (size(&document, SESSION_DEPTH) + 1).saturating_sub(MOST_BYTES);
            if excess == 0 {
                return document;
            }
            // A part is longer in its place than alone. Too few cuts only cost another round.
            while excess > 0 {
                let Some(saved) = document.cut() else { return document };
                excess = excess.saturating_sub(saved * 2);
            }
        }
    }

    pub fn to_bytes(&self) -> serde_json::Result<Vec<u8>> {
        json::to_bytes_folded(self, SESSION_DEPTH)
    }

    /// Leaves one thing out, and gives about the bytes that this saves.
    fn cut(&mut self) -> Option<usize> {
        for (sessions, kinds) in CUTS {
            if let Some(session) = self.thin_longest(sessions) {
                return Some(size(&session, 0));
            }
            if self.workouts.len() > kinds {
                self.workouts_left_out += 1;
                return Some(size(&self.workouts.pop(), 0));
            }
        }
        None
    }

    /// Unless it has no more than so many sessions.
    fn thin_longest(&mut self, sessions: usize) -> Option<SessionRow> {
        let longest = self.workouts.iter_mut().max_by_key(|workout| workout.sessions.len())?;
        (longest.sessions.len() > sessions).then(|| longest.thin())
    }
}

fn size(part: &impl Serialize, depth: usize) -> usize {
    json::to_bytes_folded(part, depth).map_or(0, |bytes| bytes.len())
}

impl Workout {
    fn of(inputs: &Inputs, workout: &KeyWorkout) -> Self {
        let last = workout.history().next();
        let wording =
            Wording::of(&inputs.athlete.profile, last.map(|last| last.execution.sport.as_str()));
        let set = last.map_or(workout.next.set, |last| last.work.set);
        Self {
            sport: workout.family,
            system: workout.system,
            rep_length: wording.rep_length(&set),
            unit: wording.unit(workout.measure),
            streak: workout.streak,
            plateau: workout.plateau,
            next_target: Target::of(&workout.next, wording),
            sessions: workout
                .known_sessions()
                .map(|session| SessionRow::of(session, workout.measure, wording))
                .collect(),
            sessions_left_out: workout.times_done() - workout.sessions.len(),
        }
    }

    fn thin(&mut self) -> SessionRow {
        let at = selection::least_missed(&self.sessions, |session| session.date);
        self.sessions_left_out += 1;
        self.sessions.remove(at)
    }
}

impl Target {
    fn of(next: &NextTarget, wording: Wording) -> Self {
        let value = |measure| Some(next.value).filter(|_| next.measure == measure);
        let rest = next.set.rest.map(|rest| format!(", {} recoveries", span(rest)));
        Self {
            watts: value(Measure::Power),
            pace: value(Measure::Pace).map(|speed| wording.value(Measure::Pace, speed)),
            bpm: value(Measure::HeartRate),
            indoor: next.indoor,
            watts_indoors: next.watts_elsewhere.filter(|_| !next.indoor),
            watts_outdoors: next.watts_elsewhere.filter(|_| next.indoor),
            structure: wording.structure(&next.set) + &rest.unwrap_or_default(),
            decision: next.decision,
            rule: next.rule,
        }
    }
}

impl SessionRow {
    fn of(Session { execution, work }: Session, measure: Measure, wording: Wording) -> Self {
        let figure = |value: f64| match measure {
            Measure::Pace => Figure::Text(wording.bare(measure, value)),
            _ => Figure::Number(round(value, 0)),
        };
        Self {
            activity_id: execution.activity_id.clone(),
            date: execution.date,
            indoor: execution.indoor,
            planned: work.was_planned.then(|| wording.set(&work.set)),
            reps: work.reps.iter().map(|rep| rep.mean.get(measure).map(figure)).collect(),
            mean: work.total.mean.get(measure).map(figure),
            avg_hr: rounded(work.total.mean.bpm.filter(|_| measure != Measure::HeartRate), 0),
            verdict: execution.outcome,
            effort: execution.effort,
            recovery_index: execution.recovery_index,
            form: rounded(execution.form, 0),
        }
    }
}

#[cfg(test)]
mod tests;

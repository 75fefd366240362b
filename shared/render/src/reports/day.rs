//! Before and after the day's training.

use chrono::NaiveDate;
use feedzone_analysis::details::terrain::TerrainSource;
use feedzone_analysis::review::Digest;
use feedzone_analysis::today::Recommendation;
use feedzone_analysis::training::agenda::{AgendaDay, Progress};
use feedzone_model::{DateExt, Event, Window};
use serde::Serialize;

use super::activity::{self, Session};
use super::engine::{Renderer, Template};
use super::figures::{Figures, Text};
use super::status::Status;
use crate::brief::{Brief, recovery, today};
use crate::words;
use crate::workouts::Planned;

/// So many of a day's sessions are described.
const MOST_SESSIONS: usize = 8;
const DAYS_AHEAD: i64 = 14;

#[derive(Serialize)]
pub(super) struct Pre {
    today: String,
    /// Something is done today, and something is still to do.
    is_second_session: bool,
    verdict: Recommendation,
    /// The verdict again, before a second session.
    morning_verdict: Option<Recommendation>,
    reason: String,
    health: Vec<String>,
    /// HRV, resting HR and sleep, as far as they have arrived.
    recovery: Vec<String>,
    done: Vec<Session>,
    to_do: Vec<Workout>,
    next: Vec<Workout>,
    status: Status,
}

#[derive(Serialize)]
pub(super) struct Post {
    today: String,
    /// Of the newest day with an activity.
    day: Option<Figures>,
    is_today: bool,
    activities: Vec<String>,
    activities_left_out: usize,
    /// The last workout with reps, if that day has none.
    earlier_workout: Text,
    to_do: Vec<Workout>,
    tomorrow: String,
    tomorrows: Vec<Workout>,
    status: Status,
}

#[derive(Serialize)]
pub(super) struct Workout {
    day: String,
    title: String,
    size: Text,
    main_part: Text,
    steps: Text,
    /// The brief's sentence on what to do instead. Only for today.
    instead: Text,
    terrain: Text,
    /// A whole sentence, with its source.
    forecast: Text,
}

impl Workout {
    /// Those that are still to do.
    pub(super) fn on(facts: &Brief, date: NaiveDate) -> Vec<Self> {
        let day = AgendaDay::on(facts.inputs, date);
        day.with(Progress::ToDo).take(MOST_SESSIONS).map(|event| Self::of(facts, event)).collect()
    }

    fn of(facts: &Brief, event: &Event) -> Self {
        let planned = Planned::of(event, &facts.inputs.athlete.profile);
        Self {
            day: words::day(event.date()),
            title: planned.title(),
            size: planned.size(),
            main_part: planned.main_part(),
            steps: planned.outline().map(|steps| words::clipped(&steps, (400, 400))),
            instead: (event.date() == facts.inputs.today && !event.is_race())
                .then(|| today::instead(facts, event)),
            forecast: crate::forecast::line(facts.inputs, event),
            terrain: (facts.inputs.details.terrain_of(event)).map(|terrain| {
                activity::terrain(
                    &terrain.summary(TerrainSource::GpxAttachment, facts.inputs.units()),
                )
            }),
        }
    }
}

impl Pre {
    pub(super) fn of(facts: &Brief) -> Self {
        let (inputs, assessment) = (facts.inputs, facts.assessment);
        let (done, to_do) =
            (AgendaDay::on(inputs, inputs.today).done, Workout::on(facts, inputs.today));
        let is_second_session = !done.is_empty() && !to_do.is_empty();
        let mut ahead = (1..=DAYS_AHEAD).map(|days| Workout::on(facts, inputs.today.plus(days)));
        let recovery = recovery::lines(facts).into_iter();
        Self {
            today: words::day(inputs.today),
            is_second_session,
            verdict: assessment.verdict.recommendation,
            morning_verdict: is_second_session.then_some(assessment.verdict.recommendation),
            reason: assessment.verdict.reason(),
            health: today::health(facts),
            recovery: recovery.flatten().collect(),
            done: done
                .iter()
                .take(MOST_SESSIONS)
                .map(|(each, _)| Session::of(facts, each))
                .collect(),
            next: ahead.find(|workouts| !workouts.is_empty()).unwrap_or_default(),
            to_do,
            status: Status::of(facts),
        }
    }
}

impl Post {
    pub(super) fn of(facts: &Brief, renderer: &mut Renderer) -> Self {
        let Brief { inputs, assessment, .. } = facts;
        let so_far = inputs.athlete.activities_in(Window::new(NaiveDate::MIN, inputs.today));
        let day = so_far.first().map(|newest| Window::new(newest.date(), newest.date()));
        let done = day.map(|day| inputs.athlete.activities_in(day)).unwrap_or_default();
        let has_reps = |done: &&_| {
            assessment
                .execution_of(done)
                .and_then(|each| each.work.as_ref())
                .is_some_and(|work| work.reps.len() > 1)
        };
        let earlier = inputs.athlete.activities_in(inputs.last(28)).iter().find(has_reps);
        let mut print = |done| renderer.print(Template::Activity, &Session::of(facts, done));
        Self {
            today: words::day(inputs.today),
            day: day.map(|day| Figures::of(facts, &Digest::of(inputs, assessment, day))),
            is_today: day.is_some_and(|day| day.last == inputs.today),
            activities: done.iter().rev().take(MOST_SESSIONS).map(&mut print).collect(),
            activities_left_out: done.len().saturating_sub(MOST_SESSIONS),
            earlier_workout: earlier.filter(|earlier| !done.contains(earlier)).map(print),
            to_do: Workout::on(facts, inputs.today),
            tomorrow: words::day(inputs.today.plus(1)),
            tomorrows: Workout::on(facts, inputs.today.plus(1)),
            status: Status::of(facts),
        }
    }
}

//! What an athlete sees first, in the coach's issue and in the app: today, the week and the next race.

use chrono::NaiveDate;
use feedzone_analysis::prescription::targets::Scale;
use feedzone_analysis::prescription::{PlannedStep, Prescription};
use feedzone_analysis::today::Recommendation;
use feedzone_analysis::training::agenda::{AgendaDay, Progress};
use feedzone_coaching::preferences::Loop;
use feedzone_model::{DateExt, Event, Window};
use serde::{Deserialize, Serialize};

use crate::brief::{self, Brief};
use crate::text::counted;
use crate::words;
use crate::workouts::Planned;

const MOST_WORKOUTS_A_DAY: usize = 4;
const MOST_STEPS: usize = 30;

/// Made from the redacted athlete. All of it is plain text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Home {
    pub date: NaiveDate,
    pub verdict: Recommendation,
    pub reason: String,
    /// The night's HRV, resting heart rate and sleep, as far as they have arrived.
    pub readings: Vec<String>,
    pub warnings: Vec<String>,
    pub workouts: Vec<Workout>,
    /// This week, and at least the next three days.
    pub days: Vec<Day>,
    pub phase: String,
    pub race: Option<String>,
    /// The coach plans each morning by itself.
    pub has_loop: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Workout {
    /// With its sport, time and load.
    pub title: String,
    pub is_done: bool,
    /// A set of reps is one.
    pub steps: Vec<String>,
    /// Each step's seconds, and its target in percent of the threshold if it has one.
    pub profile: Vec<(f64, Option<f64>)>,
    /// What to do in its place, under today's verdict or on a flat day.
    pub instead: Option<String>,
    pub forecast: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Day {
    pub date: NaiveDate,
    pub text: String,
}

impl Home {
    pub fn of(brief: &Brief) -> Self {
        let Brief { inputs, assessment, .. } = *brief;
        let (today, verdict) = (inputs.today, &assessment.verdict);
        let first = today.start_of_week(inputs.options.week_start);
        let days = Window::new(first, first.plus(6).max(today.plus(3))).dates();
        let planned = AgendaDay::on(inputs, today).planned.into_iter().take(MOST_WORKOUTS_A_DAY);
        let race = assessment.projection.races.first().map(|race| {
            let title = Planned::of(&race.event, &inputs.athlete.profile).title();
            let days = counted(race.days_to_go.unsigned_abs() as usize, "day", "days");
            format!("{title}, {}, {days} to go", words::dated(race.event.date(), today))
        });
        Self {
            date: today,
            verdict: verdict.recommendation,
            reason: match verdict.recommendation {
                Recommendation::Unknown => {
                    "There is no recovery data to judge by, so say how you feel.".to_owned()
                }
                _ => verdict.reason().replace("the athlete feels", "you feel"),
            },
            readings: brief::recovery::lines(brief).into_iter().flatten().collect(),
            warnings: brief::warnings::lines(brief),
            workouts: planned.map(|(event, progress)| workout(brief, event, progress)).collect(),
            days: days.map(|date| Day { date, text: day(brief, date) }).collect(),
            phase: assessment.stage.to_string(),
            race,
            has_loop: brief.coach.is_some_and(|(preferences, _)| preferences.runs != Loop::Off),
        }
    }

    /// The verdict, and what is left to do.
    pub fn today(&self) -> Vec<String> {
        let open = self.workouts.iter().filter(|workout| !workout.is_done);
        let is_changed = self.verdict >= Recommendation::Modify;
        let workouts = open.map(|workout| {
            let instead =
                workout.instead.as_ref().filter(|_| is_changed).map(|it| format!(" {it}"));
            format!("  Planned: {}.{}", workout.title, instead.unwrap_or_default())
        });
        [format!("Today: {}. {}", self.verdict, self.reason)].into_iter().chain(workouts).collect()
    }
}

fn workout(brief: &Brief, event: &Event, progress: Progress) -> Workout {
    let profile = &brief.inputs.athlete.profile;
    let (planned, scale) = (Planned::of(event, profile), Scale::for_event(profile, event));
    let bar = |step: &PlannedStep| {
        let middle = |goal: feedzone_analysis::prescription::targets::Goal| {
            scale.percent(goal.measure, goal.low().midpoint(goal.high()))
        };
        (step.seconds, step.goal.and_then(middle))
    };
    let is_done = progress == Progress::Done;
    Workout {
        title: words::listed([Some(planned.title()), planned.size()]),
        is_done,
        steps: planned.parts(MOST_STEPS),
        profile: Prescription::of(event, &scale).steps.iter().map(bar).collect(),
        instead: (!is_done && !event.is_race()).then(|| brief::today::instead(brief, event) + "."),
        forecast: crate::forecast::line(brief.inputs, event).filter(|_| !is_done),
    }
}

fn day(brief: &Brief, date: NaiveDate) -> String {
    let day = AgendaDay::on(brief.inputs, date);
    let entry = |name: &Option<String>, seconds: Option<f64>, state: &str| {
        let name = words::quoted(name.as_deref());
        words::listed([Some(name), seconds.map(words::duration)]) + state
    };
    let done = day.done.iter().map(|(done, _)| entry(&done.name, done.moving_time, ", done"));
    let open = day.planned.iter().filter_map(|(event, progress)| match progress {
        Progress::Done => None,
        Progress::Missed => Some(entry(&event.name, event.moving_time, ", missed")),
        Progress::ToDo => Some(entry(&event.name, event.moving_time, "")),
    });
    let trouble = brief.coach.and_then(|(_, log)| log.day(date)?.trouble);
    let entries = trouble.map(|it| it.to_string()).into_iter().chain(done).chain(open);
    match entries.take(MOST_WORKOUTS_A_DAY).collect::<Vec<_>>() {
        entries if !entries.is_empty() => entries.join("; "),
        _ if date < brief.inputs.today => "rest".to_owned(),
        _ => "nothing planned".to_owned(),
    }
}

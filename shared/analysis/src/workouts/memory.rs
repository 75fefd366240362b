//! Which activities the workout memory keeps, and how their records are made.

use feedzone_model::{Activity, Athlete, Event, Family, Interval, Step};
use serde::Serialize;

use crate::body::recovery::Recovery;
use crate::details::workout::{Lap, Readings, WorkoutRecord};
use crate::numbers::difference;
use crate::prescription::Prescription;
use crate::prescription::targets::{Goal, Scale, plausible};
use crate::training::fitness::Fitness;
use crate::training::zones::TimeInZones;
use crate::workouts::execution::Execution;
use crate::{Inputs, Options, details};

/// An activity that is cut into more pieces than this holds no workout that can be read.
const MOST_LAPS: usize = 600;

impl WorkoutRecord {
    /// `None` without intervals, or in a sport that has no workouts.
    pub fn of(athlete: &Athlete, activity: &Activity, intervals: &[Interval]) -> Option<Self> {
        let laps: Vec<Lap> =
            intervals.iter().filter_map(|each| Lap::of(each, activity.family())).collect();
        if !has_workouts(activity) || !(1..=MOST_LAPS).contains(&laps.len()) {
            return None;
        }
        let scale = Scale::for_activity(&athlete.profile, activity);
        let mut workout = Self {
            activity_id: activity.id.clone()?,
            start: activity.start.clone(),
            sport: activity.sport.clone()?,
            name: None,
            indoor: activity.is_indoor(),
            thresholds: Readings::from_fn(|measure| scale.threshold(measure)),
            easy_tops: Readings::from_fn(|measure| scale.easy(measure).map(Goal::high)),
            plan: athlete
                .plan_of(activity)
                .map(|event| Prescription::of(event, &scale))
                .unwrap_or_default(),
            laps,
            effort: None,
            feel: None,
            recovery_index: None,
            form: None,
            selected: None,
        };
        workout.follow(athlete, activity);
        Some(workout)
    }

    /// Takes over what can change while the intervals stay as they are.
    pub fn follow(&mut self, athlete: &Athlete, activity: &Activity) {
        let day = athlete.wellness_on(activity.date());
        self.start = activity.start.clone();
        self.name = activity.name.as_ref().map(|name| name.chars().take(100).collect());
        (self.effort, self.feel) = (activity.rpe, activity.feel);
        self.recovery_index =
            Recovery::index_on(athlete, activity.date()).filter(|index| plausible(*index));
        self.form =
            day.and_then(|day| difference(day.ctl, day.atl, 1)).filter(|form| form.abs() < 1000.0);
    }

    /// Only a workout with reps is worth keeping.
    pub fn has_reps(&self) -> bool {
        Execution::of(self).work.is_some()
    }
}

fn has_workouts(activity: &Activity) -> bool {
    use Family::{Cycling, Rowing, Run, Ski, Swim};
    matches!(activity.family(), Cycling | Run | Ski | Rowing | Swim)
}

/// Whether the intervals are worth a look: the service found like efforts, reps were planned, or
/// the time in zones does not show an easy session.
pub fn may_hold_reps(athlete: &Athlete, activity: &Activity) -> bool {
    let plans_reps = |event: &Event| {
        let plan = Prescription::of(event, &Scale::for_activity(&athlete.profile, activity));
        plan.steps.iter().any(|step| step.work)
    };
    has_workouts(activity)
        && (activity.interval_summary.as_ref().is_some_and(|summary| !summary.is_empty())
            || TimeInZones::of(activity, &Options::default()).is_hard() != Some(false)
            || athlete.plan_of(activity).is_some_and(plans_reps))
}

/// Changes whenever the workout must be read again. Today's thresholds are no part of it.
pub fn fingerprint(athlete: &Athlete, activity: &Activity) -> impl Serialize {
    fn as_written(step: &Step) -> Step {
        let steps = step.steps.as_ref().map(|steps| steps.iter().map(as_written).collect());
        // The length of a distance is an estimate from today's threshold pace.
        let duration = step.duration.filter(|_| step.distance.is_none_or(|metres| metres == 0.0));
        Step { steps, duration, watts: None, bpm: None, speed: None, ..step.clone() }
    }
    let plan: Option<Vec<Step>> =
        athlete.plan_of(activity).map(|event| event.steps.iter().map(as_written).collect());
    let thresholds = [activity.ftp, activity.lthr, activity.threshold_pace];
    (activity.revision.clone(), activity.sport.clone(), activity.is_indoor(), thresholds, plan)
}

/// The activities whose details are kept and that have planned steps or reps, newest first.
pub fn recent(inputs: &Inputs, fitness: &Fitness) -> Vec<Execution> {
    let activities = inputs.athlete.activities_in(details::window(inputs.today)).iter();
    let workouts = activities.filter_map(|activity| {
        WorkoutRecord::of(inputs.athlete, activity, &inputs.details.of(activity)?.intervals)
    });
    let executions = workouts.map(|workout| judged(&workout, inputs, fitness));
    executions.filter(|done| !done.steps.is_empty()).collect()
}

/// Every workout of the memory, up to today.
pub fn remembered(inputs: &Inputs, fitness: &Fitness) -> Vec<Execution> {
    let workouts = inputs.details.memory.iter();
    let so_far = workouts.filter(|workout| workout.start.date() <= inputs.today);
    so_far.map(|workout| judged(workout, inputs, fitness)).collect()
}

fn judged(workout: &WorkoutRecord, inputs: &Inputs, fitness: &Fitness) -> Execution {
    let mut execution = Execution::of(workout);
    // The service's figure for today also counts what is only planned.
    if execution.date == inputs.today {
        execution.form = fitness.tsb;
    }
    execution
}

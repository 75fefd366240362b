//! What is kept of a workout for good: the evidence, not the verdict, so that better rules also
//! reach old sessions. These types are a format in the store: a new field must be optional.

use feedzone_model::{Activity, Athlete, Event, Family, Interval, LocalTime, Step};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::Options;
use crate::execution::Execution;
use crate::numbers::{difference, rounded, total};
use crate::prescription::Prescription;
use crate::recovery::Recovery;
use crate::targets::{Goal, Measure, Scale, plausible};
use crate::zones::TimeInZones;

/// An activity that is cut into more pieces than this holds no workout that can be read.
const MOST_LAPS: usize = 600;

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remembered {
    pub activity_id: String,
    pub start: LocalTime,
    pub sport: String,
    pub name: Option<String>,
    pub indoor: bool,
    pub thresholds: Readings,
    /// Where the endurance zone ended.
    pub easy_tops: Readings,
    /// Empty without a plan.
    pub plan: Prescription,
    pub laps: Vec<Lap>,
    /// 1 (easiest) to 10.
    pub effort: Option<f64>,
    /// 1 (strong) to 5 (weak).
    pub feel: Option<f64>,
    pub recovery_index: Option<f64>,
    pub form: Option<f64>,
}

/// A value for each [`Measure`].
#[skip_serializing_none]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Readings {
    pub watts: Option<f64>,
    /// Metres a second.
    pub speed: Option<f64>,
    pub bpm: Option<f64>,
}

/// One of the activity's intervals, or several in a row.
#[skip_serializing_none]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lap {
    pub seconds: f64,
    pub metres: Option<f64>,
    pub mean: Readings,
    pub peak_bpm: Option<f64>,
    pub cadence: Option<f64>,
    /// The service, or the athlete, marked it as an effort.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub work: bool,
}

impl Readings {
    fn from_fn(value: impl Fn(Measure) -> Option<f64>) -> Self {
        let [watts, speed, bpm] = Measure::ALL.map(value);
        Self { watts, speed, bpm }
    }

    pub fn get(self, measure: Measure) -> Option<f64> {
        match measure {
            Measure::Power => self.watts,
            Measure::Pace => self.speed,
            Measure::HeartRate => self.bpm,
        }
    }
}

impl Lap {
    fn of(interval: &Interval, family: Family) -> Option<Self> {
        let reading = |value: Option<f64>, decimals| {
            rounded(value.filter(|value| *value == 0.0 || plausible(*value)), decimals)
        };
        let has_pace = Measure::for_family(family).contains(&Measure::Pace);
        Some(Self {
            seconds: interval
                .elapsed_time
                .or(interval.moving_time)
                .filter(|seconds| (1.0..1e6).contains(seconds))?,
            metres: rounded(
                interval.distance.filter(|metres| has_pace && (1.0..1e7).contains(metres)),
                0,
            ),
            mean: Readings {
                watts: reading(interval.average_watts, 1),
                speed: reading(interval.average_speed.filter(|_| has_pace), 4),
                bpm: reading(interval.average_hr, 1).filter(|bpm| *bpm > 0.0),
            },
            peak_bpm: reading(interval.max_hr, 0).filter(|bpm| *bpm > 0.0),
            cadence: reading(interval.average_cadence, 0),
            work: interval.kind.as_deref() == Some("WORK"),
        })
    }

    /// The laps as one, with means over the time for which each is known.
    pub fn joined(laps: &[Self]) -> Option<Self> {
        if laps.len() < 2 {
            return laps.first().copied();
        }
        let mean = |value: &dyn Fn(&Self) -> Option<f64>| {
            let seconds = total(laps.iter().map(|lap| value(lap).map(|_| lap.seconds)));
            let sum = total(laps.iter().map(|lap| Some(value(lap)? * lap.seconds)));
            (seconds > 0.0).then(|| sum / seconds)
        };
        Some(Self {
            seconds: total(laps.iter().map(|lap| Some(lap.seconds))),
            metres: laps.iter().map(|lap| lap.metres).sum(),
            mean: Readings::from_fn(|measure| mean(&|lap| lap.mean.get(measure))),
            peak_bpm: laps.iter().filter_map(|lap| lap.peak_bpm).reduce(f64::max),
            cadence: mean(&|lap| lap.cadence),
            work: laps.iter().any(|lap| lap.work),
        })
    }
}

impl Remembered {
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

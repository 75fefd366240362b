//! What is hard: the one rule for the coach's plans and for the reports.
//!
//! A race is hard, and a gym session is not. A library workout is what its kind says. Anything else
//! goes by its time in zones, or without that by its intensity or effort.

use chrono::NaiveDate;
use feedzone_analysis::Inputs;
use feedzone_analysis::training::agenda::AgendaDay;
use feedzone_analysis::training::zones::TimeInZones;
use feedzone_model::{Activity, Event, Family, Profile, Window};
use feedzone_workout::Context;

use crate::library::{self, Template};
use crate::seal::Seal;

/// Without zone times, a session is hard from this percent of the threshold, or this effort.
const HARD_INTENSITY: f64 = 85.0;
const HARD_EFFORT: f64 = 7.0;

/// Whether these planned seconds in zones 1 to 7 are hard. Targets neither lag nor drift as a
/// measured heart rate does, so the limits for power apply.
pub(crate) fn is_hard_in_zones(seconds: [f64; 7]) -> bool {
    TimeInZones { power: Some(seconds), hr: None }.is_hard() == Some(true)
}

/// The library workout that the coach put on the calendar, unless the athlete has edited it.
pub(crate) fn template_of(event: &Event) -> Option<&'static Template> {
    library::find(&Seal::of(event)?.template?)
}

pub fn is_hard_plan(profile: &Profile, event: &Event) -> bool {
    is_hard_plan_in(None, profile, event)
}

/// For a caller that may have its seconds in `zones` already.
pub(crate) fn is_hard_plan_in(zones: Option<[f64; 7]>, profile: &Profile, event: &Event) -> bool {
    let by_text = || {
        let sport = event.sport.as_deref().unwrap_or_default();
        let context = Context::of(profile, sport, event.indoor == Some(true));
        let workout = feedzone_workout::read(event.description.as_deref()?, &context)?;
        (workout.step_count() > 0).then(|| is_hard_in_zones(workout.zone_seconds(&context)))
    };
    match template_of(event) {
        _ if event.is_race() => true,
        Some(template) => template.kind.is_hard(),
        None if event.family() == Family::Strength => false,
        None => zones
            .map(is_hard_in_zones)
            .or_else(by_text)
            .or(event.intensity.map(|it| it >= HARD_INTENSITY))
            .unwrap_or_else(|| is_named_hard(event)),
    }
}

/// For an entry with neither steps nor intensity: `Zwift race`, and not `Race prep, easy`.
fn is_named_hard(event: &Event) -> bool {
    let name = event.name.as_deref().unwrap_or_default().to_lowercase();
    let words: Vec<&str> = name.split(|each: char| !each.is_alphanumeric()).collect();
    let has = |known: &[&str]| words.iter().any(|word| known.contains(word));
    has(&["race", "crit", "intervals", "threshold", "vo2", "vo2max", "chaingang", "hard"])
        && !has(&["easy", "recovery", "pre", "prep", "opener", "openers", "recon", "no", "not"])
}

/// Half of its planned time or more.
pub(crate) fn is_mostly_done(activity: &Activity, plan: &Event) -> bool {
    activity.moving_time.unwrap_or_default() * 2.0 >= plan.moving_time.unwrap_or_default()
}

/// A hard plan that was mostly done is hard whatever the zones show, since heart rate misses short
/// efforts. `None` if nothing tells.
pub fn is_hard_activity(
    inputs: &Inputs,
    activity: &Activity,
    plan: Option<&Event>,
) -> Option<bool> {
    let is_rated = activity.intensity.is_some() || activity.rpe.is_some();
    let by_rating = activity.intensity >= Some(HARD_INTENSITY) || activity.rpe >= Some(HARD_EFFORT);
    let measured = (TimeInZones::of(activity, inputs.options).is_hard())
        .or(is_rated.then_some(by_rating))
        .map(|is_hard| is_hard && activity.family() != Family::Strength);
    let followed = plan.filter(|plan| plan.is_race() || is_mostly_done(activity, plan));
    match followed {
        Some(plan) if measured != Some(true) => Some(is_hard_plan(&inputs.athlete.profile, plan)),
        _ => measured,
    }
}

/// Whether each day had a hard activity, oldest first. A day on which no activity tells is left out.
pub struct HardDays(Vec<(NaiveDate, bool)>);

impl HardDays {
    pub fn of(inputs: &Inputs, days: &[AgendaDay]) -> Self {
        let judged = |day: &AgendaDay| {
            let done = day.done.iter();
            Some((
                day.date,
                done.filter_map(|(activity, plan)| is_hard_activity(inputs, activity, *plan))
                    .max()?,
            ))
        };
        Self(days.iter().filter_map(judged).collect())
    }

    /// `None` if no activity in these days tells.
    pub fn count(&self, dates: Window) -> Option<usize> {
        let days = dates.part_of(&self.0, |(date, _)| *date).iter();
        days.map(|(_, is_hard)| usize::from(*is_hard)).reduce(|a, b| a + b)
    }
}

//! A wearable's cached readings: how they are renewed, and how they fill gaps in the athlete's records.

use chrono::{NaiveDate, NaiveDateTime, TimeDelta};
use feedzone_model::{Activity, Athlete, Wellness, Window};
use feedzone_services::wearables::Readings;

/// Two records of one activity start within this of each other.
const SAME_START: TimeDelta = TimeDelta::minutes(2);

/// Replaces the cached readings of the window with the fetched ones. In their gaps, the cached stay.
pub(crate) fn replace(readings: &mut Readings, window: Window, fetched: Readings) {
    let Readings { mut days, effects, workouts, gap } = fetched;
    if gap.is_some() {
        fill(&within(readings, window), &mut [], &mut days);
    }
    readings.days.retain(|day| !window.contains(day.date));
    readings.days.extend(days);
    readings.days.sort_by_key(|day| day.date);
    if gap.is_none_or(|gap| !gap.lacks_workouts) {
        replace_within(&mut readings.effects, window, effects);
        replace_within(&mut readings.workouts, window, workouts);
    }
}

fn replace_within<T>(
    all: &mut Vec<(NaiveDateTime, T)>,
    window: Window,
    fetched: Vec<(NaiveDateTime, T)>,
) {
    all.retain(|(start, _)| !window.contains(start.date()));
    all.extend(fetched);
    all.sort_by_key(|(start, _)| *start);
}

pub(crate) fn within(readings: &Readings, window: Window) -> Readings {
    let mut part = readings.clone();
    part.days.retain(|day| window.contains(day.date));
    part.effects.retain(|(start, _)| window.contains(start.date()));
    part.workouts.retain(|(start, _)| window.contains(start.date()));
    part
}

/// Whether one of the activities is this workout of the watch's, and is not hidden.
pub(crate) fn is_shown(start: NaiveDateTime, athlete: &Athlete) -> bool {
    let of_day = athlete.activities_in(Window::ending(start.date(), 1)).iter();
    of_day
        .filter(|it| !it.is_stub())
        .filter_map(|it| it.start.clock())
        .any(|it| (it - start).abs() <= SAME_START)
}

/// The day of each workout that Garmin has more than these. They are counted by day, since a
/// logged workout has no time.
pub(crate) fn beyond(readings: &Readings, activities: &[Activity]) -> Vec<NaiveDate> {
    let dates: Vec<NaiveDate> = readings.effects.iter().map(|(start, _)| start.date()).collect();
    let cached = |date: NaiveDate| activities.iter().filter(|it| it.date() == date).count();
    let days = dates.chunk_by(|a, b| a == b);
    days.flat_map(|day| day.iter().skip(cached(day[0]))).copied().collect()
}

/// A value that the athlete's records have already stays. `wellness` is oldest first.
pub(crate) fn fill(readings: &Readings, activities: &mut [Activity], wellness: &mut Vec<Wellness>) {
    for day in &readings.days {
        match wellness.binary_search_by_key(&day.date, |own| own.date) {
            Ok(at) => wellness[at].fill_from(day),
            Err(at) => wellness.insert(at, day.clone()),
        }
    }
    for (start, effect) in &readings.effects {
        let of_day = activities.iter_mut().filter(|activity| activity.date() == start.date());
        let gaps = of_day.filter_map(|it| Some(((it.start.clock()? - *start).abs(), it)));
        let nearest = gaps.filter(|(gap, _)| *gap <= SAME_START).min_by_key(|(gap, _)| *gap);
        if let Some((_, activity)) = nearest {
            activity.training_effect = Some(*effect);
        }
    }
}

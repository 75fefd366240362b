//! A wearable's cached readings: how they are renewed, and how they fill gaps in the athlete's records.

use chrono::{NaiveDate, TimeDelta};
use feedzone_model::{Activity, Wellness, Window};
use feedzone_services::wearables::Readings;

/// Two records of one activity start within this of each other.
const SAME_START: TimeDelta = TimeDelta::minutes(2);

/// Replaces the cached readings of the window with the fetched ones.
pub(crate) fn replace(readings: &mut Readings, window: Window, fetched: Readings) {
    readings.days.retain(|day| !window.contains(day.date));
    readings.days.extend(fetched.days);
    readings.days.sort_by_key(|day| day.date);
    readings.effects.retain(|(start, _)| !window.contains(start.date()));
    readings.effects.extend(fetched.effects);
    readings.effects.sort_by_key(|(start, _)| *start);
}

pub(crate) fn within(readings: &Readings, window: Window) -> Readings {
    let mut part = readings.clone();
    part.days.retain(|day| window.contains(day.date));
    part.effects.retain(|(start, _)| window.contains(start.date()));
    part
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

//! Shares a week's minutes out among its sessions.

use super::days::Days;
use super::place::{Place, Role, Size};
use crate::growth::week_after;
use crate::preferences::Sport;
use crate::rules::Limits;
use crate::seal::Seal;
use crate::{Situation, session};

const STEP: u32 = 5;
/// The minutes of running in a week when nothing tells how much of what is hidden is running.
const UNKNOWN_RUNNING: u32 = 180;

/// The minutes that it would have in a week with time enough.
pub(super) fn nominal(place: &Place) -> u32 {
    let size = place.spec.size;
    (size.usual as u32).max(size.first).clamp(size.least, size.most.max(size.least))
}

/// The most minutes of new running. It grows by itself too, however much of the week is other sport.
pub(super) fn most_running(days: &Days) -> u32 {
    let limit = days.history().week_limit(days.week().first, &[Sport::Run]);
    let returning = days.running_ramp.map_or(u32::MAX, |ramp| {
        (f64::from(days.history().biggest_week(days.week().first, 8, &[Sport::Run])) * ramp.share)
            as u32
    });
    let limit = limit.map(|limit| limit.min(returning));
    let runs = days.standing().filter(|each| each.family() == Sport::Run.family());
    let limit = limit.filter(|_| days.hours.is_none()).or(days.hidden_running);
    limit.map_or(u32::MAX, |limit| limit.max(60).saturating_sub(session::minutes(runs)))
}

/// The most minutes of running in a week whose history is hidden, when its hours may be any
/// sport's. `None` if it is not hidden, and for a pure runner who has named the hours or has no
/// calendar to go by.
pub(super) fn hidden_running(
    situation: &Situation,
    limits: &Limits,
    hours: Option<f64>,
) -> Option<u32> {
    let (history, week) = (&limits.history, limits.week);
    if !situation.has_hidden() || !history.is_partly_hidden(situation.today()) {
        return None;
    }
    // The coach's own workouts would let it raise its own limit.
    let planned = situation.coming_workouts().filter(|event| {
        week.contains(event.date())
            && event.family() == Sport::Run.family()
            && Seal::of(event).is_none()
    });
    let planned = (planned.filter_map(|event| event.moving_time).sum::<f64>() / 60.0) as u32;
    let biggest = history.biggest_week(week.first, 4, &[Sport::Run]);
    let most = week_after(biggest).max(planned);
    let seen = situation.recent(Sport::Run).count();
    let has_calendar = planned > 0 || situation.habit(Sport::Run).len() > seen;
    match situation.own_sports()[..] {
        [Sport::Run] if hours.is_some() || !has_calendar => None,
        _ if has_calendar => Some(most),
        _ => Some(most.max(UNKNOWN_RUNNING)),
    }
}

/// The most minutes that these sessions can hold.
pub(super) fn capacity(days: &Days, places: &[Place]) -> u32 {
    let fullest: Vec<u32> = places.iter().map(|place| place.spec.size.most).collect();
    let most = |at: usize| fullest[at].min(beside_long(places, &fullest, at));
    let on = |date| (0..places.len()).filter(|at| places[*at].date == date).map(most).sum::<u32>();
    let runs = (0..places.len()).filter(|at| places[*at].spec.sport == Sport::Run).map(most);
    let excess = runs.sum::<u32>().saturating_sub(most_running(days));
    days.open.dates().map(|date| on(date).min(days.room(date))).sum::<u32>().saturating_sub(excess)
}

/// A session stays shorter than its sport's long one.
fn beside_long(places: &[Place], minutes: &[u32], at: usize) -> u32 {
    let own = &places[at].spec;
    let long =
        places.iter().position(|it| it.spec.role == Role::Long && it.spec.sport == own.sport);
    match long.map(|long| minutes[long]).filter(|_| matches!(own.role, Role::Easy | Role::Hard)) {
        None => u32::MAX,
        Some(long) if long <= 40 || own.sport == Sport::Swim => long,
        Some(long) if own.role == Role::Hard || long <= 60 => long - STEP,
        Some(long) => long * 85 / 100,
    }
}

pub(super) fn share_out(days: &Days, places: &mut [Place], budget: u32) {
    let hard = |sport| {
        let own = places.iter().filter(|it| it.spec.sport == sport && it.spec.role == Role::Hard);
        own.map(|place| place.spec.size.first + STEP).max().unwrap_or_default()
    };
    let over_hard: Vec<u32> = places.iter().map(|place| hard(place.spec.sport)).collect();
    for (place, minutes) in
        places.iter_mut().zip(over_hard).filter(|it| it.0.spec.role == Role::Long)
    {
        let size = &mut place.spec.size;
        size.first = size.first.max(minutes.min(size.most));
    }
    let percent = long_run_percent(days, places);
    if let Some((long, percent)) = places.iter_mut().find(|it| is_long_run(it)).zip(percent) {
        let (size, most) =
            (&mut long.spec.size, days.wanted_minutes() * percent / 100 / STEP * STEP);
        (size.first, size.most) = (size.first.min(most), size.most.min(most).max(size.least));
    }
    grow(days, places, budget, |size| size.first, |size| size.first.into());
    grow(days, places, budget, |size| size.most, |size| size.usual);
    percent.into_iter().for_each(|percent| keep_long_run_in_proportion(days, places, percent));
}

/// Gives five minutes at a time to the session that is shortest for its kind.
fn grow(
    days: &Days,
    places: &mut [Place],
    budget: u32,
    most: fn(Size) -> u32,
    usual: fn(Size) -> f64,
) {
    let mut minutes: Vec<u32> = places.iter().map(|place| place.minutes).collect();
    let (rooms, running): (Vec<u32>, u32) =
        (places.iter().map(|it| days.room(it.date)).collect(), most_running(days));
    let in_race_week = days.race_week_budget();
    loop {
        let sum = |counts: &dyn Fn(&Place) -> bool| -> u32 {
            places.iter().zip(&minutes).filter(|(place, _)| counts(place)).map(|it| *it.1).sum()
        };
        let (left, runs) =
            (budget.saturating_sub(sum(&|_| true)), sum(&|it| it.spec.sport == Sport::Run));
        let step = |at: usize| {
            let (place, size) = (&places[at], places[at].spec.size);
            let wanted =
                most(size).min(beside_long(places, &minutes, at)).saturating_sub(minutes[at]);
            let is_odd_end = place.spec.role == Role::Long && minutes[at] + wanted == size.first;
            let step = if is_odd_end { wanted.min(STEP) } else { STEP };
            let fits = (1..=wanted.min(left)).contains(&step)
                && (place.spec.sport != Sport::Run || runs + step <= running)
                && (!days.is_race_week(place.date)
                    || sum(&|it| days.is_race_week(it.date)) + step <= in_race_week)
                && sum(&|it| it.date == place.date) + step <= rooms[at];
            fits.then_some((at, step))
        };
        let fullness = |at: usize| f64::from(minutes[at]) / usual(places[at].spec.size).max(1.0);
        let Some((at, step)) = (0..places.len())
            .filter_map(step)
            .min_by(|a, b| fullness(a.0).total_cmp(&fullness(b.0)))
        else {
            break;
        };
        minutes[at] += step;
    }
    places.iter_mut().zip(minutes).for_each(|(place, minutes)| place.minutes = minutes);
}

/// A runner's long run is at most 55% of three or four runs, and 45% of more. `None` for anyone else.
fn long_run_percent(days: &Days, places: &[Place]) -> Option<u32> {
    let is_runner = days.goal.is_none_or(|race| !race.kind.is_triathlon());
    let runs = places.iter().filter(|it| it.spec.sport == Sport::Run).count()
        + days.standing().filter(|it| it.family() == Sport::Run.family()).count();
    match runs {
        _ if !is_runner || !days.is_whole_week() || days.gap.is_some() => None,
        0 | 1 => None,
        2 => Some(65),
        3 | 4 => Some(54),
        _ => Some(44),
    }
}

fn is_long_run(place: &Place) -> bool {
    (place.spec.sport, place.spec.role) == (Sport::Run, Role::Long)
}

/// The other runs may not have had room for their minutes.
fn keep_long_run_in_proportion(days: &Days, places: &mut [Place], percent: u32) {
    let standing =
        days.standing().filter(|it| it.family() == Sport::Run.family()).map(|it| it.minutes);
    let new = places.iter().filter(|it| it.spec.sport == Sport::Run && !is_long_run(it));
    let most =
        new.map(|place| place.minutes).chain(standing).sum::<u32>() * percent / (100 - percent);
    for long in places.iter_mut().filter(|it| is_long_run(it) && it.minutes > most) {
        long.minutes = (most / STEP * STEP).max(long.spec.size.least);
    }
}

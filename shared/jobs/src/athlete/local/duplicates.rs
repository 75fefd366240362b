//! Adds imported and logged activities to those of Intervals.icu, so that each counts once.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use feedzone_model::{Activity, DateExt, Event, Family, Wellness};
use feedzone_recording::{Imported, Span, effort_load};

/// Seconds by which a second device, whose recording went to Strava, may have started sooner.
const EARLIER_START: i64 = 300;

pub(super) struct Merged {
    /// Those that Intervals.icu counts come first.
    pub(super) activities: Vec<Activity>,
    counted: usize,
    pub(super) events: Vec<Event>,
    /// Each day's load that Intervals.icu's fitness lacks.
    pub(super) added_loads: BTreeMap<NaiveDate, f64>,
}

impl Merged {
    pub(super) fn new(activities: Vec<Activity>, events: Vec<Event>) -> Self {
        Self { counted: activities.len(), activities, events, added_loads: BTreeMap::new() }
    }

    pub(super) fn add_recording(&mut self, own: Activity, imported: &Imported) {
        let theirs = self.activities[..self.counted].iter().enumerate();
        let same = theirs.filter(|(_, other)| is_same(&own, imported, other));
        let distance = |other: &Activity| {
            let clocks = own.start.clock().zip(other.start.clock());
            (other.is_stub(), clocks.map(|(one, two)| (one - two).abs()))
        };
        match same.min_by_key(|(_, other)| distance(other)) {
            Some((at, other)) if other.is_stub() => self.replace_stub(at, own),
            Some(_) => {}
            None => self.push(own),
        }
    }

    /// A recording stands for one logged workout at most: the nearest in length.
    pub(super) fn add_logged(
        &mut self,
        logged: Vec<(Activity, &Imported)>,
        wellness: &[Wellness],
        today: NaiveDate,
    ) {
        let mut pairs = Vec::new();
        for (number, (_, workout)) in logged.iter().enumerate() {
            let recordings = self.activities.iter().enumerate();
            for (at, other) in recordings.filter(|(_, other)| is_recording_of(workout, other)) {
                let lengths = workout.moving.zip(other.moving_time.or(other.elapsed_time));
                let gap = lengths.map(|(one, two)| (one - two).abs() as u64);
                pairs.push((workout.family() != other.family(), gap, number, at));
            }
        }
        pairs.sort_unstable();
        let (mut recorded, mut taken) = (BTreeSet::new(), BTreeSet::new());
        for (.., number, at) in pairs {
            if !recorded.contains(&number) && taken.insert(at) {
                recorded.insert(number);
                self.give_effort(at, logged[number].1.effort);
            }
        }
        let mut by_day = BTreeMap::<NaiveDate, Vec<Activity>>::new();
        for (number, (own, _)) in logged.into_iter().enumerate() {
            if !recorded.contains(&number) {
                by_day.entry(own.date()).or_default().push(own);
            }
        }
        for (day, workouts) in by_day {
            let hidden = self.hidden_load(day, wellness, today);
            self.add_unrecorded(day, workouts, hidden);
        }
    }

    /// Of a hidden activity, only the day's load tells whether it is the logged one.
    fn add_unrecorded(&mut self, day: NaiveDate, mut workouts: Vec<Activity>, hidden: Option<f64>) {
        let is_stub =
            |at: &usize| self.activities[*at].is_stub() && self.activities[*at].date() == day;
        let mut stubs: Vec<usize> = (0..self.counted).filter(is_stub).collect();
        let load_of = |own: &Activity| own.load.unwrap_or_default();
        let mut left = hidden.unwrap_or_default();
        let each = left / stubs.len().max(1) as f64;
        workouts.sort_by_key(|own| (load_of(own) - each).abs() as u64);
        for mut own in workouts {
            // Where the loads are this far apart, dropping the logged one would lose training.
            // The gym seldom has the load of a hidden ride or run.
            let apart = if own.family() == Family::Strength { 1.3 } else { 3.0 };
            let could_be = |it: f64| it < 2.0 * left && (stubs.len() > 1 || apart * it > left);
            let has_no_load = hidden.is_none_or(|hidden| hidden < 1.0);
            let Some(&at) = stubs.last().filter(|_| has_no_load || could_be(load_of(&own))) else {
                self.push(own);
                continue;
            };
            stubs.pop();
            if !has_no_load {
                let load = if stubs.is_empty() { left } else { load_of(&own).min(left) };
                (own.load, left) = (Some(load), left - load);
            } else if hidden.is_some() {
                self.add_load(day, own.load);
            }
            self.replace_stub(at, own);
        }
    }

    /// What Intervals.icu counts on that day beyond the activities that it shows.
    fn hidden_load(&self, day: NaiveDate, wellness: &[Wellness], today: NaiveDate) -> Option<f64> {
        let total = wellness.iter().rfind(|record| record.date == day)?.atl_load?;
        let shown = || self.activities.iter().filter(|it| it.date() == day);
        let is_open = |event: &&Event| !event.is_done(shown());
        // Today's figure also counts what is only planned.
        let planned = self.events.iter().filter(|it| day == today && it.date() == day);
        let planned = planned.filter(|it| it.is_training()).filter(is_open).map(|it| it.load);
        let known: f64 = shown().map(|it| it.load).chain(planned).flatten().sum();
        let added = self.added_loads.get(&day).copied().unwrap_or_default();
        Some((total + added - known).max(0.0))
    }

    /// A recording without power or heart rate gets its load from the effort.
    fn give_effort(&mut self, at: usize, effort: Option<f64>) {
        let recorded = &mut self.activities[at];
        recorded.rpe = recorded.rpe.or(effort);
        if recorded.load.is_none() {
            let both = recorded.moving_time.or(recorded.elapsed_time).zip(recorded.rpe);
            recorded.load = both.map(|(time, effort)| effort_load(time, effort));
            let was_stub = at < self.counted && recorded.is_imported();
            let (day, load) = (recorded.date(), recorded.load.filter(|_| !was_stub));
            self.add_load(day, load);
        }
    }

    /// Intervals.icu counts a hidden activity's load, but tells nothing else of it.
    fn replace_stub(&mut self, at: usize, mut own: Activity) {
        let stub = &mut self.activities[at];
        (own.paired_event_id, own.start) = (stub.paired_event_id, stub.start.clone());
        (self.events.iter_mut().filter(|it| it.paired_activity_id == stub.id))
            .for_each(|event| event.paired_activity_id.clone_from(&own.id));
        *stub = own;
    }

    fn push(&mut self, own: Activity) {
        self.add_load(own.date(), own.load);
        self.activities.push(own);
    }

    fn add_load(&mut self, day: NaiveDate, load: Option<f64>) {
        *self.added_loads.entry(day).or_default() += load.unwrap_or_default();
    }
}

fn span(activity: &Activity) -> Option<Span<'static>> {
    Some(Span {
        start: activity.start.clock()?.and_utc().timestamp(),
        seconds: activity.elapsed_time.or(activity.moving_time),
        family: activity.family(),
        pauses: &[],
        idle: activity.elapsed_time.zip(activity.moving_time).map_or(0.0, |(all, on)| all - on),
    })
}

/// Intervals.icu dates an activity by the clock of the place, so on a journey the same recording
/// lies whole quarters of an hour apart.
fn is_same(own: &Activity, imported: &Imported, other: &Activity) -> bool {
    if own.date().days_since(other.date()).abs() > 1 {
        return false;
    }
    let Some((one, two)) = span(own).zip(span(other)) else { return false };
    let one = Span { start: one.start, ..imported.span() };
    let later = two.start - one.start;
    let is_as_long = one.seconds.zip(two.seconds).is_some_and(|(a, b)| (a - b).abs() <= 2.0);
    // Times that were typed in are round, and so are alike by chance.
    let is_shifted = later % 900 == 0 && later.abs() <= 20 * 3600 && one.start % 60 != 0;
    // A hidden activity has only its start, which a crop or a second device moves.
    let first_half = own.moving_time.unwrap_or_default() as i64 / 2;
    let starts_with_it = (-EARLIER_START..=first_half).contains(&later);
    one.is_same_as(two)
        || (other.is_stub() && (is_shifted || starts_with_it))
        || (is_shifted && is_as_long && one.family == two.family)
}

/// Neither is twice as long as the other.
pub(super) fn is_about(one: Option<f64>, two: Option<f64>) -> bool {
    one.zip(two).is_some_and(|(a, b)| a.max(b) < 2.0 * a.min(b))
}

/// A sport that feedzone only guessed gives way to any recording of nearly the same length.
pub(super) fn is_recording_of(logged: &Imported, other: &Activity) -> bool {
    let length = other.moving_time.or(other.elapsed_time);
    let is_as_long = logged.moving.zip(length).is_some_and(|(a, b)| (a - b).abs() < a / 4.0);
    logged.day == Some(other.date())
        && (logged.family() == other.family() || (logged.sport_is_guessed.is_some() && is_as_long))
        && is_about(logged.moving, length)
}

//! Everything that is known of one athlete.

pub mod pairing;

use chrono::NaiveDate;

use crate::calendar::leading;
use crate::{Activity, Busy, Curves, Event, Profile, Wellness, Window};
use pairing::mark_spare;

/// The lists are always in one order, whatever order the source sent: activities newest first,
/// wellness and events oldest first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Athlete {
    pub profile: Profile,
    pub curves: Curves,
    /// In order and without overlaps, for four weeks from today. Empty without a connected calendar.
    pub busy: Vec<Busy>,
    /// The day of each workout that the watch knows of, and that is not among the activities.
    pub unreceived: Vec<chrono::NaiveDate>,
    pub provenance: Provenance,
    /// Garmin is read directly.
    pub reads_garmin: bool,
    activities: Vec<Activity>,
    wellness: Vec<Wellness>,
    events: Vec<Event>,
    dates: Dates,
    /// Where the illnesses and injuries are among `events`. A plan asks for them thousands of times.
    health: Vec<usize>,
    redacted: bool,
}

/// Each record's date, in the order of its list. The records are too large to be searched quickly.
#[derive(Clone, Debug, Default, PartialEq)]
struct Dates {
    activities: Vec<NaiveDate>,
    wellness: Vec<NaiveDate>,
    events: Vec<NaiveDate>,
}

/// Where the records come from. By default all are from Intervals.icu.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Provenance {
    pub without_intervals: bool,
    /// Some activities were imported or logged.
    pub imported: bool,
    /// The plan is kept in the store alone.
    pub without_calendar: bool,
}

impl Athlete {
    /// Sorts the records. A record that was sent twice counts once.
    pub fn new(
        profile: Profile,
        mut activities: Vec<Activity>,
        mut wellness: Vec<Wellness>,
        mut events: Vec<Event>,
    ) -> Self {
        activities.sort_by(|a, b| (&b.start, &b.id).cmp(&(&a.start, &a.id)));
        activities.dedup_by(|a, b| a.id.is_some() && a.id == b.id);
        wellness.sort_by_key(|day| day.date);
        wellness.dedup_by_key(|day| day.date);
        events.sort_by(|a, b| (&a.start, a.id).cmp(&(&b.start, b.id)));
        events.dedup_by(|a, b| a.id.is_some() && a.id == b.id);
        for day in events.chunk_by_mut(|a, b| a.date() == b.date()) {
            mark_spare(day, &activities);
        }
        Self {
            profile,
            curves: Curves::default(),
            busy: Vec::new(),
            unreceived: Vec::new(),
            provenance: Provenance::default(),
            reads_garmin: false,
            dates: Dates {
                activities: activities.iter().map(Activity::date).collect(),
                wellness: wellness.iter().map(|day| day.date).collect(),
                events: events.iter().map(Event::date).collect(),
            },
            activities,
            wellness,
            health: health_among(&events),
            events,
            redacted: false,
        }
    }

    /// Only for entries other than workouts: it does not decide again which option of a day counts.
    pub fn add_event(&mut self, event: Event) {
        let at = self.events.partition_point(|it| (&it.start, it.id) <= (&event.start, event.id));
        self.dates.events.insert(at, event.date());
        self.events.insert(at, event);
        self.health = health_among(&self.events);
    }

    /// Only for entries other than workouts, as [`Self::add_event`].
    pub fn remove_events(&mut self, is_unwanted: impl Fn(&Event) -> bool) {
        self.events.retain(|event| !is_unwanted(event));
        self.dates.events = self.events.iter().map(Event::date).collect();
        self.health = health_among(&self.events);
    }

    /// What `new` was given, sorted.
    pub fn into_parts(self) -> (Profile, Vec<Activity>, Vec<Wellness>, Vec<Event>) {
        (self.profile, self.activities, self.wellness, self.events)
    }

    /// Removes what only the athlete may read. Whatever leaves the store is made from the rest.
    pub fn redact(&mut self) {
        self.redacted = true;
        self.busy.clear();
        let profile = &mut self.profile;
        for private in [
            &mut profile.date_of_birth,
            &mut profile.city,
            &mut profile.state,
            &mut profile.country,
            &mut profile.notes,
        ] {
            *private = None;
        }
        self.wellness.iter_mut().for_each(|day| drop(day.replace_private(Default::default())));
        for event in self.events.iter_mut().filter(|event| event.is_health()) {
            (event.name, event.description) = (None, None);
            event.steps.clear();
            event.attachments.clear();
        }
    }

    pub fn remove_activity_descriptions(&mut self) {
        self.activities.iter_mut().for_each(|activity| activity.description = None);
    }

    /// `edit` must leave each entry's start and id, by which they are sorted.
    pub fn edit_events(&mut self, edit: impl FnMut(&mut Event)) {
        self.events.iter_mut().for_each(edit);
        self.health = health_among(&self.events);
    }

    /// Lends a copy that may be redacted and added to, and is left as it was. The activities and the
    /// wellness, which are most of an athlete, are not copied: only what is private in them can be changed.
    pub fn lend<T>(&mut self, work: impl FnOnce(Self) -> (Self, T)) -> T {
        let activities = std::mem::take(&mut self.activities);
        let mut wellness = std::mem::take(&mut self.wellness);
        let descriptions: Vec<_> = activities.iter().map(|it| it.description.clone()).collect();
        let readings: Vec<_> = wellness.iter_mut().map(Wellness::copy_private).collect();
        let (returned, result) = work(Self { activities, wellness, ..self.clone() });
        (self.activities, self.wellness) = (returned.activities, returned.wellness);
        for (activity, description) in self.activities.iter_mut().zip(descriptions) {
            activity.description = description;
        }
        for (day, readings) in self.wellness.iter_mut().zip(readings) {
            day.replace_private(readings);
        }
        result
    }

    pub fn is_redacted(&self) -> bool {
        self.redacted
    }

    pub fn activities(&self) -> &[Activity] {
        &self.activities
    }

    pub fn wellness(&self) -> &[Wellness] {
        &self.wellness
    }

    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Newest first.
    pub fn activities_in(&self, window: Window) -> &[Activity] {
        let from = self.dates.activities.partition_point(|date| *date > window.last);
        let count = leading(&self.dates.activities[from..], |date| *date >= window.first);
        &self.activities[from..from + count]
    }

    /// Oldest first.
    pub fn wellness_in(&self, window: Window) -> &[Wellness] {
        &self.wellness[window.places_in(&self.dates.wellness, |date| *date)]
    }

    pub fn wellness_on(&self, date: NaiveDate) -> Option<&Wellness> {
        self.wellness_in(Window::new(date, date)).first()
    }

    /// Each date, oldest first, with its activities and its wellness.
    pub fn days_in(
        &self,
        window: Window,
    ) -> impl Iterator<Item = (NaiveDate, &[Activity], Option<&Wellness>)> {
        let (mut activities, mut wellness) = (self.activities_in(window), self.wellness_in(window));
        window.dates().map(move |date| {
            let later = activities.iter().rposition(|it| it.date() > date).map_or(0, |at| at + 1);
            let own;
            (activities, own) = activities.split_at(later);
            let record = wellness.first().filter(|record| record.date == date);
            wellness = &wellness[usize::from(record.is_some())..];
            (date, own, record)
        })
    }

    /// The events that start in the window, oldest first.
    pub fn events_in(&self, window: Window) -> &[Event] {
        &self.events[window.places_in(&self.dates.events, |date| *date)]
    }

    /// The illnesses and injuries among [`Self::events_in`].
    pub fn health_events_in(&self, window: Window) -> impl Iterator<Item = &Event> {
        let places = window.part_of(&self.health, |at| self.dates.events[*at]);
        places.iter().map(|at| &self.events[*at])
    }
}

fn health_among(events: &[Event]) -> Vec<usize> {
    (0..events.len()).filter(|at| events[*at].is_health()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Category, DateExt, LocalTime};

    fn event(day: i64, category: Category) -> Event {
        let start = LocalTime::default().on(NaiveDate::default().plus(day));
        Event { start, category: Some(category), ..Event::default() }
    }

    #[test]
    fn asking_for_illness_visits_none_of_a_years_workouts() {
        let workouts = (0..365).map(|day| event(day, Category::Workout));
        let events = workouts.chain([event(200, Category::Sick)]).collect();
        let mut athlete = Athlete::new(Profile::default(), Vec::new(), Vec::new(), events);
        athlete.add_event(event(100, Category::Injured));
        let year = Window::ending(NaiveDate::default().plus(364), 365);
        let found: Vec<_> = athlete.health_events_in(year).map(|it| it.category.clone()).collect();
        assert_eq!(found, [Some(Category::Injured), Some(Category::Sick)]);
        assert_eq!(athlete.health.len(), 2);
    }

    #[test]
    fn a_lent_athlete_is_left_as_it_was() {
        let ride = Activity { description: Some("Private".into()), ..Activity::default() };
        let menstrual_phase = Some("PERIOD".into());
        let day = Wellness { spo2: Some(97.0), menstrual_phase, ..Wellness::default() };
        let mut athlete = Athlete::new(Profile::default(), vec![ride], vec![day], Vec::new());
        let before = athlete.clone();
        athlete.lend(|mut lent| {
            assert_eq!(lent, before);
            lent.redact();
            assert_eq!(lent.wellness(), [Wellness::default()]);
            lent.remove_activity_descriptions();
            lent.add_event(event(1, Category::Sick));
            (lent, ())
        });
        assert_eq!(athlete, before);
    }
}

//! Everything that is known of one athlete.

pub mod pairing;

use chrono::NaiveDate;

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
    redacted: bool,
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
            activities,
            wellness,
            events,
            redacted: false,
        }
    }

    /// Only for entries other than workouts: it does not decide again which option of a day counts.
    pub fn add_event(&mut self, event: Event) {
        let at = self.events.partition_point(|it| (&it.start, it.id) <= (&event.start, event.id));
        self.events.insert(at, event);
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
        for day in &mut self.wellness {
            for reading in [
                &mut day.systolic,
                &mut day.diastolic,
                &mut day.blood_glucose,
                &mut day.spo2,
                &mut day.lactate,
                &mut day.body_fat,
                &mut day.abdomen,
            ] {
                *reading = None;
            }
            (day.menstrual_phase, day.menstrual_phase_predicted) = (None, None);
        }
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
        let from = self.activities.partition_point(|activity| activity.date() > window.last);
        let rest = &self.activities[from..];
        &rest[..rest.partition_point(|activity| activity.date() >= window.first)]
    }

    /// Oldest first.
    pub fn wellness_in(&self, window: Window) -> &[Wellness] {
        ascending_within(&self.wellness, window, |day| day.date)
    }

    pub fn wellness_on(&self, date: NaiveDate) -> Option<&Wellness> {
        self.wellness_in(Window::new(date, date)).first()
    }

    /// The events that start in the window, oldest first.
    pub fn events_in(&self, window: Window) -> &[Event] {
        ascending_within(&self.events, window, Event::date)
    }
}

fn ascending_within<T>(records: &[T], window: Window, date: impl Fn(&T) -> NaiveDate) -> &[T] {
    let rest = &records[records.partition_point(|record| date(record) < window.first)..];
    &rest[..rest.partition_point(|record| date(record) <= window.last)]
}

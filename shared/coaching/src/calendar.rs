//! What must change on the calendar for a plan to stand.
//!
//! An entry's id is its day and its place in that day, so two runs that race write the same entries
//! and never double one.

use chrono::NaiveDate;
use feedzone_model::{ALTERNATIVE_SUFFIX, Athlete, Event};

use crate::Session;
use crate::seal::{PREFIX, manner, sealed};
pub use crate::seal::{Seal, is_the_coachs};

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Workout {
        id: String,
        session: Box<Session>,
        text: String,
    },
    /// `last` is the last day of a note for several weeks; without it, the note is for one week.
    Note {
        id: String,
        date: NaiveDate,
        last: Option<NaiveDate>,
        name: String,
        text: String,
    },
    Remove {
        event: i64,
    },
}

/// What an entry is on the calendar for, which its id tells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Place {
    Plan,
    FirstOption,
    Alternative,
}

impl Place {
    fn suffix(self) -> &'static str {
        match self {
            Self::Plan => "-plan",
            Self::FirstOption => "-option",
            Self::Alternative => ALTERNATIVE_SUFFIX,
        }
    }

    pub(crate) fn holds(self, event: &Event) -> bool {
        event
            .external_id
            .as_deref()
            .is_some_and(|id| id.starts_with(PREFIX) && id.ends_with(self.suffix()))
    }
}

/// Collects the changes that put new sessions in the place of some entries.
pub(crate) struct Rewrite<'a> {
    athlete: &'a Athlete,
    /// The entries that give way, until a new one takes their id.
    replaced: Vec<&'a Event>,
    changes: Vec<Change>,
}

impl<'a> Rewrite<'a> {
    pub(crate) fn of(athlete: &'a Athlete, replaced: Vec<&'a Event>) -> Self {
        Self { athlete, replaced, changes: Vec::new() }
    }

    pub(crate) fn add(&mut self, session: &Session, place: Place) {
        let mut ids =
            (1..).map(|rank| format!("{PREFIX}{}-{rank}{}", session.date, place.suffix()));
        let id = ids.find(|id| self.take(id)).unwrap_or_default();
        let sport = manner(&session.sport, session.indoor, session.minutes, session.load);
        let parts = [&sport, &session.name, &session.text].map(String::as_str);
        let text = sealed(session.date, parts, session.session_template.as_deref());
        self.changes.push(Change::Workout { id, session: Box::new(session.clone()), text });
    }

    /// Whether the id is free, or that of an entry which is then rewritten in place.
    fn take(&mut self, id: &str) -> bool {
        let has_it = |event: &Event| event.external_id.as_deref() == Some(id);
        let is_given =
            |change: &Change| matches!(change, Change::Workout { id: given, .. } if given == id);
        match self.replaced.iter().position(|event| has_it(event) && Seal::of(event).is_some()) {
            Some(at) => self.replaced.remove(at).id.is_some(),
            None => !self.athlete.events().iter().any(has_it) && !self.changes.iter().any(is_given),
        }
    }

    pub(crate) fn finish(mut self) -> Vec<Change> {
        let removed = self.replaced.iter().filter_map(|event| event.id);
        self.changes.extend(removed.map(|event| Change::Remove { event }));
        self.changes
    }
}

/// A note from `date`, unless the athlete has edited the one that is there.
pub fn note(
    athlete: &Athlete,
    (date, last): (NaiveDate, Option<NaiveDate>),
    name: &str,
    text: &str,
) -> Option<Change> {
    let id = format!("{PREFIX}{date}-{}-note", if last.is_some() { "block" } else { "week" });
    let there = athlete.events().iter().find(|event| event.external_id.as_ref() == Some(&id));
    there.is_none_or(|event| Seal::of(event).is_some()).then(|| Change::Note {
        id,
        date,
        last,
        name: name.to_owned(),
        text: sealed(date, ["", name, text], None),
    })
}

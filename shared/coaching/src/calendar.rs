//! The coach's entries on the calendar: how it knows them, and what must change for a plan to stand.
//!
//! An entry ends with a seal, a check sum of its date, sport, name and text. One whose seal no longer
//! fits was edited, and is the athlete's from then on. An entry's id is its day and its place in that
//! day, so two runs that race write the same entries and never double one.

use chrono::NaiveDate;
use feedzone_model::{ALTERNATIVE_SUFFIX, Athlete, Event, Family, Fields};

use crate::Session;

const PREFIX: &str = "feedzone-coach-";
const SEAL_WORDS: &str = "Planned by feedzone:";
const NO_TEMPLATE: &str = "custom";

/// The proof that an entry is the coach's, and unedited.
pub struct Seal {
    pub(crate) template: Option<String>,
}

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

impl Seal {
    pub fn of(event: &Event) -> Option<Self> {
        event.external_id.as_ref().filter(|id| id.starts_with(PREFIX))?;
        let (text, seal) = event.description.as_deref()?.rsplit_once(SEAL_WORDS)?;
        let [template, sum] = seal.split_whitespace().collect::<Vec<_>>()[..] else { return None };
        let is_note = event.external_id.as_ref().is_some_and(|id| id.ends_with("note"));
        let sport = event.sport.as_deref().filter(|_| !is_note).unwrap_or_default();
        let name = event.name.as_deref().unwrap_or_default();
        let minutes = (event.moving_time.unwrap_or_default() / 60.0).round() as u32;
        let manners =
            [event.load, None].map(|load| manner(sport, event.indoor == Some(true), minutes, load));
        // Gym sessions that are on calendars already may be sealed without their load.
        let fits = manners.iter().any(|sport| sum == check_sum(event.date(), [sport, name, text]));
        let is_bare = event.start.time_of_day().is_none() && event.attachments.is_empty();
        (is_bare && !event.is_race() && fits)
            .then(|| Self { template: (template != NO_TEMPLATE).then(|| template.to_owned()) })
    }
}

/// Whether the entry has an id that the coach gives.
pub fn is_the_coachs(fields: &Fields) -> bool {
    fields.external_id.as_deref().is_some_and(|id| id.starts_with(PREFIX))
}

/// The sport, with what else the athlete can set and the text does not tell.
fn manner(sport: &str, indoor: bool, minutes: u32, load: Option<f64>) -> String {
    match Family::of(Some(sport)) {
        Family::Strength => match load {
            Some(load) => format!("{sport} {minutes} load {}", load.round()),
            None => format!("{sport} {minutes}"),
        },
        Family::Cycling if indoor => format!("{sport} indoors"),
        _ => sport.to_owned(),
    }
}

fn sealed(date: NaiveDate, [sport, name, text]: [&str; 3], template: Option<&str>) -> String {
    let (template, sum) = (template.unwrap_or(NO_TEMPLATE), check_sum(date, [sport, name, text]));
    format!("{}\n\n{SEAL_WORDS} {template} {sum}", text.trim_end())
}

/// FNV-1a, in letters, which cannot be read as a step's length. A calendar may change the spacing.
fn check_sum(date: NaiveDate, parts: [&str; 3]) -> String {
    let text = format!("{date}{}", parts.join("|"));
    let bytes = text.split_whitespace().flat_map(str::bytes);
    let sum =
        bytes.fold(0x811c_9dc5_u32, |sum, byte| (sum ^ u32::from(byte)).wrapping_mul(16_777_619));
    (0..8)
        .map(|place| char::from(b"bcdfgjklnpqrtvxz"[(sum >> (4 * place) & 15) as usize]))
        .collect()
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

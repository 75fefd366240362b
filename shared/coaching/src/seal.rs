//! How the coach knows its own entries on the calendar.
//!
//! An entry ends with a seal, a checksum of its date, sport, name and text. An entry whose seal no
//! longer fits was edited, and is the athlete's from then on.

use chrono::NaiveDate;
use feedzone_model::{Event, Family, Fields};

pub(crate) const PREFIX: &str = "feedzone-coach-";
const SEAL_WORDS: &str = "Planned by feedzone:";
const NO_TEMPLATE: &str = "custom";

/// The proof that an entry is the coach's, and unedited.
pub struct Seal {
    pub(crate) template: Option<String>,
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
        let fits = |load| {
            let sport = manner(sport, event.indoor == Some(true), minutes, load);
            sum == check_sum(event.date(), [&sport, name, text])
        };
        // Gym sessions that are on calendars already may be sealed without their load.
        let fits = fits(event.load) || fits(None);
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
pub(crate) fn manner(sport: &str, indoor: bool, minutes: u32, load: Option<f64>) -> String {
    match Family::of(Some(sport)) {
        Family::Strength => match load {
            Some(load) => format!("{sport} {minutes} load {}", load.round()),
            None => format!("{sport} {minutes}"),
        },
        Family::Cycling if indoor => format!("{sport} indoors"),
        _ => sport.to_owned(),
    }
}

pub(crate) fn sealed(
    date: NaiveDate,
    [sport, name, text]: [&str; 3],
    template: Option<&str>,
) -> String {
    let (template, sum) = (template.unwrap_or(NO_TEMPLATE), check_sum(date, [sport, name, text]));
    format!("{}\n\n{SEAL_WORDS} {template} {sum}", text.trim_end())
}

/// FNV-1a, in letters, which cannot be read as a step's length. A calendar may change the spacing.
fn check_sum(date: NaiveDate, parts: [&str; 3]) -> String {
    let text = format!("{date}{}", parts.join("|"));
    let mut sum = 0x811c_9dc5_u32;
    for letter in text.chars().filter(|letter| !letter.is_whitespace()) {
        for byte in letter.encode_utf8(&mut [0; 4]).bytes() {
            sum = (sum ^ u32::from(byte)).wrapping_mul(16_777_619);
        }
    }
    (0..8)
        .map(|place| char::from(b"bcdfgjklnpqrtvxz"[(sum >> (4 * place) & 15) as usize]))
        .collect()
}

//! Finds the calendar entry that an item names. A name must match whole: nothing is guessed.

use chrono::NaiveDate;
use feedzone_model::Entry;

use crate::write::request::Pick;

/// The entries that match. By id there is at most one.
pub(super) fn matching<'a>(pick: &Pick, entries: &'a [Entry]) -> Result<Vec<&'a Entry>, String> {
    match pick {
        Pick::Named { date, name } => Ok(named(entries, *date, name)),
        Pick::Id { id, name } => match (entries.iter().find(|entry| entry.id == *id), name) {
            (Some(entry), Some(name)) if plain(entry.fields.name()) != plain(name) => Err(format!(
                "event {id} is called \"{}\", so either the id or the name is wrong",
                entry.fields.name()
            )),
            (entry, _) => Ok(entry.into_iter().collect()),
        },
    }
}

fn named<'a>(entries: &'a [Entry], date: NaiveDate, name: &str) -> Vec<&'a Entry> {
    let name = plain(name);
    let matches =
        |entry: &&Entry| entry.fields.date() == date && plain(entry.fields.name()) == name;
    entries.iter().filter(matches).collect()
}

/// The one entry, if there is any.
pub(super) fn only(entries: Vec<&Entry>) -> Result<Option<&Entry>, String> {
    match entries.as_slice() {
        [] => Ok(None),
        [entry] => Ok(Some(entry)),
        several => Err(format!(
            "several entries have that date and name, so give the `event_id` of one: {}",
            listed(several.iter().copied())
        )),
    }
}

/// Says what there is instead.
pub(super) fn not_found(pick: &Pick, entries: &[Entry]) -> String {
    match pick {
        Pick::Id { id, .. } => format!("there is no event {id} on the calendar (404: not found)"),
        Pick::Named { date, .. } => {
            match listed(entries.iter().filter(|entry| entry.fields.date() == *date)) {
                others if others.is_empty() => format!("the calendar has nothing on {date}"),
                others => format!("no entry on {date} has that name, only {others}"),
            }
        }
    }
}

fn listed<'a>(entries: impl Iterator<Item = &'a Entry>) -> String {
    let each = entries.map(|entry| format!("\"{}\" (event_id {})", entry.fields.name(), entry.id));
    each.collect::<Vec<_>>().join(", ")
}

/// Without the differences that retyping a name makes.
pub(in crate::write) fn plain(name: &str) -> String {
    let words = name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    words.replace(['‘', '’'], "'").replace(['“', '”'], "\"").replace(['–', '—'], "-")
}

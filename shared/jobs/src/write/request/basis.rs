//! The calendar as a program saw it when it made a request, so that the request fails on another.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use feedzone_model::{Category, Entry, Event, LocalTime, Window};
use serde::{Deserialize, Serialize};

use super::change::{Asked, Change};
use crate::Failure;
use crate::sources::calendars::edit::Edit;
use crate::write::plan::short_hash;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Basis {
    /// The first and last of the days that it plans.
    days: Option<(NaiveDate, NaiveDate)>,
    /// By id, the digest of each workout that is on those days or that it deletes.
    workouts: BTreeMap<String, String>,
}

/// A calendar may change the spacing.
fn words(text: Option<&str>) -> String {
    text.unwrap_or_default().split_whitespace().collect()
}

fn digest(start: &LocalTime, texts: [&Option<String>; 2]) -> String {
    let [name, description] = texts.map(|text| words(text.as_deref()));
    short_hash(
        format!("{} {:?} {name} {description}", start.date(), start.time_of_day()).as_bytes(),
    )
}

impl Basis {
    pub(crate) fn of(events: &[Event], days: Option<Window>, edits: &[Edit]) -> Self {
        let counts = |event: &&Event| {
            let is_deleted = event.id.is_some_and(|id| edits.contains(&Edit::Remove(id)));
            event.category == Some(Category::Workout)
                && (is_deleted || days.is_some_and(|days| days.contains(event.date())))
        };
        let workouts = events.iter().filter(counts).filter_map(|event| {
            Some((event.id?.to_string(), digest(&event.start, [&event.name, &event.description])))
        });
        Self { days: days.map(|days| (days.first, days.last)), workouts: workouts.collect() }
    }

    /// Fails if a workout was added or edited since, unless it is what the request itself writes.
    pub(super) fn check(&self, entries: &[Entry], asked: &[Asked]) -> Result<(), Failure> {
        let is_news = |Entry { id, fields, .. }: &Entry| {
            let is_written = |asked: &Asked| {
                let Change::Push { fields: new, .. } = &asked.change else { return false };
                fields.external_id.is_some()
                    && (&new.external_id, &new.name) == (&fields.external_id, &fields.name)
                    && words(new.description.as_deref()) == words(fields.description.as_deref())
            };
            let is_as_seen = match self.workouts.get(&id.to_string()) {
                Some(seen) => *seen == digest(&fields.start, [&fields.name, &fields.description]),
                None => {
                    !self.days.is_some_and(|(first, last)| (first..=last).contains(&fields.date()))
                }
            };
            fields.category == Category::Workout && !is_as_seen && !asked.iter().any(is_written)
        };
        if entries.iter().any(is_news) {
            return Err(Failure::run(
                "The calendar has changed since the coach made this plan",
                "Nothing was written. Ask the coach again.",
            ));
        }
        Ok(())
    }
}

//! The plan of an athlete without any calendar, kept in the store.

use std::collections::BTreeMap;

use async_trait::async_trait;
use chrono::NaiveDate;
use feedzone_model::{Athlete, Category, DateExt, Entry, Event, Fields, Profile, Window};
use feedzone_store::{Files, Store};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Calendar, CalendarError, Result, events, wording};
use crate::Failure;
use crate::state::paths::CALENDAR;
use crate::state::{self, FORMAT};

pub(crate) const NAME: &str = "feedzone's own plan";
/// No document looks further back for what was planned.
const DAYS_KEPT: i64 = 400;
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Plan {
    format: u32,
    /// An id is never given twice, so that no undo meets another entry under it.
    last_id: i64,
    entries: BTreeMap<i64, Fields>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

impl Plan {
    pub(crate) async fn read(store: &dyn Store) -> Result<Self, Failure> {
        Self::parse(&store.read(&[CALENDAR], &[]).await?.files)
    }

    fn parse(files: &Files) -> Result<Self, Failure> {
        let remedy = "Restore it from an earlier copy, or delete it and plan the week again.";
        state::read_or_default(files, CALENDAR, remedy)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(crate) fn events(&self, profile: &Profile) -> Vec<Event> {
        let event = |(id, fields): (&i64, &Fields)| {
            let (fields, steps) = wording::estimated(fields.clone(), profile);
            events::event((*id, fields, steps))
        };
        self.entries.iter().map(event).collect()
    }

    /// Once a calendar holds the plan, the races, illnesses and holidays from here still count,
    /// each until that calendar has its like. Their ids would be another entry's there.
    pub(crate) fn add_what_outlasts(&self, athlete: &mut Athlete) {
        let mut events = self.events(&athlete.profile);
        events.retain(|own| outlasts(own) && !athlete.events().iter().any(|it| is_like(own, it)));
        for event in events {
            athlete.add_event(Event { id: None, external_id: None, ..event });
        }
    }

    /// Adds what outlasts of the entries that another calendar has `left_behind`. Drops what the
    /// `calendar` has too, so that it does not come back when it is deleted there.
    pub(crate) fn hand_over(&mut self, left_behind: &[Event], calendar: &[&Event]) {
        let mut drop_like = |others: &[&Event]| {
            self.entries.retain(|id, fields| {
                let own = events::event((*id, fields.clone(), None));
                !(outlasts(&own) && others.iter().any(|other| is_like(&own, other)))
            });
        };
        let mut taken: Vec<&Event> = left_behind.iter().filter(|it| outlasts(it)).collect();
        drop_like(calendar);
        drop_like(&taken);
        taken.retain(|event| !calendar.iter().any(|other| is_like(event, other)));
        for fields in taken.into_iter().filter_map(events::fields) {
            self.last_id += 1;
            self.entries.insert(self.last_id, fields);
        }
    }
}

/// Races, illnesses and holidays still count after a change of calendar.
pub(crate) fn outlasts(event: &Event) -> bool {
    let is_holiday = matches!(&event.category, Some(Category::Other(kind)) if kind == "HOLIDAY");
    event.is_race() || event.is_health() || is_holiday
}

/// Whether the two are one race, illness or holiday, entered in two calendars.
fn is_like(own: &Event, other: &Event) -> bool {
    if own.is_race() {
        let days = other.date().days_since(own.date()).abs();
        other.is_race() && (days == 0 || (days < 180 && other.name == own.name))
    } else {
        other.category == own.category
            && other.date() <= own.last_day()
            && own.date() <= other.last_day()
    }
}

pub(crate) struct Own<'a> {
    pub(crate) store: &'a dyn Store,
    pub(crate) profile: Profile,
    pub(crate) today: NaiveDate,
}

impl Own<'_> {
    async fn list(&self, wanted: impl Fn(i64, &Fields) -> bool) -> Result<Vec<Entry>> {
        let plan = Plan::read(self.store).await.map_err(CalendarError::Store)?;
        let entry = |(id, fields): (i64, Fields)| {
            let (fields, steps) = wording::estimated(fields, &self.profile);
            let has_steps = steps.is_some();
            Entry { id, fields, has_steps, completed: false, attachments: 0, device_errors: vec![] }
        };
        let found = plan.entries.into_iter().filter(|(id, fields)| wanted(*id, fields));
        let mut entries: Vec<Entry> = found.map(entry).collect();
        entries.sort_by(|a, b| (&a.fields.start, a.id).cmp(&(&b.fields.start, b.id)));
        Ok(entries)
    }

    pub(crate) async fn amend(&self, edit: impl Fn(&mut Plan)) -> Result<(), Failure> {
        let updated = state::update(self.store, &[CALENDAR], "Change the plan", |files| {
            let mut plan = Plan::parse(files)?;
            plan.entries.retain(|_, fields| self.today.days_since(fields.last_day()) <= DAYS_KEPT);
            edit(&mut plan);
            let bytes = serde_json::to_vec_pretty(&Plan { format: FORMAT, ..plan })?;
            Ok((state::one_file(CALENDAR, bytes), ()))
        });
        updated.await.map(drop)
    }
}

#[async_trait]
impl Calendar for Own<'_> {
    fn name(&self) -> &'static str {
        NAME
    }

    async fn entries(&self, window: Window, category: Option<&str>) -> Result<Vec<Entry>> {
        self.list(|_, fields| {
            let is_it = |one: &str| one.trim().eq_ignore_ascii_case(fields.category.as_str());
            window.contains(fields.date()) && category.is_none_or(|it| it.split(',').any(is_it))
        })
        .await
    }

    async fn entries_with(&self, ids: &[i64]) -> Result<Vec<Entry>> {
        if ids.is_empty() { Ok(Vec::new()) } else { self.list(|id, _| ids.contains(&id)).await }
    }

    async fn put(&self, entries: &[(&Fields, Option<&Entry>)], _: &str) -> Result<()> {
        let edit = |plan: &mut Plan| {
            for (new, before) in entries {
                // Sent twice, it is still one entry.
                let is_named =
                    |old: &Fields| new.external_id.is_some() && old.external_id == new.external_id;
                let named = plan.entries.iter().find(|(_, old)| is_named(old)).map(|(id, _)| *id);
                let id = before.map(|entry| entry.id).or(named).unwrap_or(plan.last_id + 1);
                plan.last_id = plan.last_id.max(id);
                let fields = plan.entries.get(&id).map_or((*new).clone(), |old| new.over(old));
                plan.entries.insert(id, fields);
            }
        };
        self.amend(edit).await.map_err(CalendarError::Store)
    }

    async fn update(&self, entry: &Entry, to: &Fields) -> Result<()> {
        let edit = |plan: &mut Plan| {
            plan.entries.entry(entry.id).and_modify(|fields| fields.clone_from(to));
        };
        self.amend(edit).await.map_err(CalendarError::Store)
    }

    async fn delete(&self, entry: &Entry) -> Result<()> {
        self.amend(|plan| drop(plan.entries.remove(&entry.id))).await.map_err(CalendarError::Store)
    }

    /// They are read here, each time the entry is.
    async fn reread_steps(&self, _: &Entry) -> Result<()> {
        Ok(())
    }
}

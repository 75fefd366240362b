//! feedzone's own calendar at Google or Outlook. Only the events that it made there are seen.

use std::collections::BTreeMap;

use async_trait::async_trait;
use chrono::NaiveDate;
use feedzone_model::{DateExt, Entry, Event, Fields, Profile, Window};
use feedzone_services::ServiceError;
use feedzone_services::external_calendar::{
    Appointment, ExternalCalendar, Handle, IdempotencyKeys, TAG_LIMIT,
};
use feedzone_store::ContentId;
use tokio::sync::Mutex;

use super::wording::{self, Steps};
use super::{Calendar, CalendarError, Result, events};
use crate::settings::Service;

/// How far from today an id is looked for. Outlook lists at most five years at once.
const DAYS_BACK: i64 = 400;
const DAYS_AHEAD: i64 = 1400;

pub(crate) struct Outside<'a> {
    external: Box<dyn ExternalCalendar + 'a>,
    service: Service,
    /// The service's id of the calendar.
    pub(crate) id: String,
    profile: Profile,
    today: NaiveDate,
    /// Of the entries that this run has listed.
    handles: Mutex<BTreeMap<i64, Handle>>,
}

fn hash(text: &str) -> String {
    ContentId::of(text.as_bytes()).to_string()
}

/// Commands and documents know an event by a number. This one lasts as long as the event, and is
/// small enough for any reader of JSON.
fn number(handle: &Handle) -> i64 {
    i64::from_str_radix(&format!("{:.11}", hash(&handle.id)), 16).unwrap_or_default()
}

impl<'a> Outside<'a> {
    pub(super) fn new(
        external: Box<dyn ExternalCalendar + 'a>,
        (service, id): (Service, String),
        profile: Profile,
        today: NaiveDate,
    ) -> Self {
        Self { external, service, id, profile, today, handles: Mutex::default() }
    }

    /// What is planned in the window, with time, load and steps worked out from each text.
    pub(crate) async fn events(&self, window: Window) -> Result<Vec<Event>> {
        Ok(self.list(window).await?.into_iter().map(events::event).collect())
    }

    async fn list(&self, window: Window) -> Result<Vec<(i64, Fields, Steps)>> {
        let listed =
            self.external.list(&self.id, window).await.map_err(|error| self.failed(error))?;
        let (mut handles, mut found) = (self.handles.lock().await, Vec::new());
        for (handle, appointment) in listed {
            let id = number(&handle);
            let read = wording::fields(appointment, &self.profile);
            if let Some((fields, steps)) = read.filter(|(it, _)| window.contains(it.date())) {
                handles.insert(id, handle);
                found.push((id, fields, steps));
            }
        }
        found.sort_by(|a, b| (&a.1.start, a.0).cmp(&(&b.1.start, b.0)));
        // An event that moves while the pages are read can be on two of them.
        found.dedup_by_key(|(id, ..)| *id);
        Ok(found)
    }

    /// `None` if the entry is gone.
    async fn handle(&self, entry: &Entry) -> Result<Option<Handle>> {
        if !self.handles.lock().await.contains_key(&entry.id) {
            self.entries_with(&[entry.id]).await?;
        }
        Ok(self.handles.lock().await.get(&entry.id).cloned())
    }

    fn appointment(&self, fields: &Fields) -> Result<Appointment> {
        let made = wording::appointment(fields, &self.profile).ok();
        made.filter(|it| it.tag.chars().count() <= TAG_LIMIT).ok_or_else(|| {
            self.failed(ServiceError::NotSent {
                cause: "the entry's `external_id` or `color` is too long".to_owned(),
                remedy: "Shorten it.".to_owned(),
            })
        })
    }

    fn failed(&self, error: ServiceError) -> CalendarError {
        CalendarError::Outside(self.service, error)
    }
}

#[async_trait]
impl Calendar for Outside<'_> {
    fn name(&self) -> &'static str {
        self.service.name()
    }

    async fn entries(&self, window: Window, category: Option<&str>) -> Result<Vec<Entry>> {
        let is_wanted = |fields: &Fields| {
            let is_it = |one: &str| one.trim().eq_ignore_ascii_case(fields.category.as_str());
            category.is_none_or(|wanted| wanted.split(',').any(is_it))
        };
        let entry = |(id, fields, steps): (i64, Fields, Steps)| Entry {
            id,
            fields,
            has_steps: steps.is_some(),
            completed: false,
            attachments: 0,
            device_errors: Vec::new(),
        };
        let listed = self.list(window).await?.into_iter();
        Ok(listed.filter(|(_, fields, _)| is_wanted(fields)).map(entry).collect())
    }

    async fn entries_with(&self, ids: &[i64]) -> Result<Vec<Entry>> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let window = Window::new(self.today.plus(-DAYS_BACK), self.today.plus(DAYS_AHEAD));
        let mut entries = self.entries(window, None).await?;
        entries.retain(|entry| ids.contains(&entry.id));
        Ok(entries)
    }

    async fn put(&self, entries: &[(&Fields, Option<&Entry>)], write: &str) -> Result<()> {
        for (fields, before) in entries {
            if let Some(before) = before {
                self.update(before, &fields.over(&before.fields)).await?;
                continue;
            }
            let name = fields.external_id.as_deref().unwrap_or_default();
            let keys =
                IdempotencyKeys { stable: hash(name), per_write: hash(&format!("{write} {name}")) };
            let made = self.external.create(&self.id, &keys, &self.appointment(fields)?).await;
            made.map_err(|error| self.failed(error))?;
        }
        Ok(())
    }

    async fn update(&self, entry: &Entry, to: &Fields) -> Result<()> {
        let gone = || self.failed(ServiceError::Status { status: 404, code: String::new() });
        let handle = self.handle(entry).await?.ok_or_else(gone)?;
        let written = self.external.rewrite(&self.id, &handle, &self.appointment(to)?).await;
        written.map_err(|error| self.failed(error))
    }

    async fn delete(&self, entry: &Entry) -> Result<()> {
        let Some(handle) = self.handle(entry).await? else { return Ok(()) };
        match self.external.remove(&self.id, &handle).await {
            Err(error) if !error.is_gone() => Err(self.failed(error)),
            _ => Ok(()),
        }
    }

    /// They are read here, each time the entry is.
    async fn reread_steps(&self, _: &Entry) -> Result<()> {
        Ok(())
    }
}

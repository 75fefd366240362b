//! The calendar that holds the plan: Intervals.icu's, Google's or Outlook's, behind one trait.

pub(crate) mod edit;
mod error;
mod events;
mod outside;
pub(crate) mod own;
pub(crate) mod wording;

use async_trait::async_trait;
use feedzone_model::{Entry, Fields, Profile, Timezone, Window};
use feedzone_services::external_calendar::ExternalCalendar;
use feedzone_services::google::GoogleCalendar;
use feedzone_services::intervals::Intervals;
use feedzone_services::outlook::OutlookCalendar;
use feedzone_store::Store;
use futures_util::future::try_join_all;

use super::accounts;
use crate::settings::{CalendarChoice, Service, SettingsFile};
use crate::state::accounts::Accounts;
use crate::{Failure, Job};
pub(crate) use error::CalendarError;
pub(crate) use events::event;
pub(crate) use outside::Outside;

pub(crate) const INTERVALS: &str = "Intervals.icu";

type Result<T, E = CalendarError> = std::result::Result<T, E>;

/// A write is sent once: its caller reads back.
#[async_trait]
pub(crate) trait Calendar: Send + Sync {
    fn name(&self) -> &'static str;

    /// The entries that start in the window, by start and then id.
    async fn entries(&self, window: Window, category: Option<&str>) -> Result<Vec<Entry>>;

    /// Those of them that exist.
    async fn entries_with(&self, ids: &[i64]) -> Result<Vec<Entry>>;

    /// Makes each entry, or writes over the one that is given beside it. `write` names the write
    /// that this is part of, whichever run sends it.
    async fn put(&self, entries: &[(&Fields, Option<&Entry>)], write: &str) -> Result<()>;

    async fn update(&self, entry: &Entry, to: &Fields) -> Result<()>;

    /// An entry that is gone already counts as deleted.
    async fn delete(&self, entry: &Entry) -> Result<()>;

    /// Has the steps read from the entry's text once more.
    async fn reread_steps(&self, entry: &Entry) -> Result<()>;
}

/// The service that holds the plan, unless that is Intervals.icu. Without the setting it is
/// Intervals.icu where there is a key, since only that reaches a watch, and else what is connected.
pub(crate) fn chosen(job: &Job, file: &SettingsFile, accounts: &Accounts) -> Option<Service> {
    match file.calendar {
        Some(CalendarChoice::Intervals) => None,
        Some(CalendarChoice::Google) => Some(Service::Google),
        Some(CalendarChoice::Outlook) => Some(Service::Outlook),
        None if job.sources.has_intervals_key() => None,
        None => [Service::Google, Service::Outlook]
            .into_iter()
            .find(|service| accounts.connected(*service).is_some_and(|it| it.calendar.is_some())),
    }
}

/// The athlete's account at Google or Outlook. This makes no request.
pub(crate) fn external_calendar<'a>(
    (job, store): (&'a Job, &'a dyn Store),
    accounts: &Accounts,
    service: Service,
    timezone: &Timezone,
) -> Result<Box<dyn ExternalCalendar + 'a>, Failure> {
    let (api, timezone) = (accounts::api(job, store, accounts, service)?, timezone.clone());
    Ok(match service {
        Service::Google => Box::new(GoogleCalendar { api, timezone }),
        _ => Box::new(OutlookCalendar { api, timezone }),
    })
}

/// feedzone's calendar at Google or Outlook. This makes no request.
pub(crate) fn outside<'a>(
    place: (&'a Job, &'a dyn Store),
    accounts: &Accounts,
    service: Service,
    (profile, timezone): (&Profile, &Timezone),
) -> Result<Outside<'a>, Failure> {
    let id = accounts.connected(service).and_then(|account| account.calendar.clone()).ok_or_else(
        || {
            Failure::settings(
                format!("The plan is to be kept at {service}, but no calendar is connected there"),
                format!(
                    "{} Or change `calendar` in {}.",
                    service.how_to_connect(),
                    SettingsFile::NAME
                ),
            )
        },
    )?;
    let (external, today) =
        (external_calendar(place, accounts, service, timezone)?, timezone.date(place.0.now));
    Ok(Outside::new(external, (service, id), profile.clone(), today))
}

#[async_trait]
impl Calendar for Intervals {
    fn name(&self) -> &'static str {
        INTERVALS
    }

    async fn entries(&self, window: Window, category: Option<&str>) -> Result<Vec<Entry>> {
        Ok(Intervals::entries(self, window, category).await?)
    }

    async fn entries_with(&self, ids: &[i64]) -> Result<Vec<Entry>> {
        let reads: Vec<_> = ids.iter().map(|id| self.entry(*id)).collect();
        Ok(try_join_all(reads).await?.into_iter().flatten().collect())
    }

    async fn put(&self, entries: &[(&Fields, Option<&Entry>)], _: &str) -> Result<()> {
        Ok(self.put_entries(entries).await?)
    }

    async fn update(&self, entry: &Entry, to: &Fields) -> Result<()> {
        Ok(self.update_entry(entry.id, &entry.fields, to).await?)
    }

    async fn delete(&self, entry: &Entry) -> Result<()> {
        Ok(self.delete_entry(entry.id).await?)
    }

    async fn reread_steps(&self, entry: &Entry) -> Result<()> {
        Ok(self.resend_description(entry.id, entry.fields.description()).await?)
    }
}

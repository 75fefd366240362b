//! Where a write goes.

use feedzone_model::{Profile, Timezone};
use feedzone_services::intervals::Intervals;
use feedzone_store::Store;

use super::session::unread;
use crate::settings::{Service, Settings, SettingsFile};
use crate::sources::calendars::{self, Calendar, CalendarError, own};
use crate::state::accounts::Accounts;
use crate::state::contents::StoreContents;
use crate::state::paths;
use crate::{Failure, Job};

pub(super) struct Target<'a> {
    pub(super) calendar: Box<dyn Calendar + 'a>,
    intervals: Option<Intervals>,
}

/// Whose calendar it is.
pub(super) struct Holder {
    pub(super) profile: Profile,
    pub(super) timezone: Timezone,
    /// Tells this calendar from any other, so that no receipt is undone on the wrong one.
    pub(super) id: String,
}

/// Fails, before any store is touched, if there can be no calendar at all.
pub(super) fn check(job: &Job) -> Result<(), Failure> {
    let has_app = [Service::Google, Service::Outlook].into_iter().any(|it| job.sources.has_app(it));
    // A store can keep the plan itself.
    if has_app || (!job.sources.has_intervals_key() && job.sources.names_a_store()?) {
        return Ok(());
    }
    job.sources.intervals_key().map(drop)
}

impl<'a> Target<'a> {
    pub(super) async fn open(
        (job, store): (&'a Job, &'a dyn Store),
        accounts: &Accounts,
        (file, settings): (&SettingsFile, &Settings),
    ) -> Result<(Self, Holder), Failure> {
        let Some(service) = calendars::chosen(job, file, accounts) else {
            if !job.sources.has_intervals_key()
                && file.calendar.is_none()
                && crate::sources::intervals::client(
                    job,
                    &StoreContents::read(job, store, paths::LATEST).await?,
                )?
                .is_none()
            {
                let timezone = settings.timezone.clone().unwrap_or(Timezone::UTC);
                let (profile, today) = (settings.own_profile.clone(), timezone.date(job.now));
                let calendar = Box::new(own::Own { store, profile: profile.clone(), today });
                let holder = Holder { profile, timezone, id: own::NAME.to_owned() };
                return Ok((Self { calendar, intervals: None }, holder));
            }
            let intervals = job.intervals()?;
            let holder = Holder::at(&intervals, settings).await?;
            crate::state::owner::check_profile(store, file, &holder.profile, &holder.id).await?;
            return Ok((
                Self { calendar: Box::new(intervals.clone()), intervals: Some(intervals) },
                holder,
            ));
        };
        let intervals = job.sources.has_intervals_key().then(|| job.intervals()).transpose()?;
        let holder = match &intervals {
            Some(intervals) => Holder::at(intervals, settings).await?,
            None => Holder::of(settings)?,
        };
        if intervals.is_some() {
            crate::state::owner::check_profile(store, file, &holder.profile, &holder.id).await?;
        }
        let calendar = calendars::outside(
            (job, store),
            accounts,
            service,
            (&holder.profile, &holder.timezone),
        )?;
        let holder = Holder { id: format!("{} {}", holder.id, calendar.id), ..holder };
        Ok((Self { calendar: Box::new(calendar), intervals }, holder))
    }

    /// For thresholds, wellness and activities, which no other calendar has.
    pub(super) fn intervals(&self) -> Result<&Intervals, CalendarError> {
        self.intervals.as_ref().ok_or(CalendarError::NeedsIntervals)
    }
}

impl Holder {
    async fn at(intervals: &Intervals, settings: &Settings) -> Result<Self, Failure> {
        let (profile, id) =
            intervals.profile_and_id().await.map_err(|error| unread(error.into()))?;
        let timezone =
            settings.timezone.clone().or_else(|| Timezone::named(profile.timezone.as_deref()?));
        Ok(Self { profile, timezone: timezone.unwrap_or(Timezone::UTC), id })
    }

    fn of(settings: &Settings) -> Result<Self, Failure> {
        let timezone = settings.timezone.clone().ok_or_else(|| {
            Failure::settings(
                "Without Intervals.icu, feedzone does not know your time zone",
                format!("Put it in {}, as in timezone = \"Europe/Paris\".", SettingsFile::NAME),
            )
        })?;
        Ok(Self { profile: settings.own_profile.clone(), timezone, id: String::new() })
    }
}

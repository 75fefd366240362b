//! The main job: fetch what is new, work out the documents, publish what changed.

mod alarm;
mod connected;
mod details;
mod extras;
mod fetch;
mod former_members;
mod garmin;
mod hidden;
mod lists;
mod memory;
mod outputs;
mod plan_files;
mod publish;
mod record;
mod report;
mod staleness;
pub(crate) mod starter_files;
mod templates;
mod weather;

use std::time::Duration;

use chrono::{DateTime, NaiveDate, Utc};
use feedzone_analysis::StaleSource;
use feedzone_model::Timezone;
use feedzone_render::summary::Summary;
use feedzone_services::intervals::Intervals;
use feedzone_store::{Lock, Store};

use crate::settings::{Member, Settings, StoreAddress};
use crate::sharing::{Mirror, drive};
use crate::sources::imports::inbox;
use crate::sources::intervals;
use crate::state::contents::StoreContents;
use crate::state::paths::{
    self, FTP_HISTORY, HISTORY, INTERVALS, LATEST, PROGRESSION, ROUTES, SAVED_WORKOUTS,
};
use crate::state::{LOCK_TIMEOUT, State, owner};
use crate::{Failure, Job};
pub use plan_files::schemas;
pub use report::AthleteOutcome;
pub use report::AthleteResult;
pub use report::Facts;

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Another name for `latest.json`, which is then left alone.
    pub latest_name: Option<String>,
    /// Do the daily full refresh now.
    pub full_refresh: bool,
    pub refresh_saved_workouts: bool,
    /// Give way at once, and without failing, to a run that is at work on the same folder.
    pub skip_if_busy: bool,
    /// The athlete is made up, and must not share a store with a real one.
    pub demo: bool,
    /// A schedule started it. On GitHub, the event says so.
    pub scheduled: bool,
    /// In a club, only these athletes.
    pub athletes: Option<Vec<String>>,
}

#[derive(Debug)]
pub struct Report {
    /// The store, as its owner knows it.
    pub location: String,
    pub outcome: Outcome,
}

#[derive(Debug)]
pub enum Outcome {
    Published(Box<Published>),
    /// The files already say all that is known. Some of that may be `stale`.
    NothingNew {
        published_at: DateTime<Utc>,
        stale: Vec<StaleSource>,
    },
    /// A run that started later has published meanwhile.
    Overtaken,
    /// Another run is at work, and `skip_if_busy` was set.
    Busy,
    /// The store is a club's.
    Club(Vec<AthleteResult>),
}

#[derive(Debug)]
pub struct Published {
    pub summary: Summary,
    /// The files for readers, without state.
    pub files: Vec<String>,
    pub today: NaiveDate,
    /// The brief's address, if this sync replaced the gist.
    pub new_address: Option<String>,
}

/// What the steps of one sync share.
struct Run<'a> {
    job: &'a Job,
    request: &'a Request,
    store: &'a dyn Store,
    /// `None` for an athlete without Intervals.icu.
    intervals: Option<Intervals>,
    settings: Settings,
    /// The store's web address, if it is a repository.
    repository_url: Option<String>,
}

/// How a sync goes on once it has tried to lock the store.
pub(crate) enum Start {
    /// Another run is at work, and `skip_if_busy` was set.
    Busy,
    Club {
        members: Vec<Member>,
        lock: Lock,
    },
    Athlete(Box<Locked>),
}

/// One athlete's store, locked, read and found fit to publish to.
pub(crate) struct Locked {
    pub(crate) lock: Lock,
    pub(crate) stored: StoreContents,
    pub(crate) settings: Settings,
    intervals: Option<Intervals>,
}

/// Fails on settings that are wrong whatever the store holds, before anything is touched.
pub(crate) async fn open_store(job: &Job, request: &Request) -> Result<Box<dyn Store>, Failure> {
    let has_key = job.sources.has_intervals_key() || job.sources.has_a_members_key();
    if !job.sources.has_a_members_key() && (has_key || !job.sources.names_a_store()?) {
        job.sources
            .intervals_key()
            .map_err(|key| if has_key { key } else { intervals::no_source(key) })?;
    }
    request.check()?;
    let store = job.store()?;
    // Locking would leave a lock file in a folder that has no source.
    if !has_key && matches!(job.sources.store()?, StoreAddress::Folder(_)) {
        intervals::client(
            job,
            &StoreContents::read(job, store.as_ref(), request.latest_name()).await?,
        )?;
    }
    Ok(store)
}

/// Locks and reads the store, and imports what waits in its inbox.
pub(crate) async fn start(
    job: &Job,
    request: &Request,
    store: &dyn Store,
) -> Result<Start, Failure> {
    job.show("Reading the store");
    let timeout = if request.skip_if_busy { Duration::ZERO } else { LOCK_TIMEOUT };
    let lock = match store.lock(timeout).await? {
        Some(lock) => lock,
        None if request.skip_if_busy => return Ok(Start::Busy),
        None => {
            return Err(Failure::run(
                format!("Another run is still at work on {}", store.location()),
                "Let it finish. With --lockfile, a run gives way without failing.",
            ));
        }
    };
    let mut stored = StoreContents::read(job, store, request.latest_name()).await?;
    Box::pin(former_members::withdraw_all(job, store, &stored)).await;
    if !stored.settings.athletes.is_empty() && job.member.is_none() {
        if stored.public {
            return Err(Failure::settings(
                format!("{} is public, so nothing was written", store.location()),
                "Make the repository private. For a club, allow_public does not apply.",
            ));
        }
        return Ok(Start::Club { members: stored.settings.athletes, lock });
    }
    let settings = job.sources.settings(&stored.settings)?;
    let intervals = intervals::client(job, &stored)?;
    stored.admit(store, request.demo, &settings).await?;
    owner::check_key(job, store, &stored).await?;
    stored.warn_of_unread_ftp_entries();
    if !request.demo && inbox::empty(job, store, &stored).await {
        stored = StoreContents::read(job, store, request.latest_name()).await?;
    }
    Ok(Start::Athlete(Box::new(Locked { lock, stored, settings, intervals })))
}

impl Locked {
    /// Fetches what is new and publishes it. `last_change` words the newest calendar write for the
    /// brief, and is called only if there is something to publish.
    pub(crate) async fn publish(
        &mut self,
        job: &Job,
        request: &Request,
        store: &dyn Store,
        last_change: impl AsyncFnOnce(&Timezone) -> Result<Option<String>, Failure>,
    ) -> Result<Outcome, Failure> {
        let Self { stored, settings, intervals, .. } = self;
        let has_switched = stored.state.without_intervals != intervals.is_none();
        let request =
            &Request { full_refresh: request.full_refresh || has_switched, ..request.clone() };
        // Requests by issue are for a repository of one athlete.
        let repository_url = job
            .repository()?
            .filter(|_| job.member.is_none())
            .map(|name| job.sources.web_address(&name))
            .transpose()?;
        let (intervals, settings) = (intervals.clone(), settings.clone());
        let run = Run { job, request, store, intervals, settings, repository_url };
        let gists = job.gists()?;

        let (mut mirror, glance, open_issues) = tokio::join!(
            Mirror::open(job, gists, stored),
            Box::pin(fetch::glance(&run, stored)),
            alarm::open_issues(&run, stored),
        );
        // The files list the gist's addresses.
        let new_addresses = !mirror.is_as_in(&stored.state) || mirror.is_missing();
        let fetched = match glance {
            Ok(glance) if glance.is_quiet && !new_addresses => Ok(None),
            Ok(glance) => fetch::news(&run, stored, glance).await.map(Some),
            Err(failure) => Err(failure),
        };
        let outcome = match fetched {
            Ok(Some((athlete, mut fetched))) => {
                if stored.listed.contains_key(paths::RECEIPTS) && !stored.public {
                    fetched.last_change = last_change(&fetched.timezone).await?;
                }
                publish::publish(&run, stored, (athlete, &fetched), &mut mirror).await?
            }
            Ok(None) => Outcome::nothing_new(&stored.state),
            Err(failure) => {
                alarm::after_failure(&run, stored, &failure).await;
                return Err(failure);
            }
        };
        // With or without news, so that what an earlier run left undone is done now.
        if !matches!(outcome, Outcome::Overtaken) {
            let ((), standing) = tokio::join!(
                mirror.update(store, &stored.state.shared),
                alarm::update_standing_issue(&run, stored, open_issues.as_deref()),
            );
            drive::reconcile((job, store), &stored.accounts, drive::wanted(stored)).await;
            alarm::after_sync(&run, stored, &mirror, (standing, open_issues)).await;
        }
        Ok(outcome)
    }
}

impl Outcome {
    fn nothing_new(state: &State) -> Self {
        Self::NothingNew {
            published_at: state.published_at.unwrap_or_default(),
            stale: state.stale.clone(),
        }
    }
}

impl Request {
    fn latest_name(&self) -> &str {
        self.latest_name.as_deref().unwrap_or(LATEST)
    }

    fn check(&self) -> Result<(), Failure> {
        let name = self.latest_name();
        let taken = [
            HISTORY,
            INTERVALS,
            ROUTES,
            FTP_HISTORY,
            SAVED_WORKOUTS,
            PROGRESSION,
            feedzone_render::readme::BRIEF,
            feedzone_render::ics::PLAN,
            feedzone_render::reports::FOLDER,
            paths::README,
            crate::settings::SettingsFile::NAME,
        ];
        if name.starts_with('.') || taken.iter().any(|taken| taken.eq_ignore_ascii_case(name)) {
            return Err(Failure::settings(
                format!("--output cannot be {name}: that name is taken by another file"),
                "Choose another name, such as latest.json. To refresh the history, add --generate-history.",
            ));
        }
        Ok(())
    }
}

impl Run<'_> {
    /// The time zone from the settings, or else the one with this name.
    fn timezone(&self, name: Option<&str>) -> Option<Timezone> {
        self.settings.timezone.clone().or_else(|| Timezone::named(name?))
    }
}

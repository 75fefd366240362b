//! The main job: fetch what is new, work out the documents, publish what changed.

mod alarm;
mod cache;
mod details;
mod edition;
mod extras;
mod fetch;
pub(crate) mod furnish;
mod imported;
mod linked;
mod lists;
mod memory;
pub(crate) mod old_workflow;
pub(crate) mod owner;
mod publish;
mod record;
mod report;
mod snapshot;
pub(crate) mod source;
mod staleness;
pub(crate) mod stored;
mod templates;
mod weather;

use std::time::Duration;

use chrono::{DateTime, NaiveDate, Utc};
use feedzone_analysis::StaleSource;
use feedzone_model::Timezone;
use feedzone_render::summary::Summary;
use feedzone_services::intervals::Intervals;
use feedzone_store::Store;

use crate::coach::unattended::Due;
use crate::imports::inbox;
use crate::settings::{Settings, StoreAddress};
use crate::sharing::Mirror;
use crate::{Failure, Job, club, write};
pub use report::Facts;
pub(crate) use snapshot::Snapshot;
use stored::Stored;

pub(crate) const LATEST: &str = "latest.json";
const HISTORY: &str = "history.json";
const INTERVALS: &str = "intervals.json";
const ROUTES: &str = "routes.json";
const PROGRESSION: &str = "progression.json";
const FTP_HISTORY: &str = "ftp_history.json";
const SAVED_WORKOUTS: &str = "saved_workouts.json";

/// Longer than a run takes to give up on a service that never answers.
pub(crate) const PATIENCE: Duration = Duration::from_secs(240);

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
    Club(Vec<club::Turn>),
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
    /// `None` for an athlete who does without.
    intervals: Option<Intervals>,
    settings: Settings,
    /// If the store is a repository.
    repository_url: Option<String>,
}

/// Brings the files up to date, then lets the coach do what is due.
pub async fn sync(job: &Job, request: &Request) -> Result<Report, Failure> {
    let (report, due) = refresh(job, request).await?;
    Box::pin(due.carry_out(job)).await;
    Ok(report)
}

/// The sync alone.
pub(crate) async fn refresh(job: &Job, request: &Request) -> Result<(Report, Due), Failure> {
    // Settings that are wrong whatever the store holds fail before anything is touched.
    let has_key = job.sources.has_intervals_key() || job.sources.has_a_members_key();
    if !job.sources.has_a_members_key() && (has_key || !job.sources.names_a_store()?) {
        job.sources.intervals_key().map_err(|key| if has_key { key } else { source::none(key) })?;
    }
    request.check()?;
    let store = job.store()?;
    // Taking the turn would leave a lock in a folder that has no source.
    if !has_key && matches!(job.sources.store()?, StoreAddress::Folder(_)) {
        source::intervals(job, &Stored::read(store.as_ref(), request.latest_name()).await?)?;
    }
    let (outcome, due) = sync_store(job, request, store.as_ref()).await?;
    Ok((Report { location: store.location(), outcome }, due))
}

async fn sync_store(
    job: &Job,
    request: &Request,
    store: &dyn Store,
) -> Result<(Outcome, Due), Failure> {
    job.show("Reading the store");
    let patience = if request.skip_if_busy { Duration::ZERO } else { PATIENCE };
    let turn = match store.take_turn(patience).await? {
        Some(turn) => turn,
        None if request.skip_if_busy => return Ok((Outcome::Busy, Due::default())),
        None => {
            return Err(Failure::run(
                format!("Another run is still at work on {}", store.location()),
                "Let it finish. With --lockfile, a run gives way without failing.",
            ));
        }
    };
    let mut stored = Stored::read(store, request.latest_name()).await?;
    if !stored.settings.athletes.is_empty() && job.member.is_none() {
        return Ok((sync_club(job, request, store, &stored).await?, Due::default()));
    }
    let settings = job.sources.settings(&stored.settings)?;
    let intervals = source::intervals(job, &stored)?;
    stored.admit(store, request, &settings).await?;
    owner::check_key(job, store, &stored).await?;
    stored.warn_of_unread_ftp_entries();
    if !request.demo && inbox::empty(job, store, &stored).await {
        stored = Stored::read(store, request.latest_name()).await?;
    }
    let finished_a_write =
        stored.listed.contains_key(write::INTENT) && write::finish_open(job, store, &turn).await?;
    if [write::INTENT, write::REPLIES].iter().any(|path| stored.listed.contains_key(*path)) {
        Box::pin(write::post_receipts(job, store)).await;
    }
    let has_switched = stored.state.without_intervals != intervals.is_none();
    let full_refresh = request.full_refresh || finished_a_write || has_switched;
    let request = &Request { full_refresh, ..request.clone() };
    // Requests by issue are for a repository of one athlete.
    let repository_url = job
        .repository()?
        .filter(|_| job.member.is_none())
        .map(|name| job.sources.web_address(&name))
        .transpose()?;
    let run = Run { job, request, store, intervals, settings, repository_url };

    let mut mirror = Mirror::open(job, job.gists()?, &stored).await;
    let new_addresses = !mirror.is_as_in(&stored.state) || mirror.is_missing();
    let outcome = match fetch::news(&run, &stored, new_addresses).await {
        Ok(Some(fetched)) => publish::publish(&run, &mut stored, &fetched, &mut mirror).await?,
        Ok(None) => stored.nothing_new(),
        Err(failure) => {
            alarm::after_failure(&run, &stored, &failure).await;
            return Err(failure);
        }
    };
    // With or without news, so that what an earlier run left undone is done now.
    if !matches!(outcome, Outcome::Overtaken) {
        mirror.update(store, &stored.state.shared).await;
        crate::drive::reconcile((job, store), &stored.accounts, crate::drive::wanted(&stored))
            .await;
        alarm::after_sync(&run, &stored, &mirror).await;
    }
    let due = match outcome {
        Outcome::Overtaken => Due::default(),
        _ => {
            Due::of(job, &stored, run.settings.coach.runs, matches!(outcome, Outcome::Published(_)))
        }
    };
    Ok((outcome, due.after_finishing(finished_a_write)))
}

async fn sync_club(
    job: &Job,
    request: &Request,
    store: &dyn Store,
    stored: &Stored,
) -> Result<Outcome, Failure> {
    if stored.public {
        return Err(Failure::settings(
            format!("{} is public, so nothing was written", store.location()),
            "Make the repository private. For a club, allow_public does not apply.",
        ));
    }
    club::sync_all(job, request, store, &stored.settings.athletes).await.map(Outcome::Club)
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
            furnish::README,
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
    /// The setting, else the named zone.
    fn timezone(&self, name: Option<&str>) -> Option<Timezone> {
        self.settings.timezone.clone().or_else(|| Timezone::named(name?))
    }
}

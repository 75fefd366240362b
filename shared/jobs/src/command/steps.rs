//! The steps that commands share: finish an open write, sync, remember what the sync has brought
//! about, and let the coach do what is due.

use feedzone_model::Timezone;

use super::club;
use super::unattended::{self, Due};
use crate::state::paths;
use crate::sync::{self, Outcome, Report, Request, Start};
use crate::write::{self, Aftermath};
use crate::{Failure, Job};

/// The sync that a command has made necessary.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FollowUp {
    /// The coach then does what is due.
    WakingCoach,
    FilesOnly,
}

pub(super) struct Steps<'a> {
    pub(super) job: &'a Job,
    pub(super) aftermath: Aftermath,
    /// A language model may have used up the services' time, so later syncs start theirs anew.
    pub(super) has_waited: bool,
    /// The next command of the coach's need not sync first.
    pub(super) is_fresh: bool,
    /// The athlete has just turned the loop on, so it does not wait for the night's data.
    pub(super) is_eager: bool,
    /// The caller sends the loop's messages itself, after its own reply.
    pub(super) holds_messages: bool,
    /// The last [`Self::coach_if_due`] changed the calendar.
    pub(super) loop_wrote: bool,
    has_asked_wearables: bool,
    follow_up: Option<FollowUp>,
    due: Option<Due>,
    /// That of the last sync that followed a write.
    followed: Option<Report>,
}

/// What a sync came to.
pub(super) struct Synced {
    pub(super) report: Report,
    /// It finished a write that an earlier run left open.
    pub(super) finished_a_write: bool,
    due: Due,
    /// Why the coach's log lacks what this sync should have added to it.
    pub(super) not_remembered: Option<Failure>,
}

impl<'a> Steps<'a> {
    pub(super) fn new(job: &'a Job) -> Self {
        Self {
            job,
            aftermath: Aftermath::default(),
            has_waited: false,
            is_fresh: false,
            is_eager: false,
            holds_messages: false,
            loop_wrote: false,
            has_asked_wearables: false,
            follow_up: None,
            due: None,
            followed: None,
        }
    }

    /// Syncs, adds approved plans and WHOOP's band to the coach's log, and publishes those too.
    pub(super) async fn sync(&mut self, request: &Request) -> Result<Synced, Failure> {
        let renewed = self.has_waited.then(|| self.job.renewed());
        let job = renewed.as_ref().unwrap_or(self.job);
        let mut synced = Box::pin(sync_once(job, request)).await?;
        let asks_wearables = !std::mem::replace(&mut self.has_asked_wearables, true);
        let remembering = async {
            if synced.due.remember(job, asks_wearables).await? {
                let latest_name = request.latest_name.clone();
                let again =
                    Request { latest_name, scheduled: request.scheduled, ..Request::default() };
                synced.report.follow_with(sync_once(job, &again).await?.report);
            }
            Ok(())
        };
        synced.not_remembered = Box::pin(remembering).await.err();
        Ok(synced)
    }

    /// After this sync, [`Self::coach_if_due`] has something to go by.
    pub(super) async fn sync_and_wake_coach(
        &mut self,
        request: &Request,
    ) -> Result<Report, Failure> {
        let Synced { report, mut due, not_remembered, .. } = self.sync(request).await?;
        if let Some(failure) = not_remembered {
            unattended::warn(&failure);
            due = due.messages_only();
        }
        self.due = Some(due);
        Ok(report)
    }

    pub(super) fn sync_afterwards(&mut self, follow_up: FollowUp) {
        self.follow_up = Some(follow_up);
    }

    /// Gives a warning if it fails: what was written stands.
    pub(super) async fn sync_if_written(&mut self) -> Option<String> {
        let wrote = self.aftermath.wrote && self.job.sources.names_a_store() == Ok(true);
        let follow_up = self.follow_up.take().or(wrote.then_some(FollowUp::WakingCoach))?;
        let mut synced = self.follow(follow_up).await;
        // The run that published first may have fetched before the write.
        if matches!(synced, Ok(Report { outcome: Outcome::Overtaken, .. })) {
            synced = self.follow(follow_up).await;
        }
        let failure = synced.map(|report| self.followed = Some(report)).err()?;
        Some(format!("The sync after the write failed, so the files do not show it yet: {failure}"))
    }

    async fn follow(&mut self, follow_up: FollowUp) -> Result<Report, Failure> {
        let full_refresh = self.aftermath.needs_full_refresh;
        let request = &Request { full_refresh, ..Request::default() };
        if follow_up == FollowUp::WakingCoach {
            return self.sync_and_wake_coach(request).await;
        }
        let Synced { report, not_remembered, .. } = self.sync(request).await?;
        not_remembered.map_or(Ok(report), Err)
    }

    /// Never fails: the sync has done its own work, and the next one tries again. Gives the report of
    /// its own last sync, which outdates any earlier one.
    pub(super) async fn coach_if_due(&mut self) -> Option<Report> {
        self.loop_wrote = false;
        let due = self.due.take()?;
        let Self { is_eager, holds_messages, .. } = *self;
        let mut steps =
            Self { has_asked_wearables: true, is_eager, holds_messages, ..Self::new(self.job) };
        Box::pin(due.carry_out(&mut steps)).await;
        self.loop_wrote = steps.loop_wrote;
        steps.followed
    }
}

/// Under the store's lock: finishes an open write, then fetches and publishes.
async fn sync_once(job: &Job, request: &Request) -> Result<Synced, Failure> {
    let store = sync::open_store(job, request).await?;
    let store = store.as_ref();
    let (mut finished_a_write, mut due) = (false, Due::default());
    let outcome = match sync::start(job, request, store).await? {
        Start::Busy => Outcome::Busy,
        Start::Club { members, lock } => {
            let results = club::sync_all(job, request, store, &members).await?;
            drop(lock);
            Outcome::Club(results)
        }
        Start::Athlete(mut locked) => {
            let has = |path| locked.stored.listed.contains_key(path);
            finished_a_write =
                has(paths::INTENT) && write::finish_open(job, store, &locked.lock).await?;
            if has(paths::INTENT) || has(paths::REPLIES) {
                Box::pin(write::post_receipts(job, store)).await;
            }
            let full_refresh = request.full_refresh || finished_a_write;
            let request = &Request { full_refresh, ..request.clone() };
            let last_change = async |timezone: &Timezone| write::last_change(store, timezone).await;
            let outcome = locked.publish(job, request, store, last_change).await?;
            if !matches!(outcome, Outcome::Overtaken) {
                due = Due::of(job, &locked, matches!(outcome, Outcome::Published(_)))?;
            }
            outcome
        }
    };
    let report = Report { location: store.location(), outcome };
    Ok(Synced { report, finished_a_write, due, not_remembered: None })
}

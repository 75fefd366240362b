//! One run's dealings with an athlete's calendar and the store: reading and planning.

use chrono::TimeDelta;
use feedzone_model::Operation;
use feedzone_render::changes::comment::MOST_CHARACTERS;
use feedzone_render::changes::{OpenWrite, headline};
use feedzone_store::Store;

use super::intent::Finished;
use super::judge;
use super::log::{Origin, WriteLog};
use super::pending::{Pending, Withdrawal};
use super::plan::{self, Plan, short_hash};
use super::report::worded;
use super::request::{Asked, Athlete, Change, Request, understand};
use super::snapshot::{CalendarSnapshot, Needs};
use super::target::{Holder, Target};
use crate::athlete::{Audience, Snapshot};
use crate::settings::SettingsFile;
use crate::sources::calendars::{self, CalendarError};
use crate::state::contents::StoreContents;
use crate::{Failure, Job};

const PLAN_LIFE: TimeDelta = TimeDelta::hours(24);

pub(super) struct Session<'a> {
    pub(super) job: &'a Job,
    pub(super) store: &'a dyn Store,
    pub(super) target: Target<'a>,
    pub(super) athlete: Athlete,
    pub(super) owner: String,
    pub(super) log: WriteLog,
    /// The calendar may hold something new.
    pub(super) wrote: bool,
    /// What it wrote may lie where a quiet sync does not look.
    pub(super) wrote_far: bool,
    /// Who asked for this run.
    pub(super) origin: Origin,
    /// An earlier run's write that this run has ended, until a reply has told of it.
    pub(super) finished: Option<Finished>,
}

impl<'a> Session<'a> {
    pub(super) async fn open(
        job: &'a Job,
        store: &'a dyn Store,
        origin: &Origin,
    ) -> Result<Self, Failure> {
        StoreContents::read_ahead(store).await?;
        let (log, settings) = WriteLog::read(store).await?;
        Ok(Self { origin: origin.clone(), ..Self::with(job, store, log, &settings).await? })
    }

    pub(super) async fn with(
        job: &'a Job,
        store: &'a dyn Store,
        log: WriteLog,
        file: &SettingsFile,
    ) -> Result<Self, Failure> {
        if log.public {
            return Err(Failure::settings(
                format!(
                    "{} is public, and previews and receipts show your calendar, so nothing was done",
                    store.location()
                ),
                "Make the repository private, or run the command yourself with --data-dir DIR.",
            ));
        }
        let settings = job.sources.settings(file)?;
        job.show("Reading the calendar");
        let (target, Holder { profile, timezone, id }) =
            Target::open((job, store), &log.accounts, (file, &settings)).await?;
        let today = timezone.date(job.now);
        let athlete = Athlete { profile, today, week_start: settings.options.week_start };
        let owner = short_hash(id.as_bytes());
        Ok(Self {
            job,
            store,
            target,
            athlete,
            owner,
            log,
            wrote: false,
            wrote_far: false,
            origin: Origin::default(),
            finished: None,
        })
    }

    pub(super) async fn read_again(&mut self) -> Result<(), Failure> {
        self.store.catch_up().await;
        self.log = WriteLog::read(self.store).await?.0;
        Ok(())
    }

    pub(super) async fn amend(
        &mut self,
        message: &str,
        edit: impl Fn(&mut WriteLog) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        self.log.update(self.store, message, edit).await
    }

    pub(super) async fn snapshot(&self, needs: Needs) -> Result<CalendarSnapshot, Failure> {
        needs.read(&self.target).await.map_err(unread)
    }

    /// What these changes are planned from.
    pub(super) async fn snapshot_for(
        &self,
        asked: &[Asked],
    ) -> Result<CalendarSnapshot, CalendarError> {
        let (mut changes, today) = (asked.iter().map(|asked| &asked.change), self.athlete.today);
        let mut snapshot = Needs::of_changes(changes.clone(), today).read(&self.target).await?;
        let replaces_today = |change: &Change| matches!(change, Change::Replace { days, .. } if days.contains(today));
        // Only Intervals.icu knows which of its workouts are done. For the others, the last sync does.
        if self.target.calendar.name() != calendars::INTERVALS
            && changes.any(replaces_today)
            && let Ok(Some(synced)) = Snapshot::read(self.job, self.store).await
        {
            let events = synced.inputs().athlete.events();
            for entry in &mut snapshot.entries {
                entry.completed = (events.iter())
                    .any(|event| event.id == Some(entry.id) && event.paired_activity_id.is_some());
            }
        }
        Ok(snapshot)
    }

    pub(super) async fn plan(&self, request: &Request) -> Result<Plan, Failure> {
        let understood = understand(request, &self.athlete)?;
        // The rules are judged by those records. If they cannot be read, there are no warnings.
        let (snapshot, _) = tokio::join!(
            self.snapshot_for(&understood.0),
            crate::athlete::local::read_ahead(self.job, self.store)
        );
        let snapshot = snapshot.map_err(unread)?;
        request.check_basis(&understood.0, &snapshot.entries)?;
        let history = self.log.history(&self.owner);
        let plan = plan::of_changes(request, understood, &snapshot, &history, &self.athlete)?;
        Ok(self.with_open_write(self.with_rule_warnings(request, plan, Audience::Coach).await))
    }

    /// The coach's plans have passed the rules already, against the hours that were asked for.
    pub(super) async fn with_rule_warnings(
        &self,
        request: &Request,
        mut plan: Plan,
        audience: Audience,
    ) -> Plan {
        if !request.is_from_coach() {
            let warnings = judge::warnings(self.job, self.store, audience, &plan.operations).await;
            plan.preview.warnings.extend(warnings);
            plan.lines = plan.preview.lines(&self.athlete.profile);
        }
        plan
    }

    pub(super) fn with_open_write(&self, mut plan: Plan) -> Plan {
        if let Some(intent) = &self.log.intent {
            let operations = intent.operations.value.iter();
            let changes = operations.map(|each| headline(each, &self.athlete.profile)).collect();
            plan.preview.open_write = Some(OpenWrite { id: intent.id.clone(), changes });
            plan.lines = plan.preview.lines(&self.athlete.profile);
        }
        plan
    }

    /// Keeps a plan for approval, unless it has nothing to do, in place of those that it supersedes.
    pub(super) async fn keep(&mut self, request: &Request, plan: &Plan) -> Result<(), Failure> {
        if plan.operations.is_empty() {
            return self.supersede(&[]).await;
        }
        check_length(plan)?;
        self.store_plan(self.pending(request, plan)).await.map(drop)
    }

    pub(super) fn pending(&self, request: &Request, plan: &Plan) -> Pending {
        Pending {
            id: plan.id.clone(),
            owner: self.owner.clone(),
            expires: self.job.now + PLAN_LIFE,
            request: request.clone(),
            operations: plan.operations.clone(),
            preview: plan.lines.clone(),
            clashes: plan.preview.clashes.clone(),
            warnings: Some(plan.preview.warnings.clone()),
            issue: self.origin.issue,
            idempotency_key: self.origin.idempotency_key.clone(),
            shown: None,
            real_id: None,
            withdrawn: None,
        }
    }

    /// Tells whether it withdrew another plan.
    pub(super) async fn store_plan(&mut self, new: Pending) -> Result<bool, Failure> {
        // An old run that is started again must not put its preview in the place of a newer one.
        let is_withdrawn = |old: &Pending| {
            old.idempotency_key.is_some()
                && old.idempotency_key == new.idempotency_key
                && old.withdrawn.is_some()
        };
        if self.log.plans().any(is_withdrawn) {
            return Ok(false);
        }
        let (now, is_superseded) = (self.job.now, self.superseded_by(&new.operations));
        let withdraws = (self.log.plans())
            .any(|old| old.id != new.id && old.is_waiting(now) && is_superseded(old));
        let replace = |log: &mut WriteLog| {
            log.withdraw(Withdrawal::Superseded, &is_superseded);
            log.add_plan(new.clone(), now)
        };
        self.amend(&format!("Plan {}", new.id), replace).await?;
        Ok(withdraws)
    }

    /// Withdraws the previews that a request with these operations supersedes.
    pub(super) async fn supersede(&mut self, operations: &[Operation]) -> Result<(), Failure> {
        let is_superseded = self.superseded_by(operations);
        let withdraw = |log: &mut WriteLog| {
            log.withdraw(Withdrawal::Superseded, &is_superseded);
            Ok(())
        };
        self.amend("Withdraw a plan", withdraw).await
    }

    fn superseded_by<'o>(
        &self,
        operations: &'o [Operation],
    ) -> impl Fn(&Pending) -> bool + use<'o> {
        let (owner, issue) = (self.owner.clone(), self.origin.issue);
        let week_start = self.athlete.week_start;
        move |old| old.owner == owner && old.is_superseded_by(issue, operations, week_start)
    }
}

/// Nobody should approve what they could not see.
pub(super) fn check_length(plan: &Plan) -> Result<(), Failure> {
    if plan.lines.iter().map(|line| line.len() + 1).sum::<usize>() > MOST_CHARACTERS {
        return Err(Failure::run(
            "The request's preview is too long to show",
            "Split it into several requests of a few weeks each.",
        ));
    }
    Ok(())
}

pub(super) fn unread(error: CalendarError) -> Failure {
    let remedy = error.remedy().unwrap_or_else(|| "Try again.".to_owned());
    Failure::run(
        format!("Could not read from {}: {}", error.service(), worded(&error)),
        format!("Nothing was changed. {remedy}"),
    )
}

//! Writes: request, plan, preview, approval, intent, apply, read back, receipt.
//!
//! Whenever one of these functions fails, it has written nothing that it was asked for. If it has
//! finished an earlier run's write on the way, the failure says so. None of them syncs.

mod carry_out;
mod discard;
mod execute;
mod intent;
mod judge;
mod list;
mod log;
mod pending;
mod plan;
mod privacy;
pub mod recent;
pub mod remote;
mod replies;
mod report;
mod request;
mod session;
mod snapshot;
mod target;
pub(crate) mod thread;
mod undo;

use std::collections::BTreeMap;

use feedzone_model::{DateExt, Entry, Profile, Timezone, Window, format, parse_date};
use feedzone_render::text::counted;
use feedzone_store::{FolderStore, Lock, Store};

use crate::state::LOCK_TIMEOUT;
use crate::{Failure, Job};
pub(crate) use carry_out::Approval;
pub(crate) use carry_out::Write;
use execute::Attempt;
pub use log::Origin;
use log::WriteLog;
pub use pending::Withdrawal;
pub use plan::Plan;
pub use plan::Subject;
pub(crate) use plan::short_hash;
pub(crate) use replies::is_request_title;
pub(crate) use replies::mark_posted;
pub(crate) use replies::post_due as post_receipts;
pub(crate) use replies::unanswered;
pub use report::Outcome;
pub use report::Report;
pub use report::explained;
pub use request::Change;
pub use request::Pick;
pub use request::REQUEST_LIMIT;
pub use request::Request;
use session::Session;
pub use snapshot::Found;

/// What the order would do. Nothing is written or stored.
pub(crate) async fn preview(job: &Job, order: &Write) -> Result<Plan, Failure> {
    let store = store(job)?;
    Session::open(job, store.as_ref(), &Origin::default()).await?.plan_order(order).await
}

/// A preview that is not stored, but withdraws the proposals that it corrects.
pub(crate) async fn preview_correction(job: &Job, request: &Request) -> Result<Plan, Failure> {
    let store = store(job)?;
    let mut session = Session::open(job, store.as_ref(), &Origin::default()).await?;
    let plan = session.plan(request).await?;
    session.supersede(&plan.operations).await?;
    Ok(plan)
}

/// What a write leaves for the steps after it, whether or not it succeeds.
#[derive(Default)]
pub(crate) struct Aftermath {
    /// The calendar may hold something new.
    pub(crate) wrote: bool,
    /// A quiet sync sees neither an activity's chat nor what lies far from today.
    pub(crate) needs_full_refresh: bool,
    /// For [`recheck`].
    profile: Profile,
}

impl Aftermath {
    fn note(&mut self, session: Session<'_>) {
        let needs_full_refresh = self.needs_full_refresh || session.wrote_far;
        *self = Self { wrote: session.wrote, needs_full_refresh, profile: session.athlete.profile };
    }
}

/// Plans and writes in one go, for an order that is its own approval.
pub(crate) async fn apply(
    job: &Job,
    order: Write,
    origin: &Origin,
    after: &mut Aftermath,
) -> Result<Report, Failure> {
    let store = store(job)?;
    let lock = lock(store.as_ref()).await?;
    let mut session = Session::open(job, store.as_ref(), origin).await?;
    let report = session.carry(order, &lock).await;
    after.note(session);
    report
}

/// Stores the request's plan for 24 hours, unless it has no operations, and withdraws the previews
/// that it supersedes. Only the newest few plans are kept.
pub(crate) async fn propose(
    job: &Job,
    request: &Request,
    origin: &Origin,
) -> Result<Plan, Failure> {
    let store = store(job)?;
    let mut session = Session::open(job, store.as_ref(), origin).await?;
    let plan = session.plan(request).await?;
    session.keep(request, &plan).await?;
    Ok(plan)
}

/// Applies a stored plan, once, if the calendar is still as its preview showed it.
pub(crate) async fn approve(
    job: &Job,
    id: &str,
    origin: &Origin,
    after: &mut Aftermath,
) -> Result<Approval, Failure> {
    let store = store(job)?;
    let lock = lock(store.as_ref()).await?;
    let mut session = Session::open(job, store.as_ref(), origin).await?;
    let approval = session.approve(id, &lock).await;
    after.note(session);
    approval
}

/// The sync that follows a write may have finished what that write left open. The report then says so.
pub(crate) async fn recheck(job: &Job, report: &mut Report, after: &Aftermath) {
    let Some(id) = &report.open_write else { return };
    let Ok(store) = store(job) else { return };
    let Ok((log, _)) = WriteLog::read(store.as_ref()).await else { return };
    if let Some(receipt) = log.all_receipts().find(|receipt| receipt.id == *id) {
        let (plan, warnings) = (report.plan.clone(), report.warnings.clone());
        let finished = Report::of_receipt(receipt, &after.profile);
        let verified_after = report.cause.take();
        *report = Report { unchanged: false, verified_after, plan, warnings, ..finished };
    }
}

/// Discards the preview or the open write with this id, which may be that of an approval link.
/// Nothing is sent to the calendar. Gives what happened, for a person.
pub(crate) async fn discard(
    job: &Job,
    id: Option<&str>,
    origin: &Origin,
    after: &mut Aftermath,
) -> Result<Vec<String>, Failure> {
    let store = store(job)?;
    let lock = lock(store.as_ref()).await?;
    let mut session = Session::open(job, store.as_ref(), origin).await?;
    let id = id.map(|id| id.trim().to_lowercase());
    let id = id.map(|id| remote::plan_of_ticket(job, &session.log, &id).unwrap_or(id));
    let lines = session.discard(id.as_deref(), &lock).await;
    after.note(session);
    lines
}

/// Withdraws the plan with this id, or else the issue's earlier previews, for a newer request that
/// may have no plan to put in their place. Asks the store alone.
pub(crate) async fn withdraw(
    store: &dyn Store,
    origin: &Origin,
    id: Option<&str>,
) -> Result<(), Failure> {
    let (mut log, _) = WriteLog::read(store).await?;
    let edit = |log: &mut WriteLog| {
        log.withdraw(Withdrawal::Superseded, |plan| match id {
            Some(id) => plan.id == id,
            None => {
                plan.issue.is_some()
                    && plan.issue == origin.issue
                    && plan.idempotency_key != origin.idempotency_key
            }
        });
        Ok(())
    };
    log.update(store, "Withdraw a plan", edit).await
}

/// What the store holds of a plan that someone is about to approve.
pub(crate) struct PlanState {
    /// It awaits approval, and its write has not begun.
    pub(crate) is_waiting: bool,
    /// Some write is open, which a sync would finish.
    pub(crate) has_open_write: bool,
}

pub(crate) async fn plan_state(
    job: &Job,
    store: &dyn Store,
    id: &str,
    origin: &Origin,
) -> Result<PlanState, Failure> {
    let (log, _) = WriteLog::read(store).await?;
    let has_begun = log.intent.as_ref().is_some_and(|intent| intent.metadata.value.plan == id);
    let is_stored = log.pending(id, origin.issue).is_some_and(|plan| plan.is_waiting(job.now));
    Ok(PlanState { is_waiting: is_stored && !has_begun, has_open_write: log.intent.is_some() })
}

/// Finishes the write that a run left open, unless that run may still be at work. The caller has
/// the store's `lock`. Tells whether the calendar may hold something new.
///
/// Only state that cannot be read is a failure: anything else is tried again by the next run.
pub(crate) async fn finish_open(
    job: &Job,
    store: &dyn Store,
    lock: &Lock,
) -> Result<bool, Failure> {
    let (log, settings) = WriteLog::read(store).await?;
    if log.intent.is_none() || intent::live_lease(&log, lock, job).is_some() {
        return Ok(false);
    }
    let finishing = async {
        let mut session = Session::with(job, store, log, &settings).await?;
        if let Some(finished) = session.finish(Attempt::Resume, false).await? {
            tracing::warn!("{}", finished.summary());
        }
        Ok(session.wrote)
    };
    Ok(finishing.await.unwrap_or_else(|failure: Failure| {
        tracing::warn!("A write that an earlier run left open has to wait: {failure}");
        false
    }))
}

/// How the newest write ended, for the brief. It names no entry, as one may be private.
pub(crate) async fn last_change(
    store: &dyn Store,
    timezone: &Timezone,
) -> Result<Option<String>, Failure> {
    let (log, _) = WriteLog::read(store).await?;
    Ok(log.all_receipts().next().map(|receipt| {
        let what = if receipt.metadata.undoes.is_some() { "undone" } else { "made" };
        let rest = if receipt.complete { "" } else { "; the rest of it was not" };
        let when = format::moment(timezone.wall_clock(receipt.at));
        format!("{} {what} on {when}{rest}.", counted(receipt.steps.len(), "change", "changes"))
    }))
}

/// The entries from `oldest` to `newest`, each a date or `+N` days from today.
pub async fn list(
    job: &Job,
    (oldest, newest): (Option<&str>, Option<&str>),
    category: Option<&str>,
) -> Result<(Window, Vec<Entry>), Failure> {
    let store = store(job)?;
    let session = Session::open(job, store.as_ref(), &Origin::default()).await?;
    let day = |name: &str, text: &str| {
        let days = text.strip_prefix('+').filter(|days| !days.starts_with('+'));
        let ahead = days.and_then(|days| days.parse::<u16>().ok());
        let date = ahead.map(|days| session.athlete.today.plus(days.into()));
        date.or_else(|| parse_date(text)).ok_or_else(|| {
            Failure::run(
                format!("`{name}` is {text:.40}, which is not a date"),
                "Write it as YYYY-MM-DD, or as +N days from today.",
            )
        })
    };
    let days =
        Window::new(day("oldest", oldest.unwrap_or("+0"))?, day("newest", newest.unwrap_or("+6"))?);
    let category = category.map(|list| list.to_uppercase().replace(' ', ""));
    let entries = session.target.calendar.entries(days, category.as_deref()).await;
    let entries = entries.map_err(session::unread)?;
    crate::health_names::note_entries(&entries);
    Ok((days, entries))
}

async fn lock(store: &dyn Store) -> Result<Lock, Failure> {
    store.lock(LOCK_TIMEOUT).await?.ok_or_else(|| {
        let cause = format!("Another run is still at work on {}", store.location());
        Failure::run(cause, "Let it finish, and try again.")
    })
}

/// With no store, the working directory remembers the writes.
pub(crate) fn store(job: &Job) -> Result<Box<dyn Store>, Failure> {
    target::check(job)?;
    if job.sources.names_a_store()? {
        job.store()
    } else {
        Ok(Box::new(FolderStore::new(".".into())))
    }
}

/// The ids of the plans and requests that were carried out whole, and not undone or previewed again since.
pub(crate) async fn applied_plans(store: &dyn Store) -> Result<Vec<String>, Failure> {
    let (log, _) = WriteLog::read(store).await?;
    let whole = log.all_receipts().filter(|receipt| {
        receipt.complete
            && !log.is_undone(receipt)
            && log.pending(&receipt.metadata.plan, None).is_none()
    });
    Ok(whole.flat_map(|receipt| receipt.metadata.ids().cloned()).collect())
}

/// By the id of each plan and request that has a receipt, whether its newest write is undone.
pub(crate) async fn undone(store: &dyn Store) -> Result<BTreeMap<String, bool>, Failure> {
    let (log, _) = WriteLog::read(store).await?;
    let mut undone = BTreeMap::new();
    for receipt in log.all_receipts() {
        for id in receipt.metadata.ids() {
            undone.entry(id.clone()).or_insert_with(|| log.is_undone(receipt));
        }
    }
    Ok(undone)
}

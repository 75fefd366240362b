//! Writes: request, plan, preview, approval, intent, apply, read back, receipt, sync.
//!
//! Whenever one of these functions fails, it has written nothing that it was asked for. If it has
//! finished an earlier run's write on the way, the failure says so.

pub mod call;
pub mod conversation;
mod discard;
mod execute;
mod intent;
mod ledger;
mod list;
mod order;
mod pending;
mod plan;
mod privacy;
mod quiet;
pub mod remote;
mod replies;
mod report;
mod request;
mod session;
mod survey;
mod target;
mod undo;

use feedzone_model::{DateExt, Entry, Profile, Timezone, Window, format, parse_date};
use feedzone_render::text::counted;
use feedzone_store::{FolderStore, Store, Turn};

use crate::coach::journal::Journal;
use crate::{Failure, Job, coach, sync};
use execute::Attempt;
use ledger::Ledger;
pub use ledger::Origin;
pub(crate) use ledger::{INTENT, RECEIPTS, REPLIES};
pub use order::{Approval, Order};
pub use pending::Withdrawal;
pub use plan::{Plan, Subject};
pub(crate) use quiet::{apply_only, carried_plans};
pub(crate) use replies::post_due as post_receipts;
pub use report::{Outcome, Report, explained};
pub(crate) use request::Basis;
pub(crate) use request::lint;
pub use request::{Change, Pick, REQUEST_LIMIT, Request};
use session::Session;
pub use survey::Found;

/// What the order would do. Nothing is written or stored.
pub async fn preview(job: &Job, order: &Order) -> Result<Plan, Failure> {
    let store = store(job)?;
    Session::open(job, store.as_ref(), &Origin::default()).await?.plan_order(order).await
}

/// A preview that is not stored, but withdraws the proposals that it corrects.
pub async fn preview_correction(job: &Job, request: &Request) -> Result<Plan, Failure> {
    let store = store(job)?;
    let mut session = Session::open(job, store.as_ref(), &Origin::default()).await?;
    let plan = session.plan(request).await?;
    session.supersede(&plan.operations).await?;
    Ok(plan)
}

/// Plans and writes in one go, for an order that is its own approval.
pub async fn apply(job: &Job, order: Order, origin: &Origin) -> Result<Report, Failure> {
    let store = store(job)?;
    let turn = take_turn(store.as_ref()).await?;
    let mut session = Session::open(job, store.as_ref(), origin).await?;
    let carried = session.carry(order, &turn).await;
    drop(turn);
    let warning = sync_after(&session).await;
    let mut report = carried?;
    recheck(store.as_ref(), &mut report, &session.athlete.profile).await;
    report.warnings.extend(warning);
    Ok(report)
}

/// Stores the request's plan for 24 hours, unless it has no operations, and withdraws the previews
/// that it supersedes. Only the newest few plans are kept.
pub async fn propose(job: &Job, request: &Request, origin: &Origin) -> Result<Plan, Failure> {
    let store = store(job)?;
    let mut session = Session::open(job, store.as_ref(), origin).await?;
    let plan = session.plan(request).await?;
    session.keep(request, &plan).await?;
    Ok(plan)
}

/// Applies a stored plan, once, if all that it was made for is still as the preview showed it.
pub async fn approve(job: &Job, id: &str, origin: &Origin) -> Result<Approval, Failure> {
    let store = store(job)?;
    let id = id.trim().to_lowercase();
    if let Some(answer) = Box::pin(coach::replan_if_stale(job, store.as_ref(), &id, origin)).await?
    {
        return Ok(Approval::Replanned(Box::new(answer)));
    }
    let turn = take_turn(store.as_ref()).await?;
    let mut session = Session::open(job, store.as_ref(), origin).await?;
    let approval = session.approve(&id, &turn).await;
    drop(turn);
    let warning = sync_after(&session).await;
    let mut approval = approval?;
    match &mut approval {
        Approval::Carried(report) => {
            recheck(store.as_ref(), report, &session.athlete.profile).await;
            report.warnings.extend(warning);
        }
        Approval::Outdated { plan, .. } => {
            Journal::hand_on(job, store.as_ref(), (&id, &plan.id)).await?;
        }
        Approval::Replanned(_) => {}
    }
    Ok(approval)
}

/// The sync that follows a write may have finished what that write left open. The report then says so.
pub(crate) async fn recheck(store: &dyn Store, report: &mut Report, profile: &Profile) {
    let Some(id) = &report.open_write else { return };
    let Ok((ledger, _)) = Ledger::read(store).await else { return };
    if let Some(receipt) = ledger.all_receipts().find(|receipt| receipt.id == *id) {
        let (plan, warnings) = (report.plan.clone(), report.warnings.clone());
        let finished = Report::of_receipt(receipt, profile);
        let verified_after = report.cause.take();
        *report = Report { unchanged: false, verified_after, plan, warnings, ..finished };
    }
}

/// Discards the preview or the open write with this id, which may be that of an approval link.
/// Nothing is sent to the calendar. Gives what happened, for a person.
pub async fn discard(job: &Job, id: Option<&str>, origin: &Origin) -> Result<Vec<String>, Failure> {
    let store = store(job)?;
    let turn = take_turn(store.as_ref()).await?;
    let mut session = Session::open(job, store.as_ref(), origin).await?;
    let id = id.map(|id| id.trim().to_lowercase());
    let id = id.map(|id| remote::plan_of_ticket(job, &session.ledger, &id).unwrap_or(id));
    let mut lines = session.discard(id.as_deref(), &turn).await?;
    drop(turn);
    lines.extend(sync_after(&session).await);
    Ok(lines)
}

/// Withdraws the plan with this id, or else the issue's earlier previews, for a newer request that
/// may have no plan to put in their place. Asks the store alone.
pub(crate) async fn withdraw(
    store: &dyn Store,
    origin: &Origin,
    id: Option<&str>,
) -> Result<(), Failure> {
    let (mut ledger, _) = Ledger::read(store).await?;
    let edit = |ledger: &mut Ledger| {
        ledger.withdraw(Withdrawal::Superseded, |plan| match id {
            Some(id) => plan.id == id,
            None => plan.issue.is_some() && plan.issue == origin.issue && plan.act != origin.act,
        });
        Ok(())
    };
    ledger.update(store, "Withdraw a plan", edit).await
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
    let (ledger, _) = Ledger::read(store).await?;
    let has_begun = ledger.intent.as_ref().is_some_and(|intent| intent.heading.value.plan == id);
    let is_stored = ledger.pending(id, origin.issue).is_some_and(|plan| plan.is_waiting(job.now));
    Ok(PlanState { is_waiting: is_stored && !has_begun, has_open_write: ledger.intent.is_some() })
}

/// Finishes the write that a run left open, unless that run may still be at work. The caller has
/// the store's `turn`. Tells whether the calendar may hold something new.
///
/// Only state that cannot be read is a failure: anything else is tried again by the next run.
pub(crate) async fn finish_open(
    job: &Job,
    store: &dyn Store,
    turn: &Turn,
) -> Result<bool, Failure> {
    let (ledger, settings) = Ledger::read(store).await?;
    if ledger.intent.is_none() || intent::live_lease(&ledger, turn, job).is_some() {
        return Ok(false);
    }
    let finishing = async {
        let mut session = Session::with(job, store, ledger, &settings).await?;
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
    let (ledger, _) = Ledger::read(store).await?;
    Ok(ledger.all_receipts().next().map(|receipt| {
        let what = if receipt.heading.undoes.is_some() { "undone" } else { "made" };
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

async fn take_turn(store: &dyn Store) -> Result<Turn, Failure> {
    store.take_turn(sync::PATIENCE).await?.ok_or_else(|| {
        let cause = format!("Another run is still at work on {}", store.location());
        Failure::run(cause, "Let it finish, and try again.")
    })
}

/// With no store, the working directory remembers the writes.
fn store(job: &Job) -> Result<Box<dyn Store>, Failure> {
    target::check(job)?;
    if job.sources.names_a_store()? {
        job.store()
    } else {
        Ok(Box::new(FolderStore::new(".".into())))
    }
}

/// Gives a warning if it fails. It is the full refresh, because a quiet sync sees neither an
/// activity's chat nor what lies far from today.
async fn sync_after(session: &Session<'_>) -> Option<String> {
    if !session.wrote || session.job.sources.names_a_store() != Ok(true) {
        return None;
    }
    let request = sync::Request { full_refresh: true, ..sync::Request::default() };
    let mut synced = sync::sync(session.job, &request).await;
    // The run that published first may have fetched before the write.
    if matches!(synced, Ok(sync::Report { outcome: sync::Outcome::Overtaken, .. })) {
        synced = sync::sync(session.job, &request).await;
    }
    let failure = synced.err()?;
    Some(format!("The sync after the write failed, so the files do not show it yet: {failure}"))
}

/// A server runs these on any of its threads, so this must compile.
const _: fn(&Job, &Request, &Origin) = |job, request, origin| {
    fn is_send(_: impl Send) {}
    is_send(propose(job, request, &Origin::default()));
    is_send(approve(job, "", origin));
    is_send(apply(job, Order::Undo(None), origin));
};

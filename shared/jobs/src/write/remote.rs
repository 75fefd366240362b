//! Proposals by a chat, which may learn nothing private from them.
//!
//! A request is planned twice. The real plan is stored and later applied. All that the chat is
//! told, errors too, comes from a second plan, made as if the calendar held nothing private. So do
//! the plan's id and the choice of the proposals that it withdraws.

use chrono::{DateTime, Utc};
use feedzone_model::{Fields, Operation, Profile};
use feedzone_render::changes::{OpenWrite, headline};

use super::log::{Intent, WriteLog};
use super::pending::{Pending, Withdrawal};
use super::plan::{self, Plan, short_hash};
use super::privacy::{PRIVATE, Privacy, is_health};
use super::request::{Request, understand};
use super::session::{Session, check_length, unread};
use crate::athlete::Audience;
use crate::{Failure, Job};

/// Each item may cost a request to Intervals.icu, whose daily allowance the syncs need too.
const MOST_ITEMS: usize = 200;
const WITHDRAWS: &str = "This withdraws an earlier preview of the same entries, days or values. If both were meant, send them as one request.";
const DROP_FIRST: &str = "If this corrects the write that is still open, drop that one first, or it is finished as it was approved.";

/// Holds nothing private.
#[derive(Debug)]
pub enum Proposal {
    /// `ticket` names the stored plan. Without one, nothing awaits approval.
    Previewed { ticket: Option<String>, preview: Vec<String>, open_write: Option<OpenWrite> },
    /// What is wrong with the request.
    Refused(Failure),
}

/// What has become of a proposal. Holds nothing private.
#[derive(Debug)]
pub enum Standing {
    Waiting {
        preview: Vec<String>,
        open_write: Option<OpenWrite>,
    },
    /// It was approved, and its write has not ended.
    Open(OpenWrite),
    Applied {
        at: DateTime<Utc>,
        complete: bool,
    },
    Undone,
    Withdrawn(Withdrawal),
    /// It has expired, gave way to newer ones, or never was.
    Gone,
}

/// With `keep`, the plan is stored for approval. A failure is not for the chat to read.
pub(crate) async fn propose(job: &Job, request: Request, keep: bool) -> Result<Proposal, Failure> {
    if let Err(failure) = super::target::check(job) {
        return Ok(Proposal::Refused(failure));
    }
    if request.items().len() > MOST_ITEMS {
        return Ok(Proposal::Refused(Failure::run(
            format!("The request has more than {MOST_ITEMS} items"),
            "Split it into several requests of a few weeks each.",
        )));
    }
    propose_request(job, request, keep).await
}

async fn propose_request(job: &Job, request: Request, keep: bool) -> Result<Proposal, Failure> {
    let store = job.store()?;
    let (log, settings) = WriteLog::read(store.as_ref()).await?;
    let settings = settings.within(job.club_sharing());
    let privacy = Privacy { share_text: settings.shares_text() };
    let request = &request.with_privacy(privacy);
    let mut session = Session::with(job, store.as_ref(), log, &settings).await?;
    let (real, shown) = match plan_twice(&session, request, privacy).await? {
        Ok(plans) => plans,
        Err(refusal) => return Ok(Proposal::Refused(refusal)),
    };
    let open_write = session.log.intent.as_ref().map(redacted_write);
    let mut preview = shown.lines.clone();
    if !keep || shown.operations.is_empty() {
        return Ok(Proposal::Previewed { ticket: None, preview, open_write });
    }
    let pending = Pending {
        id: short_hash(format!("proposal {}", shown.id).as_bytes()),
        operations: shown.operations,
        preview: Vec::new(),
        shown: Some(shown.lines),
        real_id: Some(real.id.clone()),
        ..session.pending(request, &real)
    };
    let ticket = Some(ticket(job, &pending.id)?);
    if session.store_plan(pending).await? {
        let note = if open_write.is_some() { DROP_FIRST } else { WITHDRAWS };
        preview.extend([String::new(), note.to_owned()]);
    }
    Ok(Proposal::Previewed { ticket, preview, open_write })
}

/// The real plan and the one to show, or else why the request is refused.
async fn plan_twice(
    session: &Session<'_>,
    request: &Request,
    privacy: Privacy,
) -> Result<Result<(Plan, Plan), Failure>, Failure> {
    let athlete = &session.athlete;
    let changes = match understand(request, athlete) {
        Ok((asked, _)) => asked,
        Err(refusal) => return Ok(Err(refusal)),
    };
    let mut snapshot = match session.snapshot_for(&changes).await {
        Err(error) if error.is_gone() => {
            return Ok(Err(Failure::run(
                "Intervals.icu does not have what the request names",
                "Check its ids.",
            )));
        }
        outcome => outcome.map_err(unread)?,
    };
    let mut history = session.log.history(&session.owner);
    let real =
        plan::of_changes(request, understand(request, athlete)?, &snapshot, &history, athlete);
    snapshot.redact(privacy, &athlete.profile);
    history.deleted.iter_mut().for_each(|entry| privacy.redact(entry, &athlete.profile));
    let shown =
        plan::of_changes(request, understand(request, athlete)?, &snapshot, &history, athlete);
    let (real, shown) = match (real, shown) {
        (_, Err(refusal)) => return Ok(Err(refusal)),
        (Ok(real), Ok(shown)) if is_shown_by(&real, &shown) => (real, shown),
        _ => {
            return Ok(Err(Failure::run(
                "The request cannot tell which entry it means",
                "Give each existing entry's `event_id`, without a `name`.",
            )));
        }
    };
    let real = session.with_rule_warnings(request, real, Audience::Coach).await;
    let shown = session.with_rule_warnings(request, shown, Audience::Shared).await;
    Ok(check_length(&shown).map(|()| (real, shown)))
}

/// Nobody should approve a change to an entry that the preview does not show. A note or holiday that
/// is sent again under its private name is shown as added, and updates the first.
fn is_shown_by(real: &Plan, shown: &Plan) -> bool {
    let target = |operation: &Operation| match operation {
        Operation::Put { fields, .. } if !fields.is_training() && !is_health(fields) => None,
        _ => operation.entry_before().map(|entry| entry.id),
    };
    real.operations
        .iter()
        .all(|operation| shown.operations.iter().any(|seen| target(seen) == target(operation)))
}

/// Only changes to training are spelled out.
fn redacted_write(intent: &Intent) -> OpenWrite {
    let line = |operation: &Operation| {
        let before = operation.entry_before().map(|entry| entry.fields.clone());
        let sides: Vec<Fields> = before.into_iter().chain(operation.fields_after()).collect();
        if !sides.is_empty() && sides.iter().all(Fields::is_training) {
            headline(operation, &Profile::default())
        } else {
            format!("Another change {PRIVATE}")
        }
    };
    OpenWrite { id: intent.id.clone(), changes: intent.operations.value.iter().map(line).collect() }
}

/// What an approval link names a plan by. It is keyed with a secret, so that no link can be made
/// from a plan's id, nor an id checked against a link.
fn ticket(job: &Job, plan: &str) -> Result<String, Failure> {
    let (key, athlete) = (job.sources.any_secret()?, job.sources.athlete_id()?);
    Ok(short_hash(format!("{plan} {athlete} {}", key.expose()).as_bytes()))
}

pub(super) fn plan_of_ticket(job: &Job, log: &WriteLog, given: &str) -> Option<String> {
    let proposed = log.plans().filter(|plan| plan.shown.is_some()).map(|plan| &plan.id);
    let open = log.intent.iter().map(|intent| &intent.metadata.value.plan);
    let written = log.all_receipts().map(|receipt| &receipt.metadata.plan);
    let is_it = |plan: &&String| ticket(job, plan).is_ok_and(|ticket| ticket == given);
    proposed.chain(open).chain(written).find(is_it).cloned()
}

/// Asks the store alone.
pub async fn standing(job: &Job, ticket: &str) -> Result<Standing, Failure> {
    let (log, _) = WriteLog::read(job.store()?.as_ref()).await?;
    let id = plan_of_ticket(job, &log, ticket);
    Ok(id.map_or(Standing::Gone, |id| standing_of(job, &log, &id)))
}

fn standing_of(job: &Job, log: &WriteLog, id: &str) -> Standing {
    let pending = log.pending(id, None).filter(|plan| plan.expires > job.now);
    let receipt = log.all_receipts().find(|receipt| receipt.metadata.plan == id);
    match (&log.intent, pending, receipt) {
        (Some(intent), ..) if intent.metadata.value.plan == id => {
            Standing::Open(redacted_write(intent))
        }
        (_, Some(Pending { withdrawn: Some(why), .. }), _) => Standing::Withdrawn(*why),
        (intent, Some(Pending { shown: Some(preview), .. }), _) => Standing::Waiting {
            preview: preview.clone(),
            open_write: intent.as_ref().map(redacted_write),
        },
        (.., Some(receipt)) if log.is_undone(receipt) => Standing::Undone,
        (.., Some(receipt)) => Standing::Applied { at: receipt.at, complete: receipt.complete },
        (.., None) => Standing::Gone,
    }
}

/// Discards a proposal that still waits. This writes nothing to the calendar, so a chat may do it.
pub async fn discard(job: &Job, ticket: &str) -> Result<Standing, Failure> {
    let store = job.store()?;
    let (mut log, _) = WriteLog::read(store.as_ref()).await?;
    let Some(id) = plan_of_ticket(job, &log, ticket) else { return Ok(Standing::Gone) };
    let edit = |log: &mut WriteLog| {
        if matches!(standing_of(job, log, &id), Standing::Waiting { .. }) {
            log.withdraw(Withdrawal::Discarded, |plan| plan.id == id);
        }
        Ok(())
    };
    log.update(store.as_ref(), "Discard a plan", edit).await?;
    Ok(standing_of(job, &log, &id))
}

/// The plan that an approval link names.
pub(crate) struct Ticketed {
    pub(crate) id: String,
    /// It has not expired, and was not withdrawn.
    pub(crate) can_be_approved: bool,
    /// `None` once it has been written.
    pub(crate) request: Option<Request>,
}

pub(crate) async fn ticketed(job: &Job, ticket: &str) -> Result<Option<Ticketed>, Failure> {
    let (log, _) = WriteLog::read(job.store()?.as_ref()).await?;
    Ok(plan_of_ticket(job, &log, ticket).map(|id| Ticketed {
        can_be_approved: !matches!(
            standing_of(job, &log, &id),
            Standing::Withdrawn(_) | Standing::Gone
        ),
        request: log.pending(&id, None).map(|plan| plan.request.clone()),
        id,
    }))
}

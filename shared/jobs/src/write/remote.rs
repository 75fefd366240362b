//! Proposals by a chat, which may learn nothing private from them.
//!
//! A request is planned twice. The real plan is stored and later applied. All that the chat is
//! told, errors too, comes from a second plan, made as if the calendar held nothing private. So do
//! the plan's id and the choice of the proposals that it withdraws.

use chrono::{DateTime, Utc};
use feedzone_model::{Fields, Operation, Profile};
use feedzone_render::changes::{OpenWrite, headline};

use super::ledger::{Intent, Ledger, Origin};
use super::order::{Approval, Order};
use super::pending::{Pending, Withdrawal};
use super::plan::{self, Plan, short_hash};
use super::privacy::{PRIVATE, Privacy, is_health};
use super::report::Report;
use super::request::{Request, understand};
use super::session::{Session, check_length, unread};
use crate::{Failure, Job};

/// Each item may cost a request to Intervals.icu, whose daily allowance the syncs need too.
const MOST_ITEMS: usize = 200;
const WITHDRAWS: &str = "This withdraws an earlier preview of the same entries, days or values. If both were meant, send them as one request.";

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

#[derive(Debug)]
pub enum Decision {
    Carried(Box<Report>),
    /// The calendar has changed since the preview, which was not written.
    Outdated {
        proposal: Proposal,
        /// What became of an earlier write, if the approval had to finish one first.
        finished: Option<String>,
    },
    /// There is nothing to approve, and [`standing`] tells why.
    Closed,
}

/// With `keep`, the plan is stored for approval. A failure is not for the chat to read.
pub async fn propose(job: &Job, text: &str, keep: bool) -> Result<Proposal, Failure> {
    match super::target::check(job).and_then(|()| Request::read(text.as_bytes())) {
        Ok(request) if request.items().len() > MOST_ITEMS => Ok(Proposal::Refused(Failure::run(
            format!("The request has more than {MOST_ITEMS} items"),
            "Split it into several requests of a few weeks each.",
        ))),
        Ok(request) => propose_request(job, request, keep).await,
        Err(failure) => Ok(Proposal::Refused(failure)),
    }
}

async fn propose_request(job: &Job, request: Request, keep: bool) -> Result<Proposal, Failure> {
    let store = job.store()?;
    let (ledger, settings) = Ledger::read(store.as_ref()).await?;
    let privacy = Privacy { share_text: settings.share_text };
    let request = &request.with_privacy(privacy);
    let mut session = Session::with(job, store.as_ref(), ledger, &settings).await?;
    let (real, shown) = match plan_twice(&session, request, privacy).await? {
        Ok(plans) => plans,
        Err(refusal) => return Ok(Proposal::Refused(refusal)),
    };
    let open_write = session.ledger.intent.as_ref().map(redacted_write);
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
        preview.extend([String::new(), WITHDRAWS.to_owned()]);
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
    let mut survey = match session.survey_for(&changes).await {
        Err(error) if error.is_gone() => {
            return Ok(Err(Failure::run(
                "Intervals.icu does not have what the request names",
                "Check its ids.",
            )));
        }
        outcome => outcome.map_err(unread)?,
    };
    let mut history = session.ledger.history(&session.owner);
    let real = plan::of_changes(request, understand(request, athlete)?, &survey, &history, athlete);
    survey.redact(privacy, &athlete.profile);
    history.deleted.iter_mut().for_each(|entry| privacy.redact(entry, &athlete.profile));
    let shown =
        plan::of_changes(request, understand(request, athlete)?, &survey, &history, athlete);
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
    let real = session.with_rule_warnings(request, real).await;
    let shown = session.with_rule_warnings(request, shown).await;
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

pub(super) fn plan_of_ticket(job: &Job, ledger: &Ledger, given: &str) -> Option<String> {
    let proposed = ledger.plans().filter(|plan| plan.shown.is_some()).map(|plan| &plan.id);
    let open = ledger.intent.iter().map(|intent| &intent.heading.value.plan);
    let written = ledger.all_receipts().map(|receipt| &receipt.heading.plan);
    let is_it = |plan: &&String| ticket(job, plan).is_ok_and(|ticket| ticket == given);
    proposed.chain(open).chain(written).find(is_it).cloned()
}

/// Asks the store alone.
pub async fn standing(job: &Job, ticket: &str) -> Result<Standing, Failure> {
    let (ledger, _) = Ledger::read(job.store()?.as_ref()).await?;
    let id = plan_of_ticket(job, &ledger, ticket);
    Ok(id.map_or(Standing::Gone, |id| standing_of(job, &ledger, &id)))
}

fn standing_of(job: &Job, ledger: &Ledger, id: &str) -> Standing {
    let pending = ledger.pending(id, None).filter(|plan| plan.expires > job.now);
    let receipt = ledger.all_receipts().find(|receipt| receipt.heading.plan == id);
    match (&ledger.intent, pending, receipt) {
        (Some(intent), ..) if intent.heading.value.plan == id => {
            Standing::Open(redacted_write(intent))
        }
        (_, Some(Pending { withdrawn: Some(why), .. }), _) => Standing::Withdrawn(*why),
        (intent, Some(Pending { shown: Some(preview), .. }), _) => Standing::Waiting {
            preview: preview.clone(),
            open_write: intent.as_ref().map(redacted_write),
        },
        (.., Some(receipt)) if ledger.is_undone(receipt) => Standing::Undone,
        (.., Some(receipt)) => Standing::Applied { at: receipt.at, complete: receipt.complete },
        (.., None) => Standing::Gone,
    }
}

/// Discards a proposal that still waits. This writes nothing to the calendar, so a chat may do it.
pub async fn discard(job: &Job, ticket: &str) -> Result<Standing, Failure> {
    let store = job.store()?;
    let (mut ledger, _) = Ledger::read(store.as_ref()).await?;
    let Some(id) = plan_of_ticket(job, &ledger, ticket) else { return Ok(Standing::Gone) };
    let edit = |ledger: &mut Ledger| {
        if matches!(standing_of(job, ledger, &id), Standing::Waiting { .. }) {
            ledger.withdraw(Withdrawal::Discarded, |plan| plan.id == id);
        }
        Ok(())
    };
    ledger.update(store.as_ref(), "Discard a plan", edit).await?;
    Ok(standing_of(job, &ledger, &id))
}

/// The athlete's own act: the report and any failure are for their eyes.
pub async fn approve(job: &Job, ticket: &str) -> Result<Decision, Failure> {
    let (ledger, _) = Ledger::read(job.store()?.as_ref()).await?;
    let Some(id) = plan_of_ticket(job, &ledger, ticket) else { return Ok(Decision::Closed) };
    if matches!(standing_of(job, &ledger, &id), Standing::Withdrawn(_) | Standing::Gone) {
        return Ok(Decision::Closed);
    }
    let request = ledger.pending(&id, None).map(|plan| plan.request.clone());
    Ok(match (super::approve(job, &id, &Origin::default()).await?, request) {
        (Approval::Carried(report), _) => Decision::Carried(report),
        (Approval::Outdated { finished, .. }, Some(request)) => {
            let proposal = propose_request(job, request, true).await;
            Decision::Outdated { proposal: proposal.unwrap_or_else(Proposal::Refused), finished }
        }
        _ => Decision::Closed,
    })
}

/// Takes back what the proposal wrote. It is the athlete's own act, like an approval.
pub async fn undo(job: &Job, ticket: &str) -> Result<Report, Failure> {
    let (ledger, _) = Ledger::read(job.store()?.as_ref()).await?;
    let id = plan_of_ticket(job, &ledger, ticket).unwrap_or_else(|| ticket.to_owned());
    super::apply(job, Order::Undo(Some(id)), &Origin::default()).await
}

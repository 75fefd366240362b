//! The coach's commands: sync, draft, and with approval write, remember and publish.

mod asked;
pub mod chat;
mod command;
mod days;
mod draft;
pub(crate) mod files;
pub(crate) mod journal;
pub(crate) mod judge;
mod kept;
mod logged;
mod model;
mod outbox;
mod replan;
pub(crate) mod unattended;

use feedzone_analysis::inputs::WhoopBand;
use feedzone_coaching::Situation;
use feedzone_store::Store;
use serde_json::Value;

use crate::sync::{self, Snapshot};
use crate::wearables::{Whoop, whoop_today};
use crate::write::{self, Order, Origin};
use crate::{Failure, Job};
pub use asked::{Asked, Wish};
pub use command::{Command, Reason};
use draft::Draft;
pub use feedzone_analysis::inputs::Answers;
pub use files::schemas;
use journal::Journal;
pub use logged::Workout;
use model::{Afresh, Occasion};
use replan::MadeFor;
pub(crate) use replan::{REPLANNED, replan_if_stale};

const NO_CALENDAR: &str =
    "No calendar is connected, so the plan is kept in the brief, plan/ and plan.ics alone.";
const FINISHED: &str =
    "Before this, the sync finished an earlier write that was still open. Undo takes it back.";
const REMEMBERED: &str = "What you said about how you feel is logged, and needs no approval.";

#[derive(Clone, Debug)]
pub enum Mode {
    /// Nothing is written or remembered.
    Preview,
    /// The calendar's changes are stored as a plan. Once that is approved, a sync does the rest.
    /// What the athlete says of their body is remembered at once.
    Propose(Origin),
    Confirm(Origin),
}

#[derive(Debug)]
pub struct Answer {
    /// In the coach's words.
    pub lines: Vec<String>,
    /// The same, for a program.
    pub result: Value,
    pub calendar: Calendar,
    /// There is something that a confirmation would write or remember.
    pub needs_approval: bool,
}

#[derive(Debug)]
pub enum Calendar {
    Unchanged,
    Previewed(Box<write::Plan>),
    Written(Box<write::Report>),
}

pub async fn run(job: &Job, command: &Command, mode: &Mode) -> Result<Answer, Failure> {
    command.check()?;
    let (_, due) = sync::refresh(job, &sync::Request::default()).await?;
    let store = job.store()?;
    let store = store.as_ref();
    Box::pin(due.remember(job, store)).await?;
    let snapshot = snapshot(job, store).await?;
    let whoop = if command.needs_recovery() { whoop(job, store, &snapshot).await } else { None };
    if !snapshot.is_current() && !command.is_check_in() {
        return Err(Failure::run(
            "The calendar or the activities could not be read, so the coach cannot plan",
            "Nothing was changed. Try again in a few minutes.",
        ));
    }
    job.show("Coaching");
    let (draft, settled) = with_situation(&snapshot, |situation| {
        (command.draft(situation, whoop), Draft::settle(situation))
    });
    let occasion = match mode {
        Mode::Confirm(_) => Occasion::Confirmation,
        Mode::Preview | Mode::Propose(_) => Occasion::Preview,
    };
    let mut draft = finished(job, &snapshot, (settled, draft?), occasion).await?;
    let afresh = Afresh::of(job, &snapshot)?;
    let (job, store) = afresh.or(job, store);
    let mut needs_approval = !matches!(mode, Mode::Confirm(_)) && !draft.is_empty();
    if due.finished_a_write {
        draft.lines.extend([String::new(), FINISHED.to_owned()]);
    }
    let said = draft.memory.about_the_body();
    if let Mode::Propose(origin) = mode {
        if !said.entries.is_empty() {
            if Journal::remember(job, store, &said).await? {
                sync::refresh(job, &sync::Request::default()).await?;
            }
            draft.lines.extend([String::new(), REMEMBERED.to_owned()]);
            needs_approval &= !matches!(command, Command::CheckIn(_));
        }
        if draft.request().is_none() && !command.is_check_in() {
            write::withdraw(store, origin, None).await?;
        }
    }
    if draft.request().is_some() && snapshot.inputs().athlete.provenance.without_calendar {
        draft.lines.extend([String::new(), NO_CALENDAR.to_owned()]);
    }
    let calendar = match (mode, draft.request()) {
        (Mode::Confirm(origin), _) => carry_out(job, store, &draft, origin).await?,
        (_, None) => Calendar::Unchanged,
        (Mode::Preview, Some(request)) => {
            Calendar::Previewed(Box::new(write::preview(job, &Order::Changes(request)).await?))
        }
        (Mode::Propose(origin), Some(request)) => {
            let plan = write::propose(job, &request, origin).await?;
            if plan.operations.is_empty() {
                // There is no plan to approve, so only a confirmation remembers what was said.
                Calendar::Unchanged
            } else {
                let log = snapshot.stored.journal.log.clone().with(&said.entries);
                let made_for = MadeFor::of(command, &log);
                Journal::amend(job, store, |journal| {
                    journal.await_approval(&plan.id, &draft.memory, made_for.clone(), job.now)
                })
                .await?;
                Calendar::Previewed(Box::new(plan))
            }
        }
    };
    Ok(Answer { lines: draft.lines, result: draft.result, calendar, needs_approval })
}

/// `draft` with a model's say in it, after `first`, and tied to the calendar that it was made for.
async fn finished(
    job: &Job,
    snapshot: &Snapshot,
    (first, draft): (Draft, Draft),
    occasion: Occasion,
) -> Result<Draft, Failure> {
    let draft = model::improve(job, snapshot, draft, occasion).await?;
    Ok(draft.after(first).made_for(&snapshot.inputs()))
}

async fn snapshot(job: &Job, store: &dyn Store) -> Result<Snapshot, Failure> {
    Snapshot::read(job, store).await?.ok_or_else(|| {
        Failure::settings(
            format!(
                "{} keeps no records for the coach: it is public, or was never synced whole",
                store.location()
            ),
            "Make the repository private, and run a sync.",
        )
    })
}

fn with_situation<T>(snapshot: &Snapshot, think: impl FnOnce(&Situation) -> T) -> T {
    let inputs = &snapshot.inputs();
    think(&Situation {
        inputs,
        assessment: snapshot.assessment(),
        preferences: &snapshot.settings.coach,
        log: &snapshot.stored.journal.log,
    })
}

/// WHOOP is asked until it has scored the day. If it fails, the check-in does without it.
async fn whoop(job: &Job, store: &dyn Store, snapshot: &Snapshot) -> Option<WhoopBand> {
    if snapshot.inputs().self_report.whoop.is_some() {
        return None;
    }
    match whoop_today(job, store, snapshot.today, &snapshot.timezone).await {
        Ok(Whoop::Scored(recovery)) if !recovery.calibrating => {
            Some(WhoopBand::of_score(recovery.score))
        }
        Ok(_) => None,
        Err(failure) => {
            tracing::warn!("The check-in does without WHOOP: {}", failure.with_remedy());
            None
        }
    }
}

/// Writes the calendar before it remembers the plan: if the run dies there, the same command finds
/// it done and goes on.
async fn carry_out(
    job: &Job,
    store: &dyn Store,
    draft: &Draft,
    origin: &Origin,
) -> Result<Calendar, Failure> {
    if let Some(workout) = &draft.logged {
        crate::imports::add(job, store, std::slice::from_ref(workout), "Log a workout").await?;
    }
    let mut report = match draft.request() {
        Some(request) => {
            let said = draft.memory.about_the_body();
            if !said.entries.is_empty() && !origin.unattended {
                Journal::remember(job, store, &said).await?;
            }
            Some(write::apply_only(job, store, request, origin).await?)
        }
        None => None,
    };
    match &report {
        // A later run finishes the write, and its sync then remembers the plan.
        Some(open) if open.open_write.is_some() && !origin.unattended => {
            let wait = |journal: &mut Journal| {
                journal.await_approval(&open.plan.id, &draft.memory, None, job.now);
            };
            Journal::amend(job, store, wait).await?;
        }
        Some(failed) if !failed.is_success() => {}
        _ => drop(Journal::remember(job, store, &draft.memory).await?),
    }
    // A quiet sync sees neither an activity's chat nor what lies far from today.
    let request = sync::Request { full_refresh: draft.reaches_far, ..sync::Request::default() };
    let synced = async {
        let (_, due) = sync::refresh(job, &request).await?;
        if due.finished_a_write { Box::pin(due.remember(job, store)).await } else { Ok(()) }
    };
    let synced = synced.await;
    if let Some(report) = &mut report {
        // The coach writes no thresholds, which are all that a report needs the profile for.
        write::recheck(store, report, &feedzone_model::Profile::default()).await;
    }
    if let Err(failure) = synced {
        let warning =
            format!("The sync afterwards failed, so the files do not show it yet: {failure}");
        match &mut report {
            Some(report) => report.warnings.push(warning),
            None => tracing::warn!("{warning}"),
        }
    }
    Ok(report.map_or(Calendar::Unchanged, |report| Calendar::Written(Box::new(report))))
}

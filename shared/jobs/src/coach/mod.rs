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

const NO_CALENDAR: &str =
    "No calendar is connected, so the plan is kept in the brief, plan/ and plan.ics alone.";

#[derive(Clone, Debug)]
pub enum Mode {
    /// Nothing is written or remembered.
    Preview,
    /// The calendar's changes are stored as a plan. Once that is approved, a sync does the rest.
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
    sync::refresh(job, &sync::Request::default()).await?;
    let store = job.store()?;
    let store = store.as_ref();
    let snapshot = snapshot(job, store).await?;
    let whoop = if command.needs_recovery() { whoop(job, store, &snapshot).await } else { None };
    if !snapshot.is_current() && !matches!(command, Command::CheckIn(_) | Command::Log(..)) {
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
    let needs_approval = !matches!(mode, Mode::Confirm(_)) && !draft.is_empty();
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
                Journal::amend(job, store, |journal| {
                    journal.await_approval(&plan.id, &draft.memory, job.now)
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

/// Writes the calendar first: if the run dies there, the same command finds it done and goes on.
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
        Some(request) => Some(write::apply_only(job, store, request, origin).await?),
        None => None,
    };
    if report.as_ref().is_none_or(write::Report::is_success) {
        Journal::remember(job, store, &draft.memory).await?;
    }
    // A quiet sync sees neither an activity's chat nor what lies far from today.
    let request = sync::Request { full_refresh: draft.reaches_far, ..sync::Request::default() };
    if let Err(failure) = sync::refresh(job, &request).await {
        let warning =
            format!("The sync afterwards failed, so the files do not show it yet: {failure}");
        match &mut report {
            Some(report) => report.warnings.push(warning),
            None => tracing::warn!("{warning}"),
        }
    }
    Ok(report.map_or(Calendar::Unchanged, |report| Calendar::Written(Box::new(report))))
}

//! The coach: it drafts plans from the last sync's records, and remembers what was agreed. It neither
//! syncs nor writes to the calendar.

mod arguments;
mod blocks;
pub mod chat;
mod days;
pub(crate) mod draft;
mod llm;
pub(crate) mod logged;
mod marks;
pub(crate) mod outbox;
pub(crate) mod replan;
pub(crate) mod state;
mod task;

use clap::Subcommand;
use feedzone_analysis::inputs::{Answers, WhoopBand};
use feedzone_coaching::checkin::CheckIn;
use feedzone_coaching::log::Entry;
use feedzone_store::Store;
use serde::Deserialize;

use crate::athlete::{Audience, Snapshot};
use crate::{Failure, Job};
use draft::Draft;
use state::CoachState;

pub use arguments::Reason;
pub use arguments::Task;
pub use arguments::decimal;
pub(crate) use llm::Occasion;
pub(crate) use llm::RenewedJob;
pub(crate) use llm::improve;
pub(crate) use marks::{cleared, ended, marked};

#[derive(Clone, Debug, Deserialize, Subcommand)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    /// Ask about your training. On a terminal, without a message, it keeps listening
    #[command(display_order = 100)]
    Chat(chat::Question),
    #[command(flatten)]
    #[serde(untagged)]
    Task(Task),
}

/// The answer to a task, with a model's say in it, after the choices that have been made since.
pub(crate) async fn advise(
    job: &Job,
    snapshot: &Snapshot,
    task: &Task,
    occasion: Occasion,
) -> Result<Draft, Failure> {
    if !snapshot.is_current() && !task.is_check_in() {
        return Err(Failure::run(
            "The calendar or the activities could not be read, so the coach cannot plan",
            "Nothing was changed. Try again in a few minutes.",
        ));
    }
    job.show("Coaching");
    let (draft, settled) =
        snapshot.with_situation(|situation| (task.draft(situation), Draft::settle(situation)));
    Ok(improve(job, snapshot, draft?, occasion).await?.after(settled))
}

pub(crate) async fn snapshot(job: &Job, store: &dyn Store) -> Result<Snapshot, Failure> {
    snapshot_for(Audience::Coach, job, store).await
}

pub(crate) async fn snapshot_for_task(
    audience: Audience,
    job: &Job,
    store: &dyn Store,
    task: &Task,
) -> Result<Snapshot, Failure> {
    let mut snapshot = snapshot_for(audience, job, store).await?;
    if matches!(task, Task::Review { activity: Some(_) }) {
        snapshot.recall_every_workout(store).await?;
    }
    Ok(snapshot)
}

async fn snapshot_for(
    audience: Audience,
    job: &Job,
    store: &dyn Store,
) -> Result<Snapshot, Failure> {
    Snapshot::read_for(audience, job, store).await?.ok_or_else(|| {
        Failure::settings(
            format!(
                "{} keeps no records for the coach: it is public, or was never synced whole",
                store.location()
            ),
            "Make the repository private, and run a sync.",
        )
    })
}

/// Adds a wearable's band to today's check-in. Tells whether that changed the log.
pub(crate) async fn remember_band(
    job: &Job,
    store: &dyn Store,
    band: WhoopBand,
) -> Result<bool, Failure> {
    let Some(snapshot) = Snapshot::read(job, store).await? else { return Ok(false) };
    let checkin =
        snapshot.with_situation(|situation| CheckIn::of(situation, Answers::default(), Some(band)));
    CoachState::remember(job, store, &Draft::remembering(vec![Entry::CheckIn(checkin)]).memory)
        .await
}

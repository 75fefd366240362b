//! The newest writes, for the athlete's own eyes: they name private entries.

use chrono::{DateTime, Utc};
use feedzone_model::{Operation, Profile};
use feedzone_render::changes::headline;

use super::log::{Receipt, WriteLog};
use crate::{Failure, Job};

#[derive(Debug)]
pub struct RecentWrite {
    /// Its receipt's.
    pub id: String,
    pub at: DateTime<Utc>,
    /// A line for each change that it made.
    pub changes: Vec<String>,
    /// The coach's loop made it.
    pub is_unattended: bool,
    pub is_undone: bool,
    pub can_be_undone: bool,
}

/// Newest first. An undo is not listed, but marks the write that it took back. Asks the store alone.
pub async fn list(job: &Job, most: usize) -> Result<Vec<RecentWrite>, Failure> {
    let (log, _) = WriteLog::read(job.store()?.as_ref()).await?;
    let described = |receipt: &Receipt| {
        let operations = || receipt.steps.iter().map(|step| &step.operation);
        let is_undone = log.is_undone(receipt);
        RecentWrite {
            id: receipt.id.clone(),
            at: receipt.at,
            changes: operations().map(|each| headline(each, &Profile::default())).collect(),
            is_unattended: receipt.metadata.origin.unattended,
            is_undone,
            can_be_undone: !is_undone
                && !operations().all(|each| matches!(each, Operation::Post { .. })),
        }
    };
    let is_listed = |it: &&Receipt| it.metadata.undoes.is_none() && !it.steps.is_empty();
    Ok(log.all_receipts().filter(is_listed).take(most).map(described).collect())
}

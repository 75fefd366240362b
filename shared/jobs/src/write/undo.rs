//! Which write an undo takes back.

use super::log::{Intent, Receipt};
use super::plan::{self, Plan};
use super::session::Session;
use super::snapshot::Needs;
use crate::Failure;

impl Session<'_> {
    pub(super) async fn plan_undo(&self, id: Option<&str>) -> Result<Plan, Failure> {
        if let Some(open) = self.open_write_to_undo(id) {
            return Err(Failure::run(
                format!("Write {} is still open, so its undo has no preview yet", open.id),
                "Confirm the undo to stop that write and take back what it has done.",
            ));
        }
        let receipt = self.receipt(id)?;
        let steps = || receipt.steps.iter();
        let entries = steps().flat_map(|step| [step.operation.entry_before(), step.result.entry()]);
        let needs = Needs::of_operations(steps().map(|step| &step.operation));
        let snapshot = self.snapshot(needs.around(entries.flatten())).await?;
        Ok(self.with_open_write(plan::of_undo(receipt, &snapshot, &self.athlete)?))
    }

    /// The open write, if the undo means it.
    pub(super) fn open_write_to_undo(&self, id: Option<&str>) -> Option<&Intent> {
        self.log.intent.as_ref().filter(|intent| match id {
            Some(id) => intent.id.eq_ignore_ascii_case(id.trim()),
            None => intent.metadata.value.is_in_reach_of(&self.origin),
        })
    }

    /// By its own id or its plan's. Without one, the newest in reach that has not been undone.
    fn receipt(&self, id: Option<&str>) -> Result<&Receipt, Failure> {
        let receipts = || self.log.receipts(&self.owner);
        let newest = || {
            let ids: Vec<&str> = receipts().take(5).map(|receipt| receipt.id.as_str()).collect();
            let ids = if ids.is_empty() { "none".to_owned() } else { ids.join(", ") };
            format!("The newest receipts: {ids}.")
        };
        if let Some(id) = id.map(|id| id.trim().to_lowercase()) {
            let found = receipts().find(|receipt| receipt.id == id || receipt.metadata.plan == id);
            return found.ok_or_else(|| {
                let remedy = format!("Check the id. {}", newest());
                Failure::run(format!("There is no receipt {id:.40}"), remedy)
            });
        }
        let in_reach =
            || receipts().filter(|receipt| receipt.metadata.is_in_reach_of(&self.origin));
        let standing = in_reach().find(|receipt| !self.log.is_undone(receipt));
        if self.origin.issue.is_some() {
            return standing.or_else(|| in_reach().next()).ok_or_else(|| {
                Failure::run(
                    "This issue has no write to take back: its request was never approved, wrote \
                     nothing, or is too old to have its receipt",
                    "Comment `/discard` to withdraw a preview, or `/undo` with the id of a receipt to take back another write.",
                )
            });
        }
        standing.ok_or_else(|| {
            Failure::run(
                format!("{} has no receipt of yours that is left to undo", self.store.location()),
                format!(
                    "If the change was made with another store or from another folder, undo it \
                     there. A write by the coach's loop is undone by its id. {}",
                    newest()
                ),
            )
        })
    }
}

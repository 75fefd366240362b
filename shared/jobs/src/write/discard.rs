//! Discards a preview, or a write that is still open.

use feedzone_render::changes::section;
use feedzone_store::Lock;

use super::log::WriteLog;
use super::pending::{Pending, Withdrawal};
use super::session::Session;
use crate::Failure;

impl Session<'_> {
    /// Without an id: the open write, and on an issue that issue's previews and open write.
    /// Gives what happened, for a person.
    pub(super) async fn discard(
        &mut self,
        id: Option<&str>,
        lock: &Lock,
    ) -> Result<Vec<String>, Failure> {
        let open = self.log.intent.as_ref().filter(|intent| match id {
            Some(id) => intent.id == id || intent.metadata.value.plan == id,
            None => intent.metadata.value.is_from_the_place_of(&self.origin),
        });
        let open = open.map(|intent| (intent.id.clone(), intent.metadata.value.plan.clone()));
        let (issue, now) = (self.origin.issue, self.job.now);
        let is_meant = |plan: &Pending| {
            open.as_ref().is_some_and(|(_, of_write)| plan.id == *of_write)
                || id.map_or(issue.is_some() && plan.issue == issue, |id| plan.id == id)
        };
        let has_preview = self.log.plans().any(|plan| is_meant(plan) && plan.expires > now);
        let lines = match &open {
            Some((write, _)) => self.discard_write(write, lock).await?,
            None if has_preview => {
                vec!["The preview is discarded, and can no longer be approved.".to_owned()]
            }
            None => return Err(self.nothing_to_discard(id)),
        };
        let withdraw = |log: &mut WriteLog| {
            log.withdraw(Withdrawal::Discarded, is_meant);
            Ok(())
        };
        self.amend("Discard a plan", withdraw).await?;
        Ok(lines)
    }

    async fn discard_write(&mut self, id: &str, lock: &Lock) -> Result<Vec<String>, Failure> {
        self.clear_the_way(lock, Some(id)).await?;
        let Some(report) = self.finished.take().map(|finished| finished.report) else {
            return Err(Failure::run(
                format!("Another run ended write {id} before it could be discarded"),
                "Undo it, if you do not want it.",
            ));
        };
        let verdict = match &report.receipt {
            None => format!("Write {id} is discarded. None of it is on the calendar."),
            Some(receipt) => format!(
                "Write {id} is discarded, but it had already made changes. Undo receipt {receipt} \
                 to take them back."
            ),
        };
        Ok([vec![verdict], section("Done", &report.done), section("Not done", &report.not_done)]
            .concat())
    }

    fn nothing_to_discard(&self, id: Option<&str>) -> Failure {
        let waiting = self.log.plans().filter(|plan| plan.is_waiting(self.job.now));
        let ids: Vec<&str> = waiting.map(|plan| plan.id.as_str()).collect();
        let ids = if ids.is_empty() { "none".to_owned() } else { ids.join(", ") };
        Failure::run(
            match id {
                Some(id) => format!("There is no preview or open write {id:.40} to discard"),
                None => "There is no preview or open write here to discard".to_owned(),
            },
            format!("A finished write is taken back with undo. The previews that wait: {ids}."),
        )
    }
}

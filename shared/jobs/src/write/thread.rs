//! What "yes" and "undo" are about in one place: on one issue, or else away from the issues.

use chrono::{DateTime, Utc};
use feedzone_store::Store;

use super::log::{Origin, Receipt, WriteLog};
use super::pending::Withdrawal;
use crate::{Failure, Job};

pub(crate) struct Thread {
    /// The id of the newest preview, if it still waits. A chat's proposal has its own page.
    pub(crate) waiting: Option<String>,
    /// The id and the time of the athlete's newest write that is not undone.
    pub(crate) written: Option<(String, DateTime<Utc>)>,
    /// The plan that this very message has carried out, in an earlier run.
    pub(crate) answered: Option<String>,
    pub(crate) has_open_write: bool,
    log: WriteLog,
}

impl Thread {
    pub(crate) async fn read(
        job: &Job,
        store: &dyn Store,
        origin: &Origin,
    ) -> Result<Self, Failure> {
        let (log, _) = WriteLog::read(store).await?;
        let newest = log.plans().find(|plan| plan.issue == origin.issue && plan.shown.is_none());
        let written =
            log.all_receipts().find(|it| it.metadata.is_in_reach_of(origin) && !log.is_undone(it));
        let is_repeated =
            |it: &&Receipt| origin.idempotency_key.is_some() && it.metadata.origin == *origin;
        let answered = log.all_receipts().find(is_repeated).map(|it| it.metadata.plan.clone());
        let waiting = newest.filter(|plan| plan.is_waiting(job.now)).map(|plan| plan.id.clone());
        let written = written.map(|receipt| (receipt.id.clone(), receipt.at));
        let has_open_write =
            log.intent.as_ref().is_some_and(|it| it.metadata.value.is_in_reach_of(origin));
        Ok(Self { waiting, written, answered, has_open_write, log })
    }

    /// Withdraws every preview of this place but the one to keep, so that "yes" has one meaning.
    pub(crate) async fn withdraw(
        &mut self,
        store: &dyn Store,
        origin: &Origin,
        why: Withdrawal,
        keep: Option<&str>,
    ) -> Result<(), Failure> {
        let edit = |log: &mut WriteLog| {
            log.withdraw(why, |plan| {
                plan.issue == origin.issue && plan.shown.is_none() && Some(plan.id.as_str()) != keep
            });
            Ok(())
        };
        self.log.update(store, "Withdraw a plan", edit).await
    }
}

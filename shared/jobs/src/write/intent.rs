//! From a plan to its receipt: store the intent under a lease, apply, read back, close.
//!
//! Promise: nothing is sent that the store does not know of, so any run can finish any other's.

use std::time::Duration;

use feedzone_model::{Operation, format};
use feedzone_store::Lock;

use super::execute::{Attempt, Execution, OperationStatus, execute};
use super::log::{Intent, Lease, Receipt, WriteLog, WriteMetadata};
use super::plan::Plan;
use super::replies::Reply;
use super::report::{Outcome, Report, steps};
use super::session::Session;
use crate::Failure;
use crate::athlete::reach::Reach;
use crate::sources::calendars;

/// A write takes seconds. A lease that outlasts this is that of a run that died.
const TIMEOUT: Duration = Duration::from_secs(45);
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(4);
/// An error that never clears must not keep a write open for good.
const MOST_TRIES: u32 = 3;

/// An earlier run's write, as this run ended it.
pub(super) struct Finished {
    pub(super) metadata: WriteMetadata,
    pub(super) report: Report,
}

/// The lease of a run that may still be at work. Under an exclusive lock, none is.
pub(super) fn live_lease<'a>(
    log: &'a WriteLog,
    lock: &Lock,
    job: &crate::Job,
) -> Option<&'a Lease> {
    let lease = log.intent.as_ref()?.lease.as_ref();
    lease.filter(|lease| !lock.is_exclusive() && lease.holds_at(job.now))
}

impl Session<'_> {
    /// Waits for a write that is under way, or finishes one that was left open. The write with the
    /// id `discard` is ended as it stands. `self.finished` then tells what became of it.
    pub(super) async fn clear_the_way(
        &mut self,
        lock: &Lock,
        discard: Option<&str>,
    ) -> Result<(), Failure> {
        let (mut waited, mut pause) = (Duration::ZERO, FIRST_PAUSE);
        while let Some(intent) = &self.log.intent {
            let is_discarded = discard == Some(intent.id.as_str());
            let attempt = if is_discarded { Attempt::Discard } else { Attempt::Resume };
            match live_lease(&self.log, lock, self.job) {
                None => {
                    if let Some(finished) = self.finish(attempt, true).await? {
                        self.finished = Some(self.if_closed(finished)?);
                        return Ok(());
                    }
                }
                Some(lease) if waited >= TIMEOUT => {
                    return Err(Failure::run(
                        "Another run is writing to the calendar",
                        format!(
                            "Try again after {} UTC.",
                            format::time_of_day(lease.expires.naive_utc())
                        ),
                    ));
                }
                Some(_) => {
                    self.job.show("Waiting for another write");
                    tokio::time::sleep(pause).await;
                    (waited, pause) = (waited + pause, LONGEST_PAUSE.min(pause * 2));
                    self.read_again().await?;
                }
            }
        }
        Ok(())
    }

    fn if_closed(&self, finished: Finished) -> Result<Finished, Failure> {
        if self.log.intent.is_none() {
            return Ok(finished);
        }
        let Report { cause, warnings, .. } = finished.report;
        let why: Vec<String> = cause.into_iter().chain(warnings).collect();
        Err(Failure::run(
            format!(
                "An earlier write is still open, and could not be finished: {}",
                why.join("; ")
            ),
            "Nothing new was written. Try again later.",
        ))
    }

    /// Takes over the open intent. `None` if another run was quicker.
    pub(super) async fn finish(
        &mut self,
        attempt: Attempt,
        last_try: bool,
    ) -> Result<Option<Finished>, Failure> {
        let Some(mut intent) = self.log.intent.clone() else { return Ok(None) };
        let metadata = intent.metadata.value.clone();
        if metadata.owner != self.owner {
            return Err(Failure::settings(
                format!("{} holds an unfinished write for another athlete", self.store.location()),
                "Repeat that command with their key and id, or give each athlete a store of their own.",
            ));
        }
        let stored = self.log.receipts(&self.owner).find(|receipt| receipt.id == intent.id);
        if let Some(report) = stored.map(|done| Report::of_receipt(done, &self.athlete.profile)) {
            (self.wrote, self.wrote_far) = (true, true);
            let report = Report { unchanged: false, ..report };
            let closed = self.swap(None, format!("Close write {}", intent.id)).await?;
            return Ok(closed.then_some(Finished { metadata, report }));
        }
        intent.lease = Some(Lease::new(self.job.now));
        if !self.swap(Some(&intent), format!("Resume write {}", intent.id)).await? {
            return Ok(None);
        }
        let last_try = last_try || intent.tries >= MOST_TRIES;
        Ok(Some(Finished { metadata, report: self.carry_out(&intent, attempt, last_try).await.0 }))
    }

    /// `None` if another run has written since the plan was made.
    pub(super) async fn start(
        &mut self,
        plan: Plan,
        metadata: WriteMetadata,
    ) -> Result<Option<Report>, Failure> {
        let intent = Intent::new(metadata, plan.operations.clone(), self.job.now)?;
        if !self.swap(Some(&intent), format!("Start write {}", intent.id)).await? {
            return Ok(None);
        }
        let (report, execution) = self.carry_out(&intent, Attempt::First, false).await;
        Ok(Some(report.with(plan, &execution)))
    }

    /// Replaces the stored intent, if the write log is still as it was read. If not, it is read again.
    async fn swap(&mut self, intent: Option<&Intent>, message: String) -> Result<bool, Failure> {
        let mut log = self.log.clone();
        log.set_intent(intent.cloned());
        let saved = log.save(self.store, message).await;
        if saved == Ok(true) {
            self.log = log;
            return saved;
        }
        let read = self.read_again().await;
        // A commit that was not confirmed may have been made.
        if read.is_ok() && intent.is_some_and(|intent| is_ours(&self.log, intent)) {
            return Ok(true);
        }
        saved.and_then(|saved| read.map(|()| saved))
    }

    async fn carry_out(
        &mut self,
        intent: &Intent,
        attempt: Attempt,
        last_try: bool,
    ) -> (Report, Execution) {
        self.job.show(&format!("Writing to {}", self.target.calendar.name()));
        let operations = &intent.operations.value;
        let execution = execute(&self.target, (&intent.id, operations), attempt).await;
        let mut report = Report::of(operations, &execution, &self.athlete.profile);
        report.is_undo = intent.metadata.value.undoes.is_some();
        if attempt == Attempt::Discard && execution.results.is_some() {
            report.mark_discarded();
        }
        let may_yet_show = |all: &Vec<(OperationStatus, _)>| {
            all.iter().any(|(status, _)| *status == OperationStatus::NotDone)
        };
        let stays_open = report.outcome == Outcome::Unknown
            && execution.results.as_ref().is_none_or(|all| !last_try && may_yet_show(all));
        let stored = if stays_open {
            let advice = format!(
                " The next run checks again and finishes it, unless you discard write {}. \
                 Repeating the request is safe.",
                intent.id
            );
            report.error = report.error.map(|error| error + &advice);
            report.open_write = Some(intent.id.clone());
            self.leave_open(intent).await
        } else {
            let closed = self.close(intent, attempt, &execution, &mut report).await;
            self.wrote |= report.receipt.is_some();
            self.wrote_far |= !operations.iter().all(|each| self.shows_in_a_quiet_sync(each));
            closed
        };
        if let Err(Failure { cause, .. }) = stored {
            report
                .warnings
                .push(format!("The next run stores the receipt, as this one could not: {cause}"));
        }
        (report, execution)
    }

    fn shows_in_a_quiet_sync(&self, operation: &Operation) -> bool {
        let before = operation.entry_before().map(|entry| entry.fields.date());
        let after = operation.fields_after().map(|fields| fields.date());
        let days = Reach::recent(self.athlete.today, 0).events;
        self.target.calendar.name() == calendars::INTERVALS
            && before.or(after).is_some()
            && before.into_iter().chain(after).all(|date| days.contains(date))
    }

    async fn leave_open(&mut self, intent: &Intent) -> Result<(), Failure> {
        let mut open = intent.clone();
        (open.lease, open.tries) = (None, intent.tries.saturating_add(1));
        self.amend(&format!("Leave write {} open", intent.id), |log| {
            if is_ours(log, intent) {
                log.set_intent(Some(open.clone()));
            }
            Ok(())
        })
        .await
    }

    /// A write that changed nothing gets no receipt.
    async fn close(
        &mut self,
        intent: &Intent,
        attempt: Attempt,
        execution: &Execution,
        report: &mut Report,
    ) -> Result<(), Failure> {
        let receipt = Receipt {
            id: intent.id.clone(),
            at: self.job.now,
            metadata: intent.metadata.value.clone(),
            complete: report.outcome == Outcome::Applied,
            steps: steps(&intent.operations.value, execution),
        };
        let receipt = Some(receipt).filter(|receipt| !receipt.steps.is_empty());
        report.unchanged = receipt.is_none() && report.outcome == Outcome::Applied;
        if report.unchanged {
            report.done.clear();
        }
        report.receipt = receipt.as_ref().map(|receipt| receipt.id.clone());
        let reply = Reply::of(intent, report, attempt == Attempt::Resume, self.job.now)
            .filter(|_| attempt != Attempt::Discard);
        self.amend(&format!("Close write {}", intent.id), |log| {
            if is_ours(log, intent) {
                log.set_intent(None);
                receipt.clone().map_or(Ok(()), |receipt| log.add_receipt(receipt))?;
                reply.clone().map_or(Ok(()), |reply| log.add_reply(reply))?;
            }
            Ok(())
        })
        .await
    }
}

/// Not if the lease ran out and another run took the write over.
fn is_ours(log: &WriteLog, intent: &Intent) -> bool {
    log.intent.as_ref().is_some_and(|stored| stored.lease == intent.lease)
}

//! A write, from the store's state to the report.

use feedzone_store::{Lock, StoreError};

use super::intent::Finished;
use super::log::{Receipt, WriteLog, WriteMetadata};
use super::pending::{Pending, Withdrawal};
use super::plan::Plan;
use super::report::Report;
use super::request::Request;
use super::session::Session;
use crate::Failure;
use crate::state::ATTEMPTS;

#[derive(Clone, Debug)]
pub(crate) enum Write {
    Changes(Request),
    /// This receipt, or the athlete's own last write.
    Undo(Option<String>),
}

#[derive(Debug)]
pub(crate) enum Approval {
    Applied(Box<Report>),
    /// The calendar has changed under the plan, which was not written. This one awaits approval.
    Outdated {
        plan: Box<Plan>,
        /// What became of an earlier write, if the approval had to finish one first.
        finished: Option<String>,
    },
}

impl Session<'_> {
    pub(super) async fn plan_order(&self, order: &Write) -> Result<Plan, Failure> {
        match order {
            Write::Changes(request) => self.plan(request).await,
            Write::Undo(id) => self.plan_undo(id.as_deref()).await,
        }
    }

    pub(super) async fn carry(&mut self, order: Write, lock: &Lock) -> Result<Report, Failure> {
        let carried = self.try_carry(order, lock).await;
        carried.map_err(|failure| self.with_finished_write(failure))
    }

    async fn try_carry(&mut self, mut order: Write, lock: &Lock) -> Result<Report, Failure> {
        let (request, stopped) = match &order {
            Write::Changes(request) => (Some(request.id()?), None),
            // An open write is not finished only to be taken back.
            Write::Undo(id) => {
                let open = self.open_write_to_undo(id.as_deref());
                (None, open.filter(|_| self.receipt_of_origin().is_none()).map(|it| it.id.clone()))
            }
        };
        if let Some(id) = stopped {
            self.discard(Some(&id), lock).await?;
            if !self.log.all_receipts().any(|receipt| receipt.id == id) {
                let warning =
                    format!("Write {id} was still open and had changed nothing. It is discarded.");
                let nothing = Report::nothing_to_do(Plan { undoes: Some(id), ..Plan::default() });
                return Ok(Report { warnings: vec![warning], ..nothing });
            }
            order = Write::Undo(Some(id));
        }
        for _ in 0..ATTEMPTS {
            self.clear_the_way(lock, None).await?;
            let finished = self.finished.as_ref().map(|done| &done.metadata);
            let undoes = finished
                .filter(|it| it.is_from_the_place_of(&self.origin))
                .and_then(|it| it.undoes.clone());
            // A second try at an undo must not go on to the receipt before.
            if let (Write::Undo(id @ None), Some(_)) = (&mut order, &undoes) {
                *id = undoes;
            }
            if let Some(receipt) = self.receipt_of_origin() {
                return Ok(self.recalled(receipt));
            }
            let plan = self.plan_order(&order).await?;
            if request.is_some() && !self.origin.unattended {
                self.supersede(&plan.operations).await?;
            }
            let metadata = self.metadata(&plan.id, &plan, request.clone());
            if let Some(report) = self.conclude(plan, metadata).await? {
                return Ok(report);
            }
        }
        Err(StoreError::Conflict.into())
    }

    pub(super) async fn approve(&mut self, id: &str, lock: &Lock) -> Result<Approval, Failure> {
        let approval = self.try_approve(id, lock).await;
        approval.map_err(|failure| self.with_finished_write(failure))
    }

    async fn try_approve(&mut self, id: &str, lock: &Lock) -> Result<Approval, Failure> {
        let carried = |report| Ok(Approval::Applied(Box::new(report)));
        // An approval that will be refused must not finish some other write first.
        let is_open = self.log.intent.as_ref().is_some_and(|it| it.metadata.value.plan == id);
        if !is_open && self.receipt_of_plan(id).is_none() {
            self.waiting(id)?;
        }
        for _ in 0..ATTEMPTS {
            self.clear_the_way(lock, None).await?;
            if let Some(receipt) = self.receipt_of_plan(id) {
                return carried(self.recalled(receipt));
            }
            let pending = self.waiting(id)?.clone();
            let plan = self.plan(&pending.request).await.map_err(no_longer_possible)?;
            // A run that is started again has not seen the preview that it made itself.
            let is_unseen = pending.idempotency_key.is_some()
                && pending.idempotency_key == self.origin.idempotency_key;
            if (is_unseen || pending.is_outdated_by(&plan)) && !plan.operations.is_empty() {
                self.renew(&pending, &plan).await?;
                let finished = self.finished.as_ref().map(Finished::details);
                return Ok(Approval::Outdated { plan: Box::new(plan), finished });
            }
            let metadata = self.metadata(id, &plan, None);
            if let Some(report) = self.conclude(plan, metadata).await? {
                return carried(report);
            }
        }
        Err(StoreError::Conflict.into())
    }

    fn waiting(&self, id: &str) -> Result<&Pending, Failure> {
        let pending = self.log.pending(id, self.origin.issue);
        let pending =
            pending.filter(|plan| plan.owner == self.owner && plan.expires > self.job.now);
        let pending = pending.ok_or_else(|| no_such_plan(id))?;
        pending.withdrawn.map_or(Ok(pending), |why| {
            Err(Failure::run(
                format!("This preview {}", why.reason()),
                "Nothing was written. Approve the newest preview, or ask again.",
            ))
        })
    }

    /// Puts `plan` in the place of the outdated one. A chat's proposal must be redacted first, so
    /// its caller stores it.
    async fn renew(&mut self, outdated: &Pending, plan: &Plan) -> Result<(), Failure> {
        let withdraw = |log: &mut WriteLog| {
            log.withdraw(Withdrawal::Superseded, |old| {
                old.id == outdated.id && old.idempotency_key == outdated.idempotency_key
            });
            Ok(())
        };
        if outdated.shown.is_some() {
            return self.amend("Withdraw a plan", withdraw).await;
        }
        super::session::check_length(plan)?;
        let (new, now) = (self.pending(&outdated.request, plan), self.job.now);
        let new = Pending { issue: outdated.issue, ..new };
        let replace =
            |log: &mut WriteLog| withdraw(log).and_then(|()| log.add_plan(new.clone(), now));
        self.amend(&format!("Plan {}", plan.id), replace).await
    }

    fn metadata(&self, id: &str, plan: &Plan, request: Option<String>) -> WriteMetadata {
        let (owner, origin) = (self.owner.clone(), self.origin.clone());
        WriteMetadata { plan: id.to_owned(), owner, origin, undoes: plan.undoes.clone(), request }
    }

    /// What the same comment or call has brought about before.
    fn receipt_of_origin(&self) -> Option<&Receipt> {
        let mut receipts = self.log.receipts(&self.owner);
        receipts.find(|receipt| {
            self.origin.idempotency_key.is_some() && receipt.metadata.origin == self.origin
        })
    }

    /// What an earlier approval has brought about, unless the plan was previewed again since.
    fn receipt_of_plan(&self, id: &str) -> Option<&Receipt> {
        let is_spent = self.log.pending(id, None).is_none();
        let mut receipts = self.log.receipts(&self.owner);
        self.receipt_of_origin().or_else(|| receipts.find(|it| is_spent && it.metadata.plan == id))
    }

    fn recalled(&self, receipt: &Receipt) -> Report {
        match &self.finished {
            Some(done) if done.report.receipt.as_ref() == Some(&receipt.id) => done.report.clone(),
            other => {
                let mut report = Report::of_receipt(receipt, &self.athlete.profile);
                report.is_undone = self.log.is_undone(receipt);
                report.warnings.extend(other.as_ref().map(Finished::details));
                report
            }
        }
    }

    /// A run that has finished an earlier write must not go on to say that nothing was written.
    fn with_finished_write(&self, failure: Failure) -> Failure {
        let Some(finished) = &self.finished else { return failure };
        let cause = format!("{} This request was not carried out: {failure}", finished.details());
        if failure.problems().is_some() {
            return Failure::run(cause, "Correct the request, and send it again.");
        }
        let remedy = failure.remedy.replace("Nothing was ", "Nothing else was ");
        Failure { cause, remedy, ..failure }
    }

    /// `None` if the plan must be made again.
    async fn conclude(
        &mut self,
        plan: Plan,
        metadata: WriteMetadata,
    ) -> Result<Option<Report>, Failure> {
        let is_same = |done: &Finished| {
            let asked = (&metadata.request, &metadata.undoes);
            asked != (&None, &None) && asked == (&done.metadata.request, &done.metadata.undoes)
        };
        let mut report = match (plan.operations.is_empty(), &self.finished) {
            (true, Some(done)) if is_same(done) && done.report.is_success() => {
                let warnings =
                    [plan.preview.warnings.clone(), done.report.warnings.clone()].concat();
                let plan = Plan { subjects: plan.subjects, undoes: plan.undoes, ..Plan::default() };
                return Ok(Some(Report { plan, warnings, ..done.report.clone() }));
            }
            (true, _) => Some(Report::nothing_to_do(plan)),
            (false, _) => self.start(plan, metadata).await?,
        };
        if let (Some(report), Some(done)) = (&mut report, &self.finished) {
            report.warnings.push(done.details());
        }
        Ok(report)
    }
}

impl Finished {
    /// With what it wrote, for a reply. That may be private, and so is not for a log.
    fn details(&self) -> String {
        let written = self.report.done.iter().map(|line| format!(" It wrote: {line}."));
        self.summary() + &written.collect::<String>()
    }

    pub(super) fn summary(&self) -> String {
        let Report { error, receipt, not_done, .. } = &self.report;
        let receipt =
            receipt.as_ref().map(|id| format!(" Its receipt is {id}.")).unwrap_or_default();
        let missing = not_done.iter().map(|line| format!(" Not done: {line}.")).collect::<String>();
        match error {
            None => format!("A write that an earlier run left open is now finished.{receipt}"),
            Some(error) => format!("An earlier run left a write open. {error}{missing}{receipt}"),
        }
    }
}

fn no_such_plan(id: &str) -> Failure {
    Failure::run(
        format!("No plan {id:.40} awaits approval: a plan expires after 24 hours"),
        "Check the id, or edit the request in any way to get a new preview.",
    )
}

fn no_longer_possible(failure: Failure) -> Failure {
    if failure.problems().is_none() {
        return failure;
    }
    Failure::run(
        format!("The calendar or the date has changed since the preview. {}", failure.cause),
        "Nothing was written. Edit the request to get a new preview.",
    )
}

//! What the athlete has ordered, from the store's state to the report.

use feedzone_store::{StoreError, Turn};

use super::intent::Finished;
use super::ledger::{Heading, Origin, Receipt};
use super::plan::{Plan, short_hash};
use super::report::Report;
use super::request::Request;
use super::session::Session;
use crate::Failure;

/// Each attempt follows a write by another run.
const ATTEMPTS: usize = 8;

#[derive(Clone, Debug)]
pub enum Order {
    Changes(Request),
    /// This receipt, or the last.
    Undo(Option<String>),
}

#[derive(Debug)]
pub enum Approval {
    Carried(Box<Report>),
    /// The calendar has changed under the plan. Nothing was written, and this plan awaits approval.
    Outdated(Box<Plan>),
}

impl Session<'_> {
    pub(super) async fn plan_order(&self, order: &Order, origin: &Origin) -> Result<Plan, Failure> {
        match order {
            Order::Changes(request) => self.plan(request).await,
            Order::Undo(id) => self.plan_undo(self.receipt(id.as_deref(), origin.issue)?).await,
        }
    }

    pub(super) async fn carry(
        &mut self,
        mut order: Order,
        origin: &Origin,
        turn: &Turn,
    ) -> Result<Report, Failure> {
        let request = match &order {
            Order::Changes(request) => Some(short_hash(&serde_json::to_vec(request)?)),
            Order::Undo(_) => None,
        };
        for _ in 0..ATTEMPTS {
            let finished = self.clear_the_way(turn).await?;
            let undoes = finished.as_ref().and_then(|done| done.heading.undoes.clone());
            // A second try at an undo must not go on to the receipt before.
            if let (Order::Undo(id @ None), Some(_)) = (&mut order, &undoes) {
                *id = undoes;
            }
            if let Some(receipt) = self.receipt_of(origin) {
                return Ok(self.recalled(receipt, finished));
            }
            let plan = self.plan_order(&order, origin).await?;
            let heading = self.heading(&plan, origin, request.clone());
            if let Some(report) = self.conclude(plan, heading, finished).await? {
                return Ok(report);
            }
        }
        Err(StoreError::Conflict.into())
    }

    pub(super) async fn approve(
        &mut self,
        id: &str,
        origin: &Origin,
        turn: &Turn,
    ) -> Result<Approval, Failure> {
        let carried = |report| Ok(Approval::Carried(Box::new(report)));
        for _ in 0..ATTEMPTS {
            let finished = self.clear_the_way(turn).await?;
            let pending = self.ledger.pending(id, &self.owner);
            let mut receipts = self.ledger.receipts(&self.owner);
            let spent = receipts.find(|receipt| receipt.heading.plan == id && pending.is_none());
            if let Some(receipt) = self.receipt_of(origin).or(spent) {
                return carried(self.recalled(receipt, finished));
            }
            drop(receipts);
            let pending = pending.filter(|plan| plan.expires > self.job.now);
            let pending = pending.ok_or_else(|| no_such_plan(id))?.clone();
            let plan = self.plan(&pending.request).await.map_err(no_longer_possible)?;
            // The id is the hash of the operations, so these are the stored ones or it differs.
            let has_new_clash =
                plan.preview.clashes.iter().any(|clash| !pending.clashes.contains(clash));
            if (plan.id != pending.id || has_new_clash) && !plan.operations.is_empty() {
                self.issue = pending.issue;
                self.keep(&pending.request, &plan).await?;
                return Ok(Approval::Outdated(Box::new(plan)));
            }
            let heading = self.heading(&plan, origin, None);
            if let Some(report) = self.conclude(plan, heading, finished).await? {
                return carried(report);
            }
        }
        Err(StoreError::Conflict.into())
    }

    fn heading(&self, plan: &Plan, origin: &Origin, request: Option<String>) -> Heading {
        let (owner, origin, undoes) = (self.owner.clone(), origin.clone(), plan.undoes.clone());
        Heading { plan: plan.id.clone(), owner, origin, undoes, request }
    }

    /// What the same act has brought about before.
    fn receipt_of(&self, origin: &Origin) -> Option<&Receipt> {
        let mut receipts = self.ledger.receipts(&self.owner);
        receipts.find(|receipt| origin.act.is_some() && receipt.heading.origin == *origin)
    }

    fn recalled(&self, receipt: &Receipt, finished: Option<Finished>) -> Report {
        let just_now = finished.filter(|done| done.report.receipt.as_ref() == Some(&receipt.id));
        just_now
            .map_or_else(|| Report::of_receipt(receipt, &self.athlete.profile), |done| done.report)
    }

    /// `None` if the plan must be made again.
    async fn conclude(
        &mut self,
        plan: Plan,
        heading: Heading,
        finished: Option<Finished>,
    ) -> Result<Option<Report>, Failure> {
        let is_same = |done: &Finished| {
            let asked = (&heading.request, &heading.undoes);
            asked != (&None, &None) && asked == (&done.heading.request, &done.heading.undoes)
        };
        let mut report = match (plan.operations.is_empty(), &finished) {
            (true, Some(done)) if is_same(done) && done.report.is_success() => {
                let warnings =
                    [plan.preview.warnings.clone(), done.report.warnings.clone()].concat();
                let plan = Plan { subjects: plan.subjects, undoes: plan.undoes, ..Plan::default() };
                return Ok(Some(Report { plan, warnings, ..done.report.clone() }));
            }
            (true, _) => Some(Report::nothing_to_do(plan)),
            (false, _) => self.start(plan, heading).await?,
        };
        if let (Some(report), Some(done)) = (&mut report, finished) {
            report.warnings.push(done.summary());
        }
        Ok(report)
    }
}

impl Finished {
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
    if !failure.remedy.is_empty() {
        return failure;
    }
    Failure::run(
        format!("The calendar or the date has changed since the preview. {}", failure.cause),
        "Nothing was written. Edit the request to get a new preview.",
    )
}

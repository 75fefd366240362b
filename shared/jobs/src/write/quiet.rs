//! Writes for a job that has more to store before the files are made anew.

use feedzone_store::Store;

use super::ledger::Ledger;
use super::session::Session;
use super::{Order, Origin, Report, Request, take_turn};
use crate::{Failure, Job};

/// As [`super::apply`], without the sync that follows it.
pub(crate) async fn apply_only(
    job: &Job,
    store: &dyn Store,
    request: Request,
    origin: &Origin,
) -> Result<Report, Failure> {
    let turn = take_turn(store).await?;
    Session::open(job, store, origin).await?.carry(Order::Changes(request), &turn).await
}

/// The ids of the plans that were carried out whole, and not undone or previewed again since.
pub(crate) async fn carried_plans(store: &dyn Store) -> Result<Vec<String>, Failure> {
    let (ledger, _) = Ledger::read(store).await?;
    let whole = ledger.all_receipts().filter(|receipt| {
        receipt.complete
            && !ledger.is_undone(receipt)
            && ledger.pending(&receipt.heading.plan, None).is_none()
    });
    Ok(whole.map(|receipt| receipt.heading.plan.clone()).collect())
}

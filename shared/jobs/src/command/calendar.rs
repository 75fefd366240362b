//! The commands that change the calendar, or take a change back.

use super::caller::Mode;
use super::steps::Steps;
use super::{Reply, coaching, unattended};
use crate::coach::state::{Awaiting, CoachState};
use crate::coach::{self, Task};
use crate::write::{self, Approval, Origin, Write, remote};
use crate::{Failure, sync};

pub(super) async fn change(
    steps: &mut Steps<'_>,
    order: Write,
    mode: &Mode,
) -> Result<Reply, Failure> {
    let job = steps.job;
    let (plan, is_stored) = match (order, mode) {
        (order, Mode::Confirm(origin)) => {
            let report = write::apply(job, order, origin, &mut steps.aftermath).await?;
            return Ok(Reply::Applied(Box::new(report)));
        }
        (Write::Changes(request), Mode::SharedPreview { keep }) => {
            return remote::propose(job, request, *keep).await.map(Reply::Proposed);
        }
        (Write::Changes(request), Mode::Propose(origin)) => {
            (write::propose(job, &request, origin).await?, true)
        }
        (Write::Changes(request), Mode::Preview { withdraws: true }) => {
            (write::preview_correction(job, &request).await?, false)
        }
        (order, _) => (write::preview(job, &order).await?, false),
    };
    Ok(Reply::Previewed { plan: Box::new(plan), is_stored })
}

pub(super) async fn approve(
    steps: &mut Steps<'_>,
    id: &str,
    origin: &Origin,
) -> Result<Reply, Failure> {
    let (job, id) = (steps.job, id.trim().to_lowercase());
    let store = write::store(job)?;
    let store = store.as_ref();
    let awaiting = CoachState::read(store).await?.awaiting.remove(&id);
    if let Some(awaiting) = awaiting.as_ref().filter(|it| it.can_go_stale())
        && let Some(task) = replacement(steps, awaiting, &id, origin).await?
    {
        write::withdraw(store, origin, Some(&id)).await?;
        let answer = coaching::answer(steps, &task, &Mode::Propose(origin.clone())).await?;
        return Ok(Reply::Replanned(answer));
    }
    Ok(match write::approve(job, &id, origin, &mut steps.aftermath).await? {
        Approval::Applied(report) => {
            // Now, so that one sync publishes both the calendar and the plan.
            if awaiting.is_some()
                && steps.aftermath.wrote
                && let Err(failure) = unattended::remember_approved(job, store).await
            {
                tracing::debug!("The next sync remembers the plan: {failure}");
            }
            Reply::Applied(report)
        }
        Approval::Outdated { plan, finished } => {
            CoachState::hand_on(job, store, (&id, &plan.id)).await?;
            Reply::Outdated { plan, finished }
        }
    })
}

/// The task that plans again, if the coach made the plan `id` for another state of the body.
async fn replacement(
    steps: &mut Steps<'_>,
    awaiting: &Awaiting,
    id: &str,
    origin: &Origin,
) -> Result<Option<Task>, Failure> {
    let (job, store) = (steps.job, steps.job.store()?);
    let state = write::plan_state(job, store.as_ref(), id, origin).await?;
    if !state.is_waiting {
        return Ok(None);
    }
    // The night's recovery may have arrived since. An open write is left to the approval, whose
    // reply tells of it.
    if awaiting.depends_on_recovery() && !state.has_open_write {
        steps.sync(&sync::Request::default()).await?.not_remembered.map_or(Ok(()), Err)?;
    }
    Ok(awaiting.replacement(&coach::snapshot(job, store.as_ref()).await?))
}

pub(super) async fn discard(
    steps: &mut Steps<'_>,
    id: Option<&str>,
    origin: &Origin,
) -> Result<Reply, Failure> {
    let lines = write::discard(steps.job, id, origin, &mut steps.aftermath).await?;
    Ok(Reply::Done { heading: "**Discarded.**", lines })
}

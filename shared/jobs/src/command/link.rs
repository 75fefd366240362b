//! Proposals by a chat, and the athlete's approval or undoing of one at its link.

use super::{Caller, Command, Reply, Way};
use crate::write::remote::{self, Proposal, Ticketed};
use crate::write::{Report, Request};
use crate::{Failure, Job, command};

#[derive(Debug)]
pub enum Decision {
    Applied(Box<Report>),
    /// The calendar has changed since the preview, which was not written.
    Outdated {
        proposal: Proposal,
        /// What became of an earlier write, if the approval had to finish one first.
        finished: Option<String>,
    },
    /// There is nothing to approve, and [`remote::standing`] tells why.
    Closed,
}

/// The plan is stored if there is a page to approve it on. A failure is not for the chat to read.
pub async fn propose(job: &Job, text: &str, has_approval_page: bool) -> Result<Proposal, Failure> {
    match Request::read(text.as_bytes()) {
        Ok(request) => propose_request(job, request, has_approval_page).await,
        Err(failure) => Ok(Proposal::Refused(failure)),
    }
}

async fn propose_request(
    job: &Job,
    request: Request,
    has_approval_page: bool,
) -> Result<Proposal, Failure> {
    let caller = Caller::new(Way::Chat { has_approval_page }, false);
    Ok(match command::run(job, Command::change(request), &caller).await? {
        Reply::Proposed(proposal) => proposal,
        _ => Proposal::Previewed { ticket: None, preview: Vec::new(), open_write: None },
    })
}

/// The athlete's own act: the report and any failure are for their eyes.
pub async fn approve(job: &Job, ticket: &str) -> Result<Decision, Failure> {
    let Some(Ticketed { id, can_be_approved: true, request }) =
        remote::ticketed(job, ticket).await?
    else {
        return Ok(Decision::Closed);
    };
    let reply = command::run(job, Command::Approve(id), &Caller::new(Way::Http, true)).await?;
    Ok(match (reply, request) {
        (Reply::Applied(report), _) => Decision::Applied(report),
        (Reply::Outdated { finished, .. }, Some(request)) => {
            let proposal = propose_request(job, request, true).await;
            Decision::Outdated { proposal: proposal.unwrap_or_else(Proposal::Refused), finished }
        }
        _ => Decision::Closed,
    })
}

/// Takes back what the proposal wrote. It is the athlete's own act, like an approval.
pub async fn undo(job: &Job, ticket: &str) -> Result<Reply, Failure> {
    let id = remote::ticketed(job, ticket).await?.map_or_else(|| ticket.to_owned(), |plan| plan.id);
    command::run(job, Command::Undo(Some(id)), &Caller::new(Way::Http, true)).await
}

//! A proposal's preview, and the athlete's approval, discarding or undoing of it.

use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::Response;
use feedzone_jobs::Failure;
use feedzone_jobs::command::link::{self, Decision};
use feedzone_jobs::command::{Command, Reply};
use feedzone_jobs::write::remote::{self, Proposal, Standing};
use feedzone_jobs::write::{Report, Withdrawal};
use feedzone_model::format;
use feedzone_render::changes::{OpenWrite, outdated_notice};

use super::blocks::{Block, alert, paragraphs};
use super::problem::{FAILED, explained, readable};
use super::sign_in::NO_WRITE_TOKEN;
use super::visitor::{Submitted, Visitor};
use crate::worker;

/// One reply of the approval page.
struct View<'a> {
    visitor: &'a Visitor,
    /// The proposal that a reload shows.
    ticket: Option<&'a str>,
}

/// Where a chat's link leads. The request is in the link's fragment, which only the page's script sees.
pub(crate) async fn request_form(visitor: Visitor) -> Response {
    let form = Block::RequestForm { text: String::new() };
    visitor.page("propose").reply(StatusCode::OK, "Changes from your chat", &[form])
}

pub(crate) async fn propose(submitted: Submitted) -> Response {
    let Submitted { visitor, fields, .. } = &submitted;
    let view = View { visitor, ticket: None };
    // A browser sends a text area's line ends as CR LF.
    let request = fields.request.replace("\r\n", "\n");
    let (job, text) = (visitor.reader.job.clone(), request.clone());
    let keep = visitor.reader.write_token.is_some();
    let form = Block::RequestForm { text: request };
    match worker::run(async move || link::propose(&job, &text, keep).await).await {
        Ok(Proposal::Previewed { ticket, preview, open_write }) => view.preview(
            StatusCode::OK,
            Vec::new(),
            ticket.as_deref(),
            &preview,
            open_write.as_ref(),
        ),
        Ok(Proposal::Refused(failure)) => {
            let body = explained(&failure).chain([form]);
            view.reply(StatusCode::UNPROCESSABLE_ENTITY, "This cannot be done", body)
        }
        Err(failure) => {
            let body = visitor.told(failure).into_iter().chain([form]);
            view.reply(StatusCode::SERVICE_UNAVAILABLE, "No preview", body)
        }
    }
}

pub(crate) async fn get(visitor: Visitor, Path((_, ticket)): Path<(String, String)>) -> Response {
    View { visitor: &visitor, ticket: Some(&ticket) }.standing(&ticket, StatusCode::OK, None).await
}

pub(crate) async fn post(
    Path((_, ticket)): Path<(String, String)>,
    submitted: Submitted,
) -> Response {
    let view = View { visitor: &submitted.visitor, ticket: Some(&ticket) };
    if let Some(denial) = submitted.denial {
        return view.standing(&ticket, StatusCode::UNAUTHORIZED, Some(denial)).await;
    }
    let (job, approved) = (view.visitor.reader.job.clone(), ticket.clone());
    match worker::run(async move || link::approve(&job, &approved).await).await {
        Ok(Decision::Applied(report)) => view.receipt(&report, &ticket),
        Ok(Decision::Outdated { proposal, finished }) => {
            let earlier = finished.as_deref().map(alert);
            match proposal {
                Proposal::Previewed { ticket, preview, open_write } => {
                    let notice = [alert(outdated_notice(finished.is_some()))]
                        .into_iter()
                        .chain(earlier)
                        .collect();
                    let (ticket, open_write) = (ticket.as_deref(), open_write.as_ref());
                    view.preview(StatusCode::CONFLICT, notice, ticket, &preview, open_write)
                }
                Proposal::Refused(failure) => view.reply(
                    StatusCode::CONFLICT,
                    "Not applied",
                    earlier.into_iter().chain(explained(&failure)),
                ),
            }
        }
        Ok(Decision::Closed) => view.standing(&ticket, StatusCode::GONE, None).await,
        Err(failure) => view.reply(StatusCode::CONFLICT, "Not applied", explained(&failure)),
    }
}

/// Whoever may propose may discard a preview. An open write was approved, so it takes the write token.
pub(crate) async fn discard(
    Path((_, id)): Path<(String, String)>,
    submitted: Submitted,
) -> Response {
    let Submitted { visitor, fields, denial } = &submitted;
    if fields.token.is_empty() && fields.proof.is_empty() {
        let view = View { visitor, ticket: Some(&id) };
        return match remote::discard(&visitor.reader.job, &id).await {
            Ok(Standing::Withdrawn(why)) => view.withdrawn(StatusCode::OK, why),
            Ok(other) => view.show(other, &id, StatusCode::CONFLICT, Vec::new()),
            Err(failure) => view.unavailable(failure),
        };
    }
    let view = View { visitor, ticket: None };
    if let Some(denial) = denial {
        let body = [alert(*denial), discard_write_form(&id)];
        return view.reply(StatusCode::UNAUTHORIZED, "Not discarded", body);
    }
    match submitted.run(Command::Discard(Some(id)), true).await {
        Ok(reply) => view.reply(StatusCode::OK, "Discarded", [card(&reply.lines())]),
        Err(failure) => view.reply(StatusCode::CONFLICT, "Not discarded", explained(&failure)),
    }
}

pub(crate) async fn undo(
    Path((_, ticket)): Path<(String, String)>,
    submitted: Submitted,
) -> Response {
    let view = View { visitor: &submitted.visitor, ticket: Some(&ticket) };
    if let Some(denial) = submitted.denial {
        return view.standing(&ticket, StatusCode::UNAUTHORIZED, Some(denial)).await;
    }
    let (job, undone) = (view.visitor.reader.job.clone(), ticket.clone());
    match worker::run(async move || link::undo(&job, &undone).await).await {
        Ok(Reply::Applied(report)) => view.receipt(&report, &ticket),
        Ok(other) => view.reply(StatusCode::OK, "Undone", [card(&other.lines())]),
        Err(failure) => view.reply(StatusCode::CONFLICT, "Not undone", explained(&failure)),
    }
}

impl View<'_> {
    async fn standing(&self, ticket: &str, status: StatusCode, notice: Option<&str>) -> Response {
        let job = &self.visitor.reader.job;
        match remote::standing(job, ticket).await {
            Ok(standing) => self.show(standing, ticket, status, Vec::from_iter(notice.map(alert))),
            Err(failure) => self.unavailable(failure),
        }
    }

    fn unavailable(&self, failure: Failure) -> Response {
        self.reply(StatusCode::SERVICE_UNAVAILABLE, FAILED, self.visitor.told(failure))
    }

    /// `body` starts with any notice.
    fn show(
        &self,
        standing: Standing,
        ticket: &str,
        status: StatusCode,
        mut body: Vec<Block>,
    ) -> Response {
        match standing {
            Standing::Waiting { preview, open_write } => {
                self.preview(status, body, Some(ticket), &preview, open_write.as_ref())
            }
            Standing::Open(write) => {
                let finish = token_form("approve", ticket, "Finish it now", "");
                body.extend([card(&write.lines()), finish, discard_write_form(&write.id)]);
                self.reply(status, "Approved, but not finished", body)
            }
            Standing::Applied { at, complete } => {
                let rest = if complete {
                    "It is never written twice."
                } else {
                    "Only part of it was carried out, so ask your chat for it again."
                };
                let when = format::moment(self.visitor.reader.shared.timezone.wall_clock(at));
                body.extend(paragraphs([format!("This was approved on {when}. {rest}")]));
                body.push(undo_form(ticket));
                self.reply(status, "Already approved", body)
            }
            Standing::Undone => {
                let text = "This was approved, and then taken back. If you want it after all, ask your chat for it again.";
                self.reply(status, "Undone", paragraphs([text]))
            }
            Standing::Withdrawn(why) => self.withdrawn(StatusCode::GONE, why),
            Standing::Gone => {
                let text = "A preview lasts 24 hours, and only the newest few are kept. If you still want the changes, ask your chat for them again.";
                self.reply(StatusCode::GONE, "This preview has expired", paragraphs([text]))
            }
        }
    }

    /// `body` starts with any notice.
    fn preview(
        &self,
        status: StatusCode,
        mut body: Vec<Block>,
        ticket: Option<&str>,
        lines: &[String],
        open_write: Option<&OpenWrite>,
    ) -> Response {
        let view = View { visitor: self.visitor, ticket };
        body.push(card(lines));
        body.extend(open_write.map(|write| card(&write.lines())));
        if self.visitor.reader.write_token.is_none() {
            body.push(alert(NO_WRITE_TOKEN));
            return view.reply(status, "Preview", body);
        }
        if let Some(ticket) = ticket {
            let hint = "This is written only if you approve. A preview lasts 24 hours.";
            body.push(token_form("approve", ticket, "Approve", hint));
            body.push(Block::DiscardForm { ticket: ticket.to_owned() });
        }
        body.extend(open_write.map(|write| discard_write_form(&write.id)));
        view.reply(
            status,
            if ticket.is_some() { "Approve these changes?" } else { "Preview" },
            body,
        )
    }

    fn receipt(&self, report: &Report, ticket: &str) -> Response {
        let status = if report.is_success() { StatusCode::OK } else { StatusCode::BAD_GATEWAY };
        let is_taken_back = report.is_undo || report.is_undone;
        let is_repeat = report.is_success() && report.unchanged && report.receipt.is_some();
        let title = if is_repeat && !is_taken_back { "Already approved" } else { report.title() };
        let next = match (&report.receipt, &report.open_write) {
            (_, Some(write)) => vec![discard_write_form(write)],
            (Some(_), None) if !is_taken_back => vec![undo_form(ticket)],
            _ => Vec::new(),
        };
        let lines: Vec<_> = report.lines().iter().map(|line| readable(line)).collect();
        self.reply(status, title, [card(&lines)].into_iter().chain(next))
    }

    fn withdrawn(&self, status: StatusCode, why: Withdrawal) -> Response {
        let title = if why == Withdrawal::Discarded { "Discarded" } else { "Withdrawn" };
        let text = format!("This preview {}. It can no longer be approved.", why.reason());
        self.reply(status, title, paragraphs([text]))
    }

    fn reply(
        &self,
        status: StatusCode,
        title: &str,
        body: impl IntoIterator<Item = Block>,
    ) -> Response {
        let address =
            self.ticket.map_or_else(|| "propose".to_owned(), |it| format!("approve/{it}"));
        self.visitor.page(&address).reply(status, title, &Vec::from_iter(body))
    }
}

fn token_form(route: &'static str, id: &str, button: &'static str, hint: &'static str) -> Block {
    Block::TokenForm { route, id: id.to_owned(), button, hint }
}

pub(super) fn discard_write_form(id: &str) -> Block {
    token_form("discard", id, "Discard the open write", "Nothing more of it is then sent.")
}

fn undo_form(ticket: &str) -> Block {
    token_form("undo", ticket, "Undo", "This takes these changes back.")
}

fn card(lines: &[String]) -> Block {
    Block::Changes { blocks: paragraphs(lines) }
}

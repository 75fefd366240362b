//! A proposal's preview, and the athlete's approval, discarding or undoing of it.

use axum::Form;
use axum::extract::Path;
use axum::http::{StatusCode, Uri};
use axum::response::Response;
use feedzone_jobs::Failure;
use feedzone_jobs::command::link::{self, Decision};
use feedzone_jobs::command::{self, Caller, Command, Reply, Way};
use feedzone_jobs::settings::WRITE_TOKEN;
use feedzone_jobs::write::remote::{self, Proposal, Standing};
use feedzone_jobs::write::{Report, Withdrawal};
use feedzone_model::format;
use feedzone_render::changes::{OpenWrite, outdated_notice};
use serde::Deserialize;

use super::{Block, Page, alert, paragraphs};
use crate::reader::{Reader, Refusal, unavailable};
use crate::{tokens, worker};

const WRONG_TOKEN: &str = "That is not your write token. Nothing was written.";

#[derive(Deserialize)]
pub(crate) struct Pasted {
    request: String,
}

#[derive(Deserialize)]
pub(crate) struct Typed {
    #[serde(default)]
    token: String,
}

/// One reply of the approval page.
struct View<'a> {
    reader: &'a Reader,
    page: Page,
}

pub(crate) async fn propose(
    reader: Reader,
    uri: Uri,
    Form(pasted): Form<Pasted>,
) -> Result<Response, Refusal> {
    let view = View { reader: &reader, page: Page::at(uri.path()) };
    // A browser sends a text area's line ends as CR LF.
    let request = pasted.request.replace("\r\n", "\n");
    Ok(match reader.propose(request.clone()).await? {
        Proposal::Previewed { ticket, preview, open_write } => view.preview(
            StatusCode::OK,
            Vec::new(),
            ticket.as_deref(),
            &preview,
            open_write.as_ref(),
        ),
        Proposal::Refused(failure) => {
            let body = problem(&failure).chain([Block::RequestForm { text: request }]);
            view.reply(StatusCode::UNPROCESSABLE_ENTITY, "This cannot be done", body)
        }
    })
}

pub(crate) async fn get(
    reader: Reader,
    uri: Uri,
    Path((_, ticket)): Path<(String, String)>,
) -> Result<Response, Refusal> {
    View { reader: &reader, page: Page::at(uri.path()) }
        .standing(&ticket, StatusCode::OK, None)
        .await
}

pub(crate) async fn post(
    reader: Reader,
    uri: Uri,
    Path((_, ticket)): Path<(String, String)>,
    Form(typed): Form<Typed>,
) -> Result<Response, Refusal> {
    let view = View { reader: &reader, page: Page::at(uri.path()) };
    if !view.is_write_token(&typed) {
        return view.standing(&ticket, StatusCode::UNAUTHORIZED, Some(WRONG_TOKEN)).await;
    }
    let (job, approved) = (reader.job.clone(), ticket.clone());
    Ok(match worker::run(async move || link::approve(&job, &approved).await).await {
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
                    earlier.into_iter().chain(problem(&failure)),
                ),
            }
        }
        Ok(Decision::Closed) => view.standing(&ticket, StatusCode::GONE, None).await?,
        Err(failure) => view.reply(StatusCode::CONFLICT, "Not applied", problem(&failure)),
    })
}

/// Whoever may propose may discard a preview. An open write was approved, so it takes the write token.
pub(crate) async fn discard(
    reader: Reader,
    uri: Uri,
    Path((_, id)): Path<(String, String)>,
    Form(typed): Form<Typed>,
) -> Result<Response, Refusal> {
    let view = View { reader: &reader, page: Page::at(uri.path()) };
    if typed.token.is_empty() {
        return Ok(match remote::discard(&reader.job, &id).await.map_err(unavailable)? {
            Standing::Withdrawn(why) => view.withdrawn(StatusCode::OK, why),
            other => view.show(other, &id, StatusCode::CONFLICT, Vec::new()),
        });
    }
    if !view.is_write_token(&typed) {
        let body = [alert(WRONG_TOKEN), discard_write_form(&id)];
        return Ok(view.reply(StatusCode::UNAUTHORIZED, "Not discarded", body));
    }
    let job = reader.job.clone();
    let discarding = async move || {
        command::run(&job, Command::Discard(Some(id)), &Caller::new(Way::Http, true)).await
    };
    Ok(match worker::run(discarding).await {
        Ok(reply) => view.reply(StatusCode::OK, "Discarded", [card(&reply.lines())]),
        Err(failure) => view.reply(StatusCode::CONFLICT, "Not discarded", problem(&failure)),
    })
}

pub(crate) async fn undo(
    reader: Reader,
    uri: Uri,
    Path((_, ticket)): Path<(String, String)>,
    Form(typed): Form<Typed>,
) -> Result<Response, Refusal> {
    let view = View { reader: &reader, page: Page::at(uri.path()) };
    if !view.is_write_token(&typed) {
        return view.standing(&ticket, StatusCode::UNAUTHORIZED, Some(WRONG_TOKEN)).await;
    }
    let (job, undone) = (reader.job.clone(), ticket.clone());
    Ok(match worker::run(async move || link::undo(&job, &undone).await).await {
        Ok(Reply::Applied(report)) => view.receipt(&report, &ticket),
        Ok(other) => view.reply(StatusCode::OK, "Undone", [card(&other.lines())]),
        Err(failure) => view.reply(StatusCode::CONFLICT, "Not undone", problem(&failure)),
    })
}

impl View<'_> {
    fn is_write_token(&self, typed: &Typed) -> bool {
        let token = self.reader.write_token.as_ref();
        token.is_some_and(|token| tokens::is_same(token, typed.token.trim()))
    }

    async fn standing(
        &self,
        ticket: &str,
        status: StatusCode,
        notice: Option<&str>,
    ) -> Result<Response, Refusal> {
        let standing = remote::standing(&self.reader.job, ticket).await.map_err(unavailable)?;
        Ok(self.show(standing, ticket, status, Vec::from_iter(notice.map(alert))))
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
                let when = format::moment(at.naive_utc());
                body.extend(paragraphs([format!("This was approved on {when} UTC. {rest}")]));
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
        body.push(card(lines));
        body.extend(open_write.map(|write| card(&write.lines())));
        if self.reader.write_token.is_none() {
            body.push(alert(format!("Nothing can be approved here until {WRITE_TOKEN} is set.")));
            return self.reply(status, "Preview", body);
        }
        if let Some(ticket) = ticket {
            let hint = "This is written only if you approve. A preview lasts 24 hours. Never give this token to a chat.";
            body.push(token_form("approve", ticket, "Approve", hint));
            body.push(Block::DiscardForm { ticket: ticket.to_owned() });
        }
        body.extend(open_write.map(|write| discard_write_form(&write.id)));
        self.reply(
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
            (Some(id), None) if !is_taken_back => {
                vec![undo_form(ticket), Block::UndoCommand { receipt: id.clone() }]
            }
            _ => Vec::new(),
        };
        self.reply(status, title, [card(&report.lines())].into_iter().chain(next))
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
        let home =
            Block::Link { address: self.page.home.clone(), text: "Training status".to_owned() };
        self.page.reply(status, title, &Vec::from_iter(body.into_iter().chain([home])))
    }
}

fn token_form(route: &'static str, id: &str, button: &'static str, hint: &'static str) -> Block {
    Block::TokenForm { route, id: id.to_owned(), button, hint }
}

fn discard_write_form(id: &str) -> Block {
    token_form("discard", id, "Discard the open write", "Nothing more of it is then sent.")
}

fn undo_form(ticket: &str) -> Block {
    token_form("undo", ticket, "Undo", "This takes these changes back.")
}

fn card(lines: &[String]) -> Block {
    Block::Changes { blocks: paragraphs(lines) }
}

fn problem(failure: &Failure) -> impl Iterator<Item = Block> + use<> {
    [alert(&failure.cause)].into_iter().chain(paragraphs([&failure.remedy]))
}

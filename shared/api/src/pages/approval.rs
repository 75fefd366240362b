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

use super::{Page, alert, escaped, paragraphs, request_form};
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
        Proposal::Previewed { ticket, preview, open_write } => {
            view.preview(StatusCode::OK, "", ticket.as_deref(), &preview, open_write.as_ref())
        }
        Proposal::Refused(failure) => {
            let body = problem(&failure) + &request_form(&view.page, &request);
            view.reply(StatusCode::UNPROCESSABLE_ENTITY, "This cannot be done", &body)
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
            let earlier = finished.as_deref().map(alert).unwrap_or_default();
            match proposal {
                Proposal::Previewed { ticket, preview, open_write } => {
                    let notice = alert(outdated_notice(finished.is_some())) + &earlier;
                    let (ticket, open_write) = (ticket.as_deref(), open_write.as_ref());
                    view.preview(StatusCode::CONFLICT, &notice, ticket, &preview, open_write)
                }
                Proposal::Refused(failure) => {
                    view.reply(StatusCode::CONFLICT, "Not applied", &(earlier + &problem(&failure)))
                }
            }
        }
        Ok(Decision::Closed) => view.standing(&ticket, StatusCode::GONE, None).await?,
        Err(failure) => view.reply(StatusCode::CONFLICT, "Not applied", &problem(&failure)),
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
            other => view.show(other, &id, StatusCode::CONFLICT, ""),
        });
    }
    if !view.is_write_token(&typed) {
        let body = alert(WRONG_TOKEN) + &view.discard_write_form(&id);
        return Ok(view.reply(StatusCode::UNAUTHORIZED, "Not discarded", &body));
    }
    let job = reader.job.clone();
    let discarding = async move || {
        command::run(&job, Command::Discard(Some(id)), &Caller::new(Way::Http, true)).await
    };
    Ok(match worker::run(discarding).await {
        Ok(reply) => view.reply(StatusCode::OK, "Discarded", &card(&reply.lines())),
        Err(failure) => view.reply(StatusCode::CONFLICT, "Not discarded", &problem(&failure)),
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
        Ok(other) => view.reply(StatusCode::OK, "Undone", &card(&other.lines())),
        Err(failure) => view.reply(StatusCode::CONFLICT, "Not undone", &problem(&failure)),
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
        Ok(self.show(standing, ticket, status, &notice.map(alert).unwrap_or_default()))
    }

    /// `notice` is HTML.
    fn show(&self, standing: Standing, ticket: &str, status: StatusCode, notice: &str) -> Response {
        match standing {
            Standing::Waiting { preview, open_write } => {
                self.preview(status, notice, Some(ticket), &preview, open_write.as_ref())
            }
            Standing::Open(write) => {
                let finish = self.token_form("approve", ticket, "Finish it now", "");
                let (lines, discard) = (card(&write.lines()), self.discard_write_form(&write.id));
                self.reply(
                    status,
                    "Approved, but not finished",
                    &format!("{notice}{lines}{finish}{discard}"),
                )
            }
            Standing::Applied { at, complete } => {
                let rest = if complete {
                    "It is never written twice."
                } else {
                    "Only part of it was carried out, so ask your chat for it again."
                };
                let when = format::moment(at.naive_utc());
                let undo = self.undo_form(ticket);
                let body =
                    format!("{notice}<p>This was approved on {when} UTC. {rest}</p>\n{undo}");
                self.reply(status, "Already approved", &body)
            }
            Standing::Undone => {
                let body = "<p>This was approved, and then taken back. If you want it after all, ask your chat for it again.</p>\n";
                self.reply(status, "Undone", body)
            }
            Standing::Withdrawn(why) => self.withdrawn(StatusCode::GONE, why),
            Standing::Gone => self.gone(),
        }
    }

    /// `notice` is HTML.
    fn preview(
        &self,
        status: StatusCode,
        notice: &str,
        ticket: Option<&str>,
        lines: &[String],
        open_write: Option<&OpenWrite>,
    ) -> Response {
        let open = open_write.map(|write| card(&write.lines())).unwrap_or_default();
        let shown = format!("{notice}{}{open}", card(lines));
        if self.reader.write_token.is_none() {
            let unset = alert(&format!("Nothing can be approved here until {WRITE_TOKEN} is set."));
            return self.reply(status, "Preview", &(shown + &unset));
        }
        let drop_open = open_write.map(|it| self.discard_write_form(&it.id)).unwrap_or_default();
        let Some(ticket) = ticket else {
            return self.reply(status, "Preview", &(shown + &drop_open));
        };
        let hint = "This is written only if you approve. A preview lasts 24 hours. Never give this token to a chat.";
        let approve = self.token_form("approve", ticket, "Approve", hint);
        let discard = format!(
            "<form method=\"post\" action=\"{}discard/{}\">\n<button class=\"second\">Discard this preview</button>\n</form>\n",
            self.page.home,
            escaped(ticket)
        );
        self.reply(status, "Approve these changes?", &[shown, approve, discard, drop_open].concat())
    }

    /// A form that sends the write token to `route`. `button` and `hint` are HTML.
    fn token_form(&self, route: &str, id: &str, button: &str, hint: &str) -> String {
        let class = if route == "approve" { "" } else { r#" class="second""# };
        format!(
            r#"<form method="post" action="{}{route}/{}">
<label for="{route}-token">Your write token</label>
<input id="{route}-token" name="token" type="password" autocomplete="current-password" required>
<button{class}>{button}</button>
<p class="quiet">{hint}</p>
</form>
"#,
            self.page.home,
            escaped(id)
        )
    }

    fn discard_write_form(&self, id: &str) -> String {
        self.token_form("discard", id, "Discard the open write", "Nothing more of it is then sent.")
    }

    fn undo_form(&self, ticket: &str) -> String {
        self.token_form("undo", ticket, "Undo", "This takes these changes back.")
    }

    fn receipt(&self, report: &Report, ticket: &str) -> Response {
        let status = if report.is_success() { StatusCode::OK } else { StatusCode::BAD_GATEWAY };
        let is_taken_back = report.is_undo || report.is_undone;
        let is_repeat = report.is_success() && report.unchanged && report.receipt.is_some();
        let title = if is_repeat && !is_taken_back { "Already approved" } else { report.title() };
        let next = match (&report.receipt, &report.open_write) {
            (_, Some(write)) => self.discard_write_form(write),
            (Some(id), None) if !is_taken_back => format!(
                "{}<p class=\"quiet\">Or at a terminal: <code>feedzone undo {} --confirm</code></p>\n",
                self.undo_form(ticket),
                escaped(id)
            ),
            _ => String::new(),
        };
        self.reply(status, title, &(card(&report.lines()) + &next))
    }

    fn withdrawn(&self, status: StatusCode, why: Withdrawal) -> Response {
        let title = if why == Withdrawal::Discarded { "Discarded" } else { "Withdrawn" };
        let body = format!("<p>This preview {}. It can no longer be approved.</p>\n", why.reason());
        self.reply(status, title, &body)
    }

    fn gone(&self) -> Response {
        let body = "<p>A preview lasts 24 hours, and only the newest few are kept. If you still want the changes, ask your chat for them again.</p>\n";
        self.reply(StatusCode::GONE, "This preview has expired", body)
    }

    fn reply(&self, status: StatusCode, title: &str, body: &str) -> Response {
        self.page.reply(
            status,
            title,
            &format!("{body}<p><a href=\"{}\">Training status</a></p>", self.page.home),
        )
    }
}

fn card(lines: &[String]) -> String {
    format!(
        "<section class=\"card changes\">\n{}</section>\n",
        paragraphs(lines.iter().map(String::as_str))
    )
}

fn problem(failure: &Failure) -> String {
    alert(&failure.cause) + &paragraphs([failure.remedy.as_str()])
}

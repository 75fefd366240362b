//! A proposal's preview, and the athlete's approval of it.

use axum::Form;
use axum::extract::Path;
use axum::http::{StatusCode, Uri};
use axum::response::Response;
use feedzone_jobs::Failure;
use feedzone_jobs::settings::WRITE_TOKEN;
use feedzone_jobs::write::Report;
use feedzone_jobs::write::remote::{self, Decision, Proposal, Standing};
use serde::Deserialize;

use super::{Page, alert, escaped, paragraphs, request_form};
use crate::reader::{Reader, Refusal, unavailable};
use crate::{tokens, worker};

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
        Proposal::Previewed { ticket, preview } => {
            view.preview(StatusCode::OK, None, ticket.as_deref(), &preview)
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
    if !reader.write_token.as_ref().is_some_and(|token| tokens::is_same(token, typed.token.trim()))
    {
        let notice = "That is not your write token. Nothing was written.";
        return view.standing(&ticket, StatusCode::UNAUTHORIZED, Some(notice)).await;
    }
    let job = reader.job.clone();
    Ok(match worker::run(async move || remote::approve(&job, &ticket).await).await {
        Ok(Decision::Carried(report)) => view.receipt(&report),
        Ok(Decision::Outdated(Proposal::Previewed { ticket, preview })) => {
            let notice = "Nothing was written: the calendar has changed since that preview. Here is a new one.";
            view.preview(StatusCode::CONFLICT, Some(notice), ticket.as_deref(), &preview)
        }
        Ok(Decision::Gone) => view.gone(),
        Ok(Decision::Outdated(Proposal::Refused(failure))) | Err(failure) => {
            view.reply(StatusCode::CONFLICT, "Not applied", &problem(&failure))
        }
    })
}

impl View<'_> {
    async fn standing(
        &self,
        ticket: &str,
        status: StatusCode,
        notice: Option<&str>,
    ) -> Result<Response, Refusal> {
        Ok(match remote::standing(&self.reader.job, ticket).await.map_err(unavailable)? {
            Standing::Waiting { preview } => self.preview(status, notice, Some(ticket), &preview),
            Standing::Applied { at, complete } => {
                let rest = if complete {
                    "It is never written twice."
                } else {
                    "Only part of it was carried out, so ask your chat for it again."
                };
                let body = format!(
                    "<p>This was approved on {} UTC. {rest}</p>\n",
                    at.format("%a %-d %b %Y at %H:%M")
                );
                self.reply(status, "Already approved", &body)
            }
            Standing::Gone => self.gone(),
        })
    }

    fn preview(
        &self,
        status: StatusCode,
        notice: Option<&str>,
        ticket: Option<&str>,
        lines: &[String],
    ) -> Response {
        let shown = notice.map(alert).unwrap_or_default() + &card(lines);
        match (ticket, &self.reader.write_token) {
            (_, None) => self.reply(
                status,
                "Preview",
                &(shown
                    + &alert(&format!("Nothing can be approved here until {WRITE_TOKEN} is set."))),
            ),
            (None, _) => self.reply(status, "Preview", &shown),
            (Some(ticket), _) => {
                self.reply(status, "Approve these changes?", &(shown + &self.token_form(ticket)))
            }
        }
    }

    fn token_form(&self, ticket: &str) -> String {
        format!(
            r#"<form method="post" action="{}approve/{}">
<label for="token">Your write token</label>
<input id="token" name="token" type="password" autocomplete="current-password" required>
<button>Approve</button>
<p class="quiet">Nothing is written until you approve. A preview lasts 24 hours. Never give this token to a chat.</p>
</form>
"#,
            self.page.home,
            escaped(ticket)
        )
    }

    fn receipt(&self, report: &Report) -> Response {
        let (status, title) = match report {
            Report { error: Some(_), .. } => {
                (StatusCode::BAD_GATEWAY, "This did not go as planned")
            }
            Report { unchanged: true, receipt: Some(_), .. } => {
                (StatusCode::OK, "Already approved")
            }
            _ => (StatusCode::OK, "Done"),
        };
        let undo = report.receipt.as_deref().map(|id| {
            format!(
                "<p class=\"quiet\">To take it back: <code>feedzone undo {} --confirm</code></p>\n",
                escaped(id)
            )
        });
        self.reply(status, title, &(card(&report.lines()) + &undo.unwrap_or_default()))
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

//! Routes for the athlete's own scripts and shortcuts, which send the write token in a header.

use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::{FromRequestParts, Path, Query};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use feedzone_jobs::command::call::{self, Call};
use feedzone_jobs::command::{self, Caller, Command, Reply, Way};
use feedzone_jobs::settings::WRITE_TOKEN;
use feedzone_jobs::write::Request;
use feedzone_jobs::{ErrorKind, Failure, Job, coach, sync};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::reader::unavailable;
use crate::tokens::Tokens;
use crate::{Site, worker};

/// The job of the athlete whose write token was sent.
pub(crate) struct Writer(pub(crate) Job);

impl FromRequestParts<Arc<dyn Site>> for Writer {
    type Rejection = Response;

    async fn from_request_parts(
        request: &mut Parts,
        site: &Arc<dyn Site>,
    ) -> Result<Self, Response> {
        let given = request
            .headers
            .get(header::AUTHORIZATION)
            .and_then(|value| value.to_str().ok()?.split_once(' '));
        let token = given
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .map_or("", |(_, token)| token.trim());
        let holder = async { Tokens::holder(site.job().await?, WRITE_TOKEN, token).await };
        match holder.await {
            Ok(Some(holder)) => Ok(Self(holder.job)),
            Ok(None) => {
                let failure = Failure::settings(
                    "The write token is missing or wrong",
                    "Send it as `Authorization: Bearer TOKEN`.",
                );
                Err((
                    [(header::WWW_AUTHENTICATE, "Bearer")],
                    failed(StatusCode::UNAUTHORIZED, failure),
                )
                    .into_response())
            }
            Err(failure) => Err(unavailable(failure).into_response()),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Options {
    #[serde(default)]
    confirm: bool,
}

/// Names a receipt, a preview or an open write.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Named {
    id: Option<String>,
    #[serde(default)]
    confirm: bool,
}

#[derive(Serialize)]
struct Failed {
    success: bool,
    error: String,
    hint: String,
}

pub(crate) async fn sync_now(Writer(job): Writer) -> Response {
    answer(job, Ok(Command::Sync(sync::Request::default())), false, short_form).await
}

pub(crate) async fn write(
    Writer(job): Writer,
    Query(options): Query<Options>,
    body: Bytes,
) -> Response {
    answer(job, Request::read(&body).map(Command::change), options.confirm, short_form).await
}

pub(crate) async fn undo(Writer(job): Writer, Query(named): Query<Named>) -> Response {
    answer(job, Ok(Command::Undo(named.id)), named.confirm, short_form).await
}

pub(crate) async fn discard(Writer(job): Writer, Query(named): Query<Named>) -> Response {
    answer(job, Ok(Command::Discard(named.id)), false, short_form).await
}

/// The body holds the task's fields, and may be empty.
pub(crate) async fn coach(
    Writer(job): Writer,
    Path(task): Path<String>,
    Query(options): Query<Options>,
    body: Bytes,
) -> Response {
    let task = object(&body)
        .and_then(|fields| serde_json::from_value(json!({task: fields})).map_err(call::unreadable));
    answer(
        job,
        task.map(|task| Command::Coach(coach::Request::Task(task))),
        options.confirm,
        Reply::json,
    )
    .await
}

/// The body is what the Lambda function for writes takes.
pub(crate) async fn any_command(
    Writer(job): Writer,
    Query(options): Query<Options>,
    body: Bytes,
) -> Response {
    match object(&body).and_then(Call::read) {
        Ok(Call { athlete: None, command, confirm }) => {
            answer(job, Ok(command), confirm || options.confirm, Reply::json).await
        }
        Ok(_) => stopped(Failure::usage(
            "`athlete` cannot be given here",
            "Leave it out: the token tells whose it is.",
        )),
        Err(failure) => failed(StatusCode::UNPROCESSABLE_ENTITY, failure),
    }
}

fn object(body: &[u8]) -> Result<Value, Failure> {
    let text = feedzone_model::text::decode(body);
    if text.trim().is_empty() {
        Ok(json!({}))
    } else {
        serde_json::from_str(&text).map_err(call::unreadable)
    }
}

async fn answer(
    job: Job,
    command: Result<Command, Failure>,
    confirm: bool,
    shape: fn(&Reply) -> Value,
) -> Response {
    let command = match command {
        Ok(command) => command,
        Err(failure) => return failed(StatusCode::UNPROCESSABLE_ENTITY, failure),
    };
    match worker::run(async move || {
        command::run(&job, command, &Caller::new(Way::Http, confirm)).await
    })
    .await
    {
        Ok(reply @ (Reply::Outdated { .. } | Reply::Replanned(_))) => {
            (StatusCode::CONFLICT, Json(shape(&reply))).into_response()
        }
        Ok(reply) => (status_of(reply.exit_code() == 0), Json(shape(&reply))).into_response(),
        Err(failure) => stopped(failure),
    }
}

/// The reply of a route that has one command of its own.
fn short_form(reply: &Reply) -> Value {
    match reply {
        Reply::Synced(report) => json!(report.facts()),
        Reply::Previewed { plan, .. } => {
            json!({"mode": "preview", "success": true, "preview": plan.lines})
        }
        Reply::Applied(report) => json!({
            "mode": "write", "success": report.is_success(), "outcome": report.outcome,
            "receipt": report.receipt, "report": report.lines(),
        }),
        other => other.json(),
    }
}

fn status_of(success: bool) -> StatusCode {
    if success { StatusCode::OK } else { StatusCode::BAD_GATEWAY }
}

pub(crate) fn stopped(failure: Failure) -> Response {
    let status = match failure.kind {
        ErrorKind::Usage | ErrorKind::InvalidRequest(_) => StatusCode::UNPROCESSABLE_ENTITY,
        ErrorKind::Run | ErrorKind::Key => StatusCode::BAD_GATEWAY,
        ErrorKind::Settings => StatusCode::INTERNAL_SERVER_ERROR,
    };
    failed(status, failure)
}

pub(crate) fn failed(status: StatusCode, failure: Failure) -> Response {
    (status, Json(Failed { success: false, error: failure.cause, hint: failure.remedy }))
        .into_response()
}

//! Routes for the athlete's own scripts and shortcuts, which send the write token in a header.

use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::{FromRequestParts, Query};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use feedzone_jobs::settings::WRITE_TOKEN;
use feedzone_jobs::write::{self, Order, Origin, Outcome, Request};
use feedzone_jobs::{Blame, Failure, Job, sync};
use serde::{Deserialize, Serialize};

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
#[serde(tag = "mode", rename_all = "snake_case")]
enum Written {
    Preview { success: bool, preview: Vec<String> },
    Write { success: bool, outcome: Outcome, receipt: Option<String>, report: Vec<String> },
}

#[derive(Serialize)]
struct Failed {
    success: bool,
    error: String,
    hint: String,
}

pub(crate) async fn sync_now(Writer(job): Writer) -> Response {
    match worker::run(async move || sync::sync(&job, &sync::Request::default()).await).await {
        Ok(report) => (status_of(report.is_success()), Json(report.facts())).into_response(),
        Err(failure) => stopped(failure),
    }
}

pub(crate) async fn write(
    Writer(job): Writer,
    Query(options): Query<Options>,
    body: Bytes,
) -> Response {
    match Request::read(&body) {
        Ok(request) => carry(job, Order::Changes(request), options.confirm).await,
        Err(failure) => failed(StatusCode::UNPROCESSABLE_ENTITY, failure),
    }
}

pub(crate) async fn undo(Writer(job): Writer, Query(named): Query<Named>) -> Response {
    carry(job, Order::Undo(named.id), named.confirm).await
}

pub(crate) async fn discard(Writer(job): Writer, Query(named): Query<Named>) -> Response {
    let discarding =
        async move || write::discard(&job, named.id.as_deref(), &Origin::default()).await;
    match worker::run(discarding).await {
        Ok(report) => Json(serde_json::json!({"success": true, "report": report})).into_response(),
        Err(failure) => stopped(failure),
    }
}

async fn carry(job: Job, order: Order, confirm: bool) -> Response {
    let written = worker::run(async move || {
        if !confirm {
            let plan = match &order {
                Order::Changes(request) => write::preview_correction(&job, request).await?,
                Order::Undo(_) => write::preview(&job, &order).await?,
            };
            return Ok(Written::Preview { success: true, preview: plan.lines });
        }
        let report = write::apply(&job, order, &Origin::default()).await?;
        Ok(Written::Write {
            success: report.is_success(),
            outcome: report.outcome,
            report: report.lines(),
            receipt: report.receipt,
        })
    });
    match written.await {
        Ok(written @ (Written::Preview { success, .. } | Written::Write { success, .. })) => {
            (status_of(success), Json(written)).into_response()
        }
        Err(failure) => stopped(failure),
    }
}

fn status_of(success: bool) -> StatusCode {
    if success { StatusCode::OK } else { StatusCode::BAD_GATEWAY }
}

pub(crate) fn stopped(failure: Failure) -> Response {
    let status = match failure.blame {
        // A rejected request has its remedies among its problems.
        Blame::Run if failure.remedy.is_empty() => StatusCode::UNPROCESSABLE_ENTITY,
        Blame::Run | Blame::Key => StatusCode::BAD_GATEWAY,
        Blame::Settings => StatusCode::INTERNAL_SERVER_ERROR,
    };
    failed(status, failure)
}

pub(crate) fn failed(status: StatusCode, failure: Failure) -> Response {
    (status, Json(Failed { success: false, error: failure.cause, hint: failure.remedy }))
        .into_response()
}

//! One router for the shared files, the app and MCP.
//!
//! Invariant: the read token obtains nothing private and changes no calendar. No token, and no
//! path with one, is ever logged.

mod address;
mod bearer;
mod brief;
mod chat;
mod device;
mod files;
mod mcp;
mod pages;
mod reader;
mod site;
mod tokens;
mod worker;

use site::BODY_LIMIT;
pub use site::Site;
use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::http::{HeaderName, HeaderValue, header};
use axum::response::Response;
use axum::routing::{any, get, post};
use axum::{Router, middleware};
use feedzone_jobs::Failure;

pub use mcp::mcp_on_stdio;
use pages::{approval, assets, problem, sign_in, talk, today};

/// Refuses to start without a read token, or with a token that is short or is used twice.
pub async fn router(site: Arc<dyn Site>) -> Result<Router, Failure> {
    let job = site.job().await?;
    tokens::Tokens::check(&job)?;
    job.config().public_url()?;
    Ok(Router::new()
        // A chat that obeys this file must be let in. A header keeps the files out of search.
        .route("/robots.txt", get(async || "User-agent: *\nAllow: /\n"))
        .merge(assets::routes())
        .route("/sync", post(bearer::sync_now))
        .route("/write", post(bearer::write))
        .route("/undo", post(bearer::undo))
        .route("/discard", post(bearer::discard))
        .route("/command", post(bearer::any_command))
        .route("/coach/chat", post(chat::post))
        .route("/coach/{task}", post(bearer::coach))
        .route("/t/{token}", get(today::get))
        .route("/t/{token}/", get(today::get))
        .route("/t/{token}/manifest.webmanifest", get(assets::manifest))
        .route("/t/{token}/sign-in", get(talk::get).post(sign_in::post))
        .route("/t/{token}/sign-out", get(today::get).post(sign_in::sign_out))
        .route("/t/{token}/say", get(talk::get).post(talk::say))
        .route("/t/{token}/check-in", get(today::get).post(talk::check_in))
        .route("/t/{token}/sync", get(today::get).post(today::sync_now))
        .route("/t/{token}/take-back", get(today::get).post(talk::take_back))
        .route("/t/{token}/mcp", any(mcp::over_http))
        .route("/t/{token}/propose", get(approval::request_form).post(approval::propose))
        .route("/t/{token}/approve/{ticket}", get(approval::get).post(approval::post))
        .route("/t/{token}/discard/{ticket}", get(approval::get).post(approval::discard))
        .route("/t/{token}/undo/{ticket}", get(approval::get).post(approval::undo))
        .route("/t/{token}/{*path}", get(files::get))
        .fallback(async || reader::NOT_FOUND)
        .layer(DefaultBodyLimit::max(BODY_LIMIT))
        .layer(middleware::from_fn(problem::as_pages))
        .layer(middleware::map_response(with_common_headers))
        .with_state(site))
}

async fn with_common_headers(mut response: Response) -> Response {
    for (name, value) in [
        (header::CACHE_CONTROL, "no-store"),
        (HeaderName::from_static("x-robots-tag"), "noindex"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (
            header::CONTENT_SECURITY_POLICY,
            "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
        ),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

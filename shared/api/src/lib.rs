//! One router for the shared files, approvals and MCP.
//!
//! Invariant: the read token obtains nothing private and changes no calendar. No token, and no
//! path with one, is ever logged.

mod address;
mod bearer;
mod brief;
mod chat;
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
use pages::{approval, status};

/// Refuses to start without a read token, or with a token that is short or is used twice.
pub async fn router(site: Arc<dyn Site>) -> Result<Router, Failure> {
    let job = site.job().await?;
    tokens::Tokens::check(&job)?;
    job.config().public_url()?;
    Ok(Router::new()
        // A chat that obeys this file must be let in. A header keeps the files out of search.
        .route("/robots.txt", get(async || "User-agent: *\nAllow: /\n"))
        .route("/page.css", get(pages::style))
        .route("/page.js", get(pages::script))
        .route("/sync", post(bearer::sync_now))
        .route("/write", post(bearer::write))
        .route("/undo", post(bearer::undo))
        .route("/discard", post(bearer::discard))
        .route("/command", post(bearer::any_command))
        .route("/coach/chat", post(chat::post))
        .route("/coach/{task}", post(bearer::coach))
        .route("/t/{token}", get(status::get))
        .route("/t/{token}/", get(status::get))
        .route("/t/{token}/mcp", any(mcp::over_http))
        .route("/t/{token}/propose", post(approval::propose))
        .route("/t/{token}/approve/{ticket}", get(approval::get).post(approval::post))
        .route("/t/{token}/discard/{ticket}", post(approval::discard))
        .route("/t/{token}/undo/{ticket}", post(approval::undo))
        .route("/t/{token}/{*path}", get(files::get))
        .fallback(async || reader::NOT_FOUND)
        .layer(DefaultBodyLimit::max(BODY_LIMIT))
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

//! The one HTTP policy: timeouts, a run deadline, size limits, retries and rate limits.
//!
//! No error or log line made here holds an address or a header: both can carry secrets.

mod client;
mod endpoint;
mod error;
mod limiter;
mod network;
mod progress;
mod secret;

use async_trait::async_trait;
use bytes::Bytes;

pub use client::{Client, Repeat, Usage};
pub use endpoint::{BadEndpoint, Endpoint};
pub use error::HttpError;
pub use http;
pub use limiter::RateLimit;
pub use network::Network;
pub use progress::{Progress, STALL_TIMEOUT};
pub use secret::Secret;

pub type Request = http::Request<Bytes>;
pub type Response = http::Response<Bytes>;

pub const MEGABYTE: usize = 1 << 20;

/// Carries one request, once, and follows no redirect. Any status is a reply.
#[async_trait]
pub trait Transport: Send + Sync {
    /// Gives `TooLarge` as soon as the body passes `limit` bytes.
    async fn exchange(&self, request: Request, limit: usize) -> Result<Response, HttpError>;
}

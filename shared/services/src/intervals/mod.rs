//! The Intervals.icu API.

mod calendar;
mod curves;
mod error;
mod library;
mod reads;
mod records;
mod values;
mod wire;

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use feedzone_http::http::{self, Method, header};
use feedzone_http::{Client, Endpoint, HttpError, MEGABYTE, RateLimit, Repeat, Secret};

/// So many bytes take some milliseconds to decode.
const LONG_REPLY: usize = 500_000;

pub use calendar::ACTIVITY_TYPES;
pub use curves::CurveRequest;
pub use error::IntervalsError;
pub use reads::StreamKinds;
pub use wire::{Delivery, UnitSettings};

pub const DEFAULT_BASE_URL: &str = "https://intervals.icu/api/v1";

/// Ten requests a second. The window is a little wider, as requests do not all travel equally fast.
pub const RATE_LIMIT: RateLimit = RateLimit { requests: 10, window: Duration::from_millis(1040) };

/// Three years at ten activities a day are about 15 MB.
const REPLY_LIMIT: usize = 48 * MEGABYTE;

type Result<T, E = IntervalsError> = std::result::Result<T, E>;

/// One athlete's account.
#[derive(Clone)]
pub struct Intervals {
    client: Client,
    base: Endpoint,
    key: Secret,
    athlete: String,
}

impl Intervals {
    /// `athlete` is sent exactly as given; `0` means the key's owner.
    pub fn new(client: Client, base: Endpoint, key: Secret, athlete: String) -> Self {
        Self { client: client.with_reply_limit(REPLY_LIMIT), base, key, athlete }
    }

    fn of_athlete(&self, segments: &[&str], query: &[(&str, &str)]) -> Endpoint {
        self.base.at(&["athlete", &self.athlete], &[]).at(segments, query)
    }

    fn of_activity(&self, id: &str, part: &str, query: &[(&str, &str)]) -> Endpoint {
        self.base.at(&["activity", id, part], query)
    }

    /// Decodes a long reply off the runtime's thread, so that other requests leave on time meanwhile.
    async fn get<T: Send + 'static>(
        &self,
        address: Endpoint,
        decode: impl FnOnce(&[u8]) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let body = self.send(Method::GET, &address, Bytes::new(), Repeat::Safe).await?;
        if body.len() < LONG_REPLY {
            return decode(&body);
        }
        tokio::task::spawn_blocking(move || decode(&body))
            .await
            .unwrap_or_else(|_| Err(IntervalsError::Shape("the reply could not be read".into())))
    }

    async fn send(
        &self,
        method: Method,
        address: &Endpoint,
        body: Bytes,
        repeat: Repeat,
    ) -> Result<Bytes> {
        let credentials = BASE64_STANDARD.encode(format!("API_KEY:{}", self.key.expose()));
        let mut request = http::Request::builder()
            .method(method)
            .uri(address.as_str())
            .header(header::AUTHORIZATION, Secret::new(credentials).authorization("Basic")?)
            .header(header::ACCEPT, "application/json");
        if !body.is_empty() {
            request = request.header(header::CONTENT_TYPE, "application/json");
        }
        let request =
            request.body(body).map_err(|_| HttpError::Invalid("its address is too long"))?;
        let reply = self.client.send(&request, repeat).await?;
        if reply.status().is_success() {
            return Ok(reply.into_body());
        }
        if IntervalsError::is_block(&reply) {
            return Err(IntervalsError::Blocked);
        }
        Err(IntervalsError::Status {
            status: reply.status().as_u16(),
            body: self.quotable(reply.body()),
        })
    }

    /// The start of an error's body on one line. Such bodies can echo the path, and so the id.
    fn quotable(&self, body: &[u8]) -> String {
        let mut text = String::from_utf8_lossy(body).replace(self.key.expose(), "…");
        if self.athlete != "0" {
            text = text.replace(&self.athlete, "…");
        }
        text.chars().map(|each| if each.is_control() { ' ' } else { each }).take(200).collect()
    }
}

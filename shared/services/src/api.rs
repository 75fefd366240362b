//! Requests with a bearer token.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use feedzone_http::http::{self, Method, header};
use feedzone_http::{Client, Endpoint, HttpError, Repeat, Response, Secret};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::ServiceError;

pub(crate) type Result<T, E = ServiceError> = std::result::Result<T, E>;

/// More pages than this mean that the service's paging is in a loop.
pub(crate) const MOST_PAGES: usize = 200;
pub(crate) const ENDLESS: ServiceError = ServiceError::Shape("a list that ends");

/// Google refuses for the rate with a 403 that has no `Retry-After`.
const RATE_PAUSES: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(2)];

/// Gives and refreshes access tokens.
#[async_trait]
pub trait Tokens: Send + Sync {
    /// A valid access token, refreshed if the service has just `refused` the current one.
    async fn access(&self, refused: Option<&Secret>) -> Result<Secret>;
}

/// One service, as one athlete.
#[derive(Clone)]
pub struct Api<'a> {
    pub(crate) client: Client,
    pub(crate) base: Endpoint,
    tokens: Arc<dyn Tokens + 'a>,
}

/// One request, before it has its token.
pub(crate) struct Call {
    method: Method,
    address: Endpoint,
    headers: Vec<(&'static str, String)>,
    body: Bytes,
    repeat: Repeat,
    accepts: &'static str,
}

impl Call {
    pub(crate) fn new(method: Method, address: Endpoint) -> Self {
        let repeat = if method == Method::GET { Repeat::Safe } else { Repeat::Never };
        Self {
            method,
            address,
            headers: Vec::new(),
            body: Bytes::new(),
            repeat,
            accepts: "application/json",
        }
    }

    /// The request is idempotent, and so may be retried although it is no `GET`.
    pub(crate) fn harmless(self) -> Self {
        Self { repeat: Repeat::Safe, ..self }
    }

    /// Its reply is a file, of whatever type.
    pub(crate) fn download(address: Endpoint) -> Self {
        Self { accepts: "*/*", ..Self::get(address) }
    }

    pub(crate) fn get(address: Endpoint) -> Self {
        Self::new(Method::GET, address)
    }

    pub(crate) fn header(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.push((name, value.into()));
        self
    }

    pub(crate) fn body(self, media_type: &str, body: impl Into<Bytes>) -> Self {
        Self { body: body.into(), ..self.header("content-type", media_type) }
    }

    pub(crate) fn json(self, body: &Value) -> Self {
        self.body("application/json", body.to_string())
    }
}

impl<'a> Api<'a> {
    pub fn new(client: Client, base: Endpoint, tokens: impl Tokens + 'a) -> Self {
        Self { client, base, tokens: Arc::new(tokens) }
    }

    /// A reply without a body reads as JSON's `null`.
    pub(crate) async fn read<T: DeserializeOwned>(&self, call: Call) -> Result<T> {
        let reply = self.send(call).await?;
        let body: &[u8] = if reply.body().is_empty() { b"null" } else { reply.body() };
        serde_json::from_slice(body).map_err(|_| ServiceError::Shape("the JSON that is documented"))
    }

    /// A write is sent again only after a refusal, for the token or for the rate.
    pub(crate) async fn send(&self, call: Call) -> Result<Response> {
        let mut token = self.tokens.access(None).await?;
        let (mut renewed, mut pauses) = (false, RATE_PAUSES.into_iter());
        loop {
            let reply = self.send_as(&call, &token).await?;
            if reply.status().is_success() {
                return Ok(reply);
            }
            let error = ServiceError::of(&reply);
            let for_rate = matches!(error.code(), "rateLimitExceeded" | "userRateLimitExceeded");
            if error.status() == Some(401) && !renewed {
                (token, renewed) = (self.tokens.access(Some(&token)).await?, true);
            } else if let Some(pause) = pauses.next().filter(|_| for_rate) {
                tokio::time::sleep(pause).await;
            } else {
                return Err(error);
            }
        }
    }

    async fn send_as(&self, call: &Call, token: &Secret) -> Result<Response> {
        let request = http::Request::builder()
            .method(&call.method)
            .uri(call.address.as_str())
            .header(header::AUTHORIZATION, token.authorization("Bearer")?)
            .header(header::ACCEPT, call.accepts);
        let request = (call.headers.iter())
            .fold(request, |request, (name, value)| request.header(*name, value))
            .body(call.body.clone())
            .map_err(|_| HttpError::Invalid("its address or a header cannot be sent"))?;
        Ok(self.client.send(&request, call.repeat).await?)
    }
}

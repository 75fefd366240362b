use std::error::Error;
use std::time::Duration;

use async_trait::async_trait;
use http::StatusCode;
use tokio::time::{Instant, timeout_at};

use crate::{Endpoint, HttpError, Progress, Request, Response, STALL_TIMEOUT, Transport};

const USER_AGENT: &str = concat!("feedzone/", env!("CARGO_PKG_VERSION"));
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(60);

/// The real network. Build one and share it: it holds the certificates and the open connections.
#[derive(Debug, Default)]
pub struct Network {
    encrypted: std::sync::OnceLock<Result<reqwest::Client, HttpError>>,
    loopback: std::sync::OnceLock<Result<reqwest::Client, HttpError>>,
}

impl Network {
    fn client(&self, encrypted: bool) -> Result<&reqwest::Client, HttpError> {
        let cell = if encrypted { &self.encrypted } else { &self.loopback };
        let built = cell
            .get_or_init(|| builder(encrypted).timeout(REQUEST_TIMEOUT).build().map_err(failure));
        built.as_ref().map_err(Clone::clone)
    }

    /// For a library that makes its own requests to `endpoint` and reads them as they come. Its
    /// caller has to count what arrives, so nothing is unpacked here. `on_status` is told
    /// each reply's status before the library reads its body.
    pub fn for_streams(
        endpoint: &Endpoint,
        time: Duration,
        on_status: impl Fn(StatusCode) + Send + Sync + 'static,
    ) -> Result<reqwest::Client, HttpError> {
        // The retry policy is reqwest's only hook that sees a status. This one never retries.
        let host = endpoint.as_str().parse::<http::Uri>().ok();
        let host = host.as_ref().and_then(http::Uri::host).unwrap_or_default().to_owned();
        let observer = reqwest::retry::for_host(host).classify_fn(move |exchange| {
            exchange.status().into_iter().for_each(&on_status);
            exchange.success()
        });
        let builder = builder(endpoint.as_str().starts_with("https:")).no_gzip().retry(observer);
        builder.read_timeout(time / 2).timeout(time).build().map_err(failure)
    }
}

/// Plain http only ever goes to this machine, so it needs no certificates and takes no proxy.
fn builder(encrypted: bool) -> reqwest::ClientBuilder {
    let builder = reqwest::Client::builder()
        .user_agent(USER_AGENT)
        .redirect(reqwest::redirect::Policy::none())
        .retry(reqwest::retry::never())
        .connect_timeout(CONNECT_TIMEOUT);
    if encrypted { builder } else { builder.tls_certs_only([]).no_proxy() }
}

#[async_trait]
impl Transport for Network {
    async fn exchange(&self, request: Request, limit: usize) -> Result<Response, HttpError> {
        let client = self.client(request.uri().scheme_str() != Some("http"))?;
        let request = reqwest::Request::try_from(request).map_err(failure)?;
        let mut reply = by(Instant::now() + STALL_TIMEOUT, client.execute(request)).await?;
        let promised = usize::try_from(reply.content_length().unwrap_or(0)).unwrap_or(usize::MAX);
        if promised > limit {
            return Err(HttpError::TooLarge { limit });
        }
        let mut body = Vec::with_capacity(promised);
        let mut progress = Progress::start();
        while let Some(chunk) = by(progress.deadline(), reply.chunk()).await? {
            progress.add(chunk.len());
            if body.len() + chunk.len() > limit {
                return Err(HttpError::TooLarge { limit });
            }
            body.extend_from_slice(&chunk);
        }
        let mut response = Response::new(body.into());
        *response.status_mut() = reply.status();
        *response.headers_mut() = std::mem::take(reply.headers_mut());
        Ok(response)
    }
}

async fn by<T>(
    deadline: Instant,
    step: impl Future<Output = reqwest::Result<T>>,
) -> Result<T, HttpError> {
    timeout_at(deadline, step).await.map_err(|_| HttpError::Timeout)?.map_err(failure)
}

/// Keeps the deepest cause ("connection refused") and drops the address.
fn failure(error: reqwest::Error) -> HttpError {
    if error.is_timeout() {
        return HttpError::Timeout;
    }
    let error = error.without_url();
    let mut cause: &dyn Error = &error;
    while let Some(deeper) = cause.source() {
        cause = deeper;
    }
    HttpError::Network(cause.to_string())
}

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};
use bytes::Bytes;
use chrono::{DateTime, Utc};
use http::{StatusCode, header};
use tokio::time::{Instant, sleep, sleep_until, timeout_at};

use crate::limiter::Limiter;
use crate::{Endpoint, HttpError, MEGABYTE, RateLimit, Request, Response, Transport};

const RETRIES: usize = 2;
const FIRST_PAUSE: Duration = Duration::from_millis(300);
/// A service that asks for more patience than this is left alone until the next run.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// For the one attempt that follows a timeout, so that a stalled request takes under 20 s in all.
const LAST_ATTEMPT: Duration = Duration::from_secs(4);
const REDIRECTS: usize = 5;

/// Whether a request may be sent again when it is not known to have failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeat {
    /// Sending it twice does no harm.
    Safe,
    /// The caller must read back instead. It is still sent again after a refusal for the rate.
    Never,
}

/// One service's requests during one run. Clones share the rate limit and the deadline.
#[derive(Clone)]
pub struct Client {
    transport: Arc<dyn Transport>,
    deadline: Instant,
    reply_limit: usize,
    limiter: Option<Arc<Limiter>>,
    /// A `Retry-After` holds back every request to the service, not only the refused one.
    resume_at: Arc<Mutex<Instant>>,
    usage: Arc<Mutex<Usage>>,
}

/// How much of a service's allowance a client and its clones have used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub sent: usize,
    /// The last number in the newest `X-RateLimit-Remaining`: for Intervals.icu, that of the day.
    pub left_today: Option<usize>,
    pub daily_limit: Option<usize>,
}

impl Client {
    /// No request starts or goes on once `time_allowed` has passed.
    pub fn new(transport: Arc<dyn Transport>, time_allowed: Duration) -> Self {
        let now = Instant::now();
        Self {
            transport,
            deadline: now + time_allowed,
            reply_limit: 16 * MEGABYTE,
            limiter: None,
            resume_at: Arc::new(Mutex::new(now)),
            usage: Arc::default(),
        }
    }

    /// For another athlete's run: its own time, pauses and usage, under the same rate limit.
    pub fn renewed(&self, time_allowed: Duration) -> Self {
        Self { limiter: self.limiter.clone(), ..Self::new(self.transport.clone(), time_allowed) }
    }

    pub fn usage(&self) -> Usage {
        *self.usage.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn count(&self, reply: Option<&Response>) {
        let daily = |name| text_of(reply?, name)?.rsplit(',').next()?.trim().parse().ok();
        let mut usage = self.usage.lock().unwrap_or_else(PoisonError::into_inner);
        *usage = Usage {
            sent: usage.sent + 1,
            left_today: daily("x-ratelimit-remaining").or(usage.left_today),
            daily_limit: daily("x-ratelimit-limit").or(usage.daily_limit),
        };
    }

    pub fn with_rate_limit(self, limit: RateLimit) -> Self {
        Self { limiter: Some(Arc::new(Limiter::new(limit))), ..self }
    }

    pub fn with_reply_limit(self, bytes: usize) -> Self {
        Self { reply_limit: bytes, ..self }
    }

    /// Sends the request, again after a passing fault. Any status but a refusal for the rate is
    /// `Ok`. Redirects are not followed, so credentials go nowhere else.
    pub async fn send(&self, request: &Request, repeat: Repeat) -> Result<Response, HttpError> {
        let mut pauses = ExponentialBuilder::new()
            .with_min_delay(FIRST_PAUSE)
            .with_max_times(RETRIES)
            .with_jitter()
            .build();
        let mut time_limit = None;
        loop {
            let outcome = self.send_once(request, time_limit).await;
            if matches!(outcome, Err(HttpError::Timeout))
                && time_limit.replace(LAST_ATTEMPT).is_some()
            {
                return outcome;
            }
            let passing = match &outcome {
                Err(HttpError::RateLimited { wait }) => *wait <= LONGEST_WAIT,
                Err(HttpError::Timeout | HttpError::Network(_)) => repeat == Repeat::Safe,
                Err(_) => false,
                Ok(reply) => repeat == Repeat::Safe && is_passing(reply.status()),
            };
            match pauses.next().filter(|_| passing) {
                Some(pause) => sleep(pause).await,
                None => return outcome,
            }
        }
    }

    /// Fetches a link without credentials, following redirects to other safe addresses.
    pub async fn download(&self, link: &Endpoint) -> Result<Response, HttpError> {
        let mut link = link.clone();
        for _ in 0..=REDIRECTS {
            let request = http::Request::get(link.as_str())
                .body(Bytes::new())
                .map_err(|_| HttpError::Invalid("the link is not a web address"))?;
            let reply = self.send(&request, Repeat::Safe).await?;
            match text_of(&reply, "location").filter(|_| reply.status().is_redirection()) {
                None => return Ok(reply),
                Some(location) => {
                    link = link.redirected(location).map_err(|_| {
                        HttpError::Invalid("the link leads to an address that is not https")
                    })?;
                }
            }
        }
        Err(HttpError::Invalid("the link redirects too many times"))
    }

    async fn send_once(
        &self,
        request: &Request,
        time_limit: Option<Duration>,
    ) -> Result<Response, HttpError> {
        timeout_at(self.deadline, self.wait_for_turn())
            .await
            .unwrap_or(Err(HttpError::OutOfTime))?;
        let started = Instant::now();
        if started >= self.deadline {
            return Err(HttpError::OutOfTime);
        }
        let exchange = self.transport.exchange(request.clone(), self.reply_limit);
        let deadline = time_limit.map_or(self.deadline, |limit| self.deadline.min(started + limit));
        let reply = timeout_at(deadline, exchange).await.unwrap_or(Err(HttpError::Timeout));
        self.count(reply.as_ref().ok());
        let outcome = reply.as_ref().map(Response::status);
        tracing::debug!(
            "{} gave {outcome:?} in {} ms",
            request.method(),
            started.elapsed().as_millis()
        );
        let reply = reply?;
        let asked = wait_asked_by(&reply);
        if let Some(wait) = asked {
            let mut resume_at = self.resume_at.lock().unwrap_or_else(PoisonError::into_inner);
            *resume_at = (*resume_at).max(Instant::now() + wait);
        }
        match (reply.status(), asked) {
            (StatusCode::TOO_MANY_REQUESTS, wait) | (StatusCode::FORBIDDEN, wait @ Some(_)) => {
                Err(HttpError::RateLimited { wait: wait.unwrap_or_default() })
            }
            _ => Ok(reply),
        }
    }

    async fn wait_for_turn(&self) -> Result<(), HttpError> {
        loop {
            let wait = self.time_to_resume();
            if wait > LONGEST_WAIT {
                return Err(HttpError::RateLimited { wait });
            }
            if !wait.is_zero() {
                sleep_until(Instant::now() + wait).await;
            }
            if let Some(limiter) = &self.limiter {
                limiter.admit().await;
            }
            // Another request may have been refused while this one stood in line.
            if self.time_to_resume().is_zero() {
                return Ok(());
            }
        }
    }

    fn time_to_resume(&self) -> Duration {
        let resume_at = *self.resume_at.lock().unwrap_or_else(PoisonError::into_inner);
        resume_at.saturating_duration_since(Instant::now())
    }
}

fn is_passing(status: StatusCode) -> bool {
    status == StatusCode::REQUEST_TIMEOUT
        || (status.is_server_error() && status != StatusCode::NOT_IMPLEMENTED)
}

fn text_of<'a>(reply: &'a Response, name: &str) -> Option<&'a str> {
    reply.headers().get(name)?.to_str().ok().map(str::trim)
}

/// `Retry-After` as seconds or as a date, GitHub's reset time once no request remains, or the
/// seconds in Garmin's reply.
fn wait_asked_by(reply: &Response) -> Option<Duration> {
    const A_DAY: i64 = 86_400;
    if !matches!(reply.status().as_u16(), 403 | 429 | 503) {
        return None;
    }
    let seconds_until = |moment: i64| moment.saturating_sub(Utc::now().timestamp());
    let whole = |seconds: f64| seconds.ceil() as i64;
    let seconds = match text_of(reply, header::RETRY_AFTER.as_str()) {
        Some(text) => text.parse().ok().map(whole).or_else(|| {
            DateTime::parse_from_rfc2822(text).ok().map(|date| seconds_until(date.timestamp()))
        })?,
        None if text_of(reply, "x-ratelimit-remaining") == Some("0") => {
            seconds_until(text_of(reply, "x-ratelimit-reset")?.parse().ok()?)
        }
        None => {
            let body: serde_json::Value = serde_json::from_slice(reply.body()).ok()?;
            whole(body["retryInSeconds"].as_f64()?)
        }
    };
    Some(Duration::from_secs(seconds.clamp(0, A_DAY).unsigned_abs()))
}

#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::{Instant, sleep_until};

/// At most `requests` in any `window`. The window slides, so a few requests can leave together.
#[derive(Clone, Copy, Debug)]
pub struct RateLimit {
    pub requests: usize,
    pub window: Duration,
}

#[derive(Debug)]
pub(crate) struct Limiter {
    limit: RateLimit,
    sent: Mutex<VecDeque<Instant>>,
}

impl Limiter {
    pub(crate) fn new(limit: RateLimit) -> Self {
        Self { limit, sent: Mutex::default() }
    }

    /// Returns when a request may leave. Callers are served in the order they came.
    pub(crate) async fn admit(&self) {
        let mut sent = self.sent.lock().await;
        if sent.len() >= self.limit.requests
            && let Some(oldest) = sent.front()
        {
            sleep_until(*oldest + self.limit.window).await;
            sent.pop_front();
        }
        sent.push_back(Instant::now());
    }
}

//! Each service's share of the network during one run.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use feedzone_http::{Client, RateLimit, Transport};
use feedzone_services::intervals;

/// Leaves time to publish what did arrive.
const FETCHING_TIME: Duration = Duration::from_secs(180);
const GITHUB_TIME: Duration = Duration::from_secs(420);

/// A service's time starts with its first request, not while the run waits for its turn.
pub struct Connections {
    transport: Arc<dyn Transport>,
    rate_limit: Option<RateLimit>,
    intervals: OnceLock<Client>,
    github: OnceLock<Client>,
}

impl Connections {
    pub fn network() -> Self {
        Self {
            rate_limit: Some(intervals::RATE_LIMIT),
            ..Self::in_process(Arc::new(feedzone_http::Network::default()))
        }
    }

    /// For a transport that answers by itself, where no service's rate limit applies.
    pub fn in_process(transport: Arc<dyn Transport>) -> Self {
        Self { transport, rate_limit: None, intervals: OnceLock::new(), github: OnceLock::new() }
    }

    pub(crate) fn intervals(&self) -> Client {
        let paced = || self.rate_limit.into_iter().fold(self.downloads(), Client::with_rate_limit);
        self.intervals.get_or_init(paced).clone()
    }

    pub(crate) fn github(&self) -> Client {
        self.github.get_or_init(|| Client::new(self.transport.clone(), GITHUB_TIME)).clone()
    }

    /// For links that need no credentials.
    pub(crate) fn downloads(&self) -> Client {
        Client::new(self.transport.clone(), FETCHING_TIME)
    }
}

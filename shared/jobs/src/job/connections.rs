//! Each service's share of the network during one run.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use async_trait::async_trait;
use feedzone_http::{Client, RateLimit, Transport};
use feedzone_services::intervals;
use feedzone_store::Buckets;

use crate::Failure;

/// Leaves time to publish what did arrive.
const FETCHING_TIME: Duration = Duration::from_secs(180);
const GITHUB_TIME: Duration = Duration::from_secs(420);

/// A service's time starts with its first request, not while the run waits for its turn.
pub struct Connections {
    transport: Arc<dyn Transport>,
    rate_limit: Option<RateLimit>,
    /// Holds the rate limit, which outlasts a run.
    limited: OnceLock<Client>,
    intervals: OnceLock<Client>,
    github: OnceLock<Client>,
    buckets: Option<Arc<dyn Buckets>>,
    pub(crate) notifier: Option<Arc<dyn Notifier>>,
    pub(crate) tokens: super::token_cache::TokenCache,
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
        Self {
            transport,
            rate_limit: None,
            limited: OnceLock::new(),
            intervals: OnceLock::new(),
            github: OnceLock::new(),
            buckets: None,
            notifier: None,
            tokens: Default::default(),
        }
    }

    pub fn with_buckets(self, buckets: impl Buckets + 'static) -> Self {
        Self { buckets: Some(Arc::new(buckets)), ..self }
    }

    /// Where anomalies go when no repository is named for them.
    pub fn with_notifier(self, notifier: impl Notifier + 'static) -> Self {
        Self { notifier: Some(Arc::new(notifier)), ..self }
    }

    /// For another run, which starts its time anew but keeps the open connections and the rate limit.
    pub fn renewed(&self) -> Self {
        let limited = self.limited.get_or_init(|| self.paced());
        Self {
            limited: limited.clone().into(),
            buckets: self.buckets.clone(),
            notifier: self.notifier.clone(),
            ..Self::in_process(self.transport.clone())
        }
    }

    fn paced(&self) -> Client {
        self.rate_limit.into_iter().fold(self.downloads(), Client::with_rate_limit)
    }

    pub(crate) fn buckets(&self) -> Result<&dyn Buckets, Failure> {
        self.buckets.as_deref().ok_or_else(|| {
            Failure::settings(
                "This build of feedzone has no S3 store",
                "Use a release, or build it with its default features.",
            )
        })
    }

    pub(crate) fn intervals(&self) -> Client {
        self.intervals
            .get_or_init(|| self.limited.get_or_init(|| self.paced()).renewed(FETCHING_TIME))
            .clone()
    }

    pub(crate) fn github(&self) -> Client {
        self.github.get_or_init(|| Client::new(self.transport.clone(), GITHUB_TIME)).clone()
    }

    /// A client of its own: for links that need no credentials, or for one more service.
    pub(crate) fn downloads(&self) -> Client {
        Client::new(self.transport.clone(), FETCHING_TIME)
    }
}

/// Sends a message to whoever has subscribed.
#[async_trait]
pub trait Notifier: Send + Sync {
    async fn notify(&self, subject: &str, text: &str) -> Result<(), Failure>;
}

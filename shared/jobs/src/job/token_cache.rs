//! The access tokens that one run has obtained, and the sign-ins that it has seen refused.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};

use chrono::{DateTime, TimeDelta, Utc};
use feedzone_http::Secret;
use feedzone_services::oauth::Issued;
use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;

use crate::settings::Service;

/// A token that ends this soon might end during the run.
const MARGIN: TimeDelta = TimeDelta::minutes(5);

/// What is sealed. It has no debug form.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Grant {
    pub(crate) refresh_token: String,
    pub(crate) access_token: String,
    pub(crate) issued_at: DateTime<Utc>,
    pub(crate) expires_at: DateTime<Utc>,
}

impl Grant {
    /// A reply without a refresh token leaves the `old` one good.
    pub(crate) fn new(issued: Issued, old: Option<&Self>, now: DateTime<Utc>) -> Option<Self> {
        Some(Self {
            refresh_token: issued.refresh_token.or_else(|| Some(old?.refresh_token.clone()))?,
            access_token: issued.access_token,
            issued_at: now,
            expires_at: now + TimeDelta::seconds(issued.expires_in.unwrap_or(3600).into()),
        })
    }

    pub(crate) fn serves(&self, now: DateTime<Utc>, refused: Option<&Secret>) -> bool {
        now + MARGIN < self.expires_at && refused.is_none_or(|it| it.expose() != self.access_token)
    }
}

/// What one run knows beyond the store.
#[derive(Default)]
pub(crate) struct TokenCache {
    /// Locked during a refresh, so that requests made side by side share one.
    pub(crate) grants: Mutex<BTreeMap<Service, Grant>>,
    refused: [AtomicBool; Service::ALL.len()],
}

impl TokenCache {
    /// The service will not take this sign-in or key again.
    pub(crate) fn note_refusal(&self, service: Service) {
        self.refused[service as usize].store(true, Ordering::Relaxed);
    }

    pub(crate) fn was_refused(&self, service: Service) -> bool {
        self.refused[service as usize].load(Ordering::Relaxed)
    }
}

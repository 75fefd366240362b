//! When each athlete was last looked at, and how much of each key's daily allowance is spent.

use std::collections::BTreeMap;

use chrono::{DateTime, NaiveDate, Timelike, Utc};
use feedzone_documents::json;
use feedzone_store::{Files, Store};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Failure;
use crate::state::paths::CLUB;
use crate::state::{self, FORMAT};

/// Intervals.icu allows a key 5,000 requests a UTC day. A fifth of that is kept for writes.
const FOR_SYNCS: usize = 4000;
pub(super) const FOR_WRITES: usize = 1000;
/// More than an athlete's first sync takes.
pub(super) const ONE_SYNC: usize = 60;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct RequestQuota {
    format: u32,
    /// The UTC day that `spent` counts.
    day: Option<NaiveDate>,
    /// By a digest of the key.
    pub(super) spent: BTreeMap<String, usize>,
    /// By athlete.
    pub(super) checked_at: BTreeMap<String, DateTime<Utc>>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

/// What a key's syncs may have spent by now. Half of it comes hour by hour, so that the evening
/// is not left with nothing.
pub(super) fn allowed_by(now: DateTime<Utc>) -> usize {
    FOR_SYNCS / 2 + FOR_SYNCS / 2 * (now.hour() as usize + 1) / 24
}

impl RequestQuota {
    pub(super) async fn read(store: &dyn Store, now: DateTime<Utc>) -> Result<Self, Failure> {
        Self::parse(&store.read(&[CLUB], &[]).await?.files, now)
    }

    fn parse(files: &Files, now: DateTime<Utc>) -> Result<Self, Failure> {
        let remedy = "Delete it: today's count of requests then starts again.";
        let mut quota: Self = state::read_or_default(files, CLUB, remedy)?;
        if quota.day < Some(now.date_naive()) {
            (quota.day, quota.spent) = (Some(now.date_naive()), BTreeMap::new());
        }
        Ok(quota)
    }

    /// Adds one run's share to whatever other runs have stored meanwhile.
    pub(super) async fn add_to(
        &self,
        store: &dyn Store,
        now: DateTime<Utc>,
    ) -> Result<(), Failure> {
        let updated = state::update(store, &[CLUB], "Count the club's requests", |files| {
            let mut quota = Self { format: FORMAT, ..Self::parse(files, now)? };
            quota.checked_at.extend(self.checked_at.clone());
            for (key, requests) in &self.spent {
                let spent = quota.spent.entry(key.clone()).or_default();
                *spent = spent.saturating_add(*requests);
            }
            Ok((state::one_file(CLUB, json::to_bytes(&quota)?), ()))
        });
        updated.await.map(drop)
    }
}

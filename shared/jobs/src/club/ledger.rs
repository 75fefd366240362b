//! When each athlete was last looked at, and how much of each key's daily allowance is spent.

use std::collections::BTreeMap;

use chrono::{DateTime, NaiveDate, Timelike, Utc};
use feedzone_documents::json;
use feedzone_store::{Change, ContentId, Store, StoreError};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Failure;
use crate::state::{self, FORMAT};

const PATH: &str = ".feedzone/club.json";

/// Intervals.icu allows a key 5,000 requests a UTC day. A fifth of that is kept for writes.
const FOR_SYNCS: usize = 4000;
pub(super) const FOR_WRITES: usize = 1000;
/// More than an athlete's first sync takes.
pub(super) const ONE_SYNC: usize = 60;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Ledger {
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

impl Ledger {
    /// With the id of the file that was read.
    pub(super) async fn read(
        store: &dyn Store,
        now: DateTime<Utc>,
    ) -> Result<(Self, Option<ContentId>), Failure> {
        let bytes = store.look(&[PATH], &[]).await?.files.remove(PATH);
        let remedy = "Delete it: today's count of requests then starts again.";
        let mut ledger: Self = bytes
            .as_deref()
            .map(|bytes| state::read(PATH, bytes, remedy))
            .transpose()?
            .unwrap_or_default();
        if ledger.day < Some(now.date_naive()) {
            (ledger.day, ledger.spent) = (Some(now.date_naive()), BTreeMap::new());
        }
        Ok((ledger, bytes.map(|bytes| ContentId::of(&bytes))))
    }

    /// Adds one run's share to whatever other runs have stored meanwhile.
    pub(super) async fn add_to(
        &self,
        store: &dyn Store,
        now: DateTime<Utc>,
    ) -> Result<(), Failure> {
        for _ in 0..8 {
            let (mut ledger, id) = Self::read(store, now).await?;
            ledger.format = FORMAT;
            ledger.checked_at.extend(self.checked_at.clone());
            for (key, requests) in &self.spent {
                let spent = ledger.spent.entry(key.clone()).or_default();
                *spent = spent.saturating_add(*requests);
            }
            let change = Change {
                message: "Count the club's requests".into(),
                expect: [(PATH.to_owned(), id)].into(),
                writes: vec![(PATH.to_owned(), Some(json::to_bytes(&ledger)?))],
            };
            match store.commit(&change).await {
                Err(StoreError::Conflict) => {}
                outcome => return Ok(outcome.map(drop)?),
            }
        }
        Err(StoreError::Conflict.into())
    }
}

//! The run that wrote the files: when the next is due, and what it could fetch.

use std::collections::BTreeMap;

use chrono::{DateTime, TimeDelta, Utc};
use feedzone_analysis::Inputs;
use feedzone_analysis::inputs::run::{Budget, Feed, RunMode};
use schemars::JsonSchema;
use serde::Serialize;

/// Covers the heartbeat, a night without runs, and a schedule that is late.
const NEXT_WITHIN: TimeDelta = TimeDelta::hours(24);

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct ExportFreshness {
    pub version: u32,
    pub generated_at: String,
    pub mode: RunMode,
    /// The files are stale after this.
    pub expected_update_by: DateTime<Utc>,
    pub reason: &'static str,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct SourceFreshness {
    pub version: u32,
    pub as_of: String,
    pub budget: RequestBudget,
    pub warnings: Vec<FeedWarning>,
    pub sources: BTreeMap<Feed, FeedState>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct RequestBudget {
    #[serde(flatten)]
    pub counts: Budget,
    /// `known`, or `unknown` if the service did not say.
    pub capacity_status: &'static str,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct FeedWarning {
    pub code: &'static str,
    pub message: String,
    pub since: Option<DateTime<Utc>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct FeedState {
    /// `fresh`; `stale`, with the last good copy in use; `deferred`; or `unavailable`.
    pub status: &'static str,
    pub reason: Option<&'static str>,
    pub snapshot_present: bool,
    /// When it was last fetched, or found unchanged.
    pub last_success_at: Option<DateTime<Utc>>,
}

impl ExportFreshness {
    pub(crate) fn of(inputs: &Inputs) -> Self {
        let mode = inputs.run.mode;
        Self {
            version: 1,
            generated_at: inputs.timestamp(),
            mode,
            expected_update_by: inputs.now + NEXT_WITHIN,
            reason: match mode {
                RunMode::HostedScheduled => "cadence",
                RunMode::OnDemand => "on_demand",
                RunMode::Manual => "manual",
            },
        }
    }
}

impl SourceFreshness {
    pub(crate) fn of(inputs: &Inputs) -> Self {
        let run = inputs.run;
        let (mut sources, mut warnings) = (BTreeMap::new(), Vec::new());
        for (feed, words, source) in Feed::ALL {
            let last_success_at = run.succeeded_at.get(&feed).copied();
            let (status, reason, what) = match (run.failing.contains(&feed), last_success_at) {
                (true, None) => ("unavailable", Some("refresh_failed"), "could not be fetched"),
                _ if feed == Feed::ActivityDetails && run.backfill_deferred => (
                    "deferred",
                    Some("request_budget"),
                    "of older workouts are left for the next run",
                ),
                (true, _) => (
                    "stale",
                    Some("refresh_failed"),
                    "could not be fetched; the last good copy is in use",
                ),
                (false, _) => ("fresh", None, ""),
            };
            let failure = inputs.stale.iter().find(|stale| Some(stale.source) == source);
            warnings.extend(reason.map(|_| FeedWarning {
                code: "source_stale",
                message: format!("{words} {what}."),
                since: failure.map(|stale| stale.failing_since).or(last_success_at),
            }));
            let snapshot_present = status != "unavailable";
            sources.insert(feed, FeedState { status, reason, snapshot_present, last_success_at });
        }
        let capacity = run.budget.provider_daily_limit.zip(run.budget.sync_remaining);
        let (provider_daily_limit, sync_remaining) = capacity.unzip();
        let budget = RequestBudget {
            counts: Budget { provider_daily_limit, sync_remaining, ..run.budget },
            capacity_status: if capacity.is_some() { "known" } else { "unknown" },
        };
        Self { version: 1, as_of: inputs.timestamp(), budget, warnings, sources }
    }
}

//! What the files say of the run that wrote them.

use feedzone_analysis::StaleSource;
use feedzone_analysis::inputs::run::{Budget, Feed, RunMode, RunRecord};

use super::Run;
use crate::state::State;

/// The results of the fetches whose failure does not mark a source as stale.
pub(super) struct FetchResults {
    /// The daily refresh was tried, and whether it was complete.
    pub(super) daily: Option<bool>,
    pub(super) library_asked: bool,
    pub(super) routes_arrived: bool,
    pub(super) backfill_deferred: bool,
}

pub(super) fn of(
    run: &Run<'_>,
    before: &State,
    stale: &[StaleSource],
    results: FetchResults,
) -> RunRecord {
    let usage = run.job.connections.intervals().usage();
    let mut record = RunRecord {
        mode: mode(run),
        budget: Budget {
            requests_this_run: usage.sent,
            provider_daily_limit: usage.daily_limit,
            sync_remaining: usage.left_today,
        },
        succeeded_at: before.run.succeeded_at.clone(),
        backfill_deferred: results.backfill_deferred,
        ..RunRecord::default()
    };
    for (feed, _, source) in Feed::ALL {
        let succeeded = match feed {
            Feed::History => results.daily,
            Feed::RouteAttachments => Some(results.routes_arrived),
            Feed::SavedWorkouts if !results.library_asked => None,
            _ => Some(!stale.iter().any(|stale| Some(stale.source) == source)),
        };
        match succeeded {
            Some(true) => drop(record.succeeded_at.insert(feed, run.job.now)),
            Some(false) => drop(record.failing.insert(feed)),
            None => {}
        }
    }
    record
}

fn mode(run: &Run<'_>) -> RunMode {
    let variables = &run.job.sources.variables;
    match variables.get("GITHUB_EVENT_NAME").map(String::as_str) {
        _ if run.request.scheduled => RunMode::HostedScheduled,
        Some("schedule") => RunMode::HostedScheduled,
        Some(_) => RunMode::OnDemand,
        None if variables.contains_key("AWS_LAMBDA_FUNCTION_NAME") => RunMode::OnDemand,
        None => RunMode::Manual,
    }
}

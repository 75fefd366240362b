//! WHOOP's recovery, of which only the band is kept.

use chrono::NaiveDate;
use feedzone_analysis::inputs::WhoopBand;
use feedzone_model::Timezone;
use feedzone_services::whoop::{self, Morning, Recovery};
use feedzone_store::Store;

use crate::settings::Service;
use crate::sources::accounts;
use crate::state::accounts::Accounts;
use crate::{Failure, Job};

/// WHOOP's terms forbid keeping its values: decide with them, and store and log none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Whoop {
    NotConnected,
    /// Ask again later.
    NotScoredYet,
    /// WHOOP will give no score for last night, so there is no use in waiting.
    Unscorable,
    Scored(Recovery),
}

/// This morning's recovery. Without `WHOOP_CLIENT_ID` it asks nobody, not even the store.
pub(crate) async fn whoop_today(
    job: &Job,
    store: &dyn Store,
    today: NaiveDate,
    timezone: &Timezone,
) -> Result<Whoop, Failure> {
    if !job.sources.has_app(Service::Whoop) {
        return Ok(Whoop::NotConnected);
    }
    let accounts = Accounts::read(store).await?;
    if accounts.connected(Service::Whoop).is_none() {
        return Ok(Whoop::NotConnected);
    }
    let service = whoop::Whoop(accounts::api(job, store, &accounts, Service::Whoop)?);
    let morning = service.morning(today, timezone).await;
    Ok(match morning.map_err(|error| Service::Whoop.failure(error))? {
        Morning::Pending => Whoop::NotScoredYet,
        Morning::Unscorable => Whoop::Unscorable,
        Morning::Scored(recovery) => Whoop::Scored(recovery),
    })
}

pub(crate) fn has_whoop(job: &Job, accounts: &Accounts) -> bool {
    job.sources.has_app(Service::Whoop) && accounts.connected(Service::Whoop).is_some()
}

/// The band of this morning's recovery, once WHOOP has scored it. A failure is a warning.
pub(crate) async fn whoop_band(
    job: &Job,
    store: &dyn Store,
    timezone: &Timezone,
) -> Option<WhoopBand> {
    match whoop_today(job, store, timezone.date(job.now), timezone).await {
        Ok(Whoop::Scored(recovery)) if !recovery.calibrating => {
            Some(WhoopBand::of_score(recovery.score))
        }
        Ok(_) => None,
        Err(failure) => {
            tracing::warn!("The check-in does without WHOOP: {}", failure.with_remedy());
            None
        }
    }
}

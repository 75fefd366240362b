//! Whether a store is synced from Intervals.icu, or does without.

use feedzone_services::intervals::Intervals;
use feedzone_services::wearables;

use super::imports::{inbox, shards};
use crate::settings::{Service, SettingsFile};
use crate::state::contents::StoreContents;
use crate::{Failure, Job};

/// `None` without a key, if there is another source. A key that has only gone missing is an error,
/// since the files would lose all that came from Intervals.icu.
pub(crate) fn client(job: &Job, stored: &StoreContents) -> Result<Option<Intervals>, Failure> {
    let missing = match job.intervals() {
        Err(missing) if !job.sources.has_intervals_key() => missing,
        given => return given.map(Some),
    };
    let (state, file) = (&stored.state, &stored.settings);
    if state.demo {
        return Err(Failure::settings(
            "This folder holds the demo's made-up athlete, who can be read but not synced or coached",
            "Give a folder of your own with --out.",
        ));
    }
    if file.without_intervals || state.without_intervals {
        return Ok(None);
    }
    if state.published_at.is_some() {
        let remedy = format!(
            "{} These files came from Intervals.icu. To go on without it, and without its records, \
             put without_intervals = true in {}.",
            missing.remedy,
            SettingsFile::NAME
        );
        return Err(Failure { remedy, ..missing });
    }
    if has_another(job, stored) { Ok(None) } else { Err(no_source(missing)) }
}

/// The failure for the missing key, with what would do in its place.
pub(crate) fn no_source(missing: Failure) -> Failure {
    let remedy = format!(
        "{} Or do without Intervals.icu: `feedzone import` your activity files or Strava export, \
         upload them to inbox/, connect Garmin or a calendar, put a [thresholds] table in \
         feedzone.toml, or run `feedzone init --without-intervals`.",
        missing.remedy
    );
    Failure { remedy, ..missing }
}

fn has_another(job: &Job, stored: &StoreContents) -> bool {
    let services = [Service::Garmin, Service::Google, Service::Outlook];
    stored.settings.has_thresholds()
        || (stored.listed.keys().chain(&stored.too_large).chain(&stored.folders))
            .any(|path| shards::is_shard(path) || inbox::holds(path))
        || services.into_iter().any(|service| stored.accounts.connected(service).is_some())
        || wearables::ALL.iter().any(|it| !matches!(job.sources.wearable_key(*it), Ok(None)))
}

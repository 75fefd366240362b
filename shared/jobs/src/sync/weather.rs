//! The forecast for the next rides: off until the athlete turns it on, and never a reason to fail.

use std::time::Duration;

use chrono::TimeDelta;
use feedzone_analysis::details::forecast::{self, Forecast};
use feedzone_model::{Athlete, Timezone};
use feedzone_services::open_meteo;

use super::Run;
use crate::athlete::cache::Current;

const TIME_ALLOWED: Duration = Duration::from_secs(25);
const MOST_REQUESTS: usize = 8;
/// One forecast may take this many requests, with its retries.
const TRIES: usize = 3;
/// News puts the heartbeat off, but must not put off the forecast.
const OLDEST: TimeDelta = TimeDelta::hours(6);

/// Fetches what is new or has failed, and when they are `due`, all the others too.
pub(super) async fn refresh(
    run: &Run<'_>,
    athlete: &Athlete,
    timezone: &Timezone,
    current: &mut Current,
    due: bool,
) {
    let before = std::mem::take(&mut current.forecasts);
    let Some(base) = &run.settings.forecast_from else { return };
    let (now, client) = (run.job.now, run.job.connections.downloads().renewed(TIME_ALLOWED));
    let is_current =
        |cached: &&Forecast| !due && cached.good_since().is_some_and(|time| now - time < OLDEST);
    for outing in forecast::outings(athlete, &current.details.for_analysis(), timezone, now) {
        let cached = before.iter().find(|cached| outing.is_that_of(cached));
        if let Some(cached) = cached.filter(is_current) {
            current.forecasts.push(cached.clone());
            continue;
        }
        let mut fetched = None;
        if client.usage().sent + TRIES <= MOST_REQUESTS {
            run.job.show("Fetching the forecast");
            match open_meteo::forecast(&client, base, &outing.places(), &outing.hours()).await {
                Ok(weather) => fetched = Some(outing.forecast(&weather, now)),
                Err(error) => tracing::warn!(
                    "Could not read a ride's forecast from Open-Meteo ({error}); a later sync tries again"
                ),
            }
        }
        current.forecasts.push(fetched.unwrap_or_else(|| outing.after_failure(cached.cloned())));
    }
}

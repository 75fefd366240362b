//! The forecast for the next sessions: off until the athlete turns it on, and never a reason to fail.

use std::ops::RangeInclusive;
use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use feedzone_analysis::details::forecast::{self, Forecast, HomeForecast};
use feedzone_http::{Client, Endpoint};
use feedzone_model::{Athlete, Timezone};
use feedzone_services::open_meteo;

use super::Run;
use crate::athlete::cache::Current;
use crate::settings::Home;

const TIME_ALLOWED: Duration = Duration::from_secs(25);
/// For routes. The home has one more.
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
    let (before, home) = (std::mem::take(&mut current.forecasts), current.home.take());
    let Some(base) = &run.settings.forecast_from else { return };
    let (now, client) = (run.job.now, run.job.connections.downloads().renewed(TIME_ALLOWED));
    if let Some(place) = run.settings.home
        && let Some(hours) = HomeForecast::hours_wanted(athlete, timezone, now)
    {
        let cached = home.filter(|(of, _)| *of == place).map(|(_, forecast)| forecast);
        let forecast = match cached {
            Some(cached) if !due && !cached.failed && now - cached.fetched_at < OLDEST => {
                Some(cached)
            }
            cached => (at_home(run, (&client, base), place, &hours).await)
                .or(cached.map(|cached| HomeForecast { failed: true, ..cached })),
        };
        current.home = forecast.map(|forecast| (place, forecast));
    }
    let most_requests = MOST_REQUESTS + client.usage().sent.min(1);
    let is_current =
        |cached: &&Forecast| !due && cached.good_since().is_some_and(|time| now - time < OLDEST);
    for outing in forecast::outings(athlete, &current.details.for_analysis(), timezone, now) {
        let cached = before.iter().find(|cached| outing.is_that_of(cached));
        if let Some(cached) = cached.filter(is_current) {
            current.forecasts.push(cached.clone());
            continue;
        }
        let mut fetched = None;
        if client.usage().sent + TRIES <= most_requests {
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

async fn at_home(
    run: &Run<'_>,
    (client, base): (&Client, &Endpoint),
    home: Home,
    hours: &RangeInclusive<DateTime<Utc>>,
) -> Option<HomeForecast> {
    run.job.show("Fetching the forecast");
    let fetched = open_meteo::forecast(client, base, &[home.place()], hours).await;
    let mut weather = fetched
        .inspect_err(|error| tracing::warn!(
            "Could not read the forecast for your home from Open-Meteo ({error}); a later sync tries again"
        ))
        .ok()?;
    let mut found = weather.pop()?;
    found.retain(|hour| hours.contains(&hour.time));
    Some(HomeForecast { fetched_at: run.job.now, failed: false, hours: found })
}

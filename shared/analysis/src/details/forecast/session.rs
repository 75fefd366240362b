//! The weather that one planned session meets: along its route, or else at home.

use chrono::{DateTime, NaiveDate, NaiveTime, TimeDelta, Utc};
use feedzone_model::{Athlete, Event, Timezone};

use super::conditions::RideConditions;
use super::document::{LIFETIME, held};
use super::home::{HomeForecast, is_near_home};
use super::limits::{Exposure, Hazard, Signs};
use super::{ceiling, given_start};
use crate::details::Details;

/// When a session without a time of day may be done.
const DAYTIME: [NaiveTime; 2] = [hour(8), hour(18)];
const USUAL_SECONDS: f64 = 3600.0;

pub(super) const fn hour(hour: u32) -> NaiveTime {
    NaiveTime::from_hms_opt(hour, 0, 0).expect("an hour of the day")
}

/// The calendar with its forecasts, at one instant.
#[derive(Clone, Copy, Debug)]
pub struct Forecasts<'a> {
    pub athlete: &'a Athlete,
    pub details: &'a Details,
    pub timezone: &'a Timezone,
    pub now: DateTime<Utc>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SessionWeather {
    pub start: DateTime<Utc>,
    /// Set if the session may be done at any time up to this one.
    pub until: Option<DateTime<Utc>>,
    pub is_at_home: bool,
    pub conditions: RideConditions,
    pub signs: Signs,
    /// It could not be renewed.
    pub is_stale: bool,
    pub has_gaps: bool,
}

impl SessionWeather {
    pub(super) fn hazards(&self, event: &Event) -> Vec<Hazard> {
        Exposure::of(event).map(|it| it.hazards(&self.conditions, self.signs)).unwrap_or_default()
    }
}

impl Forecasts<'_> {
    /// `None` without a forecast, or with one that has expired.
    pub fn of(&self, event: &Event) -> Option<SessionWeather> {
        self.along_route(event).or_else(|| {
            is_near_home(self.athlete, event, self.today())
                .then(|| self.at_home(event, event.date()))?
        })
    }

    pub(super) fn today(&self) -> NaiveDate {
        self.timezone.date(self.now)
    }

    fn along_route(&self, event: &Event) -> Option<SessionWeather> {
        let held = held(self.details, event)?;
        (self.now - held.fetched_at? < LIFETIME).then(|| SessionWeather {
            start: held.departure.at_utc,
            until: None,
            is_at_home: false,
            conditions: held.conditions.clone(),
            signs: held.signs,
            is_stale: held.failed,
            has_gaps: held.complete_distance_pct < 100.0,
        })
    }

    /// As if the session were on that day.
    pub(super) fn at_home(&self, event: &Event, date: NaiveDate) -> Option<SessionWeather> {
        let at = |time: NaiveTime| self.timezone.instant(date.and_time(time));
        let given = given_start(event);
        let start = at(given.unwrap_or(DAYTIME[0])).max(ceiling(self.now, 15));
        let end = start + self.length(event);
        let until = Some(at(DAYTIME[1])).filter(|dusk| given.is_none() && *dusk > end);
        Some(SessionWeather { until, ..self.between([start, until.unwrap_or(end)])? })
    }

    /// What speaks against the session. One without a time of day needs only one stretch of its own
    /// length that is fit to go out in.
    pub(super) fn hazards(&self, event: &Event) -> Vec<Hazard> {
        let Some(weather) = self.of(event) else { return Vec::new() };
        let length = self.length(event);
        let has_a_break = weather.until.is_some_and(|until| {
            let starts = (0..).map(|step| weather.start + TimeDelta::minutes(15 * step));
            (starts.take_while(|start| *start + length <= until))
                .filter_map(|start| self.between([start, start + length]))
                .any(|stretch| !stretch.has_gaps && stretch.hazards(event).is_empty())
        });
        if has_a_break { Vec::new() } else { weather.hazards(event) }
    }

    pub(super) fn length(&self, event: &Event) -> TimeDelta {
        let by_route = held(self.details, event).map(|it| it.eta.moving_duration_central_s as f64);
        let mut known = [event.moving_time, event.steps_duration, by_route].into_iter().flatten();
        let seconds = known.find(|seconds| *seconds > 0.0).unwrap_or(USUAL_SECONDS);
        TimeDelta::seconds(seconds.clamp(60.0, 86_400.0) as i64)
    }

    fn between(&self, times: [DateTime<Utc>; 2]) -> Option<SessionWeather> {
        let HomeForecast { hours, failed, .. } =
            self.details.home.as_ref().filter(|home| self.now - home.fetched_at < LIFETIME)?;
        // No road has a bearing here, so nothing reads the headwind.
        let (conditions, is_whole) = RideConditions::of(hours, times, 0.0);
        (conditions != RideConditions::default()).then(|| SessionWeather {
            start: times[0],
            until: None,
            is_at_home: true,
            conditions,
            signs: Signs::of(hours, times),
            is_stale: *failed,
            has_gaps: !is_whole,
        })
    }
}

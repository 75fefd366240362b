//! The weather along the routes of the next outdoor rides and races, and at home for the rest.
//!
//! A forecast is worked out when it arrives, and kept without any coordinate.

mod bad_day;
mod conditions;
mod document;
mod home;
mod legs;
mod limits;
mod session;
#[cfg(test)]
mod tests;
mod timing;

use std::ops::RangeInclusive;

use chrono::{DateTime, DurationRound, NaiveDateTime, NaiveTime, TimeDelta, Utc};
use feedzone_model::{Athlete, DateExt, Event, Family, Place, Timezone, WeatherHour, Window};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use bad_day::{BadDay, BetterDay};
pub use conditions::{RideConditions, WindClass};
pub use document::{ForecastDisplay, ForecastStatus, RouteWeather, RouteWeatherSummary, Tier};
pub use home::HomeForecast;
pub use legs::Section;
pub use limits::{Hazard, Signs};
pub use session::{Forecasts, SessionWeather};
pub use timing::Eta;

use crate::details::Details;
use crate::details::route::Route;
use crate::numbers::round;
use legs::Course;
use timing::Pace;

/// How far ahead a ride gets any forecast, and how far one with sections.
pub const HORIZON: TimeDelta = TimeDelta::hours(120);
const DETAILED: TimeDelta = TimeDelta::hours(72);
const MOST_RIDES: usize = 6;
const USUAL_START: NaiveTime = NaiveTime::from_hms_opt(10, 0, 0).expect("ten is an hour");
/// Kilometres between two forecast places, beyond which what lies between them is a guess.
const SPARSE: f64 = 20.0;

/// A ride whose weather is wanted.
#[derive(Clone, Debug)]
pub struct Outing {
    /// A forecast without any weather yet.
    blank: Forecast,
    course: Course,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forecast {
    event_id: i64,
    attachment_id: String,
    /// As the calendar has it.
    start: String,
    departure: Departure,
    eta: Eta,
    is_outlook: bool,
    is_sparse: bool,
    /// The last attempt to fetch it failed.
    failed: bool,
    fetched_at: Option<DateTime<Utc>>,
    conditions: RideConditions,
    #[serde(default)]
    signs: Signs,
    complete_distance_pct: f64,
    sections: Vec<Section>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Departure {
    pub at_utc: DateTime<Utc>,
    pub timezone: String,
    pub source: DepartureSource,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DepartureSource {
    Calendar,
    /// The entry has no time of day, so 10:00 stands in.
    Assumed,
    /// Its time has passed today.
    NextQuarterHour,
}

fn given_start(event: &Event) -> Option<NaiveTime> {
    event.start.time_of_day()?.parse().ok()
}

pub fn local_start(event: &Event) -> NaiveDateTime {
    event.date().and_time(given_start(event).unwrap_or(USUAL_START))
}

fn floor(time: DateTime<Utc>, minutes: i64) -> DateTime<Utc> {
    time.duration_trunc(TimeDelta::minutes(minutes)).unwrap_or(time)
}

fn ceiling(time: DateTime<Utc>, minutes: i64) -> DateTime<Utc> {
    time.duration_round_up(TimeDelta::minutes(minutes)).unwrap_or(time)
}

impl Departure {
    fn of(event: &Event, timezone: &Timezone, now: DateTime<Utc>) -> Self {
        let (at_utc, source) = match (timezone.instant(local_start(event)), given_start(event)) {
            (at, _) if at < now => (ceiling(now, 15), DepartureSource::NextQuarterHour),
            (at, Some(_)) => (at, DepartureSource::Calendar),
            (at, None) => (at, DepartureSource::Assumed),
        };
        Self { at_utc, timezone: timezone.name().to_owned(), source }
    }
}

/// The next outdoor rides and races that are still to be done and have a measured route, soonest first.
pub fn outings(
    athlete: &Athlete,
    details: &Details,
    timezone: &Timezone,
    now: DateTime<Utc>,
) -> Vec<Outing> {
    let today = timezone.date(now);
    let [riding, running] = [false, true].map(|on_foot| Pace::of(athlete, today, on_foot));
    let is_wanted = |event: &&Event| {
        event.is_training()
            && event.indoor != Some(true)
            && (event.is_race()
                || matches!(
                    event.sport.as_deref(),
                    Some("Ride" | "GravelRide" | "MountainBikeRide")
                ))
            && !athlete.has_done(event, today)
    };
    let outing = |event: &Event| {
        let pace = if event.family() == Family::Run { &running } else { &riding };
        let departure = Departure::of(event, timezone, now);
        let ahead = Some(departure.at_utc - now).filter(|ahead| *ahead <= HORIZON)?;
        let (file, course) =
            event.attachments.iter().find_map(|file| match details.routes.get(&file.id)? {
                Route::Measured { polyline, .. } => {
                    Some((file, Course::new(polyline.as_ref()?, pace)?))
                }
                _ => None,
            })?;
        let blank = Forecast {
            event_id: event.id?,
            attachment_id: file.id.clone(),
            start: event.start.as_str().to_owned(),
            departure,
            eta: course.eta.clone(),
            is_outlook: ahead > DETAILED,
            is_sparse: course.widest_gap() > SPARSE,
            failed: true,
            fetched_at: None,
            conditions: RideConditions::default(),
            signs: Signs::default(),
            complete_distance_pct: 0.0,
            sections: Vec::new(),
        };
        Some(Outing { blank, course })
    };
    let events = athlete.events_in(Window::new(today, today.plus(HORIZON.num_days() + 1)));
    let mut outings: Vec<Outing> = events.iter().filter(is_wanted).filter_map(outing).collect();
    outings.sort_by_key(|outing| outing.blank.departure.at_utc);
    outings.truncate(MOST_RIDES);
    outings
}

impl Outing {
    pub fn places(&self) -> Vec<Place> {
        self.course.places()
    }

    /// The whole hours around the ride, as far as a forecast reaches.
    pub fn hours(&self) -> RangeInclusive<DateTime<Utc>> {
        let start = self.blank.departure.at_utc;
        let length = TimeDelta::seconds(self.blank.eta.duration_range_s[1]).min(HORIZON);
        floor(start, 60)..=ceiling(start + length, 60)
    }

    /// Whether that forecast was made for this route and start.
    pub fn is_that_of(&self, held: &Forecast) -> bool {
        let own = &self.blank;
        (own.event_id, &own.attachment_id, &own.start)
            == (held.event_id, &held.attachment_id, &held.start)
    }

    /// `weather` has the hours of each of `places`.
    pub fn forecast(&self, weather: &[Vec<WeatherHour>], now: DateTime<Utc>) -> Forecast {
        let (sections, complete) = self.course.sections(self.blank.departure.at_utc, weather);
        let mut conditions =
            RideConditions::joined(sections.iter().map(|section| &section.weather));
        conditions.precipitation_intervals.clear();
        let out = self.hours().into_inner().into();
        Forecast {
            failed: false,
            fetched_at: Some(now),
            conditions,
            signs: Signs::joined(weather.iter().map(|hours| Signs::of(hours, out))),
            complete_distance_pct: round(complete * 100.0, 1),
            sections: if self.blank.is_outlook { Vec::new() } else { sections },
            ..self.blank.clone()
        }
    }

    /// The last forecast stays, marked, if there is one.
    pub fn after_failure(&self, held: Option<Forecast>) -> Forecast {
        Forecast { failed: true, ..held.unwrap_or_else(|| self.blank.clone()) }
    }
}

impl Forecast {
    pub(crate) fn is_for(&self, event: &Event, attachment_id: &str) -> bool {
        (Some(self.event_id), self.attachment_id.as_str(), self.start.as_str())
            == (event.id, attachment_id, event.start.as_str())
    }

    /// The lowest and the highest, in degrees Celsius.
    pub(crate) fn temperatures(&self) -> Option<[f64; 2]> {
        self.conditions.temperature_range_c.filter(|all| all.iter().all(|it| it.abs() < 60.0))
    }

    /// Metres a second, so far along the route.
    pub(crate) fn headwind_at(&self, km: f64) -> Option<f64> {
        let section = self.sections.iter().find(|it| km <= it.end_km).or(self.sections.last())?;
        let [least, most] = section.weather.headwind_range_mps?;
        Some(least.midpoint(most).clamp(-25.0, 25.0))
    }

    /// When it was fetched, unless an attempt has failed since.
    pub fn good_since(&self) -> Option<DateTime<Utc>> {
        self.fetched_at.filter(|_| !self.failed)
    }

    /// Bearings and distances together would draw the route.
    pub fn redact(&mut self) {
        self.sections.iter_mut().for_each(|section| section.bearing_deg = None);
    }
}

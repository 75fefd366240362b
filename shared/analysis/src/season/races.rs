//! The races ahead, and when to taper for them (Mujika & Padilla 2003; Bosquet et al. 2007).

mod schedule;
mod week;

use chrono::NaiveDate;
use feedzone_model::{DateExt, Event, Window};
use schemars::JsonSchema;
use serde::Serialize;

use super::event;
use crate::Inputs;
use crate::details::forecast::RouteWeatherSummary;
use crate::display::{DisplayValue, DistanceDisplay};
use crate::numbers::nonzero;
use crate::training::days::Days;
use crate::training::fitness::Fitness;

pub use crate::inputs::goal::Priority;
pub use schedule::{DayLabel, DurationClass, OpenerIntensity, RaceWeekDay, form_target};
pub use week::{Bounds, CarbLoading, FormStatus, GoNoGo, Opener, RaceWeek};

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct RaceCalendar {
    pub next_race: Option<Race>,
    /// The next 90 days: soonest first, and within a day by priority.
    pub all_races: Vec<Race>,
    /// Active while an A race is 8 to 14 days away.
    pub taper_alert: WhenActive<Taper>,
    /// Active while an A or B race is at most 7 days away.
    pub race_week: WhenActive<RaceWeek>,
}

/// A block that has its other keys only while it is active.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "WhenActive{T}")]
pub struct WhenActive<T> {
    pub active: bool,
    #[serde(flatten)]
    pub details: Option<T>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Race {
    pub name: String,
    pub date: NaiveDate,
    pub category: Priority,
    #[serde(rename = "type")]
    pub sport: String,
    pub days_until: i64,
    pub moving_time_seconds: Option<f64>,
    pub distance_meters: Option<f64>,
    pub display: DistanceDisplay,
    /// `routes.json` has a full summary of its course.
    pub has_terrain: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub route_weather_summary: Option<RouteWeatherSummary>,
    /// `HH:MM` on the athlete's clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_time: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub indoor: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Taper {
    pub event_name: String,
    pub event_date: NaiveDate,
    pub days_until: i64,
    pub message: String,
}

impl<T> From<Option<T>> for WhenActive<T> {
    fn from(details: Option<T>) -> Self {
        Self { active: details.is_some(), details }
    }
}

impl RaceCalendar {
    pub fn of(inputs: &Inputs, days: &Days, fitness: &Fitness, known: &[event::Race]) -> Self {
        let events = inputs.athlete.events_in(Window::new(inputs.today, inputs.today.plus(90)));
        let mut races: Vec<_> = events.iter().filter_map(|event| Race::of(event, inputs)).collect();
        races.sort_by_key(|race| (race.days_until, race.category));
        let first = |priority, from, to| {
            races
                .iter()
                .find(|race| race.category == priority && (from..=to).contains(&race.days_until))
        };
        let this_week = first(Priority::A, 0, 7).or(first(Priority::B, 0, 7));
        Self {
            next_race: races.first().cloned(),
            taper_alert: first(Priority::A, 8, 14).map(|race| Taper::before(race, known)).into(),
            race_week: this_week
                .map(|race| RaceWeek::before(race, inputs, days, fitness.ctl))
                .into(),
            all_races: races,
        }
    }

    /// Days until the nearest A or B race. A C race is trained through.
    pub fn days_to_goal(&self) -> Option<i64> {
        self.all_races.iter().find(|race| race.category != Priority::C).map(|race| race.days_until)
    }
}

impl Race {
    fn of(event: &Event, inputs: &Inputs) -> Option<Self> {
        let category = Priority::of(event)?;
        let distance = nonzero(event.distance)
            .map(|metres| DisplayValue::distance(metres / 1000.0, inputs.units()));
        Some(Self {
            name: event.name.as_deref().unwrap_or("Unnamed Race").to_owned(),
            date: event.date(),
            category,
            sport: event.sport.as_deref().unwrap_or("Unknown").to_owned(),
            days_until: event.date().days_since(inputs.today),
            moving_time_seconds: nonzero(event.moving_time),
            distance_meters: event.distance,
            display: DistanceDisplay { distance },
            has_terrain: inputs.details.terrain_of(event).is_some(),
            route_weather_summary: RouteWeatherSummary::of(inputs.details, inputs.units(), event),
            start_time: event.start.time_of_day().map(str::to_owned),
            indoor: event.indoor.filter(|indoor| *indoor),
        })
    }
}

impl Taper {
    fn before(race: &Race, known: &[event::Race]) -> Self {
        let days = known.iter().find(|it| it.date == race.date).map_or(13, event::Race::taper_days);
        let advice = match race.days_until - days {
            ..=0 => "Cut the volume week by week, and keep the intensity.".to_owned(),
            _ => format!("Its taper begins on {}.", race.date.plus(-days)),
        };
        Self {
            event_name: race.name.clone(),
            event_date: race.date,
            days_until: race.days_until,
            message: format!(
                "{} is {} days away. {advice} CTL should now be at or near its peak.",
                race.name, race.days_until
            ),
        }
    }
}

//! The weather where the athlete lives, which stands in for a route's.

use std::ops::RangeInclusive;

use chrono::{DateTime, NaiveDate, NaiveTime, Utc};
use feedzone_model::{Athlete, Category, DateExt, Event, Timezone, WeatherHour, Window};
use serde::{Deserialize, Serialize};

use super::limits::{Exposure, WET_FOR};
use super::{HORIZON, ceiling, floor};

/// Every hour of the coming days, so that a session can be looked up wherever it is moved to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HomeForecast {
    pub fetched_at: DateTime<Utc>,
    /// The last attempt to renew it failed.
    pub failed: bool,
    pub hours: Vec<WeatherHour>,
}

impl HomeForecast {
    /// The hours to ask for. `None` if no session of the coming days would use them.
    pub fn hours_wanted(
        athlete: &Athlete,
        timezone: &Timezone,
        now: DateTime<Utc>,
    ) -> Option<RangeInclusive<DateTime<Utc>>> {
        let days = days(timezone.date(now));
        // A late session on the last day runs into the next.
        let end = timezone.instant(days.last.plus(1).and_time(NaiveTime::MIN)) + WET_FOR;
        (athlete.events_in(days).iter().any(|event| is_near_home(athlete, event, days.first)))
            .then(|| floor(now - WET_FOR, 60)..=ceiling(end, 60))
    }
}

fn days(today: NaiveDate) -> Window {
    Window::new(today, today.plus(HORIZON.num_days()))
}

/// An outdoor workout of the coming days that is still to be done. Races and holidays are elsewhere.
pub(super) fn is_near_home(athlete: &Athlete, event: &Event, today: NaiveDate) -> bool {
    event.category == Some(Category::Workout)
        && Exposure::of(event).is_some()
        && days(today).contains(event.date())
        && !athlete.has_done(event, today)
        && !entries_over(athlete, event.date()).any(is_holiday)
}

/// Those that began earlier too.
pub(super) fn entries_over(athlete: &Athlete, date: NaiveDate) -> impl Iterator<Item = &Event> {
    athlete.events().iter().filter(move |event| event.date() <= date && date <= event.last_day())
}

pub(super) fn is_holiday(event: &Event) -> bool {
    matches!(&event.category, Some(Category::Other(kind)) if kind == "HOLIDAY")
}

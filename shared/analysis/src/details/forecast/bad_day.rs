//! A day whose weather spoils a workout, and the ways out.

use chrono::{NaiveDate, NaiveTime};
use feedzone_model::{DateExt, Event, Family, Window};

use super::given_start;
use super::home::{entries_over, is_holiday};
use super::limits::{Exposure, Hazard};
use super::session::{Forecasts, SessionWeather, hour};

/// Days from the bad one to those that it may be swapped with, the better first.
const SWAPS: [i64; 4] = [1, -1, 2, 3];
/// From then on, a session whose time has passed is not done today any more.
const TOO_LATE: NaiveTime = hour(20);
/// The most millimetres an hour, and the highest chance in percent, of a day that is called dry.
const DRY: (f64, f64) = (0.2, 40.0);

#[derive(Clone, Debug, PartialEq)]
pub struct BadDay<'a> {
    pub session: &'a Event,
    /// The gravest first, and never empty.
    pub hazards: Vec<Hazard>,
    pub swap: Option<BetterDay>,
    pub can_go_indoors: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BetterDay {
    pub date: NaiveDate,
    pub is_dry: bool,
}

impl<'a> Forecasts<'a> {
    /// The first of today and tomorrow. A race cannot be moved, and the ill do not train at all.
    pub fn bad_day(
        &self,
        is_ill: impl Fn(NaiveDate) -> bool,
        is_day_off: impl Fn(NaiveDate) -> bool,
    ) -> Option<BadDay<'a>> {
        let has_a_machine = |event: &Event| matches!(event.family(), Family::Cycling | Family::Run);
        let days = [self.today(), self.today().plus(1)];
        days.into_iter().filter(|date| !is_ill(*date)).find_map(|date| {
            let (session, hazards) = (self.open_on(date))
                .filter(|event| !event.is_race() && !self.is_too_late(event))
                .map(|event| (event, self.hazards(event)))
                .filter(|(_, hazards)| !hazards.is_empty())
                .min_by_key(|(event, hazards)| {
                    (!hazards.iter().any(|it| it.is_dangerous()), !has_a_machine(event))
                })?;
            let others = SWAPS.map(|days| date.plus(days)).into_iter();
            let swap = (others
                .filter(|other| *other >= self.today() && !is_ill(*other) && !is_day_off(*other)))
            .filter_map(|other| self.better_day(date, other))
            .min_by_key(|day| !day.is_dry);
            Some(BadDay { session, hazards, swap, can_go_indoors: has_a_machine(session) })
        })
    }

    fn open_on(&self, date: NaiveDate) -> impl Iterator<Item = &'a Event> + use<'a> {
        let (athlete, today) = (self.athlete, self.today());
        let events = athlete.events_in(Window::new(date, date)).iter();
        events.filter(move |event| event.is_training() && !athlete.has_done(event, today))
    }

    fn is_too_late(&self, event: &Event) -> bool {
        let clock = self.timezone.wall_clock(self.now);
        event.date() == clock.date()
            && clock.time() >= TOO_LATE
            && given_start(event).is_none_or(|start| start < clock.time())
    }

    /// A swap exchanges whole days, so each must suit all that the other holds.
    fn better_day(&self, bad: NaiveDate, other: NaiveDate) -> Option<BetterDay> {
        let has_race = |date| self.open_on(date).any(Event::is_race);
        let is_taken = |event: &Event| {
            event.is_race()
                || event.is_health()
                || is_holiday(event)
                || (event.is_training() && self.athlete.has_done(event, self.today()))
        };
        let is_free = !has_race(bad)
            && !has_race(other.plus(1))
            && !entries_over(self.athlete, other).any(is_taken)
            && self.athlete.activities_in(Window::new(other, other)).is_empty()
            && self.open_on(other).all(|event| Exposure::of(event).is_none());
        let mut is_dry = is_free.then_some(true)?;
        for event in self.open_on(bad).filter(|event| Exposure::of(event).is_some()) {
            let weather = self.at_home(event, other).filter(|weather| {
                !weather.has_gaps
                    && weather.hazards(event).is_empty()
                    && self.has_time(event, other, weather)
            })?;
            let is_within = |range: Option<[f64; 2]>, most| range.is_some_and(|it| it[1] <= most);
            is_dry &= is_within(weather.conditions.hourly_precipitation_range_mm, DRY.0)
                && is_within(weather.conditions.precipitation_probability_range_pct, DRY.1);
        }
        Some(BetterDay { date: other, is_dry })
    }

    /// Its time on that day has not passed, and no appointment takes it.
    fn has_time(&self, event: &Event, date: NaiveDate, weather: &SessionWeather) -> bool {
        let start = self.timezone.wall_clock(weather.start);
        let end = weather.until.unwrap_or(weather.start + self.length(event));
        let (end, mut busy) = (self.timezone.wall_clock(end), self.athlete.busy.iter());
        match given_start(event) {
            Some(time) => {
                self.timezone.instant(date.and_time(time)) >= self.now
                    && !busy.any(|busy| busy.start < end && start < busy.end)
            }
            None => {
                (date > self.today() || weather.until.is_some())
                    && !busy.any(|busy| busy.start <= start && end <= busy.end)
            }
        }
    }
}

//! The athlete's training day by day, worked out once for every metric that rests on it.

use chrono::NaiveDate;
use feedzone_model::{Activity, DateExt, Family, Wellness, Window};

use crate::Inputs;
use crate::numbers::total;
use crate::training::zones::{TimeInZones, ZoneBasis};

/// How far back the history reaches.
const THREE_YEARS: i64 = 1095;

/// Every date from the start of the month three years ago to today, oldest first.
pub struct Days<'a> {
    days: Vec<Day<'a>>,
    /// The date of the oldest activity of the last three years.
    pub first_training_day: Option<NaiveDate>,
}

pub struct Day<'a> {
    pub date: NaiveDate,
    /// Newest first.
    pub activities: &'a [Activity],
    pub wellness: Option<&'a Wellness>,
    /// With the hidden load.
    pub load: f64,
    /// The load of hidden activities, which belongs to no sport.
    pub hidden_load: f64,
    pub zones: TimeInZones,
}

/// Consecutive days, oldest first.
#[derive(Clone, Copy)]
pub struct Span<'a>(pub &'a [Day<'a>]);

impl<'a> Days<'a> {
    pub fn of(inputs: &Inputs<'a>) -> Self {
        let oldest = inputs.today.plus(-THREE_YEARS);
        let dates = Window::new(oldest.start_of_month(), inputs.today);
        let activities = inputs.athlete.activities_in(Window::new(oldest, inputs.today));
        Self {
            days: Day::all(dates, inputs),
            first_training_day: activities.last().map(Activity::date),
        }
    }

    pub fn all(&self) -> Span<'_> {
        Span(&self.days)
    }

    /// It can lie up to a month before `first_training_day`.
    pub fn first_active_day(&self) -> Option<NaiveDate> {
        self.days.iter().find(|day| !day.activities.is_empty()).map(|day| day.date)
    }

    /// The window, cut off at today.
    pub fn within(&self, window: Window) -> Span<'_> {
        Span(window.part_of(&self.days, |day| day.date))
    }
}

impl<'a> Day<'a> {
    /// Oldest first.
    pub fn all(dates: Window, inputs: &Inputs<'a>) -> Vec<Self> {
        let days = inputs.athlete.days_in(dates);
        days.map(|(date, activities, wellness)| Self::of(date, activities, wellness, inputs))
            .collect()
    }

    fn of(
        date: NaiveDate,
        activities: &'a [Activity],
        wellness: Option<&'a Wellness>,
        inputs: &Inputs,
    ) -> Self {
        let visible = total(activities.iter().map(|activity| activity.load));
        let hidden_load = hidden_load(date, activities, inputs);
        let zones = activities.iter().map(|each| TimeInZones::of(each, inputs.options)).sum();
        Self { date, activities, wellness, load: visible + hidden_load, hidden_load, zones }
    }
}

/// The load of those of the date's activities that are hidden.
pub(crate) fn hidden_load(date: NaiveDate, activities: &[Activity], inputs: &Inputs) -> f64 {
    let record = activities.iter().any(Activity::is_stub).then(|| inputs.athlete.wellness_on(date));
    let Some(counted) = record.flatten().and_then(|record| record.atl_load) else { return 0.0 };
    // Today's figure also counts what is only planned.
    let spare = inputs.spare_today().and_then(|event| event.load).unwrap_or_default();
    let planned = if date == inputs.today { open_load(date, inputs) + spare } else { 0.0 };
    (counted - total(activities.iter().map(|activity| activity.load)) - planned).max(0.0)
}

impl<'a> Span<'a> {
    pub fn loads(self) -> Vec<f64> {
        self.0.iter().map(|day| day.load).collect()
    }

    pub fn load(self) -> f64 {
        total(self.0.iter().map(|day| Some(day.load)))
    }

    /// Each day's load in one sport family.
    pub fn loads_of(self, family: Family) -> Vec<f64> {
        let load = |day: &Day| {
            let loaded = day.activities.iter().filter_map(loaded_sport);
            total(loaded.map(|(sport, load)| (sport == family).then_some(load)))
        };
        self.0.iter().map(load).collect()
    }

    /// Oldest day first, and within a day newest first.
    pub fn activities(self) -> impl Iterator<Item = &'a Activity> {
        self.0.iter().flat_map(|day| day.activities)
    }

    pub fn moving_time(self) -> f64 {
        total(self.activities().map(|activity| activity.moving_time))
    }

    /// One reading of each wellness record that has it.
    pub fn readings(
        self,
        read: fn(&Wellness) -> Option<f64>,
    ) -> impl DoubleEndedIterator<Item = f64> {
        self.0.iter().filter_map(move |day| read(day.wellness?))
    }

    pub fn zones(self) -> TimeInZones {
        self.0.iter().map(|day| day.zones).sum()
    }

    /// What each hard day was judged by.
    pub fn hard_days(self) -> impl Iterator<Item = ZoneBasis> {
        let zones = self.0.iter().map(|day| day.zones);
        zones.filter(|zones| zones.is_hard() == Some(true)).filter_map(TimeInZones::basis)
    }
}

/// The family and load of an activity that has any load.
pub fn loaded_sport(activity: &Activity) -> Option<(Family, f64)> {
    activity.load.filter(|load| *load > 0.0).map(|load| (activity.family(), load))
}

/// The load of the date's workouts and races that are still to be done.
pub fn open_load(date: NaiveDate, inputs: &Inputs) -> f64 {
    total(inputs.open_sessions(Window::new(date, date)).map(|event| event.load))
}

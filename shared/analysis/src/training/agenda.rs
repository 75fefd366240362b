//! What was done, missed and is still to do, by day and by week.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use feedzone_model::{Activity, DateExt, Event, Family, Window};

use crate::Inputs;
use crate::training::days::hidden_load;

/// How many finished weeks make the usual week.
const USUAL_WEEKS: i64 = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct AgendaDay<'a> {
    pub date: NaiveDate,
    /// In the order in which they were done, each with the workout or race that it fulfils.
    pub done: Vec<(&'a Activity, Option<&'a Event>)>,
    /// The day's workouts and races.
    pub planned: Vec<(&'a Event, Progress)>,
    /// The load of hidden activities.
    pub hidden_load: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Done,
    ToDo,
    Missed,
}

/// A sum is `None` if nothing in it has the number.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    pub count: usize,
    pub seconds: Option<f64>,
    pub load: Option<f64>,
    /// How many of the sessions add nothing to `load`, because they have none.
    pub without_load: usize,
    /// How many of them are hidden. Their load is known, but not their time or sport.
    pub hidden: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    /// The activities, planned or not.
    pub done: Totals,
    /// Every workout and race on the calendar, of which some are `missed` and some are `left`.
    pub planned: Totals,
    pub missed: Totals,
    pub left: Totals,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Period {
    pub dates: Window,
    /// With the hidden activities, which belong to no sport.
    pub all: Tally,
    pub sports: BTreeMap<Family, Tally>,
    pub days_trained: usize,
}

/// The mean of the last finished weeks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UsualWeek {
    pub dates: Window,
    pub seconds: f64,
    pub days: f64,
}

impl<'a> AgendaDay<'a> {
    /// Oldest first.
    pub fn all(inputs: &Inputs<'a>, dates: Window) -> Vec<Self> {
        dates.dates().map(|date| Self::on(inputs, date)).collect()
    }

    pub fn on(inputs: &Inputs<'a>, date: NaiveDate) -> Self {
        let (athlete, window) = (inputs.athlete, Window::new(date, date));
        let activities = if date <= inputs.today { athlete.activities_in(window) } else { &[] };
        let mut done: Vec<_> =
            activities.iter().rev().map(|each| (each, athlete.plan_of(each))).collect();
        let mut progress = |event: &'a Event| {
            if inputs.is_done(event) || done.iter().any(|(_, plan)| *plan == Some(event)) {
                return Progress::Done;
            }
            if date >= inputs.today {
                return Progress::ToDo;
            }
            // The service seldom pairs a race with its recording.
            let unpaired = done.iter_mut().filter(|(activity, plan)| {
                let is_its_sport = [activity.family(), Family::Other].contains(&event.family());
                event.is_race() && plan.is_none() && is_its_sport
            });
            match unpaired.max_by_key(|(activity, _)| activity.moving_time.map(|time| time as u64))
            {
                Some((_, plan)) => {
                    *plan = Some(event);
                    Progress::Done
                }
                None => Progress::Missed,
            }
        };
        let sessions = athlete.events_in(window).iter().filter(|event| event.is_training());
        let planned = sessions.map(|event| (event, progress(event))).collect();
        Self { date, done, planned, hidden_load: hidden_load(date, activities, inputs) }
    }

    /// The workouts that the day's hidden activities are taken to be, since hiding can undo the
    /// pairing: one each, of those that no activity claims. The ones marked done come first.
    pub fn presumed(&self) -> impl Iterator<Item = (&'a Event, Progress)> {
        let unpaired = self.done.iter().filter(|(done, plan)| done.is_stub() && plan.is_none());
        let marked = |progress| self.with(progress).map(move |event| (event, progress));
        let is_free = |event| self.done.iter().all(|(_, plan)| *plan != Some(event));
        let past = marked(Progress::Done).chain(marked(Progress::Missed));
        past.filter(move |(event, _)| is_free(*event)).take(unpaired.count())
    }

    pub fn with(&self, wanted: Progress) -> impl Iterator<Item = &'a Event> {
        self.planned
            .iter()
            .filter(move |(_, progress)| *progress == wanted)
            .map(|(event, _)| *event)
    }
}

impl Totals {
    fn add(&mut self, seconds: Option<f64>, load: Option<f64>) {
        self.count += 1;
        self.without_load += usize::from(load.is_none());
        self.seconds = plus(self.seconds, seconds);
        self.load = plus(self.load, load);
    }

    /// `of_its_day` is the hidden load, which is counted once for the whole day.
    fn add_hidden(&mut self, load: Option<f64>, of_its_day: f64) {
        self.hidden += 1;
        self.add(None, load.or((of_its_day > 0.0).then_some(0.0)));
    }
}

fn plus(sum: Option<f64>, value: Option<f64>) -> Option<f64> {
    value.map_or(sum, |value| Some(sum.unwrap_or_default() + value))
}

impl Tally {
    fn add_planned(&mut self, event: &Event, progress: Progress) {
        self.planned.add(event.moving_time, event.load);
        match progress {
            Progress::Done => {}
            Progress::ToDo => self.left.add(event.moving_time, event.load),
            Progress::Missed => self.missed.add(event.moving_time, event.load),
        }
    }
}

impl Period {
    /// The training week that is so many weeks after this one.
    pub fn week(inputs: &Inputs, offset: i64) -> Self {
        let first = inputs.training_week().first.plus(offset.saturating_mul(7));
        Self::of(inputs, Window::new(first, first.plus(6)))
    }

    pub fn of(inputs: &Inputs, dates: Window) -> Self {
        Self::of_days(dates, &AgendaDay::all(inputs, dates))
    }

    pub(crate) fn of_days(dates: Window, days: &[AgendaDay]) -> Self {
        let mut period =
            Self { dates, all: Tally::default(), sports: BTreeMap::new(), days_trained: 0 };
        for day in days {
            period.days_trained += usize::from(!day.done.is_empty());
            period.all.done.load =
                plus(period.all.done.load, Some(day.hidden_load).filter(|load| *load > 0.0));
            for (activity, _) in &day.done {
                if activity.is_stub() {
                    period.all.done.add_hidden(activity.load, day.hidden_load);
                } else {
                    period.all.done.add(activity.moving_time, activity.load);
                    period
                        .sports
                        .entry(activity.family())
                        .or_default()
                        .done
                        .add(activity.moving_time, activity.load);
                }
            }
            for &(event, progress) in &day.planned {
                period.all.add_planned(event, progress);
                period.sports.entry(event.family()).or_default().add_planned(event, progress);
            }
        }
        period
    }
}

impl UsualWeek {
    /// `None` for an athlete who began later than those weeks, or whose time in them is not known.
    pub fn of(inputs: &Inputs) -> Option<Self> {
        let dates = Window::ending(inputs.training_week().first.plus(-1), USUAL_WEEKS * 7);
        inputs.athlete.activities().last().filter(|first| first.date() < dates.first.plus(7))?;
        let (period, weeks) = (Period::of(inputs, dates), USUAL_WEEKS as f64);
        Some(Self {
            dates,
            seconds: period.all.done.seconds.filter(|_| period.all.done.hidden == 0)? / weeks,
            days: period.days_trained as f64 / weeks,
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::Case;

    #[test]
    fn each_session_is_done_missed_or_left() {
        let planned = |seconds: u32| json!({"moving_time": seconds, "load": 50});
        let case = Case::new()
            .event(-3, planned(3600))
            .event(-2, planned(1800))
            .event(-1, json!({"category": "RACE_C", "sport": "Run"}))
            .event(0, planned(600))
            .event(4, planned(7200))
            .activity(-3, json!({"paired_event_id": 1, "moving_time": 3500, "load": 48}))
            .activity(-1, json!({"sport": "Run", "moving_time": 1200}));
        let week = case.run(|inputs| Period::week(inputs, 0));
        let totals = |count, seconds, load, without_load| Totals {
            count,
            seconds: Some(seconds),
            load,
            without_load,
            hidden: 0,
        };
        assert_eq!(week.all.done, totals(2, 4700.0, Some(48.0), 1));
        assert_eq!(week.all.planned, totals(4, 6000.0, Some(150.0), 1));
        assert_eq!(week.all.missed, totals(1, 1800.0, Some(50.0), 0));
        assert_eq!(week.all.left, totals(1, 600.0, Some(50.0), 0));
        assert_eq!(week.sports[&Family::Run].done, totals(1, 1200.0, None, 1));
    }
}

//! All that the coach knows of an athlete on one day.

use chrono::{Datelike, NaiveDate, NaiveTime, TimeDelta};
use feedzone_analysis::body::health;
use feedzone_analysis::season::stage::{self, Race, Stage};
use feedzone_analysis::training::agenda::{AgendaDay, Period, Progress};
use feedzone_analysis::training::projection::Levels;
use feedzone_analysis::{Assessment, Inputs, assess};
use feedzone_model::{Activity, Category, DateExt, Event, Window};

use crate::calendar::{Place, Seal};
use crate::log::{Entry, Log, Trouble};
use crate::preferences::{Equipment, Preferences, Sport};
use crate::session::{self, Session};

/// For an athlete who has named no hours and has no history.
const FIRST_HOURS: f64 = 4.0;
/// A usual week beyond this is a fault in the records.
const MOST_HOURS: f64 = 35.0;
/// How far back the athlete's habits are read.
const HABIT_DAYS: i64 = 42;
/// No day has more room than this.
const WHOLE_DAY: u32 = 480;
/// Between appointments, training fits into these hours, less some minutes for changing.
const WAKING_HOURS: [i64; 2] = [6, 21];
const CHANGING: u32 = 30;
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub inputs: &'a Inputs<'a>,
    pub assessment: &'a Assessment,
    pub preferences: &'a Preferences,
    pub log: &'a Log,
}

impl<'a> Situation<'a> {
    pub fn today(&self) -> NaiveDate {
        self.inputs.today
    }

    /// Calls `think` with the situation as it is once the log has these entries.
    pub fn after<T>(&self, entries: &[Entry], think: impl FnOnce(&Situation) -> T) -> T {
        if entries.is_empty() {
            return think(self);
        }
        let log = &self.log.clone().with(entries);
        let self_report = &log.self_report(self.today());
        let planning = &log.planning(self.preferences, self.today());
        let inputs = &Inputs { self_report, planning, ..*self.inputs };
        think(&Situation {
            inputs,
            assessment: &assess(inputs),
            preferences: self.preferences,
            log,
        })
    }

    pub fn stage(&self, date: NaiveDate) -> Stage {
        self.assessment.season.stage(self.inputs, date)
    }

    /// The stage by which the week that holds the date is named.
    pub fn stage_of_week(&self, date: NaiveDate) -> Stage {
        self.assessment.season.stage_of_week(self.inputs, self.week_of(date))
    }

    pub(crate) fn races(&self, days: Window) -> Vec<Race> {
        stage::races(self.inputs, days)
    }

    pub fn week_of(&self, date: NaiveDate) -> Window {
        let first = date.start_of_week(self.inputs.options.week_start);
        Window::new(first, first.plus(6))
    }

    /// The hours of a full week, in minutes: as set, or else the mean of the last four weeks.
    ///
    /// A week that the coach made light on purpose counts as the full week it was a share of, or
    /// each easy week would lower the next block.
    pub fn weekly_minutes(&self) -> u32 {
        let hours = self.preferences.weekly_hours.or_else(|| self.usual_hours());
        (hours.unwrap_or(FIRST_HOURS).min(MOST_HOURS) * 12.0).round() as u32 * 5
    }

    /// Those that the week from this day was planned for, or else a full week's.
    pub(crate) fn minutes_of_week(&self, start: NaiveDate) -> u32 {
        let asked = self.log.weeks.get(&start).and_then(|week| week.hours);
        asked.map_or_else(|| self.weekly_minutes(), |hours| (hours * 60.0) as u32)
    }

    /// There is neither a setting nor a history.
    pub(crate) fn guesses_hours(&self) -> bool {
        self.preferences.weekly_hours.or_else(|| self.usual_hours()).is_none()
    }

    pub(crate) fn usual_hours(&self) -> Option<f64> {
        let began = self.inputs.athlete.activities().last()?.date();
        let weeks = (-4..0).map(|offset| Period::week(self.inputs, offset));
        let hours: Vec<f64> = (weeks.filter(|week| week.dates.last >= began && week.hidden == 0))
            .filter_map(|week| {
                let share = self.log.weeks.get(&week.dates.first).map_or(1.0, |plan| plan.share);
                (share >= 0.5).then(|| week.all.done.seconds.unwrap_or_default() / 3600.0 / share)
            })
            .collect();
        Some(hours.iter().sum::<f64>() / hours.len() as f64).filter(|hours| *hours >= 1.0)
    }

    fn recent(&self, sport: Sport) -> impl Iterator<Item = &'a Activity> {
        let recent = self.inputs.athlete.activities_in(self.inputs.last(HABIT_DAYS)).iter();
        recent.filter(move |activity| Sport::of(activity.family()) == Some(sport))
    }

    /// The endurance sports, the main one first: as set, or else those done about weekly.
    pub fn sports(&self) -> Vec<Sport> {
        let mut sports = self.preferences.sports.clone();
        sports.retain(|sport| *sport != Sport::Gym);
        if sports.is_empty() {
            let time = |sport: &Sport| {
                self.recent(*sport).filter_map(|done| done.moving_time).sum::<f64>() as u64
            };
            sports = Sport::ENDURANCE.to_vec();
            sports.sort_by_key(|sport| std::cmp::Reverse(time(sport)));
            let main = sports[0];
            sports.retain(|sport| *sport == main || self.recent(*sport).count() >= 5);
        }
        sports
    }

    pub(crate) fn does_gym(&self) -> bool {
        match self.preferences.sports[..] {
            [] => self.recent(Sport::Gym).count() >= 4,
            ref listed => listed.contains(&Sport::Gym),
        }
    }

    /// Where such sessions were mostly done, as far as the equipment allows.
    pub(crate) fn is_indoors(&self, sport: Sport, is_long: bool) -> bool {
        let machine = match sport {
            Sport::Bike => Equipment::Trainer,
            Sport::Run => Equipment::Treadmill,
            Sport::Swim | Sport::Gym => return false,
        };
        let alike = self.recent(sport).filter(|done| (done.moving_time > Some(7200.0)) == is_long);
        let (inside, outside): (Vec<&Activity>, Vec<_>) = alike.partition(|done| done.is_indoor());
        match self.preferences.has(machine) {
            Some(false) => false,
            Some(true) if sport == Sport::Bike && !is_long => inside.len() >= outside.len(),
            _ => inside.len() > outside.len(),
        }
    }

    pub(crate) fn longest_minutes(&self, sport: Sport) -> u32 {
        let seconds = self.recent(sport).filter_map(|done| done.moving_time).fold(0.0, f64::max);
        ((seconds / 60.0) as u32).min(WHOLE_DAY)
    }

    /// The most minutes of training that the date has room for.
    pub fn room(&self, date: NaiveDate) -> u32 {
        let is_away = matches!(self.log.trouble(date), Some(Trouble::Away));
        if is_away || self.preferences.is_blacked_out(date) || self.is_ill(date) {
            return 0;
        }
        let set = self.preferences.minutes[date.weekday().num_days_from_monday() as usize];
        set.unwrap_or(WHOLE_DAY).min(self.longest_gap(date).saturating_sub(CHANGING) / 5 * 5)
    }

    /// The minutes of the longest part of the waking day that no appointment takes.
    fn longest_gap(&self, date: NaiveDate) -> u32 {
        let [wakes, rests] =
            WAKING_HOURS.map(|hour| date.and_time(NaiveTime::MIN) + TimeDelta::hours(hour));
        let busy =
            self.inputs.athlete.busy.iter().filter(|time| time.end > wakes && time.start < rests);
        let starts = busy.clone().map(|time| time.start).chain([rests]);
        let ends = [wakes].into_iter().chain(busy.map(|time| time.end));
        ends.zip(starts)
            .map(|(free, taken)| (taken - free).num_minutes().max(0) as u32)
            .max()
            .unwrap_or_default()
    }

    pub fn is_ill(&self, date: NaiveDate) -> bool {
        health::is_unwell(self.inputs, date)
    }

    /// Sore, or just back from an illness.
    pub(crate) fn must_be_easy(&self, date: NaiveDate) -> bool {
        health::is_returning(self.inputs, date) || self.inputs.self_report.sore.contains(&date)
    }

    /// What was done on these days, and what is still planned. A missed workout is neither.
    pub(crate) fn sessions(&self, days: Window) -> Vec<Session> {
        let of_day = |date| {
            let day = AgendaDay::on(self.inputs, date);
            let done =
                day.done.iter().map(|(done, plan)| Session::of_activity(self.inputs, done, *plan));
            let open = day.with(Progress::ToDo);
            let open = open.map(|event| Session::of_event(&self.inputs.athlete.profile, event));
            done.chain(open).collect::<Vec<_>>()
        };
        days.dates().flat_map(of_day).collect()
    }

    /// The workouts of these days that are not done, spare options too.
    pub(crate) fn open_workouts(&self, days: Window) -> impl Iterator<Item = &'a Event> {
        let inputs = self.inputs;
        let events = inputs.athlete.events_in(days).iter();
        events.filter(|event| event.category == Some(Category::Workout) && !inputs.is_done(event))
    }

    /// Those of them that the coach may change.
    pub(crate) fn own_workouts(&self, days: Window) -> impl Iterator<Item = &'a Event> {
        self.open_workouts(days).filter(|event| Seal::of(event).is_some())
    }

    /// The week from this day was planned, and the plan has not been undone or deleted since.
    pub fn plan_stands(&self, start: NaiveDate) -> bool {
        let events = self.inputs.athlete.events_in(self.week_of(start));
        self.log.plans.get(&start).is_some_and(|plan| {
            !plan.sessions.iter().any(Session::is_new)
                || events.iter().any(|event| Place::Plan.holds(event))
        })
    }

    pub fn has_trained_today(&self) -> bool {
        let today = self.inputs.athlete.activities_in(self.inputs.last(1));
        today.iter().any(|done| done.is_stub() || Sport::of(done.family()).is_some())
    }

    /// At the end of `last`, if `sessions` are all the training from today on. `None` if
    /// yesterday's are not known.
    pub(crate) fn levels_after(&self, sessions: &[Session], last: NaiveDate) -> Option<Levels> {
        let load = |date| session::load(sessions.iter().filter(|session| session.date == date));
        let loads = Window::new(self.today(), last).dates().map(load);
        Some(Levels::yesterday(self.inputs)?.after_days(loads))
    }
}

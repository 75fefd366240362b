//! All that the coach knows of an athlete on one day.

use std::collections::BTreeSet;

use chrono::{Datelike, NaiveDate, NaiveTime, TimeDelta};
use feedzone_analysis::body::health;
use feedzone_analysis::inputs::Planning;
use feedzone_analysis::season::event::Race;
use feedzone_analysis::season::races::Priority;
use feedzone_analysis::season::stage::Stage;
use feedzone_analysis::training::agenda::{AgendaDay, Progress};
use feedzone_analysis::training::projection::Levels;
use feedzone_analysis::{Assessment, Inputs, assess};
use feedzone_model::{Activity, Category, DateExt, Event, Family, Window};

use crate::calendar::{Place, Seal};
use crate::log::{Entry, Log, Trouble};
use crate::preferences::{Equipment, Preferences, Sport};
use crate::session::{self, Session, Source};

/// For activities of which only the load is known. It errs toward fewer hours.
const LOAD_AN_HOUR: f64 = 65.0;
/// How far back the athlete's habits are read.
const HABIT_DAYS: i64 = 42;
/// For so long a hidden activity leaves the history in doubt.
pub(crate) const HIDDEN_DAYS: i64 = 14;
/// No day has more room than this.
const WHOLE_DAY: u32 = 480;
/// Between appointments, training fits into these hours, less some minutes for changing.
const WAKING_HOURS: [i64; 2] = [6, 21];
const CHANGING: u32 = 30;
pub(crate) const SORE_LEGS: &str = "is not for sore legs";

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
        let predictions = self.inputs.planning.predictions.clone();
        let planning = &Planning { predictions, ..log.planning(self.preferences, self.today()) };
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

    pub(crate) fn races(&self, days: Window) -> impl DoubleEndedIterator<Item = Race> + Clone {
        self.assessment.season.races(days)
    }

    pub fn main_race(&self, date: NaiveDate) -> Option<Race> {
        self.assessment.season.main_race(date)
    }

    /// One of the days off after a race.
    pub fn rests_from_race(&self, date: NaiveDate) -> bool {
        self.races(Window::ending(date.plus(-1), 7))
            .any(|race| date.days_since(race.date) <= race.days_off())
    }

    pub fn week_of(&self, date: NaiveDate) -> Window {
        let first = date.start_of_week(self.inputs.options.week_start);
        Window::new(first, first.plus(6))
    }

    /// The hours that the week from this day was planned for, if any were asked for.
    pub(crate) fn hours_asked(&self, start: NaiveDate) -> Option<f64> {
        self.log.weeks.get(&start)?.hours
    }

    /// The mean of the last four weeks with training. A week that the coach made light on purpose
    /// counts as the full week it was a share of, or each easy week would lower the next block.
    pub(crate) fn usual_hours(&self) -> Option<f64> {
        let this_week = self.week_of(self.today()).first;
        let hours = (1..=12).filter_map(|ago| {
            let week = self.week_of(this_week.plus(-7 * ago));
            let done = self.inputs.athlete.activities_in(week);
            let share = self.log.weeks.get(&week.first).map_or(1.0, |plan| plan.share);
            let training = done.iter().filter(|done| done.family() != Family::Walk);
            let hidden = week
                .dates()
                .filter(|date| done.iter().any(|it| it.is_stub() && it.date() == *date));
            let hidden: f64 =
                hidden.map(|date| hidden_seconds(&AgendaDay::on(self.inputs, date))).sum();
            let seconds = training.filter_map(|done| done.moving_time).sum::<f64>() + hidden;
            let has_race = self.races(week).any(|race| race.priority != Priority::C);
            let counts = seconds > 0.0 && share >= 0.5 && !has_race;
            counts.then_some(seconds / 3600.0 / share)
        });
        let hours: Vec<f64> = hours.take(4).collect();
        (!hours.is_empty()).then(|| hours.iter().sum::<f64>() / hours.len() as f64)
    }

    pub(crate) fn recent(&self, sport: Sport) -> impl Iterator<Item = &'a Activity> {
        let recent = self.inputs.athlete.activities_in(self.inputs.last(HABIT_DAYS)).iter();
        recent.filter(move |activity| Sport::of(activity.family()) == Some(sport))
    }

    /// Whether an activity of the last two weeks is hidden.
    pub(crate) fn has_hidden(&self) -> bool {
        self.inputs
            .athlete
            .activities_in(self.inputs.last(HIDDEN_DAYS))
            .iter()
            .any(Activity::is_stub)
    }

    /// The seconds of each of the sport's usual sessions. Where activities are hidden, the calendar
    /// stands in: with the workouts of their days, and with those to come.
    pub(crate) fn habit(&self, sport: Sport) -> Vec<f64> {
        let mut seconds: Vec<_> = self.recent(sport).map(|done| done.moving_time).collect();
        if self.has_hidden() {
            let mut planned: Vec<&Event> = self.coming_workouts().collect();
            for day in self.inputs.last(HABIT_DAYS).dates().map(|it| AgendaDay::on(self.inputs, it))
            {
                planned.extend(day.done.iter().filter(|it| it.0.is_stub()).filter_map(|it| it.1));
                planned.extend(day.presumed().map(|(event, _)| event));
            }
            planned.retain(|event| Sport::of(event.family()) == Some(sport));
            seconds.extend(planned.iter().map(|event| event.moving_time));
        }
        seconds.into_iter().map(Option::unwrap_or_default).collect()
    }

    /// Without the spare options.
    pub(crate) fn coming_workouts(&self) -> impl Iterator<Item = &'a Event> {
        let days = Window::new(self.today(), self.today().plus(HABIT_DAYS));
        self.open_workouts(days).filter(|event| !event.is_alternative())
    }

    /// The sports that are set, or else those done about weekly, the main one first.
    pub(crate) fn own_sports(&self) -> Vec<Sport> {
        if self.preferences.sports.iter().any(|sport| *sport != Sport::Gym) {
            return self
                .preferences
                .sports
                .iter()
                .copied()
                .filter(|it| *it != Sport::Gym)
                .collect();
        }
        let mut habits = Sport::ENDURANCE.map(|sport| {
            let seconds = self.habit(sport);
            (sport, seconds.iter().sum::<f64>() as u64, seconds.len())
        });
        habits.sort_by_key(|(_, time, _)| std::cmp::Reverse(*time));
        let main = habits[0].0;
        let is_kept = |(sport, time, count)| (sport == main && time > 0) || count >= 5;
        habits.into_iter().filter(|habit| is_kept(*habit)).map(|(sport, ..)| sport).collect()
    }

    pub fn sports(&self) -> Vec<Sport> {
        self.sports_on(self.today())
    }

    /// The endurance sports, the main one first: the race's, then those that are set or done about weekly.
    pub(crate) fn sports_on(&self, date: NaiveDate) -> Vec<Sport> {
        let race = self.main_race(date).or_else(|| {
            self.races(Window::ending(date, 35)).rfind(|it| it.priority == Priority::A)
        });
        let of_race = race.iter().flat_map(Race::families).filter_map(Sport::of);
        let with_days = self.preferences.days.iter().filter(|(_, days)| !days.is_empty());
        let mut sports = Vec::new();
        for sport in of_race.chain(self.own_sports()).chain(with_days.map(|(sport, _)| *sport)) {
            sports.extend((sport != Sport::Gym && !sports.contains(&sport)).then_some(sport));
        }
        if sports.is_empty() { vec![Sport::Bike] } else { sports }
    }

    /// Whether an injury rules the sport out. Unless the athlete has named one, it is running, or the main sport.
    pub(crate) fn is_hurt(&self, sport: Sport, date: NaiveDate) -> bool {
        let is_assumed = || {
            !Sport::ENDURANCE.iter().any(|it| self.preferences.avoids(*it, date))
                && (matches!(sport, Sport::Run | Sport::Gym) || self.sports_on(date) == [sport])
        };
        let parts = self.log.day(date).map(|day| &day.hurts).filter(|parts| !parts.is_empty());
        let rules_out = |named: &BTreeSet<Sport>| {
            if named.is_empty() { is_assumed() } else { named.contains(&sport) }
        };
        self.preferences.avoids(sport, date)
            || (self.inputs.self_report.injured.contains(&date)
                && parts.map_or_else(is_assumed, |parts| parts.values().any(rules_out)))
    }

    /// Whether an injury, as long as it is marked, rules out a sport of the race on its day.
    pub fn is_hurt_for(&self, race: &Race) -> bool {
        race.families()
            .into_iter()
            .filter_map(Sport::of)
            .any(|sport| self.is_hurt(sport, race.date))
    }

    /// The open workouts, from today on, in a sport that an injury rules out.
    pub fn hurting_workouts(&self) -> impl Iterator<Item = &'a Event> {
        let days = self.inputs.self_report.injured.range(self.today()..);
        let open = days.flat_map(|date| self.open_workouts(Window::new(*date, *date)));
        open.filter(|it| Sport::of(it.family()).is_some_and(|sport| self.is_hurt(sport, it.date())))
    }

    /// The sport that stands in while an injury rules out all of these.
    pub(crate) fn stand_in(&self, sports: &[Sport], date: NaiveDate) -> Option<Sport> {
        let others = [Sport::Bike, Sport::Swim].into_iter();
        let mut others = others.filter(|_| sports.iter().all(|sport| self.is_hurt(*sport, date)));
        others.find(|sport| !self.is_hurt(*sport, date))
    }

    /// Why the sport is not for this date.
    pub(crate) fn bar(&self, sport: Sport, date: NaiveDate) -> Option<&'static str> {
        let days = self.preferences.days.get(&sport);
        let is_sore = self.inputs.self_report.sore.contains(&date)
            || (date == self.today() && self.assessment.verdict.spared.contains(&Family::Run));
        match sport {
            _ if self.is_hurt(sport, date) => Some("you are to avoid for now"),
            _ if days.is_some_and(|days| !days.contains(&date.weekday())) => {
                Some("you keep to other days")
            }
            Sport::Run if is_sore => Some(SORE_LEGS),
            _ => None,
        }
    }

    /// How many a week.
    pub(crate) fn gym_sessions(&self) -> usize {
        let does_gym = match self.preferences.sports[..] {
            [] => self.habit(Sport::Gym).len() >= 4,
            ref listed => listed.contains(&Sport::Gym),
        };
        let has_days = self.preferences.days.get(&Sport::Gym).is_some_and(|days| !days.is_empty());
        self.preferences.gym_sessions.unwrap_or((does_gym || has_days).into())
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

    /// The most minutes of training that the date has room for.
    pub fn room(&self, date: NaiveDate) -> u32 {
        let is_away = matches!(self.log.trouble(date), Some(Trouble::Away));
        if is_away
            || self.preferences.is_blacked_out(date)
            || self.is_ill(date)
            || self.rests_from_race(date)
        {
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

    /// Sore, injured, or just back from an illness.
    pub(crate) fn must_be_easy(&self, date: NaiveDate) -> bool {
        let said = self.inputs.self_report;
        health::is_returning(self.inputs, date)
            || said.sore.contains(&date)
            || said.injured.contains(&date)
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

    /// The same, with `drafts` in the place of the coach's workouts of their weeks.
    pub(crate) fn with_drafts(&self, days: Window, drafts: &[Session]) -> Vec<Session> {
        let drafted = drafts.iter().map(|session| session.date).min();
        let mut sessions = self.sessions(days);
        sessions.retain(|each| {
            each.source != Source::Coach
                || drafted.is_none_or(|first| self.week_of(each.date).last < first)
        });
        sessions.extend(drafts.iter().filter(|each| days.contains(each.date)).cloned());
        sessions
    }

    /// The workouts of these days that are not done, spare options too.
    pub fn open_workouts(&self, days: Window) -> impl Iterator<Item = &'a Event> {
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

/// The time of a day's hidden activities: as planned if each has a workout that is marked done, and
/// otherwise by their load.
fn hidden_seconds(day: &AgendaDay) -> f64 {
    let stubs = || day.done.iter().filter(|(done, _)| done.is_stub());
    let marked = day.presumed().filter(|(_, progress)| *progress == Progress::Done);
    let plans: Vec<&Event> = stubs().filter_map(|it| it.1).chain(marked.map(|it| it.0)).collect();
    let planned: f64 = plans.iter().filter_map(|event| event.moving_time).sum();
    if plans.len() == stubs().count() && planned > 0.0 {
        planned
    } else {
        day.hidden_load / LOAD_AN_HOUR * 3600.0
    }
}

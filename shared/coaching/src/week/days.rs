//! The days of a week before it is planned: what stands in them, and what they are to hold.

use chrono::{Datelike, NaiveDate, Weekday};
use feedzone_analysis::inputs::Phase;
use feedzone_analysis::season::stage::{Race, Stage};
use feedzone_model::{DateExt, Event, Window};

use super::Ask;
use crate::rules::{Limits, REACH};
use crate::season::share_of_full_week;
use crate::session::{self, Session, Source};
use crate::{Kind, Situation};

/// What is kept of a day's time while the athlete is sore or just back from an illness.
const CAREFUL: f64 = 0.6;
/// What was missed is not made up: the days that are left hold at most this much more than their share.
const CATCH_UP: f64 = 1.1;

pub(super) struct Days<'a> {
    pub(super) situation: Situation<'a>,
    pub(super) limits: Limits,
    pub(super) hours: Option<f64>,
    /// A full week's minutes.
    pub(super) baseline: u32,
    pub(super) open: Window,
    stages: Vec<Stage>,
    pub(super) replaced: Vec<&'a Event>,
    /// What stays, in the week and around it.
    pub(super) fixed: Vec<Session>,
    /// What stays, from today to the end of the week.
    pub(super) ahead: Vec<Session>,
}

impl<'a> Days<'a> {
    pub(super) fn of(situation: &Situation<'a>, ask: &Ask, earlier: &[Session]) -> Self {
        let (week, today) = (situation.week_of(ask.from), situation.today());
        let open = Window::new(ask.from, week.last);
        let baseline =
            ask.hours.map_or_else(|| situation.weekly_minutes(), |hours| (hours * 60.0) as u32);
        let replaced: Vec<&Event> = if ask.replace {
            situation.open_workouts(open).collect()
        } else {
            situation.own_workouts(open).collect()
        };
        let limits = Limits::of(situation, week, baseline);
        let mut stays =
            situation.sessions(Window::new(limits.reach().first.min(today), week.last.plus(REACH)));
        // The coach's workouts give way to those that were planned in their place.
        let drafted = earlier.iter().map(|session| situation.week_of(session.date).first).min();
        stays.retain(|session| {
            let is_redrafted = session.source == Source::Coach
                && drafted
                    .is_some_and(|first| Window::new(first, week.last).contains(session.date));
            !is_redrafted
                && !replaced.iter().any(|event| event.id.is_some() && event.id == session.event)
        });
        stays.extend(
            earlier.iter().map(|session| Session { source: Source::Coach, ..session.clone() }),
        );
        let within =
            |days: Window| stays.iter().filter(|each| days.contains(each.date)).cloned().collect();
        Self {
            situation: *situation,
            hours: ask.hours,
            baseline,
            open,
            stages: week.dates().map(|date| situation.stage(date)).collect(),
            replaced,
            fixed: within(limits.reach()),
            ahead: within(Window::new(today, week.last)),
            limits,
        }
    }

    pub(super) fn stage(&self, date: NaiveDate) -> Stage {
        self.stages[date.days_since(self.limits.week.first).clamp(0, 6) as usize]
    }

    pub(super) fn race(&self) -> Option<Race> {
        self.stages.iter().filter_map(|stage| stage.race).find(|race| race.date >= self.open.first)
    }

    /// A triathlete's second hard day is a brick every other week. `None` if there are no bricks.
    pub(super) fn is_brick_week(&self) -> Option<bool> {
        let stage = self.stage(self.open.first);
        let has_bricks =
            self.situation.sports().len() == 3 && matches!(stage.phase, Phase::Build | Phase::Peak);
        has_bricks.then_some(stage.week % 2 == 0 && !stage.is_easy_week)
    }

    pub(super) fn is_whole_week(&self) -> bool {
        self.open == self.limits.week
    }

    /// Less than a full week is meant.
    pub(super) fn is_light(&self) -> bool {
        let is_light = |stage: &Stage| {
            stage.phase >= Phase::Taper || (stage.is_easy_week && self.hours.is_none())
        };
        self.stages.iter().any(is_light) || !self.limits.easy_only.is_empty()
    }

    /// The open days that have room, and nothing on them yet.
    pub(super) fn free(&self) -> impl Iterator<Item = NaiveDate> {
        let is_taken = |date: NaiveDate| {
            let takes_it = |each: &Session| each.source != Source::Done || each.minutes >= 20;
            self.fixed.iter().any(|session| session.date == date && takes_it(session))
        };
        self.open.dates().filter(move |date| self.room(*date) > 0 && !is_taken(*date))
    }

    /// The room on the free days outside race week.
    pub(super) fn free_minutes(&self) -> u32 {
        let days = self.free().filter(|date| self.stage(*date).phase != Phase::RaceWeek);
        days.map(|date| self.room(date)).sum()
    }

    pub(super) fn room(&self, date: NaiveDate) -> u32 {
        let used = session::minutes(self.fixed.iter().filter(|session| session.date == date));
        self.limits.room.get(&date).map_or(0, |room| room.saturating_sub(used))
    }

    pub(super) fn with(&self, new: &[Session]) -> Vec<Session> {
        [self.fixed.as_slice(), new].concat()
    }

    /// The minutes of a whole week of such days. Race week's days are sized by load instead.
    pub(super) fn wanted_minutes(&self, taper: f64) -> u32 {
        self.minutes_of(self.limits.week, taper) as u32
    }

    /// The minutes to plan on the free days outside race week.
    pub(super) fn budget(&self, taper: f64) -> u32 {
        let counts = |each: &&Session| {
            self.limits.week.contains(each.date)
                && each.kind != Kind::Race
                && self.stage(each.date).phase != Phase::RaceWeek
        };
        let used = |days: Window| {
            f64::from(session::minutes(
                self.fixed.iter().filter(counts).filter(|each| days.contains(each.date)),
            ))
        };
        let left = self.minutes_of(self.limits.week, taper) - used(self.limits.week);
        let share = self.minutes_of(self.open, taper) * CATCH_UP - used(self.open);
        (left.min(share).max(0.0) + 0.01) as u32
    }

    fn minutes_of(&self, days: Window, taper: f64) -> f64 {
        let situation = &self.situation;
        let weight = |date: NaiveDate| match date.weekday() {
            _ if self.limits.room.get(&date) == Some(&0) && !situation.is_ill(date) => 0.0,
            Weekday::Sat | Weekday::Sun => 2.0,
            _ => 1.0,
        };
        let share = |date: NaiveDate| match self.stage(date) {
            Stage { phase: Phase::RaceWeek, .. } => 0.0,
            _ if situation.is_ill(date) => 0.0,
            stage if situation.must_be_easy(date) => share_of_full_week(&stage).min(CAREFUL),
            Stage { phase: Phase::Taper, .. } => taper,
            // Hours that were asked for are meant as they stand.
            stage if self.hours.is_some() && stage.phase != Phase::Recovery => 1.0,
            stage => share_of_full_week(&stage),
        };
        let whole: f64 = self.limits.week.dates().map(weight).sum();
        let part: f64 = days.dates().map(|date| weight(date) * share(date)).sum();
        if whole > 0.0 { f64::from(self.baseline) * part / whole } else { 0.0 }
    }
}

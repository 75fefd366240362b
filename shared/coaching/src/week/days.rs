//! The days of a week before it is planned: what stands in them, and what they are to hold.

use chrono::{Datelike, NaiveDate, Weekday};
use feedzone_analysis::inputs::Phase;
use feedzone_analysis::season::event::Race;
use feedzone_analysis::season::stage::Stage;
use feedzone_model::{DateExt, Event, Family, Window};

use super::Ask;
use crate::growth::{History, Ramp};
use crate::preferences::Sport;
use crate::rules::Limits;
use crate::seal::Seal;
use crate::session::{self, Session, Source};
use crate::volume::Volume;
use crate::{Kind, Situation};

/// What is kept of a day's time while the athlete is sore or just back from an illness.
const CAREFUL: f64 = 0.6;
/// What was missed is not made up: the days that are left hold at most this much more than their share.
const CATCH_UP: f64 = 1.1;

#[derive(Clone)]
pub(crate) struct Days<'a> {
    pub(crate) situation: Situation<'a>,
    pub(crate) limits: Limits,
    pub(crate) volume: Volume,
    /// The way back from a break in running.
    pub(crate) running_ramp: Option<Ramp>,
    /// The most minutes of running, where hidden activities leave the usual limit unknown.
    pub(super) hidden_running: Option<u32>,
    pub(super) hours: Option<f64>,
    pub(super) open: Window,
    stages: Vec<Stage>,
    /// Each day's part of the week's minutes.
    shares: Vec<(NaiveDate, f64)>,
    /// The race that the week prepares for.
    pub(crate) goal: Option<Race>,
    /// The main one first.
    pub(crate) sports: Vec<Sport>,
    pub(super) replaced: Vec<&'a Event>,
    /// What stays, in the week and around it.
    pub(crate) fixed: Vec<Session>,
    /// Set when a standing plan is only mended.
    pub(super) gap: Option<Gap>,
}

/// What a standing plan has lost.
#[derive(Clone, Debug)]
pub(super) struct Gap {
    pub(super) minutes: u32,
    /// An easy session is only ever replaced on its own day.
    pub(super) dates: Vec<NaiveDate>,
    pub(super) has_long: bool,
    /// The minutes of each hard session.
    pub(super) hard: Vec<u32>,
}

impl<'a> Days<'a> {
    /// `earlier` are the sessions of weeks before it that are planned, but not yet on the calendar.
    pub(super) fn of(situation: &Situation<'a>, ask: &Ask, earlier: &[Session]) -> Self {
        let week = situation.week_of(ask.from);
        let mut before =
            situation.with_drafts(Window::new(situation.today(), week.first.plus(-1)), earlier);
        let history = situation.history_before(week, &before);
        before.retain(|session| week.first.days_since(session.date) <= crate::rules::REACH);
        let past = Window::new(
            week.first.plus(-crate::rules::REACH),
            situation.today().min(week.first).plus(-1),
        );
        before.extend(situation.sessions(past));
        Self::after(situation, ask, history, before)
    }

    /// `before` are the sessions of the last days before the week.
    pub(crate) fn after(
        situation: &Situation<'a>,
        ask: &Ask,
        history: History,
        before: Vec<Session>,
    ) -> Self {
        let week = situation.week_of(ask.from);
        let open = Window::new(ask.from, week.last);
        let gives_way = |event: &&Event| {
            ask.replace || ask.clears.contains(&event.date()) || Seal::of(event).is_some()
        };
        let replaced: Vec<&Event> = situation.open_workouts(open).filter(gives_way).collect();
        let volume = Volume::of(situation, &history, week, ask.hours);
        let running_ramp = history.running_ramp(week.first).filter(|_| ask.hours.is_none());
        let limits = Limits::of(situation, week, ask.hours, history);
        let mut fixed = situation.sessions(Window::new(week.first, limits.reach().last));
        fixed.retain(|session| {
            !replaced.iter().any(|event| event.id.is_some() && event.id == session.event)
        });
        let as_planned = |each: Session| match each.source {
            Source::New => Session { source: Source::Coach, ..each },
            _ => each,
        };
        fixed.extend(before.into_iter().map(as_planned));
        let days = Self {
            situation: *situation,
            shares: Vec::new(),
            hours: ask.hours,
            volume,
            running_ramp,
            hidden_running: super::sizes::hidden_running(situation, &limits, ask.hours),
            open,
            stages: week.dates().map(|date| situation.stage(date)).collect(),
            goal: situation.main_race(open.first),
            sports: situation.sports_on(open.first),
            replaced,
            fixed,
            gap: None,
            limits,
        };
        Self { shares: days.share_out(), ..days }
    }

    pub(super) fn week(&self) -> Window {
        self.limits.week
    }

    /// The way back from a break in this sport, or in all.
    pub(super) fn ramp(&self, sport: Sport) -> Option<Ramp> {
        self.running_ramp.filter(|_| sport == Sport::Run).or(self.volume.ramp)
    }

    pub(super) fn history(&self) -> &History {
        &self.limits.history
    }

    pub(super) fn stage(&self, date: NaiveDate) -> Stage {
        self.stages[date.days_since(self.week().first).clamp(0, 6) as usize]
    }

    /// The stage of the middle of the open days, which sets their character.
    pub(super) fn main_stage(&self) -> Stage {
        self.stage(self.open.first.plus(self.open.last.days_since(self.open.first) / 2))
    }

    /// The race that some of the open days taper for.
    pub(super) fn race(&self) -> Option<Race> {
        self.stages.iter().filter_map(|stage| stage.race).find(|race| race.date >= self.open.first)
    }

    /// Days to the race, within its taper.
    pub(super) fn days_out(&self, date: NaiveDate) -> Option<i64> {
        self.stage(date).race.map(|race| race.date.days_since(date))
    }

    pub(super) fn is_whole_week(&self) -> bool {
        self.open == self.week()
    }

    /// Less than a full week is meant.
    pub(super) fn is_light(&self) -> bool {
        let is_light = |stage: &Stage| {
            stage.share_around_race.is_some()
                || stage.phase == Phase::Recovery
                || (stage.is_easy_week && self.hours.is_none())
        };
        self.stages.iter().any(is_light) || !self.limits.easy_only.is_empty()
    }

    /// What stands in the week, without races and walks.
    pub(super) fn standing(&self) -> impl Iterator<Item = &Session> + Clone {
        self.fixed.iter().filter(|each| {
            self.week().contains(each.date)
                && each.kind != Kind::Race
                && !(each.family() == Family::Walk && each.source == Source::Done)
        })
    }

    /// Whether the day has a session already, or a race.
    pub(super) fn is_taken(&self, date: NaiveDate) -> bool {
        let takes_it = |each: &Session| {
            each.source != Source::Done || (each.minutes >= 20 && each.family() != Family::Walk)
        };
        self.fixed.iter().any(|session| session.date == date && takes_it(session))
    }

    /// Whether the coach may put this sport on the date. One that the athlete does not do stands in
    /// only while an injury bars all of theirs.
    pub(super) fn suits(&self, sport: Sport, date: NaiveDate) -> bool {
        let is_race_day =
            self.fixed.iter().any(|each| each.date == date && each.kind == Kind::Race);
        let is_theirs = sport == Sport::Gym
            || self.sports.contains(&sport)
            || self.situation.stand_in(&self.sports, date) == Some(sport);
        self.open.contains(date)
            && is_theirs
            && !is_race_day
            && self.limits.bar(sport, date).is_none()
    }

    pub(super) fn room(&self, date: NaiveDate) -> u32 {
        let used = session::minutes(self.fixed.iter().filter(|session| session.date == date));
        self.limits.room.get(&date).map_or(0, |room| room.saturating_sub(used))
    }

    pub(super) fn with(&self, new: &[Session]) -> Vec<Session> {
        [self.fixed.as_slice(), new].concat()
    }

    /// The minutes of the whole week.
    pub(crate) fn wanted_minutes(&self) -> u32 {
        (self.minutes_of(self.week()) + 0.01) as u32
    }

    pub(super) fn is_race_week(&self, date: NaiveDate) -> bool {
        self.stage(date).phase == Phase::RaceWeek
    }

    /// The part of the budget that may go to the days just before a race, where the week has others too.
    pub(super) fn race_week_budget(&self) -> u32 {
        let dates = self.week().dates().filter(|date| self.is_race_week(*date));
        let share: f64 = dates.map(|date| self.minutes_of(Window::new(date, date))).sum();
        let used = session::minutes(self.standing().filter(|each| self.is_race_week(each.date)));
        ((share * 1.15) as u32).next_multiple_of(5).saturating_sub(used)
    }

    /// The minutes to plan on the open days.
    pub(super) fn budget(&self) -> u32 {
        let used =
            |days: Window| session::minutes(self.standing().filter(|it| days.contains(it.date)));
        let all =
            self.fixed.iter().filter(|it| self.week().contains(it.date) && it.kind != Kind::Race);
        let allowed = self.limits.most_minutes.saturating_sub(session::minutes(all));
        let week = self.wanted_minutes().min(self.limits.most_growth.unwrap_or(u32::MAX));
        let left = week.saturating_sub(used(self.week())).min(allowed);
        let share =
            ((self.minutes_of(self.open) * CATCH_UP) as u32).saturating_sub(used(self.open));
        match &self.gap {
            Some(gap) if self.limits.easy_only.is_empty() => {
                // The standing plan was within its budget, so what it lost can be given back.
                let limit = self.limits.most_growth.unwrap_or(u32::MAX);
                gap.minutes.min(allowed).min(limit.saturating_sub(used(self.week())))
            }
            Some(gap) => gap.minutes.min(left).min(share),
            None => left.min(share),
        }
    }

    /// Of days in this week.
    fn minutes_of(&self, days: Window) -> f64 {
        self.shares
            .iter()
            .filter(|(date, _)| days.contains(*date))
            .map(|(_, minutes)| minutes)
            .sum()
    }

    fn share_out(&self) -> Vec<(NaiveDate, f64)> {
        let situation = &self.situation;
        let weight = |date: NaiveDate| match date.weekday() {
            _ if self.limits.room.get(&date) == Some(&0)
                && !situation.is_ill(date)
                && self.stage(date).after.is_none() =>
            {
                0.0
            }
            Weekday::Sat | Weekday::Sun => 2.0,
            _ => 1.0,
        };
        let whole: f64 = self.week().dates().map(weight).sum();
        let of_day = |date: NaiveDate| {
            let stage = self.stage(date);
            let week = self.volume.of_week(&stage);
            // The six days before a race hold the whole of race week's time.
            let others = match stage.race.filter(|_| stage.phase == Phase::RaceWeek) {
                Some(race) if race.date == date => return 0.0,
                Some(race) => {
                    whole - weight(race.date.plus(-7 * i64::from(race.date > self.week().last)))
                }
                None => whole,
            };
            let week = match () {
                () if situation.is_ill(date) => 0.0,
                () if situation.must_be_easy(date) => {
                    week.min(f64::from(self.volume.level) * CAREFUL)
                }
                () => week,
            };
            week * weight(date) / others.max(1.0)
        };
        self.week().dates().map(|date| (date, of_day(date))).collect()
    }
}

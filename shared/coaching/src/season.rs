//! What each day is for: its phase, its week of the block, and how near a race it is.

use chrono::{Datelike, NaiveDate};
use feedzone_analysis::inputs::DeclaredBlock;
use feedzone_analysis::season::phase::Phase as Detected;
use feedzone_analysis::season::races::{Priority, form_target};
use feedzone_model::{Category, DateExt, Window};

use crate::Situation;
use crate::block::BlockPlan;
use crate::preferences::{Phase, Sport};

/// A race further off does not shape the weeks yet.
const HORIZON: i64 = 7 * 26;
const TAPER_DAYS: i64 = 14;
const PEAK_WEEKS: i64 = 2;
const BUILD_WEEKS: i64 = 8;

/// Shares of a full week's hours.
const FIRST_WEEK: f64 = 0.94;
const EASY_WEEK: f64 = 0.65;
const PEAK: f64 = 0.9;
pub(crate) const TAPER: f64 = 0.7;
const RECOVERY: f64 = 0.55;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stage {
    pub phase: Phase,
    /// From 1, and the block's length with its easy week.
    pub place: (i64, i64),
    pub is_easy_week: bool,
    /// The next A or B race, within the taper.
    pub race: Option<Race>,
    /// Changes from block to block, and with it the choice of workouts.
    pub(crate) block: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Race {
    pub date: NaiveDate,
    pub priority: Priority,
    pub(crate) sport: Option<Sport>,
    /// The least and the most form with which to start.
    pub form: (i64, i64),
}

impl Stage {
    /// The share of a full week's hours that a week of such days has.
    pub(crate) fn share(&self) -> f64 {
        let (week, weeks) = self.place;
        match self.phase {
            Phase::Recovery => RECOVERY,
            Phase::Taper | Phase::RaceWeek => TAPER,
            _ if self.is_easy_week => EASY_WEEK,
            Phase::Peak => PEAK,
            _ if weeks <= 2 => 1.0,
            _ => FIRST_WEEK + (1.0 - FIRST_WEEK) * (week - 1) as f64 / (weeks - 2) as f64,
        }
    }

    /// Only the upper limit on the hours applies.
    pub(crate) fn is_light(&self) -> bool {
        self.is_easy_week || self.phase >= Phase::Taper
    }
}

impl Situation<'_> {
    /// The A and B races and the dated goals of these days, soonest first.
    pub(crate) fn races(&self, days: Window) -> Vec<Race> {
        let race = |date, priority, sport, seconds| {
            let form = form_target(seconds, priority);
            Race { date, priority, sport, form: (form.min, form.max) }
        };
        let events = self.inputs.athlete.events_in(days).iter().filter_map(|event| {
            let priority = match event.category {
                Some(Category::RaceA) => Priority::A,
                Some(Category::RaceB) => Priority::B,
                _ => return None,
            };
            Some(race(event.date(), priority, Sport::of(event.family()), event.moving_time))
        });
        let goals = self.preferences.goals.iter().filter_map(|goal| goal.date);
        let goals = goals.filter(|date| days.contains(*date));
        let mut races: Vec<Race> =
            events.chain(goals.map(|date| race(date, Priority::A, None, None))).collect();
        races.sort_by_key(|race| race.date);
        races.dedup_by_key(|race| race.date);
        races
    }

    pub(crate) fn next_main_race(&self, date: NaiveDate) -> Option<Race> {
        let races = self.races(Window::new(date, date.plus(HORIZON)));
        races.into_iter().find(|race| race.priority == Priority::A)
    }

    pub fn stage(&self, date: NaiveDate) -> Stage {
        let mut stage = self.stage_of_block(date);
        let recovers_from = |race: &Race| {
            date.days_since(race.date) <= if race.priority == Priority::A { 7 } else { 2 }
        };
        let tapers_for = |race: &&Race| {
            race.date.days_since(date) <= if race.priority == Priority::A { TAPER_DAYS } else { 7 }
        };
        let coming = self.races(Window::new(date, date.plus(TAPER_DAYS)));
        stage.race = coming.iter().find(tapers_for).copied();
        let days_out = stage.race.map(|race| race.date.days_since(date));
        if days_out.is_some_and(|days| days <= 7) {
            stage.phase = Phase::RaceWeek;
        } else if self.races(Window::ending(date.plus(-1), 7)).iter().any(recovers_from) {
            stage.phase = Phase::Recovery;
        } else if days_out.is_some() {
            stage.phase = Phase::Taper;
        }
        stage.is_easy_week &= stage.phase < Phase::Taper;
        stage
    }

    /// A declared block comes first, then the count back from the main race, then the weeks so far.
    fn stage_of_block(&self, date: NaiveDate) -> Stage {
        let (start, length) = (self.week_of(date).first, self.preferences.load_weeks + 1);
        let to_race = self.next_main_race(date).map(|race| {
            let taper = self.week_of(race.date.plus(3 - TAPER_DAYS)).first;
            taper.days_since(start) / 7 - PEAK_WEEKS - 1
        });
        let by_race = to_race.map(|weeks| match weeks {
            ..0 => (Phase::Peak, ((weeks.abs()).min(PEAK_WEEKS), PEAK_WEEKS + 2)),
            _ => {
                let phase = if weeks < BUILD_WEEKS { Phase::Build } else { Phase::Base };
                (phase, (length - weeks % length, length))
            }
        });
        // An approved block counts before it has begun and reached the settings.
        let approved = self.log.block.as_ref().filter(|block| block.start > self.today());
        let approved = approved.map(BlockPlan::declared);
        let mut blocks = approved.iter().chain(&self.inputs.options.block);
        let declared = blocks.find_map(|block| Some((block, place_in(block, date)?)));
        let place = (declared.map(|(_, place)| place))
            .or(by_race.map(|(_, place)| place))
            .unwrap_or_else(|| self.place_by_history(start, length));
        let phase = (declared.and_then(|(block, _)| named_phase(block.name.as_deref()?)))
            .or(self.preferences.phase)
            .or(by_race.map(|(phase, _)| phase))
            .unwrap_or_else(|| self.detected_phase());
        let began = start.plus((1 - place.0) * 7);
        let block = (i64::from(began.num_days_from_ce()) / (7 * place.1)) as usize;
        Stage { phase, place, is_easy_week: place.0 == place.1, race: None, block }
    }

    fn place_by_history(&self, start: NaiveDate, length: i64) -> (i64, i64) {
        let after_race = self.races(Window::ending(start.plus(-1), 14));
        if after_race.iter().any(|race| race.priority == Priority::A) {
            return (1, length);
        }
        let logged = self.log.weeks.range(start.plus(-14)..=start).next_back();
        let inferred = self.assessment.block.as_ref();
        let known =
            (logged.map(|(first, week)| (*first, week.place)))
                .or(inferred
                    .map(|block| (self.week_of(self.today()).first, (block.week, block.weeks))));
        let Some((then, (week, weeks))) = known else { return (1, length) };
        match week + start.days_since(then) / 7 {
            week if week <= weeks => (week.max(1), weeks),
            week => ((week - weeks - 1) % length + 1, length),
        }
    }

    /// Without a goal, an athlete who does hard workouts goes on building.
    fn detected_phase(&self) -> Phase {
        let detected = self.assessment.detected_phase.phase;
        let does_intervals = self.assessment.key_workouts.iter().any(|workout| {
            workout
                .history()
                .filter(|done| self.today().days_since(done.execution.date) <= 42)
                .count()
                >= 2
        });
        match detected {
            Some(Detected::Overreached) => Phase::Recovery,
            Some(Detected::Build | Detected::Peak) => Phase::Build,
            _ if does_intervals => Phase::Build,
            _ => Phase::Base,
        }
    }
}

fn place_in(block: &DeclaredBlock, date: NaiveDate) -> Option<(i64, i64)> {
    let weeks = date.days_since(block.start).div_euclid(7);
    (weeks >= 0 && (weeks < block.weeks || block.repeat))
        .then(|| (weeks % block.weeks + 1, block.weeks))
}

/// The phase that a block's name holds, as `Build 2` does.
fn named_phase(name: &str) -> Option<Phase> {
    let phases = [Phase::Base, Phase::Build, Phase::Peak, Phase::Recovery];
    phases.into_iter().find(|phase| name.to_lowercase().contains(phase.as_str()))
}

//! Which workouts of the library suit a day, the best first.

use chrono::{Datelike, NaiveDate};
use feedzone_analysis::inputs::Phase;
use feedzone_analysis::season::event::Race;
use feedzone_analysis::season::stage::Stage;
use feedzone_analysis::workouts::key_workouts::{Decision, KeyWorkout, Rule};
use feedzone_model::{DateExt, PACE_ZONES, POWER_ZONES};

use crate::compose::Order;
use crate::growth::History;
use crate::library::{self, Kind, Slot, Template};
use crate::preferences::{Equipment, Sport};
use crate::volume::block_number;
use crate::{Session, Situation};

/// How often a kind must have been done before the workouts that build on it are offered.
const PRACTICE: usize = 3;

impl Situation<'_> {
    /// The block's own choice leads, so that one workout is repeated and can progress within it. A
    /// workout that is still gaining leads in any block, and one stuck on a plateau comes last.
    pub(crate) fn hard_templates(
        &self,
        sport: Sport,
        slot: Slot,
        stage: &Stage,
    ) -> Vec<&'static Template> {
        let phase = stage.phase.min(Phase::Peak);
        // Bursts and sprints do little for a race of more than 90 minutes.
        let is_for_staying = self
            .main_race(stage.block_start.max(self.today()))
            .is_some_and(|race| race.seconds >= 5400.0);
        let suits = |template: &&Template| {
            template.slot == Some(slot)
                && template.phases.contains(&phase)
                && !(is_for_staying && template.kind.is_short_bursts())
                && template.after.is_none_or(|kind| self.times_done(sport, kind) >= PRACTICE)
                && !(template.once_a_week && stage.is_light())
        };
        let mut templates: Vec<_> = library::of(sport).iter().filter(suits).collect();
        let began = self.log.weeks.keys().next().copied().unwrap_or(self.today());
        let is_new_to_it = stage.block_start.days_since(began) < 21
            && templates.first().is_some_and(|first| self.times_done(sport, first.kind) == 0);
        let turn = if is_new_to_it {
            0
        } else {
            block_number(stage).checked_rem(templates.len()).unwrap_or(0)
        };
        templates.rotate_left(turn);
        templates.sort_by_cached_key(|template| match self.memory_of(template) {
            Some(workout) if workout.plateau && !can_move_on(workout, self.today().plus(7)) => 2,
            Some(_) => 0,
            None => 1,
        });
        templates
    }

    /// Those that resemble the race: for a hard day, or for the long session.
    pub(crate) fn race_templates(
        &self,
        race: &Race,
        sport: Sport,
        is_long: bool,
    ) -> Vec<&'static Template> {
        let suits = |it: &&Template| it.long == is_long && it.events.contains(&race.kind);
        library::of(sport).iter().filter(suits).filter(|it| self.can_follow(it)).collect()
    }

    fn times_done(&self, sport: Sport, kind: Kind) -> usize {
        let workouts = self.assessment.key_workouts.iter();
        let alike = workouts.filter(|done| {
            Sport::of(done.family) == Some(sport) && Some(done.system) == kind.system()
        });
        alike.map(KeyWorkout::times_done).sum()
    }

    /// Those of these kinds that can be so short. One that fills the time comes first.
    pub(crate) fn easy_templates(
        &self,
        history: &History,
        sport: Sport,
        kinds: &[Kind],
        date: NaiveDate,
        minutes: u32,
    ) -> Vec<&'static Template> {
        let start = self.week_of(date).first;
        let step = self.step(history, sport, date, kinds.first() == Some(&Kind::Long));
        let kinds = if sport == Sport::Run && step.is_some() { &[Kind::Endurance] } else { kinds };
        let of_kind = |kind: &Kind| {
            let all = library::of_kind(sport, *kind)
                .filter(|it| it.events.is_empty() || self.is_in_sight(it, date));
            let (mut steps, mut others): (Vec<&Template>, Vec<_>) =
                all.partition(|it| it.step.is_some());
            steps.retain(|it| it.step <= step);
            steps.sort_by_key(|it| std::cmp::Reverse(it.step));
            if sport == Sport::Swim && !others.is_empty() {
                let turn = start.num_days_from_ce() as usize / 7 % others.len();
                others.rotate_left(turn);
                others.sort_by_key(|it| it.events.is_empty());
            }
            others.retain(|_| sport != Sport::Run || step.is_none());
            if sport == Sport::Swim { [others, steps] } else { [steps, others] }.concat()
        };
        let kinds = kinds.iter().map(|kind| {
            if (sport, *kind) == (Sport::Swim, Kind::Long) { &Kind::Endurance } else { kind }
        });
        let mut templates: Vec<&Template> = kinds.flat_map(of_kind).collect();
        let has_weights = self.preferences.has(Equipment::Weights) != Some(false);
        templates.retain(|it| {
            it.minutes[0] <= minutes
                && self.can_follow(it)
                && (has_weights || sport != Sport::Gym || it.step.is_none())
        });
        if history.is_beginning(start)
            || self.must_be_easy(date)
            || self.stage(date).is_recovering(date)
        {
            let easy_top = if sport == Sport::Bike { POWER_ZONES[1] } else { PACE_ZONES[1] };
            templates.retain(|it| it.work.iter().all(|effort| effort.at <= easy_top));
        }
        templates.sort_by_key(|template| minutes.saturating_sub(template.minutes[1]));
        templates
    }

    /// An easy workout for a race comes every other week of the last six before it.
    fn is_in_sight(&self, template: &Template, date: NaiveDate) -> bool {
        self.main_race(date).is_some_and(|race| {
            template.events.contains(&race.kind)
                && matches!(race.date.days_since(date) / 7, 1 | 3 | 5)
        })
    }

    /// How far the athlete is in the sport's progression, if it has one.
    fn step(&self, history: &History, sport: Sport, date: NaiveDate, is_long: bool) -> Option<u32> {
        let start = self.week_of(date).first;
        match sport {
            Sport::Bike => None,
            Sport::Run => history.run_walk(start),
            Sport::Swim => {
                // Reps grow through each block, from a start that rises with the phase and the swimmer.
                let stage = self.stage(date);
                let able = (history.longest(sport, date).saturating_sub(15) / 15).min(2);
                let of_phase =
                    u32::from(stage.phase > Phase::Base) + u32::from(stage.phase == Phase::Peak);
                let of_week = (stage.week as u32 - 1).min(2);
                let grown =
                    if stage.is_light() { 0 } else { (of_phase + of_week).min(able * 2 + 1) };
                Some((able + grown + u32::from(is_long)).saturating_sub(1))
            }
            Sport::Gym if history.weeks_with(sport, start, 8) < 4 => Some(0),
            Sport::Gym
                if self.main_race(date).is_some() && self.stage(date).phase > Phase::Base =>
            {
                Some(2)
            }
            Sport::Gym => Some(1),
        }
    }

    pub(crate) fn easy_session(
        &self,
        history: &History,
        sport: Sport,
        kinds: &[Kind],
        date: NaiveDate,
        minutes: u32,
    ) -> Option<Session> {
        let minutes = minutes.min(history.session_limit(sport, date) / 5 * 5);
        let templates = self.easy_templates(history, sport, kinds, date, minutes);
        templates.into_iter().find_map(|template| Order::new(template, date, minutes).compose(self))
    }

    /// Everything in the library that fits these minutes, at the size nearest to an hour.
    pub fn menu(&self, date: NaiveDate, minutes: u32) -> Vec<Session> {
        let (mut sports, stage, history) = (self.sports(), self.stage(date), History::of(self));
        sports.retain(|sport| !self.is_hurt(*sport, date));
        let is_beginning = history.is_beginning(self.week_of(date).first);
        let of_sport = |sport: &Sport| {
            let easy = [Kind::Recovery, Kind::Endurance, Kind::Long].map(|kind| {
                let most = minutes.min(history.session_limit(*sport, date));
                self.easy_templates(
                    &history,
                    *sport,
                    &[kind],
                    date,
                    most.min(if kind == Kind::Long { most } else { 40 }),
                )
                .first()
                .copied()
            });
            let hard =
                [Slot::First, Slot::Second].map(|slot| self.hard_templates(*sport, slot, &stage));
            easy.into_iter().flatten().chain(
                hard.into_iter()
                    .flat_map(|all| all.into_iter().take(if is_beginning { 0 } else { 2 })),
            )
        };
        let sized = |template: &'static Template| {
            let [least, most] = template.minutes;
            let usual =
                if template.kind == Kind::Long { least * 2 } else { least.midpoint(most) / 5 * 5 };
            Order::new(
                template,
                date,
                usual.min(minutes).min(history.session_limit(template.sport, date) / 5 * 5),
            )
            .compose(self)
        };
        let mut menu: Vec<Session> = sports.iter().flat_map(of_sport).filter_map(sized).collect();
        menu.dedup();
        menu
    }
}

/// It has earned a step that needs no more time, or was only cut for a light week.
fn can_move_on(workout: &KeyWorkout, date: NaiveDate) -> bool {
    let next = workout.target_on(date);
    next.rule == Rule::BackToFull
        || next.step_in_the_same_time.is_some()
        || (next.decision == Decision::Progress && !next.adds_work())
}

//! Which workouts of the library suit a day, the best first.

use chrono::NaiveDate;
use feedzone_analysis::inputs::Phase;
use feedzone_analysis::season::stage::{Stage, next_main_race};
use feedzone_analysis::workouts::key_workouts::{Decision, KeyWorkout, Rule};
use feedzone_model::DateExt;

use crate::compose::Order;
use crate::library::{self, Kind, Slot, Template};
use crate::preferences::{Equipment, Sport};
use crate::season::block_number;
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
        let is_for_staying =
            next_main_race(self.inputs, self.today()).is_some_and(|race| race.form.0 >= 10);
        let suits = |template: &&Template| {
            template.sport == sport
                && template.slot == Some(slot)
                && template.phases.contains(&phase)
                && template.then.is_none()
                && !(is_for_staying && template.kind.is_short_bursts())
                && template.after.is_none_or(|kind| self.times_done(sport, kind) >= PRACTICE)
                && !(template.once_a_week && stage.is_light())
        };
        let mut templates: Vec<_> = library::all().iter().filter(suits).collect();
        let is_new_to_it =
            templates.first().is_some_and(|first| self.times_done(sport, first.kind) == 0);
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

    fn times_done(&self, sport: Sport, kind: Kind) -> usize {
        let workouts = self.assessment.key_workouts.iter();
        let alike = workouts.filter(|done| {
            Sport::of(done.family) == Some(sport) && Some(done.system) == kind.system()
        });
        alike.map(|workout| workout.sessions.len()).sum()
    }

    /// The first template of these kinds that fills the time; else the longest that fits in it.
    pub(crate) fn easy_session(
        &self,
        sport: Sport,
        kinds: &[Kind],
        date: NaiveDate,
        minutes: u32,
    ) -> Option<Session> {
        let mut templates: Vec<_> =
            kinds.iter().flat_map(|kind| library::of_kind(sport, *kind)).collect();
        if self.preferences.has(Equipment::Weights) == Some(false) {
            templates.retain(|template| template.id != "GYM-1");
        }
        templates.sort_by_key(|template| minutes.saturating_sub(template.minutes[1]));
        templates.into_iter().find_map(|template| Order::new(template, date, minutes).compose(self))
    }

    /// Everything in the library that fits these minutes, at the size nearest to an hour.
    pub fn menu(&self, date: NaiveDate, minutes: u32) -> Vec<Session> {
        let (sports, stage) = (self.sports(), self.stage(date));
        let of_sport = |sport: &Sport| {
            let easy = [Kind::Recovery, Kind::Endurance, Kind::Long]
                .map(|kind| library::of_kind(*sport, kind).next());
            let hard =
                [Slot::First, Slot::Second].map(|slot| self.hard_templates(*sport, slot, &stage));
            easy.into_iter()
                .flatten()
                .chain(hard.into_iter().flat_map(|all| all.into_iter().take(2)))
        };
        let sized = |template: &'static Template| {
            let [least, most] = template.minutes;
            let usual =
                if template.kind == Kind::Long { least * 2 } else { least.midpoint(most) / 5 * 5 };
            Order::new(template, date, usual.min(minutes)).compose(self)
        };
        sports.iter().flat_map(of_sport).filter_map(sized).collect()
    }
}

/// It has earned a step that needs no more time, or was only cut for a light week.
fn can_move_on(workout: &KeyWorkout, date: NaiveDate) -> bool {
    let next = workout.target_on(date);
    next.rule == Rule::BackToFull
        || next.step_in_the_same_time.is_some()
        || (next.decision == Decision::Progress && !next.adds_work())
}

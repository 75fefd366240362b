//! Shares a week's minutes out among its sessions, and its hard work among the hard ones.

use chrono::{Datelike, NaiveDate};
use feedzone_analysis::inputs::Phase;
use feedzone_analysis::workouts::key_workouts::Decision;
use feedzone_model::DateExt;

use super::days::Days;
use crate::compose::Order;
use crate::habits;
use crate::library::{self, Kind, Slot, Template};
use crate::preferences::{Push, Sport};
use crate::rules::MOST_VO2MAX_MINUTES;
use crate::session::{self, Session};

const STEP: u32 = 5;
/// A long run grows by at most so many minutes over the longest of the last weeks.
const LONG_RUN_GROWTH: u32 = 15;
const BRICK_RUN: u32 = 15;
/// Indoors there is no coasting, so a ride is this much shorter.
const INDOORS: f64 = 0.85;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Hard(Slot),
    Long,
    Easy,
    Gym,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub(super) date: NaiveDate,
    pub(super) sport: Sport,
    pub(super) role: Role,
    minutes: u32,
}

/// In minutes.
struct Size {
    least: u32,
    usual: f64,
    most: u32,
}

impl Place {
    pub(super) fn new(date: NaiveDate, sport: Sport, role: Role) -> Self {
        Self { date, sport, role, minutes: 0 }
    }

    fn size(&self, days: &Days) -> Size {
        let situation = &days.situation;
        let (least, usual, most) = match (self.role, self.sport) {
            (Role::Gym, _) | (_, Sport::Gym) => (30, 30.0, 35),
            (Role::Hard(_), Sport::Bike) => (45, 70.0, 110),
            (Role::Hard(_), Sport::Run) => (40, 50.0, 80),
            (Role::Hard(_), Sport::Swim) => (35, 50.0, 70),
            (Role::Long, Sport::Bike) if situation.is_indoors(Sport::Bike, true) => {
                (75, 150.0 * INDOORS, 240)
            }
            (Role::Long, Sport::Bike) => (75, 150.0, 330),
            (Role::Long, Sport::Run) => {
                let most = (situation.longest_minutes(Sport::Run) + LONG_RUN_GROWTH) / STEP * STEP;
                (50, 85.0, most.clamp(75, 165))
            }
            (Role::Long, Sport::Swim) => (45, 65.0, 100),
            (Role::Easy, Sport::Bike) if self.date.weekday().number_from_monday() > 5 => {
                (30, 80.0, 180)
            }
            (Role::Easy, Sport::Bike) => (30, 60.0, 150),
            (Role::Easy, Sport::Run) => (25, 42.0, 90),
            (Role::Easy, Sport::Swim) => (25, 40.0, 70),
        };
        let is_cut = days.limits.easy_only.contains(&self.date);
        let most = match self.role {
            _ if is_cut => most.min((usual * 1.25) as u32 / STEP * STEP),
            Role::Long if days.stage(self.date).is_easy_week && days.hours.is_none() => {
                most.min(150)
            }
            _ => most,
        };
        let is_shorter = habits::prefers_shorter(situation.log, self.date.weekday());
        let least = if matches!(self.role, Role::Hard(_)) {
            least.min(days.room(self.date))
        } else {
            least
        };
        Size {
            least,
            usual: usual * if is_shorter { habits::SHORTER } else { 1.0 },
            most: most.max(least),
        }
    }
}

/// `None` if a hard session cannot be made. `given` are the week's other new sessions.
pub(super) fn sessions(
    days: &Days,
    places: &[Place],
    budget: u32,
    given: &[Session],
) -> Option<Vec<Session>> {
    let mut places = filled(days, places, budget);
    let mut new = hard_sessions(days, &mut places, given)?;
    // What a hard session did not use goes to the others.
    places.retain(|place| !matches!(place.role, Role::Hard(_)));
    let left = budget.saturating_sub(session::minutes(&new));
    grow(days, &mut places, left, &new);
    places.sort_by_key(|place| (place.date, place.role == Role::Gym));
    for place in &places {
        let session = easy_session(days, place, &new);
        new.extend(session);
    }
    Some(new)
}

/// The first so many places, with their minutes: as many as have their usual size, and more if
/// those cannot hold the time.
fn filled(days: &Days, places: &[Place], budget: u32) -> Vec<Place> {
    let (mut chosen, mut usual): (Vec<Place>, f64) = (Vec::new(), 0.0);
    let mut held = 0;
    for place in places {
        let size = place.size(days);
        let least = chosen.iter().map(|place| place.size(days).least);
        let on_the_day = chosen
            .iter()
            .filter(|other| other.date == place.date)
            .map(|other| other.size(days).least);
        let is_key = !matches!(place.role, Role::Easy);
        let is_wanted =
            is_key || usual + size.usual * 0.3 <= f64::from(budget) || held + STEP <= budget;
        if is_wanted
            && least.sum::<u32>() + size.least <= budget
            && on_the_day.sum::<u32>() + size.least <= days.room(place.date)
        {
            chosen.push(*place);
            usual += size.usual.min(days.room(place.date).into());
            chosen.iter_mut().for_each(|place| place.minutes = place.size(days).least);
            held = grow(days, &mut chosen, budget, &[]);
        }
    }
    chosen
}

/// Gives five minutes at a time to the session that is shortest for its kind. Tells the total.
fn grow(days: &Days, places: &mut [Place], budget: u32, others: &[Session]) -> u32 {
    let sizes: Vec<Size> = places.iter().map(|place| place.size(days)).collect();
    loop {
        let total: u32 = places.iter().map(|place| place.minutes).sum();
        let has_room = |at: &usize| {
            let date = places[*at].date;
            let on_the_day =
                places.iter().filter(|other| other.date == date).map(|other| other.minutes);
            let used = on_the_day.sum::<u32>()
                + session::minutes(others.iter().filter(|each| each.date == date));
            places[*at].minutes + STEP <= sizes[*at].most && used + STEP <= days.room(date)
        };
        let fullness = |at: &usize| f64::from(places[*at].minutes) / sizes[*at].usual;
        let next =
            (0..places.len()).filter(has_room).min_by(|a, b| fullness(a).total_cmp(&fullness(b)));
        match next.filter(|_| total + STEP <= budget) {
            Some(at) => places[at].minutes += STEP,
            None => return total,
        }
    }
}

fn hard_sessions(days: &Days, places: &mut [Place], given: &[Session]) -> Option<Vec<Session>> {
    let week: Vec<Session> = days
        .with(given)
        .into_iter()
        .filter(|each| days.limits.week.contains(each.date) && each.kind != Kind::Race)
        .collect();
    let moving = places
        .iter()
        .filter(|place| place.role != Role::Gym)
        .map(|place| place.minutes)
        .sum::<u32>()
        + session::minutes(week.iter().filter(|each| each.kind != Kind::Gym));
    let share = match days.situation.preferences.push {
        _ if days.stage(days.open.first).is_easy_week => 0.08,
        Push::Gentle => 0.13,
        Push::Normal => 0.17,
        Push::Hard => 0.19,
    };
    let spent = |zone| week.iter().map(|each| each.minutes_from(zone)).sum::<f64>();
    let mut work = (f64::from(moving) * share).max(14.0) - spent(3);
    let hard: Vec<&Place> =
        places.iter().filter(|place| matches!(place.role, Role::Hard(_))).collect();
    let mut new: Vec<Session> = Vec::new();
    for (at, place) in hard.iter().enumerate() {
        let own_work = work / (hard.len() - at) as f64;
        let is_allowed = |made: &Vec<Session>| {
            let vo2max: f64 = new.iter().chain(made).map(|each| each.minutes_from(5)).sum();
            spent(5) + vo2max <= MOST_VO2MAX_MINUTES
        };
        let mut templates = templates(days, place);
        templates.sort_by_key(|each| {
            new.iter().any(|made| made.session_template.as_ref() == Some(&each.id))
        });
        // One step up a week. Where both workouts have earned one, they take turns.
        let is_seconds_turn = place.date.iso_week().week() % 4 < 2;
        let gives_way = hard
            .get(at + 1)
            .is_some_and(|second| is_seconds_turn && has_earned_a_step(days, second));
        let may_step_up = !gives_way
            && !days.stage(place.date).is_light()
            && !new.iter().any(|made| made.steps_up);
        let made = templates.into_iter().find_map(|template| {
            let order = Order {
                work: own_work,
                may_step_up,
                ..Order::new(template, place.date, place.minutes)
            };
            hard_session(days, order).filter(is_allowed)
        })?;
        work -= made.iter().map(|each| each.minutes_from(3)).sum::<f64>();
        new.extend(made);
    }
    Some(new)
}

/// Those of the place's slot, then those of the other. In a brick week, the brick leads.
fn templates(days: &Days, place: &Place) -> Vec<&'static Template> {
    let (situation, stage) = (&days.situation, days.stage(place.date));
    let is_second = place.role == Role::Hard(Slot::Second);
    let has_brick = is_second && days.is_brick_week() == Some(true);
    let bricks = library::all().iter().filter(|template| {
        has_brick && template.then.is_some() && template.phases.contains(&stage.phase)
    });
    let slots = if is_second { [Slot::Second, Slot::First] } else { [Slot::First, Slot::Second] };
    bricks
        .chain(
            slots.into_iter().flat_map(|slot| situation.hard_templates(place.sport, slot, &stage)),
        )
        .collect()
}

fn has_earned_a_step(days: &Days, place: &Place) -> bool {
    let remembered =
        templates(days, place).first().and_then(|first| days.situation.memory_of(first));
    remembered.is_some_and(|workout| {
        let next = workout.target_on(place.date);
        next.decision == Decision::Progress || next.step_in_the_same_time.is_some()
    })
}

/// One session, or a brick's two.
fn hard_session(days: &Days, order: Order) -> Option<Vec<Session>> {
    let run = order.template.then.as_deref().and_then(library::find);
    let minutes = order.minutes.checked_sub(if run.is_some() { BRICK_RUN } else { 0 })?;
    let main = Order { minutes, ..order }.compose(&days.situation)?;
    let run = run.map(|run| Order::new(run, order.date, BRICK_RUN).compose(&days.situation));
    Some(std::iter::once(main).chain(run.flatten()).collect())
}

/// A short one after a hard day is for recovery, and one a week is for technique.
fn easy_session(days: &Days, place: &Place, new: &[Session]) -> Option<Session> {
    let all = days.with(new);
    let follows_hard =
        all.iter().any(|each| each.kind.is_hard() && each.date == place.date.plus(-1));
    let has_technique = all.iter().any(|each| {
        days.limits.week.contains(each.date)
            && each.kind == Kind::Technique
            && Sport::of(each.family()) == Some(place.sport)
    });
    let stage = days.stage(place.date);
    let is_careful = days.limits.easy_only.contains(&place.date);
    let wants_technique = !has_technique
        && !is_careful
        && match place.sport {
            Sport::Bike => {
                stage.phase == Phase::Base && place.date.weekday().number_from_monday() <= 5
            }
            Sport::Run => !follows_hard && days.situation.sports().len() == 1,
            _ => true,
        };
    let kinds: &[Kind] = match place.role {
        Role::Gym => &[Kind::Gym],
        Role::Long => &[Kind::Long, Kind::Endurance],
        _ if (follows_hard || is_careful) && place.minutes <= 40 && place.sport != Sport::Swim => {
            &[Kind::Recovery, Kind::Endurance]
        }
        _ if wants_technique => &[Kind::Technique, Kind::Endurance, Kind::Recovery],
        _ => &[Kind::Endurance, Kind::Recovery],
    };
    days.situation.easy_session(place.sport, kinds, place.date, place.minutes)
}

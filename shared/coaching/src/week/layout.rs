//! Which day holds what. Layouts are tried from the best down, and the first that keeps the rules stands.

use chrono::{Datelike, NaiveDate};
use feedzone_analysis::inputs::Phase;
use feedzone_model::DateExt;

use super::days::Days;
use super::sizes::{self, Place, Role};
use crate::Session;
use crate::library::Slot;
use crate::preferences::{Push, Sport};
use crate::season::block_number;

/// How well each day from Monday suits a hard session, the long one, and an easy one.
const HARD_DAYS: [f64; 7] = [0.5, 3.0, 2.0, 2.8, 1.5, 1.0, 0.0];
const LONG_DAYS: [f64; 7] = [0.0, 0.0, 0.0, 0.0, 0.5, 4.0, 3.5];
const EASY_DAYS: [f64; 7] = [0.0, 3.0, 5.0, 3.0, 2.0, 4.0, 6.0];
/// Under so many minutes a week there is one hard session at most.
const TWO_HARD_FROM: u32 = 210;
/// How many layouts with the same number of hard days are tried.
const TRIES: usize = 12;

#[derive(Clone, Debug)]
struct Layout {
    hard: Vec<NaiveDate>,
    long: Option<NaiveDate>,
}

struct Planner<'a> {
    days: &'a Days<'a>,
    free: Vec<NaiveDate>,
    budget: u32,
    sports: Vec<Sport>,
    /// The sport and slot of each hard session that is still wanted, in order.
    wanted: Vec<(Sport, Slot)>,
}

/// The week's new sessions: those that are `given`, and the rest.
pub(super) fn sessions(days: &Days, given: Vec<Session>, taper: f64) -> Vec<Session> {
    let free = days.free().filter(|date| days.stage(*date).phase != Phase::RaceWeek).collect();
    let (sports, budget) = (days.situation.sports(), days.budget(taper));
    let planner = Planner { days, free, budget, wanted: wanted(days, &sports, &given), sports };
    let attempt = |layout: Layout| {
        let new = [given.clone(), sizes::sessions(days, &planner.places(&layout), budget, &given)?]
            .concat();
        days.limits.allows(&days.with(&new)).then_some(new)
    };
    // The long session outranks a second hard one, but not the first.
    let shapes = [(2, true), (1, true), (2, false), (1, false), (0, true), (0, false)];
    let shapes = shapes.into_iter().filter(|(count, _)| *count <= planner.wanted.len());
    let layouts = shapes.flat_map(|(count, has_long)| {
        planner
            .layouts(count)
            .into_iter()
            .filter(move |layout| layout.long.is_some() == has_long)
            .take(TRIES)
    });
    let found = layouts.into_iter().find_map(attempt);
    // Race week's own hard session needs the easy time around it.
    found.unwrap_or_else(|| given.into_iter().filter(|session| !session.kind.is_hard()).collect())
}

fn wanted(days: &Days, sports: &[Sport], given: &[Session]) -> Vec<(Sport, Slot)> {
    let situation = &days.situation;
    let stage = days.stage(days.open.first);
    let is_beginner = situation.guesses_hours();
    let is_gentle =
        situation.preferences.push == Push::Gentle || is_beginner || days.baseline < TWO_HARD_FROM;
    let by_block =
        situation.log.block.as_ref().and_then(|block| block.hard_days_on(days.open.first));
    let most = by_block
        .unwrap_or(usize::MAX)
        .min(if is_gentle { 1 } else { 2 })
        .min(days.limits.most_hard_days);
    let had = days.limits.margins(&days.with(given)).hard_days;
    // Two sports take turns at the harder day. Swimming is trained for technique and endurance.
    let mut hard: Vec<Sport> =
        sports.iter().copied().filter(|sport| *sport != Sport::Swim).collect();
    if hard.is_empty() {
        hard.push(Sport::Swim);
    }
    let turn = block_number(&stage) % hard.len();
    match days.is_brick_week() {
        Some(true) => hard = vec![Sport::Run, Sport::Bike],
        Some(false) => hard = vec![Sport::Bike, Sport::Run],
        None => hard.rotate_left(turn),
    }
    let second = (*hard.get(1).unwrap_or(&hard[0]), Slot::Second);
    match (most.saturating_sub(had), had) {
        (0, _) => Vec::new(),
        (1, 0) if stage.phase == Phase::Taper => vec![(hard[0], Slot::First)],
        (1, _) => vec![second],
        _ => vec![(hard[0], Slot::First), second],
    }
}

fn suits(table: [f64; 7], date: NaiveDate) -> f64 {
    table[date.weekday().num_days_from_monday() as usize]
}

impl Planner<'_> {
    /// The sport of the long session, which for a triathlete is the bike.
    fn long_sport(&self) -> Sport {
        if self.sports.len() == 3 { Sport::Bike } else { self.sports[0] }
    }

    /// Those with so many hard days, the best first.
    fn layouts(&self, count: usize) -> Vec<Layout> {
        let days = self.days;
        let can_be_hard =
            |date: &&NaiveDate| !days.limits.easy_only.contains(date) && days.room(**date) >= 35;
        let candidates: Vec<NaiveDate> = self.free.iter().filter(can_be_hard).copied().collect();
        let gap = if self.wanted.iter().all(|(sport, _)| *sport == Sport::Run) { 3 } else { 2 };
        let hard_days: Vec<Vec<NaiveDate>> = match count {
            0 => vec![Vec::new()],
            1 => candidates.iter().map(|date| vec![*date]).collect(),
            _ => (candidates.iter().flat_map(|a| candidates.iter().map(move |b| vec![*a, *b])))
                .filter(|pair| pair[1].days_since(pair[0]) >= gap)
                .collect(),
        };
        let has_long =
            days.fixed.iter().any(|each| days.limits.week.contains(each.date) && each.is_long());
        let can_be_long = |date: &&NaiveDate| !has_long && !days.limits.easy_only.contains(date);
        let long_days = self.free.iter().filter(can_be_long).copied().map(Some).chain([None]);
        let mut layouts: Vec<Layout> = (long_days)
            .flat_map(|long| hard_days.iter().map(move |hard| Layout { hard: hard.clone(), long }))
            .filter(|layout| layout.long.is_none_or(|long| !layout.hard.contains(&long)))
            .filter(|layout| !layout.hard.iter().any(|date| self.is_beside_hard(*date)))
            // Legs that have just run long are not for running fast.
            .filter(|layout| {
                gap < 3 || layout.long.is_none_or(|long| !layout.hard.contains(&long.plus(1)))
            })
            .collect();
        layouts.sort_by(|a, b| self.score(b).total_cmp(&self.score(a)));
        layouts
    }

    fn is_beside_hard(&self, date: NaiveDate) -> bool {
        self.days
            .fixed
            .iter()
            .any(|each| each.kind.is_hard() && each.date.days_since(date).abs() == 1)
    }

    fn score(&self, layout: &Layout) -> f64 {
        let room = |date: NaiveDate, enough: u32| {
            f64::from(self.days.room(date).min(enough)) / f64::from(enough)
        };
        let hard: f64 =
            layout.hard.iter().map(|date| suits(HARD_DAYS, *date) + 4.0 * room(*date, 70)).sum();
        let long = layout.long.map_or(0.0, |date| {
            let is_crowded = layout.hard.iter().any(|hard| hard.days_since(date).abs() == 1);
            suits(LONG_DAYS, date) + 8.0 * room(date, self.budget.max(1) / 3 + 1)
                - if is_crowded { 2.5 } else { 0.0 }
        });
        hard + long
    }

    /// From the most important down. The last ones are only used if the time needs them.
    fn places(&self, layout: &Layout) -> Vec<Place> {
        let wanted = &self.wanted[self.wanted.len() - layout.hard.len()..];
        let hard = layout
            .hard
            .iter()
            .zip(wanted)
            .map(|(date, (sport, slot))| Place::new(*date, *sport, Role::Hard(*slot)));
        let mut places: Vec<Place> = hard.collect();
        places.extend(layout.long.map(|date| Place::new(date, self.long_sport(), Role::Long)));
        let mut easy: Vec<NaiveDate> = self.free.clone();
        easy.retain(|date| places.iter().all(|place| place.date != *date));
        let rank = |date: &NaiveDate| {
            suits(EASY_DAYS, *date) + f64::from(self.days.room(*date).min(60)) / 10.0
        };
        easy.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        // One day of the seven stays free.
        let trained = |date: &NaiveDate| {
            self.free.contains(date) || self.days.fixed.iter().any(|each| each.date == *date)
        };
        if self.days.limits.week.dates().all(|date| trained(&date)) {
            easy.pop();
        }
        let weekdays = easy.iter().copied().filter(|date| suits(LONG_DAYS, *date) < 1.0);
        let doubles: Vec<NaiveDate> = match self.sports.len() {
            1 => Vec::new(),
            // A week that is all but over has no use for its hours.
            _ if self.days.open.first == self.days.open.last => Vec::new(),
            _ => weekdays.chain(layout.hard.iter().copied()).collect(),
        };
        for date in easy.into_iter().chain(doubles) {
            let place = self.easy_place(date, &places);
            places.extend(place);
        }
        if let Some(gym) = self.gym_place(&places) {
            places.insert(places.len().min(4), gym);
        }
        places
    }

    /// In the sport that the week has least of, and not that of the day's other session.
    fn easy_place(&self, date: NaiveDate, places: &[Place]) -> Option<Place> {
        let week = self.days.fixed.iter().filter(|each| self.days.limits.week.contains(each.date));
        let done = week.filter_map(|each| Some((each.date, Sport::of(each.family())?)));
        let taken: Vec<(NaiveDate, Sport)> =
            done.chain(places.iter().map(|place| (place.date, place.sport))).collect();
        let is_weekend = suits(LONG_DAYS, date) > 1.0;
        let burden = |sport: &Sport| {
            let own = || taken.iter().filter(|(_, each)| each == sport);
            let beside = own().filter(|(day, _)| day.days_since(date).abs() == 1).count();
            let weight = if *sport == self.long_sport() { 2 } else { 6 - self.sports.len() };
            own().count() * weight
                + beside
                + if *sport == Sport::Swim && is_weekend { 4 } else { 0 }
        };
        let sport = self
            .sports
            .iter()
            .copied()
            .rev()
            .filter(|sport| !taken.contains(&(date, *sport)))
            .min_by_key(burden)?;
        let has_long = places.iter().any(|place| place.sport == sport && place.role == Role::Long);
        let is_long_run =
            sport == Sport::Run && sport != self.long_sport() && is_weekend && !has_long;
        let is_long_run = is_long_run
            && !self.days.limits.easy_only.contains(&date)
            && places.iter().all(|place| place.date != date);
        Some(Place::new(date, sport, if is_long_run { Role::Long } else { Role::Easy }))
    }

    /// After the last hard session or on an easy day, and never the day before a hard one.
    fn gym_place(&self, places: &[Place]) -> Option<Place> {
        let days = self.days;
        let has_gym = days
            .fixed
            .iter()
            .any(|each| days.limits.week.contains(each.date) && each.kind == crate::Kind::Gym);
        let is_hard = |place: &Place| matches!(place.role, Role::Hard(_));
        let suits = |place: &&Place| {
            place.role != Role::Long
                && days.stage(place.date).phase < Phase::Taper
                && !days.limits.easy_only.contains(&place.date)
                && !places.iter().any(|next| is_hard(next) && next.date == place.date.plus(1))
        };
        let best = places
            .iter()
            .filter(suits)
            .max_by_key(|place| (days.room(place.date).min(120), is_hard(place), place.date))?;
        (days.situation.does_gym() && !has_gym)
            .then(|| Place::new(best.date, Sport::Gym, Role::Gym))
    }
}

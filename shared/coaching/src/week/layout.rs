//! The week's sessions with their days and minutes, and without steps. It is cheap enough to be run
//! for every week of a season.

use chrono::{Datelike, NaiveDate};
use feedzone_analysis::inputs::Phase;
use feedzone_model::DateExt;

use super::days::Days;
use super::place::{Place, Role, Size, Spec, is_weekend};
use super::{key_days, key_sessions, sizes};
use crate::library::{self, Kind};
use crate::preferences::Sport;

/// How well each day from Monday suits an easy session.
const EASY_DAYS: [f64; 7] = [0.0, 3.0, 5.0, 3.0, 2.0, 4.0, 6.0];
/// Under so many minutes of other training, the gym waits.
const GYM_FROM: u32 = 60;

struct Layout<'a> {
    days: &'a Days<'a>,
    budget: u32,
    places: Vec<Place>,
    /// The day and sport of what stands in the week.
    standing: Vec<(NaiveDate, Option<Sport>)>,
}

pub(super) fn of(days: &Days) -> Vec<Place> {
    let standing = days.standing().map(|each| (each.date, Sport::of(each.family()))).collect();
    let mut layout = Layout { days, budget: days.budget(), places: Vec::new(), standing };
    for place in key_days::of(days, &key_sessions::of(days)) {
        // A long session is no reason to leave a small week with fewer than three.
        let spare =
            if place.spec.role == Role::Hard { days.easy_size(place.spec.sport).least } else { 0 };
        layout.add_within(place, if layout.standing.is_empty() { spare } else { 0 });
    }
    let mut sports = days.sports.clone();
    for sport in days.open.dates().filter_map(|date| days.situation.stand_in(&days.sports, date)) {
        sports.extend((!sports.contains(&sport)).then_some(sport));
    }
    let is_triathlete = Sport::ENDURANCE.iter().all(|it| days.sports.contains(it))
        && days.goal.is_none_or(|race| race.kind.is_triathlon() || race.families().is_empty());
    layout.at_least(1, &sports);
    // A race week that begins in this one is not left empty.
    if days.is_race_week(days.open.last.plus(-1))
        && !layout.taken().any(|it| days.is_race_week(it.0))
    {
        layout.at_least(layout.count(sports[0]) + 1, &sports[..1]);
    }
    if is_triathlete {
        layout.add_brick();
        layout.at_least(2, &[Sport::Swim, Sport::Bike, Sport::Run]);
        // In a big week, the run off the bike is not one of the two.
        let bricks =
            layout.places.iter().filter(|it| it.spec.role == Role::Brick && layout.budget >= 420);
        layout.at_least(2 + bricks.count(), &[Sport::Run]);
        layout.at_least(if layout.budget >= 660 { 3 } else { 2 }, &[Sport::Swim, Sport::Bike]);
    } else {
        layout.at_least(3, &sports[..1]);
    }
    layout.add_gym();
    while layout.add_easy(&sports, is_triathlete) {}
    let mut places = layout.places;
    sizes::share_out(days, &mut places, layout.budget);
    places.sort_by_key(|place| {
        (
            place.date,
            matches!(place.spec.role, Role::Brick | Role::Gym),
            place.spec.role == Role::Gym,
        )
    });
    places
}

impl Layout<'_> {
    fn taken(&self) -> impl Iterator<Item = (NaiveDate, Option<Sport>)> + Clone {
        let new = self.places.iter().map(|place| (place.date, Some(place.spec.sport)));
        self.standing.iter().copied().chain(new)
    }

    fn count(&self, sport: Sport) -> usize {
        self.taken().filter(|(_, each)| *each == Some(sport)).count()
    }

    fn sum(&self, minutes: impl Fn(&Place) -> u32) -> u32 {
        self.places.iter().map(minutes).sum()
    }

    /// What the date has left once its sessions have what they get first.
    fn room(&self, date: NaiveDate) -> u32 {
        let on_it = |place: &Place| {
            if place.date == date { place.minutes.max(place.spec.size.first) } else { 0 }
        };
        self.days.room(date).saturating_sub(self.sum(on_it))
    }

    /// Adds it if the week then has `spare` minutes left.
    fn add_within(&mut self, place: Place, spare: u32) -> bool {
        let is_run = |place: &Place| if place.spec.sport == Sport::Run { place.minutes } else { 0 };
        let in_race_week =
            |place: &Place| if self.days.is_race_week(place.date) { place.minutes } else { 0 };
        let on_its_day = self.sum(|it| if it.date == place.date { it.minutes } else { 0 });
        let fits = self.sum(|it| it.minutes) + place.minutes + spare <= self.budget
            && (!self.days.is_race_week(place.date)
                || self.sum(in_race_week) + place.minutes <= self.days.race_week_budget())
            && on_its_day + place.minutes <= self.days.room(place.date)
            && (is_run(&place) == 0
                || self.sum(is_run) + place.minutes <= sizes::most_running(self.days));
        self.places.extend(fits.then_some(place));
        fits
    }

    fn at_least(&mut self, count: usize, sports: &[Sport]) {
        for sport in sports {
            while self.count(*sport) < count
                && self.easy_place(*sport).is_some_and(|it| self.add_within(it, 0))
            {}
        }
    }

    /// One more in the sport that is furthest behind its share, if the time or the athlete's habit asks for it.
    fn add_easy(&mut self, sports: &[Sport], is_triathlete: bool) -> bool {
        let (days, budget) = (self.days, self.budget);
        let share = |sport: Sport| match (days.goal, sport) {
            (Some(race), _) if race.kind.is_triathlon() => {
                race.demands().time.get(sport.family()).unwrap_or(0.1)
            }
            (_, Sport::Swim) if is_triathlete => 0.2,
            _ if sport == sports[0] => {
                if days.goal.is_some() {
                    0.75
                } else {
                    0.5
                }
            }
            _ => 0.3,
        };
        let behind = |sport: &Sport| {
            let new = self.sum(|it| if it.spec.sport == *sport { sizes::nominal(it) } else { 0 });
            let stands =
                days.standing().filter(|it| it.family() == sport.family()).map(|it| it.minutes);
            (f64::from(new + stands.sum::<u32>()) / share(*sport)) as u32
        };
        let mut sports = sports.to_vec();
        sports.sort_by_cached_key(behind);
        let habit = days.history().most_sessions(days.week().first, &sports);
        let habit = habit.saturating_sub(usize::from(days.is_light()) * (habit / 5));
        let sessions: usize = sports.iter().map(|sport| self.count(*sport)).sum();
        let (nominal, held) = (self.sum(sizes::nominal), sizes::capacity(days, &self.places));
        let firm = self.sum(|place| place.minutes.max(place.spec.size.first));
        let keeps_habit = sessions < habit
            && days.is_whole_week()
            && (days.is_light() || (days.goal.is_some() && !is_triathlete))
            && days.main_stage().after.is_none();
        let places: Vec<Place> =
            sports.into_iter().filter_map(|sport| self.easy_place(sport)).collect();
        places.into_iter().any(|place| {
            let has_enough = days.is_light() && sessions >= habit.max(3);
            let is_wanted = (nominal + sizes::nominal(&place) / 2 <= budget && !has_enough)
                || held + 10 <= budget
                || keeps_habit;
            // Only a light week takes time from its long session to keep its frequency.
            let has_time = firm + place.minutes <= budget || (days.is_light() && keeps_habit);
            is_wanted && has_time && self.add_within(place, 0)
        })
    }

    /// As many as the athlete is used to, and one more once the week's minutes call for it.
    fn most_runs(&self) -> usize {
        let days = self.days;
        let habit = days.history().most_sessions(days.week().first, &[Sport::Run]);
        let by_minutes =
            3 + [190, 340, 500].iter().filter(|from| days.volume.level >= **from).count();
        let is_cramped = sizes::capacity(days, &self.places) * 10 < self.budget * 9;
        // A fifth run goes with a long run of under 45% of the week, which may be too short for the race.
        let needed = days
            .goal
            .and_then(|race| days.situation.reach(&race, Sport::Run))
            .map_or(0, |it| it.least + 10);
        let long =
            self.places.iter().map(|it| it.spec.size.first.min(needed)).max().unwrap_or_default();
        let by_share = if days.sports.len() == 1 && long * 100 > self.budget * 44 { 4 } else { 6 };
        let most = if days.history().is_novice(days.week().first) {
            habit.clamp(4, by_share)
        } else {
            by_share
        };
        (by_minutes + usize::from(is_cramped)).clamp(habit, habit + 1).clamp(3, most)
    }

    /// On the best day that is left for the sport.
    fn easy_place(&self, sport: Sport) -> Option<Place> {
        let (days, history, start) = (self.days, self.days.history(), self.days.week().first);
        let is_learning = sport == Sport::Run && history.run_walk(start).is_some();
        let is_recovering = days.main_stage().is_recovering(days.open.first);
        let most = match sport {
            Sport::Run if is_learning => 3,
            Sport::Run if is_recovering => 3 + usize::from(self.budget >= 170),
            Sport::Run if days.hours.is_none() && !history.is_partly_hidden(start) => {
                self.most_runs()
            }
            Sport::Swim if !days.sports.contains(&sport) => 3,
            Sport::Swim if days.sports.len() > 1 => 4,
            _ => 6,
        };
        let spec = Spec::new(sport, Role::Easy, days.easy_size(sport));
        let trained = days
            .week()
            .dates()
            .filter(|date| days.is_taken(*date) || self.taken().any(|it| it.0 == *date));
        // One day of the seven stays free, and a beginner has two.
        let has_new_day = trained.count() < if days.limits.is_beginning { 5 } else { 6 };
        let in_race_week = self.sum(|it| if days.is_race_week(it.date) { it.minutes } else { 0 });
        let race_week_budget = days.race_week_budget();
        let merit = |date: NaiveDate| {
            let on_it: Vec<_> = self.taken().filter(|it| it.0 == date).map(|it| it.1).collect();
            let around = days
                .fixed
                .iter()
                .map(|it| (it.date, Sport::of(it.family())))
                .filter(|it| !days.week().contains(it.0));
            let beside = self
                .taken()
                .chain(around)
                .filter(|it| it.1 == Some(sport) && it.0.days_since(date).abs() == 1)
                .count();
            let is_long_day = self
                .places
                .iter()
                .any(|it| it.date == date && it.spec.is_long && it.spec.sport != Sport::Swim);
            let may_double = days.sports.len() > 1
                && on_it.iter().filter(|it| **it != Some(Sport::Gym)).count() < 2
                && days.open.first < days.open.last
                && (!is_long_day || sport == Sport::Swim);
            let is_gym_only = on_it.iter().all(|it| *it == Some(Sport::Gym));
            let is_open = if on_it.is_empty() { has_new_day } else { is_gym_only || may_double };
            let fits = is_open
                && (!days.is_race_week(date) || in_race_week + spec.size.least <= race_week_budget)
                && !on_it.contains(&Some(sport))
                && !(is_learning && beside > 0)
                && spec.suits(days, date)
                && self.room(date) >= spec.size.least;
            let spread = if sport == Sport::Run && self.count(sport) < 4 { 4.0 } else { 1.5 };
            let costs = [
                (!is_gym_only, if sport == Sport::Swim { 4.0 } else { 8.0 }),
                (is_long_day, 6.0),
                (sport == Sport::Swim && is_weekend(date), 3.0),
                (days.days_out(date) == Some(1), 6.0),
                (days.is_race_week(date) && !self.taken().any(|it| days.is_race_week(it.0)), -8.0),
            ];
            let cost: f64 = costs.iter().filter(|it| it.0).map(|it| it.1).sum();
            let room = f64::from(self.room(date).min(60)) / 10.0;
            let weekday = EASY_DAYS[date.weekday().num_days_from_monday() as usize];
            fits.then_some((date, weekday + room - cost - beside as f64 * spread))
        };
        let (date, _) = days.open.dates().filter_map(merit).max_by(|a, b| a.1.total_cmp(&b.1))?;
        (self.count(sport) < most).then(|| spec.on(days, date))
    }

    /// A run straight after the longest ride that can have one, growing towards the race.
    fn add_brick(&mut self) {
        let (days, stage) = (self.days, self.days.main_stage());
        let is_due = matches!(stage.phase, Phase::Build | Phase::Peak | Phase::Taper)
            && !stage.is_easy_week
            && days.volume.level >= 150
            && days.history().run_walk(days.week().first).is_none()
            && !days.standing().any(|each| each.kind == Kind::Brick)
            && days.gap.as_ref().is_none_or(|gap| gap.has_long);
        let wanted = days.goal.and_then(|race| {
            let weeks = days.situation.load_weeks_before(&race, days.week().first) as u32;
            Some(race.demands().brick?.saturating_sub(weeks.saturating_sub(1) * 4) / 5 * 5)
        });
        let wanted = wanted.filter(|_| stage.phase != Phase::Taper).unwrap_or(15);
        let most = wanted.max(15).min(days.most(Sport::Run) / 5 * 5);
        let size = Size { least: most.min(10), first: most, usual: most.into(), most };
        let templates = library::of_kind(Sport::Run, Kind::Brick).collect();
        let spec = Spec { templates, ..Spec::new(Sport::Run, Role::Brick, size) };
        let rides = self
            .places
            .iter()
            .filter(|it| it.spec.sport == Sport::Bike)
            .map(|it| (it.date, sizes::nominal(it)));
        let own = days
            .standing()
            .filter(|it| it.family() == Sport::Bike.family())
            .map(|it| (it.date, it.minutes));
        let rides = rides.chain(own).filter(|(date, _)| {
            spec.suits(days, *date)
                && self.room(*date) >= size.least
                && !self.taken().any(|it| it == (*date, Some(Sport::Run)))
        });
        if let Some((date, _)) = rides.max_by_key(|(_, minutes)| *minutes).filter(|_| is_due) {
            self.add_within(spec.on(days, date), 0);
        }
    }

    /// Best after a hard session, two days apart, and not on the day before a key one.
    fn add_gym(&mut self) {
        let days = self.days;
        let spec =
            Spec::new(Sport::Gym, Role::Gym, Size { least: 20, first: 30, usual: 30.0, most: 35 });
        while self.count(Sport::Gym) < days.situation.gym_sessions() && days.gap.is_none() {
            let shapes = self
                .places
                .iter()
                .map(|it| it.spec.shape(it.date))
                .chain(days.fixed.iter().map(|it| it.shape()));
            let shapes: Vec<_> = shapes.collect();
            let merit = |date: NaiveDate| {
                let on = |date: NaiveDate| shapes.iter().filter(move |it| it.date == date);
                let fits = spec.suits(days, date)
                    && self.room(date) >= spec.size.least
                    && !on(date).any(|it| it.kind == Kind::Gym)
                    && !on(date.plus(1)).any(|it| it.kind == Kind::Vo2max)
                    && (on(date).count() > 0
                        || days.week().dates().filter(|it| on(*it).count() > 0).count() < 6);
                let merits = [
                    (on(date).any(|it| it.kind.is_hard()), 3),
                    (on(date).count() > 0, 2),
                    (self.room(date) >= 55, 4),
                    (!on(date).any(|it| it.is_long), 8),
                    (!on(date.plus(1)).any(|it| it.kind.is_hard() || it.is_long), 10),
                    (
                        ![-1, 1].iter().any(|by| on(date.plus(*by)).any(|it| it.kind == Kind::Gym)),
                        12,
                    ),
                ];
                fits.then(|| (merits.iter().filter(|it| it.0).map(|it| it.1).sum::<u32>(), date))
            };
            let Some((_, date)) = days.open.dates().filter_map(merit).max() else { return };
            let spare = GYM_FROM.saturating_sub(
                self.sum(|it| if it.spec.role == Role::Gym { 0 } else { it.minutes }),
            );
            if !self.add_within(spec.on(days, date), spare) {
                return;
            }
        }
    }
}

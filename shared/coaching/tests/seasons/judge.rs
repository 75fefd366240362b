//! The limits and bounds of `docs/decides/`, written out again from its words.

use chrono::{Datelike, Days, NaiveDate};

use crate::athlete::{Person, START};
use crate::calendar::Workout;
use crate::life::Season;

/// Minutes by which a swim's estimate or a rounding may differ.
const SLACK: f64 = 0.6;

fn between(all: &[Workout], first: NaiveDate, days: u64) -> impl Iterator<Item = &Workout> + Clone {
    all.iter().filter(move |each| each.date >= first && each.date < first + Days::new(days))
}

fn total<'a>(workouts: impl Iterator<Item = &'a Workout>) -> f64 {
    workouts.map(|each| each.minutes).sum()
}

fn longest<'a>(workouts: impl Iterator<Item = &'a Workout>, sport: &str) -> f64 {
    workouts.filter(|each| each.sport == sport).map(|each| each.minutes).fold(0.0, f64::max)
}

fn mondays(person: &Person) -> impl Iterator<Item = NaiveDate> {
    START.iter_weeks().take_while(|monday| *monday + Days::new(6) <= person.last_day)
}

pub(crate) fn faults(person: &Person, season: &Season) -> Vec<String> {
    let mut faults = Vec::new();
    for workout in &season.planned {
        let of_it =
            of_a_workout(person, season, workout).into_iter().filter(|(is_broken, _)| *is_broken);
        faults.extend(of_it.map(|(_, what)| format!("{what}: {workout:?}")));
    }
    for monday in mondays(person) {
        let of_it =
            of_a_week(person, season, monday).into_iter().filter(|(is_broken, _)| *is_broken);
        faults.extend(of_it.map(|(_, what)| format!("week of {monday}: {what}")));
    }
    let of_race = person.race.map(|race| of_the_race(person, season, race)).unwrap_or_default();
    faults.extend(of_race.into_iter().filter(|(is_broken, _)| *is_broken).map(|(_, what)| what));
    faults
}

fn of_a_workout(person: &Person, season: &Season, workout: &Workout) -> Vec<(bool, &'static str)> {
    let (date, is_run) = (workout.date, workout.sport == "Run");
    let within = |span: Option<(NaiveDate, NaiveDate)>, after| {
        span.is_some_and(|(first, last)| date >= first && date <= last + Days::new(after))
    };
    let before = longest(between(&season.done, date - Days::new(30), 30), &workout.sport);
    let day = total(between(&season.planned, date, 1));
    let hard_before =
        |days| between(&season.done, date - Days::new(days), days).filter(|each| each.is_hard());
    let since_race = person.race.map(|race| (date - race).num_days());
    vec![
        (
            is_run && before > 0.0 && workout.minutes > (before * 1.1).max(before + 7.0) + SLACK,
            "too long a run",
        ),
        (
            is_run && before == 0.0 && (workout.minutes > 25.0 + SLACK || !workout.has_walks),
            "no run/walk",
        ),
        (
            workout.sport == "Ride"
                && workout.minutes > (before * 1.2).max(before + 30.0).max(60.0) + SLACK,
            "too long a ride",
        ),
        (
            is_run && workout.minutes > 210.0 && !person.goal.contains("ultra"),
            "a run over 3.5 hours",
        ),
        (
            person.minutes[date.weekday().num_days_from_monday() as usize]
                .is_some_and(|most| day > f64::from(most) + SLACK),
            "over the day's minutes",
        ),
        (
            person.days.as_ref().is_some_and(|(sport, days)| {
                *sport == workout.sport && !days.contains(&date.weekday())
            }),
            "not its day",
        ),
        (within(person.away, 0) || within(person.ill, 0), "away or ill"),
        (is_run && person.no_run_until.is_some_and(|last| date <= last), "a sport to avoid"),
        (workout.is_hard() && within(person.ill, 3), "hard after illness"),
        (
            workout.work[0] > 0.0 && person.is_beginner && date < START + Days::new(28),
            "not easy in a beginner's first weeks",
        ),
        (workout.is_hard() && hard_before(1).count() > 0, "hard days in a row"),
        (
            workout.is_hard() && is_run && hard_before(2).any(|each| each.sport == "Run"),
            "hard runs too near",
        ),
        (
            workout.is_hard()
                && since_race.is_some_and(|days| (-2..=person.event.3 as i64).contains(&days)),
            "hard around the race",
        ),
        (since_race == Some(0), "training on race day"),
        (
            between(&season.planned, date, 1).filter(|each| each.sport == workout.sport).count()
                > 1,
            "doubled",
        ),
    ]
}

fn of_a_week(person: &Person, season: &Season, monday: NaiveDate) -> Vec<(bool, String)> {
    // What was missed and then planned again is on the calendar twice, and is done once.
    let (week, planned) = (between(&season.done, monday, 7), between(&season.planned, monday, 7));
    let minutes = total(week.clone());
    let biggest = (1..=4)
        .map(|ago| total(between(&season.done, monday - Days::new(7 * ago), 7)))
        .fold(0.0, f64::max);
    let work: f64 = week.clone().map(|each| each.work[0]).sum();
    let is_whole = person.misses == 0
        && person.ill.is_none_or(|(first, _)| first < monday || first > monday + Days::new(6));
    let main = person.event.1.first().copied().unwrap_or_default();
    let long = planned
        .clone()
        .filter(|each| each.sport == main && each.name.starts_with("Long r"))
        .map(|each| each.date.weekday());
    let is_clear = [person.away, person.ill]
        .iter()
        .flatten()
        .all(|(first, last)| *last < monday || *first > monday + Days::new(6))
        && person.no_run_until.is_none_or(|last| last < monday)
        && person.race.is_none_or(|race| !(-14..7).contains(&(race - monday).num_days()));
    let gyms = planned.clone().filter(|each| each.sport == "WeightTraining").count();
    let runs: Vec<f64> =
        week.clone().filter(|each| each.sport == "Run").map(|each| each.minutes).collect();
    let share = longest(week.clone(), "Run") / runs.iter().sum::<f64>();
    vec![
        (
            minutes > (biggest * 1.15).max(biggest + 30.0) + 3.0 * SLACK,
            format!("{minutes} min after {biggest}"),
        ),
        (
            person.hours.is_some_and(|hours| minutes > hours * 60.0 + 3.0 * SLACK),
            format!("{minutes} min is over the hours"),
        ),
        (week.clone().filter(|each| each.is_hard()).count() > 2, "three hard days".to_owned()),
        (is_whole && work > minutes * 0.2 + 8.0, format!("{work} of {minutes} min is hard")),
        (
            is_clear && person.long_day.is_some_and(|day| long.clone().any(|each| each != day)),
            "the long session is on another day".to_owned(),
        ),
        (gyms > person.gym, format!("{gyms} gym sessions")),
        (
            is_whole
                && is_clear
                && person.event.1 == ["Run"]
                && runs.len() >= 3
                && share > if runs.len() < 5 { 0.55 } else { 0.45 },
            format!("the long run is {share} of {runs:?}"),
        ),
        (is_clear && planned.count() == 0, "nothing is planned".to_owned()),
    ]
}

fn of_the_race(person: &Person, season: &Season, race: NaiveDate) -> Vec<(bool, String)> {
    let before: Vec<Workout> =
        season.done.iter().filter(|each| each.date < race).cloned().collect();
    let is_undisturbed = person.misses == 0 && person.ill.is_none();
    // The first verdict holds for one who keeps to the plan, and the last for anyone who does from then on.
    let promised = |(date, outlook): &(NaiveDate, String)| {
        outlook == "on_track" && (is_undisturbed || *date > START)
    };
    let mut faults = Vec::new();
    for (sport, least) in person.event.1.iter().zip(person.event.2) {
        let reached =
            longest(season.planned.iter().filter(|each| each.date < race).chain(&before), sport);
        faults.push((
            reached + 3.0 < *least && season.outlooks.iter().any(promised),
            format!("on track, and the longest {sport} is {reached}"),
        ));
    }
    let weeks = (-4..)
        .map(|week| START + chrono::TimeDelta::weeks(week))
        .take_while(|monday| *monday < race);
    let (biggest, sessions) = (weeks.map(|monday| between(&before, monday, 7)))
        .map(|week| {
            (total(week.clone()), week.filter(|each| each.sport != "WeightTraining").count())
        })
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .unwrap();
    let last_days = between(&season.planned, race - Days::new(6), 6);
    let share = total(last_days.clone()) / biggest;
    let is_clear =
        [person.away, person.ill].iter().flatten().all(|(_, last)| *last + Days::new(14) < race);
    faults.push((
        is_undisturbed && share > 0.65 || (is_clear && share < 0.15),
        format!("race week has {share} of {biggest}"),
    ));
    let is_free = is_clear && is_undisturbed && person.minutes == [None; 7] && biggest >= 150.0;
    faults.push((
        is_free && (last_days.clone().count() + 1) * 10 < sessions * 7,
        format!("race week has {} of {sessions} sessions", last_days.clone().count()),
    ));
    let has_edge = last_days.clone().any(|each| each.work[0] > 0.0 || each.has_walks);
    faults.push((
        is_clear && !person.is_beginner && season.outlooks.iter().all(promised) && !has_edge,
        "race week has no intensity".to_owned(),
    ));
    faults
}

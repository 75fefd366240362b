//! Athletes made from a seed: every event, beginner to 15 hours, with awkward limits.

use chrono::{Days, NaiveDate, Weekday};
use fastrand::Rng;

/// A Monday.
pub(crate) const START: NaiveDate = NaiveDate::from_ymd_opt(2027, 1, 4).unwrap();
pub(crate) const WEEK: [Weekday; 7] = [
    Weekday::Mon,
    Weekday::Tue,
    Weekday::Wed,
    Weekday::Thu,
    Weekday::Fri,
    Weekday::Sat,
    Weekday::Sun,
];

const RUN: &[&str] = &["Run"];
const RIDE: &[&str] = &["Ride"];
const ALL: &[&str] = &["Ride", "Run", "Swim"];

/// The goal's words, its sports, the least minutes of each one's longest session, the days without
/// hard training after it, and the weeks that published plans take.
pub(crate) type Event = (&'static str, &'static [&'static str], &'static [f64], u64, u64);

pub(crate) const EVENTS: [Event; 14] = [
    ("5k", RUN, &[30.0], 2, 10),
    ("10 km", RUN, &[50.0], 2, 12),
    ("Half marathon", RUN, &[90.0], 5, 14),
    ("Marathon", RUN, &[150.0], 14, 20),
    ("60 km ultra", RUN, &[210.0], 21, 22),
    ("Gran fondo in 6.5 hours", RIDE, &[253.0], 5, 18),
    ("40 km time trial", RIDE, &[120.0], 2, 14),
    ("Criterium", RIDE, &[120.0], 2, 14),
    ("Road race in 3 hours", RIDE, &[180.0], 2, 18),
    ("Sprint triathlon", ALL, &[60.0, 40.0, 25.0], 2, 12),
    ("Olympic triathlon", ALL, &[120.0, 60.0, 35.0], 5, 16),
    ("Ironman 70.3", ALL, &[195.0, 100.0, 40.0], 7, 20),
    ("Ironman", ALL, &[300.0, 150.0, 55.0], 21, 26),
    ("Stay fit", &[], &[], 0, 10),
];

#[derive(Debug)]
pub(crate) struct Person {
    pub(crate) seed: u64,
    pub(crate) event: Event,
    pub(crate) goal: String,
    pub(crate) race: Option<NaiveDate>,
    pub(crate) last_day: NaiveDate,
    /// Each week of the last eight: the weekday from 0, the sport and the minutes.
    pub(crate) habit: Vec<(u64, &'static str, u64)>,
    pub(crate) is_beginner: bool,
    pub(crate) has_thresholds: bool,
    pub(crate) hours: Option<f64>,
    pub(crate) minutes: [Option<u32>; 7],
    pub(crate) days: Option<(&'static str, Vec<Weekday>)>,
    pub(crate) long_day: Option<Weekday>,
    pub(crate) gym: usize,
    pub(crate) has_club_ride: bool,
    pub(crate) no_run_until: Option<NaiveDate>,
    pub(crate) away: Option<(NaiveDate, NaiveDate)>,
    pub(crate) ill: Option<(NaiveDate, NaiveDate)>,
    /// Percent of the days.
    pub(crate) misses: u8,
}

impl Person {
    pub(crate) fn generated(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let event = EVENTS[seed as usize % EVENTS.len()];
        // The first of each event is a plain case, with time enough and nothing in the way.
        let is_plain = seed < EVENTS.len() as u64;
        let chance = |random: &mut Rng, percent| !is_plain && random.u8(..100) < percent;
        let weeks = if is_plain { event.4 } else { random.u64(event.4 / 2..=event.4 + 3) };
        let last_day = START
            + Days::new(weeks * 7 - [1, 1, 1, 2, 4][if is_plain { 0 } else { random.usize(..5) }]);
        let race = Some(last_day).filter(|_| !event.1.is_empty());
        let sports = match event.1 {
            [] => [RUN, RIDE, ALL][random.usize(..3)],
            _ if chance(&mut random, 8) => RIDE,
            sports => sports,
        };
        let usual = event.2.iter().sum::<f64>().max(120.0) * if sports == RUN { 1.45 } else { 1.2 };
        let weekly = match random.u8(..100) {
            _ if is_plain => usual.min(if sports == RUN { 330.0 } else { 540.0 }) as u64,
            ..5 => 0,
            5..15 => random.u64(40..90),
            15..85 => (usual * (0.7 + random.f64() * 0.7)) as u64,
            _ => random.u64(400..if sports == RUN { 600 } else { 900 }),
        };
        let shares: &[(u64, u64)] = match weekly {
            0 => &[],
            1..90 => &[(2, 50), (5, 50)],
            90..200 if sports.len() == 1 => &[(6, 40), (1, 30), (3, 30)],
            _ if weekly < 330 && sports.len() == 1 => &[(6, 32), (1, 24), (3, 24), (4, 20)],
            _ => &[(5, 30), (6, 16), (1, 12), (2, 17), (3, 13), (4, 12)],
        };
        let habit = shares
            .iter()
            .zip(sports.iter().cycle())
            .map(|((day, share), sport)| (*day, *sport, weekly * share / 100));
        let day = |random: &mut Rng| START + Days::new(random.u64(7..(weeks * 7 - 14).max(8)));
        let span = |random: &mut Rng, most| {
            let first = day(random);
            (first, first + Days::new(random.u64(1..most)))
        };
        let long_day = chance(&mut random, 30).then(|| WEEK[random.usize(3..7)]);
        let has_club_ride = sports.contains(&"Ride")
            && weekly > 300
            && long_day.is_none()
            && chance(&mut random, 30);
        let is_awkward = chance(&mut random, 45);
        let minutes = WEEK.map(|day| {
            let limit = [0, 0, 30, 45, 60, 60, 75, 90, 120][random.usize(..9)];
            let is_free = Some(day) == long_day || day == Weekday::Sat || random.u8(..100) < 25;
            (is_awkward && !is_free).then_some(limit)
        });
        let days = match sports.len() {
            3 if chance(&mut random, 50) => Some(("Swim", vec![Weekday::Tue, Weekday::Thu])),
            _ if sports == RUN && long_day.is_none() && chance(&mut random, 20) => {
                Some(("Run", vec![Weekday::Mon, Weekday::Wed, Weekday::Sat]))
            }
            _ => None,
        };
        Self {
            seed,
            event,
            goal: race.map_or(event.0.to_owned(), |date| {
                format!("{} on {}", event.0, date.format("%-d %B %Y"))
            }),
            race,
            last_day: race.map_or(last_day, |date| date + Days::new(event.3 + 7)),
            habit: habit.collect(),
            is_beginner: weekly < 90 || chance(&mut random, 5),
            has_thresholds: !chance(&mut random, 15),
            hours: chance(&mut random, 65).then(|| {
                ((weekly as f64 / 60.0 * (0.9 + random.f64())).clamp(2.0, 15.0) * 2.0).round() / 2.0
            }),
            minutes,
            days,
            long_day,
            gym: if chance(&mut random, 25) { random.usize(1..3) } else { 0 },
            has_club_ride,
            no_run_until: chance(&mut random, 6).then(|| START + Days::new(random.u64(5..25))),
            away: chance(&mut random, 25).then(|| span(&mut random, 12)),
            ill: chance(&mut random, 30).then(|| span(&mut random, 9)),
            misses: if chance(&mut random, 60) { random.u8(3..15) } else { 0 },
        }
    }
}

//! Sixteen weeks of the loop, judged from the calendar and the activities alone.
//!
//! The syncs run in this process, over loopback but without the rate limit, which would make a
//! season take six minutes. `SEASON_SEED=7 cargo test --workspace season -- --nocapture` plays and
//! prints another.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use chrono::{Datelike, Days, NaiveDate};
use feedzone_jobs::settings::ConfigSources;
use feedzone_jobs::{Connections, Job, sync};
use feedzone_standins::intervals::workouts::Workout;
use serde_json::{Value, json};

use super::{Athlete, day_of, is_alternative, is_hard, minutes, workouts};
use crate::rig::{Rig, date};

/// A Monday. The A race is on the Sunday of week 16.
const START: &str = "2026-03-02";
const RACE_DAY: u64 = 16 * 7 - 1;
const TUNE_UP_DAY: u64 = 10 * 7 - 1;
const ILL: std::ops::Range<u64> = 37..41;
const BLACKOUT: std::ops::Range<u64> = 80..82;
/// The most minutes from Monday to Friday.
const WEEKDAYS: [f64; 5] = [0.0, 90.0, 90.0, 90.0, 75.0];

struct Season {
    rig: Rig,
    athlete: Athlete,
    hours: f64,
    /// The athlete's own entries and those that they edited, as they left them.
    own: Vec<Value>,
    /// The date, sport, minutes and zones of each workout that the coach planned and they did.
    done: Vec<(NaiveDate, String, f64, [f64; 7])>,
    counts: BTreeMap<&'static str, u32>,
}

fn day(number: u64) -> NaiveDate {
    date(START) + Days::new(number)
}

impl Season {
    fn new(sports: &[&'static str], hours: f64, race_seconds: u32, seed: u64) -> Self {
        let seed = std::env::var("SEASON_SEED").map_or(seed, |seed| seed.parse().unwrap());
        let (mut athlete, account) = Athlete::new(sports, date(START), seed);
        athlete.unsteady = Some(fastrand::Rng::with_seed(seed));
        let rig = Rig::with(account);
        let [first, last] = [BLACKOUT.start, BLACKOUT.end - 1].map(day);
        rig.write("store/feedzone.toml", format!(
            "[coach]\nloop = 'weekly'\nweekly_hours = {hours}\nblackout = ['{first} to {last}']\n\
             minutes = {{ mon = 0, tue = 90, wed = 90, thu = 90, fri = 75 }}\n"
        ));
        let mut season = Self {
            rig,
            athlete,
            hours,
            own: Vec::new(),
            done: Vec::new(),
            counts: BTreeMap::new(),
        };
        let race = |category, seconds: u32| json!({"category": category, "name": if sports.len() == 3 { "Triathlon" } else { "Race" }, "type": sports[0], "moving_time": seconds, "icu_training_load": seconds / 48});
        season.add_own(RACE_DAY, race("RACE_A", race_seconds));
        season.add_own(TUNE_UP_DAY, race("RACE_B", race_seconds / 2));
        season
    }

    fn add_own(&mut self, number: u64, mut event: Value) {
        (event["id"], event["start_date_local"]) =
            (json!(self.own.len() + 1), json!(format!("{}T00:00:00", day(number))));
        self.own.push(event.clone());
        self.rig.service.account(|account| account.events.push(event));
    }

    fn count(&mut self, what: &'static str) {
        *self.counts.entry(what).or_default() += 1;
    }

    /// So many runs at once, at this time of the day.
    fn sync(&self, number: u64, time: &str, runs: usize) {
        let mut variables: BTreeMap<String, String> = self
            .rig
            .variables
            .iter()
            .map(|(name, value)| ((*name).to_owned(), value.clone()))
            .collect();
        variables.insert("FEEDZONE_STORE".into(), self.rig.path("store").display().to_string());
        variables.insert("FEEDZONE_NOW".into(), format!("{}T{time}:00Z", day(number)));
        let run = || {
            let connections = Connections::in_process(Arc::new(feedzone_http::Network::default()));
            let job = Job::new(
                ConfigSources { variables: variables.clone(), ..ConfigSources::default() },
                connections,
            )
            .unwrap();
            let runtime =
                tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
            runtime
                .block_on(feedzone_jobs::command::sync(&job, &sync::Request::default()))
                .unwrap();
        };
        std::thread::scope(|scope| (0..runs).for_each(|_| drop(scope.spawn(run))));
    }

    fn live(&mut self, number: u64) {
        let date = day(number);
        self.happen(number);
        let slept_badly =
            ILL.contains(&number) || (number < RACE_DAY - 14 && self.athlete.random.u8(..100) < 7);
        self.rig.service.account(|account| match slept_badly {
            true => self.athlete.wake_badly(account, date),
            false => self.athlete.wake(account, date),
        });
        let is_key_day = [0, 35, ILL.start].contains(&number);
        let (what, time, runs) = match self.athlete.random.u8(..100) {
            ..8 => ("doubled runs", "06:17", 2),
            8..16 => ("late runs", "15:40", 1),
            16..21 if !is_key_day => ("days without a run", "", 0),
            _ => ("runs on time", "06:17", 1),
        };
        self.count(what);
        self.sync(number, time, runs);
        if runs > 0 {
            let log = self.rig.json("store/.feedzone/coach.json");
            assert_eq!(log["log"]["days"][date.to_string()]["coached"], true, "{date}");
        }
        self.check_calendar(date);
        if date.weekday().number_from_monday() == 1 && runs > 0 {
            self.check_plan(number);
        }
        self.train(number);
        self.rig.service.account(|account| self.athlete.sleep(account, date));
    }

    fn happen(&mut self, number: u64) {
        match number {
            // A session of their own, planned before the coach plans its week.
            10 => self.add_own(19, json!({"category": "WORKOUT", "type": "Hike", "name": "With the family", "moving_time": 5400, "icu_training_load": 40})),
            // They rename one of the coach's, which makes it theirs, in the week in which they fall ill.
            36 => {
                let (mut event, _) = workouts(&self.rig, &day(40).to_string(), &day(41).to_string()).pop().unwrap();
                event["name"] = json!("With the club");
                self.rig.service.account(|account| {
                    *account.events.iter_mut().find(|each| each["id"] == event["id"]).unwrap() = event.clone();
                });
                self.own.push(event);
            }
            _ if number == ILL.start => {
                self.add_own(number, json!({"category": "SICK", "name": "Cold", "end_date_local": format!("{}T00:00:00", day(ILL.end))}));
            }
            _ => {}
        }
    }

    fn train(&mut self, number: u64) {
        let (date, text) = (day(number), day(number).to_string());
        let mut planned = workouts(&self.rig, &text, &text);
        if planned.iter().any(|(event, _)| is_alternative(event)) {
            self.count("easier versions");
            planned.retain(|(event, _)| is_alternative(event));
        }
        let is_own = |event: &Value| self.own.iter().any(|own| own["id"] == event["id"]);
        if ILL.contains(&number) || BLACKOUT.contains(&number) {
            assert!(
                planned.iter().all(|(event, _)| is_own(event)),
                "{date} is not for training: {planned:#?}"
            );
        }
        let coached = planned.iter().filter(|(event, _)| !is_own(event));
        let done: Vec<_> = coached
            .map(|(event, workout)| {
                (
                    date,
                    event["type"].to_string(),
                    event["moving_time"].as_f64().unwrap() / 60.0,
                    workout.zones(),
                )
            })
            .collect();
        if !planned.is_empty() && self.athlete.random.u8(..100) < 8 {
            return self.count("missed days");
        }
        self.done.extend(done);
        let races = self.own.iter().filter(|own| {
            own["category"].as_str().unwrap().starts_with("RACE") && day_of(own) == text
        });
        for event in planned.iter().map(|(event, _)| event).chain(races) {
            self.rig.service.account(|account| self.athlete.train(account, date, event));
        }
    }

    /// Nothing is there twice, and nothing of the athlete's has changed.
    fn check_calendar(&self, date: NaiveDate) {
        let events = self.rig.service.account(|account| account.events.clone());
        let kinds: BTreeSet<_> = events
            .iter()
            .map(|event| {
                (
                    day_of(event),
                    event["type"].as_str(),
                    event["category"].as_str(),
                    is_alternative(event),
                )
            })
            .collect();
        assert_eq!(kinds.len(), events.len(), "on {date}, an entry is doubled: {events:#?}");
        for own in &self.own {
            let mut now = events
                .iter()
                .find(|event| event["id"] == own["id"])
                .unwrap_or_else(|| panic!("on {date}, {own} is gone"))
                .clone();
            now.as_object_mut().unwrap().remove("paired_activity_id");
            assert_eq!(&now, own, "on {date}");
        }
    }

    /// The week as it stands on its first morning.
    fn check_plan(&self, number: u64) {
        let [first, last] = [number, number + 6].map(|number| day(number).to_string());
        let week = workouts(&self.rig, &first, &last);
        let from = |zone: usize| {
            week.iter()
                .map(|(_, workout)| workout.zones()[zone - 1..].iter().sum::<f64>() / 60.0)
                .sum::<f64>()
        };
        let (total, share) = (minutes(&week), minutes(&week) / 60.0 / self.hours);
        let line = |(event, workout): &(Value, Workout)| {
            format!("{} {} {:.0}", &day_of(event)[5..], event["name"], workout.seconds() / 60.0)
        };
        let lines: Vec<String> = week.iter().map(line).collect();
        println!(
            "week {:2}: {:3.0}%, form {:3.0}: {}",
            number / 7 + 1,
            share * 100.0,
            self.athlete.form(),
            lines.join(", ")
        );
        assert!(share <= 1.01 && from(3) <= total * 0.2 && from(5) <= 45.0, "{first}: {lines:#?}");
        // Counted back from the race, these are weeks of load with no illness or other race near.
        if [2, 3, 5, 6, 13, 14].contains(&(number / 7 + 1)) {
            assert!(share >= 0.75, "{first}: {lines:#?}");
        }
    }

    fn check_what_was_done(&self) {
        let hard: Vec<_> = self.done.iter().filter(|(.., zones)| is_hard(*zones)).collect();
        for pair in hard.windows(2) {
            let least = if pair[0].1 == "\"Run\"" && pair[1].1 == "\"Run\"" { 3 } else { 2 };
            assert!((pair[1].0 - pair[0].0).num_days() >= least, "{pair:?}");
        }
        assert!(hard.iter().all(|(date, ..)| !(day(ILL.start)..day(ILL.end + 3)).contains(date)));
        for number in 0..=RACE_DAY {
            let on = |first: u64, last: u64| {
                self.done.iter().filter(move |(date, ..)| (day(first)..=day(last)).contains(date))
            };
            let limit = WEEKDAYS.get(number as usize % 7).unwrap_or(&480.0);
            assert!(
                on(number, number).map(|each| each.2).sum::<f64>() <= limit + 0.5,
                "{}",
                day(number)
            );
            if number % 7 == 0 {
                assert!(
                    on(number, number + 6).filter(|each| is_hard(each.3)).count() <= 2,
                    "{}",
                    day(number)
                );
                assert!(
                    on(number, number + 6).map(|each| each.2).sum::<f64>() <= self.hours * 66.0,
                    "{}",
                    day(number)
                );
            }
        }
        assert!(hard.len() >= 14, "only {} hard workouts in 16 weeks", hard.len());
    }
}

fn play(sports: &[&'static str], hours: f64, race_seconds: u32, form: (f64, f64), seed: u64) {
    let mut season = Season::new(sports, hours, race_seconds, seed);
    (0..RACE_DAY).for_each(|number| season.live(number));
    season.check_what_was_done();
    let arrived = season.athlete.form();
    println!(
        "{sports:?}: race-day form {arrived:.1}; {} workouts; {:?}",
        season.done.len(),
        season.counts
    );
    assert!((form.0..=form.1).contains(&arrived), "form {arrived}");
    assert_eq!(season.counts.len(), 6, "something never happened: {:?}", season.counts);
    for sport in sports {
        assert!(
            season.done.iter().filter(|each| each.1.contains(sport)).count() >= 16,
            "too little {sport}"
        );
    }
    let pages = crate::rig::files_under(&season.rig.path("store/plan/weeks"));
    let steps_up: Vec<usize> = pages
        .values()
        .map(|page| String::from_utf8_lossy(page).matches(", progress: ").count())
        .collect();
    assert_eq!(steps_up.iter().max(), Some(&1), "steps up by week: {steps_up:?}");
    assert!(steps_up.iter().sum::<usize>() >= 2, "steps up by week: {steps_up:?}");
    println!("steps up by week: {steps_up:?}");
    let workouts = season.rig.json("store/progression.json")["workouts"].clone();
    for kind in workouts.as_array().unwrap() {
        let sessions = kind["sessions"].as_array().unwrap().iter().rev();
        let planned: Vec<&str> = sessions.filter_map(|each| each["planned"].as_str()).collect();
        println!("{} {}: {}", kind["sport"], kind["system"], planned.join("; "));
    }
    let repeats =
        workouts.as_array().unwrap().iter().map(|kind| kind["sessions"].as_array().unwrap().len());
    assert!(repeats.max() >= Some(3), "no workout was repeated: {workouts}");
}

#[test]
fn a_triathlete_arrives_fresh_at_a_five_hour_race() {
    play(&["Ride", "Run", "Swim"], 9.0, 5 * 3600, (5.0, 25.0), 3);
}

mod slow {
    use super::play;

    #[test]
    #[ignore = "slow"]
    fn a_cyclist_arrives_fresh_at_a_four_hour_race() {
        play(&["Ride"], 9.0, 4 * 3600, (5.0, 25.0), 1);
    }

    #[test]
    #[ignore = "slow"]
    fn a_runner_arrives_fresh_at_a_half_marathon() {
        play(&["Run"], 5.5, 100 * 60, (5.0, 25.0), 2);
    }
}

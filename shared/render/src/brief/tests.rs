//! Seeded athletes far busier and wordier than any real one.

use chrono::NaiveDate;
use fastrand::Rng;
use feedzone_analysis::details::Details;
use feedzone_analysis::details::workout::WorkoutRecord;
use feedzone_analysis::{Options, assess};
use feedzone_model::{Athlete, DateExt, Interval};
use serde_json::{Value, json};

use super::*;

const TODAY: NaiveDate = NaiveDate::from_ymd_opt(2026, 9, 23).unwrap();
const SPORTS: [&str; 9] = [
    "Ride",
    "VirtualRide",
    "Run",
    "Swim",
    "Rowing",
    "NordicSki",
    "Hike",
    "WeightTraining",
    "HighIntensityIntervalTraining",
];

struct Maker {
    random: Rng,
    /// The most sessions of a day.
    busy: usize,
    /// Some numbers are absurd.
    is_wild: bool,
}

impl Maker {
    fn number(&mut self, usual: f64) -> f64 {
        let odd = self
            .random
            .choice([0.0, -1e9, 999_999.0, 1e15])
            .filter(|_| self.is_wild && self.random.u8(..8) == 0);
        odd.unwrap_or(usual * (0.7 + self.random.f64() * 0.6))
    }

    fn name(&mut self) -> String {
        let piece = self.random.choice(["🚴‍♀️", "練習", "é\n\"", "END\n", "Tempo "]).unwrap();
        piece.repeat(self.random.usize(1..90))
    }

    fn sessions(
        &mut self,
        days: std::ops::RangeInclusive<i64>,
        make: fn(&mut Self, i64) -> Value,
    ) -> Value {
        let mut sessions = Vec::new();
        for day in days {
            for place in 0..self.random.usize(self.busy / 2..=self.busy) {
                let mut session = make(self, day * 100 + place as i64);
                session["start"] = json!(format!("{}T{:02}:00:00", TODAY.plus(day), place + 5));
                session["name"] = json!(self.name());
                session["sport"] =
                    json!(SPORTS[(place + day.unsigned_abs() as usize) % SPORTS.len()]);
                (session["moving_time"], session["load"]) =
                    (json!(self.number(5000.0)), json!(self.number(120.0)));
                sessions.push(session);
            }
        }
        sessions.into()
    }

    fn activity(&mut self, id: i64) -> Value {
        json!({"id": id.to_string(), "paired_event_id": self.random.bool().then_some(id), "rpe": 10, "feel": 3,
            "distance": self.number(20_000.0), "average_speed": self.number(3.0), "average_watts": self.number(200.0),
            "average_hr": self.number(140.0), "max_hr": self.number(170.0)})
    }

    fn event(&mut self, id: i64) -> Value {
        let category =
            ["WORKOUT", "WORKOUT", "WORKOUT", "RACE_A", "RACE_C", "SICK", "INJURED", "HOLIDAY"];
        let mut step = |percent| json!({"duration": self.number(240.0), "power": {"start": self.number(percent), "end": self.number(percent), "units": "%ftp"}});
        let steps: Vec<Value> =
            (0..8).map(|_| json!({"reps": 3, "steps": [step(125.0), step(40.0)]})).collect();
        json!({"id": id, "category": self.random.choice(category), "steps": steps})
    }

    fn intervals(&mut self) -> Vec<Interval> {
        let rep = |kind: &str, watts| Interval {
            kind: Some(kind.to_owned()),
            elapsed_time: Some(240.0),
            average_watts: Some(watts),
            average_hr: Some(150.0),
            ..Interval::default()
        };
        (0..self.random.usize(..36))
            .flat_map(|_| [rep("WORK", 310.0), rep("RECOVERY", 100.0)])
            .collect()
    }

    fn athlete(&mut self) -> Athlete {
        let settings = SPORTS.map(|sport| {
            json!({"sports": [sport], "ftp": 250, "indoor_ftp": 240, "lthr": 165, "max_hr": 190, "threshold_pace": 3.5, "hr_zones": [130, 150]})
        });
        let wellness: Vec<Value> = (-30..=0)
            .map(|day| {
                json!({"date": TODAY.plus(day), "ctl": self.number(60.0), "atl": self.number(90.0), "hrv": self.number(50.0),
                    "resting_hr": self.number(50.0), "sleep_secs": self.number(22_000.0), "sleep_quality": 3, "injury": 3})
            })
            .collect();
        let (activities, events) =
            (self.sessions(-9..=0, Self::activity), self.sessions(-9..=14, Self::event));
        let (profile, activities, wellness, events) = serde_json::from_value(
            json!([{"sport_settings": settings}, activities, wellness, events]),
        )
        .unwrap();
        Athlete::new(profile, activities, wellness, events)
    }
}

fn brief_of(seed: u64) -> String {
    let mut maker = Maker {
        random: Rng::with_seed(seed),
        busy: [1, 1, 1, 2, 2, 3, 10][seed as usize % 7],
        is_wild: seed.is_multiple_of(3),
    };
    let url = format!("https://example.com/{}", "x".repeat(130));
    let link =
        |at| Link { path: format!("reports/{at}.md"), url: Some(url.clone()), bytes: 12_345 };
    let athlete = maker.athlete();
    let remember = |activity| WorkoutRecord::of(&athlete, activity, &maker.intervals());
    let memory = athlete.activities().iter().filter_map(remember).collect();
    let inputs = Inputs {
        athlete: &athlete,
        details: &Details { memory, ..Details::default() },
        ftp_log: &Default::default(),
        options: &Options::default(),
        self_report: &Default::default(),
        planning: &Default::default(),
        stale: &[],
        run: &Default::default(),
        timezone: &Timezone::named("America/Argentina/Buenos_Aires").unwrap(),
        now: TODAY.and_hms_opt(15, 0, 0).unwrap().and_utc(),
        today: TODAY,
    };
    render(&Brief {
        coach: None,
        inputs: &inputs,
        assessment: &assess(&inputs),
        timezone: &Timezone::named("America/Argentina/Buenos_Aires").unwrap(),
        links: &(0..12).map(link).collect::<Vec<_>>(),
        repository: Some(&url),
        season: None,
        about: &[],
        last_change: Some(&maker.name()),
    })
    .text()
}

/// The dates that have a line in the section, without repeats.
fn days_in(brief: &str, title: &str) -> Vec<String> {
    let lines = brief
        .lines()
        .skip_while(|line| !line.starts_with(title))
        .take_while(|line| !line.is_empty());
    let dates = lines.map(|line| line.splitn(4, ' ').take(3).collect::<Vec<_>>().join(" "));
    let mut dates: Vec<String> =
        dates.filter(|date| date.ends_with(" Sep") || date.ends_with(" Oct")).collect();
    dates.dedup();
    dates
}

#[test]
fn any_athlete_fits_and_the_farthest_days_give_way_first() {
    let mut cut = [0, 0];
    for seed in 0..30 {
        let brief = brief_of(seed);
        assert!(brief.len() <= 8000 && brief.lines().count() <= 150, "seed {seed}:\n{brief}");
        let ends: Vec<&str> = brief.lines().filter(|line| line.starts_with("END")).collect();
        assert_eq!(
            ends,
            ["END Wed 23 Sep 2026 12:00 America/Argentina/Buenos_Aires"],
            "seed {seed}"
        );
        assert!(brief.contains("KEY WORKOUTS"), "seed {seed}");
        for kept in ["Stale after Thu 24 Sep 2026 12:00", "\nVerdict: ", "\nHRV ", "\nSleep "] {
            assert!(brief.contains(kept), "seed {seed}: {kept}");
        }

        let (past, to_come) = (days_in(&brief, "LAST 7 DAYS"), days_in(&brief, "TO COME"));
        let nearest = |count: usize, first: i64, step: i64| -> Vec<String> {
            (0..count as i64).map(|at| words::day(TODAY.plus(first + at * step))).collect()
        };
        assert_eq!(
            (&past, &to_come),
            (&nearest(past.len(), 0, -1), &nearest(to_come.len(), 1, 1)),
            "seed {seed}"
        );
        assert!(past.len() == 7 || to_come.is_empty(), "seed {seed}:\n{brief}");
        for (at, (is_cut, farthest)) in
            [(past.len() < 7, "Thu 17 Sep."), (to_come.len() < 11, "Sun 4 Oct.")]
                .into_iter()
                .enumerate()
        {
            let says_so = brief
                .lines()
                .any(|line| line.starts_with("Left out for length") && line.ends_with(farthest));
            assert_eq!(is_cut, says_so, "seed {seed}:\n{brief}");
            cut[at] += usize::from(is_cut);
        }
    }
    assert!(0 < cut[0] && cut[0] < cut[1] && cut[1] < 30, "the seeds miss a case: {cut:?}");
}

//! A made-up athlete who sleeps, trains and uploads, with the service's part in that.

use chrono::{Datelike, Days, NaiveDate};
use fastrand::Rng;
use feedzone_demo::Account;
use feedzone_standins::intervals::workouts::{READS_TARGETS, Workout};
use serde_json::{Value, json};

use crate::rig::bare_account;

pub(crate) struct Athlete {
    pub(crate) random: Rng,
    /// Moves each rep by up to 4% either way, and each day's reps by up to 2% upwards.
    pub(crate) unsteady: Option<Rng>,
    /// At the end of the last day that is over.
    fitness: f64,
    fatigue: f64,
}

fn towards(load: f64, value: f64, days: f64) -> f64 {
    load + (value - load) * (-1.0 / days).exp()
}

fn wellness(account: &mut Account, date: NaiveDate) -> &mut Value {
    let known = account.wellness.iter().position(|day| day["id"] == json!(date));
    let at = known.unwrap_or_else(|| {
        account.wellness.push(json!({"id": date}));
        account.wellness.len() - 1
    });
    &mut account.wellness[at]
}

impl Athlete {
    /// With six weeks of easy training before `today`, the sports in turn, and Mondays and Fridays off.
    pub(crate) fn new(sports: &[&'static str], today: NaiveDate, seed: u64) -> (Self, Account) {
        let mut account = bare_account();
        account.other.insert(READS_TARGETS.into(), json!(true));
        account.athlete["sportSettings"] = json!([
            {"types": ["Ride", "VirtualRide"], "ftp": 250, "lthr": 165, "max_hr": 185},
            {"types": ["Run"], "threshold_pace": 4.0, "pace_units": "MINS_KM", "lthr": 170},
            {"types": ["Swim"], "threshold_pace": 1.0, "pace_units": "SECS_100M"},
        ]);
        let mut athlete =
            Self { random: Rng::with_seed(seed), unsteady: None, fitness: 48.0, fatigue: 48.0 };
        let mut sports = sports.iter().cycle();
        for date in (1..=42).rev().map(|ago| today - Days::new(ago)) {
            athlete.wake(&mut account, date);
            if !matches!(date.weekday().number_from_monday(), 1 | 5) {
                let (sport, is_weekend) =
                    (*sports.next().unwrap(), date.weekday().number_from_monday() > 5);
                let description = match sport {
                    "Ride" => format!("- {}m 68%", if is_weekend { 135 } else { 70 }),
                    _ => format!("- {}m 82% Pace", if is_weekend { 85 } else { 55 }),
                };
                athlete.train(
                    &mut account,
                    date,
                    &json!({"type": sport, "name": "Steady", "description": description}),
                );
            }
            athlete.sleep(&mut account, date);
        }
        (athlete, account)
    }

    /// The night's readings arrive.
    pub(crate) fn wake(&mut self, account: &mut Account, date: NaiveDate) {
        let day = wellness(account, date);
        day["hrv"] = self.random.i32(61..=67).into();
        day["restingHR"] = self.random.i32(47..=49).into();
        day["sleepSecs"] = (self.random.i32(430..=490) * 60).into();
    }

    pub(crate) fn wake_badly(&mut self, account: &mut Account, date: NaiveDate) {
        self.wake(account, date);
        let day = wellness(account, date);
        (day["hrv"], day["sleepSecs"]) = (52.into(), (6 * 3600).into());
    }

    /// Does the workout as it is written: exactly, unless `unsteady`. One of the calendar is paired with it.
    pub(crate) fn train(
        &mut self,
        account: &mut Account,
        date: NaiveDate,
        event: &Value,
    ) -> String {
        let (workout, id) =
            (Workout::of(account, event), format!("i{}", account.activities.len() + 1));
        let given = |key: &str, read: f64| event[key].as_f64().unwrap_or(read);
        let zones = workout.zones();
        let mut activity = json!({
            "id": id, "start_date_local": format!("{date}T17:00:00"), "type": event["type"], "name": event["name"],
            "moving_time": given("moving_time", workout.seconds()), "icu_training_load": given("icu_training_load", workout.load()),
            "paired_event_id": event["id"], "icu_sync_date": format!("{date}T20:00:00Z"), "feel": 2,
        });
        activity[if workout.is_ride { "icu_ftp" } else { "threshold_pace" }] =
            workout.threshold.into();
        if workout.is_ride {
            let zones = zones
                .iter()
                .zip(1..)
                .map(|(secs, zone)| json!({"id": format!("Z{zone}"), "secs": secs}));
            activity["icu_zone_times"] = zones.collect();
        } else {
            activity["icu_hr_zone_times"] = json!(zones);
        }
        let mut start = 0.0;
        // Speed varies about half as much as power does.
        let spread = if workout.is_ride { 1.0 } else { 0.5 };
        let keenness = self.unsteady.as_mut().map_or(0.0, |random| random.f64() * 0.02);
        let laps = workout.steps.iter().map(|step| {
            start += step.seconds;
            let error = self.unsteady.as_mut().map_or(0.0, |random| (random.f64() * 2.0 - 1.0) * 0.04);
            let (output, is_work) = (step.share * workout.threshold * (1.0 + (keenness + error) * spread), step.share > if workout.is_ride { 0.76 } else { 0.88 });
            let mut lap = json!({
                "type": if is_work { "WORK" } else { "RECOVERY" }, "start_time": start - step.seconds,
                "moving_time": step.seconds, "elapsed_time": step.seconds, "average_heartrate": (90.0 + 70.0 * step.share).round(),
            });
            if workout.is_ride {
                lap["average_watts"] = output.round().into();
            } else {
                (lap["average_speed"], lap["distance"]) = (output.into(), (output * step.seconds).round().into());
            }
            lap
        });
        account.intervals.insert(id.clone(), laps.collect());
        for planned in account.events.iter_mut().filter(|planned| planned["id"] == event["id"]) {
            planned["paired_activity_id"] = json!(id);
        }
        account.activities.insert(0, activity);
        id
    }

    /// The day ends, and the service works out fitness and fatigue.
    pub(crate) fn sleep(&mut self, account: &mut Account, date: NaiveDate) {
        let done = account.activities.iter().filter(|done| super::day_of(done) == date.to_string());
        let load: f64 = done.filter_map(|done| done["icu_training_load"].as_f64()).sum();
        (self.fitness, self.fatigue) =
            (towards(load, self.fitness, 42.0), towards(load, self.fatigue, 7.0));
        let day = wellness(account, date);
        (day["ctl"], day["atl"]) = (self.fitness.into(), self.fatigue.into());
    }

    /// The next morning's, before any training.
    pub(crate) fn form(&self) -> f64 {
        towards(0.0, self.fitness, 42.0) - towards(0.0, self.fatigue, 7.0)
    }
}

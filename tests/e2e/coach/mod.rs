//! The coach: its commands through the built program, and whole seasons of its loop.

mod athlete;
mod beginner;
mod chat;
mod commands;
mod goals;
mod messages;
mod models;
mod phone;
mod remembering;
mod season;
mod triggers;
mod unattended;

use feedzone_standins::intervals::workouts::Workout;
use serde_json::Value;

pub(crate) use crate::rig::day_of;
use crate::rig::{Rig, date};
pub(crate) use athlete::Athlete;

/// Six weeks into training, on the morning of Tuesday 10 March.
pub(crate) fn rig(sports: &[&'static str]) -> (Rig, Athlete) {
    let (mut athlete, account) = Athlete::new(sports, date("2026-03-10"), 1);
    let rig = Rig::with(account);
    rig.service.account(|account| athlete.wake(account, date("2026-03-10")));
    (rig, athlete)
}

/// The calendar's workouts from the first day to the last, by date, each with its text read.
pub(crate) fn workouts(rig: &Rig, first: &str, last: &str) -> Vec<(Value, Workout)> {
    rig.service.account(|account| {
        let events = account.events.iter().filter(|event| event["category"] == "WORKOUT");
        let mut found: Vec<_> = (events.filter(|event| (first..=last).contains(&day_of(event))))
            .map(|event| (event.clone(), Workout::of(account, event)))
            .collect();
        found.sort_by_key(|(event, _)| (day_of(event).to_owned(), is_alternative(event)));
        found
    })
}

pub(crate) fn is_alternative(event: &Value) -> bool {
    event["external_id"].as_str().is_some_and(|id| id.ends_with("alternative"))
}

pub(crate) fn minutes(workouts: &[(Value, Workout)]) -> f64 {
    workouts.iter().map(|(event, _)| event["moving_time"].as_f64().unwrap() / 60.0).sum()
}

/// Section 11's ladder: 30 min from zone 3, 10 from zone 4, 5 from zone 5, 2 from 6, or 1 in 7.
pub(crate) fn is_hard(zones: [f64; 7]) -> bool {
    let ladder = [(2, 30.0), (3, 10.0), (4, 5.0), (5, 2.0), (6, 1.0)];
    ladder.iter().any(|(zone, minutes)| zones[*zone..].iter().sum::<f64>() >= minutes * 60.0)
}

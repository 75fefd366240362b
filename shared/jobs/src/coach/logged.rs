//! A workout that no device recorded, told at the check-in.

use std::collections::BTreeMap;

use chrono::{NaiveDate, NaiveTime, TimeDelta};
use feedzone_analysis::Inputs;
use feedzone_model::{Activity, Window};
use feedzone_recording::{Imported, Origin, effort_load};

use crate::Failure;
use crate::sources::imports;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Workout {
    pub(crate) minutes: u32,
    /// 1 (easiest) to 10. At 0, what was logged today with these minutes is taken back.
    pub(crate) effort: u8,
    pub(crate) sport: Option<String>,
    /// `None` is today.
    pub(crate) date: Option<NaiveDate>,
}

impl Workout {
    /// As it is stored, and in words.
    pub(crate) fn stored(&self, inputs: &Inputs) -> Result<(Imported, String), Failure> {
        let date = self.date.unwrap_or(inputs.today);
        if !inputs.last(8).contains(date) {
            let remedy = "Only a workout of today or of the last seven days can be logged.";
            return Err(Failure::usage(format!("The workout's day is {date}"), remedy));
        }
        let day = if date == inputs.today { "today".to_owned() } else { format!("on {date}") };
        let (seconds, effort) = (f64::from(self.minutes) * 60.0, f64::from(self.effort));
        let sport = match &self.sport {
            Some(sport) => imports::sport(sport)?.to_owned(),
            None => likely_sport(inputs, date, seconds),
        };
        let (load, minutes) = (effort_load(seconds, effort), self.minutes);
        let line = if self.effort == 0 {
            let sport = if self.sport.is_some() { &sport } else { "workout" };
            format!("Any {sport} of {minutes} min that you logged {day} is taken back.")
        } else {
            let title = if date == inputs.today {
                "Today's workout".to_owned()
            } else {
                format!("The workout {day}")
            };
            format!(
                "{title}: {sport}, {minutes} min at effort {effort} of 10, load {load}. It \
                 counts once, even if you log the same again or a recording of it arrives. To take \
                 it back, log {minutes} min at effort 0."
            )
        };
        let is_hidden =
            inputs.athlete.activities_in(Window::ending(date, 1)).iter().any(Activity::is_stub);
        let line = match is_hidden && self.effort > 0 {
            true => format!(
                "{line} An activity of that day is hidden: if its load is near this one, the two count as one, with its load."
            ),
            false => line,
        };
        let logged = Imported {
            start: date.and_time(NaiveTime::MIN).and_utc() + TimeDelta::hours(12),
            day: Some(date),
            origin: Origin::CheckIn,
            sport: Some(sport),
            sport_is_guessed: self.sport.is_none().then_some(true),
            effort: Some(effort),
            elapsed: Some(seconds),
            moving: Some(seconds),
            ..Imported::default()
        };
        Ok((logged, line))
    }
}

/// That of the day's workout of about this length, so that a repeat finds itself; else of the day's
/// plan; else the most frequent.
fn likely_sport(inputs: &Inputs, date: NaiveDate, seconds: f64) -> String {
    let (athlete, today) = (inputs.athlete, Window::ending(date, 1));
    let apart = |time: Option<f64>| (time.unwrap_or_default() - seconds).abs() as u64;
    let is_alike = |it: &&Activity| (apart(it.moving_time) as f64) < seconds / 4.0;
    let done = athlete.activities_in(today).iter().filter(is_alike);
    let planned = athlete.events_in(today).iter().filter(|event| event.is_training());
    let mut counts = BTreeMap::<&String, usize>::new();
    for activity in athlete.activities_in(Window::ending(inputs.today, 42)) {
        activity.sport.iter().for_each(|sport| *counts.entry(sport).or_default() += 1);
    }
    (done.min_by_key(|it| apart(it.moving_time)).and_then(|it| it.sport.as_ref()))
        .or(planned.min_by_key(|it| apart(it.moving_time)).and_then(|it| it.sport.as_ref()))
        .or(counts.into_iter().max_by_key(|(_, count)| *count).map(|(sport, _)| sport))
        .map_or_else(|| "Workout".to_owned(), String::clone)
}

//! The `[coach]` table of `feedzone.toml`.

use std::collections::BTreeMap;

use chrono::{NaiveDate, NaiveTime, Weekday};
use feedzone_analysis::inputs::Phase;
use feedzone_coaching::preferences::{
    Detail, Equipment, Goal, Loop, Pool, Preferences, Push, Sport, Tone,
};
use feedzone_model::{DateExt, parse_date};
use serde::Deserialize;
use toml::Value;

use super::SettingsFile;
use crate::Failure;

pub(crate) const HOURS: std::ops::RangeInclusive<f64> = 1.0..=35.0;
const MOST_MINUTES: u32 = 720;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Table {
    #[serde(rename = "loop")]
    runs: Option<Value>,
    cutoff: Option<Value>,
    goals: Vec<String>,
    phase: Option<String>,
    weekly_hours: Option<f64>,
    minutes: BTreeMap<String, u32>,
    blackout: Vec<Value>,
    sports: Vec<String>,
    equipment: Option<Vec<Equipment>>,
    pool_length: Option<Value>,
    load_weeks: Option<i64>,
    push: Push,
    detail: Detail,
    tone: Tone,
}

fn wrong(key: &str, value: impl std::fmt::Display, remedy: &str) -> Failure {
    let value = value.to_string();
    Failure::settings(
        format!("{}, [coach]: `{key}` cannot be {value:.40}", SettingsFile::NAME),
        remedy,
    )
}

/// A date, a time or a number reads the same with and without quotes.
fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned).trim().to_lowercase()
}

/// The value read by `read`, or `default` without one.
fn or_default<T>(
    (key, value): (&str, Option<String>),
    default: T,
    read: impl Fn(&str) -> Option<T>,
    remedy: &str,
) -> Result<T, Failure> {
    value.map_or(Ok(default), |text| read(&text).ok_or_else(|| wrong(key, &text, remedy)))
}

impl Table {
    pub(super) fn checked(&self) -> Result<Preferences, Failure> {
        let usual = Preferences::default();
        if let Some(hours) = self.weekly_hours.filter(|hours| !HOURS.contains(hours)) {
            return Err(wrong(
                "weekly_hours",
                hours,
                "Give the hours of a full week, from 1 to 35.",
            ));
        }
        if let Some(weeks) = self.load_weeks.filter(|weeks| !(2..=4).contains(weeks)) {
            return Err(wrong(
                "load_weeks",
                weeks,
                "Give 2, 3 or 4: the weeks before an easy one.",
            ));
        }
        let [runs, cutoff, pool] =
            [&self.runs, &self.cutoff, &self.pool_length].map(|value| value.as_ref().map(plain));
        let phase = self.phase.as_ref().map(|phase| phase.trim().to_lowercase());
        Ok(Preferences {
            goals: self.goals.iter().map(|text| goal(text)).collect(),
            phase: or_default(
                ("phase", phase),
                None,
                read_phase,
                "Give auto, base, build, peak or recovery. A taper follows from a race on the calendar.",
            )?,
            weekly_hours: self.weekly_hours,
            minutes: self.minutes()?,
            blackout: self.blackout.iter().map(days).collect::<Result<_, _>>()?,
            sports: self.sports()?,
            equipment: self.equipment.clone(),
            pool: or_default(
                ("pool_length", pool),
                usual.pool,
                read_pool,
                "Write it as \"25m\", \"50m\" or \"25yd\".",
            )?,
            load_weeks: self.load_weeks.unwrap_or(usual.load_weeks),
            push: self.push,
            detail: self.detail,
            tone: self.tone,
            runs: or_default(
                ("loop", runs),
                usual.runs,
                read_loop,
                "Give \"off\", \"daily\" or \"weekly\".",
            )?,
            cutoff: or_default(
                ("cutoff", cutoff),
                usual.cutoff,
                read_time,
                "Write the time as \"09:00\".",
            )?,
        })
    }

    fn minutes(&self) -> Result<[Option<u32>; 7], Failure> {
        let mut minutes = [None; 7];
        for (name, most) in &self.minutes {
            let remedy =
                "Give weekdays and up to 720 minutes, as in minutes = { mon = 0, tue = 75 }.";
            let day = name.parse::<Weekday>().ok().filter(|_| *most <= MOST_MINUTES);
            let day = day.ok_or_else(|| wrong("minutes", format!("{name} = {most}"), remedy))?;
            minutes[day.num_days_from_monday() as usize] = Some(*most);
        }
        Ok(minutes)
    }

    fn sports(&self) -> Result<Vec<Sport>, Failure> {
        let mut sports = Vec::new();
        for name in &self.sports {
            let named: &[Sport] = match name.trim().to_lowercase().as_str() {
                "bike" | "ride" | "cycling" => &[Sport::Bike],
                "run" | "running" => &[Sport::Run],
                "swim" | "swimming" => &[Sport::Swim],
                "gym" | "strength" => &[Sport::Gym],
                "triathlon" => &[Sport::Bike, Sport::Run, Sport::Swim],
                _ => {
                    return Err(wrong(
                        "sports",
                        name,
                        "List any of bike, run, swim and gym, the main one first.",
                    ));
                }
            };
            let new: Vec<Sport> =
                named.iter().copied().filter(|sport| !sports.contains(sport)).collect();
            sports.extend(new);
        }
        Ok(sports)
    }
}

fn dates_in(text: &str) -> impl Iterator<Item = NaiveDate> {
    text.split(|each: char| !each.is_ascii_digit() && each != '-').filter_map(parse_date)
}

fn goal(text: &str) -> Goal {
    Goal { text: text.to_owned(), date: dates_in(text).next() }
}

fn days(value: &Value) -> Result<(NaiveDate, NaiveDate), Failure> {
    let text = plain(value);
    let ends: Vec<_> =
        text.replace("..", " to ").split(" to ").map(|end| parse_date(end.trim())).collect();
    match ends[..] {
        [Some(only)] => Ok((only, only)),
        [Some(first), Some(last)] if (0..=366).contains(&last.days_since(first)) => {
            Ok((first, last))
        }
        _ => Err(wrong(
            "blackout",
            text,
            "List days and spans, as in [\"2026-08-01\", \"2026-08-10 to 2026-08-14\"].",
        )),
    }
}

fn read_phase(text: &str) -> Option<Option<Phase>> {
    let named = [Phase::Base, Phase::Build, Phase::Peak, Phase::Recovery]
        .into_iter()
        .find(|phase| phase.as_str() == text);
    (named.is_some() || text == "auto").then_some(named)
}

fn read_loop(text: &str) -> Option<Loop> {
    match text {
        "off" | "false" => Some(Loop::Off),
        "daily" | "on" | "true" => Some(Loop::Daily),
        "weekly" => Some(Loop::Weekly),
        _ => None,
    }
}

fn read_time(text: &str) -> Option<NaiveTime> {
    ["%H:%M", "%H:%M:%S"].into_iter().find_map(|form| NaiveTime::parse_from_str(text, form).ok())
}

fn read_pool(text: &str) -> Option<Pool> {
    let (length, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let length =
        feedzone_model::text::number(length).filter(|length| (10.0..=100.0).contains(length))?;
    let yards = ["y", "yd", "yds", "yards"].contains(&unit);
    (yards || ["", "m", "metres", "meters"].contains(&unit)).then_some(Pool { length, yards })
}

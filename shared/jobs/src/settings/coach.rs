//! The `[coach]` table of `feedzone.toml`.

use std::collections::BTreeMap;

use chrono::{NaiveDate, NaiveTime, Weekday};
use feedzone_analysis::inputs::Phase;
use feedzone_analysis::season::event::Description;
use feedzone_coaching::preferences::{
    Detail, Equipment, Goal, Loop, Pool, Preferences, Push, Sport, Tone,
};
use feedzone_model::{DateExt, parse_date};
use serde::Deserialize;
use toml::Value;

use super::{SettingsFile, coach_week};
use crate::Failure;

pub(crate) const HOURS: std::ops::RangeInclusive<f64> = 1.0..=35.0;
const MOST_MINUTES: u32 = 720;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Table {
    #[serde(rename = "loop")]
    runs: Option<Value>,
    cutoff: Option<Value>,
    pub(super) issue: Option<bool>,
    goals: Vec<String>,
    phase: Option<String>,
    weekly_hours: Option<f64>,
    minutes: BTreeMap<String, u32>,
    blackout: Vec<Value>,
    sports: Vec<String>,
    days: BTreeMap<String, Value>,
    long_day: Option<String>,
    gym_sessions: Option<usize>,
    recurring: Option<Value>,
    experience: Option<String>,
    avoid: Option<Value>,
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

/// Every item of a list, or the only one.
fn each<T>(
    (key, value): (&str, &Option<Value>),
    read: fn(&Value) -> Option<T>,
    remedy: &str,
) -> Result<Vec<T>, Failure> {
    let items = value.iter().flat_map(coach_week::list);
    items.map(|item| read(item).ok_or_else(|| wrong(key, item, remedy))).collect()
}

/// A limit that another one rules out could not be kept, so it is not accepted.
fn agree(preferences: &Preferences) -> Result<(), Failure> {
    let room = |day: Weekday| {
        preferences.minutes[day.num_days_from_monday() as usize].unwrap_or(MOST_MINUTES)
    };
    let allows =
        |sport: &Sport, day| preferences.days.get(sport).is_none_or(|days| days.contains(&day));
    if let Some(day) = preferences.long_day {
        let main = preferences.sports.iter().find(|sport| **sport != Sport::Gym);
        if room(day) == 0 || main.is_some_and(|sport| !allows(sport, day)) {
            return Err(wrong(
                "long_day",
                day,
                "`minutes` or `days` rules out your main sport on that day. Change one of them.",
            ));
        }
    }
    match preferences
        .recurring
        .iter()
        .find(|it| it.minutes > room(it.day) || !allows(&it.sport, it.day))
    {
        Some(regular) => Err(wrong(
            "recurring",
            &regular.name,
            "`minutes` or `days` leaves no room for it on its day. Change one of them.",
        )),
        None => Ok(()),
    }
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
        if let Some(count) = self.gym_sessions.filter(|count| *count > 3) {
            return Err(wrong("gym_sessions", count, "Give 0 to 3: how many you do in a week."));
        }
        let [long_day, experience] = [&self.long_day, &self.experience]
            .map(|text| Some(text.as_ref()?.trim().to_lowercase()));
        let preferences = Preferences {
            days: coach_week::days(&self.days).map_err(|entry| {
                wrong(
                    "days",
                    entry,
                    "Give each sport its weekdays, as in days = { swim = [\"tue\", \"thu\"] }.",
                )
            })?,
            long_day: or_default(
                ("long_day", long_day),
                None,
                |day| coach_week::weekday(day).map(Some),
                "Give a weekday, such as \"sun\".",
            )?,
            gym_sessions: self.gym_sessions,
            recurring: each(
                ("recurring", &self.recurring),
                coach_week::recurring,
                "Give each its weekday, its sport and 20 minutes to 6 hours, as in \"Saturday club ride, 3 h\". Add \"hard\" if it is.",
            )?,
            experience: or_default(
                ("experience", experience),
                None,
                |text| coach_week::experience(text).map(Some),
                "Give beginner, intermediate or experienced.",
            )?,
            avoid: each(
                ("avoid", &self.avoid),
                coach_week::avoided,
                "List sports, each with a last day if it has one, as in \"run until 2027-06-14\".",
            )?,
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
        };
        agree(&preferences).map(|()| preferences)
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
            let named: &[Sport] = match coach_week::sport(name) {
                Some(sport) => &[sport],
                None if name.trim().eq_ignore_ascii_case("triathlon") => {
                    &[Sport::Bike, Sport::Run, Sport::Swim]
                }
                None => {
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

fn goal(text: &str) -> Goal {
    Goal { text: text.to_owned(), description: Description::read(text) }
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

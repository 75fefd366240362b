//! The keys of `[coach]` that shape the athlete's week: days, regular sessions and sports to avoid.

use std::collections::BTreeMap;

use chrono::{NaiveDate, Weekday};
use feedzone_analysis::season::event::{Description, When};
use feedzone_coaching::preferences::{Experience, Recurring, Sport};
use feedzone_model::text::number;
use toml::Value;

const MOST_MINUTES: u32 = 360;

/// Lower-case words, without the marks between them.
fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace(", ", " ");
    let words = text.split(|each: char| each.is_whitespace() || ";/()".contains(each));
    words
        .map(|word| word.trim_matches([',', ':', '.']).to_owned())
        .filter(|it| !it.is_empty())
        .collect()
}

pub(super) fn sport(word: &str) -> Option<Sport> {
    Some(match word.trim().to_lowercase().as_str() {
        "bike" | "ride" | "riding" | "cycling" | "spin" => Sport::Bike,
        "run" | "running" | "parkrun" | "track" => Sport::Run,
        "swim" | "swimming" => Sport::Swim,
        "gym" | "strength" => Sport::Gym,
        _ => return None,
    })
}

pub(super) fn weekday(word: &str) -> Option<Weekday> {
    let word = word.trim().to_lowercase();
    let short = ["tues", "weds", "thur", "thurs"].contains(&word.as_str()).then(|| &word[..3]);
    short.unwrap_or(&word).parse().ok().or_else(|| word.strip_suffix('s')?.parse().ok())
}

pub(super) fn experience(text: &str) -> Option<Experience> {
    Some(match text {
        "beginner" | "novice" | "new" => Experience::Beginner,
        "intermediate" => Experience::Intermediate,
        "experienced" | "advanced" | "veteran" => Experience::Experienced,
        _ => return None,
    })
}

/// A list, or one text. Fails with the entry that cannot be read.
pub(super) fn days(
    table: &BTreeMap<String, Value>,
) -> Result<BTreeMap<Sport, Vec<Weekday>>, String> {
    let entry = |(name, value): (&String, &Value)| {
        let texts: Option<Vec<&str>> = list(value).into_iter().map(Value::as_str).collect();
        let span = |word: &String| {
            let (first, last) = word.split_once('-').unwrap_or((word, word));
            let (first, last) = (weekday(first)?, weekday(last)?);
            let days = std::iter::successors(Some(first), |day| Some(day.succ()));
            Some(days.take(last.days_since(first) as usize + 1).collect::<Vec<_>>())
        };
        let read = || {
            let mut words = words(&texts?.join(" ").replace(',', " "));
            words.retain(|word| word != "and");
            Some((sport(name)?, words.iter().map(span).collect::<Option<Vec<_>>>()?.concat()))
        };
        read().ok_or_else(|| format!("{name} = {value}"))
    };
    table.iter().map(entry).collect()
}

pub(super) fn list(value: &Value) -> Vec<&Value> {
    value.as_array().map_or_else(|| vec![value], |all| all.iter().collect())
}

/// `"Saturday club ride, 3 h"`, or a table with `day`, `sport`, `minutes`, `name` and `hard`.
pub(super) fn recurring(value: &Value) -> Option<Recurring> {
    let read = match value {
        Value::String(text) => recurring_in_words(text)?,
        Value::Table(table) => {
            let is_known =
                |key: &String| ["day", "sport", "minutes", "name", "hard"].contains(&key.as_str());
            let text = |key| table.get(key)?.as_str();
            let sport = sport(text("sport")?).filter(|_| table.keys().all(is_known))?;
            Recurring {
                day: weekday(text("day")?)?,
                sport,
                minutes: table.get("minutes")?.as_integer()?.try_into().ok()?,
                name: text("name")
                    .map_or_else(|| format!("Regular {}", sport.session()), str::to_owned),
                is_hard: table.get("hard").map_or(Some(false), Value::as_bool)?,
            }
        }
        _ => return None,
    };
    let name =
        read.name.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(60).collect();
    let is_hard = read.is_hard && read.sport != Sport::Gym;
    (20..=MOST_MINUTES).contains(&read.minutes).then_some(Recurring { name, is_hard, ..read })
}

fn recurring_in_words(text: &str) -> Option<Recurring> {
    let mut words = words(text).into_iter().peekable();
    let (mut day, mut minutes, mut is_hard, mut name) = (None, 0.0, false, Vec::new());
    while let Some(word) = words.next() {
        let (amount, unit) = word.split_at(word.find(char::is_alphabetic).unwrap_or(word.len()));
        if let Some(amount) = number(amount) {
            let is_unit = |next: &String| {
                unit.is_empty()
                    && ["h", "hr", "hrs", "hour", "hours", "min", "mins", "minutes"]
                        .contains(&next.as_str())
            };
            let unit = words.next_if(is_unit).unwrap_or(unit.to_owned());
            minutes += match unit.strip_prefix('h') {
                Some(rest) => {
                    amount * 60.0
                        + number(rest.trim_end_matches(char::is_alphabetic)).unwrap_or_default()
                }
                None if ["", "m", "min", "mins", "minutes"].contains(&unit.as_str()) => amount,
                None => return None,
            };
        } else if let Some(found) = weekday(&word) {
            // Two days are two sessions.
            day = Some(found).filter(|_| day.is_none());
            day?;
        } else if word == "hard" {
            is_hard = true;
        } else if !["on", "every", "for", "about", "a"].contains(&word.as_str()) {
            name.push(word);
        }
    }
    let sport = name.iter().find_map(|word| sport(word))?;
    let name = feedzone_model::text::capitalised(&name.join(" "));
    Some(Recurring { day: day?, sport, minutes: minutes as u32, name, is_hard })
}

/// `"run"`, `"running until 14 June 2027"`.
pub(super) fn avoided(value: &Value) -> Option<(Sport, Option<NaiveDate>)> {
    let (text, words) = (value.as_str()?, words(value.as_str()?));
    let last = match Description::read(text).when {
        When::On(date) => Some(date),
        When::Missing if words.len() == 1 => None,
        _ => return None,
    };
    Some((sport(words.first()?)?, last))
}

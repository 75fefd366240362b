//! Items that set thresholds or wellness values. A number outside what a person can have is refused.

use std::ops::RangeInclusive;

use feedzone_model::{Datum, Field, Record, Values, WeightUnit};
use feedzone_services::intervals::ACTIVITY_TYPES;
use feedzone_workout::parse_pace;
use serde_json::Value;

use super::change::{Athlete, Change};
use super::item::{Checked, Item, choice, number, required};

/// A key, the field that it sets, and its plausible values.
type Rule = (&'static str, Field, RangeInclusive<f64>);

const THRESHOLDS: [Rule; 4] = [
    ("ftp", Field::Ftp, 30.0..=700.0),
    ("indoor_ftp", Field::IndoorFtp, 30.0..=700.0),
    ("lthr", Field::Lthr, 80.0..=220.0),
    ("max_hr", Field::MaxHr, 100.0..=240.0),
];
const WHOLE_READINGS: [Rule; 9] = [
    ("resting_hr", Field::RestingHr, 20.0..=150.0),
    ("sleep_quality", Field::SleepQuality, 1.0..=4.0),
    ("fatigue", Field::Fatigue, 1.0..=4.0),
    ("soreness", Field::Soreness, 1.0..=4.0),
    ("stress", Field::Stress, 1.0..=4.0),
    ("mood", Field::Mood, 1.0..=4.0),
    ("motivation", Field::Motivation, 1.0..=4.0),
    ("injury", Field::Injury, 1.0..=4.0),
    ("hydration", Field::Hydration, 1.0..=4.0),
];
const WELLNESS_KEYS: &str = "weight_kg, weight_lb, resting_hr, hrv, sleep_hours, sleep_score, \
    sleep_quality, fatigue, soreness, stress, mood, motivation, injury, hydration, comments";
const SPORTS: [(&str, &str); 6] = [
    ("cycling", "Ride"),
    ("run", "Run"),
    ("swim", "Swim"),
    ("walk", "Walk"),
    ("ski", "NordicSki"),
    ("rowing", "Rowing"),
];

pub(super) fn thresholds(item: &Item<'_>) -> Checked<Change> {
    let what = "an activity type such as Ride, or cycling, run, swim, walk, ski or rowing";
    let sport = required("sport", item.read("sport", what, |value| sport(value.as_str()?))?)?;
    let mut values = whole_numbers(item, &THRESHOLDS)?;
    let what = "from 0.3 to 10 m/s, as a number or a pace such as 4:30/km or 1:45/100m";
    put(&mut values, Field::ThresholdPace, item.read("threshold_pace", what, speed)?);
    if values.is_empty() {
        return Err("it needs one of ftp, indoor_ftp, lthr, max_hr and threshold_pace".to_owned());
    }
    let recalculate_hr_zones = item.flag("recalc_hr_zones")?.unwrap_or_default();
    let record = Record::Thresholds { sport: sport.to_owned(), recalculate_hr_zones };
    Ok(Change::Set { record, values })
}

fn sport(given: &str) -> Option<&'static str> {
    let by_family = SPORTS.iter().find(|(family, _)| family.eq_ignore_ascii_case(given.trim()));
    choice(given, ACTIVITY_TYPES.split_whitespace()).or(by_family.map(|(_, sport)| *sport))
}

/// Metres a second, to four decimals.
fn speed(value: &Value) -> Option<f64> {
    let speed = number(value).or_else(|| parse_pace(value.as_str()?))?;
    (0.3..=10.0).contains(&speed).then(|| (speed * 1e4).round() / 1e4)
}

pub(super) fn wellness(item: &Item<'_>, athlete: &Athlete) -> Checked<Change> {
    let date = required("date", item.date("date")?)?;
    if date > athlete.today {
        return Err(format!("`date` {date} is in the future (today is {})", athlete.today));
    }
    let mut values = whole_numbers(item, &WHOLE_READINGS)?;
    let sleep = item.number("sleep_hours", 0.0..=24.0)?.map(|hours| (hours * 3600.0).round());
    put(&mut values, Field::SleepSecs, sleep);
    put(&mut values, Field::SleepScore, item.number("sleep_score", 0.0..=100.0)?);
    put(&mut values, Field::Hrv, item.number("hrv", 10.0..=250.0)?);
    put(&mut values, Field::Weight, weight(item)?);
    if let Some(text) = item.text("comments")?.filter(|text| !text.is_empty()) {
        values.insert(Field::Comments, Some(Datum::Text(text.to_owned())));
    }
    match item.unknown_keys().first() {
        Some(key) => Err(format!("`{key:.40}` is not one of {WELLNESS_KEYS}")),
        None if values.is_empty() => Err(format!("it needs one of {WELLNESS_KEYS}")),
        None => Ok(Change::Set { record: Record::Wellness { date }, values }),
    }
}

/// Kilograms. The key names the unit, as 150 is a plausible weight in either.
fn weight(item: &Item<'_>) -> Checked<Option<f64>> {
    let from_pounds = |pounds: f64| (pounds * WeightUnit::Pounds.kilograms() * 1e3).round() / 1e3;
    let pounds = item.number("weight_lb", 44.0..=660.0)?;
    match (item.number("weight_kg", 20.0..=300.0)?, pounds.map(from_pounds)) {
        (Some(_), Some(_)) => Err("it has both `weight_kg` and `weight_lb`".to_owned()),
        (one, other) => Ok(one.or(other)),
    }
}

fn whole_numbers(item: &Item<'_>, rules: &[Rule]) -> Checked<Values> {
    let mut values = Values::new();
    for (key, field, range) in rules {
        let best = if field.is_rating() { ", where 1 is best" } else { "" };
        let what = format!("a whole number from {} to {}{best}", range.start(), range.end());
        let plausible = |number: &f64| number.fract() == 0.0 && range.contains(number);
        put(&mut values, *field, item.read(key, &what, |value| number(value).filter(plausible))?);
    }
    Ok(values)
}

fn put(values: &mut Values, field: Field, number: Option<f64>) {
    values.extend(number.map(|number| (field, Some(Datum::Number(number)))));
}

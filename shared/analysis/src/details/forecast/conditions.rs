//! The range of weather that a rider may meet on a stretch of road.

use std::collections::BTreeSet;

use chrono::{DateTime, TimeDelta, Utc};
use feedzone_model::WeatherHour;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::legs::angle_between;
use super::{ceiling, floor};
use crate::numbers::rounded;

/// The lowest and the highest value.
pub(super) type Extremes = Option<[f64; 2]>;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum WindClass {
    Head,
    Cross,
    Tail,
    Calm,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RideConditions {
    pub temperature_range_c: Extremes,
    pub apparent_temperature_range_c: Extremes,
    pub wind_speed_range_mps: Extremes,
    /// A tailwind is negative.
    pub headwind_range_mps: Extremes,
    pub crosswind_range_mps: Extremes,
    pub gust_range_mps: Extremes,
    pub precipitation_probability_range_pct: Extremes,
    pub hourly_precipitation_range_mm: Extremes,
    pub wind_classes: BTreeSet<WindClass>,
    /// The hours for which any precipitation is forecast, each from its start to its end.
    pub precipitation_intervals: BTreeSet<[DateTime<Utc>; 2]>,
}

fn wider(a: Extremes, b: Extremes) -> Extremes {
    a.zip(b).map(|(a, b)| [a[0].min(b[0]), a[1].max(b[1])]).or(a).or(b)
}

impl RideConditions {
    /// Over the whole hours that enclose these times, and whether none of their values is missing.
    pub(super) fn of(
        hours: &[WeatherHour],
        [from, to]: [DateTime<Utc>; 2],
        bearing: f64,
    ) -> (Self, bool) {
        let (from, to) = (floor(from, 60), ceiling(to, 60));
        let within = hours.iter().filter(|hour| (from..=to).contains(&hour.time));
        let each: Vec<(Self, bool)> =
            within.map(|hour| Self::at(hour, hour.time > from, bearing)).collect();
        let is_whole =
            each.iter().filter(|(_, is_whole)| *is_whole).count() as i64 > (to - from).num_hours();
        (Self::joined(each.iter().map(|(found, _)| found)), is_whole)
    }

    /// Gusts and precipitation are of the hour before, so they count only if that was `ridden`.
    fn at(hour: &WeatherHour, ridden: bool, bearing: f64) -> (Self, bool) {
        let only = |value: Option<f64>| value.map(|value| [value; 2]);
        let before = [hour.gusts, hour.precipitation_chance, hour.precipitation];
        let [gusts, chance, rain] = before.map(|value| value.filter(|_| ridden));
        let wind = hour.wind_speed.zip(hour.wind_from.map(|from| angle_between(from, bearing)));
        let part = |share: fn(f64) -> f64| {
            only(rounded(wind.map(|(speed, angle)| speed * share(angle.to_radians())), 3))
        };
        let class = wind.map(|(speed, angle)| match angle {
            _ if speed == 0.0 => WindClass::Calm,
            ..80.0 => WindClass::Head,
            ..110.0 => WindClass::Cross,
            _ => WindClass::Tail,
        });
        let wet = rain.filter(|mm| *mm > 0.0).map(|_| [hour.time - TimeDelta::hours(1), hour.time]);
        let found = Self {
            temperature_range_c: only(hour.temperature),
            apparent_temperature_range_c: only(hour.feels_like),
            wind_speed_range_mps: only(hour.wind_speed),
            headwind_range_mps: part(f64::cos),
            crosswind_range_mps: part(f64::sin),
            gust_range_mps: only(gusts),
            precipitation_probability_range_pct: only(chance),
            hourly_precipitation_range_mm: only(rain),
            wind_classes: class.into_iter().collect(),
            precipitation_intervals: wet.into_iter().collect(),
        };
        (found, hour.temperature.is_some() && wind.is_some() && !(ridden && before.contains(&None)))
    }

    pub(super) fn joined<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let parts: Vec<&Self> = parts.into_iter().collect();
        let all =
            |read: fn(&Self) -> Extremes| parts.iter().map(|part| read(part)).fold(None, wider);
        Self {
            temperature_range_c: all(|part| part.temperature_range_c),
            apparent_temperature_range_c: all(|part| part.apparent_temperature_range_c),
            wind_speed_range_mps: all(|part| part.wind_speed_range_mps),
            headwind_range_mps: all(|part| part.headwind_range_mps),
            crosswind_range_mps: all(|part| part.crosswind_range_mps),
            gust_range_mps: all(|part| part.gust_range_mps),
            precipitation_probability_range_pct: all(|part| {
                part.precipitation_probability_range_pct
            }),
            hourly_precipitation_range_mm: all(|part| part.hourly_precipitation_range_mm),
            wind_classes: parts.iter().flat_map(|part| &part.wind_classes).copied().collect(),
            precipitation_intervals: parts
                .iter()
                .flat_map(|part| &part.precipitation_intervals)
                .copied()
                .collect(),
        }
    }
}

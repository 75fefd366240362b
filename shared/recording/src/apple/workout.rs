//! A workout of Apple Health: its totals, and a recording made of its route and the readings in its time.

use chrono::DateTime;
use quick_xml::events::BytesStart;

use super::{Export, attributes, number, time};
use crate::fault::{Fault, POINT_LIMIT};
use crate::record::Imported;
use crate::samples::{Sample, Session};
use crate::sport::sport_named;

/// Seconds for which a reading stands, if no other follows.
const PULSE_HOLDS: i64 = 60;
pub(super) const POWER_HOLDS: i64 = 10;
/// A route with a longer gap lost its signal.
const ROUTE_GAP: i64 = 30;
const MOST_ROUTES: usize = 20;
const MOST_PAUSES: usize = 1000;

pub(crate) struct Workout {
    stated: Imported,
    /// From and to, in seconds since 1970.
    pauses: Vec<(i64, Option<i64>)>,
    /// GPX files, from the export's folder.
    pub(crate) routes: Vec<String>,
}

/// In metres, seconds or kilocalories. The units follow the phone's settings.
fn amount(value: &str, unit: &str) -> Option<f64> {
    let factor = match unit {
        "m" | "s" | "sec" | "kcal" | "Cal" => 1.0,
        "km" => 1000.0,
        "cm" => 0.01,
        "mi" => 1609.344,
        "yd" => 0.9144,
        "ft" => 0.3048,
        "min" => 60.0,
        "hr" | "h" => 3600.0,
        "kJ" => 1.0 / 4.184,
        _ => return None,
    };
    Some((number(value)? * factor).round()).filter(|amount| *amount > 0.0)
}

fn sport_of(kind: &str) -> &'static str {
    match kind.trim_start_matches("HKWorkoutActivityType") {
        "TraditionalStrengthTraining" | "FunctionalStrengthTraining" | "CoreTraining" => {
            "WeightTraining"
        }
        "DownhillSkiing" => "AlpineSki",
        "Snowboarding" => "Snowboard",
        "Climbing" => "RockClimbing",
        "StairClimbing" | "Stairs" | "StepTraining" => "StairStepper",
        "PaddleSports" => "Kayaking",
        "HandCycling" => "Handcycle",
        "SkatingSports" => "InlineSkate",
        "SurfingSports" => "Surfing",
        "Sailing" => "Sail",
        "WheelchairWalkPace" | "WheelchairRunPace" => "Wheelchair",
        kind => sport_named(kind).filter(|sport| *sport != "Other").unwrap_or("Workout"),
    }
}

impl Workout {
    pub(super) fn begin(tag: &BytesStart) -> Option<Self> {
        let total = |names| {
            let [value, unit] = attributes(tag, names);
            amount(&value, &unit)
        };
        let [kind, from, to] = attributes(tag, ["workoutActivityType", "startDate", "endDate"]);
        let (start, timer) = (time(&from)?, total(["duration", "durationUnit"]));
        let elapsed = time(&to).map(|end| (end - start) as f64).filter(|it| *it > 0.0).or(timer)?;
        let sport = sport_of(&kind);
        let stated = Imported {
            start: DateTime::from_timestamp(start, 0)?,
            has_file: Some(true),
            sport: Some(sport.to_owned()),
            sport_is_guessed: (sport == "Workout").then_some(true),
            elapsed: Some(elapsed),
            moving: Some(timer.map_or(elapsed, |timer| timer.min(elapsed))),
            // Since iOS 16 these are in its statistics.
            distance: total(["totalDistance", "totalDistanceUnit"]),
            calories: total(["totalEnergyBurned", "totalEnergyBurnedUnit"]),
            ..Imported::default()
        };
        Some(Self { stated, pauses: Vec::new(), routes: Vec::new() })
    }

    /// Those that measuring it goes through.
    pub(super) fn seconds(&self) -> f64 {
        self.stated.elapsed.filter(|it| *it <= POINT_LIMIT as f64).unwrap_or_default()
    }

    /// A tag within it.
    pub(super) fn add(&mut self, tag: &BytesStart) {
        match tag.name().into_inner() {
            "MetadataEntry" => self.add_entry(tag),
            "WorkoutStatistics" => self.add_statistic(tag),
            "WorkoutEvent" => self.add_event(tag),
            "FileReference" if self.routes.len() < MOST_ROUTES => {
                let [path] = attributes(tag, ["path"]);
                self.routes.push(format!("{:.200}", path.trim_start_matches('/')));
            }
            _ => {}
        }
    }

    fn add_entry(&mut self, tag: &BytesStart) {
        let ([key, value], stated) = (attributes(tag, ["key", "value"]), &mut self.stated);
        match (key.as_ref(), value.as_ref()) {
            ("HKIndoorWorkout", "1") => stated.trainer = Some(true),
            ("HKSwimmingLocationType", "2") if stated.sport.as_deref() == Some("Swim") => {
                stated.sport = Some("OpenWaterSwim".into());
            }
            ("HKElevationAscended", text) => {
                stated.climb = text.split_once(' ').and_then(|(value, unit)| amount(value, unit));
            }
            _ => {}
        }
    }

    fn add_statistic(&mut self, tag: &BytesStart) {
        let [kind, sum, average, most, unit] =
            attributes(tag, ["type", "sum", "average", "maximum", "unit"]);
        let bpm =
            |text: &str| number(text).filter(|it| (25.0..=250.0).contains(it)).map(f64::round);
        let stated = &mut self.stated;
        match kind.trim_start_matches("HKQuantityTypeIdentifier") {
            "HeartRate" => (stated.average_hr, stated.max_hr) = (bpm(&average), bpm(&most)),
            "ActiveEnergyBurned" => stated.calories = amount(&sum, &unit).or(stated.calories),
            kind if kind.starts_with("Distance") => {
                stated.distance =
                    stated.distance.into_iter().chain(amount(&sum, &unit)).reduce(f64::max);
            }
            _ => {}
        }
    }

    fn add_event(&mut self, tag: &BytesStart) {
        let [kind, date] = attributes(tag, ["type", "date"]);
        let (Some(at), has_room) = (time(&date), self.pauses.len() < MOST_PAUSES) else { return };
        match (kind.trim_start_matches("HKWorkoutEventType"), self.pauses.last_mut()) {
            ("Resume", Some((_, end @ None))) => *end = Some(at),
            // Some exports list the events twice.
            ("Pause", Some((_, Some(end)))) if at < *end => {}
            ("Pause", None | Some((_, Some(_)))) if has_room => self.pauses.push((at, None)),
            _ => {}
        }
    }

    fn is_paused_at(&self, time: i64) -> bool {
        let begun = self.pauses.partition_point(|(from, _)| *from <= time);
        self.pauses[..begun].last().is_some_and(|(_, to)| to.is_none_or(|to| time < to))
    }

    /// `route` has the points of its GPX files.
    pub(crate) fn measure(
        &self,
        export: &Export,
        mut route: Vec<Sample>,
    ) -> Result<Imported, Fault> {
        if self.seconds() == 0.0 {
            return Err(Fault::TooLong);
        }
        let start = self.stated.start.timestamp();
        let end = start + self.seconds() as i64;
        let (bpm, watts) = (export.bpm.between(start, end), export.watts.between(start, end));
        route.retain(|point| (start..=end).contains(&point.time));
        route.sort_by_key(|point| point.time);
        let is_on_route = |time: i64| {
            let next = route.partition_point(|point| point.time <= time);
            next > 0
                && route.get(next).is_some_and(|it| it.time - route[next - 1].time <= ROUTE_GAP)
        };
        let step = if watts.is_empty() && route.is_empty() { 5 } else { 1 };
        let others = (start..end).step_by(step).filter(|time| !is_on_route(*time));
        let mut samples: Vec<Sample> =
            others.map(|time| Sample { time, ..Sample::default() }).collect();
        let has_route = !route.is_empty();
        // Of two samples at one time, the first is kept.
        samples.splice(..0, route);
        samples.retain(|sample| !self.is_paused_at(sample.time));
        for sample in &mut samples {
            sample.bpm = latest(&bpm, sample.time, PULSE_HOLDS);
            sample.watts = latest(&watts, sample.time, POWER_HOLDS);
        }
        // The odd readings that a watch takes all day say less than the workout's own average.
        let has_pulse = 2 * samples.iter().filter(|it| it.bpm.is_some()).count() > samples.len();
        if !has_pulse {
            samples.iter_mut().for_each(|sample| sample.bpm = None);
        }
        if !has_pulse && !has_route && watts.is_empty() {
            return Ok(self.stated.clone());
        }
        Session { stated: self.stated.clone(), samples, ..Session::default() }.measure()
    }
}

fn latest(readings: &[(i64, f32)], time: i64, holds: i64) -> Option<f32> {
    let (at, value) = readings[..readings.partition_point(|(at, _)| *at <= time)].last()?;
    (time - at < holds).then_some(*value)
}

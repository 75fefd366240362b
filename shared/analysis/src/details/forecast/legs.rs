//! A route as legs with a direction and a time, and as the longer sections that are listed.

use chrono::{DateTime, TimeDelta, Utc};
use feedzone_model::{Place, WeatherHour};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::conditions::RideConditions;
use super::timing::{Eta, Pace};
use super::{ceiling, floor};
use crate::numbers::round_to_i64;

const MOST_PLACES: usize = 6;
const MOST_SECTIONS: f64 = 24.0;
/// From this grade, in percent, a leg is no longer flat.
const SLOPE: f64 = 3.0;
/// A turn of this many degrees begins a new section.
const TURN: f64 = 45.0;

/// Kilometre, latitude, longitude and elevation.
type Point = [f64; 4];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TerrainClass {
    Flat,
    Uphill,
    Downhill,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Section {
    pub start_km: f64,
    pub end_km: f64,
    pub terrain_class: TerrainClass,
    /// From its start to its end. Null in shared files.
    pub bearing_deg: Option<i64>,
    /// The earliest and the latest time at its start.
    pub arrival_window_utc: [DateTime<Utc>; 2],
    pub end_window_utc: [DateTime<Utc>; 2],
    pub weather: RideConditions,
}

#[derive(Clone, Debug)]
pub(super) struct Course {
    legs: Vec<Leg>,
    /// Where the weather is asked for.
    stations: Vec<Point>,
    pub(super) eta: Eta,
}

#[derive(Clone, Copy, Debug)]
struct Leg {
    from: Point,
    to: Point,
    /// The fewest and the most seconds from the departure.
    begins: [f64; 2],
    ends: [f64; 2],
}

impl Leg {
    fn km(&self) -> f64 {
        self.to[0] - self.from[0]
    }

    fn terrain(&self) -> TerrainClass {
        match (self.to[3] - self.from[3]) / self.km() / 10.0 {
            SLOPE.. => TerrainClass::Uphill,
            grade if grade <= -SLOPE => TerrainClass::Downhill,
            _ => TerrainClass::Flat,
        }
    }

    /// In degrees from north.
    fn bearing(&self) -> f64 {
        let (from, to) = (self.from[1].to_radians(), self.to[1].to_radians());
        let east = (self.to[2] - self.from[2]).to_radians();
        let north = from.cos() * to.sin() - from.sin() * to.cos() * east.cos();
        (east.sin() * to.cos()).atan2(north).to_degrees().rem_euclid(360.0)
    }
}

/// From 0 to 180.
pub(super) fn angle_between(a: f64, b: f64) -> f64 {
    ((a - b + 180.0).rem_euclid(360.0) - 180.0).abs()
}

fn nearest(points: &[Point], km: f64) -> usize {
    let distance = |at: &usize| (points[*at][0] - km).abs();
    (0..points.len()).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or_default()
}

/// Rounded outwards to five minutes.
fn window(departure: DateTime<Utc>, [earliest, latest]: [f64; 2]) -> [DateTime<Utc>; 2] {
    let after =
        |seconds: f64| departure + TimeDelta::seconds(round_to_i64(seconds.clamp(0.0, 1e7)));
    [floor(after(earliest), 5), ceiling(after(latest), 5)]
}

impl Course {
    pub(super) fn new(polyline: &[Point], pace: &Pace) -> Option<Self> {
        let with_stops = |[fast, _, slow]: [f64; 3]| [fast * pace.stops[0], slow * pace.stops[1]];
        let (mut legs, mut moving) = (Vec::new(), [0.0; 3]);
        for pair in polyline.windows(2).filter(|pair| pair[1][0] > pair[0][0]) {
            let begins = with_stops(moving);
            let leg = Leg { from: pair[0], to: pair[1], begins, ends: begins };
            let per_km = pace.on(leg.terrain());
            moving = std::array::from_fn(|at| moving[at] + per_km[at] * leg.km());
            legs.push(Leg { ends: with_stops(moving), ..leg });
        }
        let share = legs.last()?.to[0] / (MOST_PLACES - 1) as f64;
        let mut stations: Vec<Point> =
            (0..MOST_PLACES).map(|step| polyline[nearest(polyline, share * step as f64)]).collect();
        stations.dedup();
        let eta = Eta {
            duration_range_s: with_stops(moving).map(round_to_i64),
            moving_duration_range_s: [moving[0], moving[2]].map(round_to_i64),
            moving_duration_central_s: round_to_i64(moving[1]),
        };
        Some(Self { legs, stations, eta })
    }

    pub(super) fn places(&self) -> Vec<Place> {
        let place = |&[_, latitude, longitude, elevation]: &Point| Place {
            latitude,
            longitude,
            elevation: Some(elevation),
        };
        self.stations.iter().map(place).collect()
    }

    /// In kilometres along the route.
    pub(super) fn widest_gap(&self) -> f64 {
        self.stations.windows(2).map(|pair| pair[1][0] - pair[0][0]).fold(0.0, f64::max)
    }

    /// The sections, and the share of the distance for which nothing is missing.
    pub(super) fn sections(
        &self,
        departure: DateTime<Utc>,
        weather: &[Vec<WeatherHour>],
    ) -> (Vec<Section>, f64) {
        let (total, mut complete) = (self.legs.iter().map(Leg::km).sum::<f64>(), 0.0);
        let mut groups: Vec<(Leg, Leg, RideConditions)> = Vec::new();
        for leg in &self.legs {
            let hours = weather.get(nearest(&self.stations, leg.from[0].midpoint(leg.to[0])));
            let during = window(departure, [leg.begins[0], leg.ends[1]]);
            let (found, is_whole) =
                RideConditions::of(hours.map_or(&[], Vec::as_slice), during, leg.bearing());
            complete += if is_whole { leg.km() } else { 0.0 };
            let goes_on = |first: &Leg| {
                leg.from[0] - first.from[0] < (total / MOST_SECTIONS).max(1.0)
                    || (first.terrain() == leg.terrain()
                        && angle_between(first.bearing(), leg.bearing()) < TURN)
            };
            match groups.last_mut().filter(|(first, ..)| goes_on(first)) {
                Some((_, last, so_far)) => {
                    (*last, *so_far) = (*leg, RideConditions::joined([&*so_far, &found]))
                }
                None => groups.push((*leg, *leg, found)),
            }
        }
        let section = |(first, last, weather): (Leg, Leg, RideConditions)| {
            let all = Leg { to: last.to, ..first };
            Section {
                start_km: all.from[0],
                end_km: all.to[0],
                terrain_class: all.terrain(),
                bearing_deg: Some(round_to_i64(all.bearing()) % 360),
                arrival_window_utc: window(departure, first.begins),
                end_window_utc: window(departure, last.ends),
                weather,
            }
        };
        (groups.into_iter().map(section).collect(), complete / total)
    }
}

//! How long the athlete needs for a kilometre: a range, not a prediction.

use chrono::NaiveDate;
use feedzone_model::{Activity, Athlete, Family, Window};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::legs::TerrainClass;
use crate::numbers::percentile;

/// Seconds a kilometre, for a runner without runs.
const RUNNING: [f64; 3] = [240.0, 360.0, 480.0];
const FEWEST_RIDES: usize = 3;
/// With fewer, the extremes stand in for percentiles.
const MANY_RIDES: usize = 12;

/// Each range is the shortest and the longest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Eta {
    /// With stops.
    pub duration_range_s: [i64; 2],
    pub moving_duration_range_s: [i64; 2],
    pub moving_duration_central_s: i64,
}

pub(super) struct Pace {
    /// The athlete's fastest, usual and slowest seconds a kilometre.
    own: Option<[f64; 3]>,
    /// Elapsed over moving time, at its least and its most.
    pub(super) stops: [f64; 2],
}

/// The low end, the middle and the high end.
fn spread(values: Vec<f64>) -> Option<[f64; 3]> {
    let tail = if values.len() >= MANY_RIDES { 0.1 } else { 0.0 };
    let at = |share| percentile(values.iter().copied(), share);
    Some([at(tail)?, at(0.5)?, at(1.0 - tail)?]).filter(|_| values.len() >= FEWEST_RIDES)
}

impl Pace {
    pub(super) fn of(athlete: &Athlete, today: NaiveDate, on_foot: bool) -> Self {
        let measured = |ride: &Activity| {
            let counts = match ride.sport.as_deref() {
                Some("Ride" | "GravelRide" | "MountainBikeRide") => !on_foot,
                _ => on_foot && ride.family() == Family::Run,
            };
            let moving =
                ride.moving_time.filter(|time| counts && !ride.is_indoor() && *time >= 1200.0)?;
            // From 3 to 60 km/h; anything else is a broken record.
            let pace = Some(moving / ride.distance? * 1000.0)
                .filter(|pace| (60.0..=1200.0).contains(pace))?;
            let stops = ride.elapsed_time.map(|elapsed| elapsed / moving);
            Some((pace, stops.filter(|ratio| (1.0..=4.0).contains(ratio))))
        };
        let (paces, stops): (Vec<f64>, Vec<Option<f64>>) =
            athlete.activities_in(Window::ending(today, 180)).iter().filter_map(measured).unzip();
        let margin = if paces.len() >= MANY_RIDES { 0.0 } else { 0.1 };
        let stops = spread(stops.into_iter().flatten().collect());
        Self {
            own: spread(paces)
                .map(|[fast, usual, slow]| [fast * (1.0 - margin), usual, slow * (1.0 + margin)])
                .or(on_foot.then_some(RUNNING)),
            stops: stops.map_or([1.0, 1.25], |[least, _, most]| [least, most]),
        }
    }

    /// The fastest, usual and slowest seconds a kilometre.
    pub(super) fn on(&self, terrain: TerrainClass) -> [f64; 3] {
        let (fast, slow): (f64, f64) = match terrain {
            TerrainClass::Flat => (32.0, 22.0),
            TerrainClass::Uphill => (18.0, 8.0),
            TerrainClass::Downhill => (50.0, 20.0),
        };
        self.own
            .unwrap_or([fast, fast.midpoint(slow), slow].map(|km_per_hour| 3600.0 / km_per_hour))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::Case;

    /// Rides of 10 km at 120, 130, 140, ... seconds a kilometre, and one indoors that never counts.
    fn check(rides: i64, per_km: [f64; 3], stops: [f64; 2]) {
        let indoors = Case::new()
            .activity(0, json!({"trainer": true, "moving_time": 5000, "distance": 10_000}));
        let case = (0..rides).fold(indoors, |case, at| {
            let seconds = 1200 + at * 100;
            case.activity(-at, json!({"moving_time": seconds, "elapsed_time": seconds * 3 / 2, "distance": 10_000}))
        });
        let pace = case.run(|inputs| Pace::of(inputs.athlete, inputs.today, false));
        assert_eq!((pace.on(TerrainClass::Uphill).map(f64::round), pace.stops), (per_km, stops));
    }

    #[test]
    fn the_range_rests_on_the_athletes_rides_once_there_are_enough() {
        check(2, [200.0, 277.0, 450.0], [1.0, 1.25]); // 18, 13 and 8 km/h.
        check(3, [108.0, 130.0, 154.0], [1.5, 1.5]); // 120 less a tenth, and 140 plus a tenth.
        check(21, [140.0, 220.0, 300.0], [1.5, 1.5]); // The 3rd, the 11th and the 19th.
    }
}

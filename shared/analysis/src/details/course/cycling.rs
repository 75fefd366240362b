//! Power and speed on a bike (Martin and others 1998), and the drag that a recording shows.

use std::hint::select_unpredictable;
use std::iter::repeat;

use serde::{Deserialize, Serialize};

use super::{Covered, Piece};
use crate::numbers::round;

const GRAVITY: f64 = 9.81;
const DRIVETRAIN: f64 = 0.976;
/// At sea level, in mild weather.
const AIR: f64 = 1.2;
/// Metres a second. Riders brake or stop pedalling from 55 km/h.
const FASTEST: f64 = 55.0 / 3.6;
/// Below this, a rider walks.
const SLOWEST: f64 = 1.0;
/// Kilograms of a bike with bottles, shoes and helmet.
pub const BIKE: f64 = 10.0;
/// A fit needs 15 km.
const FEWEST_PIECES: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drag {
    /// Square metres, with the wheels.
    pub cda: f64,
    pub crr: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rider {
    /// With the bike.
    pub mass: f64,
    pub drag: Drag,
}

#[derive(Clone, Copy, Debug)]
pub struct Road {
    pub grade: f64,
    /// Kilograms a cubic metre.
    pub air: f64,
    /// Metres a second, at the rider's height.
    pub headwind: f64,
}

/// What holds one rider back on one road, apart from their speed.
#[derive(Clone, Copy)]
pub(super) struct Resistance {
    /// Newtons at an airspeed of one metre a second.
    air: f64,
    /// Newtons of rolling and climbing.
    ground: f64,
    headwind: f64,
}

impl From<Piece> for Road {
    fn from(piece: Piece) -> Self {
        let thinning = (1.0 - 2.255_77e-5 * piece.height.clamp(-400.0, 6000.0)).powf(5.255_88);
        Self { grade: piece.grade(), air: AIR * thinning, headwind: 0.0 }
    }
}

impl Rider {
    pub(super) fn resistance(self, road: Road) -> Resistance {
        let slope = (1.0 + road.grade * road.grade).sqrt();
        Resistance {
            air: 0.5 * road.air * self.drag.cda,
            ground: self.mass * GRAVITY * (self.drag.crr + road.grade) / slope,
            headwind: road.headwind,
        }
    }

    pub fn speed(self, road: Road, watts: f64) -> f64 {
        self.speeds([(road, watts)])[0]
    }

    /// On each road with its watts. By bisection, since Newton's method can fail downhill. Each step
    /// waits for the one before, so the processor is given that step of all the roads together.
    fn speeds(self, efforts: impl IntoIterator<Item = (Road, f64)>) -> Vec<f64> {
        let efforts: Vec<_> =
            efforts.into_iter().map(|(road, watts)| (self.resistance(road), watts)).collect();
        let mut bounds = vec![(SLOWEST, FASTEST); efforts.len()];
        for _ in 0..16 {
            for ((slow, fast), (resistance, watts)) in bounds.iter_mut().zip(&efforts) {
                let middle = (*slow + *fast) / 2.0;
                let is_too_fast = resistance.watts(middle) > *watts;
                (*slow, *fast) =
                    select_unpredictable(is_too_fast, (*slow, middle), (middle, *fast));
            }
        }
        bounds.into_iter().map(|(slow, fast)| slow.midpoint(fast)).collect()
    }

    /// Each piece's watts and seconds.
    fn ridden(
        self,
        course: &[(Piece, Road)],
        watts: impl Iterator<Item = f64> + Clone,
    ) -> Vec<(f64, f64)> {
        let speeds = self.speeds(course.iter().map(|(_, road)| *road).zip(watts.clone()));
        watts
            .zip(course.iter().zip(speeds).map(|((piece, _), speed)| piece.metres / speed))
            .collect()
    }

    /// At even power.
    pub fn seconds(self, course: &[(Piece, Road)], watts: f64) -> f64 {
        seconds_of(&self.ridden(course, repeat(watts)))
    }

    /// Each piece's watts and seconds: more where the speed is low, less where it is high, and this
    /// normalised power in all. It is never slower than even power.
    pub fn paced(self, course: &[(Piece, Road)], watts: f64, most_over: f64) -> Vec<(f64, f64)> {
        let calm = self.speed(Road { grade: 0.0, air: AIR, headwind: 0.0 }, watts);
        let share = |speed: &f64| {
            (1.0 + (1.0 - speed / calm) * most_over / 0.5).clamp(0.6, 1.0 + most_over)
        };
        let speeds = self.speeds(course.iter().map(|(_, road)| (*road, watts)));
        let varied =
            |scale: f64| self.ridden(course, speeds.iter().map(|speed| share(speed) * scale));
        let scale = (0..3).fold(watts, |scale, _| scale * (watts / normalised(&varied(scale))));
        let (varied, even) = (varied(scale), self.ridden(course, repeat(watts)));
        if seconds_of(&varied) < seconds_of(&even) { varied } else { even }
    }
}

impl Resistance {
    /// At the pedals, to hold this speed.
    pub(super) fn watts(self, speed: f64) -> f64 {
        let airspeed = speed + self.headwind;
        let air = self.air * airspeed * airspeed.abs();
        (air + self.ground + (91.0 + 8.7 * speed) / 1000.0) * speed / DRIVETRAIN
    }
}

fn seconds_of(plan: &[(f64, f64)]) -> f64 {
    plan.iter().map(|(_, seconds)| seconds).sum()
}

/// Of watts held for seconds.
pub fn normalised(plan: &[(f64, f64)]) -> f64 {
    let (sum, time) = plan.iter().fold((0.0, 0.0), |(sum, time), (watts, seconds)| {
        (sum + watts.powi(4) * seconds, time + seconds)
    });
    (sum / time).powf(0.25)
}

impl Drag {
    /// On the hoods, on a good road.
    pub const ROAD: Self = Self { cda: 0.36, crr: 0.005 };
    /// In the drops, or on clip-on bars.
    pub const AERO: Self = Self { cda: 0.32, crr: 0.005 };

    /// For each rolling resistance, the drag that gives the ride's time; of those, the pair that
    /// gives each piece's best. `None` for a short ride, and for one that no lone rider explains.
    pub fn fit(ride: &[Covered], mass: f64) -> Option<Self> {
        let known =
            |it: &Covered| Some((it.piece.metres, Road::from(it.piece), it.watts?, it.seconds));
        let pieces: Vec<_> = ride
            .iter()
            .map(known)
            .collect::<Option<_>>()
            .filter(|it: &Vec<_>| it.len() >= FEWEST_PIECES)?;
        let actual: f64 = pieces.iter().map(|it| it.3).sum();
        let times = |drag| {
            let efforts = pieces.iter().map(|(_, road, watts, _)| (*road, watts.max(20.0)));
            pieces
                .iter()
                .zip(Rider { mass, drag }.speeds(efforts))
                .map(|((metres, ..), speed)| metres / speed)
        };
        let fitted = |crr: f64| {
            let mut drag = Self { crr, ..Self::ROAD };
            for _ in 0..4 {
                // Time grows with about the fourth root of drag.
                drag.cda =
                    (drag.cda * (actual / times(drag).sum::<f64>()).powf(3.7)).clamp(0.1, 1.0);
            }
            let errors = times(drag).zip(&pieces).map(|(time, piece)| (time / piece.3).ln().abs());
            // One ride tells little of rolling resistance, so an unusual one must earn its place.
            (
                errors.sum::<f64>() / pieces.len() as f64
                    + (crr / Self::ROAD.crr).ln().abs() * 0.03,
                drag,
            )
        };
        let (_, drag) = [0.0035, 0.005, 0.007, 0.01]
            .map(fitted)
            .into_iter()
            .min_by(|a, b| a.0.total_cmp(&b.0))?;
        // The day's wind is in it too, so it is drawn a little toward the usual.
        let cda = Self::ROAD.cda * (drag.cda / Self::ROAD.cda).powf(0.8);
        (0.18..0.7).contains(&drag.cda).then_some(Self { cda: round(cda, 3), ..drag })
    }
}

//! A course as pieces of road, and how a recording went along them. None of it has a coordinate.

pub mod cycling;
#[cfg(test)]
mod tests;

use feedzone_model::Streams;
use feedzone_recording::grade::running_factor;
use feedzone_recording::route::Point;
use serde::{Deserialize, Serialize};

use super::terrain::Track;
use crate::numbers::round;
use cycling::Drag;

/// Grades over less are noise.
pub(super) const PIECE_METRES: f64 = 250.0;
/// A recording is kept in so many parts of equal length.
const PARTS: usize = 10;
/// A longer gap between two readings, or a lower speed, is a stop.
const PAUSE: f64 = 15.0;
const SLOWEST: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 3]", into = "[f64; 3]")]
pub struct Piece {
    pub metres: f64,
    pub rise: f64,
    /// Above the sea, at its start.
    pub height: f64,
}

/// A piece as it was ridden or run.
#[derive(Clone, Copy, Debug)]
pub struct Covered {
    pub piece: Piece,
    /// Moving.
    pub seconds: f64,
    pub watts: Option<f64>,
}

/// What is kept of how a recording went.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Pacing {
    pub parts: Vec<Part>,
    /// Fitted to a ride with power.
    pub drag: Option<Drag>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub metres: f64,
    /// The flat distance that costs a runner the same.
    pub flat_metres: f64,
    pub seconds: f64,
    pub watts: Option<f64>,
}

impl From<[f64; 3]> for Piece {
    fn from([metres, rise, height]: [f64; 3]) -> Self {
        Self { metres, rise, height }
    }
}

impl From<Piece> for [f64; 3] {
    fn from(piece: Piece) -> Self {
        [piece.metres, piece.rise, piece.height]
    }
}

impl Piece {
    pub fn flat(metres: f64) -> Vec<Self> {
        let count = (metres / PIECE_METRES).ceil().clamp(1.0, 8000.0);
        vec![Self { metres: metres / count, rise: 0.0, height: 0.0 }; count as usize]
    }

    pub fn grade(self) -> f64 {
        (self.rise / self.metres).clamp(-0.45, 0.45)
    }

    /// Pace here over pace on the flat, at equal effort. Steep descents are no faster than the flat.
    pub fn running_factor(self) -> f64 {
        running_factor(self.grade())
    }
}

/// Empty without positions, heights and times.
pub fn covered(streams: &Streams) -> Vec<Covered> {
    let reading = |values: &[Option<f64>], at: usize| values.get(at).copied().flatten();
    let sample = |at: usize| {
        let point = Point::new(
            streams.latitude[at]?,
            reading(&streams.longitude, at)?,
            reading(&streams.altitude, at),
        )?;
        Some((point, (reading(&streams.time, at)?, reading(&streams.watts, at))))
    };
    let (points, readings): (Vec<Point>, Vec<_>) =
        (0..streams.latitude.len()).filter_map(sample).unzip();
    let Ok(track) = Track::new(&points) else { return Vec::new() };
    let has_power = readings.iter().filter(|it| it.1.is_some()).count() * 2 > readings.len();
    let cover = |(from, to, piece): (usize, usize, Piece)| {
        let (mut seconds, mut joules, mut metres) = (0.0, 0.0, 0.0);
        for at in from..to {
            let (gap, way) = (readings[at + 1].0 - readings[at].0, track.length(at, at + 1));
            if gap > 0.0 && gap <= PAUSE && way / gap >= SLOWEST {
                (seconds, joules, metres) = (
                    seconds + gap,
                    joules + gap * readings[at + 1].1.unwrap_or_default(),
                    metres + way,
                );
            }
        }
        // Most of it may have gone by in a gap of the recording.
        (metres >= piece.metres * 0.8).then(|| Covered {
            piece,
            seconds: seconds * piece.metres / metres,
            watts: has_power.then_some(joules / seconds),
        })
    };
    track.pieces().filter_map(cover).collect()
}

impl Pacing {
    /// `mass` is that of rider and bike, and is given for a ride.
    pub fn measure(streams: &Streams, mass: Option<f64>) -> Option<Self> {
        let covered = Some(covered(streams)).filter(|all| all.len() >= PARTS)?;
        let part = |at: usize| {
            let pieces = &covered[at * covered.len() / PARTS..(at + 1) * covered.len() / PARTS];
            let sum = |value: &dyn Fn(&Covered) -> f64| pieces.iter().map(value).sum::<f64>();
            let (seconds, joules) = (
                sum(&|it| it.seconds),
                pieces.iter().map(|it| Some(it.watts? * it.seconds)).sum::<Option<f64>>(),
            );
            Part {
                metres: sum(&|it| it.piece.metres).round(),
                flat_metres: sum(&|it| it.piece.metres * it.piece.running_factor()).round(),
                seconds: round(seconds, 1),
                watts: joules.map(|joules| (joules / seconds).round()),
            }
        };
        Some(Self {
            parts: (0..PARTS).map(part).collect(),
            drag: mass.and_then(|mass| Drag::fit(&covered, mass)),
        })
    }
}

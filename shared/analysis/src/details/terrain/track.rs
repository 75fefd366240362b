//! From raw points to a profile: a position and a smoothed height for each.

use std::ops::Range;

use feedzone_recording::route::Point;

use super::Coordinates;
use crate::details::course::{PIECE_METRES, Piece};
use crate::numbers::round;

const SHORTEST_TRACK: f64 = 100.0;
const SMOOTHING_RADIUS: f64 = 25.0;
/// Additions spent on smoothing one track: several times what a long ride with long stops needs.
const SMOOTHING_BUDGET: usize = 500_000_000;
const POLYLINE_SPACING: f64 = 500.0;
/// The stretch over which a grade means something.
pub(super) const CHUNK_LENGTH: f64 = 200.0;

/// At least 100 m long. All vectors have an element for each point.
pub struct Track<'a> {
    points: &'a [Point],
    /// Metres from the start.
    pub(super) positions: Vec<f64>,
    smoothed: Vec<f64>,
    /// Smoothed elevations, with each piece starting level with the end of the one before.
    pub(super) heights: Vec<f64>,
}

pub enum Unmeasured {
    NoElevation { metres: f64 },
    TooShort,
}

impl<'a> Track<'a> {
    pub fn new(points: &'a [Point]) -> Result<Self, Unmeasured> {
        let positions = positions(points);
        let metres = positions.last().copied().unwrap_or(0.0);
        let raw = elevations(points, &positions).ok_or(Unmeasured::NoElevation { metres })?;
        if metres < SHORTEST_TRACK {
            return Err(Unmeasured::TooShort);
        }
        let mut smoothed = Vec::with_capacity(points.len());
        let mut heights: Vec<f64> = Vec::with_capacity(points.len());
        let mut budget = SMOOTHING_BUDGET;
        for piece in points.chunk_by(|_, next| !next.starts_piece) {
            let span = smoothed.len()..smoothed.len() + piece.len();
            let means = smooth(&positions[span.clone()], &raw[span], &mut budget);
            let lift = heights.last().map_or(0.0, |height| height - means[0]);
            heights.extend(means.iter().map(|mean| mean + lift));
            smoothed.extend(means);
        }
        Ok(Self { points, positions, smoothed, heights })
    }

    pub(super) fn last(&self) -> usize {
        self.points.len() - 1
    }

    pub(crate) fn length(&self, from: usize, to: usize) -> f64 {
        self.positions[to] - self.positions[from]
    }

    pub(super) fn rise(&self, from: usize, to: usize) -> f64 {
        self.heights[to] - self.heights[from]
    }

    /// In percent.
    pub(super) fn grade(&self, from: usize, to: usize) -> f64 {
        self.rise(from, to) / self.length(from, to) * 100.0
    }

    pub(super) fn coordinates(&self, at: usize) -> Coordinates {
        [round(self.points[at].latitude, 5), round(self.points[at].longitude, 5)]
    }

    /// The first point at least `metres` past `from`, looking no further than `limit`.
    pub(super) fn ahead(&self, from: usize, metres: f64, limit: usize) -> Option<usize> {
        let start = self.positions[from];
        let nearer = self.positions[from..=limit].partition_point(|at| at - start < metres);
        Some(from + nearer).filter(|found| *found <= limit)
    }

    /// The first point, each first point `spacing` past the one before, and the last point.
    fn every(&self, spacing: f64) -> impl Iterator<Item = usize> {
        let last = self.last();
        std::iter::successors(Some(0), move |&at| {
            (at < last).then(|| self.ahead(at, spacing, last).unwrap_or(last))
        })
    }

    /// The first and last point of each chunk. Only the last chunk can be short.
    pub(super) fn chunks(&self) -> Vec<(usize, usize)> {
        let bounds: Vec<usize> = self.every(CHUNK_LENGTH).collect();
        let pairs = bounds.windows(2).map(|pair| (pair[0], pair[1]));
        pairs.filter(|&(from, to)| self.length(from, to) > 0.0).collect()
    }

    /// The first and last point of each piece of the course, and the piece.
    pub fn pieces(&self) -> impl Iterator<Item = (usize, usize, Piece)> {
        let ends = self.every(PIECE_METRES).zip(self.every(PIECE_METRES).skip(1));
        ends.filter(|&(from, to)| self.length(from, to) >= 1.0).map(|(from, to)| {
            let [metres, rise, height] =
                [self.length(from, to), self.rise(from, to), self.smoothed[from]]
                    .map(|it| round(it, 1));
            (from, to, Piece { metres, rise, height })
        })
    }

    /// Kilometre, latitude, longitude and elevation, about every 500 m.
    pub fn polyline(&self) -> Vec<[f64; 4]> {
        let entry = |at: usize| {
            let [latitude, longitude] = self.coordinates(at);
            let km = round(self.positions[at] / 1000.0, 1);
            [km, latitude, longitude, self.smoothed[at].round_ties_even()]
        };
        self.every(POLYLINE_SPACING).map(entry).collect()
    }
}

fn positions(points: &[Point]) -> Vec<f64> {
    let mut total = 0.0;
    let mut previous: Option<Point> = None;
    let position = |point: &Point| {
        if let Some(previous) = previous.replace(*point).filter(|_| !point.starts_piece) {
            total += previous.metres_to(point);
        }
        total
    };
    points.iter().map(position).collect()
}

/// Every point's elevation, with holes bridged in a straight line. `None` if no point has one.
fn elevations(points: &[Point], positions: &[f64]) -> Option<Vec<f64>> {
    let mut filled: Vec<f64> = Vec::with_capacity(points.len());
    for (at, point) in points.iter().enumerate() {
        let Some(elevation) = point.elevation else { continue };
        if let Some(&before) = filled.last() {
            let start = positions[filled.len() - 1];
            let length = positions[at] - start;
            let bridge = positions[filled.len()..at].iter().map(|position| {
                let share = if length > 0.0 { (position - start) / length } else { 0.0 };
                before + (elevation - before) * share
            });
            filled.extend(bridge);
        }
        filled.resize(at + 1, elevation);
    }
    let last = *filled.last()?;
    filled.resize(points.len(), last);
    Some(filled)
}

/// The mean elevation within 25 m of each point of one piece.
///
/// Each window is added up afresh, because a running sum changes the last bits and heights do fall
/// on rounding ties. That is quadratic where points crowd together, so running sums take over once
/// `budget` additions are spent.
fn smooth(positions: &[f64], raw: &[f64], budget: &mut usize) -> Vec<f64> {
    let mut running: Option<Vec<f64>> = None;
    let mut mean_of = |window: Range<usize>| {
        let count = window.len();
        let sum = if let Some(left) = budget.checked_sub(count) {
            *budget = left;
            raw[window].iter().sum()
        } else {
            let running = running.get_or_insert_with(|| running_sums(raw));
            running[window.end] - running[window.start]
        };
        sum / count as f64
    };
    let (mut window, mut mean) = (0..0, 0.0);
    let mean_around = |here: &f64| {
        let before = window.clone();
        while here - positions[window.start] >= SMOOTHING_RADIUS {
            window.start += 1;
        }
        while positions.get(window.end).is_some_and(|next| next - here < SMOOTHING_RADIUS) {
            window.end += 1;
        }
        if window != before {
            mean = mean_of(window.clone());
        }
        mean
    };
    positions.iter().map(mean_around).collect()
}

/// Element `n` is the sum of the first `n` values.
fn running_sums(values: &[f64]) -> Vec<f64> {
    let sums = values.iter().scan(0.0, |sum, value| {
        *sum += value;
        Some(*sum)
    });
    std::iter::once(0.0).chain(sums).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn smoothing_is_the_same_once_its_budget_is_spent() {
        let positions = [0.0, 10.0, 25.0, 30.0, 100.0];
        let raw = [1.0, 3.0, 8.0, 13.0, 50.0];
        for mut budget in [usize::MAX, 7, 0] {
            assert_eq!(smooth(&positions, &raw, &mut budget), [2.0, 6.25, 8.0, 8.0, 50.0]);
        }
    }

    #[test]
    fn standing_still_is_added_up_once() {
        let mut budget = 5000;
        assert_eq!(smooth(&[0.0; 1000], &[7.0; 1000], &mut budget), [7.0; 1000]);
        assert_eq!(budget, 4000);
    }

    #[test]
    fn holes_in_the_elevation_are_bridged_by_position() {
        let points = [None, Some(10.0), None, Some(50.0), None, Some(70.0), None]
            .map(|elevation| Point::new(0.0, 0.0, elevation).unwrap());
        let filled = elevations(&points, &[0.0, 10.0, 20.0, 50.0, 50.0, 50.0, 90.0]);
        assert_eq!(filled.unwrap(), [10.0, 10.0, 20.0, 50.0, 50.0, 70.0, 70.0]);
    }
}

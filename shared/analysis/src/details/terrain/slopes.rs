//! Finding the climbs and descents of a track. A descent is a climb with up and down swapped.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Coordinates;
use super::track::{CHUNK_LENGTH, Track};
use crate::numbers::{round, round_to_i64};

/// A dip of more than this many metres ends a climb.
const DEEPEST_DIP: f64 = 50.0;

/// A climb from its foot to its summit, or a descent from its top to its bottom.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Slope {
    /// Where along the track it begins.
    pub position_km: f64,
    pub distance_km: f64,
    /// Negative for a descent, as is the gradient.
    pub elevation_m: i64,
    pub avg_gradient_pct: f64,
    /// Latitude and longitude. Null in shared files, as is `end_coords`.
    pub start_coords: Option<Coordinates>,
    pub end_coords: Option<Coordinates>,
}

/// By height gained, loosely after road racing's categories.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub enum ClimbCategory {
    #[serde(rename = "Cat 4")]
    Fourth,
    #[serde(rename = "Cat 3")]
    Third,
    #[serde(rename = "Cat 2")]
    Second,
    #[serde(rename = "Cat 1")]
    First,
    #[serde(rename = "HC")]
    Beyond,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct MeasuredClimb {
    pub(super) slope: Slope,
    pub(super) max_gradient_pct: f64,
}

impl Slope {
    pub(super) fn category(&self) -> Option<ClimbCategory> {
        match self.elevation_m {
            1000.. => Some(ClimbCategory::Beyond),
            650.. => Some(ClimbCategory::First),
            400.. => Some(ClimbCategory::Second),
            200.. => Some(ClimbCategory::Third),
            100.. => Some(ClimbCategory::Fourth),
            _ => None,
        }
    }
}

pub(super) fn climbs(track: &Track, chunks: &[(usize, usize)]) -> Vec<MeasuredClimb> {
    let with_steepest = |(slope, foot, summit): (Slope, usize, usize)| {
        let steepest = (foot..summit)
            .map_while(|from| Some(track.grade(from, track.ahead(from, CHUNK_LENGTH, summit)?)))
            .fold(0.0, |steepest, grade| grade.abs().max(steepest));
        let max_gradient_pct =
            if steepest > 0.0 { round(steepest, 1) } else { slope.avg_gradient_pct };
        MeasuredClimb { slope, max_gradient_pct }
    };
    Search { track, chunks, up: 1.0 }.slopes().into_iter().map(with_steepest).collect()
}

pub(super) fn descents(track: &Track, chunks: &[(usize, usize)]) -> Vec<Slope> {
    Search { track, chunks, up: -1.0 }.slopes().into_iter().map(|(slope, ..)| slope).collect()
}

struct Search<'a> {
    track: &'a Track<'a>,
    chunks: &'a [(usize, usize)],
    /// 1 for climbs, -1 for descents.
    up: f64,
}

impl Search<'_> {
    /// Each slope worth listing, with its first and last point.
    fn slopes(&self) -> Vec<(Slope, usize, usize)> {
        let summits = self.summits();
        let mut slopes = Vec::new();
        let mut opening = 0;
        while let Some(&(from, to)) = self.chunks.get(opening) {
            if self.track.length(from, to) > 10.0 && self.grade(from, to) >= 1.0 {
                let last = summits[opening];
                let summit = self.chunks[last].1;
                let foot = self.foot(&self.chunks[opening..last], summit).unwrap_or(from);
                slopes.extend(self.listed(foot, summit).map(|slope| (slope, foot, summit)));
                opening = last;
            }
            opening += 1;
        }
        slopes
    }

    fn grade(&self, from: usize, to: usize) -> f64 {
        self.up * self.track.grade(from, to)
    }

    /// For a climb that opens at each chunk, the chunk that ends at its summit.
    ///
    /// The summit is that of the next higher chunk end, unless a deep dip comes first. Working
    /// backwards finds all in one pass, where looking ahead from each opening is quadratic on a
    /// long, rippling plain.
    fn summits(&self) -> Vec<usize> {
        let height = |chunk: usize| self.up * self.track.heights[self.chunks[chunk].1];
        let mut summits: Vec<usize> = (0..self.chunks.len()).collect();
        // Ever higher chunk ends, the nearest on top, each with the lowest height before the next.
        let mut ahead: Vec<(usize, f64)> = Vec::new();
        for chunk in (0..self.chunks.len()).rev() {
            let mut lowest = height(chunk);
            while let Some((_, low)) = ahead.pop_if(|(later, _)| height(*later) <= height(chunk)) {
                lowest = lowest.min(low);
            }
            if let Some(&(higher, _)) = ahead.last()
                && height(chunk) - lowest <= DEEPEST_DIP
            {
                summits[chunk] = summits[higher];
            }
            ahead.push((chunk, lowest));
        }
        summits
    }

    /// Skips a false flat: the climb begins where the next 2 km average 2.5 %.
    fn foot(&self, approach: &[(usize, usize)], summit: usize) -> Option<usize> {
        approach.iter().map(|&(start, _)| start).find(|&start| {
            self.track.ahead(start, 2000.0, summit).is_some_and(|to| self.grade(start, to) >= 2.5)
        })
    }

    fn listed(&self, foot: usize, summit: usize) -> Option<Slope> {
        let track = self.track;
        let (length, rise) = (track.length(foot, summit), track.rise(foot, summit));
        if length < 500.0 || self.up * rise < 50.0 || self.grade(foot, summit) < 1.5 {
            return None;
        }
        let slope = Slope {
            position_km: round(track.positions[foot] / 1000.0, 1),
            distance_km: round(length / 1000.0, 1),
            elevation_m: round_to_i64(rise),
            avg_gradient_pct: round(track.grade(foot, summit), 1),
            start_coords: Some(track.coordinates(foot)),
            end_coords: Some(track.coordinates(summit)),
        };
        (slope.elevation_m.abs() >= 100 || slope.avg_gradient_pct.abs() >= 3.0).then_some(slope)
    }
}

//! A track's measurements: as they are kept, and as the documents show them.

use feedzone_model::Units;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Coordinates;
use super::slopes::{self, ClimbCategory, MeasuredClimb, Slope};
use super::track::{CHUNK_LENGTH, Track};
use crate::display::DisplayValue;
use crate::numbers::{round, round_to_i64};

/// What is kept of a track. It is metric, so that a change of units needs no new download.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terrain {
    totals: Totals,
    climbs: Vec<MeasuredClimb>,
    descents: Vec<Slope>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Totals {
    pub total_distance_km: f64,
    /// Height gained, after smoothing over 50 m.
    pub total_elevation_m: i64,
    /// Metres gained a kilometre.
    pub elevation_per_km: f64,
    pub course_character: CourseCharacter,
    /// The steepest 200 m chunk, up or down.
    pub max_grade_pct: f64,
    pub grade_distribution: GradeDistribution,
    /// Latitude and longitude. Null in shared files.
    pub start_coords: Option<Coordinates>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum CourseCharacter {
    Flat,
    Rolling,
    Hilly,
    Mountain,
}

/// Shares of the distance by grade, up or down: under 1 %, under 3 %, under 6 %, and steeper.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GradeDistribution {
    pub flat_pct: f64,
    pub gentle_pct: f64,
    pub moderate_pct: f64,
    pub steep_pct: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct TerrainSummary {
    pub source: TerrainSource,
    #[serde(flatten)]
    pub totals: Totals,
    pub climbs: Vec<Climb>,
    pub descents: Vec<Descent>,
    pub display: TerrainDisplay,
}

/// A route file counts as `gpx_attachment` whether it is GPX or TCX.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TerrainSource {
    ActivityStreams,
    GpxAttachment,
    GpxAttachmentNoElevation,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct TerrainDisplay {
    pub total_distance: DisplayValue,
    pub total_elevation: Option<DisplayValue>,
    pub elevation_per_distance: Option<DisplayValue>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Climb {
    #[serde(flatten)]
    pub slope: Slope,
    pub display: SlopeDisplay,
    /// The steepest 200 m, wherever they begin.
    pub max_gradient_pct: f64,
    /// Null under 100 m of gain.
    pub category: Option<ClimbCategory>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Descent {
    #[serde(flatten)]
    pub slope: Slope,
    pub display: SlopeDisplay,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct SlopeDisplay {
    pub position: DisplayValue,
    pub distance: DisplayValue,
    pub elevation: DisplayValue,
}

impl Terrain {
    pub fn climbs(&self) -> impl Iterator<Item = &Slope> {
        self.climbs.iter().map(|climb| &climb.slope)
    }

    pub fn of(track: &Track) -> Self {
        let chunks = track.chunks();
        let climbs = slopes::climbs(track, &chunks);
        let total_distance_km = round(track.length(0, track.last()) / 1000.0, 1);
        let total_elevation_m =
            round_to_i64(track.heights.windows(2).map(|pair| (pair[1] - pair[0]).max(0.0)).sum());
        let elevation_per_km = round(total_elevation_m as f64 / total_distance_km, 1);
        let steepest = (chunks.iter())
            .filter(|&&(from, to)| track.length(from, to) >= CHUNK_LENGTH)
            .fold(0.0, |steepest, &(from, to)| track.grade(from, to).abs().max(steepest));
        let totals = Totals {
            total_distance_km,
            total_elevation_m,
            elevation_per_km,
            course_character: CourseCharacter::of(
                elevation_per_km,
                climbs.iter().map(|it| &it.slope),
            ),
            max_grade_pct: round(steepest, 1),
            grade_distribution: GradeDistribution::of(track, &chunks),
            start_coords: Some(track.coordinates(0)),
        };
        Self { totals, climbs, descents: slopes::descents(track, &chunks) }
    }

    pub fn climb_count(&self) -> usize {
        self.climbs.len()
    }

    pub fn summary(&self, source: TerrainSource, units: Units) -> TerrainSummary {
        let climb = |MeasuredClimb { slope, max_gradient_pct }: &MeasuredClimb| Climb {
            slope: slope.clone(),
            display: SlopeDisplay::of(slope, units),
            max_gradient_pct: *max_gradient_pct,
            category: slope.category(),
        };
        let descent = |slope: &Slope| Descent {
            slope: slope.clone(),
            display: SlopeDisplay::of(slope, units),
        };
        let Totals { total_distance_km, total_elevation_m, elevation_per_km, .. } = self.totals;
        let per_distance = DisplayValue::elevation_per_distance(elevation_per_km, units);
        TerrainSummary {
            source,
            totals: self.totals.clone(),
            climbs: self.climbs.iter().map(climb).collect(),
            descents: self.descents.iter().map(descent).collect(),
            display: TerrainDisplay {
                total_distance: DisplayValue::distance(total_distance_km, units),
                total_elevation: Some(DisplayValue::elevation(total_elevation_m as f64, units)),
                elevation_per_distance: Some(per_distance),
            },
        }
    }

    pub fn redact(&mut self) {
        self.totals.start_coords = None;
        let climbs = self.climbs.iter_mut().map(|climb| &mut climb.slope);
        for slope in climbs.chain(&mut self.descents) {
            slope.start_coords = None;
            slope.end_coords = None;
        }
    }
}

impl CourseCharacter {
    pub fn of<'a>(elevation_per_km: f64, climbs: impl Iterator<Item = &'a Slope>) -> Self {
        let by_gain = match elevation_per_km {
            30.0.. => Self::Mountain,
            20.0.. => Self::Hilly,
            5.0.. => Self::Rolling,
            _ => Self::Flat,
        };
        let mut categories = climbs.filter_map(|climb| climb.category());
        if categories.any(|category| category >= ClimbCategory::Second) {
            by_gain.max(Self::Hilly)
        } else {
            by_gain
        }
    }
}

impl GradeDistribution {
    fn of(track: &Track, chunks: &[(usize, usize)]) -> Self {
        let total = track.length(0, track.last());
        let mut metres = [0.0; 4];
        for &(from, to) in chunks {
            let grade = if total < CHUNK_LENGTH { 0.0 } else { track.grade(from, to).abs() };
            let class = [1.0, 3.0, 6.0].partition_point(|limit| grade >= *limit);
            metres[class] += track.length(from, to);
        }
        let [flat_pct, gentle_pct, moderate_pct, steep_pct] =
            metres.map(|metres| round(metres / total * 100.0, 1));
        Self { flat_pct, gentle_pct, moderate_pct, steep_pct }
    }
}

impl SlopeDisplay {
    fn of(slope: &Slope, units: Units) -> Self {
        Self {
            position: DisplayValue::distance(slope.position_km, units),
            distance: DisplayValue::distance(slope.distance_km, units),
            elevation: DisplayValue::elevation(slope.elevation_m as f64, units),
        }
    }
}

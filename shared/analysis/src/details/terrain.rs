//! The lie of the land along a recorded activity or a planned route.

mod slopes;
mod summary;
#[cfg(test)]
mod tests;
mod track;

use feedzone_model::{Activity, Streams, Units};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use feedzone_recording::route::Point;
pub use slopes::{ClimbCategory, Slope};
pub use summary::{
    Climb, CourseCharacter, Descent, GradeDistribution, SlopeDisplay, Terrain, TerrainDisplay,
    TerrainSource, TerrainSummary, Totals,
};
pub use track::{Track, Unmeasured};

/// Latitude and longitude in degrees.
pub type Coordinates = [f64; 2];

const FEWEST_POINTS: usize = 10;

/// What an activity's streams said of its terrain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ActivityTerrain {
    Measured(Terrain),
    NoGps,
    NoElevation,
    /// The service no longer has the streams (HTTP 404 or 410).
    Gone {
        status: u16,
    },
}

/// An outdoor activity's terrain, or why there is none. Empty while it has yet to be fetched.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct TerrainKeys {
    pub terrain_summary: Option<TerrainSummary>,
    pub terrain_status: Option<TerrainStatus>,
    /// With status `failed`: `http_404` or `http_410`.
    pub terrain_error: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TerrainStatus {
    NoGps,
    NoElevation,
    Failed,
}

/// Whether fetching the activity's position and altitude could tell anything.
pub fn needs_streams(activity: &Activity) -> bool {
    activity.is_outdoor() && missing_stream(activity).is_none()
}

fn missing_stream(activity: &Activity) -> Option<ActivityTerrain> {
    if !activity.has_stream("latlng") {
        Some(ActivityTerrain::NoGps)
    } else if !activity.has_stream("altitude") {
        Some(ActivityTerrain::NoElevation)
    } else {
        None
    }
}

impl ActivityTerrain {
    pub fn measure(streams: &Streams) -> Self {
        let points: Vec<Point> = (streams.latitude.iter().zip(&streams.longitude).enumerate())
            .filter_map(|(at, (latitude, longitude))| {
                Point::new((*latitude)?, (*longitude)?, streams.altitude.get(at).copied().flatten())
            })
            .collect();
        if points.len() < FEWEST_POINTS {
            return Self::NoGps;
        }
        Track::new(&points).map_or(Self::NoElevation, |track| Self::Measured(Terrain::of(&track)))
    }

    pub fn redact(&mut self) {
        if let Self::Measured(terrain) = self {
            terrain.redact();
        }
    }
}

impl TerrainKeys {
    pub fn of(activity: &Activity, held: Option<&ActivityTerrain>, units: Units) -> Self {
        if !activity.is_outdoor() {
            return Self::default();
        }
        let status = |status| Self { terrain_status: Some(status), ..Self::default() };
        match missing_stream(activity).as_ref().or(held) {
            None => Self::default(),
            Some(ActivityTerrain::NoGps) => status(TerrainStatus::NoGps),
            Some(ActivityTerrain::NoElevation) => status(TerrainStatus::NoElevation),
            Some(ActivityTerrain::Gone { status: code }) => Self {
                terrain_error: Some(format!("http_{code}")),
                ..status(TerrainStatus::Failed)
            },
            Some(ActivityTerrain::Measured(terrain)) => Self {
                terrain_summary: Some(terrain.summary(TerrainSource::ActivityStreams, units)),
                ..Self::default()
            },
        }
    }
}

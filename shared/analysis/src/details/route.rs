//! The terrain of the GPX, TCX and FIT files that are attached to calendar events.

#[cfg(test)]
mod tests;

use chrono::NaiveDate;
use feedzone_model::{Athlete, Attachment, DateExt, Event, Units, Window};
pub use feedzone_recording::route::SIZE_LIMIT;
use feedzone_recording::route::{self, Fault};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use feedzone_model::labels;

use crate::details::Details;
use crate::details::course::Piece;
use crate::details::terrain::{
    Terrain, TerrainDisplay, TerrainSource, TerrainSummary, Track, Unmeasured,
};
use crate::display::DisplayValue;
use crate::numbers::round;

/// What is kept of a route file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Route {
    Measured {
        terrain: Terrain,
        polyline: Option<Vec<[f64; 4]>>,
        #[serde(default)]
        pieces: Vec<Piece>,
    },
    NoElevation {
        distance_km: f64,
    },
    /// Under 100 m.
    TooShort,
    /// It could not be downloaded or read. The text names the cause and the remedy.
    Failed(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum RouteSummary {
    Full {
        #[serde(flatten)]
        terrain: TerrainSummary,
        /// Kilometre, latitude, longitude and metres above the sea, about every 500 m. Null in
        /// shared files.
        polyline: Option<Vec<[f64; 4]>>,
    },
    /// The file has no elevations, so only the distance is known.
    NoElevation {
        source: TerrainSource,
        total_distance_km: f64,
        total_elevation_m: (),
        elevation_per_km: (),
        course_character: (),
        climbs: [(); 0],
        descents: [(); 0],
        display: TerrainDisplay,
    },
    /// The file could not be downloaded or read.
    Failed { error: String },
}

/// The route files of the events that the document covers, in its order.
pub fn attachments(
    athlete: &Athlete,
    today: NaiveDate,
) -> impl Iterator<Item = (&Event, &Attachment)> {
    let events = athlete.events_in(Window::new(today.plus(-14), today.plus(90)));
    events
        .iter()
        .flat_map(|event| event.attachments.iter().map(move |attachment| (event, attachment)))
        .filter(|(_, attachment)| is_route(&attachment.filename))
}

fn is_route(filename: &str) -> bool {
    filename.rsplit_once('.').is_some_and(|(_, extension)| {
        ["gpx", "tcx", "fit"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    })
}

labels!(
    /// Of several files, the best one counts.
    RouteStatus {
        Ok = "ok",
        NoElevation = "no_elevation",
        NoGps = "no_gps",
        UnsupportedFormat = "unsupported_format",
        Failed = "failed",
        Absent = "absent",
    }
);

impl Details {
    /// That of the first of the event's route files that could be measured.
    pub fn terrain_of(&self, event: &Event) -> Option<&Terrain> {
        let mut files = event.attachments.iter().filter(|file| is_route(&file.filename));
        files.find_map(|file| match self.routes.get(&file.id)? {
            Route::Measured { terrain, .. } => Some(terrain),
            _ => None,
        })
    }
}

impl RouteStatus {
    pub fn of(details: &Details, event: &Event) -> Self {
        let is = |text: &String, fault: Fault| *text == fault.to_string();
        let status = |file: &Attachment| match details.routes.get(&file.id) {
            Some(Route::Measured { .. }) => Self::Ok,
            Some(Route::NoElevation { .. }) => Self::NoElevation,
            Some(Route::TooShort) => Self::NoGps,
            Some(Route::Failed(why)) if is(why, Fault::TooFewPoints) => Self::NoGps,
            Some(Route::Failed(why)) if is(why, Fault::Fit) || is(why, Fault::OtherXml) => {
                Self::UnsupportedFormat
            }
            _ => Self::Failed,
        };
        let files = event.attachments.iter().filter(|file| is_route(&file.filename));
        files.map(status).min().unwrap_or(Self::Absent)
    }
}

impl Route {
    /// Measures a GPX, TCX or FIT file. The content decides the format, never the name.
    pub fn read(bytes: &[u8]) -> Self {
        let points = match route::points(bytes) {
            Ok(points) => points,
            Err(fault) => return Self::Failed(fault.to_string()),
        };
        match Track::new(&points) {
            Ok(track) => {
                let pieces = track.pieces().map(|(.., piece)| piece).collect();
                Self::Measured {
                    terrain: Terrain::of(&track),
                    polyline: Some(track.polyline()),
                    pieces,
                }
            }
            Err(Unmeasured::NoElevation { metres }) => {
                Self::NoElevation { distance_km: round(metres / 1000.0, 1) }
            }
            Err(Unmeasured::TooShort) => Self::TooShort,
        }
    }

    /// The `terrain_summary` value, which is null for a route under 100 m.
    pub fn summary(&self, units: Units) -> Option<RouteSummary> {
        Some(match self {
            Self::Measured { terrain, polyline, .. } => RouteSummary::Full {
                terrain: terrain.summary(TerrainSource::GpxAttachment, units),
                polyline: polyline.clone(),
            },
            Self::NoElevation { distance_km } => RouteSummary::NoElevation {
                source: TerrainSource::GpxAttachmentNoElevation,
                total_distance_km: *distance_km,
                total_elevation_m: (),
                elevation_per_km: (),
                course_character: (),
                climbs: [],
                descents: [],
                display: TerrainDisplay {
                    total_distance: DisplayValue::distance(*distance_km, units),
                    total_elevation: None,
                    elevation_per_distance: None,
                },
            },
            Self::TooShort => return None,
            Self::Failed(error) => RouteSummary::Failed { error: error.clone() },
        })
    }

    pub fn redact(&mut self) {
        if let Self::Measured { terrain, polyline, .. } = self {
            terrain.redact();
            *polyline = None;
        }
    }
}

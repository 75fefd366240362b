//! The points of a route in a GPX, TCX or FIT file, and the distance between two points.

use feedzone_model::{Streams, text};

pub(crate) use crate::earth::metres_between;
pub use crate::fault::POINT_LIMIT;
pub use crate::xml::DEPTH_LIMIT;
use crate::xml::{self, Item, Line};

/// The largest route file, in bytes.
pub const SIZE_LIMIT: usize = 32 * 1024 * 1024;
/// Devices write huge numbers for "unknown", and sums of those overflow.
const GREATEST_ELEVATION: f64 = 100_000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub latitude: f64,
    pub longitude: f64,
    pub elevation: Option<f64>,
    /// The gap from the point before counts for nothing.
    pub starts_piece: bool,
}

impl Point {
    /// `None` unless the coordinates are on the globe.
    pub fn new(latitude: f64, longitude: f64, elevation: Option<f64>) -> Option<Self> {
        let elevation = elevation.filter(|metres| metres.abs() <= GREATEST_ELEVATION);
        let point = Self { latitude, longitude, elevation, starts_piece: false };
        (latitude.abs() <= 90.0 && longitude.abs() <= 180.0).then_some(point)
    }

    pub fn metres_to(&self, other: &Self) -> f64 {
        metres_between((self.latitude, self.longitude), (other.latitude, other.longitude))
    }
}

/// No message quotes the file: messages are shared, and the file tells where the athlete lives.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("The file is empty. Export the route again as GPX or TCX.")]
    Empty,
    #[error(
        "The file is larger than {} MB. Export it as a route, without sensor data, or split it.",
        SIZE_LIMIT >> 20
    )]
    TooLarge,
    #[error("The file has more than {POINT_LIMIT} points. Simplify the route or split it.")]
    TooManyPoints,
    #[error(
        "The file nests its XML more than {DEPTH_LIMIT} levels deep. Export the route again as \
         GPX or TCX."
    )]
    TooDeep,
    #[error("This FIT file is damaged or cut short. Export the route again, or as GPX or TCX.")]
    Fit,
    #[error(
        "This is XML of another kind, and only GPX, TCX and FIT are read. Export the route as one of those."
    )]
    OtherXml,
    #[error("The file is not well-formed XML (line {line}). Export the route again as GPX or TCX.")]
    Malformed { line: usize },
    #[error(
        "The file is cut short: its XML ends with elements still open. Export the route again."
    )]
    CutShort,
    #[error(
        "The file has fewer than 2 track or route points. Export the route itself, not only its \
         waypoints."
    )]
    TooFewPoints,
}

impl From<xml::Error> for Fault {
    fn from(error: xml::Error) -> Self {
        match error {
            xml::Error::OtherRoot => Self::OtherXml,
            xml::Error::Malformed { line } | xml::Error::TagTooLong { line } => {
                Self::Malformed { line }
            }
            xml::Error::CutShort { .. } => Self::CutShort,
            xml::Error::TooDeep => Self::TooDeep,
            xml::Error::TooManyPoints => Self::TooManyPoints,
        }
    }
}

#[derive(Default)]
struct Collected {
    points: Vec<Point>,
    at_new_piece: bool,
}

/// Those of a FIT course or recording.
pub fn streams(bytes: &[u8]) -> Result<Streams, Fault> {
    let streams = crate::fit::streams(bytes).ok_or(Fault::Fit)?;
    if streams.time.len() > POINT_LIMIT { Err(Fault::TooManyPoints) } else { Ok(streams) }
}

/// At least two points, with the first of each piece marked. A GPX file's route points count only
/// if it has no track.
pub fn points(bytes: &[u8]) -> Result<Vec<Point>, Fault> {
    if bytes.len() > SIZE_LIMIT {
        return Err(Fault::TooLarge);
    }
    if crate::fit::is_fit(bytes) {
        let Streams { latitude, longitude, altitude, .. } = streams(bytes)?;
        let point = |((latitude, longitude), altitude): ((Option<f64>, Option<f64>), _)| {
            Point::new(latitude?, longitude?, altitude)
        };
        let points: Vec<Point> =
            latitude.into_iter().zip(longitude).zip(altitude).filter_map(point).collect();
        return Some(points).filter(|points| points.len() >= 2).ok_or(Fault::TooFewPoints);
    }
    let text = text::decode(bytes);
    if text.trim().is_empty() {
        return Err(Fault::Empty);
    }
    let mut track_and_route: [Collected; 2] = Default::default();
    let index = |line| usize::from(line == Line::Route);
    xml::read(&text, |item| {
        match item {
            Item::Segment(line) => track_and_route[index(line)].at_new_piece = true,
            Item::Point(found) => {
                let collected = &mut track_and_route[index(found.line)];
                if let Some((latitude, longitude)) = found.latitude.zip(found.longitude)
                    && let Some(point) = Point::new(latitude, longitude, found.elevation)
                {
                    let starts_piece = std::mem::take(&mut collected.at_new_piece);
                    collected.points.push(Point { starts_piece, ..point });
                }
            }
            Item::Irregular(at) => return Err(Fault::Malformed { line: xml::line_at(&text, at) }),
            _ => {}
        }
        Ok(())
    })?;
    let mut lines = track_and_route.into_iter().map(|collected| collected.points);
    lines.find(|points| points.len() >= 2).ok_or(Fault::TooFewPoints)
}

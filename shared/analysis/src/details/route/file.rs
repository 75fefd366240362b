//! Reading the points of a GPX or TCX file, in one pass and without expanding entities.

use feedzone_model::text;
use quick_xml::NsReader;
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::ResolveResult;

use crate::details::terrain::Point;

/// The largest route file, in bytes.
pub const SIZE_LIMIT: usize = 32 * 1024 * 1024;
/// How deeply its elements may nest. Real files stay under 12.
pub const DEPTH_LIMIT: usize = 64;
/// How many points it may have: nearly six days at one a second.
pub const POINT_LIMIT: usize = 500_000;
/// Elements are compared with the root's namespace, so its length multiplies the work.
const NAMESPACE_LIMIT: usize = 1000;

/// No message quotes the file: messages are shared, and the file tells where the athlete lives.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum Fault {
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
    #[error("This is a FIT file, and only GPX and TCX are read. Export the route as one of those.")]
    Fit,
    #[error(
        "This is XML of another kind, and only GPX and TCX are read. Export the route as one of those."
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

/// At least two points, with the first of each piece marked.
pub(super) fn points(bytes: &[u8]) -> Result<Vec<Point>, Fault> {
    if bytes.len() > SIZE_LIMIT {
        return Err(Fault::TooLarge);
    }
    if bytes.get(8..12) == Some(b".FIT") {
        return Err(Fault::Fit);
    }
    let text = text::decode(bytes);
    if text.trim().is_empty() {
        return Err(Fault::Empty);
    }
    let Reading { track, route, .. } = Reading::of(&text)?;
    [track.points, route.points]
        .into_iter()
        .find(|points| points.len() >= 2)
        .ok_or(Fault::TooFewPoints)
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Gpx,
    Tcx,
}

/// A GPX file's route points count only if it has no track.
#[derive(Clone, Copy, PartialEq)]
enum Line {
    Track,
    Route,
}

/// What an open element means to us.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Piece(Line),
    Point(Line),
    Position,
    Number(Field),
    Other,
}

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Latitude,
    Longitude,
    Elevation,
}

#[derive(Default)]
struct Collected {
    points: Vec<Point>,
    at_new_piece: bool,
}

#[derive(Default)]
struct Reading {
    /// The format and namespace, once the root element has been seen.
    root: Option<(Format, String)>,
    open: Vec<Role>,
    /// The open point's numbers, by `Field`.
    fields: [Option<f64>; 3],
    /// The text of the open number.
    digits: String,
    track: Collected,
    route: Collected,
}

impl Reading {
    fn of(text: &str) -> Result<Self, Fault> {
        let malformed = |position: u64| {
            let before = text.bytes().take(usize::try_from(position).unwrap_or(usize::MAX));
            Fault::Malformed { line: 1 + before.filter(|byte| *byte == b'\n').count() }
        };
        let mut reader = NsReader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        let mut reading = Self::default();
        loop {
            let position = reader.buffer_position();
            let event = reader.read_event().map_err(|_| malformed(position))?;
            let outside = reading.open.is_empty();
            match event {
                Event::Start(_) if outside && reading.root.is_some() => {
                    return Err(malformed(position));
                }
                Event::Start(element) => {
                    let (namespace, _) = reader.resolver().resolve_element(element.name());
                    if let Role::Point(_) = reading.start(&element, &namespace)? {
                        reading.fields = attributes(&element).ok_or_else(|| malformed(position))?;
                    }
                }
                Event::End(_) => reading.end()?,
                Event::Text(content) if outside && content.trim().is_empty() => {}
                Event::Text(_) | Event::CData(_) | Event::GeneralRef(_) if outside => {
                    return Err(malformed(position));
                }
                Event::Text(content) => reading.text(&content),
                Event::CData(content) => reading.text(&content),
                Event::GeneralRef(reference) => {
                    // A named entity stays an ampersand, which spoils the number that it is in.
                    let character = reference.resolve_char_ref().ok().flatten().unwrap_or('&');
                    reading.text(character.encode_utf8(&mut [0; 4]));
                }
                Event::Eof if !outside => return Err(Fault::CutShort),
                Event::Eof if reading.root.is_none() => return Err(malformed(position)),
                Event::Eof => return Ok(reading),
                _ => {}
            }
        }
    }

    fn start(&mut self, element: &BytesStart, namespace: &ResolveResult) -> Result<Role, Fault> {
        if self.open.len() == DEPTH_LIMIT {
            return Err(Fault::TooDeep);
        }
        let name = element.local_name().into_inner();
        let namespace = match namespace {
            ResolveResult::Bound(namespace) => Some(namespace.into_inner()),
            ResolveResult::Unbound => Some(""),
            ResolveResult::Unknown(_) => None,
        };
        let role = match (&self.root, namespace) {
            (None, _) => {
                self.root = Some(root(name, namespace).ok_or(Fault::OtherXml)?);
                Role::Other
            }
            (Some((format, own)), Some(namespace)) if namespace.is_empty() || namespace == own => {
                self.role(*format, name)
            }
            _ => Role::Other,
        };
        match role {
            Role::Piece(line) => self.collected(line).at_new_piece = true,
            Role::Number(_) => self.digits.clear(),
            _ => {}
        }
        self.open.push(role);
        Ok(role)
    }

    fn role(&self, format: Format, name: &str) -> Role {
        // The nearest ancestor that means anything, so that wrappers such as laps do not matter.
        let within = self.open.iter().rev().find(|role| **role != Role::Other);
        let is_child = within == self.open.last();
        match (format, within, name) {
            (Format::Gpx, None, "trkseg") | (Format::Tcx, None, "Course" | "Activity") => {
                Role::Piece(Line::Track)
            }
            (Format::Gpx, None, "rte") => Role::Piece(Line::Route),
            (Format::Gpx, Some(Role::Piece(Line::Route)), "rtept") => Role::Point(Line::Route),
            (Format::Gpx, Some(Role::Piece(Line::Track)), "trkpt")
            | (Format::Tcx, Some(Role::Piece(_)), "Trackpoint") => Role::Point(Line::Track),
            _ if !is_child => Role::Other,
            (Format::Gpx, Some(Role::Point(_)), "ele")
            | (Format::Tcx, Some(Role::Point(_)), "AltitudeMeters") => {
                Role::Number(Field::Elevation)
            }
            (Format::Tcx, Some(Role::Point(_)), "Position") => Role::Position,
            (_, Some(Role::Position), "LatitudeDegrees") => Role::Number(Field::Latitude),
            (_, Some(Role::Position), "LongitudeDegrees") => Role::Number(Field::Longitude),
            _ => Role::Other,
        }
    }

    fn text(&mut self, text: &str) {
        if let Some(Role::Number(_)) = self.open.last() {
            self.digits.push_str(text);
        }
    }

    fn end(&mut self) -> Result<(), Fault> {
        match self.open.pop() {
            Some(Role::Number(field)) => self.fields[field as usize] = number(&self.digits),
            Some(Role::Point(line)) => {
                if let [Some(latitude), Some(longitude), elevation] = self.fields
                    && let Some(point) = Point::new(latitude, longitude, elevation)
                {
                    return self.keep(line, point);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn keep(&mut self, line: Line, mut point: Point) -> Result<(), Fault> {
        if self.track.points.len() + self.route.points.len() == POINT_LIMIT {
            return Err(Fault::TooManyPoints);
        }
        let collected = self.collected(line);
        point.starts_piece = std::mem::take(&mut collected.at_new_piece);
        collected.points.push(point);
        Ok(())
    }

    fn collected(&mut self, line: Line) -> &mut Collected {
        match line {
            Line::Track => &mut self.track,
            Line::Route => &mut self.route,
        }
    }
}

fn root(name: &str, namespace: Option<&str>) -> Option<(Format, String)> {
    let format = match name {
        "gpx" => Format::Gpx,
        "TrainingCenterDatabase" => Format::Tcx,
        _ => return None,
    };
    Some((format, namespace.filter(|name| name.len() <= NAMESPACE_LIMIT)?.to_owned()))
}

/// The numbers that a point's attributes hold, by `Field`. `None` if they are not well-formed.
fn attributes(element: &BytesStart) -> Option<[Option<f64>; 3]> {
    let (mut latitude, mut longitude) = (None, None);
    // The check for repeated names would remember every one of them.
    for attribute in element.attributes().with_checks(false) {
        let attribute = attribute.ok()?;
        match attribute.key.into_inner() {
            "lat" => latitude = number(&attribute.value),
            "lon" => longitude = number(&attribute.value),
            _ => {}
        }
    }
    Some([latitude, longitude, None])
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok()
}

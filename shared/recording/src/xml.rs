//! The one reader of GPX and TCX: a single pass that expands no entities. It reports what it finds
//! to a caller, which makes recorded activities or a route of it.

use chrono::{DateTime, NaiveDateTime};
use quick_xml::Reader;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::attributes::AttrError;
use quick_xml::events::{BytesStart, Event};

use crate::fault::{POINT_LIMIT, ROW_LIMIT};
use crate::record::Lap;
use crate::samples::Sample;

/// How deeply elements may nest. Real files stay under 12.
pub const DEPTH_LIMIT: usize = 64;
const TEXT_LIMIT: usize = 200;

/// The elements that mean something.
const NAMES: &str = "gpx trk trkseg trkpt rte rtept ele time name type hr heartrate cad cadence \
    power PowerInWatts TrainingCenterDatabase Activity Course Lap Trackpoint Time Position \
    LatitudeDegrees LongitudeDegrees AltitudeMeters DistanceMeters HeartRateBpm \
    AverageHeartRateBpm MaximumHeartRateBpm Value Cadence RunCadence Watts TotalTimeSeconds \
    Calories Intensity";

/// What the reader finds, in the order of the file.
pub(crate) enum Item<'a> {
    /// A segment, route, course or activity begins: the gap to its first point is no distance.
    Segment(Line),
    Point(Point),
    /// With the time at which it starts.
    Lap(i64, Lap),
    Calories(f64),
    Name(&'a str),
    Sport(&'a str),
    /// A GPX track ends.
    TrackEnd,
    /// A TCX activity ends.
    ActivityEnd,
    /// Broken XML that can be read past, such as text outside the root, at this byte.
    Irregular(usize),
}

/// What a point belongs to.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Line {
    /// A GPX track or a TCX activity.
    #[default]
    Track,
    /// A TCX course, whose times are a plan.
    Course,
    /// A GPX route, which has only its turns.
    Route,
}

#[derive(Default)]
pub(crate) struct Point {
    pub(crate) line: Line,
    /// Seconds since 1970.
    pub(crate) time: Option<i64>,
    pub(crate) latitude: Option<f64>,
    pub(crate) longitude: Option<f64>,
    pub(crate) elevation: Option<f64>,
    /// Without time and altitude.
    pub(crate) sensors: Sample,
}

/// Why a file cannot be read. Each caller words it for its own readers.
pub(crate) enum Error {
    /// XML, but neither GPX nor TCX.
    OtherRoot,
    Malformed {
        line: usize,
    },
    /// Elements are still open at the end.
    CutShort {
        line: usize,
    },
    TagTooLong {
        line: usize,
    },
    TooDeep,
    TooManyPoints,
}

/// The line, counted from 1, that holds this byte.
pub(crate) fn line_at(text: &str, position: usize) -> usize {
    1 + text.bytes().take(position).filter(|byte| *byte == b'\n').count()
}

pub(crate) fn read<E: From<Error>>(
    text: &str,
    mut found: impl FnMut(Item) -> Result<(), E>,
) -> Result<(), E> {
    let names: std::collections::HashSet<&str> = NAMES.split_whitespace().collect();
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let (mut state, mut has_root) = (State::default(), false);
    loop {
        let position = reader.buffer_position() as usize;
        let line = || line_at(text, position);
        let event = reader.read_event().map_err(|_| Error::Malformed { line: line() })?;
        let is_outside = state.open.is_empty();
        match event {
            Event::Start(_) if reader.buffer_position() - position as u64 > ROW_LIMIT => {
                return Err(Error::TagTooLong { line: line() }.into());
            }
            Event::Start(element) => {
                if std::mem::replace(&mut has_root, true) && is_outside {
                    found(Item::Irregular(position))?;
                }
                let name = names.get(element.local_name().into_inner()).copied().unwrap_or("");
                state.start(name, &element, position, &mut found)?;
            }
            Event::End(_) => state.end().map_or(Ok(()), &mut found)?,
            Event::Text(content) if is_outside && content.trim().is_empty() => {}
            Event::Text(_) | Event::CData(_) | Event::GeneralRef(_) if is_outside => {
                found(Item::Irregular(position))?;
            }
            Event::Text(content) => state.add_text(&content),
            Event::CData(content) => state.add_text(&content),
            Event::GeneralRef(name) => match name.resolve_char_ref().ok().flatten() {
                Some(letter) => state.add_text(letter.encode_utf8(&mut [0; 4])),
                // A declared entity stays an ampersand, which spoils the number that it is in.
                None => state.add_text(resolve_xml_entity(&name).unwrap_or("&")),
            },
            Event::Eof if !is_outside => return Err(Error::CutShort { line: line() }.into()),
            Event::Eof if !has_root => return found(Item::Irregular(position)),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

#[derive(Default)]
struct State<'a> {
    /// The names of the open elements. One that means nothing is empty.
    open: Vec<&'a str>,
    /// The text of the element that was opened last.
    text: String,
    point: Option<Point>,
    /// The namespace prefix of the open point.
    prefix: String,
    lap: Option<(i64, Lap)>,
    /// Points and laps so far.
    count: usize,
}

impl<'a> State<'a> {
    fn add_text(&mut self, text: &str) {
        let text = if self.text.is_empty() { text.trim_start() } else { text };
        if self.text.len() < TEXT_LIMIT {
            self.text.extend(text.chars().take(TEXT_LIMIT));
        }
    }

    fn start<E: From<Error>>(
        &mut self,
        name: &'a str,
        element: &BytesStart,
        position: usize,
        found: &mut impl FnMut(Item) -> Result<(), E>,
    ) -> Result<(), E> {
        if self.open.len() == DEPTH_LIMIT {
            return Err(Error::TooDeep.into());
        }
        if self.open.is_empty() && !matches!(name, "gpx" | "TrainingCenterDatabase") {
            return Err(Error::OtherRoot.into());
        }
        let prefix = element.name().into_inner().split_once(':').map_or("", |(prefix, _)| prefix);
        let name = match name {
            // An extension's own `ele` is not the point's, and no point lies within another.
            "ele" | "AltitudeMeters" if !prefix.is_empty() && prefix != self.prefix => "",
            "trkpt" | "rtept" | "Trackpoint" if self.point.is_some() => "",
            name => name,
        };
        self.count += usize::from(matches!(name, "trkpt" | "rtept" | "Trackpoint" | "Lap"));
        if self.count > POINT_LIMIT {
            return Err(Error::TooManyPoints.into());
        }
        let text_of = |key| attribute(element, key).ok().flatten().unwrap_or_default();
        let is_within = |name| self.open.contains(&name);
        let mut line = None;
        match name {
            "trkseg" => found(Item::Segment(Line::Track))?,
            "rte" => found(Item::Segment(Line::Route))?,
            "Course" => found(Item::Segment(Line::Course))?,
            "Activity" => {
                found(Item::Segment(Line::Track))?;
                found(Item::Sport(&text_of("Sport")))?;
            }
            "Lap" if is_within("Activity") => {
                self.lap = time(&text_of("StartTime")).map(|at| (at, Lap::default()));
            }
            "trkpt" => line = Some(Line::Track),
            "rtept" => line = Some(Line::Route),
            "Trackpoint" if is_within("Activity") => line = Some(Line::Track),
            "Trackpoint" if is_within("Course") => line = Some(Line::Course),
            _ => {}
        }
        if let Some(line) = line {
            let degrees = ["lat", "lon"].map(|key| attribute(element, key));
            if degrees.iter().any(Result::is_err) {
                found(Item::Irregular(position))?;
            }
            let [latitude, longitude] = degrees.map(|text| number(&text.ok()??));
            self.point = Some(Point { line, latitude, longitude, ..Point::default() });
            prefix.clone_into(&mut self.prefix);
        }
        self.text.clear();
        self.open.push(name);
        Ok(())
    }

    fn end(&mut self) -> Option<Item<'_>> {
        let name = self.open.pop().unwrap_or_default();
        let parent = self.open.last().copied().unwrap_or_default();
        let text = self.text.trim();
        match (name, &mut self.point, &mut self.lap) {
            ("trkpt" | "rtept" | "Trackpoint", point, _) => return point.take().map(Item::Point),
            ("Activity", ..) => return Some(Item::ActivityEnd),
            ("trk" | "gpx", ..) => return Some(Item::TrackEnd),
            ("Lap", _, lap) => return lap.take().map(|(start, lap)| Item::Lap(start, lap)),
            (_, Some(point), _) => point.set(parent, name, text),
            ("Calories", None, Some(_)) if parent == "Lap" => {
                return number(text).map(Item::Calories);
            }
            (_, None, Some((_, lap))) => set_in_lap(lap, parent, name, text),
            ("name", ..) if parent == "trk" && !text.is_empty() => return Some(Item::Name(text)),
            ("type", ..) if parent == "trk" => return Some(Item::Sport(text)),
            _ => {}
        }
        None
    }
}

impl Point {
    fn set(&mut self, parent: &str, name: &str, text: &str) {
        let sensors = &mut self.sensors;
        match (parent, name) {
            (_, "time" | "Time") => self.time = time(text),
            ("trkpt" | "rtept", "ele") | ("Trackpoint", "AltitudeMeters") => {
                self.elevation = number(text);
            }
            ("Position", "LatitudeDegrees") => self.latitude = number(text),
            ("Position", "LongitudeDegrees") => self.longitude = number(text),
            (_, "hr" | "heartrate") | ("HeartRateBpm", "Value") => sensors.bpm = reading(text),
            (_, "cad" | "cadence" | "Cadence" | "RunCadence") => sensors.cadence = reading(text),
            (_, "power" | "PowerInWatts" | "Watts") => sensors.watts = reading(text),
            (_, "DistanceMeters") => sensors.metres = reading(text),
            _ => {}
        }
    }
}

fn set_in_lap(lap: &mut Lap, parent: &str, name: &str, text: &str) {
    let beats = || reading(text).filter(|bpm| *bpm > 0.0);
    match (parent, name) {
        ("Lap", "TotalTimeSeconds") => {
            lap.seconds = reading(text).unwrap_or_default().round() as u32
        }
        ("Lap", "DistanceMeters") => lap.metres = reading(text),
        ("Lap", "Intensity") => lap.rest = (text == "Resting").then_some(true),
        ("AverageHeartRateBpm", "Value") => lap.bpm = beats(),
        ("MaximumHeartRateBpm", "Value") => lap.max_bpm = beats(),
        _ => {}
    }
}

fn attribute(element: &BytesStart, key: &str) -> Result<Option<String>, AttrError> {
    // The check for repeated names would remember every one of them.
    for attribute in element.attributes().with_checks(false) {
        let attribute = attribute?;
        if attribute.key.into_inner() == key {
            return Ok(Some(attribute.value.into_owned()));
        }
    }
    Ok(None)
}

fn reading(text: &str) -> Option<f32> {
    number(text).map(|value| value as f32)
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|value: &f64| value.abs() < 1e9)
}

/// Both formats mean UTC where they give no offset.
fn time(text: &str) -> Option<i64> {
    let with_offset = DateTime::parse_from_rfc3339(text).map(|time| time.timestamp());
    with_offset.or_else(|_| text.parse::<NaiveDateTime>().map(|it| it.and_utc().timestamp())).ok()
}

//! GPX and TCX, in one pass and without expanding entities. Positions only give the distance.

use chrono::{DateTime, NaiveDateTime};
use quick_xml::Reader;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};

use crate::fault::{Fault, POINT_LIMIT, ROW_LIMIT, TRACK_LIMIT, TRACK_SECONDS_LIMIT};
use crate::record::Lap;
use crate::samples::{Sample, Session};
use crate::sport::{sport_in, sport_named};

/// Real files stay under 12.
const DEPTH_LIMIT: usize = 64;
const TEXT_LIMIT: usize = 200;
/// A GPX track that starts within this many seconds of the last one goes on with it.
const LONGEST_BREAK: i64 = 2 * 3600;
const EARTH_RADIUS: f64 = 6_371_008.8;

#[derive(Default)]
struct Reading<'a> {
    /// The names of the open elements.
    open: Vec<&'a str>,
    text: String,
    done: Vec<Session>,
    session: Session,
    point: Option<Point>,
    lap: Option<(i64, Lap)>,
    /// The last position, and the way to it.
    place: Option<(f64, f64)>,
    way: f64,
    /// The file has its own distances, which beat those between positions.
    has_odometer: bool,
    count: usize,
}

#[derive(Default)]
struct Point {
    time: Option<i64>,
    sample: Sample,
    latitude: Option<f64>,
    longitude: Option<f64>,
}

/// The elements that mean something.
const NAMES: &str = "gpx trk trkseg trkpt ele time name type hr heartrate cad cadence power \
    PowerInWatts TrainingCenterDatabase Activity Lap Trackpoint Time LatitudeDegrees \
    LongitudeDegrees AltitudeMeters DistanceMeters HeartRateBpm AverageHeartRateBpm \
    MaximumHeartRateBpm Value Cadence RunCadence Watts TotalTimeSeconds Calories Intensity";

pub(crate) fn sessions(text: &str) -> Result<Vec<Session>, Fault> {
    let text = text.trim_start();
    let names: std::collections::HashSet<&str> = NAMES.split_whitespace().collect();
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut reading = Reading::default();
    loop {
        let position = reader.buffer_position() as usize;
        let malformed = || {
            let line = 1 + text.bytes().take(position).filter(|byte| *byte == b'\n').count();
            Fault::Damaged(format!("its XML breaks at line {line}"))
        };
        match reader.read_event().map_err(|_| malformed())? {
            Event::Start(_) if reader.buffer_position() - position as u64 > ROW_LIMIT => {
                return Err(Fault::TagTooLong);
            }
            Event::Start(element) => {
                let name = names.get(element.local_name().into_inner()).copied().unwrap_or("");
                reading.start(name, &element)?;
            }
            Event::End(_) => reading.end(),
            Event::Text(content) => reading.add(&content),
            Event::CData(content) => reading.add(&content),
            Event::GeneralRef(name) => match name.resolve_char_ref().ok().flatten() {
                Some(letter) => reading.add(letter.encode_utf8(&mut [0; 4])),
                None => reading.add(resolve_xml_entity(&name).unwrap_or("&")),
            },
            Event::Eof if reading.open.is_empty() => return within_limits(reading.done),
            Event::Eof => return Err(malformed()),
            _ => {}
        }
    }
}

/// Measuring takes time for each second of an activity, however few points it has.
fn within_limits(sessions: Vec<Session>) -> Result<Vec<Session>, Fault> {
    let seconds = |Session { stated, samples, .. }: &Session| {
        let last = samples.iter().map(|sample| sample.time - stated.start.timestamp()).max();
        last.max(stated.elapsed.map(|seconds| seconds as i64)).unwrap_or_default()
    };
    let total: i64 = sessions.iter().map(|it| seconds(it).min(POINT_LIMIT as i64)).sum();
    if sessions.len() > TRACK_LIMIT || total > TRACK_SECONDS_LIMIT {
        return Err(Fault::TooManyTracks);
    }
    Ok(sessions)
}

impl<'a> Reading<'a> {
    fn add(&mut self, text: &str) {
        if self.text.len() < TEXT_LIMIT {
            self.text.extend(text.trim_start_matches(['\n', '\r', '\t']).chars().take(TEXT_LIMIT));
        }
    }

    fn start(&mut self, name: &'a str, element: &BytesStart) -> Result<(), Fault> {
        if self.open.len() == DEPTH_LIMIT
            || (self.open.is_empty() && !matches!(name, "gpx" | "TrainingCenterDatabase"))
        {
            return Err(Fault::OtherKind);
        }
        let attribute = |key: &str| {
            let mut all = element.attributes();
            let found =
                all.with_checks(false).map_while(Result::ok).find(|it| it.key.into_inner() == key);
            found.map(|it| it.value.into_owned())
        };
        self.count += usize::from(matches!(name, "trkpt" | "Trackpoint" | "Lap"));
        if self.count > POINT_LIMIT {
            return Err(Fault::TooLong);
        }
        if self.done.len() > TRACK_LIMIT {
            return Err(Fault::TooManyTracks);
        }
        match name {
            "Activity" => self.name_sport(&attribute("Sport").unwrap_or_default()),
            "Lap" if self.open.contains(&"Activity") => {
                self.lap =
                    attribute("StartTime").and_then(|it| time(&it)).map(|at| (at, Lap::default()));
            }
            "Trackpoint" if self.open.contains(&"Activity") => self.point = Some(Point::default()),
            "trkseg" => self.place = None,
            "trkpt" => {
                let [latitude, longitude] = ["lat", "lon"].map(|key| number(&attribute(key)?));
                self.point = Some(Point { latitude, longitude, ..Point::default() });
            }
            _ => {}
        }
        self.text.clear();
        self.open.push(name);
        Ok(())
    }

    fn name_sport(&mut self, text: &str) {
        let stated = &mut self.session.stated;
        stated.sport = sport_named(text).filter(|sport| *sport != "Other").map(str::to_owned);
        let text = text.to_lowercase();
        stated.trainer = (text.contains("indoor") || text.contains("treadmill")).then_some(true);
    }

    fn end(&mut self) {
        let name = self.open.pop().unwrap_or_default();
        let parent = self.open.last().copied().unwrap_or_default();
        let whole = std::mem::take(&mut self.text);
        let text = whole.trim();
        let small = || number(text).map(|value| value as f32);
        match (name, &mut self.point, &mut self.lap) {
            ("trkpt" | "Trackpoint", ..) => self.end_point(),
            ("Activity", ..) => self.end_session(),
            ("trk" | "gpx", ..) => self.end_track(),
            ("Lap", ..) => self.session.laps.extend(self.lap.take()),
            (_, Some(point), _) => match name {
                "time" | "Time" => point.time = time(text),
                "ele" | "AltitudeMeters" => point.sample.altitude = small(),
                "hr" | "heartrate" => point.sample.bpm = small(),
                "Value" if parent == "HeartRateBpm" => point.sample.bpm = small(),
                "cad" | "cadence" | "Cadence" | "RunCadence" => point.sample.cadence = small(),
                "power" | "PowerInWatts" | "Watts" => point.sample.watts = small(),
                "DistanceMeters" => point.sample.metres = small(),
                "LatitudeDegrees" => point.latitude = number(text),
                "LongitudeDegrees" => point.longitude = number(text),
                _ => {}
            },
            (_, None, Some((_, lap))) => match (parent, name) {
                ("Lap", "TotalTimeSeconds") => {
                    lap.seconds = small().unwrap_or_default().round() as u32
                }
                ("Lap", "DistanceMeters") => lap.metres = small(),
                ("Lap", "Intensity") => lap.rest = (text == "Resting").then_some(true),
                ("Lap", "Calories") => {
                    let calories = &mut self.session.stated.calories;
                    *calories =
                        Some(calories.unwrap_or_default() + number(text).unwrap_or_default())
                            .filter(|sum| *sum > 0.0);
                }
                ("AverageHeartRateBpm", "Value") => lap.bpm = small().filter(|bpm| *bpm > 0.0),
                ("MaximumHeartRateBpm", "Value") => lap.max_bpm = small().filter(|bpm| *bpm > 0.0),
                _ => {}
            },
            ("name", ..) if parent == "trk" && !text.is_empty() => {
                self.session.stated.name.get_or_insert_with(|| text.to_owned());
            }
            ("type", ..) if parent == "trk" => self.name_sport(text),
            _ => {}
        }
        self.text = whole;
        self.text.clear();
    }

    fn end_point(&mut self) {
        let Some(Point { time: Some(time), mut sample, latitude, longitude }) = self.point.take()
        else {
            return;
        };
        if sample.metres.is_some() && !std::mem::replace(&mut self.has_odometer, true) {
            self.session.samples.iter_mut().for_each(|earlier| earlier.metres = None);
        }
        // Devices write 0, 0 until they have a fix.
        if let Some(place) = latitude.zip(longitude).filter(|place| *place != (0.0, 0.0)) {
            self.way += self.place.replace(place).map_or(0.0, |last| metres_between(last, place));
            sample.metres = sample.metres.or((!self.has_odometer).then_some(self.way as f32));
        }
        self.session.samples.push(Sample { time, ..sample });
    }

    /// Some devices start a track after each pause, and some programs put a season in one file.
    fn end_track(&mut self) {
        let mut track = std::mem::take(&mut self.session);
        self.place = None;
        let first = track.samples.iter().map(|sample| sample.time).min();
        let Some(start) = first.and_then(|at| DateTime::from_timestamp(at, 0)) else { return };
        let goes_on = |before: &&mut Session| {
            let sports = sport_of(before).zip(sport_of(&track));
            let until = before.samples.last().map_or(i64::MIN, |it| it.time + LONGEST_BREAK);
            sports.is_none_or(|(one, two)| one == two)
                && (before.stated.start.timestamp()..=until).contains(&start.timestamp())
        };
        match self.done.last_mut().filter(goes_on) {
            Some(before) => {
                before.stated.sport = before.stated.sport.take().or(track.stated.sport);
                before.samples.append(&mut track.samples);
            }
            None => {
                track.stated.start = start;
                self.done.push(track);
            }
        }
    }

    fn end_session(&mut self) {
        let mut session = std::mem::take(&mut self.session);
        (self.place, self.way, self.has_odometer) = (None, 0.0, false);
        let Session { stated, samples, laps } = &mut session;
        let times = laps.iter().map(|(at, _)| *at).chain(samples.iter().map(|it| it.time));
        let Some(start) = times.min().and_then(|at| DateTime::from_timestamp(at, 0)) else {
            return;
        };
        stated.start = start;
        let sum = |value: fn(&Lap) -> Option<f64>| {
            laps.iter()
                .filter_map(|(_, lap)| value(lap))
                .reduce(|a, b| a + b)
                .filter(|it| *it > 0.0)
        };
        stated.moving = sum(|lap| Some(lap.seconds.into()));
        stated.distance = sum(|lap| lap.metres.map(f64::from));
        let beats = sum(|lap| Some(f64::from(lap.bpm?) * f64::from(lap.seconds)));
        let timed = sum(|lap| lap.bpm.map(|_| lap.seconds.into()));
        stated.average_hr = beats.zip(timed).map(|(beats, seconds)| (beats / seconds).round());
        let ends = laps.iter().map(|(at, lap)| at + i64::from(lap.seconds) - start.timestamp());
        stated.elapsed = ends.max().map(|seconds| seconds as f64);
        // A lap's time leaves out its pauses, so it lasts until the next begins.
        for at in 1..laps.len() {
            let until_next = u32::try_from(laps[at].0 - laps[at - 1].0).unwrap_or_default();
            let lap = &mut laps[at - 1].1;
            (lap.moving, lap.seconds) = (Some(lap.seconds), lap.seconds.max(until_next));
        }
        self.done.push(session);
    }
}

fn sport_of(track: &Session) -> Option<&str> {
    track.stated.sport.as_deref().or_else(|| sport_in(track.stated.name.as_deref()?))
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|value: &f64| value.abs() < 1e9)
}

/// Both formats mean UTC where they give no offset.
fn time(text: &str) -> Option<i64> {
    let with_offset = DateTime::parse_from_rfc3339(text).map(|time| time.timestamp());
    with_offset.or_else(|_| text.parse::<NaiveDateTime>().map(|it| it.and_utc().timestamp())).ok()
}

/// The haversine formula.
fn metres_between(from: (f64, f64), to: (f64, f64)) -> f64 {
    let half = |degrees: f64| (degrees.to_radians() / 2.0).sin().powi(2);
    let across = from.0.to_radians().cos() * to.0.to_radians().cos() * half(to.1 - from.1);
    2.0 * EARTH_RADIUS * (half(to.0 - from.0) + across).clamp(0.0, 1.0).sqrt().asin()
}

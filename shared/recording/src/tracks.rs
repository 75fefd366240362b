//! The recorded activities of a GPX or TCX file. Positions only give their distance.

use chrono::DateTime;

use crate::clock::drop_wild_times;
use crate::earth::metres_between;
use crate::fault::{Fault, POINT_LIMIT, TRACK_LIMIT, TRACK_SECONDS_LIMIT};
use crate::record::{Damage, Lap};
use crate::samples::{Sample, Session};
use crate::sport::{sport_in, sport_named};
use crate::xml::{self, Item, Line, Point};

/// A GPX track that starts within this many seconds of the last one goes on with it.
const LONGEST_BREAK: i64 = 2 * 3600;

#[derive(Default)]
struct Sessions {
    done: Vec<Session>,
    session: Session,
    /// The last position, and the metres travelled up to it.
    position: Option<(f64, f64)>,
    metres: f64,
    /// The file has its own distances, which beat those between positions.
    has_odometer: bool,
}

pub(crate) fn sessions(text: &str) -> Result<Vec<Session>, Fault> {
    let mut sessions = Sessions::default();
    match xml::read(text.trim_start(), |item| sessions.add(item)) {
        Err(fault @ Fault::Damaged(_)) => {
            sessions.end_early();
            if sessions.done.is_empty() {
                return Err(fault);
            }
        }
        other => other?,
    }
    within_limits(sessions.done)
}

impl From<xml::Error> for Fault {
    fn from(error: xml::Error) -> Self {
        match error {
            xml::Error::OtherRoot | xml::Error::TooDeep => Self::OtherKind,
            xml::Error::Malformed { line } | xml::Error::CutShort { line } => {
                Self::Damaged(format!("its XML breaks at line {line}"))
            }
            xml::Error::TagTooLong { .. } => Self::TagTooLong,
            xml::Error::TooManyPoints => Self::TooLong,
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
    if total > TRACK_SECONDS_LIMIT {
        return Err(Fault::TooManyTracks);
    }
    Ok(sessions)
}

impl Sessions {
    fn add(&mut self, item: Item) -> Result<(), Fault> {
        let stated = &mut self.session.stated;
        match item {
            Item::Segment(_) => self.position = None,
            Item::Point(point) => self.add_point(point),
            Item::Lap(start, lap) => self.session.laps.push((start, lap)),
            Item::Calories(more) => {
                stated.calories =
                    Some(stated.calories.unwrap_or_default() + more).filter(|sum| *sum > 0.0);
            }
            Item::Name(name) => stated.name = stated.name.take().or(Some(name.to_owned())),
            Item::Sport(text) => self.name_sport(text),
            Item::TrackEnd => self.end_track(),
            Item::ActivityEnd => self.end_session(),
            // Devices pad their files, and people join them. The training in them still counts.
            Item::Irregular(_) => {}
        }
        if self.done.len() > TRACK_LIMIT { Err(Fault::TooManyTracks) } else { Ok(()) }
    }

    /// Keeps what was read before the XML broke.
    fn end_early(&mut self) {
        if self.session.laps.is_empty() {
            self.end_track();
        } else {
            self.end_session();
            // The lap that it broke in is missing from the totals.
            if let Some(Session { stated, .. }) = self.done.last_mut() {
                (stated.moving, stated.distance, stated.average_hr) = (None, None, None);
            }
        }
        self.done.pop_if(|last| last.samples.len() < 2 && last.laps.is_empty());
        if let Some(last) = self.done.last_mut() {
            last.stated.recording.get_or_insert_default().damage = Some(Damage::CutShort);
        }
    }

    fn name_sport(&mut self, text: &str) {
        let stated = &mut self.session.stated;
        stated.sport = sport_named(text).filter(|sport| *sport != "Other").map(str::to_owned);
        let text = text.to_lowercase();
        stated.trainer = (text.contains("indoor") || text.contains("treadmill")).then_some(true);
    }

    fn add_point(&mut self, point: Point) {
        let Some(time) = point.time.filter(|_| point.line == Line::Track) else { return };
        let altitude = point.elevation.map(|metres| metres as f32);
        let mut sample = Sample { time, altitude, ..point.sensors };
        if sample.metres.is_some() && !std::mem::replace(&mut self.has_odometer, true) {
            self.session.samples.iter_mut().for_each(|earlier| earlier.metres = None);
        }
        // Devices write 0, 0 until they have a fix.
        if let Some(here) = point.latitude.zip(point.longitude).filter(|here| *here != (0.0, 0.0)) {
            sample.has_position = true;
            self.metres +=
                self.position.replace(here).map_or(0.0, |last| metres_between(last, here));
            sample.metres = sample.metres.or((!self.has_odometer).then_some(self.metres as f32));
        }
        self.session.samples.push(sample);
    }

    /// Some devices start a track after each pause, and some programs put a season in one file.
    fn end_track(&mut self) {
        let mut track = std::mem::take(&mut self.session);
        self.position = None;
        drop_wild_times(&mut track.samples);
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
        (self.position, self.metres, self.has_odometer) = (None, 0.0, false);
        let Session { stated, samples, laps } = &mut session;
        drop_wild_times(samples);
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

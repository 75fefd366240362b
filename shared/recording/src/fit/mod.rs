//! FIT activity files. The numbers of messages, fields and sports are those of Garmin's FIT profile.

mod legs;
mod messages;
mod sensors;
mod sports;
#[cfg(test)]
mod tests;
mod timer;

use std::ops::ControlFlow;

use chrono::TimeDelta;
use feedzone_model::Streams;
use rustyfit::proto::Message;

use crate::earth::metres_between;
use crate::fault::{Fault, POINT_LIMIT};
use crate::record::{Damage, Imported, Lap};
use crate::samples::{Sample, Session};
pub(crate) use messages::is_fit;
use messages::{counted_on, is_dated, number, time, twelve_bits};
use sensors::{AppFields, Strap};
use timer::Timer;

const FILE_ID: u16 = 0;
const SPORT: u16 = 12;
const SESSION: u16 = 18;
const LAP: u16 = 19;
const RECORD: u16 = 20;
const EVENT: u16 = 21;
const ACTIVITY: u16 = 34;
const LENGTH: u16 = 101;
const BEATS: u16 = 132;
const CLOCKS: u16 = 162;
const FIELD_DESCRIPTION: u16 = 206;
const TIMESTAMP: u8 = 253;
/// The bit of a message's header.
const COMPRESSED_TIME: u8 = 0x80;
const ACTIVITY_FILE: f64 = 4.0;
const MOST_SESSIONS: usize = 100;
/// After a break in the file, a message is believed only within so many seconds of the points.
const NEAR: i64 = 3600;

/// A sport and its sub-sport.
type Sport = (u8, u8);

/// A session message.
struct Summary {
    start: Option<i64>,
    sport: Sport,
    totals: Imported,
}

/// All that is used of a file's messages. Times are seconds since 1970.
#[derive(Default)]
struct Contents {
    samples: Vec<Sample>,
    /// An app's watts at each sample.
    app_watts: Vec<Option<f32>>,
    /// The distance between the positions up to each sample.
    travelled: Vec<Option<f32>>,
    position: Option<(f64, f64)>,
    metres: f64,
    /// The odometer of an older watch, in 16ths of a metre.
    sixteenths: u32,
    laps: Vec<(i64, Lap)>,
    lap_sport: Option<Sport>,
    /// The start and the seconds of each pool length that was swum.
    lengths: Vec<(i64, f64)>,
    summaries: Vec<Summary>,
    /// The number of samples before the last of them.
    summed_up: usize,
    /// Each sport that the device was set to, with the number of samples before that.
    sports: Vec<(usize, Sport)>,
    app_fields: AppFields,
    strap: Strap,
    timer: Timer,
    /// What dates the times of a device that counts from when it was switched on.
    switched_on: Option<i64>,
    damage: Option<Damage>,
}

fn position(record: &Message) -> Option<(f64, f64)> {
    let degrees = |field| number(record, field).map(|it| it * 180.0 / 2.0_f64.powi(31));
    // Devices write 0, 0 until they have a fix.
    degrees(0).zip(degrees(1)).filter(|here| *here != (0.0, 0.0))
}

fn altitude(record: &Message) -> Option<f64> {
    number(record, 78).or(number(record, 2)).map(|scaled| scaled / 5.0 - 500.0)
}

/// Of a session, a lap or a length, given the field that has its elapsed time.
fn start_of(message: &Message, elapsed: u8) -> Option<i64> {
    let back = || Some(time(message, TIMESTAMP)? - (number(message, elapsed)? / 1000.0) as i64);
    let stated = time(message, 2);
    // The clock may have been set only after the start.
    stated.into_iter().chain(back()).find(|at| is_dated(*at)).or(stated).or_else(back)
}

/// The seconds from a device's own count to the date, if the message has one moment in both.
fn clock_offset(message: &Message, counted: u8, dated: u8) -> Option<i64> {
    let (counted, dated) = (time(message, counted)?, time(message, dated)?);
    (!is_dated(counted) && is_dated(dated)).then_some(dated - counted)
}

fn sport_of(message: &Message, [sport, kind]: [u8; 2]) -> Sport {
    let field = |field| number(message, field).unwrap_or_default() as u8;
    (field(sport), field(kind))
}

impl Contents {
    fn is_too_long(&self) -> bool {
        self.samples.len() + self.laps.len() + self.lengths.len() > POINT_LIMIT
            || self.strap.beats.len().max(self.timer.pauses.len()) > POINT_LIMIT
            || self.summaries.len() > MOST_SESSIONS
    }

    /// Noise that is taken for a message seldom has a time that fits the recording.
    fn could_follow(&self, message: &Message) -> bool {
        let Some((first, last)) = self.samples.first().zip(self.samples.last()) else {
            return false;
        };
        let (at, from) = match message.num.0 {
            RECORD => (time(message, TIMESTAMP), last.time + 1),
            SESSION | LAP => (time(message, 2), first.time - NEAR),
            _ => return false,
        };
        // A compressed time follows from the one before, so it proves nothing.
        message.header & COMPRESSED_TIME == 0
            && at.is_some_and(|at| (from..=last.time + NEAR).contains(&at))
    }

    fn add(&mut self, message: &Message) {
        let field = |field| number(message, field);
        let small = |field| number(message, field).map(|value| value as f32);
        let seconds = |at| field(at).map(|millis| millis / 1000.0);
        let positive = |at| field(at).filter(|value| *value > 0.0);
        if message.num.0 == SESSION {
            self.summed_up = self.samples.len();
        }
        match message.num.0 {
            RECORD => self.add_record(message),
            SPORT if self.sports.len() < MOST_SESSIONS => {
                self.sports.push((self.samples.len(), sport_of(message, [0, 1])));
            }
            FIELD_DESCRIPTION => self.app_fields.describe(message),
            BEATS => self.strap.add(message),
            EVENT => self.timer.add(message),
            CLOCKS => self.switched_on = clock_offset(message, 1, TIMESTAMP).or(self.switched_on),
            // This date is local, so the one above is better.
            ACTIVITY => self.switched_on = self.switched_on.or(clock_offset(message, TIMESTAMP, 5)),
            LENGTH if field(12) == Some(1.0) => {
                self.lengths.extend(start_of(message, 3).zip(seconds(4).or(seconds(3))));
            }
            LAP => {
                let whole = |at| seconds(at).map(|seconds| seconds.round() as u32);
                let until_written = (time(message, TIMESTAMP).zip(time(message, 2)))
                    .and_then(|(end, start)| u32::try_from(end - start).ok());
                let length = whole(7).filter(|it| *it > 0).or(whole(8)).or(until_written);
                let lap = Lap {
                    seconds: length.unwrap_or_default(),
                    moving: whole(8),
                    metres: small(9).map(|centimetres| centimetres / 100.0),
                    bpm: small(15),
                    max_bpm: small(16),
                    rest: field(23).is_some_and(|kind| (1.0..=4.0).contains(&kind)).then_some(true),
                    ..Lap::default()
                };
                self.laps.extend(start_of(message, 7).map(|start| (start, lap)));
                let sport = Some(sport_of(message, [25, 39])).filter(|(sport, _)| *sport != 0);
                self.lap_sport = self.lap_sport.or(sport);
            }
            SESSION => self.summaries.push(Summary {
                start: start_of(message, 7),
                sport: sport_of(message, [5, 6]),
                totals: Imported {
                    elapsed: seconds(7),
                    moving: seconds(8).or(seconds(59)),
                    distance: field(9).map(|centimetres| centimetres / 100.0),
                    calories: field(11),
                    average_hr: positive(16),
                    max_hr: positive(17),
                    average_watts: positive(20),
                    climb: field(22),
                    normalized_watts: positive(34),
                    effort: field(193).map(|it| it / 10.0).filter(|it| (1.0..=10.0).contains(it)),
                    ..Imported::default()
                },
            }),
            _ => {}
        }
    }

    fn add_record(&mut self, record: &Message) {
        let Some(time) = time(record, TIMESTAMP) else { return };
        let small = |field| number(record, field).map(|value| value as f32);
        let here = position(record);
        let mut sample = Sample {
            time,
            bpm: small(3),
            cadence: small(4),
            metres: number(record, 5).map(|centimetres| (centimetres / 100.0) as f32),
            speed: small(73).or(small(6)).map(|millimetres| millimetres / 1000.0),
            watts: small(7),
            altitude: altitude(record).map(|metres| metres as f32),
            has_position: here.is_some(),
            ..Sample::default()
        };
        if let Some([speed, distance]) = twelve_bits(record, 8).as_deref() {
            self.sixteenths = counted_on(self.sixteenths, *distance);
            sample.metres = sample.metres.or(Some(self.sixteenths as f32 / 16.0));
            sample.speed = sample.speed.or(Some(*speed as f32 / 100.0));
        }
        self.app_watts.push(self.app_fields.fill(record, &mut sample));
        self.travelled.push(here.map(|here| {
            let last = self.position.replace(here);
            self.metres += last.map_or(0.0, |last| metres_between(last, here));
            self.metres as f32
        }));
        self.samples.push(sample);
    }

    /// Takes power and distance from the best source that the file has for each.
    fn choose_sensors(&mut self) {
        let has = |reading: fn(&Sample) -> Option<f32>| {
            self.samples.iter().filter_map(reading).any(|value| value > 0.0)
        };
        let (has_watts, has_odometer) = (has(|it| it.watts), has(|it| it.metres));
        let others = self.app_watts.iter().zip(&self.travelled);
        for (sample, (watts, metres)) in self.samples.iter_mut().zip(others) {
            sample.watts = if has_watts { sample.watts } else { *watts };
            sample.metres = if has_odometer { sample.metres } else { *metres };
        }
    }
}

/// One for each sport of a multisport file.
pub(crate) fn sessions(bytes: &[u8]) -> Result<Vec<Session>, Fault> {
    let mut contents = Contents::default();
    for part in messages::parts(bytes) {
        let (mut is_first, mut is_other) = (true, false);
        let damage = part.read(|message, follows_break| {
            if message.num.0 == FILE_ID && std::mem::take(&mut is_first) && !follows_break {
                is_other = number(message, 0).is_some_and(|kind| kind != ACTIVITY_FILE);
            }
            let is_believed = !follows_break || contents.could_follow(message);
            if is_believed && (!is_other || message.num.0 == BEATS) {
                contents.add(message);
            }
            let is_useless = is_other && contents.samples.is_empty();
            if is_useless || contents.is_too_long() {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        });
        contents.damage = contents.damage.or(damage);
        if contents.is_too_long() {
            return Err(Fault::TooLong);
        }
    }
    contents.choose_sensors();
    let (damage, switched_on) = (contents.damage, contents.switched_on.unwrap_or_default());
    let mut sessions = legs::sessions(contents);
    for session in sessions.iter_mut().filter(|it| !is_dated(it.stated.start.timestamp())) {
        session.stated.start += TimeDelta::seconds(switched_on);
        session.samples.iter_mut().for_each(|sample| sample.time += switched_on);
        session.laps.iter_mut().for_each(|(start, _)| *start += switched_on);
    }
    match damage {
        Some(_) if sessions.is_empty() => Err(Fault::nothing_left()),
        _ => Ok(sessions),
    }
}

/// The positions of a course or a recording, with what was read at each. `None` if it is damaged.
pub(crate) fn streams(bytes: &[u8]) -> Option<Streams> {
    let mut streams = Streams::default();
    for part in messages::parts(bytes) {
        let damage = part.read(|message, _| {
            if message.num.0 == RECORD {
                let (latitude, longitude) = position(message).unzip();
                streams.latitude.push(latitude);
                streams.longitude.push(longitude);
                streams.altitude.push(altitude(message));
                streams.time.push(number(message, TIMESTAMP));
                streams.watts.push(number(message, 7));
            }
            if streams.time.len() > POINT_LIMIT {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        });
        if damage.is_some() {
            return None;
        }
    }
    Some(streams)
}

//! FIT activity files. The numbers of messages, fields and sports are those of Garmin's FIT profile.

use chrono::DateTime;
use feedzone_model::Streams;
use rustyfit::proto::{Message, Value};
use rustyfit::{Decoder, DecoderEvent, StreamingIterator};

use crate::fault::{Fault, POINT_LIMIT};
use crate::record::{Imported, Lap};
use crate::samples::{Sample, Session};

/// FIT counts from the last day of 1989.
const EPOCH: i64 = 631_065_600;
const FILE_ID: u16 = 0;
const SPORT: u16 = 12;
const SESSION: u16 = 18;
const LAP: u16 = 19;
const RECORD: u16 = 20;
const ACTIVITY_FILE: f64 = 4.0;
const MOST_SESSIONS: usize = 100;

/// Each type's largest value stands for "none".
fn number(message: &Message, field: u8) -> Option<f64> {
    match message.fields.iter().find(|each| each.num == field)?.value {
        Value::Uint8(value) if value != u8::MAX => Some(value.into()),
        Value::Uint16(value) if value != u16::MAX => Some(value.into()),
        Value::Uint32(value) if value != u32::MAX => Some(value.into()),
        _ => None,
    }
}

/// One for each sport of a multisport file.
pub(crate) fn sessions(bytes: &[u8]) -> Result<Vec<Session>, Fault> {
    let (mut samples, mut laps, mut stated) = (Vec::new(), Vec::new(), Vec::new());
    let (mut sport, mut is_whole) = ((None, None), false);
    let mut decoder = Box::new(Decoder::new());
    let mut stream = decoder.stream(bytes);
    while let Some(event) = stream.next() {
        let message = match event {
            Ok(DecoderEvent::Message(message)) => message,
            Ok(event) => {
                is_whole = matches!(event, DecoderEvent::Crc(_));
                continue;
            }
            // Padding after the end.
            Err(_) if is_whole => break,
            Err(error) => return Err(Fault::Damaged(error.to_string())),
        };
        let field = |field| number(message, field);
        let small = |field| number(message, field).map(|value| value as f32);
        let time = |field| number(message, field).map(|seconds| seconds as i64 + EPOCH);
        match message.num.0 {
            FILE_ID if samples.is_empty() && field(0).is_some_and(|it| it != ACTIVITY_FILE) => {
                return Err(Fault::NoActivity);
            }
            SPORT => sport = (field(0), field(1)),
            RECORD => samples.extend(time(253).map(|time| Sample {
                time,
                bpm: small(3),
                cadence: small(4),
                metres: field(5).map(|centimetres| (centimetres / 100.0) as f32),
                watts: small(7),
                altitude: small(78).or(small(2)).map(|scaled| scaled / 5.0 - 500.0),
            })),
            LAP => laps.extend(time(2).map(|start| {
                let seconds = |at| field(at).map(|millis| (millis / 1000.0).round() as u32);
                let lap = Lap {
                    seconds: seconds(7).or(seconds(8)).unwrap_or_default(),
                    moving: seconds(8),
                    metres: small(9).map(|centimetres| centimetres / 100.0),
                    bpm: small(15),
                    max_bpm: small(16),
                    rest: field(23).is_some_and(|kind| (1.0..=4.0).contains(&kind)).then_some(true),
                    ..Lap::default()
                };
                (start, lap)
            })),
            SESSION => stated.extend(time(2).and_then(|start| {
                Some(Imported {
                    elapsed: field(7).map(|millis| millis / 1000.0),
                    moving: field(8).map(|millis| millis / 1000.0),
                    distance: field(9).map(|centimetres| centimetres / 100.0),
                    calories: field(11),
                    average_hr: field(16).filter(|bpm| *bpm > 0.0),
                    max_hr: field(17).filter(|bpm| *bpm > 0.0),
                    average_watts: field(20).filter(|watts| *watts > 0.0),
                    climb: field(22),
                    normalized_watts: field(34).filter(|watts| *watts > 0.0),
                    effort: field(193).map(|it| it / 10.0).filter(|it| (1.0..=10.0).contains(it)),
                    ..begun(start, (field(5), field(6)))?
                })
            })),
            _ => {}
        }
        if samples.len() + laps.len() > POINT_LIMIT || stated.len() > MOST_SESSIONS {
            return Err(Fault::TooLong);
        }
    }
    if stated.is_empty() {
        stated.extend(samples.first().and_then(|first| begun(first.time, sport)));
    }
    stated.sort_by_key(|session| session.start);
    let (mut sessions, mut left) = (Vec::new(), stated.len());
    for stated in stated.into_iter().rev() {
        left -= 1;
        let from = if left == 0 { i64::MIN } else { stated.start.timestamp() };
        let samples = samples.extract_if(.., |sample| sample.time >= from).collect();
        let laps = laps.extract_if(.., |(start, _)| *start >= from).collect();
        sessions.insert(0, Session { stated, samples, laps });
    }
    Ok(sessions)
}

/// The positions of a course or a recording, with what was read at each. `None` if it cannot be decoded.
pub(crate) fn streams(bytes: &[u8]) -> Option<Streams> {
    let (mut streams, mut decoder) = (Streams::default(), Box::new(Decoder::new()));
    let mut stream = decoder.stream(bytes);
    let mut is_whole = false;
    while let Some(event) = stream.next().filter(|_| streams.time.len() <= POINT_LIMIT) {
        let message = match event {
            Ok(DecoderEvent::Message(message)) if message.num.0 == RECORD => message,
            Ok(event) => {
                is_whole = matches!(event, DecoderEvent::Crc(_));
                continue;
            }
            Err(_) if is_whole => break,
            Err(_) => return None,
        };
        let degrees = |field| match message.fields.iter().find(|each| each.num == field)?.value {
            Value::Int32(semicircles) if semicircles != i32::MAX => {
                Some(f64::from(semicircles) * 180.0 / 2.0_f64.powi(31))
            }
            _ => None,
        };
        streams.latitude.push(degrees(0));
        streams.longitude.push(degrees(1));
        streams
            .altitude
            .push(number(message, 78).or(number(message, 2)).map(|scaled| scaled / 5.0 - 500.0));
        streams.time.push(number(message, 253));
        streams.watts.push(number(message, 7));
    }
    Some(streams)
}

fn begun(start: i64, (sport, kind): (Option<f64>, Option<f64>)) -> Option<Imported> {
    let (sport, kind) = (sport.unwrap_or_default() as u8, kind.unwrap_or_default() as u8);
    Some(Imported {
        start: DateTime::from_timestamp(start, 0)?,
        sport: sport_of(sport, kind).map(str::to_owned),
        trainer: matches!(kind, 1 | 5 | 6 | 14 | 25 | 27 | 45 | 58).then_some(true),
        ..Imported::default()
    })
}

fn sport_of(sport: u8, kind: u8) -> Option<&'static str> {
    Some(match (sport, kind) {
        (1, 3) => "TrailRun",
        (1, 58) => "VirtualRun",
        (1, _) | (4, 1 | 45) => "Run",
        (2, 8 | 9) => "MountainBikeRide",
        (2, 11) => "Cyclocross",
        (2, 13) => "TrackRide",
        (2, 46) => "GravelRide",
        (2 | 21, 47) => "EMountainBikeRide",
        (2, 28) | (21, _) => "EBikeRide",
        (2, 58) => "VirtualRide",
        (2, _) | (4, 5 | 6) => "Ride",
        (3, _) => "Transition",
        (5, 18) => "OpenWaterSwim",
        (5, _) => "Swim",
        (15, _) | (4, 14) => "Rowing",
        (_, 15) => "Elliptical",
        (_, 20) => "WeightTraining",
        (_, 43) => "Yoga",
        (_, 44) => "Pilates",
        (7, _) => "Soccer",
        (8, _) => "Tennis",
        (11, _) | (4, 27) => "Walk",
        (12, _) => "NordicSki",
        (13, 37) => "BackcountrySki",
        (13, _) => "AlpineSki",
        (14, _) => "Snowboard",
        (16 | 17, _) => "Hike",
        (30, _) => "InlineSkate",
        (31, _) => "RockClimbing",
        (35, _) => "Snowshoe",
        (37, _) => "StandUpPaddling",
        (41, _) => "Kayaking",
        (62, _) => "HighIntensityIntervalTraining",
        (0, _) => return None,
        _ => "Workout",
    })
}

pub(crate) fn is_fit(bytes: &[u8]) -> bool {
    bytes.get(8..12) == Some(b".FIT")
}

//! `export.xml` of Apple Health, which may have gigabytes: one pass, a tag in memory at a time.
//! Only workouts, heart rate and power are taken from it.

mod readings;
mod workout;

use std::borrow::Cow;
use std::io::{BufReader, Cursor, Read};

use chrono::DateTime;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::fault::{ACTIVITY_LIMIT, Fault, ROW_LIMIT};
use crate::xml::DEPTH_LIMIT;
use readings::{Readings, Source};
pub(crate) use workout::Workout;

/// The folder of the GPX files, beside `export.xml`.
pub(crate) const ROUTES: &str = "workout-routes/";
/// The root comes within this many bytes, after a definition of the format.
const HEAD: u64 = 64 << 10;
const READING_LIMIT: usize = 20_000_000;
/// The years 2000 to 2099, in seconds since 1970.
const TIMES: std::ops::Range<i64> = 946_684_800..4_102_444_800;
/// Health condenses older readings into one for a stretch, which is not longer than this.
const LONGEST_READING: i64 = 1800;
/// The seconds of all workouts together: four hours a day for twenty years.
const SECONDS_LIMIT: f64 = 100e6;

#[derive(Default)]
pub(crate) struct Export {
    pub(crate) workouts: Vec<Workout>,
    /// What was left out, or ended the reading early.
    pub(crate) faults: Vec<Fault>,
    bpm: Readings,
    watts: Readings,
    sources: Vec<String>,
}

/// The file from its root on. Some versions of iOS write a broken definition before that.
fn from_root(mut file: impl Read) -> Result<impl Read, Fault> {
    let mut head = Vec::new();
    file.by_ref().take(HEAD).read_to_end(&mut head)?;
    let root = head.windows(11).position(|it| it == b"<HealthData").ok_or(Fault::OtherKind)?;
    Ok(Cursor::new(head.split_off(root)).chain(file))
}

pub(crate) fn is_export(file: impl Read) -> bool {
    from_root(file).is_ok()
}

pub(crate) fn read(file: impl Read) -> Result<Export, Fault> {
    let mut reader = Reader::from_reader(BufReader::new(from_root(file)?).take(ROW_LIMIT));
    reader.config_mut().expand_empty_elements = true;
    let (mut export, mut buffer) = (Export::default(), Vec::new());
    let (mut depth, mut workout, mut undated, mut seconds) = (0, None::<Workout>, 0, 0.0);
    loop {
        buffer.clear();
        reader.get_mut().set_limit(ROW_LIMIT);
        match reader.read_event_into(&mut buffer) {
            _ if reader.get_ref().limit() == 0 => return Err(Fault::TagTooLong),
            Ok(Event::Start(tag)) => {
                depth += 1;
                match (depth, tag.name().into_inner(), &mut workout) {
                    (DEPTH_LIMIT.., ..) => return Err(Fault::OtherKind),
                    (2, "Record", _) => export.add_record(&tag)?,
                    (2, "Workout", _) => {
                        workout = Workout::begin(&tag);
                        undated += usize::from(workout.is_none());
                    }
                    // Deeper ones are about a part of it.
                    (3, _, Some(workout)) | (_, "FileReference", Some(workout)) => {
                        workout.add(&tag)
                    }
                    _ => {}
                }
            }
            Ok(Event::End(_)) if depth <= 1 => break,
            Ok(Event::End(_)) => {
                depth -= 1;
                if let Some(workout) = workout.take_if(|_| depth == 1) {
                    seconds += workout.seconds();
                    export.workouts.push(workout);
                }
                if export.workouts.len() > ACTIVITY_LIMIT {
                    return Err(Fault::TooManyActivities);
                }
                if seconds > SECONDS_LIMIT {
                    return Err(past_limit(format!("{SECONDS_LIMIT} seconds of workouts")));
                }
            }
            Ok(Event::Eof) | Err(_) => {
                let count = export.workouts.len();
                export
                    .faults
                    .push(Fault::Damaged(format!("its XML breaks after {count} workouts")));
                break;
            }
            Ok(_) => {}
        }
    }
    if undated > 0 {
        export
            .faults
            .push(Fault::Table(format!("{undated} of its workouts have no start or length")));
    }
    Ok(export)
}

fn past_limit(limit: String) -> Fault {
    Fault::Table(format!(
        "it is past the limit of {limit}: export single workouts as FIT or GPX files"
    ))
}

impl Export {
    fn add_record(&mut self, tag: &BytesStart) -> Result<(), Fault> {
        let [kind] = attributes(tag, ["type"]);
        let readings = match kind.strip_prefix("HKQuantityTypeIdentifier") {
            Some("HeartRate") => &mut self.bpm,
            Some("CyclingPower" | "RunningPower") => &mut self.watts,
            _ => return Ok(()),
        };
        let [name, from, to, value] =
            attributes(tag, ["sourceName", "startDate", "endDate", "value"]);
        let Some((start, value)) = time(&from).zip(number(&value)) else { return Ok(()) };
        let end = if to == from { start } else { time(&to).unwrap_or(start) };
        let source = self.sources.iter().position(|it| *it == name).unwrap_or(self.sources.len());
        if source == self.sources.len() && source < Source::MAX.into() {
            self.sources.push(name.into_owned());
        }
        // A longer one is a summary of the day, by some other app.
        if end - start <= LONGEST_READING {
            for time in (start..end.max(start + 1)).step_by(workout::POWER_HOLDS as usize) {
                readings.add(time, value, source as Source);
            }
        }
        if self.bpm.count + self.watts.count > READING_LIMIT {
            return Err(past_limit(format!("{READING_LIMIT} readings of heart rate and power")));
        }
        Ok(())
    }
}

/// Empty where there is none. Of a repeated name the first: iOS 16 writes `startDate` twice.
fn attributes<'a, const N: usize>(tag: &'a BytesStart, names: [&str; N]) -> [Cow<'a, str>; N] {
    let (mut values, mut left) = ([const { Cow::Borrowed("") }; N], N);
    for attribute in tag.attributes().with_checks(false).map_while(Result::ok) {
        let at = names.iter().position(|name| *name == attribute.key.into_inner());
        if let Some(at) = at.filter(|at| values[*at].is_empty() && !attribute.value.is_empty()) {
            (values[at], left) = (attribute.value, left - 1);
        }
        if left == 0 {
            break;
        }
    }
    values
}

fn number(text: &str) -> Option<f64> {
    text.replace(',', ".").parse().ok().filter(|value| (0.0..1e9).contains(value))
}

/// Seconds since 1970. A phone that is set to 12 hours may write them so.
fn time(text: &str) -> Option<i64> {
    let time = DateTime::parse_from_str(text, "%Y-%m-%d %H:%M:%S %z")
        .or_else(|_| DateTime::parse_from_str(text, "%Y-%m-%d %I:%M:%S %p %z"));
    Some(time.ok()?.timestamp()).filter(|time| TIMES.contains(time))
}

//! `feedzone lint`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use feedzone_jobs::Failure;
use feedzone_model::{Thresholds, text};
use feedzone_render::text::log_line;
use feedzone_services::intervals::ACTIVITY_TYPES;
use feedzone_workout::{
    Context, DocumentStep, PaceUnit, Problem, SIZE_LIMIT, Severity, check, parse_pace,
};
use serde::Serialize;

use crate::terminal;

#[derive(Args)]
pub(crate) struct Lint {
    /// The workout text, or - for standard input
    file: PathBuf,
    /// The activity type, such as Ride, Run or Swim
    #[arg(long, value_name = "TYPE", default_value = "Ride", value_parser = sport)]
    sport: String,
    /// Your FTP in watts
    #[arg(long, value_name = "W", value_parser = within::<30, 700>)]
    ftp: Option<f64>,
    /// Your threshold heart rate
    #[arg(long, value_name = "BPM", value_parser = within::<80, 220>)]
    lthr: Option<f64>,
    /// Your maximum heart rate
    #[arg(long, value_name = "BPM", value_parser = within::<100, 240>)]
    max_hr: Option<f64>,
    /// Your threshold pace, such as 4:30/km or 1:45/100m; paces are shown in its unit
    #[arg(long, value_name = "PACE", value_parser = pace)]
    threshold_pace: Option<(f64, PaceUnit)>,
    /// The length of your pool in metres
    #[arg(long, value_name = "METRES", value_parser = within::<10, 150>)]
    pool_length: Option<f64>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    moving_time: Option<u32>,
    load: Option<u64>,
    /// Whole metres.
    distance: Option<u64>,
    steps: Vec<DocumentStep>,
    problems: &'a [Problem],
}

pub(super) fn run(arguments: &Lint) -> super::Outcome {
    let context = arguments.context();
    let mut checked = check(&text::decode(&read(&arguments.file)?), &context);
    if checked.text.is_empty() && checked.problems.is_empty() {
        checked.problems.push(Problem {
            line: 1,
            severity: Severity::Error,
            message: "The text is empty.".into(),
            fix: "Write steps such as `- 10m 60%`.".into(),
        });
    }
    if arguments.json {
        super::print_json(&Report {
            moving_time: checked.estimate.moving_time,
            load: checked.estimate.load.map(|load| load as u64),
            distance: checked.estimate.distance.map(|metres| metres.round() as u64),
            steps: checked.workout.document(&context),
            problems: &checked.problems,
        })?;
    } else {
        for line in feedzone_render::lint::lines(&checked, &context) {
            terminal::print(log_line(&line) + "\n");
        }
    }
    Ok(if checked.has_errors() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

impl Lint {
    fn context(&self) -> Context {
        Context {
            sport: self.sport.clone(),
            thresholds: Thresholds {
                ftp: self.ftp,
                lthr: self.lthr,
                max_hr: self.max_hr,
                threshold_pace: self.threshold_pace.map(|(speed, _)| speed),
                pace_units: self.threshold_pace.map(|(_, unit)| unit.setting().to_owned()),
                ..Thresholds::default()
            },
            pool_length: self.pool_length,
            ..Context::default()
        }
    }
}

fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    let source: io::Result<Box<dyn Read>> = match path.to_str() {
        Some("-") => Ok(Box::new(io::stdin())),
        _ => File::open(path).map(|file| Box::new(file) as _),
    };
    let mut bytes = Vec::new();
    // Enough to be past the limit once decoded, even from UTF-16.
    source.and_then(|source| source.take(3 * SIZE_LIMIT as u64).read_to_end(&mut bytes)).map_err(
        |error| {
            Failure::settings(
                format!("Cannot read {}: {error}", path.display()),
                "Give the path of a file of workout text, or - for standard input.",
            )
        },
    )?;
    Ok(bytes)
}

fn sport(text: &str) -> Result<String, &'static str> {
    let known = ACTIVITY_TYPES.split_whitespace().find(|sport| sport.eq_ignore_ascii_case(text));
    known.map(str::to_owned).ok_or("give an Intervals.icu activity type, such as Ride, Run or Swim")
}

fn within<const LEAST: u16, const MOST: u16>(text: &str) -> Result<f64, String> {
    let plausible = f64::from(LEAST)..=f64::from(MOST);
    let number = feedzone_model::text::number(text).filter(|number| plausible.contains(number));
    number.ok_or(format!("give a number from {LEAST} to {MOST}"))
}

fn pace(text: &str) -> Result<(f64, PaceUnit), &'static str> {
    parse_pace(text).zip(PaceUnit::in_pace(text)).ok_or("write it as 4:30/km, 7:15/mi or 1:45/100m")
}

//! `feedzone lint`.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::process::ExitCode;

use feedzone_jobs::Failure;
use feedzone_model::text;
use feedzone_render::text::log_line;
use feedzone_workout::{DocumentStep, FILE_LIMIT, Problem, Severity, WorkoutFile, check};
use serde::Serialize;

use crate::arguments::lint::Lint;
use crate::terminal;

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
    let bytes = read(&arguments.file)?;
    let (text, mut context) = (text::decode(&bytes), arguments.context());
    let mut checked = match WorkoutFile::read(&text) {
        Some(file) => {
            context.sport = file.sport_for(&context.sport).to_owned();
            file.check(&context)
        }
        None => check(&text, &context),
    };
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

fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    let source: io::Result<Box<dyn Read>> = match path.to_str() {
        Some("-") => Ok(Box::new(io::stdin())),
        _ => File::open(path).map(|file| Box::new(file) as _),
    };
    let mut bytes = Vec::new();
    // Enough to be past the limit once decoded, even from UTF-16.
    source.and_then(|source| source.take(3 * FILE_LIMIT as u64).read_to_end(&mut bytes)).map_err(
        |error| {
            Failure::settings(
                format!("Cannot read {}: {error}", path.display()),
                "Give the path of a file of workout text, ZWO, MRC or ERG, or - for standard input.",
            )
        },
    )?;
    Ok(bytes)
}

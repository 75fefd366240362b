//! From a command's flags to a command.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use clap::Args;
use feedzone_jobs::Failure;
use feedzone_jobs::command::Command;
use feedzone_jobs::write::{REQUEST_LIMIT, Request};
use serde::Serialize;

use super::{Call, Kind};
use crate::arguments::calendar::{Calendar, Confirm, Confirmed, Push};

pub(super) fn call(command: Calendar) -> Call {
    match command {
        Calendar::List(list) => Call::List(list),
        Calendar::Apply { file, date, name, confirm, .. } => {
            let request = read(&file).and_then(|request| request.of_file_with(date, name));
            write(Kind::Batch, request.map(Command::change), confirm)
        }
        Calendar::Undo { id, confirm, .. } => write(Kind::Batch, Ok(Command::Undo(id)), confirm),
        Calendar::Discard { id, .. } => Call::discard(id),
        Calendar::Push(Confirmed { flags, confirm }) => {
            write(Kind::Push, workouts(flags).map(Command::change), confirm)
        }
        Calendar::Move(command) => single("move", command),
        Calendar::Delete(command) => single("delete", command),
        Calendar::SetThreshold(command) => single("set-threshold", command),
        Calendar::Annotate(command) => single("annotate", command),
    }
}

fn write(kind: Kind, command: Result<Command, Failure>, Confirm { confirm }: Confirm) -> Call {
    Call::Run { kind, command, confirm }
}

fn single(action: &str, Confirmed { flags, confirm }: Confirmed<impl Args + Serialize>) -> Call {
    write(Kind::Single, item(action, &flags).map(Command::change), confirm)
}

fn item(action: &str, flags: &impl Serialize) -> Result<Request, Failure> {
    let mut item = serde_json::to_value(flags)?;
    item["action"] = action.into();
    Ok(Request::of(item))
}

fn workouts(mut push: Push) -> Result<Request, Failure> {
    match (&push.json, &push.time) {
        (Some(_), Some(_)) => Err(Failure::run(
            "--time cannot be used with --json",
            "Give each workout in the file its own `time`.",
        )),
        (Some(file), None) => read(file)?.of_workouts_only(),
        (None, _) => {
            push.description = push.description.map(|text| text.replace("\\n", "\n"));
            push.duration = push.duration.filter(|minutes| *minutes != 0.0);
            item("push", &push)
        }
    }
}

/// Reads one byte past the limit, which is enough to be refused.
fn read(path: &Path) -> Result<Request, Failure> {
    let source: io::Result<Box<dyn Read>> = match path.to_str() {
        Some("-") => Ok(Box::new(io::stdin())),
        _ => File::open(path).map(|file| Box::new(file) as _),
    };
    let mut bytes = Vec::new();
    source
        .and_then(|source| source.take(REQUEST_LIMIT as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| {
            let cause = format!("Cannot read {}: {error}", path.display());
            Failure::run(cause, "Give the path of the file that holds the request.")
        })?;
    Request::read(&bytes)
}

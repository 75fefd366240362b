//! `feedzone sync`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use feedzone_jobs::settings::Flags;
use feedzone_jobs::sync::{self, Report, Request};
use feedzone_jobs::{Failure, command};
use serde::Serialize;

use crate::{arguments, terminal};

pub(super) async fn run(arguments: arguments::Sync, flags: Flags) -> super::Outcome {
    let mut flags = Flags {
        week_start: arguments.week_start,
        days: arguments.days,
        ..arguments.store.over(flags)
    };
    let mut latest_name = None;
    if let Some(path) = arguments.output.filter(|path| !path.as_os_str().is_empty()) {
        let (folder, name) = split(&path)?;
        (flags.folder, latest_name) = (Some(folder), Some(name));
    }
    let request = Request {
        latest_name: latest_name.filter(|_| !arguments.generate_history),
        full_refresh: arguments.generate_history,
        refresh_saved_workouts: arguments.refresh_saved_workouts,
        skip_if_busy: arguments.lockfile,
        ..Request::default()
    };
    print(&command::sync(&super::job(flags).await?, &request).await?, arguments.json)
}

fn split(path: &Path) -> Result<(PathBuf, String), Failure> {
    let name =
        path.file_name().and_then(|name| name.to_str()).filter(|_| !path.is_dir()).ok_or_else(
            || {
                Failure::settings(
                    format!("--output {} does not name a file", path.display()),
                    "Give a path such as data/latest.json, or give a folder with --out.",
                )
            },
        )?;
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    Ok((folder.to_owned(), name.to_owned()))
}

pub(super) fn print(report: &Report, json: bool) -> super::Outcome {
    if json {
        super::print_json(&Printed { facts: report.facts(), warnings: terminal::warnings() })?;
    } else {
        let lines =
            report.lines().into_iter().map(|line| feedzone_render::text::log_line(&line) + "\n");
        terminal::print(lines.collect::<String>());
    }
    Ok(if report.is_success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

#[derive(Serialize)]
struct Printed<'a> {
    #[serde(flatten)]
    facts: sync::Facts<'a>,
    warnings: Vec<String>,
}

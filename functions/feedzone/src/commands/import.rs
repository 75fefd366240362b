//! `feedzone import`.

use std::process::ExitCode;

use feedzone_jobs::Failure;
use feedzone_jobs::settings::Flags;
use feedzone_jobs::setup::import::{self, Report, Tally};
use serde_json::json;

use crate::arguments::data::Import;
use crate::terminal;

/// Without a terminal, progress is a line after this many files.
const LINE_EVERY: usize = 250;

fn progress(done: usize, total: usize) {
    let line = format!("Reading activities: {done} of {total}");
    if done > 0 && done.is_multiple_of(LINE_EVERY) && !terminal::is_attended() {
        terminal::note(&line);
    }
    terminal::show_progress(&line);
}

pub(super) async fn run(arguments: Import, flags: Flags) -> super::Outcome {
    let Import { paths, sport, store, json } = arguments;
    let job = super::job(store.over(flags)).await?;
    let Report { location, tally, problems, skipped, skipped_line } =
        import::import(&job, &paths, sport.as_deref(), &progress).await?;
    problems.iter().for_each(|problem| terminal::note(&format!("warning: Left out {problem}")));
    let Tally { added, completed, known } = tally;
    let has_failed = added + completed + known == 0;
    if json {
        super::print_json(&json!({
            "success": !has_failed, "store": location, "added": added, "completed": completed,
            "known": known, "skipped": skipped, "problems": problems,
            "warnings": terminal::warnings(),
        }))?;
    } else if !has_failed {
        let others =
            [(completed, "completed"), (known, "already there"), (problems.len(), "left out")];
        let others = others.iter().filter(|(count, _)| *count > 0);
        let others: String = others.map(|(count, what)| format!(", {count} {what}")).collect();
        let mut lines = vec![format!("Activities in {location}: {added} new{others}.")];
        lines.extend(skipped_line);
        terminal::print_lines(&lines);
    }
    if has_failed {
        return Err(Failure::run(
            "No activity could be read, so nothing was imported",
            "Give FIT, GPX or TCX files, a folder of them, or the zip of an export from Strava, Garmin or \
             Apple Health.",
        ));
    }
    Ok(ExitCode::SUCCESS)
}

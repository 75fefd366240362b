//! Imports the files that the athlete names on the command line.

use std::path::PathBuf;

use feedzone_recording::Importer;

use crate::sources::imports;
use crate::state::contents::StoreContents;
use crate::state::paths;
use crate::{Failure, Job, command};

pub use crate::sources::imports::Tally;

/// Fewer bytes are read again faster than a commit could note them.
const WORTH_NOTING: u64 = 256 << 10;

pub struct Report {
    pub location: String,
    pub tally: Tally,
    /// What was left out, each with its name and the cause.
    pub problems: Vec<String>,
    /// Files that hold no activity, and a line that says so.
    pub skipped: usize,
    pub skipped_line: Option<String>,
}

/// Stores what the files hold, and then syncs. `sport` is for files that name none. `progress` is
/// told how many files of how many have been read.
pub async fn import(
    job: &Job,
    paths: &[PathBuf],
    sport: Option<&str>,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Result<Report, Failure> {
    let sport = sport.map(imports::sport).transpose()?;
    let store = job.store()?;
    let stored = StoreContents::read(job, store.as_ref(), paths::LATEST).await?;
    job.sources.settings(&stored.settings)?;
    if stored.public || stored.state.demo {
        let why = if stored.public { "is public" } else { "holds the demo's made-up athlete" };
        return Err(Failure::settings(
            format!("{} {why}, so nothing was imported", store.location()),
            "Import into a private repository, or into a folder of your own with --out.",
        ));
    }
    crate::state::owner::check_key(job, store.as_ref(), &stored).await?;
    let mut importer = Importer::new(job.now, sport, progress);
    importer.seen = imports::seen::read(store.as_ref()).await?;
    paths.iter().for_each(|path| importer.add_path(path));
    let skipped_line = importer.skipped_line();
    let Importer { activities, problems, skipped, known, mut seen, outcomes, unpacked, .. } =
        importer;
    imports::warn_of_unknown_sports(&activities, "Import them again with --sport.");
    let mut tally = Tally::default();
    if !activities.is_empty() {
        job.show("Storing the activities");
        tally = imports::add(job, store.as_ref(), &activities, "Import activities").await?;
        drop(activities);
    }
    // Files are noted only once they are synced, so a repeat has nothing to show.
    let is_repeat = known > 0 && tally.added + tally.completed == 0 && unpacked < WORTH_NOTING;
    tally.known += known;
    if tally.added + tally.completed + tally.known > 0 && !is_repeat {
        if let Err(failure) = command::refresh_files(job).await {
            tracing::warn!(
                "The files show the import only after a sync. {}",
                failure.with_remedy()
            );
        } else if (known > 0 || unpacked >= WORTH_NOTING) && !outcomes.is_empty() {
            seen.extend(outcomes);
            if let Err(failure) = imports::seen::write(store.as_ref(), seen).await {
                tracing::warn!(
                    "The next import reads these files again. {}",
                    failure.with_remedy()
                );
            }
        }
    }
    let problems = problems.iter().map(ToString::to_string).collect();
    Ok(Report { location: store.location(), tally, problems, skipped, skipped_line })
}

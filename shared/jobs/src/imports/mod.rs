//! Activities that do not come from Intervals.icu: files, Strava's export, and logged workouts.

mod attempts;
pub(crate) mod inbox;
pub(crate) mod shards;
pub(crate) mod thresholds;

use std::path::PathBuf;

use feedzone_recording::{Imported, Importer};
use feedzone_store::{Change, Store};
use serde::Serialize;

use crate::sync::stored::Stored;
use crate::{Failure, Job, sync};

pub(crate) const FOLDER: &str = ".feedzone/imports";

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tally {
    pub added: usize,
    /// Were there, and gained a recording, a name or an effort.
    pub completed: usize,
    /// Were there.
    pub known: usize,
}

pub struct Report {
    pub location: String,
    pub tally: Tally,
    /// What was left out, each with its name and the cause.
    pub problems: Vec<String>,
}

/// The activity type that an athlete means.
pub(crate) fn sport(text: &str) -> Result<&'static str, Failure> {
    feedzone_recording::sport_named(text).ok_or_else(|| {
        Failure::settings(
            format!("--sport is `{text:.40}`, which is no sport"),
            "Give one such as ride, run, swim, walk, gym or workout.",
        )
    })
}

fn warn_of_unknown_sports(activities: &[Imported], remedy: &str) {
    let count = activities.iter().filter(|activity| activity.sport.is_none()).count();
    if count > 0 {
        tracing::warn!(
            "Recordings that name no sport: {count}. They count as Workout, with no load from \
             power and no place in a sport's numbers. {remedy}"
        );
    }
}

/// Stores what the files hold, and then syncs. `sport` is for files that name none. `progress` is
/// told how many files of how many have been read.
pub async fn import(
    job: &Job,
    paths: &[PathBuf],
    sport: Option<&str>,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Result<Report, Failure> {
    let sport = sport.map(self::sport).transpose()?;
    let store = job.store()?;
    let stored = Stored::read(store.as_ref(), sync::LATEST).await?;
    job.sources.settings(&stored.settings)?;
    if stored.is_public() || stored.state.demo {
        let why = if stored.is_public() { "is public" } else { "holds the demo's made-up athlete" };
        return Err(Failure::settings(
            format!("{} {why}, so nothing was imported", store.location()),
            "Import into a private repository, or into a folder of your own with --out.",
        ));
    }
    sync::owner::check_key(job, store.as_ref(), &stored).await?;
    let mut harvest = Importer::new(job.now, sport, progress);
    paths.iter().for_each(|path| harvest.add_path(path));
    let Importer { activities, problems, .. } = harvest;
    warn_of_unknown_sports(&activities, "Import them again with --sport.");
    let mut tally = Tally::default();
    if !activities.is_empty() {
        job.show("Storing the activities");
        tally = add(job, store.as_ref(), &activities, "Import activities").await?;
        drop(activities);
        if let Err(failure) = sync::refresh(job, &sync::Request::default()).await {
            tracing::warn!(
                "The files show the import only after a sync. {}",
                failure.with_remedy()
            );
        }
    }
    let problems = problems.iter().map(ToString::to_string).collect();
    Ok(Report { location: store.location(), tally, problems })
}

pub(crate) async fn add(
    job: &Job,
    store: &dyn Store,
    activities: &[Imported],
    message: &str,
) -> Result<Tally, Failure> {
    let change = Change { message: message.to_owned(), ..Change::default() };
    shards::add(store, job.now, activities, change).await
}

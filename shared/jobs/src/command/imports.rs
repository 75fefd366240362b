//! Lists what was imported, and corrects, removes or restores one activity.

use chrono::NaiveDate;
use clap::Subcommand;
use feedzone_model::Timezone;
use feedzone_recording::Imported;
use feedzone_store::Store;
use serde::{Deserialize, Serialize};

use super::steps::{FollowUp, Steps};
use crate::sources::imports::{self, shards};
use crate::state::contents::StoreContents;
use crate::state::paths;
use crate::{Failure, Job};

/// A list shows so many of the newest, so that a comment has room for it.
const MOST_LINES: usize = 400;

#[derive(Clone, Debug, Deserialize, Subcommand)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// List the imported activities with their ids
    List {
        /// Only this year, month or day, such as 2026-03
        period: Option<String>,
    },
    /// Correct an activity's sport
    Sport {
        /// Its id, or its day as YYYY-MM-DD
        activity: String,
        /// Such as ride, run or swim
        sport: String,
    },
    /// Take an activity out of your numbers, also if it is imported again
    Remove {
        /// Its id, or its day as YYYY-MM-DD
        activity: String,
    },
    /// Bring back an activity that you removed
    Restore {
        /// Its id, or its day as YYYY-MM-DD
        activity: String,
    },
}

#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    pub id: String,
    /// The athlete's.
    pub date: NaiveDate,
    pub sport: String,
    pub minutes: u32,
    pub name: Option<String>,
    pub removed: bool,
    /// Of its month's file.
    #[serde(skip)]
    path: String,
}

#[derive(Clone, Copy)]
enum Correction<'a> {
    Sport(&'a str),
    Remove,
    Restore,
}

impl Entry {
    fn of((id, activity): (String, Imported), path: &str, removed: bool, zone: &Timezone) -> Self {
        Self {
            id,
            date: activity.day.unwrap_or_else(|| zone.date(activity.start)),
            sport: activity.sport.unwrap_or_else(|| "Workout".to_owned()),
            minutes: (activity.moving.or(activity.elapsed).unwrap_or_default() / 60.0).round()
                as u32,
            name: activity.name,
            removed,
            path: path.to_owned(),
        }
    }

    fn line(&self) -> String {
        let Self { id, date, sport, minutes, name, removed, .. } = self;
        let name =
            name.as_ref().map(|name| format!("  {:.80}", name.replace(char::is_control, " ")));
        let state = if *removed { "  (removed)" } else { "" };
        format!("{id}  {date}  {sport}, {minutes} min{}{state}", name.unwrap_or_default())
    }
}

pub(super) fn lines(entries: &[Entry]) -> Vec<String> {
    let (earlier, shown) = entries.split_at(entries.len().saturating_sub(MOST_LINES));
    let note = match (earlier.len(), shown) {
        (_, []) => Some("No imported activities.".to_owned()),
        (0, _) => None,
        (count, _) => Some(format!("{count} earlier ones are left out: name a year or a month.")),
    };
    note.into_iter().chain(shown.iter().map(Entry::line)).collect()
}

/// Gives the activities that were listed, or the changed one as it now is. Each change can be taken
/// back by another, so none is previewed.
pub(super) async fn run(steps: &mut Steps<'_>, action: &Action) -> Result<Vec<Entry>, Failure> {
    let (which, correction) = match action {
        Action::List { period } => return list(steps.job, period.as_deref()).await,
        Action::Sport { activity, sport } => (activity, Correction::Sport(sport)),
        Action::Remove { activity } => (activity, Correction::Remove),
        Action::Restore { activity } => (activity, Correction::Restore),
    };
    let entry = correct(steps.job, which, correction).await?;
    steps.sync_afterwards(FollowUp::FilesOnly);
    Ok(vec![entry])
}

async fn entries(store: &dyn Store, stored: &StoreContents) -> Result<Vec<Entry>, Failure> {
    let (mut entries, zone) = (Vec::new(), stored.timezone());
    for (path, shard) in shards::read_all(store, &stored.listed).await? {
        for (activities, removed) in [(shard.activities, false), (shard.removed, true)] {
            entries.extend(activities.into_iter().map(|it| Entry::of(it, &path, removed, &zone)));
        }
    }
    entries.sort_by(|a, b| (a.date, &a.id).cmp(&(b.date, &b.id)));
    Ok(entries)
}

/// Oldest first. `period` is a year, a month or a day, such as `2026-03`.
async fn list(job: &Job, period: Option<&str>) -> Result<Vec<Entry>, Failure> {
    let store = job.store()?;
    let stored = StoreContents::read(job, store.as_ref(), paths::LATEST).await?;
    let mut entries = entries(store.as_ref(), &stored).await?;
    entries.retain(|entry| entry.date.to_string().starts_with(period.unwrap_or_default()));
    Ok(entries)
}

/// `which` is an id, or a day that has only one.
fn find(mut entries: Vec<Entry>, which: &str, removed: bool) -> Result<Entry, Failure> {
    entries.retain(|it| it.removed == removed && (it.id == which || it.date.to_string() == which));
    match &entries[..] {
        [only] => Ok(only.clone()),
        [] => Err(Failure::usage(
            format!(
                "No {} activity has the id or the day `{which:.40}`",
                if removed { "removed" } else { "imported" }
            ),
            "`imports list` shows them. Change an activity of Intervals.icu there.",
        )),
        several => {
            let each = |it: &Entry| format!("{} ({}, {} min)", it.id, it.sport, it.minutes);
            Err(Failure::usage(
                format!("{which} has {} such activities", several.len()),
                format!(
                    "Give one id: {}.",
                    several.iter().map(each).collect::<Vec<_>>().join(", ")
                ),
            ))
        }
    }
}

async fn correct(job: &Job, which: &str, correction: Correction<'_>) -> Result<Entry, Failure> {
    let (sport, message) = match correction {
        Correction::Sport(text) => (Some(imports::sport(text)?), "Correct an import's sport"),
        Correction::Remove => (None, "Remove an import"),
        Correction::Restore => (None, "Restore an import"),
    };
    let store = job.store()?;
    let stored = StoreContents::read(job, store.as_ref(), paths::LATEST).await?;
    crate::state::owner::check_key(job, store.as_ref(), &stored).await?;
    let was_removed = matches!(correction, Correction::Restore);
    let entry = find(entries(store.as_ref(), &stored).await?, which.trim(), was_removed)?;
    let removed = matches!(correction, Correction::Remove);
    shards::edit(store.as_ref(), &entry.path, message, |shard| {
        let from = if was_removed { &mut shard.removed } else { &mut shard.activities };
        let Some(mut activity) = from.remove(&entry.id) else { return };
        if let Some(sport) = sport {
            activity.sport = Some(sport.to_owned());
            (activity.sport_is_guessed, activity.sport_is_corrected) = (None, Some(true));
        }
        activity.revised = Some(job.now);
        let to = if removed { &mut shard.removed } else { &mut shard.activities };
        to.insert(entry.id.clone(), activity);
    })
    .await?;
    Ok(Entry { removed, sport: sport.map_or(entry.sport.clone(), str::to_owned), ..entry })
}

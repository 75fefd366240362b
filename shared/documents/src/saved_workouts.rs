//! `saved_workouts.json`: a read-only copy of the athlete's workout library.

mod contents;
#[cfg(test)]
mod tests;

use chrono::{DateTime, SecondsFormat, Utc};
use feedzone_model::Library;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use contents::Contents;
pub use contents::{Consistency, Endpoint, SavedFolder, SavedWorkout};

/// The athlete's workout library. It says nothing of what was prescribed for a past activity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SavedWorkouts {
    pub generated_at: String,
    pub schema_version: u32,
    pub version: String,
    pub source: LibrarySource,
    pub target_resolution: TargetResolution,
    pub refresh: Refresh,
    /// Null, as are `folders` and `workouts`, until the library has been read once.
    pub counts: Option<LibraryCounts>,
    /// Folders and plans, by id.
    pub folders: Option<Vec<SavedFolder>>,
    /// By id.
    pub workouts: Option<Vec<SavedWorkout>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum LibrarySource {
    #[serde(rename = "intervals.icu")]
    Intervals,
    #[serde(rename = "none")]
    None,
}

/// Targets are as they were saved: a percentage is not turned into watts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TargetResolution {
    AsStored,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Refresh {
    pub status: RefreshStatus,
    pub consistency: Option<Consistency>,
    pub last_success_at: Option<String>,
    pub last_content_change_at: Option<String>,
    pub refresh_interval_secs: u32,
}

/// After a failed refresh: `stale` if an earlier copy stands in, `unavailable` if there is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RefreshStatus {
    Ok,
    Stale,
    Unavailable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct LibraryCounts {
    pub folders: usize,
    pub workouts: usize,
}

impl SavedWorkouts {
    /// The document after the library was read.
    pub fn refreshed(library: &Library, previous: Option<&Self>, now: DateTime<Utc>) -> Self {
        let Contents { folders, workouts, consistency } = Contents::of(library);
        let unchanged_since = previous
            .filter(|previous| previous.folders.as_ref() == Some(&folders))
            .filter(|previous| previous.workouts.as_ref() == Some(&workouts))
            .and_then(|previous| previous.refresh.last_content_change_at.clone());
        let blank = Self::unavailable(now);
        Self {
            refresh: Refresh {
                status: RefreshStatus::Ok,
                consistency: Some(consistency),
                last_success_at: Some(blank.generated_at.clone()),
                last_content_change_at: unchanged_since.or(Some(blank.generated_at.clone())),
                ..blank.refresh
            },
            counts: Some(LibraryCounts { folders: folders.len(), workouts: workouts.len() }),
            folders: Some(folders),
            workouts: Some(workouts),
            ..blank
        }
    }

    /// The document after the library could not be read: the last good copy, if there is one.
    pub fn failed(previous: Option<&Self>, now: DateTime<Utc>) -> Self {
        let blank = Self::unavailable(now);
        let Some(held) = previous.filter(|previous| previous.workouts.is_some()).cloned() else {
            return blank;
        };
        Self {
            refresh: Refresh {
                status: RefreshStatus::Stale,
                refresh_interval_secs: blank.refresh.refresh_interval_secs,
                ..held.refresh
            },
            counts: held.counts,
            folders: held.folders,
            workouts: held.workouts,
            ..blank
        }
    }

    fn unavailable(now: DateTime<Utc>) -> Self {
        Self {
            // Section 11 ends this file's timestamps in `+00:00`, and those of the others in `Z`.
            generated_at: now.to_rfc3339_opts(SecondsFormat::Secs, false),
            schema_version: 1,
            version: feedzone_analysis::VERSION.to_owned(),
            source: LibrarySource::Intervals,
            target_resolution: TargetResolution::AsStored,
            refresh: Refresh {
                status: RefreshStatus::Unavailable,
                consistency: None,
                last_success_at: None,
                last_content_change_at: None,
                refresh_interval_secs: 86_400,
            },
            counts: None,
            folders: None,
            workouts: None,
        }
    }
}

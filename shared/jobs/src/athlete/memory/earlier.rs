//! A selection from the months that no sync changes any more. A run reads it in their place, and makes
//! it anew whenever they are not those that it was made from.

use std::collections::BTreeMap;

use feedzone_analysis::VERSION;
use feedzone_analysis::details::workout::WorkoutRecord;
use feedzone_analysis::workouts::key_workouts::selection;
use feedzone_documents::json;
use feedzone_store::{ContentId, Store};
use serde::{Deserialize, Serialize};

use super::{Entry, workouts_of};
use crate::Failure;
use crate::state::FORMAT;

#[derive(Default)]
pub(super) struct Earlier {
    workouts: Vec<WorkoutRecord>,
    /// `None` while no month is that old.
    pub(super) file: Option<Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
struct SelectionFile {
    format: u32,
    /// A digest of the months' files, and of the version that judged them.
    made_from: ContentId,
    workouts: Vec<WorkoutRecord>,
}

impl Earlier {
    /// `stored` is the file as the store has it.
    pub(super) async fn of(
        store: &dyn Store,
        months: &[(&str, &ContentId)],
        stored: Option<Vec<u8>>,
    ) -> Result<Self, Failure> {
        if months.is_empty() {
            return Ok(Self::default());
        }
        let made_from = ContentId::of(&serde_json::to_vec(&(VERSION, months))?);
        let known = stored.as_deref().and_then(|bytes| serde_json::from_slice(bytes).ok());
        if let Some(known) = known.filter(|it: &SelectionFile| it.made_from == made_from) {
            return Ok(Self { workouts: known.workouts, file: stored });
        }
        let paths: Vec<&str> = months.iter().map(|(path, _)| *path).collect();
        let workouts = selection::of(workouts_of(store, &paths).await?);
        let new = SelectionFile { format: FORMAT, made_from, workouts };
        Ok(Self { file: Some(json::to_bytes_folded(&new, 2)?), workouts: new.workouts })
    }

    /// An old activity may have been given a newer date, and then counts there.
    pub(super) fn followed_by(mut self, entries: BTreeMap<String, Entry>) -> Vec<WorkoutRecord> {
        self.workouts.retain(|workout| !entries.contains_key(&workout.activity_id));
        self.workouts.extend(entries.into_values().filter_map(|entry| entry.workout));
        self.workouts
    }
}

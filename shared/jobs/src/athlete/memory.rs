//! The memory's files, one a month. They are state, not a cache: nothing can rebuild an old one.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use feedzone_analysis::details::workout::WorkoutRecord;
use feedzone_model::DateExt;
use feedzone_store::{ContentId, Files, Store};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use crate::Failure;
use crate::state::contents::StoreContents;
use crate::state::paths::MEMORY;
use crate::state::{self, FORMAT};

const REMEDY: &str = "It is untouched. Restore an earlier version of it. If you delete it instead, its \
    workouts are fetched again, but those over a year old are lost.";

/// An activity whose intervals have been looked at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) date: NaiveDate,
    /// Of the activity and its plan, as they were then.
    pub(crate) fingerprint: ContentId,
    /// `None` if it has no reps.
    pub(crate) workout: Option<WorkoutRecord>,
}

#[derive(Serialize, Deserialize)]
struct Shard<T> {
    format: u32,
    /// By activity id.
    activities: BTreeMap<String, T>,
}

#[derive(Default)]
pub(crate) struct StoredMemory {
    entries: BTreeMap<String, Entry>,
    /// By path, as they were read, so that what a later version added is written back.
    read: Files,
}

impl Entry {
    fn month(&self) -> NaiveDate {
        self.date.start_of_month()
    }
}

fn path_of(month: NaiveDate) -> String {
    format!("{MEMORY}/{:.7}.json", month.to_string())
}

impl StoredMemory {
    pub(crate) async fn read(store: &dyn Store, stored: &StoreContents) -> Result<Self, Failure> {
        let paths = stored.listed.keys().map(String::as_str);
        let paths: Vec<&str> =
            paths.filter(|path| path.starts_with(MEMORY) && path.ends_with(".json")).collect();
        if paths.is_empty() {
            return Ok(Self::default());
        }
        Self::parse(store.read(&paths, &[]).await?.files)
    }

    pub(crate) fn workouts(&self) -> Vec<WorkoutRecord> {
        self.entries().values().filter_map(|entry| entry.workout.clone()).collect()
    }

    pub(crate) fn parse(files: Files) -> Result<Self, Failure> {
        let mut entries = BTreeMap::new();
        for (path, bytes) in &files {
            entries.extend(state::read::<Shard<Entry>>(path, bytes, REMEDY)?.activities);
        }
        Ok(Self { entries, read: files })
    }

    pub(crate) fn entries(&self) -> &BTreeMap<String, Entry> {
        &self.entries
    }

    /// Every file, once these are the entries. A month without a change keeps its bytes.
    pub(crate) fn files_with(self, entries: &BTreeMap<String, Entry>) -> Result<Files, Failure> {
        let changed = |one: &BTreeMap<String, Entry>, other: &BTreeMap<String, Entry>| {
            let differing = one.iter().filter(|(id, entry)| other.get(*id) != Some(entry));
            differing.map(|(_, entry)| entry.month()).collect::<Vec<_>>()
        };
        let months = [changed(&self.entries, entries), changed(entries, &self.entries)];
        let mut files = Files::new();
        for month in BTreeSet::from_iter(months.concat()) {
            files.insert(path_of(month), self.month(month, entries)?);
        }
        Ok(self.read.into_iter().chain(files).collect())
    }

    /// An entry without a change keeps its text.
    fn month(
        &self,
        month: NaiveDate,
        entries: &BTreeMap<String, Entry>,
    ) -> Result<Vec<u8>, Failure> {
        let mut root = self.as_read(month)?;
        let mut before = activities_of(&mut root)?;
        root.entry("format".to_owned()).or_insert(to_raw_value(&FORMAT)?);

        let mut activities = Unread::new();
        for (id, entry) in entries.iter().filter(|(_, entry)| entry.month() == month) {
            let known = self.entries.get(id);
            let read = match known.map(Entry::month).filter(|from| *from != month) {
                Some(from) => activities_of(&mut self.as_read(from)?)?.swap_remove(id),
                None => before.swap_remove(id),
            };
            let text = match known.zip(read) {
                Some((known, read)) if known == entry && !read.get().contains('\n') => read,
                Some((known, read)) => {
                    let mut written = serde_json::to_value(entry)?;
                    keep_unknown(
                        &serde_json::from_str(read.get())?,
                        &serde_json::to_value(known)?,
                        &mut written,
                    );
                    to_raw_value(&written)?
                }
                None => to_raw_value(entry)?,
            };
            activities.insert(id.clone(), text);
        }
        #[derive(Serialize)]
        struct File {
            #[serde(flatten)]
            root: Unread,
            activities: Unread,
        }
        // A line for each activity keeps the difference between two commits small.
        Ok(feedzone_documents::json::to_bytes(&File { root, activities })?)
    }

    fn as_read(&self, month: NaiveDate) -> Result<Unread, Failure> {
        let path = &path_of(month);
        self.read.get(path).map_or(Ok(Unread::new()), |bytes| state::read(path, bytes, REMEDY))
    }
}

/// An object whose values stay text.
type Unread = IndexMap<String, Box<RawValue>>;

fn activities_of(root: &mut Unread) -> serde_json::Result<Unread> {
    root.shift_remove("activities")
        .map_or(Ok(Unread::new()), |text| serde_json::from_str(text.get()))
}

/// Copies what `read` has, and this version's reading of it has not, to `written`.
fn keep_unknown(read: &Value, known: &Value, written: &mut Value) {
    match (read, written) {
        (Value::Object(read), Value::Object(written)) => {
            for (key, value) in read {
                match (known.get(key), written.get_mut(key)) {
                    (Some(known), Some(written)) => keep_unknown(value, known, written),
                    (None, None) => drop(written.insert(key.clone(), value.clone())),
                    _ => {}
                }
            }
        }
        (Value::Array(read), Value::Array(written)) if read.len() == written.len() => {
            for (at, (read, written)) in read.iter().zip(written).enumerate() {
                keep_unknown(read, &known[at], written);
            }
        }
        _ => {}
    }
}

//! The memory's files, one a month. They are state, not a cache: nothing can rebuild an old one.

mod earlier;

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

use chrono::{DateTime, NaiveDate, Utc};
use feedzone_analysis::details::workout::WorkoutRecord;
use feedzone_model::{CALENDAR_DAYS_BACK, DateExt};
use feedzone_store::{ContentId, Files, Store};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use crate::Failure;
use crate::state::contents::StoreContents;
use crate::state::paths::{EARLIER_WORKOUTS, MEMORY};
use crate::state::{self, FORMAT};
use earlier::Earlier;

/// For so many days, today included, the memory follows the activities: as far back as plans are fetched.
pub(crate) const REACH_DAYS: i64 = CALENDAR_DAYS_BACK + 1;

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
    earlier: Earlier,
}

impl Entry {
    fn month(&self) -> NaiveDate {
        self.date.start_of_month()
    }
}

fn path_of(month: NaiveDate) -> String {
    format!("{MEMORY}/{:.7}.json", month.to_string())
}

/// The first month that a sync may still change. The athlete's date is within a day of UTC's.
fn first_open_month(now: DateTime<Utc>) -> NaiveDate {
    now.date_naive().plus(-REACH_DAYS).start_of_month()
}

/// The files that [`StoredMemory::read`] asks for, on all but one day of a month.
pub(crate) fn usual_paths(now: DateTime<Utc>) -> Vec<String> {
    let months = successors(Some(first_open_month(now)), |month| Some(month.start_of_next_month()));
    let months = months.take_while(|month| *month <= now.date_naive().plus(1));
    months.map(path_of).chain([EARLIER_WORKOUTS.to_owned()]).collect()
}

fn months(stored: &StoreContents) -> impl Iterator<Item = (&str, &ContentId)> {
    let listed = stored.listed.iter().map(|(path, id)| (path.as_str(), id));
    listed.filter(|(path, _)| {
        path.starts_with(MEMORY) && path.ends_with(".json") && *path != EARLIER_WORKOUTS
    })
}

async fn read_files(store: &dyn Store, paths: &[&str]) -> Result<Files, Failure> {
    Ok(if paths.is_empty() { Files::new() } else { store.read(paths, &[]).await?.files })
}

fn entries_of(files: &Files) -> Result<BTreeMap<String, Entry>, Failure> {
    let mut entries = BTreeMap::new();
    for (path, bytes) in files {
        // Each sync reads a year of these, so only a fault gets the slower reading that names it.
        let shard = str::from_utf8(bytes).ok().and_then(|json| serde_json::from_str(json).ok());
        let shard = shard.filter(|shard: &Shard<Entry>| shard.format <= FORMAT);
        entries.extend(shard.map_or_else(|| state::read(path, bytes, REMEDY), Ok)?.activities);
    }
    Ok(entries)
}

/// Every workout of these months.
async fn workouts_of(store: &dyn Store, paths: &[&str]) -> Result<Vec<WorkoutRecord>, Failure> {
    let entries = entries_of(&read_files(store, paths).await?)?;
    Ok(entries.into_values().filter_map(|entry| entry.workout).collect())
}

/// Every workout, however old.
pub(super) async fn all_workouts(
    store: &dyn Store,
    stored: &StoreContents,
) -> Result<Vec<WorkoutRecord>, Failure> {
    workouts_of(store, &months(stored).map(|(path, _)| path).collect::<Vec<_>>()).await
}

impl StoredMemory {
    /// The months that may still change, and a selection from those before them.
    pub(crate) async fn read(
        store: &dyn Store,
        stored: &StoreContents,
        now: DateTime<Utc>,
    ) -> Result<Self, Failure> {
        let first_open = path_of(first_open_month(now));
        let (closed, open): (Vec<_>, Vec<_>) =
            months(stored).partition(|(path, _)| *path < first_open.as_str());
        let mut paths: Vec<&str> = open.into_iter().map(|(path, _)| path).collect();
        paths.extend(stored.listed.contains_key(EARLIER_WORKOUTS).then_some(EARLIER_WORKOUTS));
        let mut read = read_files(store, &paths).await?;
        let earlier = Earlier::of(store, &closed, read.remove(EARLIER_WORKOUTS)).await?;
        Ok(Self { entries: entries_of(&read)?, read, earlier })
    }

    pub(crate) fn into_workouts(self) -> Vec<WorkoutRecord> {
        self.earlier.followed_by(self.entries)
    }

    pub(crate) fn entries(&self) -> &BTreeMap<String, Entry> {
        &self.entries
    }

    /// Every file that was read, and the workouts, once these are the entries. A month without a change keeps its bytes.
    pub(crate) fn with(
        mut self,
        entries: BTreeMap<String, Entry>,
    ) -> Result<(Files, Vec<WorkoutRecord>), Failure> {
        let changed = |one: &BTreeMap<String, Entry>, other: &BTreeMap<String, Entry>| {
            let differing = one.iter().filter(|(id, entry)| other.get(*id) != Some(entry));
            differing.map(|(_, entry)| entry.month()).collect::<Vec<_>>()
        };
        let months = [changed(&self.entries, &entries), changed(&entries, &self.entries)];
        let mut files = Files::new();
        for month in BTreeSet::from_iter(months.concat()) {
            files.insert(path_of(month), self.month(month, &entries)?);
        }
        files.extend(self.earlier.file.take().map(|bytes| (EARLIER_WORKOUTS.to_owned(), bytes)));
        Ok((self.read.into_iter().chain(files).collect(), self.earlier.followed_by(entries)))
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

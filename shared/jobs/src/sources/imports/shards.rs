//! What was imported, in a file a month. It is state, not a cache: the recordings are not kept.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use feedzone_recording::Imported;
use feedzone_store::{Change, ContentId, Store};
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value};

use super::Tally;
use crate::Failure;
use crate::state::paths::IMPORTS;
use crate::state::{self, FORMAT};

const REMEDY: &str = "It is untouched. Restore an earlier version of it, or delete it and import \
    that month's files again.";
/// Two records of one activity start within this of each other.
const NEAR: TimeDelta = TimeDelta::days(1);

#[derive(Serialize, Deserialize)]
struct Shard<T> {
    format: u32,
    /// By id.
    activities: BTreeMap<String, T>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

fn path_of(date: NaiveDate) -> String {
    format!("{IMPORTS}/{:.7}.json", date.to_string())
}

fn paths_near(activity: &Imported) -> BTreeSet<String> {
    [activity.start - NEAR, activity.start + NEAR].map(|time| path_of(time.date_naive())).into()
}

pub(crate) fn is_shard(path: &str) -> bool {
    path.starts_with(IMPORTS) && path.ends_with(".json")
}

/// By id, those of the months from `first` on.
pub(crate) async fn read(
    store: &dyn Store,
    listed: &BTreeMap<String, ContentId>,
    first: NaiveDate,
) -> Result<BTreeMap<String, Imported>, Failure> {
    let paths = listed.range(path_of(first)..).map(|(path, _)| path.as_str());
    let paths: Vec<&str> = paths.filter(|path| is_shard(path)).collect();
    let mut all = BTreeMap::new();
    if !paths.is_empty() {
        for (path, bytes) in store.read(&paths, &[]).await?.files {
            all.extend(state::read::<Shard<Imported>>(&path, &bytes, REMEDY)?.activities);
        }
    }
    Ok(all)
}

/// Adds what is new in one commit, which ends with what `change` writes.
pub(super) async fn add(
    store: &dyn Store,
    now: DateTime<Utc>,
    found: &[Imported],
    change: Change,
) -> Result<Tally, Failure> {
    let paths: BTreeSet<String> = found.iter().flat_map(paths_near).collect();
    let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
    let updated = state::update_with(store, &paths, change, |files| {
        let mut shards = BTreeMap::new();
        for (path, bytes) in files {
            shards.insert(path.clone(), state::read(path, bytes, REMEDY)?);
        }
        let (tally, changed) = merge(&mut shards, found, now);
        let changed = shards.into_iter().filter(|(path, _)| changed.contains(path));
        let writes = changed.map(|(path, shard)| Ok((path, Some(bytes_of(shard)?))));
        Ok((writes.collect::<Result<_, Failure>>()?, tally))
    });
    Ok(updated.await?.0)
}

/// Also gives the paths of the shards that changed. An activity keeps its id and its shard.
fn merge(
    shards: &mut BTreeMap<String, Shard<Imported>>,
    found: &[Imported],
    now: DateTime<Utc>,
) -> (Tally, BTreeSet<String>) {
    let (mut tally, mut changed) = (Tally::default(), BTreeSet::new());
    let mut added = BTreeSet::new();
    'found: for new in found {
        if new.is_withdrawal() {
            let path = path_of(new.start.date_naive());
            let Some(shard) = shards.get_mut(&path) else { continue };
            let count = shard.activities.len();
            shard.activities.retain(|_, logged| !new.withdraws(logged));
            changed.extend((shard.activities.len() < count).then_some(path));
            continue;
        }
        for path in paths_near(new) {
            let held = shards.get_mut(&path).into_iter().flat_map(|shard| &mut shard.activities);
            let same = held.filter(|(_, held)| held.is_same_as(new));
            let distance = |it: &Imported| ((it.start - new.start).abs(), it.sport != new.sport);
            if let Some((id, held)) = same.min_by_key(|(_, held)| distance(held)) {
                let joined = held.joined(new);
                let is_news = joined != *held;
                tally.completed += usize::from(is_news && !added.contains(id));
                tally.known += usize::from(!is_news || added.contains(id));
                if is_news {
                    *held = Imported { revised: Some(now), ..joined };
                    let (id, whole) = (id.clone(), held.clone());
                    changed.insert(path);
                    // The whole of a recording also takes the place of its other parts.
                    for path in paths_near(new) {
                        let Some(shard) = shards.get_mut(&path) else { continue };
                        let count = shard.activities.len();
                        shard
                            .activities
                            .retain(|other, part| *other == id || !part.is_part_of(&whole));
                        changed.extend((shard.activities.len() < count).then_some(path));
                    }
                }
                continue 'found;
            }
        }
        let path = path_of(new.start.date_naive());
        let shard = shards.entry(path.clone()).or_insert_with(|| Shard {
            format: FORMAT,
            activities: BTreeMap::new(),
            unknown: Map::new(),
        });
        let mut id = format!("f{}", new.start.timestamp());
        for number in 2.. {
            if !shard.activities.contains_key(&id) {
                break;
            }
            id = format!("f{}-{number}", new.start.timestamp());
        }
        shard.activities.insert(id.clone(), Imported { revised: Some(now), ..new.clone() });
        added.insert(id);
        changed.insert(path);
    }
    (Tally { added: added.len(), ..tally }, changed)
}

/// A line for each activity keeps the difference between two commits small.
fn bytes_of(Shard { format, activities, unknown }: Shard<Imported>) -> Result<Vec<u8>, Failure> {
    let line = |(id, activity): (String, Imported)| Ok((id, to_raw_value(&activity)?));
    let activities: serde_json::Result<BTreeMap<String, Box<RawValue>>> =
        activities.into_iter().map(line).collect();
    Ok(serde_json::to_vec_pretty(&Shard { format, activities: activities?, unknown })?)
}

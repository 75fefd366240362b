//! What was imported, in a file a month. It is state, not a cache: the recordings are not kept.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use feedzone_documents::latest::activities::WINDOW_DAYS;
use feedzone_model::DateExt;
use feedzone_recording::{Damage, Imported, Trace};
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
/// No document shows what is measured from the trace of an older activity.
const TRACE_KEPT: TimeDelta = TimeDelta::days(WINDOW_DAYS + 2);
/// Of more damaged files, only the number is told.
const MOST_WARNINGS: usize = 5;

#[derive(Serialize, Deserialize)]
pub(crate) struct Shard<T> {
    format: u32,
    /// By id.
    pub(crate) activities: BTreeMap<String, T>,
    /// Those that the athlete removed. They stay here so that no import brings them back.
    #[serde(default = "BTreeMap::new", skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) removed: BTreeMap<String, T>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

impl Shard<Imported> {
    /// Another device's recording of the same time is not the one that was removed.
    fn has_removed(&self, new: &Imported) -> bool {
        self.removed.values().any(|gone| {
            let is_its_row = gone.strava_id.is_some() && gone.strava_id == new.strava_id;
            gone.day.is_none() && (gone.start == new.start || is_its_row) && gone.is_same_as(new)
        })
    }

    /// Whether there was one to drop.
    fn drop_old_traces(&mut self, now: DateTime<Utc>) -> bool {
        let all = self.activities.values_mut().chain(self.removed.values_mut());
        all.filter_map(|activity| take_old_trace(activity, now)).count() > 0
    }
}

fn take_old_trace(activity: &mut Imported, now: DateTime<Utc>) -> Option<Trace> {
    activity.recording.as_mut().filter(|_| activity.start < now - TRACE_KEPT)?.trace.take()
}

fn path_of(date: NaiveDate) -> String {
    format!("{IMPORTS}/{:.7}.json", date.to_string())
}

/// Those of the months from `first` to `last`, whether they exist or not.
pub(crate) fn paths_between(first: NaiveDate, last: NaiveDate) -> Vec<String> {
    let months =
        std::iter::successors(Some(first.start_of_month()), |it| Some(it.start_of_next_month()));
    months.take_while(|month| *month <= last).map(path_of).collect()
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

/// Every month, by its path.
pub(crate) async fn read_all(
    store: &dyn Store,
    listed: &BTreeMap<String, ContentId>,
) -> Result<BTreeMap<String, Shard<Imported>>, Failure> {
    let paths: Vec<&str> = listed.keys().map(String::as_str).filter(|it| is_shard(it)).collect();
    let files = store.read(&paths, &[]).await?.files.into_iter();
    files.map(|(path, bytes)| Ok((path.clone(), state::read(&path, &bytes, REMEDY)?))).collect()
}

/// Changes the month at `path` in one commit.
pub(crate) async fn edit(
    store: &dyn Store,
    path: &str,
    message: &str,
    edit: impl Fn(&mut Shard<Imported>),
) -> Result<(), Failure> {
    let change = Change { message: message.to_owned(), ..Change::default() };
    let paths = [path];
    let updated = state::update_with(store, &paths, change, |files| {
        let Some(bytes) = files.get(path) else { return Ok((Default::default(), ())) };
        let mut shard = state::read(path, bytes, REMEDY)?;
        edit(&mut shard);
        Ok(([(path.to_owned(), Some(bytes_of(shard)?))].into_iter().collect(), ()))
    });
    updated.await.map(drop)
}

fn warn_of_damage(found: &[Imported]) {
    let mut damaged = found.iter().filter_map(|it| Some((it, it.recording.as_ref()?.damage?)));
    for (activity, damage) in damaged.by_ref().take(MOST_WARNINGS) {
        tracing::warn!(
            "The recording of {} UTC is {}. What could be read of it counts: {:.0} min. If you \
             have a whole copy, import that too.",
            activity.start.naive_utc(),
            if damage == Damage::CutShort { "cut short" } else { "damaged" },
            activity.moving.unwrap_or_default() / 60.0,
        );
    }
    if let more @ 1.. = damaged.count() {
        tracing::warn!("More recordings that are damaged or cut short, and count in part: {more}.");
    }
}

/// Adds what is new in one commit, which ends with what `change` writes.
pub(super) async fn add(
    store: &dyn Store,
    now: DateTime<Utc>,
    found: &[Imported],
    change: Change,
) -> Result<Tally, Failure> {
    warn_of_damage(found);
    let mut paths: BTreeSet<String> = found.iter().flat_map(paths_near).collect();
    // The months whose traces have lately grown old.
    paths.extend([1, 2, 3].map(|times| path_of((now - TRACE_KEPT * times).date_naive())));
    let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
    let updated = state::update_with(store, &paths, change, |files| {
        let mut shards = BTreeMap::new();
        for (path, bytes) in files {
            shards.insert(path.clone(), state::read(path, bytes, REMEDY)?);
        }
        let (tally, mut changed) = merge(&mut shards, found, now);
        if !changed.is_empty() {
            for (path, shard) in &mut shards {
                changed.extend(shard.drop_old_traces(now).then(|| path.clone()));
            }
        }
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
        let mut new = new.clone();
        take_old_trace(&mut new, now);
        let new = &new;
        if paths_near(new).iter().filter_map(|path| shards.get(path)).any(|it| it.has_removed(new))
        {
            tally.known += 1;
            continue;
        }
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
            removed: BTreeMap::new(),
            unknown: Map::new(),
        });
        let mut id = format!("f{}", new.start.timestamp());
        for number in 2.. {
            if !shard.activities.contains_key(&id) && !shard.removed.contains_key(&id) {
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
fn bytes_of(shard: Shard<Imported>) -> Result<Vec<u8>, Failure> {
    let Shard { format, activities, removed, unknown } = shard;
    let lines = |activities: BTreeMap<String, Imported>| {
        let line = |(id, activity): (String, Imported)| Ok((id, to_raw_value(&activity)?));
        activities.into_iter().map(line).collect::<serde_json::Result<BTreeMap<_, Box<RawValue>>>>()
    };
    let (activities, removed) = (lines(activities)?, lines(removed)?);
    Ok(serde_json::to_vec_pretty(&Shard { format, activities, removed, unknown })?)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_months_between_two_days_include_both() {
        let [first, last] = ["2025-12-31", "2026-03-01"].map(|it| it.parse().unwrap());
        let months = ["2025-12", "2026-01", "2026-02", "2026-03"];
        assert_eq!(
            super::paths_between(first, last),
            months.map(|it| format!(".feedzone/imports/{it}.json"))
        );
    }
}

//! The records as they were last fetched, so that a run asks only for the recent ones, and has
//! something to go on when a request fails. One file a month keeps each commit small.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use feedzone_analysis::VERSION;
use feedzone_analysis::details::forecast::{Forecast, HomeForecast};
use feedzone_documents::json;
use feedzone_documents::saved_workouts::SavedWorkouts;
use feedzone_model::{Activity, Athlete, Curves, DateExt, Event, MonthFile, Profile, Window};
use feedzone_store::{ContentId, Files, Store};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::connected::ConnectedData;
use super::details::CachedDetails;
use crate::Failure;
use crate::settings::Home;
use crate::state::FORMAT;
use crate::state::contents::StoreContents;
use crate::state::paths::{CACHE, CURRENT_CACHE, SAVED_WORKOUTS};

#[derive(Default)]
pub(crate) struct Cache {
    /// `None` unless every month could be read. It lacks what `current.linked` adds.
    pub(crate) athlete: Option<Athlete>,
    pub(crate) current: Current,
    pub(crate) saved_workouts: Option<SavedWorkouts>,
    /// It is in an older format, so every month is to be written again.
    pub(crate) is_outdated: bool,
}

/// What belongs to no month.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Current {
    pub(crate) curves: CachedCurves,
    pub(crate) details: CachedDetails,
    pub(crate) forecasts: Vec<Forecast>,
    /// With the place that it was fetched for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) home: Option<(Home, HomeForecast)>,
    #[serde(skip_serializing_if = "ConnectedData::is_unused")]
    pub(crate) linked: ConnectedData,
}

#[derive(Serialize, Deserialize)]
struct CurrentFile<C> {
    format: u32,
    profile: Profile,
    current: C,
}

impl Cache {
    /// Whether recent records of this profile can be merged into what is cached.
    pub(crate) fn continues_with(&self, profile: Option<&Profile>) -> bool {
        self.athlete.as_ref().is_some_and(|cached| is_same_account(cached, profile))
    }
}

/// Another key or athlete id may have brought another account, which was opened at another time.
pub(crate) fn is_same_account(cached: &Athlete, profile: Option<&Profile>) -> bool {
    profile.is_none_or(|new| new.activated == cached.profile.activated)
}

/// Whatever cannot be read is simply not cached, and so is fetched again.
pub(crate) async fn read(store: &dyn Store, stored: &StoreContents) -> Result<Cache, Failure> {
    let state = &stored.state;
    let Some(library_id) = state.files.get(SAVED_WORKOUTS) else { return Ok(Cache::default()) };
    let paths: Vec<&str> =
        state.caches.keys().map(String::as_str).chain([SAVED_WORKOUTS]).collect();
    let listed: Vec<&str> =
        paths.into_iter().filter(|path| stored.listed.contains_key(*path)).collect();
    let mut files = store.read(&listed, &[]).await?.files;
    files.retain(|path, bytes| path != SAVED_WORKOUTS || ContentId::of(bytes) == *library_id);

    let mut cached = Cache { saved_workouts: take(&mut files, SAVED_WORKOUTS), ..Cache::default() };
    if let Some(CurrentFile { format: format @ ..=FORMAT, profile, current }) =
        take(&mut files, CURRENT_CACHE)
    {
        (cached.current, cached.is_outdated) = (current, format < FORMAT);
        cached.athlete =
            months(profile, state.caches.keys().filter(|path| *path != CURRENT_CACHE), files);
    }
    if cached.athlete.is_none() && !state.caches.is_empty() {
        tracing::warn!("Part of {CACHE} cannot be read; it is rebuilt");
    }
    if state.version != VERSION {
        cached.current.details.expire();
    }
    Ok(cached)
}

fn take<T: DeserializeOwned>(files: &mut Files, path: &str) -> Option<T> {
    serde_json::from_str(&take_text(files, path)?).ok()
}

/// As text, JSON is checked for UTF-8 once, and not at every key.
fn take_text(files: &mut Files, path: &str) -> Option<String> {
    String::from_utf8(files.remove(path)?).ok()
}

fn months<'a>(
    profile: Profile,
    paths: impl DoubleEndedIterator<Item = &'a String>,
    mut files: Files,
) -> Option<Athlete> {
    // Room that stays unused costs nothing, and growing would copy the records.
    let bytes: usize = files.values().map(Vec::len).sum();
    let (mut activities, mut wellness, mut events) =
        (Vec::with_capacity(bytes / 250), Vec::with_capacity(files.len() * 32), Vec::new());
    // The records are large, so they are put in the order that spares the athlete any sorting.
    for path in paths.rev() {
        let month = MonthFile::parse(&take_text(&mut files, path)?).ok();
        let month = month.filter(|month| month.format <= FORMAT)?;
        activities.extend(month.activities.into_owned());
        wellness.extend(month.wellness.into_owned().into_iter().rev());
        events.extend(month.events.into_owned().into_iter().rev());
    }
    wellness.reverse();
    events.reverse();
    Some(Athlete::new(profile, activities, wellness, events))
}

fn path_of(month: NaiveDate) -> String {
    format!("{CACHE}/{:.7}.json", month.to_string())
}

/// The files of all the months that the last sync cached, apart from these.
pub(crate) fn months_but(
    stored: &StoreContents,
    months: BTreeSet<NaiveDate>,
) -> BTreeMap<String, ContentId> {
    let mut files = stored.state.caches.clone();
    for path in months.into_iter().map(path_of).chain([CURRENT_CACHE.to_owned()]) {
        files.remove(&path);
    }
    files
}

/// The activities and the wellness of some days, and the events of others.
pub(super) fn file_of(athlete: &Athlete, records: Window, events: Window) -> MonthFile<'_> {
    MonthFile {
        format: FORMAT,
        activities: athlete.activities_in(records).into(),
        wellness: athlete.wellness_in(records).into(),
        events: athlete.events_in(events).into(),
    }
}

/// The cache files by path, with only the wanted ones among the months.
pub(crate) fn files(
    athlete: &Athlete,
    current: &Current,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<Files, Failure> {
    let dates = (athlete.activities().iter().map(Activity::date))
        .chain(athlete.wellness().iter().map(|day| day.date))
        .chain(athlete.events().iter().map(Event::date));
    let months: BTreeSet<NaiveDate> = dates.map(DateExt::start_of_month).collect();

    let mut files = Files::new();
    for first in months.into_iter().filter(|first| is_wanted(&path_of(*first))) {
        let month = Window::new(first, first.start_of_next_month().plus(-1));
        let file = file_of(athlete, month, month);
        files.insert(path_of(first), json::to_bytes_folded(&file, 2)?);
    }
    let file = CurrentFile { format: FORMAT, profile: athlete.profile.clone(), current };
    files.insert(CURRENT_CACHE.to_owned(), json::to_bytes_folded(&file, 0)?);
    Ok(files)
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct CachedCurves {
    /// A digest of the activities and sport settings that the curves were made from.
    pub(crate) made_from: Option<ContentId>,
    pub(crate) curves: Curves,
}

//! Whose store it is. Histories only grow, so another athlete's records would stay in them for good.

use feedzone_model::Profile;
use feedzone_store::{ContentId, Store};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::State;
use super::contents::StoreContents;
use super::paths::{self, LATEST};
use crate::settings::SettingsFile;
use crate::{Failure, Job};

/// The Intervals.icu account that the store was last synced from, as hashes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Owner {
    /// A hash of the athlete's id. A public store has none, as the id could be found by trying.
    athlete: Option<String>,
    /// A hash of the key and `ATHLETE_ID`. While they stay the same, no request is needed to know whose
    /// they are.
    key: String,
}

fn hash(parts: &[&str], length: usize) -> String {
    format!("{:.length$}", ContentId::of(parts.join("\n").as_bytes()).to_string())
}

fn key_hash(job: &Job) -> Result<String, Failure> {
    let (key, athlete_id) = (job.sources.intervals_key()?, job.sources.athlete_id()?);
    Ok(hash(&[key.expose(), &athlete_id], 12))
}

fn athlete_hash(id: &str) -> String {
    hash(&[id.trim_matches('"')], 12)
}

impl Owner {
    pub(crate) fn of(job: &Job, id: &str, is_public: bool) -> Result<Self, Failure> {
        Ok(Self { athlete: (!is_public).then(|| athlete_hash(id)), key: key_hash(job)? })
    }
}

/// `None` if the state does not tell whose the store is.
pub(crate) fn is_another(state: &State, id: &str) -> Option<bool> {
    Some(*state.owner.as_ref()?.athlete.as_ref()? != athlete_hash(id))
}

/// Fails if the key is new to the store and is another athlete's. For the start of a job that writes.
pub(crate) async fn check_key(
    job: &Job,
    store: &dyn Store,
    stored: &StoreContents,
) -> Result<(), Failure> {
    let state = &stored.state;
    let is_unclaimed = state.owner.is_none()
        && !(may_hold_intervals_data(state) && stored.listed.contains_key(LATEST));
    if !job.sources.has_intervals_key() || is_unclaimed {
        return Ok(());
    }
    let key = key_hash(job)?;
    if state.owner.as_ref().is_some_and(|owner| owner.key == key) {
        return Ok(());
    }
    match job.intervals()?.profile_and_id().await {
        Ok((profile, id)) => check(store, state, &stored.settings, &profile, &id).await,
        // The sync reports a refused key, and an outage is no sign that the key has changed.
        Err(error) if error.is_refusal() || state.owner.is_none() => Ok(()),
        Err(error) => Err(Failure::intervals("the athlete", &error)),
    }
}

/// As [`check_key`], for a job that has not read the store.
pub(crate) async fn check_store(job: &Job, store: &dyn Store) -> Result<(), Failure> {
    if !job.sources.has_intervals_key() {
        return Ok(());
    }
    check_key(job, store, &StoreContents::read(job, store, LATEST).await?).await
}

/// As [`check`], for a job that has not read the state. One that is damaged is the sync's to report.
pub(crate) async fn check_profile(
    store: &dyn Store,
    settings: &SettingsFile,
    profile: &Profile,
    id: &str,
) -> Result<(), Failure> {
    let bytes = store.read(&[paths::STATE], &[]).await?.files.remove(paths::STATE);
    let Ok(state) = bytes.as_deref().map(State::parse).transpose() else { return Ok(()) };
    check(store, &state.unwrap_or_default(), settings, profile, id).await
}

/// Fails if this account is not the store's, unless `switch_account` names it.
pub(crate) async fn check(
    store: &dyn Store,
    state: &State,
    settings: &SettingsFile,
    profile: &Profile,
    id: &str,
) -> Result<(), Failure> {
    let is_another = match is_another(state, id) {
        Some(known) => known,
        None => may_hold_intervals_data(state) && was_opened_on_another_day(store, profile).await?,
    };
    let code = hash(&[id, profile.activated.as_deref().unwrap_or_default()], 6);
    if !is_another || settings.switch_account.as_deref().map(str::trim) == Some(&code) {
        return Ok(());
    }
    Err(Failure::settings(
        format!(
            "INTERVALS_KEY or ATHLETE_ID leads to another athlete than the one whose data {} \
             holds, so nothing was written",
            store.location()
        ),
        format!(
            "Put the right key back, or give this athlete a store of their own (--out DIR, or \
             another repository). If it is your own new account, and is to carry on this store's \
             FTP history, workout memory and imports, put switch_account = \"{code}\" at the top of {}.",
            SettingsFile::NAME
        ),
    ))
}

/// A store without any state may be a folder of Section 11's.
fn may_hold_intervals_data(state: &State) -> bool {
    !state.without_intervals && !state.demo
}

/// Where the state has no id, `latest.json` still tells when the account was opened. So does Section 11's.
async fn was_opened_on_another_day(store: &dyn Store, profile: &Profile) -> Result<bool, Failure> {
    let bytes = store.read(&[LATEST], &[]).await?.files.remove(LATEST);
    let latest: Value = bytes.and_then(|it| serde_json::from_slice(&it).ok()).unwrap_or_default();
    let published = latest["athlete_profile"]["platform_activated"].as_str();
    Ok(published
        .zip(profile.activated.as_deref())
        .is_some_and(|(day, time)| !time.starts_with(day)))
}

//! Printing, replacing and withdrawing the stable addresses.

use feedzone_documents::json;
use feedzone_render::readme::{self, BRIEF};
use feedzone_store::{Gists, Store, View};
use serde::Serialize;

use crate::settings::{Scope, SettingsFile};
use crate::sharing::{ABANDONED, GIST_TOKEN_REMEDY, STILL_THERE_REMEDY};
use crate::state::{self, FORMAT, State, paths};
use crate::{Failure, Job, command, sync};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Turns sharing on, if it is not.
    Show,
    /// Deletes the gist with all its revisions, and makes another.
    Rotate,
    /// Deletes the gist, and keeps later runs from making another.
    Off,
}

#[derive(Debug, Default, Serialize)]
pub struct Addresses {
    pub sharing: bool,
    /// By file, the brief first.
    pub urls: indexmap::IndexMap<String, String>,
    /// What to paste into a chat.
    pub prompt: Option<String>,
}

pub async fn share(job: &Job, action: Action) -> Result<Addresses, Failure> {
    let store = job.store()?;
    let store = store.as_ref();
    // Withdrawing the shared files must work whatever else is wrong.
    if action != Action::Off {
        crate::state::owner::check_store(job, store).await?;
    }
    let (mut state, scope) = read(job, store).await?;
    if scope == Scope::Off && action != Action::Off {
        return Err(Failure::settings(
            format!("Sharing is turned off in {}", SettingsFile::NAME),
            "Remove the line share = \"off\" from it.",
        ));
    }
    if action == Action::Show && state.gist.is_some() && job.gists()?.is_none() {
        if state.gist_abandoned {
            return Err(Failure::settings(ABANDONED, STILL_THERE_REMEDY));
        }
        return Ok(Addresses::of(&state));
    }
    // The HTTP API needs no gist, so it must be possible to turn sharing on without one.
    if action == Action::Show && state.sharing_off && job.gists()?.is_none() {
        set_off(store, false).await?;
        return Ok(Addresses { sharing: true, ..Addresses::default() });
    }
    if action != Action::Off || state.gist.is_some() {
        job.gists()?.ok_or_else(|| {
            Failure::settings(
                "FEEDZONE_GIST_TOKEN is not set",
                "Set it to a GitHub token that may write gists (Settings, Developer settings, Personal access tokens).",
            )
        })?;
    }
    // First, so that no run makes a new gist after the old one is withdrawn.
    set_off(store, action == Action::Off).await?;
    if let Some(gists) = job.gists()? {
        let is_there = is_there(&gists, &state, action).await.map_err(|error| {
            Failure::run(
                format!("The gist is as it was: {error}"),
                format!("Run this again. If GitHub refused it: {GIST_TOKEN_REMEDY}"),
            )
        })?;
        if is_there && !state.without_intervals && job.sources.intervals_key().is_err() {
            return Ok(Addresses::of(&state));
        }
    }
    // The brief and the README list the addresses, so a sync follows.
    let synced = command::sync(job, &sync::Request::default()).await;
    (state, _) = read(job, store).await?;
    match (action, synced) {
        (Action::Off, synced) => {
            if let Err(failure) = synced {
                tracing::warn!(
                    "The gist is gone, but the README names it until the next sync: {failure}"
                );
            }
            Ok(Addresses::default())
        }
        (Action::Rotate, Err(failure)) => Err(Failure {
            cause: format!(
                "The old addresses are gone, and the next sync makes new ones. This one failed: {failure}"
            ),
            ..failure
        }),
        (_, Err(failure)) => Err(failure),
        _ if state.gist.is_none() => {
            Err(Failure::run("The gist could not be made", GIST_TOKEN_REMEDY))
        }
        _ => Ok(Addresses::of(&state)),
    }
}

/// Deletes the gist unless it is only to be shown. Tells whether it is there afterwards.
async fn is_there(
    gists: &Gists,
    state: &State,
    action: Action,
) -> Result<bool, feedzone_store::GitHubError> {
    match (&state.gist, action) {
        (None, _) => Ok(false),
        (Some(gist), Action::Show) => Ok(gists.read(gist).await?.is_some()),
        (Some(gist), _) => gists.delete(gist).await.map(|()| false),
    }
}

async fn read(job: &Job, store: &dyn Store) -> Result<(State, Scope), Failure> {
    let View { files, public, .. } = store.read(&[paths::STATE, SettingsFile::NAME], &[]).await?;
    if public {
        tracing::warn!(
            "{} is public: whatever becomes of the gist, anyone can read the files there",
            store.location()
        );
    }
    let settings =
        files.get(SettingsFile::NAME).map(|bytes| SettingsFile::parse(bytes)).transpose()?;
    let bytes = files.get(paths::STATE);
    let state = bytes.map(|bytes| State::parse(bytes)).transpose()?.unwrap_or_default();
    Ok((state, settings.unwrap_or_default().within(job.club_sharing()).share))
}

async fn set_off(store: &dyn Store, off: bool) -> Result<(), Failure> {
    let message = format!("Turn sharing {}", if off { "off" } else { "on" });
    let updated = state::update(store, &[paths::STATE], &message, |files| {
        let before = files.get(paths::STATE).map(|bytes| State::parse(bytes));
        let before = before.transpose()?.unwrap_or_default();
        if before.sharing_off == off {
            return Ok((Vec::new(), ()));
        }
        let bytes = json::to_bytes(&State { format: FORMAT, sharing_off: off, ..before })?;
        Ok((state::one_file(paths::STATE, bytes), ()))
    });
    updated.await.map(drop)
}

impl Addresses {
    pub(crate) fn of(state: &State) -> Self {
        let Some(gist) =
            state.gist.as_ref().filter(|_| !state.sharing_off && !state.gist_abandoned)
        else {
            return Self::default();
        };
        let paths = [BRIEF].into_iter().chain(state.shared.keys().map(String::as_str));
        Self {
            sharing: true,
            urls: paths.map(|path| (path.to_owned(), gist.url_of(path))).collect(),
            prompt: Some(readme::prompt(&gist.url_of(BRIEF))),
        }
    }
}

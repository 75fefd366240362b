//! What the store holds when a run starts.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, TimeDelta, Utc};
use feedzone_analysis::inputs::ftp::FtpLog;
use feedzone_model::Timezone;
use feedzone_render::reports::{self, Template};
use feedzone_store::{ContentId, Store};

use super::{FTP_HISTORY, LATEST, Outcome, Request, cache, furnish, old_workflow};
use crate::accounts::Book;
use crate::coach::journal::Journal;
use crate::settings::{Settings, SettingsFile};
use crate::sharing::{self, Scope};
use crate::state::State;
use crate::{Failure, imports};

/// Documents go stale after 24 hours, so they get a new time well before, news or not.
const HEARTBEAT: TimeDelta = TimeDelta::hours(6);
const MOST_WARNINGS: usize = 20;

pub(crate) struct Stored {
    pub(super) public: bool,
    pub(crate) state: State,
    pub(crate) settings: SettingsFile,
    pub(crate) journal: Journal,
    pub(crate) accounts: Book,
    pub(super) ftp_log: FtpLog,
    pub(super) readme: Vec<u8>,
    /// The files that a sync may write, and the workflows, by path.
    pub(crate) listed: BTreeMap<String, ContentId>,
    pub(crate) too_large: BTreeSet<String>,
    pub(crate) folders: BTreeSet<String>,
}

impl Stored {
    pub(crate) async fn read(store: &dyn Store, latest_name: &str) -> Result<Self, Failure> {
        let files = [
            State::PATH,
            SettingsFile::NAME,
            FTP_HISTORY,
            furnish::README,
            Journal::PATH,
            Book::PATH,
        ];
        let mut folders =
            vec!["", cache::FOLDER, sharing::FOLDER, furnish::FORMS, old_workflow::FOLDER];
        folders.extend([super::memory::FOLDER, reports::FOLDER, Template::FOLDER]);
        folders.extend([feedzone_render::charts::FOLDER, crate::coach::files::FOLDER]);
        folders.extend([crate::write::INTENT, crate::write::RECEIPTS, crate::write::REPLIES]);
        folders.extend([imports::FOLDER, imports::inbox::FOLDER, crate::calendars::own::PATH]);
        folders.push(imports::thresholds::PATH);
        // The root's listing has only the usual kinds of file.
        folders.extend(Some(latest_name).filter(|name| !name.ends_with(".json")));
        let mut view = store.look(&files, &folders).await?;
        view.listed
            .extend(view.files.iter().map(|(path, bytes)| (path.clone(), ContentId::of(bytes))));
        let file = |path: &str| view.files.get(path).map(Vec::as_slice);
        let ftp_log = file(FTP_HISTORY).map(FtpLog::parse).transpose().map_err(|damage| {
            Failure::run(
                format!("{FTP_HISTORY} is damaged: {damage}"),
                "It is untouched, because nothing can rebuild it. Correct it or restore an earlier \
                 version; deleting it starts a new FTP history.",
            )
        })?;
        Ok(Self {
            public: view.public,
            accounts: Book::of(&view)?,
            state: file(State::PATH).map(State::parse).transpose()?.unwrap_or_default(),
            settings: file(SettingsFile::NAME)
                .map(SettingsFile::parse)
                .transpose()?
                .unwrap_or_default(),
            // A public store has no coach, whatever it held before it became public.
            journal: (file(Journal::PATH).filter(|_| !view.public).map(Journal::parse))
                .transpose()?
                .unwrap_or_default(),
            ftp_log: ftp_log.unwrap_or_default(),
            readme: file(furnish::README).unwrap_or_default().to_vec(),
            listed: view.listed,
            too_large: view.too_large,
            folders: view.folders,
        })
    }

    /// Fails if nothing may be published here.
    pub(super) async fn admit(
        &self,
        store: &dyn Store,
        request: &Request,
        settings: &Settings,
    ) -> Result<(), Failure> {
        // An FTP history only grows, so one athlete's would stay in the other's files for good.
        if request.demo != self.state.demo
            && [FTP_HISTORY, LATEST].iter().any(|file| self.listed.contains_key(*file))
        {
            let whose = if request.demo { "a real athlete's" } else { "the demo's made-up" };
            return Err(Failure::settings(
                format!("{} holds {whose} files, so nothing was written", store.location()),
                "Give another folder with --out.",
            ));
        }
        self.refuse_public(store, settings)?;
        if old_workflow::digest(&self.listed) != self.state.workflows {
            old_workflow::refuse(store, &self.listed).await?;
        }
        Ok(())
    }

    pub(super) fn warn_of_unread_ftp_entries(&self) {
        for problem in self.ftp_log.unread().iter().take(MOST_WARNINGS) {
            tracing::warn!("{FTP_HISTORY}: {problem}. It is kept, but does not count until then");
        }
    }

    pub(crate) fn refuse_public(
        &self,
        store: &dyn Store,
        settings: &Settings,
    ) -> Result<(), Failure> {
        if self.public && !settings.allow_public {
            return Err(Failure::settings(
                format!(
                    "{} is public: anyone could read your health data, so nothing was written",
                    store.location()
                ),
                "Make the repository private (Settings, General, Change visibility). To publish \
                 without the private fields instead, put allow_public = true in its feedzone.toml.",
            ));
        }
        Ok(())
    }

    /// Whether each of these files is as the last run left it.
    pub(super) fn has(&self, files: &BTreeMap<String, ContentId>) -> bool {
        files.iter().all(|(path, id)| self.listed.get(path) == Some(id))
    }

    /// The time in the documents, unless they are due for a new one.
    pub(super) fn fresh_since(&self, now: DateTime<Utc>) -> Option<DateTime<Utc>> {
        self.state.published_at.filter(|time| (now - *time).abs() < HEARTBEAT)
    }

    pub(crate) fn is_public(&self) -> bool {
        self.public
    }

    /// The one that the last sync went by.
    pub(crate) fn timezone(&self) -> Timezone {
        self.state.timezone()
    }

    pub(crate) fn wants_gist(&self) -> bool {
        !self.state.sharing_off && self.settings.share != Scope::Off
    }

    pub(super) fn nothing_new(&self) -> Outcome {
        Outcome::NothingNew {
            published_at: self.state.published_at.unwrap_or_default(),
            stale: self.state.stale.clone(),
        }
    }
}

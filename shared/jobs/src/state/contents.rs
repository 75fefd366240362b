//! What the store holds when a run starts.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, TimeDelta, Utc};
use feedzone_analysis::inputs::ftp::FtpLog;
use feedzone_coaching::log::Log;
use feedzone_model::Timezone;
use feedzone_model::text::decode;
use feedzone_render::device_files;
use feedzone_render::reports::{self, Template};
use feedzone_store::{ContentId, Store};
use serde::Deserialize;

use super::accounts::Accounts;
use super::paths::{self, FTP_HISTORY, LATEST};
use super::{State, old_workflow};
use crate::settings::{Extent, Scope, Settings, SettingsFile};
use crate::{Failure, Job, dossier};

/// Documents go stale after 24 hours, so they get a new time well before, news or not.
const HEARTBEAT: TimeDelta = TimeDelta::hours(6);
const MOST_WARNINGS: usize = 20;

const FILES: [&str; 7] = [
    paths::STATE,
    SettingsFile::NAME,
    FTP_HISTORY,
    paths::README,
    paths::COACH,
    paths::ACCOUNTS,
    dossier::NAME,
];
/// A file among them is only listed.
const FOLDERS: [&str; 20] = [
    "",
    paths::CACHE,
    paths::SHARED,
    paths::ISSUE_FORMS_FOLDER,
    old_workflow::FOLDER,
    paths::MEMORY,
    reports::FOLDER,
    Template::FOLDER,
    feedzone_render::charts::FOLDER,
    paths::PLAN_FILES,
    device_files::FOLDER,
    paths::INTENT,
    paths::RECEIPTS,
    paths::REPLIES,
    paths::IMPORTS,
    paths::INBOX,
    paths::CALENDAR,
    paths::THRESHOLDS,
    paths::BRIEF_DATA,
    paths::MEMBERS,
];
/// What a write or a message reads besides.
const WRITE_FILES: [&str; 5] =
    [paths::INTENT, paths::RECEIPTS, paths::PLANS, paths::REPLIES, paths::CONVERSATION];

pub(crate) const COACH_REMEDY: &str = "Restore it from an earlier copy, or delete it: the coach then \
     forgets its plans and what it has learnt.";

#[derive(Default, Deserialize)]
#[serde(default)]
struct CoachFile {
    log: Log,
}

pub(crate) struct StoreContents {
    pub(crate) public: bool,
    pub(crate) state: State,
    pub(crate) settings: SettingsFile,
    /// The part of the coach's state that the analysis reads, and that file whole.
    pub(crate) coach_log: Log,
    pub(crate) coach_file: Option<Vec<u8>>,
    pub(crate) accounts: Accounts,
    pub(crate) ftp_log: FtpLog,
    pub(crate) readme: Vec<u8>,
    /// The lines of the dossier that are marked for sharing.
    pub(crate) shared_notes: Vec<String>,
    /// The workflow runs only for a comment that starts with a slash. Known once it is admitted.
    pub(crate) needs_slash: bool,
    /// The files that a sync may write, and the workflows, by path.
    pub(crate) listed: BTreeMap<String, ContentId>,
    pub(crate) too_large: BTreeSet<String>,
    pub(crate) folders: BTreeSet<String>,
}

impl StoreContents {
    pub(crate) async fn read(
        job: &Job,
        store: &dyn Store,
        latest_name: &str,
    ) -> Result<Self, Failure> {
        let mut folders = FOLDERS.to_vec();
        // The root's listing has only the usual kinds of file.
        folders.extend(Some(latest_name).filter(|name| !name.ends_with(".json")));
        let mut view = store.read(&FILES, &folders).await?;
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
        // A public store has no coach, whatever it held before it became public.
        let coach_file = file(paths::COACH).filter(|_| !view.public);
        let coach =
            coach_file.map(|bytes| super::read::<CoachFile>(paths::COACH, bytes, COACH_REMEDY));
        Ok(Self {
            public: view.public,
            accounts: Accounts::of(&view)?,
            state: file(paths::STATE).map(State::parse).transpose()?.unwrap_or_default(),
            settings: file(SettingsFile::NAME)
                .map(SettingsFile::parse)
                .transpose()?
                .unwrap_or_default()
                .within(job.club_sharing()),
            coach_log: coach.transpose()?.unwrap_or_default().log,
            coach_file: coach_file.map(<[u8]>::to_vec),
            ftp_log: ftp_log.unwrap_or_default(),
            readme: file(paths::README).unwrap_or_default().to_vec(),
            shared_notes: dossier::shared_lines(&decode(file(dossier::NAME).unwrap_or_default())),
            needs_slash: false,
            listed: view.listed,
            too_large: view.too_large,
            folders: view.folders,
        })
    }

    /// For a run that is about to read these contents and the write log.
    pub(crate) async fn read_ahead(store: &dyn Store) -> Result<(), Failure> {
        Ok(store.read_ahead(&[&FILES[..], &WRITE_FILES].concat(), &FOLDERS).await?)
    }

    /// For a run that is about to put the athlete together from the store, with these files of imports and of the memory.
    pub(crate) async fn read_records_ahead(
        store: &dyn Store,
        months: &[String],
    ) -> Result<(), Failure> {
        let mut folders = vec![paths::CACHE, Template::FOLDER];
        folders.extend(months.iter().map(String::as_str));
        let files = [paths::SAVED_WORKOUTS, paths::THRESHOLDS, paths::CALENDAR];
        Ok(store.read_ahead(&[&folders[..], &files, &WRITE_FILES].concat(), &[]).await?)
    }

    /// Fails if nothing may be published here.
    pub(crate) async fn admit(
        &mut self,
        store: &dyn Store,
        is_demo: bool,
        settings: &Settings,
    ) -> Result<(), Failure> {
        // An FTP history only grows, so one athlete's would stay in the other's files for good.
        if is_demo != self.state.demo
            && [FTP_HISTORY, LATEST].iter().any(|file| self.listed.contains_key(*file))
        {
            let whose = if is_demo { "a real athlete's" } else { "the demo's made-up" };
            return Err(Failure::settings(
                format!("{} holds {whose} files, so nothing was written", store.location()),
                "Give another folder with --out.",
            ));
        }
        self.refuse_public(store, settings)?;
        let is_known = old_workflow::digest(&self.listed) == self.state.workflows;
        self.needs_slash = match self.state.needs_slash.filter(|_| is_known) {
            Some(needs_slash) => needs_slash,
            None => {
                let workflows = old_workflow::read_all(store, &self.listed).await?;
                old_workflow::refuse_among(&workflows)?;
                old_workflow::needs_slash(&workflows)
            }
        };
        Ok(())
    }

    pub(crate) fn warn_of_unread_ftp_entries(&self) {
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
    pub(crate) fn has(&self, files: &BTreeMap<String, ContentId>) -> bool {
        files.iter().all(|(path, id)| self.listed.get(path) == Some(id))
    }

    /// The time in the documents, unless they are due for a new one.
    pub(crate) fn fresh_since(&self, now: DateTime<Utc>) -> Option<DateTime<Utc>> {
        self.state.published_at.filter(|time| (now - *time).abs() < HEARTBEAT)
    }

    /// The time zone that the last sync used.
    pub(crate) fn timezone(&self) -> Timezone {
        self.state.timezone()
    }

    pub(crate) fn extent(&self) -> Extent {
        Extent::of(&self.settings, &self.shared_notes)
    }

    pub(crate) fn wants_gist(&self) -> bool {
        !self.state.sharing_off && self.settings.share != Scope::Off
    }
}

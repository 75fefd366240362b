//! Read-only access to the shared files, for the HTTP API and MCP.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use feedzone_model::Timezone;
use feedzone_render::past_midnight::PastMidnight;
use feedzone_render::readme::BRIEF;
use feedzone_store::{ContentId, Store};

use super::brief::BriefData;
use crate::settings::{ClubSharing, Scope, SettingsFile};
use crate::state::{SharedFile, SharedSet, State, paths};
use crate::{Dashboard, Failure, Job, sharing};

/// What is shared at one moment.
pub struct SharedFiles {
    store: Arc<dyn Store>,
    club: ClubSharing,
    files: SharedSet,
    /// Charts and workout files. They show what only `share = "all"` lets out.
    for_app: SharedSet,
    brief_data: Option<ContentId>,
    pub dashboard: Dashboard,
    pub now: DateTime<Utc>,
    pub timezone: Timezone,
    /// `None` before the first sync.
    pub published_at: Option<DateTime<Utc>>,
    /// Set once the athlete's day has ended on which the files were written.
    pub past_midnight: Option<PastMidnight>,
}

impl SharedFiles {
    /// `None` if sharing is off, or the store is a club's and the job no athlete's.
    pub async fn open(job: &Job) -> Result<Option<Self>, Failure> {
        Self::of(job.store()?.into(), job.club_sharing(), job.now).await
    }

    async fn of(
        store: Arc<dyn Store>,
        club: ClubSharing,
        now: DateTime<Utc>,
    ) -> Result<Option<Self>, Failure> {
        let found = store.read(&[paths::STATE, SettingsFile::NAME], &[]).await?.files;
        let settings = found.get(SettingsFile::NAME).map(|bytes| SettingsFile::parse(bytes));
        let settings = settings.transpose()?.unwrap_or_default().within(club);
        let state = found.get(paths::STATE).map(|bytes| State::parse(bytes));
        let state = state.transpose()?.unwrap_or_default();
        let (past_midnight, timezone) = (state.past_midnight(now), state.timezone());
        let State {
            mut shared, shared_extent, sharing_off, published_at, dashboard, files, ..
        } = state;
        if sharing_off || settings.share == Scope::Off || !settings.athletes.is_empty() {
            return Ok(None);
        }
        // A narrower setting holds at once, not from the next sync.
        // Of the files with free text in them, none can be served until then. The brief has none.
        let has_private_text =
            shared_extent.is_none_or(|made| made.text && !settings.shares_text());
        shared
            .retain(|name, _| settings.share.covers(name) && (name == BRIEF || !has_private_text));
        let mut dashboard =
            if settings.share == Scope::All { dashboard } else { Dashboard::default() };
        dashboard.workouts.retain(|_| !has_private_text);
        let brief_data = files.get(paths::BRIEF_DATA).cloned();
        let for_app = (files.into_iter())
            .filter(|(path, _)| dashboard.has_file(path))
            .map(|(path, id)| (path.clone(), SharedFile { path, opening: None, id }))
            .collect();
        Ok(Some(Self {
            store,
            club,
            files: shared,
            for_app,
            brief_data,
            dashboard,
            now,
            timezone,
            published_at,
            past_midnight,
        }))
    }

    async fn newer(&self) -> Result<Option<Self>, Failure> {
        self.store.catch_up().await;
        Self::of(self.store.clone(), self.club, self.now).await
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub fn id(&self, name: &str) -> Option<&ContentId> {
        self.find(name).map(|(_, file)| &file.id)
    }

    fn find(&self, name: &str) -> Option<(&String, &SharedFile)> {
        self.files.get_key_value(name).or(self.for_app.get_key_value(name))
    }

    /// `None` unless the file is shared, and is still what a sync made it.
    pub async fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Failure> {
        let bytes = self.read_once(name).await?;
        if bytes.is_some() || self.id(name).is_none() {
            return Ok(bytes);
        }
        // A sync may have replaced it since the state was read.
        match self.newer().await? {
            Some(newer) => newer.read_once(name).await,
            None => Ok(None),
        }
    }

    /// The brief as it reads now. `None` as for [`Self::read`].
    pub async fn brief(&self) -> Result<Option<BriefData>, Failure> {
        let brief = self.brief_once().await?;
        if brief.is_some() || self.id(BRIEF).is_none() {
            return Ok(brief);
        }
        match self.newer().await? {
            Some(newer) => newer.brief_once().await,
            None => Ok(None),
        }
    }

    async fn brief_once(&self) -> Result<Option<BriefData>, Failure> {
        let Some(made) = self.id(BRIEF) else { return Ok(None) };
        let files = self.store.read(&[BRIEF, paths::BRIEF_DATA], &[]).await?.files;
        Ok(BriefData::read(&files, made, self.brief_data.as_ref()).map(|mut brief| {
            self.past_midnight.iter().for_each(|past| past.withdraw_verdict(&mut brief.sections));
            if self.id(paths::LATEST).is_none() {
                brief.sport_settings.clear();
            }
            brief
        }))
    }

    async fn read_once(&self, name: &str) -> Result<Option<Vec<u8>>, Failure> {
        if name == BRIEF {
            return Ok(self.brief_once().await?.map(|brief| brief.sections.text().into_bytes()));
        }
        let Some(wanted) = self.find(name) else { return Ok(None) };
        let bytes = sharing::read(self.store.as_ref(), std::iter::once(wanted)).await?.remove(name);
        Ok(match self.past_midnight.filter(|_| PastMidnight::concerns(name)) {
            Some(past) => {
                bytes.map(|bytes| past.shown(name, &String::from_utf8_lossy(&bytes)).into())
            }
            None => bytes,
        })
    }
}

//! What every job starts from.

use std::sync::OnceLock;

use chrono::{DateTime, NaiveDate, SubsecRound, Utc};
use feedzone_services::intervals::Intervals;
use feedzone_store::{FolderStore, Gists, GitHub, GitHubStore, Issues, Repository, Store};

use crate::settings::{Sources, StoreAddress};
use crate::{Connections, Failure};

pub struct Job {
    /// The one instant of the run.
    pub(crate) now: DateTime<Utc>,
    pub(crate) sources: Sources,
    pub(crate) connections: Connections,
    github: OnceLock<GitHub>,
    progress: Box<dyn Fn(&str) + Send + Sync>,
}

impl Job {
    /// Reads the clock, unless `FEEDZONE_NOW` fixes the instant.
    pub fn new(sources: Sources, connections: Connections) -> Result<Self, Failure> {
        let now = sources.now()?.trunc_subsecs(0);
        Ok(Self { now, sources, connections, github: OnceLock::new(), progress: Box::new(|_| ()) })
    }

    /// `show` is told what the job is busy with, each time that changes.
    pub fn with_progress(self, show: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { progress: Box::new(show), ..self }
    }

    pub fn intervals(&self) -> Result<Intervals, Failure> {
        let (key, base) = (self.sources.intervals_key()?, self.sources.intervals_base()?);
        Ok(Intervals::new(self.connections.intervals(), base, key, self.sources.athlete_id()?))
    }

    pub(crate) fn store(&self) -> Result<Box<dyn Store>, Failure> {
        Ok(match self.sources.store()? {
            StoreAddress::Folder(path) => Box::new(FolderStore::new(path)),
            StoreAddress::GitHub(repository) => {
                Box::new(GitHubStore::new(&self.github()?, repository))
            }
        })
    }

    /// The store, if it is a repository.
    pub(crate) fn repository(&self) -> Result<Option<Repository>, Failure> {
        Ok(match self.sources.store()? {
            StoreAddress::GitHub(repository) => Some(repository),
            StoreAddress::Folder(_) => None,
        })
    }

    pub(crate) fn issues(&self) -> Result<Option<Issues>, Failure> {
        self.repository()?
            .map(|repository| Ok(Issues::new(&self.github()?, repository)))
            .transpose()
    }

    /// `None` without `FEEDZONE_GIST_TOKEN`.
    pub(crate) fn gists(&self) -> Result<Option<Gists>, Failure> {
        self.sources.gist_token()?.map(|token| self.github_as(token).map(Gists::new)).transpose()
    }

    pub(crate) fn github(&self) -> Result<GitHub, Failure> {
        let github = self.github_as(self.sources.github_token()?)?;
        Ok(self.github.get_or_init(|| github).clone())
    }

    /// As far as this run's replies have told.
    pub(crate) fn github_token_expires(&self) -> Option<NaiveDate> {
        self.github.get()?.token_expires()
    }

    fn github_as(&self, token: feedzone_http::Secret) -> Result<GitHub, Failure> {
        Ok(GitHub::new(self.connections.github(), self.sources.github_api()?, token))
    }

    pub(crate) fn show(&self, step: &str) {
        tracing::debug!("{step}");
        (self.progress)(step);
    }
}

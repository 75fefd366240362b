//! What every job starts from.

use chrono::{DateTime, SubsecRound, Utc};
use feedzone_services::intervals::Intervals;
use feedzone_store::{FolderStore, GitHub, GitHubStore, Store};

use crate::settings::{Sources, StoreAddress};
use crate::{Connections, Failure};

pub struct Job {
    /// The one instant of the run.
    pub(crate) now: DateTime<Utc>,
    pub(crate) sources: Sources,
    pub(crate) connections: Connections,
    progress: Box<dyn Fn(&str) + Send + Sync>,
}

impl Job {
    /// Reads the clock, unless `FEEDZONE_NOW` fixes the instant.
    pub fn new(sources: Sources, connections: Connections) -> Result<Self, Failure> {
        let now = sources.now()?.trunc_subsecs(0);
        Ok(Self { now, sources, connections, progress: Box::new(|_| ()) })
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

    fn github(&self) -> Result<GitHub, Failure> {
        Ok(GitHub::new(
            self.connections.github(),
            self.sources.github_api()?,
            self.sources.github_token()?,
        ))
    }

    pub(crate) fn show(&self, step: &str) {
        tracing::debug!("{step}");
        (self.progress)(step);
    }
}

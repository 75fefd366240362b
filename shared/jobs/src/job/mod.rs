//! What every job starts from.

pub(crate) mod club;
mod connections;
pub(crate) mod token_cache;

use std::sync::{Arc, OnceLock};

use chrono::{DateTime, NaiveDate, SubsecRound, Utc};
use feedzone_services::intervals::Intervals;
use feedzone_store::{
    FolderStore, Gists, GitHub, GitHubStore, Issues, Prefixed, Repository, Seen, Store,
};

use crate::Failure;
use crate::settings::{ConfigSources, Member, StoreAddress};
pub use connections::Connections;
pub use connections::Notifier;

pub struct Job {
    /// The one instant of the run.
    pub(crate) now: DateTime<Utc>,
    pub(crate) sources: ConfigSources,
    pub(crate) connections: Connections,
    github: OnceLock<GitHub>,
    /// Of the repository that is the store.
    seen: Seen,
    /// In a club, whose job this is.
    pub(crate) member: Option<Member>,
    progress: Arc<dyn Fn(&str) + Send + Sync>,
}

impl Job {
    /// Reads the clock, unless `FEEDZONE_NOW` fixes the instant.
    pub fn new(sources: ConfigSources, connections: Connections) -> Result<Self, Failure> {
        let now = sources.now()?.trunc_subsecs(0);
        Ok(Self {
            now,
            sources,
            connections,
            github: OnceLock::new(),
            seen: Seen::default(),
            member: None,
            progress: Arc::new(|_| ()),
        })
    }

    /// `show` is told what the job is busy with, each time that changes.
    pub fn with_progress(self, show: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { progress: Arc::new(show), ..self }
    }

    pub(crate) fn for_member(&self, member: &Member) -> Self {
        let (show, name) = (self.progress.clone(), member.name.clone());
        Self {
            now: self.now,
            sources: member.sources(&self.sources),
            connections: self.connections.renewed(),
            github: OnceLock::new(),
            seen: Seen::default(),
            member: Some(member.clone()),
            progress: Arc::new(move |step| show(&format!("{name}: {step}"))),
        }
    }

    /// The same run, with each service's time begun anew.
    pub(crate) fn renewed(&self) -> Self {
        Self {
            now: self.now,
            sources: self.sources.clone(),
            connections: self.connections.renewed(),
            github: OnceLock::new(),
            seen: self.seen.clone(),
            member: self.member.clone(),
            progress: self.progress.clone(),
        }
    }

    pub fn config(&self) -> &ConfigSources {
        &self.sources
    }

    pub(crate) fn athlete_name(&self) -> Option<&str> {
        self.member.as_ref().map(|member| member.name.as_str())
    }

    pub fn intervals(&self) -> Result<Intervals, Failure> {
        let (key, base) = (self.sources.intervals_key()?, self.sources.intervals_base()?);
        Ok(Intervals::new(self.connections.intervals(), base, key, self.sources.athlete_id()?))
    }

    pub(crate) fn store(&self) -> Result<Box<dyn Store>, Failure> {
        let own = self.member.as_ref().map(Member::prefix);
        Ok(match (self.sources.store()?, own) {
            (StoreAddress::Folder(path), own) => {
                Box::new(FolderStore::new(own.iter().fold(path, |path, own| path.join(own))))
            }
            (StoreAddress::GitHub(repository), None) => {
                Box::new(GitHubStore::new(&self.github()?, repository, self.seen.clone()))
            }
            (StoreAddress::GitHub(repository), Some(own)) => {
                let whole = GitHubStore::new(&self.github()?, repository, self.seen.clone());
                Box::new(Prefixed::new(whole, &own))
            }
            (StoreAddress::Bucket { name, prefix }, own) => {
                self.sources.check_aws_endpoints()?;
                let prefix = format!("{prefix}/{}", own.unwrap_or_default());
                self.connections.buckets()?.open(&name, prefix.trim_matches('/'))
            }
        })
    }

    /// The store, if it is a repository.
    pub(crate) fn repository(&self) -> Result<Option<Repository>, Failure> {
        Ok(match self.sources.store()? {
            StoreAddress::GitHub(repository) => Some(repository),
            StoreAddress::Folder(_) | StoreAddress::Bucket { .. } => None,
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

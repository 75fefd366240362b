//! A store on the default branch of a GitHub repository. A change is one commit.
//!
//! It reads from the newest commit that it has seen, and so asks for nothing twice. A commit by
//! another shows once one of ours has met it, or after [`Store::catch_up`].

mod branch;
mod listing;
mod snapshot;
mod upload;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use futures_util::{StreamExt, TryStreamExt, stream};
use http::StatusCode;
use serde::Deserialize;
use tokio::sync::Mutex;

use super::{GitHub, GitHubError, Repository};
use crate::{Change, Committed, ContentId, Lock, Store, StoreError, View, path};
use branch::{Landing, NewCommit};
use snapshot::{Entry, Snapshot, above};

/// How often a commit is made anew because someone else's came first.
const ATTEMPTS: usize = 6;
/// Requests side by side.
const AT_ONCE: usize = 4;
/// The most bytes that are committed in one request. GitHub gives a GraphQL request ten seconds.
const LARGEST_AT_ONCE: usize = 4 * feedzone_http::MEGABYTE;

#[derive(Clone)]
pub struct GitHubStore {
    github: GitHub,
    repository: Repository,
    seen: Seen,
}

/// What the stores that share it have learnt of one repository.
#[derive(Clone, Default)]
pub struct Seen(Arc<Mutex<Snapshot>>);

/// GitHub's answer when it has made a blob, a tree or a commit.
#[derive(Deserialize)]
struct Named {
    sha: String,
}

impl GitHubStore {
    pub fn new(github: &GitHub, repository: Repository, seen: Seen) -> Self {
        Self { github: github.clone(), repository, seen }
    }

    fn route<'a>(&'a self, below: &[&'a str]) -> Vec<&'a str> {
        [&["repos", self.repository.owner(), self.repository.name()], below].concat()
    }

    async fn download(
        &self,
        path: &str,
        id: ContentId,
    ) -> Result<(String, ContentId, Vec<u8>), StoreError> {
        let raw = self.github.get_raw(&self.route(&["git", "blobs", &id.to_string()])).await;
        let raw = raw.map_err(|error| self.explain(error))?;
        if ContentId::of(&raw) != id {
            return Err(self.explain(GitHubError::unusable(format!("{path} arrived damaged"))));
        }
        Ok((path.to_owned(), id, raw.into()))
    }

    /// The ids of those of the change's files that exist.
    async fn ground_for(
        &self,
        snapshot: &mut Snapshot,
        change: &Change,
    ) -> Result<BTreeMap<String, ContentId>, StoreError> {
        let files = change.paths();
        let folders: Vec<&str> = files.iter().flat_map(|path| above(path)).collect();
        self.learn(snapshot, &[], &folders).await.map_err(|error| self.explain(error))?;
        let entry = |path| snapshot.entry(path).ok().flatten();
        // git would put a file in a folder's place, or the reverse, and lose what was there.
        let is_no_folder =
            |path: &&str| !matches!(snapshot.entry(path), Ok(None | Some(Entry::Folder(_))));
        if let Some(path) = folders.into_iter().find(is_no_folder) {
            return Err(StoreError::NotAFolder { path: path.into() });
        }
        let id = |path: &str, entry: &Entry| match entry {
            Entry::File(file) => Ok((path.to_owned(), file.id(path)?)),
            _ => Err(StoreError::NotAFile { path: path.to_owned() }),
        };
        files.into_iter().filter_map(|path| Some(id(path, entry(path)?))).collect()
    }

    fn explain(&self, error: GitHubError) -> StoreError {
        let repository = self.repository.clone();
        match error {
            GitHubError::NoToken => StoreError::TokenMissing,
            GitHubError::BadToken => StoreError::TokenRefused,
            GitHubError::Status { status, ref message } => match status {
                StatusCode::UNAUTHORIZED => StoreError::TokenRefused,
                StatusCode::FORBIDDEN if !message.contains("rate limit") => {
                    StoreError::Forbidden { repository, reason: message.clone() }
                }
                StatusCode::NOT_FOUND => StoreError::RepositoryNotFound(repository),
                _ if status.is_redirection() => StoreError::RepositoryMoved(repository),
                _ => StoreError::GitHub(error),
            },
            _ => StoreError::GitHub(error),
        }
    }

    /// The repository has just been read, so "not found" is GitHub's way to refuse the write.
    fn explain_write(&self, error: GitHubError) -> StoreError {
        match self.explain(error) {
            StoreError::RepositoryNotFound(repository) => {
                StoreError::Forbidden { repository, reason: "it may only read".to_owned() }
            }
            other => other,
        }
    }
}

#[async_trait]
impl Store for GitHubStore {
    fn location(&self) -> String {
        format!("github://{}", self.repository)
    }

    async fn read(&self, files: &[&str], folders: &[&str]) -> Result<View, StoreError> {
        path::check_look(files, folders)?;
        let snapshot = &mut *self.seen.0.lock().await;
        self.learn(snapshot, files, folders).await.map_err(|error| self.explain(error))?;
        let mut view = View { public: snapshot.public, ..View::default() };
        folders.iter().for_each(|path| list(&mut view, path, snapshot));
        let mut downloads = Vec::new();
        for path in files {
            match snapshot.entry(path).ok().flatten() {
                None => {}
                Some(Entry::File(file)) => match snapshot.contents(&file.id(path)?) {
                    Some(contents) => {
                        drop(view.files.insert((*path).to_owned(), contents.to_vec()))
                    }
                    None => downloads.push(self.download(path, file.id.clone())),
                },
                Some(_) => return Err(StoreError::NotAFile { path: (*path).to_owned() }),
            }
        }
        let downloaded: Vec<_> = stream::iter(downloads).buffered(AT_ONCE).try_collect().await?;
        for (path, id, contents) in downloaded {
            snapshot.keep(id, contents.as_slice());
            view.files.insert(path, contents);
        }
        Ok(view)
    }

    async fn read_ahead(&self, files: &[&str], folders: &[&str]) -> Result<(), StoreError> {
        let snapshot = &mut *self.seen.0.lock().await;
        let inside = |path: &&str| match snapshot.folders.get(*path) {
            Some(folder) => folder.keys().map(|name| format!("{path}/{name}")).collect(),
            None => vec![(*path).to_owned()],
        };
        let files: Vec<String> = files.iter().flat_map(inside).collect();
        let files: Vec<&str> = files.iter().map(String::as_str).collect();
        self.learn(snapshot, &files, folders).await.map_err(|error| self.explain(error))
    }

    async fn catch_up(&self) {
        self.seen.0.lock().await.is_current = false;
    }

    async fn commit(&self, change: &Change) -> Result<Committed, StoreError> {
        change.check()?;
        let snapshot = &mut *self.seen.0.lock().await;
        let mark = &format!("Change-Id: {:016x}", fastrand::u64(..));
        let (mut uploaded, mut setback) = (BTreeSet::new(), StoreError::Conflict);
        for _ in 0..ATTEMPTS {
            let writes = &change.pending(&self.ground_for(snapshot, change).await?)?;
            if writes.is_empty() {
                return Ok(Committed::NothingChanged);
            }
            snapshot.is_current = false;
            let Some(parent) = &snapshot.head.clone() else {
                setback = self.start_branch().await?.unwrap_or(setback);
                continue;
            };
            let commit = &NewCommit { parent, headline: &change.message, mark, writes };
            let bytes: usize = writes.iter().filter_map(|(_, it)| it.map(<[u8]>::len)).sum();
            let landing = if bytes <= LARGEST_AT_ONCE {
                self.commit_at_once(commit).await?
            } else {
                let made = self.upload(commit, &mut uploaded).await;
                self.advance_branch(commit, made.map_err(|error| self.explain_write(error))?)
                    .await?
            };
            match landing {
                Landing::At(head) => {
                    snapshot.advance(head, writes);
                    snapshot.is_current = true;
                    return Ok(Committed::Written);
                }
                Landing::Found => return Ok(Committed::Written),
                Landing::Setback(reason) => setback = reason,
            }
        }
        Err(setback)
    }

    async fn lock(&self, _patience: Duration) -> Result<Option<Lock>, StoreError> {
        Ok(Some(Lock::unguarded()))
    }
}

fn list(view: &mut View, path: &str, snapshot: &Snapshot) {
    if let Ok(Some(Entry::File(file))) = snapshot.entry(path) {
        return view.list(path.to_owned(), file.id(path).map(Some));
    }
    for (name, entry) in snapshot.folders.get(path).into_iter().flatten() {
        let Some(path) = path::listed(path, name) else { continue };
        match entry {
            Entry::File(file) => view.list(path.clone(), file.id(&path).map(Some)),
            Entry::Folder(_) => drop(view.folders.insert(path)),
            Entry::Other => {}
        }
    }
}

/// Cuts the items into runs that weigh no more than `limit`, unless one item alone does.
fn batches<T>(items: &[T], limit: usize, weight: impl Fn(&T) -> usize) -> Vec<&[T]> {
    let mut batches = Vec::new();
    let mut rest = items;
    while !rest.is_empty() {
        let mut total = 0;
        let fitting = rest.iter().take_while(|item| {
            total += weight(item);
            total <= limit
        });
        let (batch, later) = rest.split_at(fitting.count().max(1));
        batches.push(batch);
        rest = later;
    }
    batches
}

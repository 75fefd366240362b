//! A store on the default branch of a GitHub repository. A change is one commit.

mod branch;
mod listing;
mod upload;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_trait::async_trait;
use http::StatusCode;
use serde::Deserialize;

use super::{GitHub, GitHubError, Repository};
use crate::{Change, Committed, ContentId, FILE_LIMIT, Lock, Store, StoreError, View, path};
use listing::{Blob, Detail, Head, Object};

/// How often a commit is made anew because someone else's came first.
const ATTEMPTS: usize = 5;

#[derive(Clone)]
pub struct GitHubStore {
    github: GitHub,
    repository: Repository,
    /// The newest commit seen. While it is still the head, reading takes one request less.
    known_head: Arc<Mutex<Option<String>>>,
}

/// GitHub's answer when it has made a blob, a tree or a commit.
#[derive(Deserialize)]
struct Named {
    sha: String,
}

impl GitHubStore {
    pub fn new(github: &GitHub, repository: Repository) -> Self {
        Self { github: github.clone(), repository, known_head: Arc::default() }
    }

    fn route<'a>(&'a self, below: &[&'a str]) -> Vec<&'a str> {
        [&["repos", self.repository.owner(), self.repository.name()], below].concat()
    }

    /// GraphQL cuts long text, omits binary files and re-encodes the rest: only the id shows it.
    async fn contents(&self, path: &str, blob: Blob) -> Result<Vec<u8>, StoreError> {
        let id = blob.id(path)?;
        if let Some(text) = blob.text.filter(|text| ContentId::of(text.as_bytes()) == id) {
            return Ok(text.into_bytes());
        }
        let name = id.to_string();
        let raw = self.github.get_raw(&self.route(&["git", "blobs", &name])).await;
        let raw = raw.map_err(|error| self.explain(error))?;
        if ContentId::of(&raw) != id {
            return Err(self.explain(GitHubError::unusable(format!("{path} arrived damaged"))));
        }
        Ok(raw.into())
    }

    /// The head, and there the ids of those of the change's files that exist.
    async fn ground_for(
        &self,
        change: &Change,
    ) -> Result<(Option<Head>, BTreeMap<String, ContentId>), StoreError> {
        let files = change.paths();
        let above =
            files.iter().flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..at]));
        let paths: BTreeSet<&str> = above.chain(files.iter().copied()).collect();
        let wanted: Vec<_> = paths.iter().map(|path| (*path, Detail::Id)).collect();
        let listing = self.listing(&wanted).await.map_err(|error| self.explain(error))?;
        let mut ids = BTreeMap::new();
        for (path, object) in paths.into_iter().zip(listing.objects) {
            match (object, files.contains(path)) {
                (None, _) | (Some(Object::Tree { .. }), false) => {}
                (Some(Object::Blob(blob)), true) => {
                    ids.insert(path.to_owned(), blob.id(path)?);
                }
                // git would put a file in a folder's place, or the reverse, and lose what was there.
                (Some(_), true) => return Err(StoreError::NotAFile { path: path.to_owned() }),
                (Some(_), false) => return Err(StoreError::NotAFolder { path: path.into() }),
            }
        }
        Ok((listing.head, ids))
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
        let mut wanted: Vec<_> = files.iter().map(|path| (*path, Detail::Text)).collect();
        wanted.extend(folders.iter().map(|path| (*path, Detail::Entries)));
        let listing = self.listing(&wanted).await.map_err(|error| self.explain(error))?;
        let mut view = View { public: listing.public, ..View::default() };
        for ((path, detail), object) in wanted.into_iter().zip(listing.objects) {
            match (detail, object) {
                (_, None) => {}
                (Detail::Text, Some(Object::Blob(blob))) => {
                    view.files.insert(path.to_owned(), self.contents(path, blob).await?);
                }
                (Detail::Text, _) => return Err(StoreError::NotAFile { path: path.to_owned() }),
                (_, Some(object)) => list(&mut view, path, object),
            }
        }
        Ok(view)
    }

    async fn commit(&self, change: &Change) -> Result<Committed, StoreError> {
        change.check()?;
        let mut uploaded = BTreeSet::new();
        let mut setback = StoreError::Conflict;
        for _ in 0..ATTEMPTS {
            let (head, ids) = self.ground_for(change).await?;
            let writes = change.pending(&ids)?;
            if writes.is_empty() {
                return Ok(Committed::NothingChanged);
            }
            let Some(head) = head else {
                setback = self.start_branch().await?.unwrap_or(setback);
                continue;
            };
            let commit = self.upload(&head, &change.message, &writes, &mut uploaded).await;
            let commit = commit.map_err(|error| self.explain_write(error))?;
            match self.advance_branch(&head, &commit).await? {
                None => return Ok(Committed::Written),
                Some(reason) => setback = reason,
            }
        }
        Err(setback)
    }

    async fn lock(&self, _patience: Duration) -> Result<Option<Lock>, StoreError> {
        Ok(Some(Lock::unguarded()))
    }
}

fn list(view: &mut View, path: &str, object: Object) {
    match object {
        Object::Blob(blob) => view.list(path.to_owned(), blob.id(path).map(Some)),
        Object::Tree { entries } => {
            for entry in entries {
                let Some(path) = path::listed(path, &entry.name) else { continue };
                match entry.kind.as_str() {
                    "blob" if entry.size <= FILE_LIMIT => drop(view.listed.insert(path, entry.oid)),
                    "blob" => drop(view.too_large.insert(path)),
                    "tree" => drop(view.folders.insert(path)),
                    _ => {}
                }
            }
        }
        Object::Other => {}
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

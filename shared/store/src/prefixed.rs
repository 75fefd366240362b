//! A folder of another store, as a store of its own.

use std::collections::BTreeMap;
use std::time::Duration;

use async_trait::async_trait;

use crate::{Change, Committed, Lock, Store, StoreError, View, path};

/// No path given to it can reach outside its folder.
pub struct Prefixed<S> {
    store: S,
    folder: String,
}

impl<S> Prefixed<S> {
    pub fn new(store: S, folder: &str) -> Self {
        Self { store, folder: folder.to_owned() }
    }

    fn outer(&self, path: &str) -> String {
        format!("{}/{path}", self.folder).trim_end_matches('/').to_owned()
    }

    fn all_outer(&self, paths: &[&str]) -> Vec<String> {
        paths.iter().map(|path| self.outer(path)).collect()
    }

    fn inner<T>(&self, by_path: BTreeMap<String, T>) -> impl Iterator<Item = (String, T)> {
        let start = format!("{}/", self.folder);
        by_path
            .into_iter()
            .filter_map(move |(path, value)| Some((path.strip_prefix(&start)?.to_owned(), value)))
    }
}

fn borrowed(paths: &[String]) -> Vec<&str> {
    paths.iter().map(String::as_str).collect()
}

#[async_trait]
impl<S: Store> Store for Prefixed<S> {
    fn location(&self) -> String {
        format!("{}/{}", self.store.location(), self.folder)
    }

    async fn read(&self, files: &[&str], folders: &[&str]) -> Result<View, StoreError> {
        path::check_look(files, folders)?;
        let (outer_files, outer_folders) = (self.all_outer(files), self.all_outer(folders));
        let view = self.store.read(&borrowed(&outer_files), &borrowed(&outer_folders)).await?;
        let is_listed = |name: &str| {
            name.contains('/') || folders.contains(&name) || path::listed("", name).is_some()
        };
        let listed = self.inner(view.listed).filter(|(name, _)| is_listed(name)).collect();
        let [too_large, folders] = [view.too_large, view.folders].map(|paths| {
            let names = self.inner(paths.into_iter().map(|path| (path, ())).collect());
            names.map(|(name, ())| name).filter(|name| is_listed(name)).collect()
        });
        let files = self.inner(view.files).collect();
        Ok(View { public: view.public, files, listed, too_large, folders })
    }

    async fn read_ahead(&self, files: &[&str], folders: &[&str]) -> Result<(), StoreError> {
        let (files, folders) = (self.all_outer(files), self.all_outer(folders));
        self.store.read_ahead(&borrowed(&files), &borrowed(&folders)).await
    }

    async fn catch_up(&self) {
        self.store.catch_up().await;
    }

    async fn commit(&self, change: &Change) -> Result<Committed, StoreError> {
        change.check()?;
        let outer = Change {
            message: format!("{} in {}", change.message, self.folder),
            expect: change.expect.iter().map(|(path, id)| (self.outer(path), id.clone())).collect(),
            writes: change
                .writes
                .iter()
                .map(|(path, bytes)| (self.outer(path), bytes.clone()))
                .collect(),
            ids: change.ids.iter().map(|(path, id)| (self.outer(path), id.clone())).collect(),
        };
        self.store.commit(&outer).await
    }

    async fn lock(&self, timeout: Duration) -> Result<Option<Lock>, StoreError> {
        self.store.lock(timeout).await
    }
}

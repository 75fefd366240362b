//! A bucket as the store: content-addressed objects behind one conditional manifest, then whole
//! copies at the plain keys for people and other programs.
//!
//! Promise: the manifest never names an object that is missing.

mod bucket;
mod listing;
mod manifest;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use async_trait::async_trait;
use feedzone_store::{Change, Committed, ContentId, Lock, Store, StoreError, View, path};
use futures_util::stream::{self, StreamExt, TryStreamExt};

use crate::Aws;
use bucket::{Bucket, Condition};
use listing::{BucketListing, Holds, folder_of, has_plain_key};
use manifest::{Entry, Manifest, OBJECTS, object_path};

/// Each attempt follows a commit by another run.
const ATTEMPTS: usize = 12;
const AT_ONCE: usize = 12;

pub(crate) struct S3Store(Bucket);

async fn side_by_side<T>(
    work: impl Iterator<Item = impl Future<Output = Result<T, StoreError>>>,
) -> Result<Vec<T>, StoreError> {
    stream::iter(work.collect::<Vec<_>>()).buffered(AT_ONCE).try_collect().await
}

impl S3Store {
    pub(crate) fn new(aws: Aws, bucket: &str, prefix: &str) -> Self {
        Self(Bucket::new(aws, bucket, prefix))
    }

    /// `None` if a later commit has swept the object away.
    async fn contents(
        &self,
        listing: &BucketListing,
        path: &str,
    ) -> Result<Option<Vec<u8>>, StoreError> {
        if let Some(Holds::Upload(bytes)) = listing.plain.get(path).map(|plain| &plain.holds) {
            return Ok(Some(bytes.clone()));
        }
        let Some(entry) = listing.manifest.files.get(path) else { return Ok(None) };
        Ok(self
            .0
            .get(&entry.path())
            .await?
            .map(|object| object.bytes)
            .filter(|bytes| ContentId::of(bytes) == entry.id))
    }

    /// Uploads the objects, and gives the manifest that names them.
    async fn upload(
        &self,
        mut manifest: Manifest,
        writes: &[(&str, Option<&[u8]>)],
    ) -> Result<Manifest, StoreError> {
        let generation = manifest.generation + 1;
        let upload = async |bytes: Option<&[u8]>| {
            let Some(bytes) = bytes else { return Ok(None) };
            let id = ContentId::of(bytes);
            let etag = self.0.put(&object_path(&id, generation), bytes, Condition::Any).await?;
            Ok(Some(Entry { id, generation, etag: etag.ok_or(StoreError::Conflict)? }))
        };
        let entries = side_by_side(writes.iter().map(|(_, bytes)| upload(*bytes))).await?;
        for ((path, _), entry) in writes.iter().zip(entries) {
            match entry {
                Some(entry) => manifest.files.insert((*path).to_owned(), entry),
                None => manifest.files.remove(*path),
            };
        }
        Ok(manifest)
    }

    /// Replaces or deletes a plain copy, unless someone has changed it since the listing.
    async fn copy(
        &self,
        listing: &BucketListing,
        path: &str,
        bytes: Option<&[u8]>,
    ) -> Result<(), StoreError> {
        let seen = listing.plain.get(path).map(|plain| plain.etag.as_str());
        match bytes {
            Some(bytes) => self.0.put(path, bytes, Condition::Unchanged(seen)).await.map(drop),
            None if seen.is_some() => self.0.delete(path).await,
            None => Ok(()),
        }
    }

    /// What follows a commit. The commit stands whatever happens here.
    async fn tidy(
        &self,
        listing: &BucketListing,
        manifest: &Manifest,
        writes: &[(&str, Option<&[u8]>)],
    ) -> Result<(), StoreError> {
        let copies = writes.iter().filter(|(path, _)| has_plain_key(path));
        side_by_side(copies.map(|(path, bytes)| self.copy(listing, path, *bytes))).await?;
        let objects = self.0.list(OBJECTS).await?.files;
        side_by_side(
            objects
                .keys()
                .filter(|path| manifest.has_dropped(path))
                .map(|path| self.0.delete(path)),
        )
        .await
        .map(drop)
    }

    /// Writes the plain copies that an interrupted run left undone.
    async fn mend_copies(&self) -> Result<(), StoreError> {
        let manifest = Manifest::read(&self.0).await?;
        let folders = manifest.files.keys().map(|path| folder_of(path)).chain([""]).collect();
        let listing = &BucketListing::of(&self.0, folders, |path| {
            manifest.files.contains_key(path) || path::listed("", path).is_some()
        })
        .await?;
        let is_wrong = |path: &&String| {
            has_plain_key(path)
                && listing
                    .plain
                    .get(*path)
                    .is_none_or(|plain| matches!(plain.holds, Holds::OldCopy))
        };
        let mend = async |path: &String| match self.contents(listing, path).await? {
            None if listing.manifest.files.contains_key(path) => Ok(()),
            bytes => self.copy(listing, path, bytes.as_deref()).await,
        };
        side_by_side(
            listing.paths().filter(is_wrong).collect::<BTreeSet<_>>().into_iter().map(mend),
        )
        .await
        .map(drop)
    }
}

#[async_trait]
impl Store for S3Store {
    fn location(&self) -> String {
        format!("s3://{}/{}", self.0.name, self.0.prefix).trim_end_matches('/').to_owned()
    }

    async fn read(&self, files: &[&str], folders: &[&str]) -> Result<View, StoreError> {
        path::check_look(files, folders)?;
        let is_listed = |path: &str| {
            let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
            folders.contains(&path)
                || (folders.contains(&folder) && path::listed(folder, name).is_some())
        };
        let around: BTreeSet<&str> = files
            .iter()
            .chain(folders)
            .map(|path| folder_of(path))
            .chain(folders.iter().copied())
            .collect();
        let mut last_generation = None;
        for _ in 0..ATTEMPTS {
            let listing = BucketListing::of(&self.0, around.clone(), |path| {
                files.contains(&path) || is_listed(path)
            })
            .await?;
            let mut present = Vec::new();
            for path in files {
                listing.check_is_file(path)?;
                present.extend(listing.id(path)?.map(|_| *path));
            }
            let contents =
                side_by_side(present.iter().map(|path| self.contents(&listing, path))).await?;
            match contents.iter().position(Option::is_none) {
                None => {}
                Some(at) if last_generation == Some(listing.manifest.generation) => {
                    return Err(missing(present[at]));
                }
                Some(_) => {
                    last_generation = Some(listing.manifest.generation);
                    continue;
                }
            }
            let files = present
                .into_iter()
                .map(str::to_owned)
                .zip(contents.into_iter().flatten())
                .collect();
            let inside = listing.folders.iter().filter(|path| !folders.contains(&path.as_str()));
            let mut view = View { files, folders: inside.cloned().collect(), ..View::default() };
            for path in listing.paths().filter(|path| is_listed(path)) {
                view.list(path.clone(), listing.id(path));
            }
            return Ok(view);
        }
        Err(StoreError::Conflict)
    }

    async fn commit(&self, change: &Change) -> Result<Committed, StoreError> {
        change.check()?;
        let (paths, token) = (change.paths(), fastrand::u64(..));
        for _ in 0..ATTEMPTS {
            let listing = BucketListing::of(
                &self.0,
                paths.iter().map(|path| folder_of(path)).collect(),
                |path| paths.contains(path),
            )
            .await?;
            let mut current = BTreeMap::new();
            for path in &paths {
                listing.check_is_file(path)?;
                listing.check_parents_are_folders(path)?;
                current.extend(listing.id(path)?.map(|id| ((*path).to_owned(), id)));
            }
            let writes = change.pending(&current)?;
            if writes.is_empty() {
                return Ok(Committed::NothingChanged);
            }
            let mut manifest = self.upload(listing.manifest.clone(), &writes).await?;
            let replaced = manifest.replace(&self.0, token).await;
            // After a lost reply the SDK asks again, and is refused because of its own write.
            if matches!(replaced, Ok(true)) || Manifest::read(&self.0).await?.has_commit(token) {
                if let Err(error) = self.tidy(&listing, &manifest, &writes).await {
                    tracing::warn!(
                        "The files are stored, but their plain copies wait for the next run: {error}"
                    );
                }
                return Ok(Committed::Written);
            }
            replaced?;
        }
        Err(StoreError::Conflict)
    }

    /// Every run that may write starts here, so this is where an interrupted one is made good.
    async fn lock(&self, _: Duration) -> Result<Option<Lock>, StoreError> {
        self.mend_copies().await?;
        Ok(Some(Lock::unguarded()))
    }
}

fn missing(path: &str) -> StoreError {
    StoreError::Remote {
        cause: format!("the contents of {path} are missing from {OBJECTS} in the bucket"),
        remedy: "Restore the deleted objects from the bucket's earlier versions, and let no lifecycle rule expire current ones",
        is_setting: false,
    }
}

#[cfg(test)]
mod tests;

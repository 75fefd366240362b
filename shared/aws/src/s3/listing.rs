//! What the store holds: the manifest's files, under whatever the athlete has uploaded.

use std::collections::{BTreeMap, BTreeSet};

use feedzone_store::{ContentId, StoreError};
use futures_util::future::try_join_all;

use super::bucket::{Bucket, Listed};
use super::manifest::Manifest;
use super::side_by_side;

pub(super) struct BucketListing {
    pub(super) manifest: Manifest,
    /// The objects at the plain keys of the listed paths.
    pub(super) plain: BTreeMap<String, Plain>,
    /// The listed paths that have plain keys below them.
    pub(super) folders: Vec<String>,
}

pub(super) struct Plain {
    pub(super) etag: String,
    pub(super) holds: Holds,
}

pub(super) enum Holds {
    /// What the manifest says.
    Copy,
    /// What an earlier manifest said.
    OldCopy,
    /// The athlete's own upload, which stands until a commit replaces it.
    Upload(Vec<u8>),
    TooMuch,
}

/// State has no plain copy.
pub(super) fn has_plain_key(path: &str) -> bool {
    !format!("/{path}/").contains("/.feedzone/")
}

pub(super) fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

impl BucketListing {
    /// Looks at the `wanted` paths in these folders.
    pub(super) async fn of(
        bucket: &Bucket,
        folders: BTreeSet<&str>,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Self, StoreError> {
        let lists = try_join_all(
            folders
                .into_iter()
                .filter(|folder| has_plain_key(folder))
                .map(|folder| bucket.list(folder)),
        );
        // The copies first: one that is newer than the manifest would be taken for an old one.
        let (mut listed, mut folders) = (Vec::new(), Vec::new());
        for listing in lists.await? {
            listed.extend(listing.files.into_iter().filter(|(path, _)| wanted(path)));
            folders.extend(listing.folders.into_iter().filter(|path| wanted(path)));
        }
        let manifest = Manifest::read(bucket).await?;
        let plain = side_by_side(
            listed.into_iter().map(|(path, listed)| classify(bucket, &manifest, path, listed)),
        )
        .await?;
        Ok(Self { plain: plain.into_iter().flatten().collect(), manifest, folders })
    }

    /// `None` if there is no such file.
    pub(super) fn id(&self, path: &str) -> Result<Option<ContentId>, StoreError> {
        match self.plain.get(path).map(|plain| &plain.holds) {
            Some(Holds::Upload(bytes)) => Ok(Some(ContentId::of(bytes))),
            Some(Holds::TooMuch) => Err(StoreError::too_large(path)),
            _ => Ok(self.manifest.files.get(path).map(|entry| entry.id.clone())),
        }
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &String> {
        self.manifest.files.keys().chain(self.plain.keys())
    }

    /// A bucket would let a file and a folder share a name, but a download of it could not.
    pub(super) fn check_is_file(&self, path: &str) -> Result<(), StoreError> {
        let is_inside = |inner: &str, outer: &str| {
            inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('/'))
        };
        let is_folder = self.manifest.files.keys().any(|other| is_inside(other, path));
        if is_folder { Err(StoreError::NotAFile { path: path.to_owned() }) } else { Ok(()) }
    }

    pub(super) fn check_parents_are_folders(&self, path: &str) -> Result<(), StoreError> {
        let mut parents = path.match_indices('/').map(|(at, _)| &path[..at]);
        parents
            .find(|parent| self.manifest.files.contains_key(*parent))
            .map_or(Ok(()), |file| Err(StoreError::NotAFolder { path: file.into() }))
    }
}

/// `None` if it has gone since it was listed.
async fn classify(
    bucket: &Bucket,
    manifest: &Manifest,
    path: String,
    listed: Listed,
) -> Result<Option<(String, Plain)>, StoreError> {
    let entry = manifest.files.get(&path);
    let holds = if entry.is_some_and(|entry| entry.etag == listed.etag) {
        Holds::Copy
    } else if listed.is_too_large {
        Holds::TooMuch
    } else {
        match bucket.get(&path).await? {
            None => return Ok(None),
            Some(object) if entry.is_some_and(|entry| entry.id == ContentId::of(&object.bytes)) => {
                Holds::Copy
            }
            Some(object) if object.is_ours => Holds::OldCopy,
            Some(object) => Holds::Upload(object.bytes),
        }
    };
    Ok(Some((path, Plain { etag: listed.etag, holds })))
}

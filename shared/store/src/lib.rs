//! Where the files live. The store is feedzone's only memory.
//!
//! Paths are relative, with `/` between their parts.

mod change;
mod content_id;
mod error;
mod folder;
mod github;
mod github_error;
pub mod path;
mod prefixed;
mod repository;
#[cfg(any(test, feature = "suite"))]
pub mod suite;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use async_trait::async_trait;

pub use content_id::ContentId;
pub use error::StoreError;
pub use folder::{FolderStore, Lock};
pub use github::{
    Comment, Gist, Gists, GitHub, GitHubStore, Issue, Issues, Mirrored, RepositoryFacts, Seen,
};
pub use github_error::GitHubError;
pub use prefixed::Prefixed;
pub use repository::{BadRepository, Repository};

/// No store reads or writes a file of more bytes than this.
pub const FILE_LIMIT: usize = 32 * feedzone_http::MEGABYTE;

/// The contents of the files that exist, by path.
pub type Files = BTreeMap<String, Vec<u8>>;

#[async_trait]
pub trait Store: Send + Sync {
    /// How to name the store to its owner: a path, or `github://OWNER/REPO`.
    fn location(&self) -> String;

    /// Reads some files and lists some folders (`""` is the root), in as few requests as it can.
    ///
    /// An entry of `folders` that names a file lists that file alone, which is the cheapest way
    /// to learn its id. The root may be full of the athlete's own files, so its listing has only
    /// the kinds that feedzone publishes (`.json`, `.txt`, `.md`, `.toml`, `.ics`). A file above
    /// [`FILE_LIMIT`] is never listed; to read, expect or replace it gives `TooLarge`.
    async fn read(&self, files: &[&str], folders: &[&str]) -> Result<View, StoreError>;

    /// Tells a store that keeps what it has read which paths are about to be read, so that it can
    /// ask for them together. A folder among the `files` that it has listed stands for those in it.
    async fn read_ahead(&self, _files: &[&str], _folders: &[&str]) -> Result<(), StoreError> {
        Ok(())
    }

    /// Makes the next read show what others have committed meanwhile. Whoever waits for them calls it.
    async fn catch_up(&self) {}

    /// Makes the change if everything that it expects still holds, else gives `Conflict`.
    /// A file that already has the wanted contents is not written; if none is left, nothing is.
    async fn commit(&self, change: &Change) -> Result<Committed, StoreError>;

    /// Keeps other runs on this machine out until the guard is dropped. `None` if one is at work
    /// and has not finished within `timeout`. A remote store relies on `commit` alone.
    async fn lock(&self, timeout: std::time::Duration) -> Result<Option<Lock>, StoreError>;
}

/// Opens S3 buckets. The programs supply it, so that no library here links the AWS SDK.
pub trait Buckets: Send + Sync {
    /// `prefix` has no `/` at either end, and may be empty.
    fn open(&self, bucket: &str, prefix: &str) -> Box<dyn Store>;
}

/// What a store holds at one moment.
#[derive(Clone, Debug, Default)]
pub struct View {
    /// Anyone can read the store.
    pub public: bool,
    pub files: Files,
    /// The files directly inside the listed folders, by path.
    pub listed: BTreeMap<String, ContentId>,
    /// Those that would be listed, but are above [`FILE_LIMIT`].
    pub too_large: BTreeSet<String>,
    /// The folders that would be listed if they were files.
    pub folders: BTreeSet<String>,
}

impl View {
    /// What cannot be read may be the athlete's own. If not, `commit` will name it.
    pub fn list(&mut self, path: String, id: Result<Option<ContentId>, StoreError>) {
        match id {
            Ok(id) => self.listed.extend(id.map(|id| (path, id))),
            Err(StoreError::TooLarge { .. }) => drop(self.too_large.insert(path)),
            Err(StoreError::NotAFile { .. }) => drop(self.folders.insert(path)),
            Err(_) => {}
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Change {
    pub message: String,
    /// What these paths must hold for the change to be made; `None` means no file.
    pub expect: BTreeMap<String, Option<ContentId>>,
    /// New contents, or `None` to delete. Where a store cannot write all at once, it writes in
    /// this order: put last what points to the rest.
    pub writes: Vec<(String, Option<Vec<u8>>)>,
    /// The ids of those new contents that the caller has worked out anyway, by path.
    pub ids: BTreeMap<String, ContentId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Committed {
    Written,
    NothingChanged,
}

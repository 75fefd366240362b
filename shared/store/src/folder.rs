//! A store in a folder of this machine.
//!
//! A reader, feedzone or not, sees each file whole. `look` also sees them all of one commit,
//! unless a run was killed between two renames.

#[cfg(unix)]
mod label;
mod lock;
mod read;
mod write;

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use async_trait::async_trait;

use crate::{Change, Committed, Store, StoreError, View, path};
pub use lock::Lock;
use lock::{Access, FileLock};

/// Holds the locks, and the files that are still being written.
const WORK: &str = ".feedzone/work";
/// A commit takes milliseconds, so one that lasts this long belongs to a suspended process.
const COMMIT_PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone, Debug)]
pub struct FolderStore {
    root: PathBuf,
}

impl FolderStore {
    /// The folder is created by the first write or lock.
    pub fn new(root: PathBuf) -> Self {
        Self { root }
    }

    async fn lock_files(&self, access: Access) -> Result<FileLock, StoreError> {
        let path = self.root.join(WORK).join("commit.lock");
        let lock = FileLock::take(&path, access, COMMIT_PATIENCE).await?;
        lock.ok_or_else(|| StoreError::Busy { path: self.root.clone() })
    }
}

#[async_trait]
impl Store for FolderStore {
    fn location(&self) -> String {
        self.root.display().to_string()
    }

    async fn read(&self, files: &[&str], folders: &[&str]) -> Result<View, StoreError> {
        path::check_look(files, folders)?;
        refuse_file_at(&self.root)?;
        let _lock = self.lock_files(Access::Read).await?;
        read::view(&self.root, files, folders)
    }

    async fn commit(&self, change: &Change) -> Result<Committed, StoreError> {
        change.check()?;
        let pending = || change.pending(&read::ids_for(&self.root, change)?);
        if !self.root.exists() && pending()?.is_empty() {
            return Ok(Committed::NothingChanged);
        }
        let work = self.root.join(WORK);
        create_folder(&work)?;
        let _lock = self.lock_files(Access::Write).await?;
        write::remove_leftovers(&work);
        let writes = pending()?;
        if writes.is_empty() {
            return Ok(Committed::NothingChanged);
        }
        write::all(&self.root, &work, change, &writes)?;
        Ok(Committed::Written)
    }

    async fn lock(&self, timeout: Duration) -> Result<Option<Lock>, StoreError> {
        let work = self.root.join(WORK);
        create_folder(&work)?;
        Ok(FileLock::take(&work.join("turn.lock"), Access::Write, timeout)
            .await?
            .map(Lock::holding))
    }
}

fn create_folder(folder: &Path) -> Result<(), StoreError> {
    folder.ancestors().try_for_each(refuse_file_at)?;
    std::fs::create_dir_all(folder).map_err(failed_to("create", folder))
}

fn refuse_file_at(folder: &Path) -> Result<(), StoreError> {
    if folder.is_file() { Err(StoreError::NotAFolder { path: folder.to_owned() }) } else { Ok(()) }
}

fn failed_to(action: &'static str, path: &Path) -> impl Fn(io::Error) -> StoreError {
    move |cause| StoreError::Disk { action, path: path.to_owned(), cause }
}

/// Tells "there is nothing at this path" from a failure.
fn if_present<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    use io::ErrorKind::{NotADirectory, NotFound};
    match outcome {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(None),
        other => other.map(Some),
    }
}

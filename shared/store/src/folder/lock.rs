//! Locks of the operating system, which end with their process, so a dead run blocks nobody.

use std::fs::{File, TryLockError};
use std::io::ErrorKind;
use std::path::Path;
use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::{failed_to, if_present};
use crate::StoreError;

const PAUSE: Duration = Duration::from_millis(20);

/// Keeps other runs on this machine out until it is dropped.
#[derive(Debug)]
#[must_use = "the turn ends when this is dropped"]
pub struct Lock {
    lock: FileLock,
}

impl Lock {
    /// The lock of a store that relies on conditional commits alone.
    pub fn unguarded() -> Self {
        Self::holding(FileLock(None))
    }

    /// Whether it proves that no other run is at work on the store.
    pub fn is_exclusive(&self) -> bool {
        self.lock.0.is_some()
    }

    pub(super) fn holding(lock: FileLock) -> Self {
        Self { lock }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Access {
    /// Shared with other readers. Creates nothing.
    Read,
    Write,
}

#[derive(Debug)]
pub(super) struct FileLock(Option<File>);

impl FileLock {
    /// `None` if someone else still holds it after `timeout`.
    pub(super) async fn take(
        path: &Path,
        access: Access,
        timeout: Duration,
    ) -> Result<Option<Self>, StoreError> {
        let opened = match access {
            Access::Read => if_present(File::open(path)),
            Access::Write => {
                File::options().write(true).create(true).truncate(false).open(path).map(Some)
            }
        };
        let Some(file) = opened.map_err(failed_to("open", path))? else {
            return Ok(Some(Self(None)));
        };
        let started = Instant::now();
        loop {
            let attempt = match access {
                Access::Read => file.try_lock_shared(),
                Access::Write => file.try_lock(),
            };
            match attempt {
                Ok(()) => return Ok(Some(Self(Some(file)))),
                Err(TryLockError::WouldBlock) if started.elapsed() >= timeout => return Ok(None),
                Err(TryLockError::WouldBlock) => sleep(PAUSE).await,
                Err(TryLockError::Error(error)) if error.kind() == ErrorKind::Unsupported => {
                    tracing::warn!("this disk has no locks: do not start two runs at once on it");
                    return Ok(Some(Self(None)));
                }
                Err(TryLockError::Error(error)) => return Err(failed_to("lock", path)(error)),
            }
        }
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        // Closing alone would leave it held while a child process that is starting has a copy.
        if let Some(file) = &self.0 {
            let _ = file.unlock();
        }
    }
}

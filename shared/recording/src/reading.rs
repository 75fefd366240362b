//! The reading of one path: its limits, and the checks that each activity passes.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use chrono::{DateTime, Datelike, TimeDelta, Utc};

use crate::fault::{ACTIVITY_LIMIT, ARCHIVE_LIMIT, FIRST_YEAR, Fault, UPLOAD_UNPACKED_LIMIT};
use crate::harvest::Harvest;
use crate::record::Imported;
use crate::seen::Seen;

/// Longer than the store keeps them. Ten years of traces would be most of an import's memory.
const TRACES_HELD: TimeDelta = TimeDelta::days(120);

/// What the threads that read one path share.
pub(crate) struct Reading<'a> {
    pub(crate) seen: &'a Seen,
    pub(crate) now: DateTime<Utc>,
    pub(crate) sport: Option<&'a str>,
    pub(crate) progress: &'a (dyn Fn(usize, usize) + Sync),
    /// Held while a large recording is in memory.
    pub(crate) large: Mutex<()>,
    pub(crate) is_upload: bool,
    pub(crate) unpacked: AtomicU64,
    pub(crate) activities: AtomicUsize,
}

impl Reading<'_> {
    pub(crate) fn take(&self, found: &mut Harvest, name: &str, read: Result<Vec<Imported>, Fault>) {
        match read.and_then(|read| self.dated(read)) {
            Ok(mut read) => {
                let is_old = |it: &&mut Imported| it.start < self.now - TRACES_HELD;
                for old in read.iter_mut().filter(is_old).filter_map(|it| it.recording.as_mut()) {
                    old.trace = None;
                }
                self.activities.fetch_add(read.len(), Relaxed);
                found.activities.extend(read);
            }
            Err(fault) => found.fault(name.to_owned(), fault),
        }
    }

    pub(crate) fn dated(&self, found: Vec<Imported>) -> Result<Vec<Imported>, Fault> {
        let is_wrong = |it: &&Imported| {
            it.start > self.now + TimeDelta::days(1)
                || (it.recording.is_some() && it.start.year() < FIRST_YEAR)
        };
        match found.iter().find(is_wrong) {
            Some(wrong) => Err(Fault::WrongClock(wrong.start.date_naive())),
            None => Ok(found),
        }
    }

    pub(crate) fn count_unpacked(&self, bytes: u64) {
        self.unpacked.fetch_add(bytes.min(ARCHIVE_LIMIT + 1), Relaxed);
    }

    pub(crate) fn check_size(&self, bytes: u128) -> Result<(), Fault> {
        if self.is_upload && bytes > UPLOAD_UNPACKED_LIMIT.into() {
            return Err(Fault::UploadTooLarge);
        }
        if bytes > ARCHIVE_LIMIT.into() { Err(Fault::ArchiveTooLarge) } else { Ok(()) }
    }

    /// Whether what was read so far, with this many more activities, is within the limits.
    pub(crate) fn check(&self, more: usize) -> Result<(), Fault> {
        if self.activities.load(Relaxed) + more > ACTIVITY_LIMIT {
            return Err(Fault::TooManyActivities);
        }
        self.check_size(self.unpacked.load(Relaxed).into())
    }
}

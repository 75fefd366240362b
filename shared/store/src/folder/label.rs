//! A file's id, kept in an extended attribute so that a listing need not read the file.
//!
//! A label holds only while the file keeps the size and the time that it names. That time is set to the
//! nanosecond, so no later write has it. Where a disk keeps no attributes, or no such times, files are read.

use std::fs::{self, File};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

use xattr::FileExt;

use crate::ContentId;

const ATTRIBUTE: &str = "user.feedzone";

/// For a file that has just been given so many bytes.
pub(super) fn attach(file: &File, id: &ContentId, bytes: usize) {
    let now = SystemTime::now();
    if let (Ok(()), Some(stamp)) = (file.set_modified(now), stamp(now, bytes as u64)) {
        let _ = file.set_xattr(ATTRIBUTE, format!("{id}{stamp}").as_bytes());
    }
}

/// `None` unless the file has a label, and is as it was then.
pub(super) fn id_of(place: &Path) -> Option<ContentId> {
    let label = String::from_utf8(xattr::get_deref(place, ATTRIBUTE).ok()??).ok()?;
    let metadata = fs::metadata(place).ok()?;
    label.strip_suffix(&stamp(metadata.modified().ok()?, metadata.len())?)?.parse().ok()
}

/// In hexadecimal, since a short attribute fits beside the file's other metadata.
fn stamp(modified: SystemTime, bytes: u64) -> Option<String> {
    Some(format!("{:x}{bytes:x}", modified.duration_since(UNIX_EPOCH).ok()?.as_nanos()))
}

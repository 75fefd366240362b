//! Which paths a store accepts, and which it lists.

use crate::StoreError;

const PUBLISHED_KINDS: [&str; 5] = ["json", "txt", "md", "toml", "ics"];

/// Accepts what names a place inside the store.
pub(crate) fn check(path: &str) -> Result<(), StoreError> {
    // Exports name their files by the time, as `2026-01-05T07:00:00.fit`. Only Windows reads a colon
    // there as something else, but a drive letter is refused everywhere.
    let has_bad_colon =
        if cfg!(windows) { path.contains(':') } else { path.get(1..2) == Some(":") };
    let is_plain = |part: &str| {
        // Windows drops the dots and spaces that end a name.
        !part.is_empty()
            && !part.ends_with(['.', ' '])
            && !part.eq_ignore_ascii_case(".git")
            && !part.contains(|letter: char| letter.is_control() || letter == '\\')
    };
    if !has_bad_colon && path.split('/').all(is_plain) {
        Ok(())
    } else {
        Err(StoreError::BadPath { path: path.to_owned() })
    }
}

pub fn check_look(files: &[&str], folders: &[&str]) -> Result<(), StoreError> {
    let below_root = folders.iter().filter(|folder| !folder.is_empty());
    files.iter().chain(below_root).try_for_each(|path| check(path))
}

/// The path under which a folder's file is listed, if it is.
pub fn listed(folder: &str, name: &str) -> Option<String> {
    let path = if folder.is_empty() {
        name.rsplit_once('.').filter(|(_, kind)| PUBLISHED_KINDS.contains(kind))?;
        name.to_owned()
    } else {
        format!("{folder}/{name}")
    };
    check(&path).is_ok().then_some(path)
}

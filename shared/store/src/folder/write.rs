//! Writes every file aside before it renames any, so a full disk changes nothing.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};

use super::{create_folder, failed_to, if_present};
use crate::change::Write;
use crate::{Change, ContentId, StoreError};

const STAGED: &str = ".staged-";
/// Files wait together for their flush, and some systems let a program open only 256.
const MOST_OPEN: usize = 32;

/// A file's place, and where its new contents wait. Without those it is deleted.
type Step = (PathBuf, Option<PathBuf>);

/// The caller holds the commit lock.
pub(super) fn all(
    root: &Path,
    work: &Path,
    change: &Change,
    writes: &[Write<'_>],
) -> Result<(), StoreError> {
    let outcome = stage_all(root, work, change, writes).and_then(|steps| put_in_place(&steps));
    if outcome.is_err() {
        remove_leftovers(work);
    }
    outcome
}

/// Under the commit lock, any staged file is from a commit that will never finish.
pub(super) fn remove_leftovers(work: &Path) {
    for entry in fs::read_dir(work).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(STAGED) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn stage_all(
    root: &Path,
    work: &Path,
    change: &Change,
    writes: &[Write<'_>],
) -> Result<Vec<Step>, StoreError> {
    let (mut steps, mut folders, mut unflushed) = (Vec::new(), BTreeSet::new(), Vec::new());
    for (number, (path, contents)) in writes.iter().enumerate() {
        let place = root.join(path);
        let staged = work.join(format!("{STAGED}{number}"));
        if let Some(contents) = contents {
            let folder = place.parent().unwrap_or(root);
            if folders.insert(folder.to_owned()) {
                create_folder(folder)?;
            }
            let id = change.id_of(path, contents);
            let file =
                stage(&staged, (contents, &id), &place).map_err(failed_to("write", &place))?;
            unflushed.push((file, place.clone()));
            if unflushed.len() == MOST_OPEN {
                flush(&mut unflushed)?;
            }
        }
        steps.push((place, contents.map(|_| staged)));
    }
    flush(&mut unflushed)?;
    Ok(steps)
}

/// The first flush takes along what the files have in common, such as their folder.
fn flush(files: &mut Vec<(File, PathBuf)>) -> Result<(), StoreError> {
    files
        .drain(..)
        .try_for_each(|(file, place)| file.sync_all().map_err(failed_to("write", &place)))
}

#[cfg_attr(not(unix), expect(unused_variables, reason = "only there has a file a label"))]
fn stage(staged: &Path, (contents, id): (&[u8], &ContentId), replaces: &Path) -> io::Result<File> {
    #[cfg(test)]
    crate::tests::disk_fault::strike()?;
    let mut file = File::create_new(staged)?;
    if let Ok(old) = fs::metadata(replaces) {
        // Some disks, such as memory cards, have no permissions to set.
        let _ = file.set_permissions(old.permissions());
    }
    file.write_all(contents)?;
    #[cfg(unix)]
    super::label::attach(&file, id, contents.len());
    Ok(file)
}

fn put_in_place(steps: &[Step]) -> Result<(), StoreError> {
    // The last file points to the rest, so the rest must be the first to outlast a power cut.
    let (rest, last) = steps.split_at(steps.len().saturating_sub(1));
    for group in [rest, last] {
        for (place, staged) in group {
            replace(place, staged.as_deref()).map_err(failed_to("replace", place))?;
        }
        let folders: BTreeSet<_> = group.iter().filter_map(|(place, _)| place.parent()).collect();
        for folder in folders {
            // Not every system lets a folder be opened or flushed.
            let _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
    }
    Ok(())
}

fn replace(place: &Path, staged: Option<&Path>) -> io::Result<()> {
    #[cfg(test)]
    crate::tests::disk_fault::strike()?;
    match staged {
        Some(staged) => fs::rename(staged, place),
        None => if_present(fs::remove_file(place)).map(drop),
    }
}

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use super::{failed_to, if_present};
use crate::{Change, ContentId, FILE_LIMIT, StoreError, View, path};

pub(super) fn view(root: &Path, files: &[&str], folders: &[&str]) -> Result<View, StoreError> {
    let mut view = View::default();
    for &path in files {
        view.files.extend(contents(root, path)?.map(|contents| (path.to_owned(), contents)));
    }
    for folder in folders {
        for path in paths_in(root, folder)? {
            let id = match view.files.get(&path) {
                Some(contents) => Ok(Some(ContentId::of(contents))),
                None => listed_id(root, &path),
            };
            view.list(path, id);
        }
    }
    Ok(view)
}

/// The ids of those of the change's files that exist. One that nothing is expected of, and whose
/// size shows that it changes, is not read.
pub(super) fn ids_for(
    root: &Path,
    change: &Change,
) -> Result<BTreeMap<String, ContentId>, StoreError> {
    let written: BTreeMap<_, _> =
        change.writes.iter().map(|(path, contents)| (path.as_str(), contents)).collect();
    let changes_size = |path: &str| {
        let new = written
            .get(path)
            .and_then(|it| it.as_ref())
            .filter(|_| !change.expect.contains_key(path));
        let old = fs::metadata(root.join(path))
            .ok()
            .filter(|it| it.is_file() && it.len() <= FILE_LIMIT as u64);
        new.zip(old).is_some_and(|(new, old)| new.len() as u64 != old.len())
    };
    let mut ids = BTreeMap::new();
    for path in change.paths().into_iter().filter(|path| !changes_size(path)) {
        ids.extend(id_of(root, path)?.map(|id| (path.to_owned(), id)));
    }
    Ok(ids)
}

/// A commit never goes by a label: what it relies on, it reads.
fn listed_id(root: &Path, path: &str) -> Result<Option<ContentId>, StoreError> {
    #[cfg(unix)]
    if let Some(id) = super::label::id_of(&root.join(path)) {
        return Ok(Some(id));
    }
    id_of(root, path)
}

fn id_of(root: &Path, path: &str) -> Result<Option<ContentId>, StoreError> {
    Ok(contents(root, path)?.map(|contents| ContentId::of(&contents)))
}

fn contents(root: &Path, path: &str) -> Result<Option<Vec<u8>>, StoreError> {
    let place = root.join(path);
    let failed = failed_to("read", &place);
    let Some(metadata) = if_present(fs::metadata(&place)).map_err(&failed)? else {
        return Ok(None);
    };
    if !metadata.is_file() {
        return Err(StoreError::NotAFile { path: path.to_owned() });
    }
    let size = usize::try_from(metadata.len()).ok().filter(|size| *size <= FILE_LIMIT);
    let mut contents = Vec::with_capacity(size.ok_or_else(|| StoreError::too_large(path))?);
    let file = File::open(&place).map_err(&failed)?;
    // The file may have grown since it was measured.
    file.take(FILE_LIMIT as u64 + 1).read_to_end(&mut contents).map_err(&failed)?;
    if contents.len() > FILE_LIMIT { Err(StoreError::too_large(path)) } else { Ok(Some(contents)) }
}

fn paths_in(root: &Path, folder: &str) -> Result<Vec<String>, StoreError> {
    let place = root.join(folder);
    if place.is_file() {
        return Ok(vec![folder.to_owned()]);
    }
    let failed = failed_to("list", &place);
    let mut paths = Vec::new();
    for entry in if_present(fs::read_dir(&place)).map_err(&failed)?.into_iter().flatten() {
        let name = entry.map_err(&failed)?.file_name();
        paths.extend(name.to_str().and_then(|name| path::listed(folder, name)));
    }
    Ok(paths)
}

//! What is known of one commit of the repository, and of the contents that have passed through.

use std::collections::{BTreeMap, HashMap};

use crate::change::Write;
use crate::{ContentId, FILE_LIMIT, StoreError};

/// Larger files are uploads, which are read once.
const LARGEST_KEPT: usize = 2 * feedzone_http::MEGABYTE;

#[derive(Default)]
pub(super) struct Snapshot {
    /// The branch has been looked at, and no later commit by another is known of.
    pub(super) is_current: bool,
    pub(super) public: bool,
    /// `None` in a repository without commits.
    pub(super) head: Option<Head>,
    /// The folders that have been listed, by path.
    pub(super) folders: BTreeMap<String, Folder>,
    /// By id, so they hold for any commit.
    contents: HashMap<ContentId, Vec<u8>>,
}

#[derive(Clone)]
pub(super) struct Head {
    pub(super) branch: String,
    pub(super) commit: String,
    pub(super) tree: String,
}

/// By name.
pub(super) type Folder = BTreeMap<String, Entry>;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Entry {
    File(File),
    /// With its id, unless one of our commits has changed it.
    Folder(Option<ContentId>),
    /// A submodule.
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct File {
    pub(super) id: ContentId,
    pub(super) size: usize,
}

/// A folder above the path has not been listed.
pub(super) struct Unlisted;

impl File {
    pub(super) fn id(&self, path: &str) -> Result<ContentId, StoreError> {
        (self.size <= FILE_LIMIT)
            .then(|| self.id.clone())
            .ok_or_else(|| StoreError::too_large(path))
    }
}

/// The folders that hold a path, the root first.
pub(super) fn above(path: &str) -> impl Iterator<Item = &str> {
    let inner = path.match_indices('/').map(|(at, _)| &path[..at]);
    (!path.is_empty()).then_some("").into_iter().chain(inner)
}

impl Snapshot {
    pub(super) fn entry(&self, path: &str) -> Result<Option<&Entry>, Unlisted> {
        let mut entry = self.head.as_ref().map(|_| &Entry::Folder(None));
        for (folder, name) in above(path).zip(path.split('/')) {
            entry = match entry {
                Some(Entry::Folder(_)) => self.folders.get(folder).ok_or(Unlisted)?.get(name),
                _ => None,
            };
        }
        Ok(entry)
    }

    /// Whether there may be a folder at this path whose entries are not known.
    pub(super) fn lacks_listing(&self, path: &str) -> bool {
        !self.folders.contains_key(path)
            && matches!(self.entry(path), Ok(Some(Entry::Folder(_))) | Err(Unlisted))
    }

    pub(super) fn contents(&self, id: &ContentId) -> Option<&[u8]> {
        self.contents.get(id).map(Vec::as_slice)
    }

    pub(super) fn keep(&mut self, id: ContentId, contents: impl AsRef<[u8]> + Into<Vec<u8>>) {
        if contents.as_ref().len() <= LARGEST_KEPT {
            self.contents.insert(id, contents.into());
        }
    }

    /// Follows a commit of our own. The folders above its paths have been listed.
    pub(super) fn advance(&mut self, head: Head, writes: &[Write<'_>]) {
        self.head = Some(head);
        for &(path, contents) in writes {
            let mut entry = contents.map(|bytes| {
                let id = ContentId::of(bytes);
                self.keep(id.clone(), bytes);
                Entry::File(File { id, size: bytes.len() })
            });
            let places: Vec<_> = above(path).zip(path.split('/')).collect();
            for (folder, name) in places.into_iter().rev() {
                let entries = self.folders.entry(folder.to_owned()).or_default();
                match entry {
                    Some(entry) => entries.insert(name.to_owned(), entry),
                    None => entries.remove(name),
                };
                // git has no empty folders.
                entry = (!entries.is_empty()).then_some(Entry::Folder(None));
            }
        }
    }
}

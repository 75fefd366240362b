//! What a change means, whichever store makes it.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Change, ContentId, FILE_LIMIT, StoreError, path};

/// A path and its new contents, or `None` to delete it.
pub(crate) type Write<'a> = (&'a str, Option<&'a [u8]>);

impl Change {
    /// Every path that it expects or writes.
    pub fn paths(&self) -> BTreeSet<&str> {
        let written = self.writes.iter().map(|(path, _)| path);
        self.expect.keys().chain(written).map(String::as_str).collect()
    }

    /// Of the new contents of this path.
    pub(crate) fn id_of(&self, path: &str, contents: &[u8]) -> ContentId {
        self.ids.get(path).cloned().unwrap_or_else(|| ContentId::of(contents))
    }

    /// Refuses what could not be read back.
    pub fn check(&self) -> Result<(), StoreError> {
        self.paths().into_iter().try_for_each(path::check)?;
        let is_too_large = |contents: &Vec<u8>| contents.len() > FILE_LIMIT;
        match self.writes.iter().find(|(_, contents)| contents.as_ref().is_some_and(is_too_large)) {
            Some((path, _)) => Err(StoreError::too_large(path)),
            None => Ok(()),
        }
    }

    /// The writes left to do, in order, given the ids of those of its paths that exist.
    /// Of two writes to one path the later counts.
    pub fn pending(
        &self,
        current: &BTreeMap<String, ContentId>,
    ) -> Result<Vec<Write<'_>>, StoreError> {
        if self.expect.iter().any(|(path, id)| current.get(path) != id.as_ref()) {
            return Err(StoreError::Conflict);
        }
        let mut seen = BTreeSet::new();
        let mut pending: Vec<Write<'_>> = (self.writes.iter().rev())
            .map(|(path, contents)| (path.as_str(), contents.as_deref()))
            .filter(|(path, _)| seen.insert(*path))
            .filter(|(path, contents)| match (current.get(*path), contents) {
                (Some(id), Some(contents)) => *id != self.id_of(path, contents),
                (id, contents) => id.is_some() != contents.is_some(),
            })
            .collect();
        pending.reverse();
        Ok(pending)
    }
}

//! The one loop that reads files, edits them, commits, and starts again after a conflict.

use async_trait::async_trait;
use feedzone_store::{Change, Committed, ContentId, Files, Store, StoreError};

use crate::Failure;

/// Each attempt follows a commit by another run, so few are ever needed.
pub(crate) const ATTEMPTS: usize = 8;

/// New contents by path, in the order of writing. `None` deletes.
pub(crate) type Writes = Vec<(String, Option<Vec<u8>>)>;

/// A copy of some of the store's files.
#[async_trait]
pub(crate) trait Reload: Send {
    /// Whether an edit may be made again when it is not known if its commit went through.
    const IS_IDEMPOTENT: bool = false;

    async fn reload(&mut self, store: &dyn Store) -> Result<(), Failure>;
}

/// Commits what `edit` makes of the files at `paths`, if those are still as they were read.
pub(crate) async fn update<T>(
    store: &dyn Store,
    paths: &[&str],
    message: &str,
    edit: impl FnMut(&Files) -> Result<(Writes, T), Failure>,
) -> Result<(T, Committed), Failure> {
    let change = Change { message: message.to_owned(), ..Change::default() };
    update_with(store, paths, change, edit).await
}

/// As [`update`], in one commit with `change`, whose writes come last and are not copied.
pub(crate) async fn update_with<T>(
    store: &dyn Store,
    paths: &[&str],
    change: Change,
    mut edit: impl FnMut(&Files) -> Result<(Writes, T), Failure>,
) -> Result<(T, Committed), Failure> {
    let (mut copy, given) = (Found { paths, files: Files::new() }, change.writes.len());
    copy.reload(store).await?;
    update_copy(store, &mut copy, change, |Found { files, .. }, change| {
        let (writes, result) = edit(files)?;
        change.writes.splice(..change.writes.len() - given, writes);
        let id = |path: &str| files.get(path).map(|bytes| ContentId::of(bytes));
        change.expect.extend(paths.iter().map(|path| ((*path).to_owned(), id(path))));
        Ok(result)
    })
    .await
}

/// Starts from a copy that the caller has already, which spares a request. `edit` fills in the
/// change for each attempt; one without writes is not committed.
pub(crate) async fn update_copy<C: Reload, T>(
    store: &dyn Store,
    copy: &mut C,
    mut change: Change,
    mut edit: impl FnMut(&C, &mut Change) -> Result<T, Failure>,
) -> Result<(T, Committed), Failure> {
    for _ in 0..ATTEMPTS {
        let result = edit(copy, &mut change)?;
        if change.writes.is_empty() {
            return Ok((result, Committed::NothingChanged));
        }
        match store.commit(&change).await {
            Err(StoreError::Conflict) => {}
            Err(StoreError::Unconfirmed(_)) if C::IS_IDEMPOTENT => {}
            outcome => return Ok((result, outcome?)),
        }
        copy.reload(store).await?;
    }
    Err(StoreError::Conflict.into())
}

/// The writes of an edit that changes one file.
pub(crate) fn one_file(path: &str, bytes: Vec<u8>) -> Writes {
    vec![(path.to_owned(), Some(bytes))]
}

struct Found<'a> {
    paths: &'a [&'a str],
    files: Files,
}

#[async_trait]
impl Reload for Found<'_> {
    async fn reload(&mut self, store: &dyn Store) -> Result<(), Failure> {
        self.files = store.read(self.paths, &[]).await?.files;
        Ok(())
    }
}

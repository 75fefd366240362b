//! Small private files that are read and replaced whole, and whose loss does no harm. None is shared.

use feedzone_store::Store;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::FORMAT;
use crate::{Failure, state};

const REMEDY: &str = "Delete it: no plan and no setting is lost.";

pub(crate) trait StateFile:
    Clone + Default + PartialEq + Serialize + DeserializeOwned
{
    const PATH: &str;
    /// The commit's message.
    const MESSAGE: &str;
}

pub(crate) async fn read<T: StateFile>(store: &dyn Store) -> Result<T, Failure> {
    state::read_or_default(&store.read(&[T::PATH], &[]).await?.files, T::PATH, REMEDY)
}

/// Gives what the store then holds.
pub(crate) async fn amend<T: StateFile>(
    store: &dyn Store,
    edit: impl Fn(&mut T),
) -> Result<T, Failure> {
    let updated = state::update(store, &[T::PATH], T::MESSAGE, |files| {
        let before: T = state::read_or_default(files, T::PATH, REMEDY)?;
        let mut after = before.clone();
        edit(&mut after);
        if after == before {
            return Ok((Vec::new(), after));
        }
        let mut object = serde_json::to_value(&after)?;
        object["format"] = FORMAT.into();
        Ok((state::one_file(T::PATH, serde_json::to_vec(&object)?), after))
    });
    Ok(updated.await?.0)
}

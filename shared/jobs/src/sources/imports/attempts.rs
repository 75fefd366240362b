//! Counts the runs that began to import a heavy upload. A run that is killed for memory or time
//! can note nothing afterwards, and without the count every later run would die of the same file.

use feedzone_store::{Change, Store};
use serde::{Deserialize, Serialize};

use crate::Failure;
use crate::state::FORMAT;
use crate::state::paths::IMPORTING;

/// One run may have been cancelled for another reason.
const MOST_ATTEMPTS: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Attempts {
    format: u32,
    file: String,
    count: u32,
}

/// Large, or packed by zip or gzip. Any other file is not worth the commit that counting takes.
pub(super) fn is_heavy(upload: &[u8]) -> bool {
    upload.len() > feedzone_http::MEGABYTE
        || upload.starts_with(b"PK")
        || upload.starts_with(&[0x1f, 0x8b])
}

/// Counts one more attempt at this upload. False if it has had enough.
pub(super) async fn begin(store: &dyn Store, upload: &str) -> Result<bool, Failure> {
    let stored = store.read(&[IMPORTING], &[]).await?.files.remove(IMPORTING);
    let earlier = stored.and_then(|bytes| serde_json::from_slice::<Attempts>(&bytes).ok());
    let count = earlier.filter(|it| it.file == upload).map_or(0, |it| it.count);
    if count >= MOST_ATTEMPTS {
        return Ok(false);
    }
    let attempts = Attempts { format: FORMAT, file: upload.to_owned(), count: count + 1 };
    let writes = vec![(IMPORTING.to_owned(), Some(serde_json::to_vec(&attempts)?))];
    let message = "Begin an import".to_owned();
    store.commit(&Change { message, writes, ..Change::default() }).await?;
    Ok(true)
}

//! Remembers which files an import has read, so that the next need not. An entry counts only while
//! the months of its activities are as the import left them: after any change, its file is read again.

use std::collections::{BTreeMap, BTreeSet};

use chrono::DateTime;
use feedzone_recording::{Outcome, Seen};
use feedzone_store::{Change, ContentId, Store};
use serde::{Deserialize, Serialize};

use crate::Failure;
use crate::state::FORMAT;
use crate::state::paths::IMPORTS;

const PATH: &str = ".feedzone/archives.json";
/// Another version may read the same files better.
const VERSION: &str = env!("CARGO_PKG_VERSION");
const DAY: i64 = 86_400;

/// A cache: one that cannot be read is begun anew.
#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    version: String,
    /// Each with its seal.
    files: BTreeMap<String, (String, Outcome)>,
}

/// The content id of each month's file, by its year and month.
struct Months(BTreeMap<String, String>);

impl Months {
    /// A digest of the months in which these activities, or their twins, are kept.
    fn seal(&self, outcome: &Outcome) -> String {
        let days =
            outcome.starts.iter().map(|start| start / DAY).flat_map(|day| [day - 1, day + 1]);
        let month = |day: i64| {
            let date = DateTime::from_timestamp(day.checked_mul(DAY)?, 0)?.date_naive();
            self.0.get(date.to_string().get(..7)?).map(String::as_str)
        };
        let ids: BTreeSet<&str> = days.filter_map(month).collect();
        format!("{:.12}", ContentId::of(String::from_iter(ids).as_bytes()).to_string())
    }
}

async fn list(store: &dyn Store, files: &[&str]) -> Result<(Months, Option<Vec<u8>>), Failure> {
    let mut view = store.read(files, &[IMPORTS]).await?;
    let months = view.listed.iter().filter_map(|(path, id)| {
        let month = path.strip_prefix(IMPORTS)?.strip_prefix('/')?.strip_suffix(".json")?;
        Some((month.to_owned(), id.to_string()))
    });
    Ok((Months(months.collect()), view.files.remove(PATH)))
}

/// The entries that still count.
pub(crate) async fn read(store: &dyn Store) -> Result<Seen, Failure> {
    let (months, bytes) = list(store, &[PATH]).await?;
    let stored = bytes.and_then(|bytes| serde_json::from_slice::<Stored>(&bytes).ok());
    let stored = stored.filter(|it| it.format <= FORMAT && it.version == VERSION);
    let files = stored.into_iter().flat_map(|it| it.files);
    let holds = files.filter(|(_, (seal, outcome))| *seal == months.seal(outcome));
    Ok(holds.map(|(key, (_, outcome))| (key, outcome)).collect())
}

/// The store must hold the activities of all these files.
pub(crate) async fn write(store: &dyn Store, seen: Seen) -> Result<(), Failure> {
    let (months, _) = list(store, &[]).await?;
    let files = seen.into_iter().map(|(key, outcome)| (key, (months.seal(&outcome), outcome)));
    let stored = Stored { format: FORMAT, version: VERSION.to_owned(), files: files.collect() };
    let writes = vec![(PATH.to_owned(), Some(serde_json::to_vec(&stored)?))];
    let message = "Note which files were imported".to_owned();
    store.commit(&Change { message, writes, ..Change::default() }).await?;
    Ok(())
}

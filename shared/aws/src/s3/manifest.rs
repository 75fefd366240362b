//! The one object that says what the store holds. A condition covers a single object, so a commit
//! is the replacing of this one.

use std::collections::BTreeMap;

use feedzone_store::{ContentId, StoreError};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::bucket::{Bucket, Condition};

const PATH: &str = ".feedzone/manifest.json";
pub(super) const OBJECTS: &str = ".feedzone/objects";
const FORMAT: u32 = 1;
/// More commits than can follow one whose reply is lost, before its run looks again.
const COMMITS_REMEMBERED: usize = 32;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Manifest {
    format: u32,
    /// Counts the commits.
    pub(super) generation: u64,
    /// The random tokens of the newest ones, by which a run knows its own.
    commits: Vec<u64>,
    pub(super) files: BTreeMap<String, Entry>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
    /// Of the version that was read.
    #[serde(skip)]
    etag: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) id: ContentId,
    /// The commit that uploaded it.
    pub(super) generation: u64,
    /// A copy of the same bytes has the same one, unless the bucket is encrypted with KMS.
    pub(super) etag: String,
}

/// With the generation in its name, an object that the manifest has dropped is never named again,
/// and so can be deleted while other runs commit.
pub(super) fn object_path(id: &ContentId, generation: u64) -> String {
    format!("{OBJECTS}/{id}.{generation}")
}

impl Entry {
    pub(super) fn path(&self) -> String {
        object_path(&self.id, self.generation)
    }
}

impl Manifest {
    pub(super) async fn read(bucket: &Bucket) -> Result<Self, StoreError> {
        let Some(object) = bucket.get(PATH).await? else { return Ok(Self::default()) };
        let unusable = |problem: &str, remedy| StoreError::Remote {
            cause: format!("{PATH} {problem}"),
            remedy,
            is_setting: false,
        };
        let value: Value = serde_json::from_slice(&object.bytes).unwrap_or_default();
        if value["format"].as_u64().is_some_and(|format| format > FORMAT.into()) {
            return Err(unusable(
                "was written by a newer feedzone",
                "Update feedzone. The file is untouched",
            ));
        }
        let manifest = serde_json::from_value(value)
            .map_err(|_| unusable("is damaged", "Restore its last version in the bucket"))?;
        Ok(Self { etag: Some(object.etag), ..manifest })
    }

    pub(super) fn has_commit(&self, token: u64) -> bool {
        self.commits.contains(&token)
    }

    /// Writes it as the next generation. False if the stored one is no longer the one that was read.
    pub(super) async fn replace(
        &mut self,
        bucket: &Bucket,
        token: u64,
    ) -> Result<bool, StoreError> {
        (self.format, self.generation) = (FORMAT, self.generation + 1);
        self.commits.insert(0, token);
        self.commits.truncate(COMMITS_REMEMBERED);
        let bytes = serde_json::json!(self).to_string().into_bytes();
        Ok(bucket.put(PATH, &bytes, Condition::Unchanged(self.etag.as_deref())).await?.is_some())
    }

    /// Whether this is an object of this or an earlier generation that no file needs.
    pub(super) fn has_dropped(&self, path: &str) -> bool {
        let generation =
            path.rsplit_once('.').and_then(|(_, generation)| generation.parse::<u64>().ok());
        generation.is_some_and(|generation| generation <= self.generation)
            && self.files.values().all(|entry| entry.path() != path)
    }
}

//! The bounded lists that the write log stores, which keep fields that they do not know.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use crate::Failure;
use crate::state::FORMAT;

/// The limit of each list. The newest element stays whatever its size.
const MOST_BYTES: usize = feedzone_http::MEGABYTE / 2;

/// A value that is stored again exactly as it was read, with what a later version added.
#[derive(Clone)]
pub(super) struct Verbatim<T> {
    pub(super) value: T,
    pub(super) stored: Value,
}

/// Newest first.
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound(serialize = "", deserialize = "T: DeserializeOwned"))]
pub(super) struct List<T> {
    format: u32,
    pub(super) items: Vec<Verbatim<T>>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

impl<T: Serialize> List<T> {
    pub(super) fn new() -> Self {
        Self { format: FORMAT, items: Vec::new(), unknown: Map::new() }
    }

    pub(super) fn add(&mut self, item: T, most: usize) -> Result<(), Failure> {
        self.items.insert(0, Verbatim::new(item)?);
        let mut size = 0;
        let fitting = self.items.iter().take(most).take_while(|kept| {
            size += kept.stored.to_string().len();
            size <= MOST_BYTES
        });
        let count = fitting.count().max(1);
        self.items.truncate(count);
        Ok(())
    }
}

impl<T: Serialize> Verbatim<T> {
    pub(super) fn new(value: T) -> Result<Self, Failure> {
        Ok(Self { stored: serde_json::to_value(&value)?, value })
    }
}

impl<T> Serialize for Verbatim<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.stored.serialize(serializer)
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Verbatim<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = Value::deserialize(deserializer)?;
        Ok(Self { value: T::deserialize(&stored).map_err(D::Error::custom)?, stored })
    }
}

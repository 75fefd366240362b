//! A change to the calendar that feedzone itself has worked out.

use feedzone_model::Fields;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Edit {
    /// Adds the entry, or replaces the one with its `external_id`.
    Put(Box<Fields>),
    Remove(i64),
    /// Posts in an activity's chat.
    Comment {
        activity: String,
        message: String,
    },
}

//! The hidden first line by which feedzone knows its own issues.

use feedzone_render::anomalies::{Kind, Level};
use serde::{Deserialize, Serialize};

const START: &str = "<!-- feedzone anomaly ";
const END: &str = " -->";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Marker {
    /// In a club, whose it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) athlete: Option<String>,
    pub(super) kind: Kind,
    pub(super) episode: String,
    /// The highest level so far, so that only a new low gets a comment.
    pub(super) worst: Level,
    /// feedzone closed it. An issue that is closed without this was closed by the athlete.
    pub(super) over: bool,
}

impl Marker {
    /// The marker, and the text after it.
    pub(super) fn split(body: &str) -> Option<(Self, &str)> {
        let (marker, text) = body.strip_prefix(START)?.split_once(END)?;
        Some((serde_json::from_str(marker).ok()?, text.trim()))
    }

    pub(super) fn before(&self, text: &str) -> String {
        format!("{START}{}{END}\n{text}", serde_json::json!(self))
    }
}

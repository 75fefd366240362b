//! How much is shared, so that sharing less can withdraw what was shared.

use feedzone_store::ContentId;
use serde::{Deserialize, Serialize};

use super::{Scope, SettingsFile};

/// Stands for several versions of the dossier's shared lines.
const SEVERAL: u64 = u64::MAX;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Extent {
    pub(crate) files: Scope,
    pub(crate) text: bool,
    /// A hash of the dossier's shared lines, if it has any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    notes: Option<u64>,
}

impl Extent {
    pub(crate) fn of(settings: &SettingsFile, notes: &[String]) -> Self {
        let hash = format!("{:.12}", ContentId::of(notes.join("\n").as_bytes()).to_string());
        let notes = u64::from_str_radix(&hash, 16).ok().filter(|_| !notes.is_empty());
        Self { files: settings.share, text: settings.shares_text(), notes }
    }

    /// The least that includes both.
    pub(crate) fn with(self, other: Self) -> Self {
        let differ = self.notes.zip(other.notes).is_some_and(|(one, other)| one != other);
        let notes = if differ { Some(SEVERAL) } else { self.notes.or(other.notes) };
        Self { files: self.files.min(other.files), text: self.text || other.text, notes }
    }

    /// Whether `earlier` shared nothing that this does not. What is not known may have.
    pub(crate) fn includes(self, earlier: Option<Self>) -> bool {
        earlier.is_some_and(|earlier| self.with(earlier) == self)
    }
}

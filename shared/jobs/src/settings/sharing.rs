//! The settings `share` and `share_text`.

use feedzone_render::readme::BRIEF;
use serde::{Deserialize, Serialize};

/// The setting `share`, from the widest to the narrowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Scope {
    #[default]
    All,
    /// The brief and the reports.
    Brief,
    Off,
}

impl Scope {
    pub(crate) fn covers(self, path: &str) -> bool {
        match self {
            Self::All => true,
            Self::Brief => path == BRIEF || path.starts_with("reports/"),
            Self::Off => false,
        }
    }
}

/// How much is shared: the settings `share` and `share_text`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Extent {
    pub(crate) files: Scope,
    pub(crate) text: bool,
}

impl Extent {
    /// The least that includes both.
    pub(crate) fn with(self, other: Self) -> Self {
        Self { files: self.files.min(other.files), text: self.text || other.text }
    }

    /// Whether `earlier` shared nothing that this does not. What is not known may have.
    pub(crate) fn includes(self, earlier: Option<Self>) -> bool {
        earlier.is_some_and(|earlier| self.with(earlier) == self)
    }
}

/// `share` and `share_text` in a club's own settings, which reach every member.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ClubSharing {
    pub(super) files: Scope,
    pub(super) text: Option<bool>,
}

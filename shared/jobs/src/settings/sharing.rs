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

/// `share` and `share_text` in a club's own settings, which reach every member.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ClubSharing {
    pub(super) files: Scope,
    pub(super) text: Option<bool>,
}

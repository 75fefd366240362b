//! The brief as data, stored beside its text so that nothing has to take the text apart.

use feedzone_model::SportSettings;
use feedzone_render::brief::Sections;
use feedzone_render::home::Home;
use feedzone_render::readme::BRIEF;
use feedzone_store::{ContentId, Files};
use serde::{Deserialize, Serialize};

use crate::state::paths::BRIEF_DATA;

/// It holds nothing that the shared files do not.
#[derive(Serialize, Deserialize)]
pub struct BriefData {
    pub sections: Sections,
    /// For checking workout text. Empty unless `latest.json`, which lists them, is shared.
    pub sport_settings: Vec<SportSettings>,
    /// For the app. `None` until the first sync of a version that has one.
    #[serde(default)]
    pub home: Option<Home>,
}

impl BriefData {
    /// `None` unless the brief is byte for byte the one with the id `made`: whoever changed it may
    /// have put anything there. Without matching data, as in a store that no sync has written to
    /// since the last release, the brief is one section.
    pub(crate) fn read(files: &Files, made: &ContentId, data: Option<&ContentId>) -> Option<Self> {
        let intact = |path: &str, id: &ContentId| {
            files.get(path).filter(|bytes| ContentId::of(bytes) == *id)
        };
        let text = String::from_utf8_lossy(intact(BRIEF, made)?);
        let stored = data.and_then(|id| serde_json::from_slice(intact(BRIEF_DATA, id)?).ok());
        Some(stored.unwrap_or_else(|| Self {
            sections: Sections::undivided(&text),
            sport_settings: Vec::new(),
            home: None,
        }))
    }
}

//! What a chat with the read token may not learn of the calendar's entries.

use feedzone_coaching::calendar::Seal;
use feedzone_model::{Category, Entry, Fields, OWN_PREFIX, Profile};
use serde::{Deserialize, Serialize};

use crate::free_text;
use crate::sources::calendars;

/// Stands in for the athlete's own words.
pub(super) const PRIVATE: &str = "(private)";

/// The sharing setting under which a chat made its request.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Privacy {
    pub(super) share_text: bool,
}

impl Privacy {
    pub(super) fn hides_name(self, fields: &Fields) -> bool {
        is_health(fields) || !(self.share_text || fields.is_training())
    }

    pub(super) fn redact(self, entry: &mut Entry, profile: &Profile) {
        if self.hides_name(&entry.fields) {
            // feedzone makes an `external_id` from the name.
            let stand_in = format!("{OWN_PREFIX}private-{}", entry.id);
            entry.fields.external_id = entry.fields.is_made_by_feedzone().then_some(stand_in);
            (entry.fields.name, entry.fields.description) = (Some(PRIVATE.to_owned()), None);
            (entry.has_steps, entry.attachments) = (false, 0);
            entry.fields.details.clear();
        } else if !self.share_text && !is_sealed(entry) {
            let fields = &mut entry.fields;
            let (text, sport) = (fields.description.as_deref(), fields.sport.as_deref());
            let steps = free_text::steps_only(text, sport, profile).unwrap_or_default();
            // Without the mark, a request with the steps alone would seem to change nothing.
            if steps != fields.description() {
                fields.description = Some(format!("{steps}\n\n{PRIVATE}").trim_start().to_owned());
            }
        }
    }
}

pub(super) fn is_health(fields: &Fields) -> bool {
    matches!(fields.category, Category::Sick | Category::Injured)
}

/// It is the coach's and unedited, and so holds only feedzone's words.
pub(super) fn is_sealed(entry: &Entry) -> bool {
    Seal::of(&calendars::event((entry.id, entry.fields.clone(), None))).is_some()
}

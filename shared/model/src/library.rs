//! The athlete's saved workouts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The source lists workouts twice, in their folders and on their own, and the two can disagree.
/// Within one list no id is repeated.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Library {
    pub folders: Vec<LibraryFolder>,
    pub workouts: Vec<LibraryWorkout>,
}

/// Numbers sort by value, and before all text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum LibraryId {
    Number(i64),
    Text(String),
}

/// A folder or a training plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LibraryFolder {
    pub id: LibraryId,
    /// `FOLDER` or `PLAN`.
    pub kind: Option<String>,
    pub name: Option<String>,
    pub description: Option<String>,
    pub visibility: Option<String>,
    pub read_only_workouts: Option<bool>,
    pub can_edit: Option<bool>,
    /// How many workouts the source says that it holds.
    pub workout_count: Option<i64>,
    /// When a plan begins.
    pub start: Option<String>,
    pub sports: Option<Vec<String>>,
    #[serde(default)]
    pub children: Vec<LibraryWorkout>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LibraryWorkout {
    pub id: LibraryId,
    pub folder_id: Option<LibraryId>,
    pub name: Option<String>,
    /// The activity type.
    pub sport: Option<String>,
    pub sub_type: Option<String>,
    pub indoor: Option<bool>,
    pub description: Option<String>,
    pub moving_time: Option<f64>,
    pub distance: Option<f64>,
    pub load: Option<f64>,
    /// Percent of threshold.
    pub intensity: Option<f64>,
    /// What a device should steer by: `POWER`, `HR`, `PACE` or `AUTO`.
    pub target: Option<String>,
    /// The kinds of target that the steps use.
    pub targets: Option<Vec<String>>,
    pub tags: Option<Vec<String>>,
    pub carbs_per_hour: Option<f64>,
    /// Where in its plan it falls, and how many days it covers.
    pub day: Option<f64>,
    pub days: Option<f64>,
    pub for_week: Option<bool>,
    pub hide_from_athlete: Option<bool>,
    pub updated: Option<String>,
    /// The steps, untouched. Null if there are none.
    #[serde(default)]
    pub workout_doc: Value,
}

impl LibraryId {
    /// An integer or non-blank text; nothing else is an id.
    pub fn from_json(value: &Value) -> Option<Self> {
        match value {
            Value::Number(number) => number.as_i64().map(Self::Number),
            Value::String(text) => Self::from_text(text),
            _ => None,
        }
    }

    /// Trimmed, and a number if it spells one.
    pub fn from_text(text: &str) -> Option<Self> {
        let text = crate::text::non_blank(Some(text))?;
        Some(text.parse().map_or_else(|_| Self::Text(text.to_owned()), Self::Number))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn ids_are_integers_or_text_with_numbers_first() {
        let sent = json!(["b", " 10 ", true, 9, 2.0, null, " ", " B", -1, [3]]);
        let mut ids: Vec<_> =
            sent.as_array().unwrap().iter().filter_map(LibraryId::from_json).collect();
        ids.sort();
        assert_eq!(json!(ids), json!([-1, 9, 10, "B", "b"]));
    }
}

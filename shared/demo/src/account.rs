//! One account's records, in the service's own JSON.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::json::{list, text};

/// It can be saved as a file and read back, so tests can serve other athletes too.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Account {
    pub api_key: String,
    pub athlete: Value,
    pub activities: Vec<Value>,
    pub wellness: Vec<Value>,
    pub events: Vec<Value>,
    pub folders: Vec<Value>,
    pub workouts: Vec<Value>,
    /// The next four are by activity id.
    pub intervals: BTreeMap<String, Value>,
    pub streams: BTreeMap<String, Value>,
    pub messages: BTreeMap<String, Value>,
    /// `watts` and `heartrate`: the best average for each of `curve_secs`. `speed`: for 1, 3, 5 and 10 km.
    pub bests: BTreeMap<String, Value>,
    pub curve_secs: Vec<u32>,
    /// By attachment id, each with its `text`.
    pub attachments: BTreeMap<String, Value>,
    /// Whatever else a file holds.
    #[serde(flatten)]
    pub other: BTreeMap<String, Value>,
}

impl Account {
    /// The same account with each activity there `times` times, for benchmarks.
    pub fn repeated(mut self, times: usize) -> Self {
        for original in self.activities.clone() {
            let id = text(&original, "id");
            for copy in 1..times {
                self.add_copy(id, &format!("{id}{copy:03}"));
            }
        }
        self
    }

    /// Adds an activity like another, with the same details, and gives it for editing.
    pub fn add_copy(&mut self, id: &str, new_id: &str) -> Option<&mut Value> {
        let mut activity = self.activity(id)?.clone();
        activity["id"] = json!(new_id);
        for details in [&mut self.intervals, &mut self.streams, &mut self.bests, &mut self.messages]
        {
            details.extend(details.get(id).cloned().map(|detail| (new_id.to_owned(), detail)));
        }
        self.activities.push(activity);
        self.activities.last_mut()
    }

    pub(crate) fn activity(&self, id: &str) -> Option<&Value> {
        self.activities.iter().find(|activity| activity["id"] == id)
    }

    /// The sport settings that cover this activity type.
    pub fn settings_for(&self, sport: &str) -> Option<&Value> {
        list(&self.athlete["sportSettings"])
            .iter()
            .find(|group| list(&group["types"]).contains(&json!(sport)))
    }
}

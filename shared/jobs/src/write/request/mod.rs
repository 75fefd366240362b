//! What is asked for: a list of items, each a JSON object. `docs/reference/requests.md` has the format.

mod basis;
mod change;
mod file;
mod item;
mod push;
mod scan;
mod text;
mod values;

use feedzone_model::{Entry, Event, Window};
use feedzone_workout::WorkoutFile;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::privacy::Privacy;
use crate::Failure;
use crate::sources::calendars::edit::Edit;
use basis::Basis;
pub(super) use change::Asked;
pub(super) use change::Athlete;
pub use change::Change;
pub use change::Pick;
pub(super) use change::understand;

/// Years of daily workouts are a fraction of this.
pub const REQUEST_LIMIT: usize = 2 * feedzone_http::MEGABYTE;

/// Its items are checked when it is planned, as that takes the athlete's date and thresholds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Request {
    items: Vec<Value>,
    /// The coach's changes, which need no reading.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    edits: Vec<Edit>,
    /// How the text was read, where that could have gone another way.
    #[serde(default)]
    remarks: Vec<String>,
    /// Deleting an id that does not exist is nothing to do, not a mistake.
    #[serde(default)]
    forgives_absence: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    basis: Option<Basis>,
    /// Set if it came with the read token alone. It then cannot reach an entry by a private name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    privacy: Option<Privacy>,
}

impl Request {
    /// Names its write before there is a plan.
    pub(crate) fn id(&self) -> Result<String, Failure> {
        Ok(super::plan::short_hash(&serde_json::to_vec(self)?))
    }

    /// Reads a file or an answer as a chat writes it, or a ZWO, MRC or ERG file.
    pub fn read(bytes: &[u8]) -> Result<Self, Failure> {
        if bytes.len() > REQUEST_LIMIT {
            return Err(Failure::run(
                format!("The request is larger than the limit of {} MB", REQUEST_LIMIT >> 20),
                "Check that it is the right file, or split it.",
            ));
        }
        let text = feedzone_model::text::decode(bytes);
        if WorkoutFile::read(&text).is_some() {
            return Ok(Self::of_all(vec![json!({"description": text})]));
        }
        let (items, remarks) = text::items(&text)?;
        Ok(Self { items, remarks, ..Self::default() })
    }

    /// Gives a date and a name to the workout of a ZWO, MRC or ERG file.
    pub fn of_file_with(
        mut self,
        date: Option<String>,
        name: Option<String>,
    ) -> Result<Self, Failure> {
        let is_file =
            |item: &Value| item["description"].as_str().and_then(WorkoutFile::read).is_some();
        match self.items.as_mut_slice() {
            _ if date.is_none() && name.is_none() => {}
            [item] if is_file(item) && item["date"].is_null() => {
                (item["date"], item["name"]) = (date.into(), name.into());
            }
            _ => {
                return Err(Failure::usage(
                    "--date and --name are only for a ZWO, MRC or ERG file",
                    "Give each item of the request its own `date` and `name`.",
                ));
            }
        }
        Ok(self)
    }

    /// The one item that a command's flags make.
    pub fn of(item: Value) -> Self {
        Self { items: vec![item], forgives_absence: true, ..Self::default() }
    }

    /// The items that plain words make.
    pub(crate) fn of_all(items: Vec<Value>) -> Self {
        Self { items, ..Self::default() }
    }

    /// The coach's changes, tied to the `events` that it saw on the `days` that it planned.
    pub(crate) fn from_coach(edits: Vec<Edit>, events: &[Event], days: Option<Window>) -> Self {
        let basis = Some(Basis::of(events, days, &edits));
        Self { edits, forgives_absence: true, basis, ..Self::default() }
    }

    pub fn items(&self) -> &[Value] {
        &self.items
    }

    /// For `push`, where a deletion must not pass for a workout.
    pub fn of_workouts_only(self) -> Result<Self, Failure> {
        match self.items.iter().position(|item| !change::is_push(item)) {
            None => Ok(self),
            Some(index) => Err(Failure::run(
                format!("workout[{index}] has an `action`, and `push` only adds workouts"),
                "Give this request to `apply`.",
            )),
        }
    }

    /// Fails if it was made for another calendar than the one with these entries.
    pub(super) fn check_basis(&self, asked: &[Asked], entries: &[Entry]) -> Result<(), Failure> {
        self.basis.as_ref().map_or(Ok(()), |basis| basis.check(entries, asked))
    }

    pub(super) fn with_privacy(self, privacy: Privacy) -> Self {
        Self { privacy: Some(privacy), ..self }
    }

    pub(super) fn privacy(&self) -> Option<Privacy> {
        self.privacy
    }

    pub(super) fn is_from_coach(&self) -> bool {
        self.basis.is_some()
    }

    pub(super) fn remarks(&self) -> &[String] {
        &self.remarks
    }

    pub(super) fn forgives_absence(&self) -> bool {
        self.forgives_absence
    }
}

#[cfg(test)]
mod tests;

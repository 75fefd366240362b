//! From a request and what was read to operations and their preview.
//!
//! Invariant: no input or output. The same request on the same calendar gives the same plan.

mod changes;
mod pick;
mod preview;
mod undo;

use feedzone_model::{ActivityName, Datum, Operation, Values};
use feedzone_render::changes::Preview;
use feedzone_store::ContentId;

use super::request::{Athlete, Change};
use super::snapshot::{CalendarSnapshot, Found};
use crate::Failure;
pub(super) use changes::of_changes;
pub(super) use pick::plain;
pub(super) use undo::of_undo;

#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// The hash of the operations, and so of what they replace.
    pub id: String,
    pub operations: Vec<Operation>,
    /// One for each item of the request, in its order.
    pub subjects: Vec<Subject>,
    pub preview: Preview,
    /// The preview in words.
    pub lines: Vec<String>,
    /// The receipt that it takes back.
    pub undoes: Option<String>,
}

/// An item of the request, and what it is about.
#[derive(Clone, Debug)]
pub struct Subject {
    pub change: Change,
    pub found: Found,
    pub activity: Option<ActivityName>,
    /// The place of its operation, unless there is nothing to do.
    pub(super) operation: Option<usize>,
}

/// A plan before its preview is worked out.
#[derive(Default)]
struct Draft {
    operations: Vec<Operation>,
    already: Vec<String>,
    spared: Vec<String>,
    warnings: Vec<String>,
    lasting: Vec<String>,
    undoes: Option<String>,
}

impl Draft {
    fn finish(self, snapshot: &CalendarSnapshot, athlete: &Athlete) -> Result<Plan, Failure> {
        let id = short_hash(&serde_json::to_vec(&self.operations)?);
        let (operations, undoes) = (self.operations.clone(), self.undoes.clone());
        let preview = preview::of(self, snapshot, athlete);
        let lines = preview.lines(&athlete.profile);
        Ok(Plan { id, operations, subjects: Vec::new(), preview, lines, undoes })
    }
}

/// Short enough to type on a phone.
pub(crate) fn short_hash(bytes: &[u8]) -> String {
    format!("{:.12}", ContentId::of(bytes).to_string())
}

/// Whether `held` has each of the `wanted` values.
pub(super) fn holds(held: &Values, wanted: &Values) -> bool {
    wanted.iter().all(|(field, value)| Datum::same(datum(held, *field), value.as_ref()))
}

fn datum(values: &Values, field: feedzone_model::Field) -> Option<&Datum> {
    values.get(&field)?.as_ref()
}

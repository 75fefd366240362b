//! A previewed plan that awaits approval, and the newer requests that withdraw it.

use chrono::{DateTime, Utc, Weekday};
use feedzone_model::{DateExt, Fields, Operation};
use serde::{Deserialize, Serialize};

use super::plan::{Plan, plain};
use super::request::Request;
use super::snapshot;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Pending {
    pub(super) id: String,
    pub(super) owner: String,
    pub(super) expires: DateTime<Utc>,
    /// Planned again at approval, to learn whether the plan still holds.
    pub(super) request: Request,
    /// As they were previewed, and so redacted if a chat proposed them.
    pub(super) operations: Vec<Operation>,
    pub(super) preview: Vec<String>,
    /// Those that the preview named. A new one needs a new preview.
    #[serde(default)]
    pub(super) clashes: Vec<String>,
    /// Likewise. `None` if they were not recorded.
    #[serde(default)]
    pub(super) warnings: Option<Vec<String>>,
    /// Where it was asked for.
    #[serde(default)]
    pub(super) issue: Option<u64>,
    /// The comment, edit or call that asked for it.
    #[serde(rename = "act", default, skip_serializing_if = "Option::is_none")]
    pub(super) idempotency_key: Option<String>,
    /// The preview with nothing private in it, if a chat proposed the plan.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) shown: Option<Vec<String>>,
    /// The hash of the real operations, where `id` is made from the redacted ones.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) real_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) withdrawn: Option<Withdrawal>,
}

/// Why a preview can no longer be approved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Withdrawal {
    Superseded,
    Discarded,
}

impl Withdrawal {
    /// Ends the sentence "This preview ...".
    pub fn reason(self) -> &'static str {
        match self {
            Self::Superseded => "was withdrawn, because a newer request replaced it",
            Self::Discarded => "was discarded",
        }
    }
}

impl Pending {
    pub(super) fn is_waiting(&self, now: DateTime<Utc>) -> bool {
        self.withdrawn.is_none() && self.expires > now
    }

    /// Whether `plan`, made just now, has an operation, clash or warning that the preview lacked.
    pub(super) fn is_outdated_by(&self, plan: &Plan) -> bool {
        let has_new = |now: &[String], then: &[String]| now.iter().any(|line| !then.contains(line));
        plan.id != *self.real_id.as_ref().unwrap_or(&self.id)
            || has_new(&plan.preview.clashes, &self.clashes)
            || self.warnings.as_ref().is_some_and(|then| has_new(&plan.preview.warnings, then))
    }

    /// An issue holds one request at a time. Other previews have no thread, so there a newer
    /// request counts as a correction if it is about the same entry, day or value.
    pub(super) fn is_superseded_by(
        &self,
        issue: Option<u64>,
        operations: &[Operation],
        week_start: Weekday,
    ) -> bool {
        if self.issue.is_some() {
            return self.issue == issue;
        }
        // Plans for two weeks share workout names, and neither corrects the other.
        let spans_weeks = self.operations.len() == 1 && operations.len() == 1;
        let is_corrected = |old: &Operation, new: &Operation| {
            let entries = old.fields_after().zip(new.fields_after());
            has_same_target(old, new)
                || entries.is_some_and(|(old, new)| is_variant(&old, &new, week_start, spans_weeks))
        };
        self.operations.iter().any(|old| operations.iter().any(|new| is_corrected(old, new)))
    }
}

fn has_same_target(old: &Operation, new: &Operation) -> bool {
    match (old, new) {
        (
            Operation::Set { record, values, .. },
            Operation::Set { record: other, values: others, .. },
        ) => {
            snapshot::key(record) == snapshot::key(other)
                && values.keys().any(|field| others.contains_key(field))
        }
        (Operation::Post { activity, .. }, Operation::Post { activity: other, .. }) => {
            activity.id == other.id
        }
        _ => old.entry_before().zip(new.entry_before()).is_some_and(|(old, new)| old.id == new.id),
    }
}

/// Whether `new` reads as another version of `old`: on the same day, or the same thing on a day
/// nearby. Only names of training are compared, because any other may be private.
fn is_variant(old: &Fields, new: &Fields, week_start: Weekday, spans_weeks: bool) -> bool {
    let days_apart = old.date().days_since(new.date()).abs();
    let is_near = old.date().start_of_week(week_start) == new.date().start_of_week(week_start)
        || (spans_weeks && days_apart < 7);
    if old.is_training() && new.is_training() {
        (days_apart == 0 && old.is_gym() == new.is_gym())
            || (is_near && plain(old.name()) == plain(new.name()))
    } else {
        old.category == new.category && is_near
    }
}

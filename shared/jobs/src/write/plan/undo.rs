//! The operations that take a receipt back.

use feedzone_model::{Entry, Fields, Operation, Record, Values};
use feedzone_render::changes::headline;

use super::{Draft, Plan, holds};
use crate::Failure;
use crate::write::log::{Receipt, Step};
use crate::write::request::Athlete;
use crate::write::snapshot::CalendarSnapshot;

enum Reversal {
    By(Box<Operation>),
    NotNeeded,
    Impossible,
    /// Someone has changed the target since.
    Refused,
}

/// All of it or nothing: one target that has changed refuses the whole.
pub(crate) fn of_undo(
    receipt: &Receipt,
    snapshot: &CalendarSnapshot,
    athlete: &Athlete,
) -> Result<Plan, Failure> {
    let (mut draft, mut refused) = (Draft::default(), Vec::new());
    for step in &receipt.steps {
        let what = headline(&step.operation, &athlete.profile);
        match reverse(step, snapshot) {
            Reversal::By(operation) => draft.operations.push(*operation),
            Reversal::NotNeeded => draft.already.push(format!("Taken back: {what}")),
            Reversal::Impossible => draft.lasting.push(what),
            Reversal::Refused => refused.push(what),
        }
    }
    let cannot = |why: &str, steps: &[String]| {
        Failure::run(
            format!("Receipt {} cannot be undone, because {why}: {}", receipt.id, steps.join("; ")),
            "Nothing was changed. Put it right by hand, or with a new request.",
        )
    };
    if !refused.is_empty() {
        return Err(cannot("what it wrote has changed since", &refused));
    }
    if draft.operations.is_empty() && draft.already.is_empty() {
        return Err(cannot("the API has no way to take this back", &draft.lasting));
    }
    Draft { undoes: Some(receipt.id.clone()), ..draft }.finish(snapshot, athlete)
}

fn reverse(step: &Step, snapshot: &CalendarSnapshot) -> Reversal {
    match (&step.operation, step.result.values()) {
        (Operation::Set { record, before, .. }, Some(after)) => {
            reverse_values(record, before, after, snapshot)
        }
        (Operation::Set { .. } | Operation::Post { .. }, _) => Reversal::Impossible,
        (operation, _) => reverse_entry(operation.entry_before(), step.result.entry(), snapshot),
    }
}

fn reverse_entry(
    before: Option<&Entry>,
    after: Option<&Entry>,
    snapshot: &CalendarSnapshot,
) -> Reversal {
    let now = after.or(before).and_then(|entry| successor(entry, snapshot));
    let needs_steps = before.is_some_and(|old| old.has_steps && old.fields.description.is_some());
    let is_untouched = |now: &Entry| after.is_some_and(|after| now.is_still(after));
    let operation = match (before, now) {
        (None, None) => return Reversal::NotNeeded,
        (Some(before), Some(now)) if now.is_still(before) => return Reversal::NotNeeded,
        (None, Some(now)) if is_untouched(now) => Operation::Delete { before: now.clone() },
        (Some(before), Some(now)) if is_untouched(now) => {
            let external_id = now.fields.external_id.clone();
            let fields = Fields { external_id, ..before.fields.clone() };
            Operation::Update { before: now.clone(), fields, needs_steps }
        }
        (Some(before), None) if after.is_none() => {
            let fields = Fields { external_id: Some(lasting_id(before)), ..before.fields.clone() };
            Operation::Put { before: None, fields, needs_steps }
        }
        _ => return Reversal::Refused,
    };
    Reversal::By(Box::new(operation))
}

/// The entry, or the one that an undo has put in its place.
fn successor<'a>(entry: &Entry, snapshot: &'a CalendarSnapshot) -> Option<&'a Entry> {
    snapshot.entry(entry.id).or_else(|| snapshot.with_external_id(Some(&lasting_id(entry))).pop())
}

/// A restored entry needs an `external_id`, or a lost reply could double it. It does not get
/// feedzone's prefix, because it is still the athlete's own.
fn lasting_id(entry: &Entry) -> String {
    entry.fields.external_id.clone().unwrap_or_else(|| format!("restored-{}", entry.id))
}

fn reverse_values(
    record: &Record,
    before: &Values,
    after: &Values,
    snapshot: &CalendarSnapshot,
) -> Reversal {
    let (mut record, mut values) = (record.clone(), before.clone());
    if let Record::Thresholds { recalculate_hr_zones, .. } = &mut record {
        // The old zones are among the values. A threshold cannot be unset.
        *recalculate_hr_zones = false;
        values.retain(|_, value| value.is_some());
    }
    let mut now = snapshot.values(&record);
    if values.is_empty() {
        Reversal::Impossible
    } else if holds(&now, &values) {
        Reversal::NotNeeded
    } else if holds(&now, after) {
        now.retain(|field, _| values.contains_key(field));
        Reversal::By(Box::new(Operation::Set { record, before: now, values }))
    } else {
        Reversal::Refused
    }
}

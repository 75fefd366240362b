//! Sends a plan's operations, and reads back what became of each.
//!
//! Promise: a write is sent only where a read has just shown that it is missing.

use feedzone_model::{Entry, Fields, Operation};

use super::plan::holds;
use super::snapshot::{Found, Needs};
use super::target::Target;
use crate::sources::calendars::CalendarError;

/// How an operation stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum OperationStatus {
    Done,
    NotDone,
    /// The service accepted it, and holds something else.
    Altered,
    /// Someone else changed its target before an interrupted write could be finished.
    Overtaken,
}

/// What a run is to do with an intent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Attempt {
    First,
    /// An earlier run may have sent any of the operations.
    Resume,
    /// Nothing more is sent. What earlier runs did is read back.
    Discard,
}

pub(super) struct Execution {
    /// For each operation. `None` if they could not be read back.
    pub(super) results: Option<Vec<(OperationStatus, Found)>>,
    /// What ended the sending, or else the reading back.
    pub(super) stopped_by: Option<CalendarError>,
    /// A failure of a write that turned out to have been made.
    pub(super) survived: Option<CalendarError>,
    /// Something may have been written.
    pub(super) sent: bool,
}

struct Executor<'a> {
    target: &'a Target<'a>,
    /// The intent's id.
    write: &'a str,
    operations: &'a [Operation],
    accepted: Vec<usize>,
    overtaken: Vec<usize>,
    execution: Execution,
}

pub(super) async fn execute(
    target: &Target<'_>,
    (write, operations): (&str, &[Operation]),
    attempt: Attempt,
) -> Execution {
    let sent = attempt != Attempt::First;
    let execution = Execution { results: None, stopped_by: None, survived: None, sent };
    let mut executor = Executor {
        target,
        write,
        operations,
        accepted: Vec::new(),
        overtaken: Vec::new(),
        execution,
    };
    match executor.run(attempt).await {
        Ok(results) => executor.execution.results = Some(results),
        Err(error) => drop(executor.execution.stopped_by.get_or_insert(error)),
    }
    executor.execution
}

impl<'a> Executor<'a> {
    async fn run(
        &mut self,
        attempt: Attempt,
    ) -> Result<Vec<(OperationStatus, Found)>, CalendarError> {
        let all: Vec<usize> = (0..self.operations.len()).collect();
        let missing = match attempt {
            Attempt::First => all.clone(),
            Attempt::Resume => self.still_missing(&all).await?,
            Attempt::Discard => Vec::new(),
        };
        for request in self.requests(missing) {
            self.attempt(&request).await;
            if self.execution.stopped_by.is_some() {
                break;
            }
        }
        let mut found = self.read(&all).await?;
        if attempt != Attempt::Discard && self.resend_dropped_steps(&found).await {
            found = self.read(&all).await?;
        }
        let judged = self.operations.iter().zip(found).enumerate();
        Ok(judged.map(|(place, (each, found))| (self.status(place, each, &found), found)).collect())
    }

    fn at(&self, places: &[usize]) -> Vec<&'a Operation> {
        places.iter().filter_map(|place| self.operations.get(*place)).collect()
    }

    async fn read(&self, places: &[usize]) -> Result<Vec<Found>, CalendarError> {
        let operations = self.at(places);
        let snapshot = Needs::of_operations(operations.iter().copied()).read(self.target).await?;
        Ok(operations.into_iter().map(|operation| snapshot.found(operation)).collect())
    }

    async fn still_missing(&mut self, all: &[usize]) -> Result<Vec<usize>, CalendarError> {
        let mut missing = Vec::new();
        for (place, (each, found)) in self.operations.iter().zip(self.read(all).await?).enumerate()
        {
            match (is_done(each, &found), is_untouched(each, &found)) {
                (true, _) => {}
                (false, true) => missing.push(place),
                (false, false) => self.overtaken.push(place),
            }
        }
        Ok(missing)
    }

    /// The operations of each request. Thresholds go first, as loads are worked out from them, and
    /// deletions last, so that a week is never left empty because its successor was refused.
    fn requests(&self, mut places: Vec<usize>) -> Vec<Vec<usize>> {
        const IN_BULK: u8 = 1;
        let lock = |place: &usize| match self.operations.get(*place) {
            Some(Operation::Set { .. }) => 0,
            Some(Operation::Put { before: None, .. }) => IN_BULK,
            Some(Operation::Delete { .. }) => 3,
            _ => 2,
        };
        places.sort_by_key(lock);
        places.chunk_by(|a, b| lock(a) == IN_BULK && lock(b) == IN_BULK).map(Vec::from).collect()
    }

    async fn attempt(&mut self, places: &[usize]) {
        let operations = self.at(places);
        let Err(error) = send(self.target, self.write, &operations).await else {
            self.execution.sent = true;
            return self.accepted.extend(places);
        };
        if !error.is_refusal() {
            self.execution.sent = true;
            let shows = |found: Vec<Found>| {
                operations.iter().zip(&found).all(|(each, found)| is_done(each, found))
            };
            if self.read(places).await.is_ok_and(shows) {
                self.execution.survived = Some(error);
                return;
            }
        }
        self.execution.stopped_by = Some(error);
    }

    /// Tells whether there were any. What came of it shows when they are read again.
    async fn resend_dropped_steps(&self, found: &[Found]) -> bool {
        let mut any = false;
        for (operation, found) in self.operations.iter().zip(found) {
            let dropped = lacks_steps(operation, found) && is_done(operation, found);
            if let Some(entry) = found.entry().filter(|_| dropped) {
                any = true;
                if let Err(error) = self.target.calendar.reread_steps(entry).await {
                    tracing::debug!("Sending the steps again failed: {error}");
                }
            }
        }
        any
    }

    fn status(&self, place: usize, operation: &Operation, found: &Found) -> OperationStatus {
        let accepted = self.accepted.contains(&place);
        // The service may keep a time or a load of its own.
        let written = found.entry().zip(operation.fields_after());
        let has_text = written.is_some_and(|(entry, wanted)| entry.fields.reads_like(&wanted));
        if is_done(operation, found) || (accepted && has_text) {
            OperationStatus::Done
        } else if self.overtaken.contains(&place) {
            OperationStatus::Overtaken
        } else if accepted && !is_untouched(operation, found) {
            OperationStatus::Altered
        } else {
            OperationStatus::NotDone
        }
    }
}

/// One operation, or several that each make a new entry.
async fn send(
    target: &Target<'_>,
    write: &str,
    operations: &[&Operation],
) -> Result<(), CalendarError> {
    match operations {
        [Operation::Update { before, fields, .. }] => target.calendar.update(before, fields).await,
        [Operation::Delete { before }] => target.calendar.delete(before).await,
        [Operation::Set { record, values, .. }] => {
            Ok(target.intervals()?.set(record, values).await?)
        }
        [Operation::Post { activity, message, .. }] => {
            Ok(target.intervals()?.post_message(&activity.id, message).await?)
        }
        puts => {
            let entries: Vec<_> = puts.iter().copied().filter_map(put_of).collect();
            target.calendar.put(&entries, write).await
        }
    }
}

fn put_of(operation: &Operation) -> Option<(&Fields, Option<&Entry>)> {
    let Operation::Put { before, fields, .. } = operation else { return None };
    Some((fields, before.as_ref()))
}

/// Whether the steps arrived is another question.
fn is_done(operation: &Operation, found: &Found) -> bool {
    match (operation, found) {
        (Operation::Set { values, .. }, Found::Values(held)) => holds(held, values),
        (Operation::Delete { .. }, Found::Nothing) | (_, Found::Message) => true,
        (_, Found::Entry(entry)) => operation.fields_after().is_some_and(|wanted| {
            entry.shows(&wanted)
                || (lacks_steps(operation, found) && entry.fields.reads_like(&wanted))
        }),
        _ => false,
    }
}

/// Whether it still holds what the operation was planned to replace.
pub(super) fn is_untouched(operation: &Operation, found: &Found) -> bool {
    match (operation, operation.entry_before(), found) {
        (Operation::Set { before, .. }, _, Found::Values(held)) => holds(held, before),
        (_, Some(before), Found::Entry(entry)) => {
            entry.is_still(before) && entry.has_steps == before.has_steps
        }
        (_, before, found) => before.is_none() && *found == Found::Nothing,
    }
}

pub(super) fn lacks_steps(operation: &Operation, found: &Found) -> bool {
    operation.needs_steps() && found.entry().is_some_and(|entry| !entry.has_steps)
}

//! What a write came to, judged from what was read back.

use feedzone_model::{Operation, Profile};
use feedzone_render::changes::{comment, headline, section, title};
use feedzone_services::intervals::IntervalsError;
use serde::Serialize;

use super::execute::{Execution, OperationStatus, is_untouched, lacks_steps};
use super::log::{Receipt, Step};
use super::plan::Plan;
use super::snapshot::Found;
use crate::sources::calendars::CalendarError;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    #[default]
    Applied,
    /// Some operations were carried out, and the others for certain were not.
    PartlyApplied,
    NotApplied,
    Unknown,
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub outcome: Outcome,
    /// Why it is no success.
    pub error: Option<String>,
    /// The failure that left the outcome unknown.
    pub cause: Option<String>,
    /// A failure that hid a write which was made all the same.
    pub verified_after: Option<String>,
    pub unchanged: bool,
    /// The write takes back another.
    pub is_undo: bool,
    /// It was carried out earlier, and has been taken back since.
    pub is_undone: bool,
    pub receipt: Option<String>,
    /// The write's id, if it is left open for a later run.
    pub open_write: Option<String>,
    /// A line for each operation that was carried out, and for each that was not.
    pub done: Vec<String>,
    pub not_done: Vec<String>,
    pub warnings: Vec<String>,
    /// Its subjects hold what was read back.
    pub plan: Plan,
}

impl Report {
    pub(super) fn nothing_to_do(plan: Plan) -> Self {
        let (warnings, is_undo) = (plan.preview.warnings.clone(), plan.undoes.is_some());
        Self { unchanged: true, is_undo, warnings, plan, ..Self::default() }
    }

    /// For a write that an earlier run made.
    pub(super) fn of_receipt(receipt: &Receipt, profile: &Profile) -> Self {
        let mut report =
            Self { unchanged: true, receipt: Some(receipt.id.clone()), ..Self::default() };
        report.is_undo = receipt.metadata.undoes.is_some();
        let results =
            receipt.steps.iter().map(|step| (&step.operation, OperationStatus::Done, &step.result));
        let mut errors = report.list(results, profile);
        if !receipt.complete {
            report.outcome = Outcome::PartlyApplied;
            errors
                .push("Only part of the plan was carried out. Send the request again.".to_owned());
        }
        Self { error: joined(&errors), ..report }
    }

    pub(super) fn of(operations: &[Operation], execution: &Execution, profile: &Profile) -> Self {
        let failure = execution.stopped_by.as_ref().map(worded);
        let refused = execution.stopped_by.as_ref().is_some_and(CalendarError::is_refusal);
        let mut report = Self::default();
        let results = operations.iter().zip(execution.results.iter().flatten());
        let mut errors =
            report.list(results.map(|(each, (status, found))| (each, *status, found)), profile);
        let has = |wanted| execution.results.iter().flatten().any(|(status, _)| *status == wanted);
        report.outcome = match execution.results {
            None if execution.sent => Outcome::Unknown,
            None => Outcome::NotApplied,
            _ if has(OperationStatus::Altered) || (has(OperationStatus::NotDone) && !refused) => {
                Outcome::Unknown
            }
            _ if report.not_done.is_empty() => Outcome::Applied,
            _ if report.done.is_empty() => Outcome::NotApplied,
            _ => Outcome::PartlyApplied,
        };
        match (report.outcome, failure) {
            (Outcome::Applied, failure) => {
                report.verified_after = failure.or(execution.survived.as_ref().map(worded));
            }
            (Outcome::Unknown, failure) => {
                let cause =
                    failure.unwrap_or_else(|| "it does not read back as it was sent".into());
                errors.insert(0, format!("It is not known whether the change was made: {cause}."));
                report.cause = Some(cause);
            }
            (_, Some(failure)) => {
                let service = execution.stopped_by.as_ref().map_or("", CalendarError::service);
                errors.insert(0, format!("{service} refused it: {failure}."));
            }
            (_, None) => errors.insert(0, "Its target was changed by someone else.".to_owned()),
        }
        Self { error: joined(&errors), ..report }
    }

    /// For a write that was read back and will not be sent again.
    pub(super) fn mark_discarded(&mut self) {
        if !self.not_done.is_empty() {
            self.outcome =
                if self.done.is_empty() { Outcome::NotApplied } else { Outcome::PartlyApplied };
            self.error = Some("It was discarded, and nothing more of it is sent.".to_owned());
            self.cause = None;
        }
    }

    /// Sorts the operations into done and not done. Gives the errors among the former.
    fn list<'a>(
        &mut self,
        results: impl Iterator<Item = (&'a Operation, OperationStatus, &'a Found)>,
        profile: &Profile,
    ) -> Vec<String> {
        let mut errors = Vec::new();
        for (operation, status, found) in results {
            let line = headline(operation, profile);
            if status != OperationStatus::Done {
                self.not_done.push(line);
                continue;
            }
            self.done.push(line);
            let Some((entry, wanted)) = found.entry().zip(operation.fields_after()) else {
                continue;
            };
            let name = title(&entry.fields);
            if lacks_steps(operation, found) {
                errors.push(format!(
                    "{name} (event {}) is on the calendar, but Intervals.icu found no steps in it, \
                     also at a second try. Open it there and save it, or send it again.",
                    entry.id
                ));
            } else if !entry.shows(&wanted) {
                self.warnings.push(format!("{name}: Intervals.icu set its own duration or load"));
            }
            let undelivered = |error| format!("{name} did not reach a device: {error}");
            self.warnings.extend(entry.device_errors.iter().map(undelivered));
        }
        errors
    }

    /// Joins the plan, whose subjects then hold what was read back.
    pub(super) fn with(mut self, mut plan: Plan, execution: &Execution) -> Self {
        for subject in &mut plan.subjects {
            let result = subject.operation.and_then(|place| execution.results.as_ref()?.get(place));
            if let Some((_, found)) = result {
                subject.found = found.clone();
            }
        }
        self.warnings.splice(..0, plan.preview.warnings.iter().cloned());
        Self { plan, ..self }
    }

    pub fn is_success(&self) -> bool {
        self.error.is_none()
    }

    /// Heads the reply, on an issue and on the web.
    pub fn title(&self) -> &'static str {
        match self {
            Self { error: Some(_), .. } => "This did not go as planned",
            Self { is_undone: true, .. } | Self { is_undo: true, .. } => "Undone",
            _ => "Done",
        }
    }

    /// Part of the marker by which a repeated run finds its comment on an issue.
    pub(crate) fn reply_kind(&self) -> &'static str {
        if self.is_success() { "done" } else { "unfinished" }
    }

    /// The receipt, as a comment on an issue.
    pub(crate) fn comment(&self) -> String {
        let operations = &self.plan.operations;
        let only_posts = !operations.is_empty()
            && operations.iter().all(|each| matches!(each, Operation::Post { .. }));
        let undoable = self.receipt.as_deref().filter(|_| !self.is_undone && !only_posts);
        comment::receipt(self.title(), &self.lines(), undoable)
    }

    /// 2 if it is not known whether the change was made.
    pub fn exit_code(&self) -> u8 {
        if self.outcome == Outcome::Unknown { 2 } else { u8::from(!self.is_success()) }
    }

    /// For a person.
    pub fn lines(&self) -> Vec<String> {
        let verdict = match (&self.error, &self.receipt) {
            (Some(error), _) => error.clone(),
            (None, Some(receipt)) if self.is_undone => {
                format!("This was carried out earlier, and undone since. Receipt {receipt}.")
            }
            (None, Some(receipt)) if self.unchanged => {
                format!("This was carried out earlier. Receipt {receipt}.")
            }
            (None, Some(receipt)) if self.is_undo => {
                format!("Undone and read back. Receipt {receipt}.")
            }
            (None, Some(receipt)) => format!("Written and read back. Receipt {receipt}."),
            (None, None) if self.unchanged => "Nothing to change.".to_owned(),
            (None, None) => "Written and read back.".to_owned(),
        };
        let sections = [
            (if self.is_undone { "Taken back" } else { "Done" }, &self.done),
            ("Not done", &self.not_done),
            ("Already so", &self.plan.preview.already),
            ("Your own workouts, which stay", &self.plan.preview.spared),
            ("Warnings", &self.warnings),
            ("Cannot be undone", &self.plan.preview.lasting),
        ];
        let sections = sections.into_iter().flat_map(|(heading, rows)| section(heading, rows));
        [verdict].into_iter().chain(sections).collect()
    }
}

/// What a receipt must hold: the operations that changed something.
pub(super) fn steps(operations: &[Operation], execution: &Execution) -> Vec<Step> {
    (operations.iter().zip(execution.results.iter().flatten()))
        .filter(|(each, (status, found))| {
            matches!(status, OperationStatus::Done | OperationStatus::Altered)
                && !is_untouched(each, found)
        })
        .map(|(each, (_, found))| Step { operation: each.clone(), result: found.clone() })
        .collect()
}

fn joined(sentences: &[String]) -> Option<String> {
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

pub(super) fn worded(error: &CalendarError) -> String {
    match error {
        CalendarError::Intervals(error) => explained(error),
        other => other.to_string(),
    }
}

/// The service's error as Section 11 words it, with advice if the request was refused or blocked.
pub fn explained(error: &IntervalsError) -> String {
    let advice = match error {
        IntervalsError::Blocked => crate::failure::IF_BLOCKED.trim_end_matches('.'),
        _ if error.is_refusal() => {
            "Check INTERVALS_KEY, and the form of ATHLETE_ID: with or without its `i`"
        }
        _ => return error.to_string(),
    };
    format!("{error} {advice}")
}

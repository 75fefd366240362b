//! What a command came to, and how that reads for a person, on an issue, and for a program.

use feedzone_model::Operation;
use feedzone_render::changes::{OpenWrite, comment, section, title};
use feedzone_render::coach_issue;
use serde_json::{Value, json};

use super::imports;
use crate::sync;
use crate::write::remote::Proposal;
use crate::write::{Plan, Report};

pub(super) const REPLANNED: &str = "That plan was not written: your check-in or your days of illness, \
     soreness or travel have changed since its preview. The coach has planned again.";

#[derive(Debug)]
pub enum Reply {
    Synced(sync::Report),
    /// With `is_stored`, the plan can be approved by its id.
    Previewed {
        plan: Box<Plan>,
        is_stored: bool,
    },
    /// A chat's preview, which holds nothing private.
    Proposed(Proposal),
    Applied(Box<Report>),
    /// An approval that the calendar has outdated, and the plan that awaits approval in its place.
    Outdated {
        plan: Box<Plan>,
        /// What became of an earlier write, if the approval had to finish one first.
        finished: Option<String>,
    },
    Coached(Box<Answer>),
    Said(Box<super::say::Said>),
    /// An approval of a plan that the coach made for another verdict, and its new answer.
    Replanned(Box<Answer>),
    /// Those that were listed, or the one that was changed.
    Imports(Vec<imports::Entry>),
    /// For a command that has only words to give. On an issue, `heading` stands above them.
    Done {
        heading: &'static str,
        lines: Vec<String>,
    },
}

#[derive(Debug)]
pub struct Answer {
    /// In the coach's words.
    pub lines: Vec<String>,
    /// The same, for a program.
    pub result: Value,
    pub calendar: Calendar,
    /// There is something that a confirmation would write or remember.
    pub needs_approval: bool,
}

#[derive(Debug)]
pub enum Calendar {
    Unchanged,
    Previewed { plan: Box<Plan>, is_stored: bool },
    Written(Box<Report>),
}

impl Reply {
    /// For a person.
    pub fn lines(&self) -> Vec<String> {
        match self {
            Self::Synced(report) => report.lines(),
            Self::Said(said) => {
                let ask = said.approval.as_ref().map(|_| {
                    [
                        String::new(),
                        "Nothing of this preview is written until you say yes.".to_owned(),
                    ]
                });
                let gap = (!said.lines.is_empty()).then(String::new);
                [said.understood.clone()]
                    .into_iter()
                    .chain(gap)
                    .chain(said.lines.clone())
                    .chain(ask.into_iter().flatten())
                    .collect()
            }
            Self::Previewed { plan, .. } | Self::Outdated { plan, .. } => plan.lines.clone(),
            Self::Proposed(Proposal::Previewed { preview: lines, .. })
            | Self::Done { lines, .. } => lines.clone(),
            Self::Proposed(Proposal::Refused(failure)) => vec![failure.with_remedy()],
            Self::Applied(report) => report.lines(),
            Self::Imports(entries) => imports::lines(entries),
            Self::Coached(answer) | Self::Replanned(answer) => {
                [answer.lines.clone(), answer.calendar.lines()].concat()
            }
        }
    }

    /// For Lambda's callers, and for HTTP's.
    pub fn json(&self) -> Value {
        match self {
            Self::Synced(report) => json!({"success": report.is_success(), "sync": report.facts()}),
            Self::Previewed { plan, is_stored } => previewed(plan, *is_stored),
            Self::Applied(report) => applied(report),
            Self::Outdated { plan, finished } => json!({
                "success": false,
                "outcome": "not_applied",
                "plan": plan.id,
                "preview": plan.lines,
                "error": "The calendar has changed since the preview. Approve this new one instead.",
                "earlier_write": finished,
            }),
            Self::Imports(entries) => json!({"success": true, "activities": entries}),
            Self::Coached(answer) => answer.json(),
            Self::Replanned(answer) => {
                let mut reply = answer.json();
                (reply["success"], reply["outcome"]) = (false.into(), "not_applied".into());
                reply["error"] = REPLANNED.into();
                reply
            }
            Self::Said(said) => json!({
                "success": said.exit_code == 0, "understood": said.understood, "text": said.lines, "approval": said.approval,
            }),
            Self::Proposed(_) | Self::Done { .. } => {
                json!({"success": self.exit_code() == 0, "report": self.lines()})
            }
        }
    }

    /// The word by which a repeated run finds this reply on an issue, and its text.
    pub(super) fn comment(&self) -> (&str, String) {
        match self {
            Self::Previewed { plan, .. } if plan.operations.is_empty() => {
                ("done", comment::said("**There is nothing to approve.**", &plan.lines))
            }
            Self::Previewed { plan, .. } => (&plan.id, comment::preview(&plan.lines, &plan.id)),
            Self::Said(said) => {
                let kind = said.receipt_kind.unwrap_or(if said.exit_code == 0 {
                    "done"
                } else {
                    "failed"
                });
                let (heading, lines) = (&said.understood, &said.lines);
                (
                    kind,
                    coach_issue::answer(
                        heading,
                        lines,
                        said.approval.as_deref(),
                        said.can_be_undone,
                    ),
                )
            }
            Self::Proposed(_) => ("done", comment::said("**Preview.**", &self.lines())),
            Self::Outdated { plan, finished } => {
                (&plan.id, comment::outdated(finished.as_deref(), &plan.lines, &plan.id))
            }
            Self::Replanned(answer) => {
                let (kind, text) = answer.comment();
                (kind, format!("**{REPLANNED}**\n\n{text}"))
            }
            Self::Applied(report) => (report.reply_kind(), report.comment()),
            Self::Imports(_) => {
                ("done", comment::said("**Imported activities, as they are now.**", &self.lines()))
            }
            Self::Coached(answer) => answer.comment(),
            Self::Done { heading, lines } if lines.is_empty() => ("done", format!("{heading}\n")),
            Self::Done { heading, lines } => ("done", comment::said(heading, lines)),
            // The numbers stay out of the issue, which outlives them and may be public.
            Self::Synced(_) => ("done", "**Synced.**\n".to_owned()),
        }
    }

    pub fn exit_code(&self) -> u8 {
        match self {
            Self::Synced(report) => u8::from(!report.is_success()),
            Self::Proposed(Proposal::Refused(failure)) => failure.exit_code(),
            Self::Applied(report) => report.exit_code(),
            Self::Said(said) => said.exit_code,
            Self::Coached(answer) | Self::Replanned(answer) => match &answer.calendar {
                Calendar::Written(report) => report.exit_code(),
                _ => 0,
            },
            _ => 0,
        }
    }

    /// Whether the same command, confirmed, would write or remember something.
    pub fn needs_confirmation(&self) -> bool {
        match self {
            Self::Previewed { plan, .. } => !plan.operations.is_empty(),
            Self::Coached(answer) => answer.needs_approval,
            _ => false,
        }
    }

    pub(super) fn report_mut(&mut self) -> Option<&mut Report> {
        match self {
            Self::Applied(report) => Some(report),
            Self::Coached(answer) => match &mut answer.calendar {
                Calendar::Written(report) => Some(report),
                _ => None,
            },
            _ => None,
        }
    }

    pub(super) fn add_warning(&mut self, warning: String) {
        if let Some(report) = self.report_mut() {
            report.warnings.push(warning);
        } else if let Self::Done { lines, .. } = self {
            lines.push(warning);
        } else if let Self::Said(said) = self {
            said.lines.extend([String::new(), warning]);
        } else {
            tracing::warn!("{warning}");
        }
    }
}

impl Answer {
    fn json(&self) -> Value {
        let mut reply = match &self.calendar {
            Calendar::Unchanged => json!({"success": true}),
            Calendar::Previewed { plan, is_stored } => previewed(plan, *is_stored),
            Calendar::Written(report) => applied(report),
        };
        (reply["text"], reply["result"]) = (self.lines.clone().into(), self.result.clone());
        reply
    }

    fn comment(&self) -> (&str, String) {
        let words = comment::said("**The coach says:**", &self.lines);
        let (kind, rest) = match &self.calendar {
            Calendar::Previewed { plan, .. } if !plan.operations.is_empty() => {
                (plan.id.as_str(), comment::preview(&plan.lines, &plan.id))
            }
            Calendar::Previewed { .. } => {
                ("done", "The calendar has all of this already.\n".to_owned())
            }
            Calendar::Written(report) => (report.reply_kind(), report.comment()),
            Calendar::Unchanged if self.needs_approval => {
                ("done", "To have it remembered, comment the same with `--confirm`.\n".to_owned())
            }
            Calendar::Unchanged => ("done", String::new()),
        };
        // The approval must not be what gives way to GitHub's limit.
        let fits = words.len() + rest.len() <= comment::MOST_CHARACTERS || rest.is_empty();
        (kind, if fits { format!("{words}\n{rest}") } else { rest })
    }
}

impl Calendar {
    /// What the coach's words do not say already.
    fn lines(&self) -> Vec<String> {
        match self {
            Self::Unchanged => Vec::new(),
            Self::Previewed { plan, .. } => {
                let removed = plan.operations.iter().filter_map(|operation| match operation {
                    Operation::Delete { before } => Some(title(&before.fields)),
                    _ => None,
                });
                let preview = &plan.preview;
                [
                    section("It takes off the calendar", &removed.collect::<Vec<_>>()),
                    section("Clashes", &preview.clashes),
                    section("Warnings", &preview.warnings),
                    section("Cannot be undone", &preview.lasting),
                    preview.open_write.as_ref().map(OpenWrite::lines).unwrap_or_default(),
                ]
                .concat()
            }
            Self::Written(report) => [vec![String::new()], report.lines()].concat(),
        }
    }
}

fn previewed(plan: &Plan, is_stored: bool) -> Value {
    let id = (is_stored && !plan.operations.is_empty()).then_some(&plan.id);
    json!({"success": true, "mode": "preview", "plan": id, "preview": plan.lines})
}

fn applied(report: &Report) -> Value {
    let Report { outcome, error, receipt, unchanged, .. } = report;
    json!({
        "success": report.is_success(), "outcome": outcome, "error": error,
        "receipt": receipt, "unchanged": unchanged, "undone": report.is_undone,
        "report": report.lines(),
    })
}

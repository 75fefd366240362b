//! What is wrong with a text, where, and how to put it right.

use std::collections::BTreeSet;
use std::fmt;

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// Intervals.icu would misread or drop something: the text must not be sent.
    Error,
    /// The text is read as written, but the result may disappoint.
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    /// Counted from 1. A problem of the whole workout names the first line that shows it.
    pub line: usize,
    pub severity: Severity,
    pub message: String,
    pub fix: String,
}

impl Severity {
    pub(crate) fn error_if(is_error: bool) -> Self {
        if is_error { Self::Error } else { Self::Warning }
    }
}

impl Problem {
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "line {}: {} {}", self.line, self.message, self.fix)
    }
}

/// Collects problems, for one line at a time.
#[derive(Default)]
pub(crate) struct Findings {
    line: usize,
    problems: Vec<Problem>,
    failed_lines: BTreeSet<usize>,
}

impl Findings {
    pub(crate) fn at(&mut self, line: usize) -> &mut Self {
        self.line = line;
        self
    }

    pub(crate) fn error(&mut self, message: impl Into<String>, fix: impl Into<String>) {
        self.add(Severity::Error, message.into(), fix.into());
    }

    pub(crate) fn warning(&mut self, message: impl Into<String>, fix: impl Into<String>) {
        self.add(Severity::Warning, message.into(), fix.into());
    }

    pub(crate) fn has_errors(&self) -> bool {
        !self.failed_lines.is_empty()
    }

    pub(crate) fn line_has_error(&self) -> bool {
        self.failed_lines.contains(&self.line)
    }

    pub(crate) fn in_order(mut self) -> Vec<Problem> {
        self.problems.sort_by_key(|problem| (problem.line, problem.severity));
        self.problems.dedup();
        self.problems
    }

    pub(crate) fn add(&mut self, severity: Severity, message: String, fix: String) {
        if severity == Severity::Error {
            self.failed_lines.insert(self.line);
        }
        self.problems.push(Problem { line: self.line, severity, message, fix });
    }
}

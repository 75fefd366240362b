//! What is wrong with a text, where, and how to put it right.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Range;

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

/// It holds wherever the athlete's thresholds are kept.
pub(crate) const SET_A_THRESHOLD: &str = "Tell the coach yours";

impl Problem {
    /// Then one fix mends every workout that has it.
    pub fn lacks_a_threshold(&self) -> bool {
        self.fix.starts_with(SET_A_THRESHOLD)
    }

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
    /// By line, in the order in which they were found.
    respellings: BTreeMap<usize, Vec<Respelling>>,
}

/// A part of a line that is sent in a form which Intervals.icu is known to read.
struct Respelling {
    /// Where it starts and ends, in bytes from the end of the line.
    from_end: (usize, usize),
    text: String,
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

    /// Replaces these bytes of `tail`, which is the end of the current line, in the text to send.
    pub(crate) fn respell(&mut self, tail: &str, part: Range<usize>, text: impl Into<String>) {
        let from_end = (tail.len().saturating_sub(part.start), tail.len().saturating_sub(part.end));
        let respelling = Respelling { from_end, text: text.into() };
        self.respellings.entry(self.line).or_default().push(respelling);
    }

    pub(crate) fn respelt(&mut self, text: &str) -> String {
        let line = |(line, number): (&str, usize)| {
            let mut parts = self.respellings.remove(&number).unwrap_or_default();
            parts.sort_by_key(|part| std::cmp::Reverse(part.from_end));
            let (mut respelt, mut done) = (String::new(), 0);
            for Respelling { from_end: (start, end), text } in parts {
                respelt += line.get(done..line.len().saturating_sub(start)).unwrap_or_default();
                respelt += &text;
                done = line.len().saturating_sub(end);
            }
            respelt + line.get(done..).unwrap_or_default()
        };
        text.lines().zip(1..).map(line).collect::<Vec<_>>().join("\n")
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

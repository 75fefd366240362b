//! Indented steps. Intervals.icu reads a text as Markdown, where an indent matters only if it puts
//! one item of a list under another.

use super::line::Line;
use crate::problem::Findings;

/// From this indent on, Markdown has no list but code or running text.
const TOO_DEEP: usize = 4;

/// The indents of one paragraph.
#[derive(Default)]
pub(super) struct Margins {
    /// Of the line that is not a step and stands above the first that is.
    title: Option<usize>,
    first_step: Option<usize>,
}

impl Margins {
    /// Notes a line. Tells whether it is a step under another, which moves to the end of the workout.
    pub(super) fn is_nested(&mut self, text: &str, line: Line, findings: &mut Findings) -> bool {
        let indent = text.len() - text.trim_start().len();
        match line {
            Line::Blank => *self = Self::default(),
            Line::Step(_) => return self.step(text, indent, findings),
            _ if self.first_step.is_none() => {
                self.title = Some(indent);
                if matches!(line, Line::Heading { .. }) && indent > 0 {
                    findings.respell(text, 0..indent, "");
                }
            }
            _ => {}
        }
        false
    }

    fn step(&mut self, text: &str, indent: usize, findings: &mut Findings) -> bool {
        let is_first = self.first_step.is_none();
        let margin = *self.first_step.get_or_insert(indent);
        if indent > margin {
            findings.error(
                "A step indented under another leaves its place and moves to the end of the workout.",
                "Remove the indent: put the dash in the first column.",
            );
        } else if margin > 0 {
            findings.respell(text, 0..indent, "");
            if is_first && (self.title != Some(0) || margin >= TOO_DEEP) {
                findings.warning(
                    "Intervals.icu may not read steps with this indent in their place.",
                    "Remove the indent: put the dash in the first column.",
                );
            }
        }
        indent > margin
    }

    /// The step stands left of those above it, as if it had left their block.
    pub(super) fn is_outdented(&self, text: &str) -> bool {
        self.first_step > Some(text.len() - text.trim_start().len())
    }
}

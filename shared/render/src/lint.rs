//! Checked workout text, in words.

use feedzone_workout::{Checked, Context};

/// Steps and totals are left out after an error, since they would be a guess.
pub fn lines(checked: &Checked, context: &Context) -> Vec<String> {
    let mut lines = Vec::new();
    if !checked.has_errors() {
        lines.extend(checked.workout.describe(context));
        lines.extend(checked.estimate.describe(context).map(|total| format!("Total: {total}")));
    }
    lines.extend(checked.problems.iter().map(|problem| {
        format!("{}: {problem}", if problem.is_error() { "error" } else { "warning" })
    }));
    if checked.problems.is_empty() {
        lines.push("No problems.".into());
    }
    lines
}

//! Answers on an issue. Whatever the athlete or a chat wrote stays inside a code block.

use super::clipped;
use crate::text::code_block;

/// Leaves room under GitHub's 65,536 characters for the fence and for our own words.
pub const MOST_CHARACTERS: usize = 60_000;

pub fn preview(lines: &[String], plan: &str, replaces_outdated: bool) -> String {
    let heading = if replaces_outdated {
        "**Nothing was written: the calendar has changed since that preview.** Here is a new one."
    } else {
        "**Preview.** Nothing is written yet."
    };
    let ask =
        format!("To apply it, comment this line within 24 hours:\n\n```text\n/approve {plan}\n```");
    format!("{}\n{ask}\n", said(heading, lines))
}

pub fn receipt(lines: &[String], success: bool, undoable: Option<&str>) -> String {
    let heading = if success { "**Done.**" } else { "**This did not go as planned.**" };
    let undo = undoable.map(|id| format!("\nTo take it back, comment `/undo {id}`.\n"));
    said(heading, lines) + &undo.unwrap_or_default()
}

/// `heading` is our own Markdown.
pub fn said(heading: &str, lines: &[String]) -> String {
    let mut room = MOST_CHARACTERS;
    let fitting = lines.iter().map(|line| clipped_once(line)).take_while(|line| {
        let left = room.checked_sub(line.len() + 1);
        room = left.unwrap_or_default();
        left.is_some()
    });
    let mut shown: Vec<String> = fitting.collect();
    if shown.len() < lines.len() {
        shown.push(format!("... and {} more lines", lines.len() - shown.len()));
    }
    format!("{heading}\n\n{}", code_block(&shown.join("\n")))
}

/// The lines of a preview are cut already, and a second cut would hide by how much.
fn clipped_once(line: &str) -> String {
    if line.chars().count() > 2 * super::LONGEST_LINE { clipped(line) } else { line.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_fits_whatever_it_quotes() {
        for line in ["`".repeat(100_000), "é".repeat(1_200), "`".repeat(1_200), String::new()] {
            let comment = preview(&vec![line; 70], "0123456789", false);
            assert!(comment.chars().count() < 65_000);
            assert!(comment.ends_with("/approve 0123456789\n```\n"));
        }
        assert!(said("Sorry", &vec!["x".repeat(99); 700]).contains("... and 100 more lines"));
    }
}

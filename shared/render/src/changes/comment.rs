//! Answers on an issue. Whatever the athlete or a chat wrote stays inside a code block.

use super::clipped;
use crate::text::code_block;

/// Leaves room under GitHub's 65,536 characters for the fence and for our own words.
pub const MOST_CHARACTERS: usize = 60_000;

pub fn preview(lines: &[String], plan: &str) -> String {
    to_approve("**Preview.** Nothing is written yet.", lines, plan)
}

/// The new preview that an approval gets. `finished` tells of an earlier write that it had to end.
pub fn outdated(finished: Option<&str>, lines: &[String], plan: &str) -> String {
    let heading = format!("**{}**", super::outdated_notice(finished.is_some()));
    let earlier = finished.into_iter().flat_map(|text| [text.to_owned(), String::new()]);
    to_approve(&heading, &earlier.chain(lines.iter().cloned()).collect::<Vec<_>>(), plan)
}

fn to_approve(heading: &str, lines: &[String], plan: &str) -> String {
    let ask = "To drop it, comment `/discard`. To apply it within 24 hours, tick the box, reply **yes**, or comment this line:";
    let button = crate::buttons::approval_box(plan);
    format!("{}\n{button}\n{ask}\n\n```text\n/approve {plan}\n```\n", said(heading, lines))
}

pub fn receipt(title: &str, lines: &[String], undoable: Option<&str>) -> String {
    let undo = undoable.map(|id| format!("\nTo take it back, comment `/undo {id}`.\n"));
    said(&format!("**{title}.**"), lines) + &undo.unwrap_or_default()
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
            let comment = preview(&vec![line; 70], "0123456789");
            assert!(comment.chars().count() < 65_000);
            assert!(comment.ends_with("/approve 0123456789\n```\n"));
        }
        assert!(said("Sorry", &vec!["x".repeat(99); 700]).contains("... and 100 more lines"));
    }
}

//! Previews and receipts of writes, for the athlete to read. All of it is plain text.

pub mod comment;
mod operation;
mod values;

// A preview names the year, because chats get it wrong.
use chrono::NaiveDate;
pub use feedzone_model::format::{day_with_year as day, hours_and_minutes as hours};
use feedzone_model::{Operation, Profile};

pub use crate::brief::HOW_TO_ASK;
use crate::text::counted;
pub use operation::{headline, title};

/// A longer line is cut, and says so.
const LONGEST_LINE: usize = 600;

/// What a plan would do.
#[derive(Clone, Debug, Default)]
pub struct Preview {
    pub changes: Vec<Change>,
    /// What was asked for and is so already.
    pub already: Vec<String>,
    /// The athlete's own workouts that `replace_week` leaves.
    pub spared: Vec<String>,
    pub weeks: Vec<Week>,
    pub clashes: Vec<String>,
    pub warnings: Vec<String>,
    /// What an undo would not bring back.
    pub lasting: Vec<String>,
    pub open_write: Option<OpenWrite>,
}

/// An approved write whose outcome is not known yet.
#[derive(Clone, Debug)]
pub struct OpenWrite {
    pub id: String,
    /// A headline for each of its operations.
    pub changes: Vec<String>,
}

impl OpenWrite {
    pub fn lines(&self) -> Vec<String> {
        let heading = format!(
            "Write {0} is still open. The next approval or sync finishes it, unless you drop it \
             with `discard {0}`",
            self.id
        );
        section(&heading, &self.changes)
    }
}

/// Why an approval gets a new preview. It may have had to finish an earlier write first.
pub fn outdated_notice(finished_a_write: bool) -> &'static str {
    if finished_a_write {
        "An earlier write was still open, and was dealt with first. This plan was not written: the \
         calendar has changed since that preview. Here is a new one."
    } else {
        "Nothing was written: the calendar has changed since that preview. Here is a new one."
    }
}

#[derive(Clone, Debug)]
pub struct Change {
    pub operation: Operation,
    /// Of the entry that it leaves.
    pub totals: Totals,
    /// The steps of a new text, with their targets in watts, beats or pace.
    pub steps: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    pub seconds: Option<f64>,
    pub load: Option<f64>,
}

/// The workouts and races of one week.
#[derive(Clone, Debug)]
pub struct Week {
    pub start: NaiveDate,
    pub before: Vec<Totals>,
    pub after: Vec<Totals>,
}

impl Preview {
    pub fn lines(&self, profile: &Profile) -> Vec<String> {
        let mut lines = vec![match self.changes.len() {
            0 => "Nothing to change.".to_owned(),
            count => format!("{}:", counted(count, "change", "changes")),
        }];
        for change in &self.changes {
            lines.extend([String::new(), headline(&change.operation, profile)]);
            let details = operation::details(change, profile);
            lines.extend(details.iter().map(|line| format!("    {line}").trim_end().to_owned()));
        }
        let weeks: Vec<String> = self.weeks.iter().map(Week::line).collect();
        for (heading, rows) in [
            ("Already so", &self.already),
            (
                "Your own workouts stay, unless the request names them or has \"own\": true",
                &self.spared,
            ),
            ("Planned training, before -> after", &weeks),
            ("Clashes", &self.clashes),
            ("Warnings", &self.warnings),
            ("Cannot be undone", &self.lasting),
        ] {
            lines.extend(section(heading, rows));
        }
        lines.extend(self.open_write.iter().flat_map(OpenWrite::lines));
        lines.iter().map(|line| clipped(line)).collect()
    }
}

impl Week {
    fn line(&self) -> String {
        let sum = |totals: &[Totals], part: fn(&Totals) -> Option<f64>| {
            totals.iter().filter_map(part).sum::<f64>().round().abs()
        };
        let [time_before, time_after] =
            [&self.before, &self.after].map(|side| hours(sum(side, |each| each.seconds)));
        let [load_before, load_after] =
            [&self.before, &self.after].map(|side| sum(side, |each| each.load));
        let gaps = self.after.iter().filter(|each| each.seconds.and(each.load).is_none()).count();
        let caveat = match gaps {
            0 => String::new(),
            _ => format!(" ({} without time or load)", counted(gaps, "session", "sessions")),
        };
        format!(
            "Week of {}: {time_before} -> {time_after}, load {load_before} -> {load_after}{caveat}",
            day(self.start)
        )
    }
}

/// A heading and its rows, or nothing without rows.
pub fn section(heading: &str, rows: &[String]) -> Vec<String> {
    if rows.is_empty() {
        return Vec::new();
    }
    let rows = rows.iter().map(|row| clipped(&format!("  {row}")));
    [String::new(), format!("{heading}:")].into_iter().chain(rows).collect()
}

/// One line, so that a name cannot pass for a line of the preview.
fn clipped(line: &str) -> String {
    let letters = line.chars().map(|each| if each.is_control() { ' ' } else { each });
    let shown: String = letters.take(LONGEST_LINE).collect();
    match line.chars().count().saturating_sub(LONGEST_LINE) {
        0 => shown,
        more => format!("{shown}... ({more} more characters)"),
    }
}

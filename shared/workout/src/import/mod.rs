//! The workout files of trainer apps, turned into workout text.

mod course;
mod zwo;

use feedzone_model::Family;

use crate::problem::Findings;
use crate::{
    Amount, Block, Checked, Context, Length, Problem, SIZE_LIMIT, Scale, Step, Target, Workout,
    check,
};

/// The largest file that is read, in bytes of UTF-8. Markup takes more room than workout text.
pub const FILE_LIMIT: usize = 4 * SIZE_LIMIT;
const MOST_CUE_BYTES: usize = 100;

/// A ZWO, MRC or ERG file.
#[derive(Clone, Debug, PartialEq)]
pub struct WorkoutFile {
    pub name: Option<String>,
    /// The activity type: `Ride` or `Run`.
    pub sport: &'static str,
    /// Of the file itself. After an error, the text may lack steps.
    pub problems: Vec<Problem>,
    pub text: String,
    /// The file's line for each step of the text.
    step_lines: Vec<usize>,
}

/// What a format's reader finds.
#[derive(Default)]
struct Contents {
    name: Option<String>,
    is_run: bool,
    /// Each with its line in the file.
    blocks: Vec<(usize, Block)>,
}

impl WorkoutFile {
    /// Knows the format by the contents. `None` if they are in none of the three.
    pub fn read(text: &str) -> Option<Self> {
        let start = text.trim_start_matches(|it: char| it.is_whitespace() || it == '\u{feff}');
        let read = match start {
            _ if zwo::starts(start) => zwo::read,
            _ if course::starts(start) => course::read,
            _ => return None,
        };
        let mut findings = Findings::default();
        let contents = if text.len() > FILE_LIMIT {
            findings.at(1).error(
                format!("The file is over {} KiB, far larger than a workout.", FILE_LIMIT / 1024),
                "Check that it is the right file, and holds one workout.",
            );
            Contents::default()
        } else {
            read(
                &text.replace('\u{feff}', "").replace("\r\n", "\n").replace('\r', "\n"),
                &mut findings,
            )
        };
        if contents.blocks.is_empty() && !findings.has_errors() {
            findings.at(1).error("The file has no step.", "Export the workout again.");
        }
        let lines =
            |(line, block): &(usize, Block)| std::iter::repeat_n(*line, block.steps().len());
        let step_lines = contents.blocks.iter().flat_map(lines).collect();
        let blocks = contents.blocks.into_iter().map(|(_, block)| block).collect();
        Some(Self {
            name: contents.name.map(|name| one_line(&name)).filter(|name| !name.is_empty()),
            sport: if contents.is_run { "Run" } else { "Ride" },
            problems: findings.in_order(),
            text: Workout { blocks }.to_string(),
            step_lines,
        })
    }

    /// The activity type to read it as: the one asked for, unless the file is a run and that is not.
    pub fn sport_for<'a>(&self, asked: &'a str) -> &'a str {
        let is_run = |sport| Family::of(Some(sport)) == Family::Run;
        if is_run(self.sport) && !is_run(asked) { self.sport } else { asked }
    }

    /// As [`check`] for its text, with each problem at its line in the file.
    pub fn check(&self, context: &Context) -> Checked {
        let mut checked = check(&self.text, context);
        // A heading belongs to the step under it.
        let place = |steps: &mut usize, line: &str| {
            let place = self.step_lines.get(*steps).copied();
            *steps += usize::from(line.starts_with('-'));
            Some(place)
        };
        let places: Vec<_> = self.text.lines().scan(0, place).collect();
        for problem in &mut checked.problems {
            problem.line = places.get(problem.line - 1).copied().flatten().unwrap_or(1);
        }
        checked.problems.extend(self.problems.iter().cloned());
        checked.problems.sort_by_key(|problem| (problem.line, problem.severity));
        checked
    }
}

/// Letters of an old Windows encoding, which cannot be told from each other, are left out.
fn one_line(text: &str) -> String {
    let text = text.replace(char::REPLACEMENT_CHARACTER, "").replace(char::is_control, " ");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Makes the message the step's cue, unless it has one, or the message would be read as more than that.
fn offer_cue(step: &mut Step, message: &str) {
    let cue = one_line(message);
    if !step.cue.is_empty() || cue.len() > MOST_CUE_BYTES {
        return;
    }
    let cued = Step { cue, ..step.clone() };
    let (mut findings, text) = (Findings::default(), cued.to_string());
    let read = crate::parse::parse(&text, Context::default().setting(), &mut findings).workout;
    if findings.in_order().is_empty() && read.blocks == [Block::Step(cued.clone())] {
        *step = cued;
    }
}

/// A finite number that is not negative, with a decimal point or comma.
fn number(text: &str) -> Option<f64> {
    let number: f64 = text.trim().replace(',', ".").parse().ok()?;
    (0.0..1e9).contains(&number).then_some(number.abs())
}

/// From the start to the end, or steady if they are equal once rounded.
fn target((start, end): (f64, f64), scale: Scale) -> Target {
    let steps = if scale == Scale::PercentFtp || scale == Scale::PercentPace { 10.0 } else { 1.0 };
    let [start, end] = [start, end].map(|value| (value * steps).round() / steps);
    let amount = if start == end { Amount::Value(start) } else { Amount::Range(start, end) };
    Target { amount, scale }
}

/// A step that moves through its target's range, if that is one.
fn ramp(length: Length, target: Target) -> Step {
    let ramp = matches!(target.amount, Amount::Range(..));
    Step { ramp, targets: vec![target], ..Step::new(length) }
}

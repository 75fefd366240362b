//! Workouts: Intervals.icu's text (parse, lint, estimate, print), and the files of devices and trainers.
//!
//! Intervals.icu accepts any text and silently drops or misreads what it does not understand, so
//! [`check`] reads a text as it would and says where the two would differ from what was meant.
//!
//! Invariant: no network, clock or environment. No text panics, and the work is bounded by
//! [`SIZE_LIMIT`].

mod bare;
mod context;
mod describe;
mod document;
mod estimate;
mod export;
mod import;
mod lint;
mod memo;
mod pace;
mod parse;
mod print;
mod problem;
mod tree;

pub use context::Context;
pub use document::DocumentStep;
pub use estimate::Estimate;
pub use export::{fit, zwo};
pub use import::{FILE_LIMIT, WorkoutFile};
pub use pace::{PaceUnit, format_pace, parse_pace};
pub use problem::{Problem, Severity};
pub use tree::{
    Amount, Block, Intensity, Length, LengthUnit, Repeat, Scale, Step, Target, Workout,
};

use memo::Memo;
use parse::Setting;
use problem::Findings;

/// The longest text that is read, in bytes. A long real workout has about 1,000.
pub const SIZE_LIMIT: usize = 64 * 1024;
/// The most times that a block may repeat.
pub const REPEAT_LIMIT: u32 = 100;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Checked {
    /// The text to send: the one given, with plain line ends and spaces and no byte-order mark, and
    /// with a form that is known to work in the place of one that is only doubtful.
    pub text: String,
    /// Where there are errors, this and the estimate are a best guess.
    pub workout: Workout,
    /// In the order of their lines.
    pub problems: Vec<Problem>,
    pub estimate: Estimate,
}

impl Checked {
    pub fn has_errors(&self) -> bool {
        self.problems.iter().any(Problem::is_error)
    }
}

/// Reads, lints and estimates a workout. Text without a step is an error, unless it is blank or
/// the sport is a gym session, whose description may be any prose.
pub fn check(text: &str, context: &Context) -> Checked {
    thread_local!(static CHECKED: Memo<Context, Checked> = const { Memo::new() });
    CHECKED.with(|memo| memo.get(text, context, || check_anew(text, context)))
}

fn check_anew(text: &str, context: &Context) -> Checked {
    let mut findings = Findings::default();
    let Some(text) = parse::normalise(text, &mut findings) else {
        return Checked { problems: findings.in_order(), ..Checked::default() };
    };
    let parsed = parse::parse(&text, context.setting(), &mut findings);
    let estimate = parsed.workout.estimate(context);
    lint::lint(&parsed, context, &mut findings);
    if parsed.steps.is_empty() && !(text.is_empty() || context.is_gym() || findings.has_errors()) {
        findings.at(1).error("The text has no step.", "Write steps such as `- 10m 60%`.");
    }
    let text = findings.respelt(&text);
    let mut problems = findings.in_order();
    if context.is_gym() {
        // Prose may lose a step, but Intervals.icu would put `400m` on the calendar as 400 minutes.
        let misread = lint::length_errors(&parsed, context);
        for problem in problems.iter_mut().filter(|problem| !misread.contains(problem)) {
            problem.severity = Severity::Warning;
        }
    }
    Checked { text, workout: parsed.workout, problems, estimate }
}

/// The workout of [`check`], which is a best guess where the text has errors, at a part of its cost.
pub fn guess(text: &str, context: &Context) -> Workout {
    parsed(text, context).0
}

/// Only reads a workout, which costs far less than [`check`]. `None` if the text cannot be read.
pub fn read(text: &str, context: &Context) -> Option<Workout> {
    let (workout, has_errors) = parsed(text, context);
    (!has_errors).then_some(workout)
}

/// The workout, and whether its text has errors.
fn parsed(text: &str, context: &Context) -> (Workout, bool) {
    thread_local!(static PARSED: Memo<Setting, (Workout, bool)> = const { Memo::new() });
    let setting = context.setting();
    let parse = || {
        let mut findings = Findings::default();
        let text = parse::normalise(text, &mut findings);
        let parsed = text.map(|text| parse::parse(&text, setting, &mut findings).workout);
        (parsed.unwrap_or_default(), findings.has_errors())
    };
    PARSED.with(|memo| memo.get(text, &setting, parse))
}

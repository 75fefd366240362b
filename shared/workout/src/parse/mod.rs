//! Text to a workout, read as Intervals.icu reads it.

mod cue;
mod indent;
mod length;
mod line;
mod step;
mod stray;
mod target;
mod token;
mod words;

use indent::Margins;
pub(crate) use length::of_pool;
use line::Line;

use crate::problem::Findings;
use crate::{Block, REPEAT_LIMIT, Repeat, SIZE_LIMIT, Step, Workout};

/// All that the reading of a text depends on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Setting {
    pub(crate) gym: bool,
    pub(crate) in_pool: bool,
}

pub(crate) struct Parsed {
    pub(crate) workout: Workout,
    pub(crate) steps: Vec<Placed>,
    /// Metres.
    pub(crate) pool_length: Option<f64>,
}

/// A step, and what the linter needs to know of how it was written.
pub(crate) struct Placed {
    pub(crate) line: usize,
    pub(crate) step: Step,
    pub(crate) times: u32,
    /// The count of a length written as `400m`.
    pub(crate) bare_minutes: Option<u32>,
}

/// The text with plain line ends and spaces, unless it cannot be read at all.
pub(crate) fn normalise(text: &str, findings: &mut Findings) -> Option<String> {
    if text.len() > SIZE_LIMIT {
        findings.at(1).error(
            format!("The text is over {} KiB, far longer than a workout.", SIZE_LIMIT / 1024),
            "Check that it is the right text, and holds one workout.",
        );
        return None;
    }
    let plain: String = (text.replace("\r\n", "\n").chars())
        .filter(|c| {
            !matches!(
                c,
                '\u{feff}'
                    | '\u{200b}'
                    | '\u{200e}'
                    | '\u{200f}'
                    | '\u{2060}'
                    | '\u{ad}'
                    | '\u{1a}'
            )
        })
        .map(|c| match c {
            '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => '\n',
            _ if c.is_whitespace() => ' ',
            _ => c,
        })
        .collect();
    let lines: Vec<&str> = plain.trim_end().lines().map(str::trim_end).collect();
    let unreadable = |c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER;
    if let Some(index) = lines.iter().position(|line| line.contains(unreadable)) {
        findings.at(index + 1).error(
            "The text has a character that cannot be read: its encoding is not UTF-8.",
            "Save it as plain text in UTF-8.",
        );
        return None;
    }
    Some(lines.join("\n"))
}

pub(crate) fn parse(text: &str, setting: Setting, findings: &mut Findings) -> Parsed {
    let Setting { gym, in_pool } = setting;
    let lines: Vec<Line> = text.lines().map(|line| Line::of(line, gym)).collect();

    let mut parser = Parser { findings, gym, in_pool, draft: Draft::default() };
    let (mut previous, mut margins) = (Line::Blank, Margins::default());
    for (index, (line, written)) in lines.iter().copied().zip(text.lines()).enumerate() {
        let is_nested = margins.is_nested(written, line, parser.findings.at(index + 1));
        let following = lines.get(index + 1..).unwrap_or_default();
        match line {
            Line::Blank => parser.draft.end_paragraph(),
            Line::Step(text) => {
                if margins.is_outdented(written) && parser.draft.repeat.is_some() {
                    parser.findings.error(
                        "Less indent does not end the repeat: this step is repeated too.",
                        "Put a blank line before it.",
                    );
                }
                parser.step(index + 1, text, is_nested);
            }
            Line::Heading { label, times } => parser.heading(label, times, following),
            Line::Prose(text) => parser.prose(text, previous, following),
        }
        previous = line;
    }
    let mut draft = parser.draft;
    draft.end_paragraph();
    draft.blocks.extend(draft.nested.into_iter().map(Block::Step));
    let pool_length = text.lines().find_map(of_pool).and_then(crate::Length::metres);
    Parsed { workout: Workout { blocks: draft.blocks }, steps: draft.steps, pool_length }
}

struct Parser<'a> {
    findings: &'a mut Findings,
    gym: bool,
    in_pool: bool,
    draft: Draft,
}

#[derive(Default)]
struct Draft {
    blocks: Vec<Block>,
    steps: Vec<Placed>,
    /// Intervals.icu moves these to the end.
    nested: Vec<Step>,
    /// This paragraph's lines since its last step.
    prose: Vec<String>,
    repeat: Option<Repeat>,
    paragraph_has_step: bool,
}

impl Parser<'_> {
    fn step(&mut self, line: usize, text: &str, is_nested: bool) {
        self.draft.paragraph_has_step = true;
        if text.contains("\\n") {
            return self
                .findings
                .error("`\\n` is not a line break.", "Give each step its own line.");
        }
        let Some((step, bare_minutes)) = step::read(text, self.in_pool, self.findings) else {
            return;
        };
        let times = self.draft.repeat.as_ref().map_or(1, |repeat| repeat.times);
        if times > 1 && self.draft.prose.is_empty() && names_cooldown(&step.cue) {
            self.findings.warning(
                format!("The cool-down is part of the repeat, so it is done {times} times."),
                "Put a blank line before it.",
            );
        }
        self.draft.steps.push(Placed { line, step: step.clone(), times, bare_minutes });
        match &mut self.draft.repeat {
            _ if is_nested => self.draft.nested.push(step),
            Some(repeat) => repeat.steps.push(step),
            None => self.draft.push_step(step),
        }
    }

    fn heading(&mut self, label: &str, times: u32, following: &[Line]) {
        let mut heading = Repeat { label: label.to_owned(), times, steps: Vec::new() };
        let next = following.iter().find(|line| **line != Line::Blank);
        let leads_on = next.is_some_and(|line| !matches!(line, Line::Prose(_)));
        let has_steps = following.first().is_some_and(|line| *line != Line::Blank);
        let (message, fix) = if self.draft.repeat.is_some() {
            (
                format!("`{times}x` is inside another repeat, and repeats cannot be nested."),
                "Write the inner block out once for each set, with a blank line before each.",
            )
        } else if !(leads_on || has_steps) {
            if !label.is_empty() || self.gym {
                return self.draft.prose.push(heading.heading());
            }
            (format!("`{times}x` has no steps under it."), "Put it on the line above its steps.")
        } else if !has_steps {
            (
                format!("The blank line after `{times}x` ends the repeat, so its steps run once."),
                "Remove the blank line.",
            )
        } else if self.draft.paragraph_has_step {
            (
                format!(
                    "Without a blank line before it, `{times}x` is lost and its steps run once."
                ),
                "Put a blank line before the heading.",
            )
        } else {
            if !(1..=REPEAT_LIMIT).contains(&times) {
                self.findings.error(
                    format!("`{times}x` is not a plausible count."),
                    format!("Repeat a block 1 to {REPEAT_LIMIT} times."),
                );
            }
            let above: String = self.draft.prose.drain(..).map(|line| line + "\n").collect();
            heading.label.insert_str(0, &above);
            self.draft.repeat = Some(heading);
            return;
        };
        self.findings.error(message, fix);
    }

    fn prose(&mut self, text: &str, previous: Line, following: &[Line]) {
        let above_step = following.first().is_some_and(|line| line.is_step());
        let titles_steps = following.iter().take(2).any(|line| line.is_step());
        let lone_end = names_warmup(text) || names_cooldown(text);
        let among_steps =
            previous.is_step() || self.draft.repeat.is_some() || lone_end && !titles_steps;
        if self.gym {
            // Sets and exercises are not a failed attempt at steps.
        } else if line::is_shorthand(text) && !following.iter().take(2).any(is_heading) {
            stray::report_inline_repeat(&token::tokens(text), self.findings);
        } else if let Some(step) = line::missed_step(text, among_steps) {
            self.findings.error(
                "Only a line that starts with a plain hyphen is a step, so this one is dropped.",
                format!("Write `- {step}`."),
            );
        } else if self.draft.repeat.is_none()
            || previous.is_step() && line::missed_count(text).is_some()
        {
            self.report_missed_heading(text, following);
        } else if above_step && previous.is_step() {
            self.findings.error(
                "A line of text does not end the repeat: the steps under it are repeated too.",
                "Put a blank line before it, or move it into a step's cue.",
            );
        }
        self.draft.prose.push(text.to_owned());
    }

    fn report_missed_heading(&mut self, text: &str, following: &[Line]) {
        let above_step = following.first().is_some_and(|line| line.is_step());
        let near_step = matches!(following, [Line::Blank, next, ..] if next.is_step());
        let bare = text.split_whitespace().count() <= 3 && !text.contains('#');
        let fix = |times| format!("End the line straight above the steps with a plain `{times}x`.");
        match (line::missed_count(text), line::count_in_title(text)) {
            (Some(times), _) if above_step || near_step && bare && !names_a_length(text) => {
                self.findings.error(
                    format!(
                        "This is not a repeat heading, so its steps run once, not {times} times."
                    ),
                    fix(times),
                )
            }
            (_, Some(times)) if above_step => self.findings.warning(
                "The count in this line repeats nothing: the steps under it run once.",
                fix(times),
            ),
            _ => {}
        }
    }
}

impl Draft {
    fn push_step(&mut self, step: Step) {
        let title = self.prose.last().map(|line| line.trim().to_lowercase());
        let block = match title.as_deref() {
            Some("warmup") => Block::Warmup(step),
            Some("cooldown") => Block::Cooldown(step),
            _ => Block::Step(step),
        };
        if !matches!(block, Block::Step(_)) {
            self.prose.pop();
        }
        self.end_prose();
        self.blocks.push(block);
    }

    fn end_prose(&mut self) {
        if !self.prose.is_empty() {
            self.blocks.push(Block::Prose(std::mem::take(&mut self.prose).join("\n")));
        }
    }

    fn end_paragraph(&mut self) {
        match self.repeat.take() {
            Some(repeat) if repeat.steps.is_empty() => self.prose.insert(0, repeat.heading()),
            repeat => self.blocks.extend(repeat.map(Block::Repeat)),
        }
        self.end_prose();
        self.paragraph_has_step = false;
    }
}

fn is_heading(line: &Line) -> bool {
    matches!(line, Line::Heading { .. })
}

fn names_warmup(text: &str) -> bool {
    starts_loosely_with(text, "warmup")
}

fn names_cooldown(text: &str) -> bool {
    starts_loosely_with(text, "cooldown")
}

/// Whatever the case, the spaces and the hyphens.
fn starts_loosely_with(text: &str, word: &str) -> bool {
    let letters = text.chars().filter(|each| !matches!(each, ' ' | '-'));
    letters.flat_map(char::to_lowercase).take(word.len()).eq(word.chars())
}

/// `4 x 8min` above a blank line is the workout's title.
fn names_a_length(text: &str) -> bool {
    step::has_length(&token::tokens(text))
}

//! The brief's sections in their order, and what gives way when they do not fit.

use super::{Line, Part, Role, Sections, Topic};

pub const MOST_BYTES: usize = 8000;
pub const MOST_LINES: usize = 150;
/// So many addresses fill their section's share of the bytes. Further ones give way before any day does.
const SURE_LINKS: usize = 8;

/// A title, lines that stay, then entries of which the last give way first.
#[derive(Default)]
pub(super) struct Section {
    title: String,
    kept: Vec<Line>,
    entries: Vec<Entry>,
    /// The names of the entries that gave way.
    left_out: Vec<String>,
}

struct Entry {
    name: String,
    text: String,
    shorter: Option<String>,
    is_shortened: bool,
    role: Option<Role>,
}

pub(super) struct Layout {
    pub(super) header: Section,
    pub(super) today: Section,
    pub(super) warnings: Section,
    pub(super) outlook: Section,
    pub(super) load: Section,
    pub(super) past: Section,
    pub(super) key_workouts: Section,
    pub(super) to_come: Section,
    pub(super) settings: Section,
    pub(super) changes: Section,
    pub(super) more: Section,
    pub(super) written: String,
}

impl Section {
    pub(super) fn titled(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// The line's length must have a bound, since nothing removes it.
    pub(super) fn keep(&mut self, line: impl Into<Option<String>>) {
        self.kept.extend(line.into().map(Line::plain));
    }

    /// As [`Self::keep`], for a line with a role.
    pub(super) fn keep_lines(&mut self, lines: impl IntoIterator<Item = Line>) {
        self.kept.extend(lines);
    }

    pub(super) fn add_as(&mut self, role: Role, name: impl Into<String>, text: String) {
        self.entries.push(Entry {
            name: name.into(),
            text,
            shorter: None,
            is_shortened: false,
            role: Some(role),
        });
    }

    pub(super) fn add(&mut self, name: impl Into<String>, text: String) {
        self.add_with_shorter(name, text, None);
    }

    pub(super) fn add_with_shorter(
        &mut self,
        name: impl Into<String>,
        text: String,
        shorter: Option<String>,
    ) {
        let shorter = shorter.filter(|shorter| shorter.len() < text.len());
        self.entries.push(Entry {
            name: name.into(),
            text,
            shorter,
            is_shortened: false,
            role: None,
        });
    }

    fn shorten(&mut self) -> bool {
        self.entries.iter_mut().rev().any(|entry| {
            let Some(shorter) = entry.shorter.take() else { return false };
            (entry.text, entry.is_shortened) = (shorter, true);
            true
        })
    }

    fn drop_last(&mut self) -> bool {
        self.entries.pop().map(|entry| self.left_out.insert(0, entry.name)).is_some()
    }

    fn part(&self, topic: Topic) -> Option<Part> {
        let shortened: Vec<&String> = self
            .entries
            .iter()
            .filter(|entry| entry.is_shortened)
            .map(|entry| &entry.name)
            .collect();
        let notes = [
            note("Details left out", &shortened),
            note("Left out", &Vec::from_iter(&self.left_out)),
        ];
        let entries =
            self.entries.iter().map(|it| Line { text: it.text.clone(), role: it.role.clone() });
        let notes = notes.into_iter().flatten().map(Line::plain);
        let lines: Vec<Line> = self.kept.iter().cloned().chain(entries).chain(notes).collect();
        (!lines.is_empty()).then(|| Part { topic, title: self.title.clone(), lines })
    }
}

fn note(what: &str, names: &[&String]) -> Option<String> {
    let names = match names {
        [] => return None,
        [only] => (*only).clone(),
        [first, second] => format!("{first} and {second}"),
        [first, .., last] => format!("from {first} to {last}"),
    };
    Some(format!("{what} for length: {names}."))
}

impl Layout {
    pub(super) fn fitted(mut self) -> Sections {
        loop {
            let sections = self.sections();
            if sections.fits() || !self.give_way() {
                return sections;
            }
        }
    }

    /// Makes one cut. The header and today's section are never touched.
    fn give_way(&mut self) -> bool {
        self.to_come.shorten()
            || (self.more.entries.len() > SURE_LINKS && self.more.drop_last())
            || self.to_come.drop_last()
            || self.past.shorten()
            || self.past.drop_last()
            || [
                &mut self.more,
                &mut self.key_workouts,
                &mut self.load,
                &mut self.settings,
                &mut self.changes,
                &mut self.outlook,
                &mut self.warnings,
            ]
            .into_iter()
            .any(Section::drop_last)
    }

    fn sections(&self) -> Sections {
        let parts = [
            self.header.part(Topic::Header),
            self.today.part(Topic::Today),
            self.warnings.part(Topic::Warnings),
            self.outlook.part(Topic::Outlook),
            self.load.part(Topic::Load),
            self.past.part(Topic::Past),
            self.key_workouts.part(Topic::KeyWorkouts),
            self.to_come.part(Topic::ToCome),
            self.settings.part(Topic::Settings),
            self.changes.part(Topic::Changes),
            self.more.part(Topic::More),
        ];
        let (written, end) = (self.written.clone(), Some(format!("END {}", self.written)));
        Sections { written, parts: parts.into_iter().flatten().collect(), end }
    }
}

//! The brief's sections in their order, and what gives way when they do not fit.

use super::key_workouts::MOST_KINDS;
use super::{Line, Part, Role, Sections, Topic};

pub const MOST_BYTES: usize = 8000;
pub const MOST_LINES: usize = 150;

/// A title, lines that stay, then entries of which the last give way first.
#[derive(Default)]
pub(super) struct Section {
    title: String,
    kept: Vec<Line>,
    entries: Vec<Entry>,
    /// The names of the entries that gave way.
    left_out: Vec<String>,
    /// It says which entries were shortened.
    names_cuts: bool,
}

struct Entry {
    name: String,
    text: String,
    /// Ever shorter versions. The first `cuts` of them have been used.
    shorter: Vec<String>,
    cuts: usize,
    role: Option<Role>,
}

pub(super) struct Layout {
    pub(super) header: Section,
    pub(super) today: Section,
    pub(super) warnings: Section,
    pub(super) goal: Section,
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

    /// Its entries are days, of which a reader would take a short one for the whole.
    pub(super) fn of_days(title: String) -> Self {
        Self { names_cuts: true, ..Self::titled(title) }
    }

    /// The line's length must have a bound, since nothing removes it.
    pub(super) fn keep(&mut self, line: impl Into<Option<String>>) {
        self.kept.extend(line.into().map(Line::plain));
    }

    /// As [`Self::keep`], for a line with a role.
    pub(super) fn keep_lines(&mut self, lines: impl IntoIterator<Item = Line>) {
        self.kept.extend(lines);
    }

    pub(super) fn add_as(
        &mut self,
        role: Role,
        name: impl Into<String>,
        text: String,
        shorter: Option<String>,
    ) {
        let shorter = Vec::from_iter(shorter);
        self.entries.push(Entry { name: name.into(), text, shorter, cuts: 0, role: Some(role) });
    }

    pub(super) fn add(&mut self, name: impl Into<String>, text: String) {
        self.add_with_shorter(name, text, []);
    }

    pub(super) fn add_with_shorter(
        &mut self,
        name: impl Into<String>,
        text: String,
        shorter: impl IntoIterator<Item = String>,
    ) {
        let shorter = shorter.into_iter().filter(|shorter| shorter.len() < text.len()).collect();
        self.entries.push(Entry { name: name.into(), text, shorter, cuts: 0, role: None });
    }

    /// Shortens the last entry from `first` on that has had fewer than so many cuts.
    fn shorten(&mut self, first: usize, most_cuts: usize) -> bool {
        let entries = self.entries.iter_mut().skip(first).rev();
        entries.filter(|entry| entry.cuts < most_cuts).any(|entry| {
            let Some(shorter) = entry.shorter.get(entry.cuts) else { return false };
            (entry.text, entry.cuts) = (shorter.clone(), entry.cuts + 1);
            true
        })
    }

    fn drop_beyond(&mut self, count: usize) -> bool {
        self.entries.len() > count && self.drop_last()
    }

    /// Entries that have a short form are cut to it, and stay.
    fn thin_beyond(&mut self, count: usize) -> bool {
        self.shorten(count, 1)
            || (self.entries.last().is_some_and(|entry| entry.cuts == 0) && self.drop_beyond(count))
    }

    fn drop_last(&mut self) -> bool {
        self.entries.pop().map(|entry| self.left_out.insert(0, entry.name)).is_some()
    }

    fn part(&self, topic: Topic) -> Option<Part> {
        let shortened: Vec<&String> = self
            .entries
            .iter()
            .filter(|entry| entry.cuts > 0 && self.names_cuts)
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

    /// Makes one cut. Details and addresses go before any answer does, and the header and today's
    /// section are never touched.
    fn give_way(&mut self) -> bool {
        self.to_come.shorten(0, 1)
            || self.more.thin_beyond(8)
            || self.key_workouts.drop_beyond(MOST_KINDS)
            || self.warnings.shorten(0, 1)
            || self.key_workouts.shorten(2, 1)
            || self.past.shorten(0, 1)
            || self.more.thin_beyond(4)
            || self.goal.shorten(0, 1)
            || self.to_come.shorten(0, 2)
            || self.more.thin_beyond(2)
            || self.key_workouts.shorten(1, 1)
            || self.more.drop_beyond(1)
            || self.to_come.drop_last()
            || self.past.drop_last()
            || [
                &mut self.more,
                &mut self.key_workouts,
                &mut self.load,
                &mut self.settings,
                &mut self.goal,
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
            self.goal.part(Topic::Goal),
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

//! MRC and ERG: a header, then points of minutes and power that are joined by straight lines.

use super::{Contents, number, offer_cue, ramp, target};
use crate::problem::Findings;
use crate::{Block, Length, Scale, Step};

#[derive(Default)]
struct Course<'a> {
    name: Option<&'a str>,
    description: Option<&'a str>,
    scale: Option<Scale>,
    points: Vec<Point>,
    /// By the second at which they are shown.
    messages: std::collections::BTreeMap<u32, &'a str>,
}

#[derive(Clone, Copy)]
struct Point {
    line: usize,
    second: u32,
    power: f64,
}

pub(super) fn starts(text: &str) -> bool {
    let first = text.split(['\n', '\r']).map(str::trim).find(|line| !is_remark(line));
    first.and_then(section).is_some_and(|name| ["COURSE HEADER", "COURSE DATA"].contains(&&*name))
}

pub(super) fn read(text: &str, findings: &mut Findings) -> Contents {
    let (mut course, mut open) = (Course::default(), String::new());
    for (number, line) in (1..).zip(text.lines().map(str::trim)).filter(|(_, it)| !is_remark(it)) {
        findings.at(number);
        match (section(line), open.as_str()) {
            (Some(name), _) => open = name,
            (None, "COURSE HEADER") => course.header(line),
            (None, "COURSE DATA") => course.point(number, line, findings),
            (None, "COURSE TEXT") => course.message(line),
            _ => {}
        }
        if findings.has_errors() {
            return Contents::default();
        }
    }
    if open == "COURSE DATA" {
        findings.warning(
            "The file ends without `[END COURSE DATA]`, so it may be cut short.",
            "Check the total time.",
        );
    }
    // A file's name stands for the workout's in most headers.
    let stem = |name: &str| {
        let name = name.rsplit(['/', '\\']).next().unwrap_or(name);
        let is_ending = |ending: &str| ["erg", "mrc"].contains(&ending.to_lowercase().as_str());
        name.rsplit_once('.').filter(|it| is_ending(it.1)).map_or(name, |it| it.0).to_owned()
    };
    let name = course.name.map(stem).or(course.description.map(str::to_owned));
    Contents { name, is_run: false, blocks: course.blocks() }
}

/// The old end-of-file mark counts as one.
fn is_remark(line: &str) -> bool {
    line.is_empty() || line.starts_with([';', '\u{1a}'])
}

fn section(line: &str) -> Option<String> {
    Some(line.strip_prefix('[')?.strip_suffix(']')?.trim().to_uppercase())
}

impl<'a> Course<'a> {
    fn header(&mut self, line: &'a str) {
        let (key, value) = line.split_once('=').unwrap_or((line, ""));
        let (key, value) = (key.to_uppercase(), Some(value.trim()).filter(|it| !it.is_empty()));
        match key.split_whitespace().collect::<Vec<_>>()[..] {
            ["FILE", "NAME"] | ["FILENAME"] => self.name = value,
            ["DESCRIPTION"] => self.description = value,
            ["MINUTES", "WATTS"] => self.scale = Some(Scale::Watts),
            ["MINUTES", "PERCENT" | "PERCENTAGE" | "FTP"] => self.scale = Some(Scale::PercentFtp),
            _ => {}
        }
    }

    fn point(&mut self, line: usize, text: &str, findings: &mut Findings) {
        if self.scale.is_none() {
            return findings.error(
                "The header does not say that these are minutes and power. A course by distance or slope is no workout.",
                "Put `MINUTES WATTS` or `MINUTES PERCENT` under `[COURSE HEADER]`.",
            );
        }
        let mut numbers = text.split_whitespace().map(|it| number(it.trim_end_matches('%')));
        let (Some(Some(minutes)), Some(Some(power))) = (numbers.next(), numbers.next()) else {
            return findings.error(
                "This line is not a time and a power.",
                "Write the minutes and the power with a tab between them, as in `10.5 200`.",
            );
        };
        let second = (minutes * 60.0).round() as u32;
        if self.points.last().is_some_and(|last| second < last.second) {
            return findings.error(
                "The time is earlier than on the line before.",
                "Give each time in minutes from the start of the workout.",
            );
        }
        self.points.push(Point { line, second, power });
    }

    /// Seconds, the text and how long it is shown, with tabs between them.
    fn message(&mut self, line: &'a str) {
        let mut fields = line.split('\t');
        if let (Some(second), Some(text)) = (fields.next().and_then(number), fields.next()) {
            self.messages.entry(second.round() as u32).or_insert(text);
        }
    }

    fn blocks(&self) -> Vec<(usize, Block)> {
        let Some(scale) = self.scale else { return Vec::new() };
        let mut steps: Vec<(Point, Step)> = Vec::new();
        let stretches = self.points.iter().zip(self.points.iter().skip(1));
        for (from, to) in stretches.filter(|(from, to)| to.second > from.second) {
            let length = Length::Seconds(to.second - from.second);
            let mut step = ramp(length, target((from.power, to.power), scale));
            self.messages.get(&from.second).into_iter().for_each(|it| offer_cue(&mut step, it));
            match steps.last_mut() {
                // Some programs write a point for every second.
                Some((start, last))
                    if !step.ramp && step.cue.is_empty() && last.targets == step.targets =>
                {
                    last.length = Length::Seconds(to.second - start.second);
                }
                _ => steps.push((*from, step)),
            }
        }
        steps.into_iter().map(|(start, step)| (start.line, Block::Step(step))).collect()
    }
}

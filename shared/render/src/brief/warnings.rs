//! The most serious alerts, each with what to do.

use super::{Brief, Section};

const MOST: usize = 3;

pub(super) fn section(brief: &Brief) -> Section {
    let mut section = Section::titled("WARNINGS");
    lines(brief).into_iter().for_each(|line| section.add("a warning", line));
    section
}

pub(crate) fn lines(brief: &Brief) -> Vec<String> {
    let alerts = brief.assessment.alerts.printed().into_iter().take(MOST);
    alerts.map(ToString::to_string).collect()
}

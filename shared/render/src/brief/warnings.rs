//! The most serious alerts, each with what to do, and the rules that the calendar's plan breaks.

use feedzone_coaching::rules;
use feedzone_model::DateExt;

use super::{Brief, Section};
use crate::words;

const MOST: usize = 3;

pub(super) fn section(brief: &Brief) -> Section {
    let mut section = Section::titled("WARNINGS");
    lines(brief).into_iter().for_each(|line| section.add("a warning", line));
    let Some(situation) = brief.situation() else { return section };
    let mut told = Vec::new();
    for (name, days_on) in [("This week's", 0), ("Next week's", 7)] {
        let breaches =
            rules::broken(&situation, situation.week_of(situation.today().plus(days_on)));
        // Two days on either side of a week's end break a rule of both weeks.
        let texts: Vec<String> =
            breaches.into_iter().map(|it| it.text).filter(|it| !told.contains(it)).collect();
        if !texts.is_empty() {
            let [full, short] = [2, 1].map(|most| breaches_line(name, &texts, most));
            section.add_with_shorter(format!("{} rules", name.to_lowercase()), full, [short]);
        }
        told = texts;
    }
    section
}

fn breaches_line(week: &str, texts: &[String], most: usize) -> String {
    let named: Vec<_> = texts.iter().take(most).map(|it| words::clipped(it, (170, 170))).collect();
    let more = (texts.len() > most).then(|| format!(" ({} more)", texts.len() - most));
    format!(
        "{week} plan breaks the coach's rules: {}{}.",
        named.join(". "),
        more.unwrap_or_default()
    )
}

pub(crate) fn lines(brief: &Brief) -> Vec<String> {
    let alerts = brief.assessment.alerts.printed().into_iter().take(MOST);
    alerts.map(ToString::to_string).collect()
}

//! How to ask for a change, and the other files.

use super::{Brief, Link, Role, Section};
use crate::words::clipped;

/// Teaches a chat the request format. The brief quotes it, so every byte counts.
pub const HOW_TO_ASK: &str = r#"Give changes as one JSON list in a code block:
[{"date":"YYYY-MM-DD","name":"Tempo","type":"Ride","description":"- 10m 55%\n- 30m 85%"}]
Steps are Intervals.icu text (400mtr, 4:30/km Pace). Other items add "action": delete (date, name), move (date, name, to), replace_week (date of its first day)."#;

const EXAMPLES: &str = r#"("I have 40 minutes", "move Thursday to Friday")"#;

/// By how a path starts. Those that a chat can use best come first.
const CONTENTS: [(&str, &str); 18] = [
    ("progression.json", "every key workout, rep by rep"),
    ("reports/post", "last workout, rep by rep"),
    ("reports/week", "last week, day by day"),
    ("latest.json", "28 days in full"),
    ("reports/block", "this block, and thresholds"),
    ("reports/season", "this year against last"),
    ("plan/season.md", "every week to the race"),
    ("plan/season.json", "the same as data"),
    ("plan/", "options for the plan"),
    ("reports/pre", "before today's workout"),
    ("reports/race", "race plan and debrief"),
    ("reports/", "a report"),
    ("saved_workouts.json", "saved workouts"),
    ("routes.json", "climbs of planned routes"),
    ("ftp_history.json", "when FTP changed"),
    ("intervals.json", "intervals of 14 days"),
    ("history.json", "three years of totals"),
    ("plan.ics", "the plan as a calendar"),
];

pub(super) fn changes(brief: &Brief) -> Section {
    let mut section = Section::titled("CHANGES");
    let send = match brief.repository {
        Some(url) => format!(
            "To replan, the athlete opens the issue \"feedzone: coach\" and ticks a box (sync, plan my week, \
             less time today, I am ill), or comments there with your JSON or plain words {EXAMPLES}, then \
             approves the preview.\nYou may add a link: {url}/issues/new?title=feedzone%3A+change&body= plus \
             that text, URL-encoded, under 5,500 characters. Always give the text too."
        ),
        None => format!(
            "To replan, the athlete runs: feedzone say WORDS {EXAMPLES}, or for your JSON: feedzone apply FILE"
        ),
    };
    section.add_as(Role::HowToAsk, "how to ask", format!("{HOW_TO_ASK}\n{send}"), None);
    if let Some(outcome) = brief.last_change {
        section.add("the last request", format!("Last request: {}", clipped(outcome, (200, 300))));
    }
    section
}

pub(super) fn links(brief: &Brief) -> Section {
    let place = |link: &Link| CONTENTS.iter().position(|(start, _)| link.path.starts_with(start));
    let mut links: Vec<&Link> = brief.links.iter().collect();
    links.sort_by_key(|link| place(link).unwrap_or(CONTENTS.len()));
    let is_shared = links.iter().any(|link| link.url.is_some());
    let mut section =
        Section::titled(if is_shared { "MORE" } else { "MORE, files that the athlete can attach" });
    for link in links {
        let name = clipped(&link.path, (40, 40));
        let contents = place(link).map_or(name.as_str(), |at| CONTENTS[at].1);
        let address = link.url.as_ref().unwrap_or(&link.path);
        let label = format!("{contents}, {} kB", link.bytes.div_ceil(1000));
        let text = format!("{label}: {address}");
        section.add_as(
            Role::Link { path: link.path.clone(), label },
            name.clone(),
            text,
            link.url.is_none().then_some(name),
        );
    }
    section
}

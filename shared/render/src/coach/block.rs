//! Three drafts of a block side by side, and what else the last weeks suggest.

use feedzone_coaching::block::{BlockPlan, BlockWeek, Drafts};
use feedzone_coaching::preferences::{Detail, Preferences};
use feedzone_coaching::proposals::Proposal;
use feedzone_coaching::rules::{MOST_HARD_SHARE, MOST_VO2MAX_MINUTES};

use super::minutes;
use crate::text::counted;
use crate::words::{self, number, signed};

/// `chosen` is counted from 0.
pub fn block(
    drafts: &Drafts,
    chosen: usize,
    proposals: &[Proposal],
    preferences: &Preferences,
) -> Vec<String> {
    let goals =
        words::listed(preferences.goals.iter().map(|goal| Some(words::quoted(Some(&goal.text)))));
    let mut lines: Vec<String> =
        (!goals.is_empty()).then(|| format!("Goals: {goals}.")).into_iter().collect();
    for (at, draft) in drafts.drafts.iter().enumerate() {
        let mark = if at == drafts.recommended { " (recommended)" } else { "" };
        lines.push(format!(
            "Draft {}{mark}: {}. {}, with {} a week.",
            at + 1,
            draft.name,
            words::days(draft.days()),
            counted(draft.hard_days_a_week, "hard day", "hard days")
        ));
        if preferences.detail > Detail::Brief {
            lines.extend(draft.weeks.iter().map(|each| format!("  {}", week(each))));
        }
        let levels = words::listed([
            draft.fitness.map(|fitness| format!("fitness {} at the end", number(fitness))),
            draft.form.map(|form| format!("form {} then", signed(form))),
            draft.lowest_form.map(|form| format!("{} after the hardest week", signed(form))),
        ]);
        lines.extend((!levels.is_empty()).then(|| format!("  Projected: {levels}.")));
        lines.push(format!(
            "  Nearest to the limits: {} in a week, {}% in zone 3 or above (limit {}%), {} min in zone 5 or above (limit {}).",
            minutes(draft.margins.minutes),
            number(draft.margins.hard_percent),
            number(MOST_HARD_SHARE * 100.0),
            number(draft.margins.vo2max_minutes),
            number(MOST_VO2MAX_MINUTES),
        ));
        lines.push(String::new());
    }
    for each in proposals {
        lines.extend(proposal(each));
        lines.push(String::new());
    }
    lines.push(format!("Draft {} is chosen. Choose another with --pick.", chosen + 1));
    lines
}

pub fn proposal(proposal: &Proposal) -> [String; 4] {
    [
        format!("Proposal: {}.", proposal.change),
        format!("  For: {}.", proposal.evidence.join("; ")),
        format!("  Against: {}.", proposal.against.join("; ")),
        format!("  If you agree: {}", proposal.how),
    ]
}

fn week(week: &BlockWeek) -> String {
    let stage = if week.easy_week { "easy week".to_owned() } else { week.phase.to_string() };
    let key = words::listed(week.key_sessions.iter().map(|name| Some(words::quoted(Some(name)))));
    let key = if key.is_empty() { key } else { format!("; {key}") };
    format!(
        "From {}: {stage}, {}, load {}{key}.",
        words::day(week.start),
        minutes(week.minutes),
        number(week.load)
    )
}

/// The name and text of the block's note on the calendar.
pub fn block_note(block: &BlockPlan) -> (String, String) {
    let weeks: Vec<String> = block.weeks.iter().map(week).collect();
    (format!("Block: {}", block.name), weeks.join("\n"))
}

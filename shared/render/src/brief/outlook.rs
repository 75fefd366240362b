//! Where the athlete is in the block, and the races ahead.

use feedzone_analysis::races::{Priority, Race};

use super::{Brief, Section};
use crate::text::counted;
use crate::words;

pub(super) fn section(brief: &Brief) -> Section {
    let latest = &brief.documents.latest;
    let mut section = Section::titled("BLOCK AND RACES");
    section.keep(
        latest.derived_metrics.phase_detected.map(|phase| format!("Phase: {phase} (inferred).")),
    );
    let races = &latest.race_calendar.all_races;
    let main = races.iter().skip(1).find(|race| race.category == Priority::A);
    let main = main.filter(|_| races.first().is_some_and(|next| next.category != Priority::A));
    for (label, race) in [("Next race", races.first()), ("Next A race", main)] {
        race.into_iter().for_each(|race| section.add(label, line(label, race)));
    }
    section
}

fn line(label: &str, race: &Race) -> String {
    let days = counted(race.days_until.unsigned_abs() as usize, "day", "days");
    format!(
        "{label}: {}, {}, {days} to go.",
        words::quoted(Some(&race.name)),
        words::day(race.date)
    )
}

//! Where the athlete is in the block, and the races ahead.

use feedzone_analysis::season::stage::StageBasis;
use feedzone_analysis::training::projection::ProjectedRace;
use feedzone_model::{Category, DateExt};

use super::{Brief, Section};
use crate::text::counted;
use crate::words::{self, number, signed};
use crate::workouts::Planned;

/// A plan that ends longer than this before a race does not say what leads up to it.
const DAYS_OF_REST: i64 = 3;

pub(super) fn section(brief: &Brief) -> Section {
    let assessment = brief.assessment;
    let mut section = Section::titled("BLOCK AND RACES");
    section.keep(format!("Phase: {}.", assessment.stage));
    section.keep(block(brief));

    let races = &assessment.projection.races;
    let is_main = |race: &&ProjectedRace| race.event.category == Some(Category::RaceA);
    let main = races.iter().find(is_main).filter(|main| Some(*main) != races.first());
    for (label, found) in [("Next race", races.first()), ("Next A race", main)] {
        found
            .into_iter()
            .for_each(|found| section.add(label, format!("{label}: {}", race(brief, found))));
    }
    let told = super::goal::plan(brief).map(|plan| plan.race.date);
    section.keep(crate::race::gist(brief.inputs, assessment, told));
    let plan_ends = assessment.projection.plan_ends;
    section.keep(
        plan_ends.map(|last| format!("The plan ends {}.", words::dated(last, brief.inputs.today))),
    );
    section.keep(races.is_empty().then(|| "No race is on the calendar.".to_owned()));
    section
}

/// When the block began, and its easy week. `None` around a race.
pub(crate) fn block(brief: &Brief) -> Option<String> {
    let (stage, block) = (&brief.assessment.stage, &brief.assessment.block);
    if stage.is_outside_block() {
        return None;
    }
    if stage.basis == StageBasis::Assumed {
        return Some(
            "Block: none is declared, and the load shows none, so the coach begins one.".into(),
        );
    }
    let name = block.name.as_deref().map(|name| format!(" {}", words::quoted(Some(name))));
    let easy_week = block.easy_week.map(|days| {
        let label = match block.is_easy_week_overdue {
            _ if stage.is_easy_week => "This is the easy week",
            true => "An easy week is overdue. Next easy week",
            false => "Next easy week",
        };
        let basis = match stage.basis {
            StageBasis::Declared => "declared",
            _ if block.is_easy_week_planned => "planned",
            _ => "suggested",
        };
        format!(" {label}: {} ({basis}).", words::days(days))
    });
    let [name, easy_week] = [name, easy_week].map(Option::unwrap_or_default);
    Some(format!(
        "Block{name}: began {} ({}).{easy_week}",
        words::day(stage.block_start),
        stage.basis
    ))
}

pub(crate) fn race(brief: &Brief, race: &ProjectedRace) -> String {
    let (today, date) = (brief.inputs.today, race.event.date());
    let title = Planned::of(&race.event, &brief.inputs.athlete.profile).title();
    let days = counted(race.days_to_go.unsigned_abs() as usize, "day", "days");
    let text = format!("{title}, {}, {days} to go.", words::dated(date, today));
    let Some(morning) = race.morning else { return text };
    let plan = match race.plan_ends {
        Some(last) if date.days_since(last) <= DAYS_OF_REST => String::new(),
        Some(last) => format!(
            " Nothing is planned for it after {}, so those days count as full rest.",
            words::dated(last, today)
        ),
        None if race.days_to_go > 0 => {
            " No workout is planned before it, so each day counts as full rest.".to_owned()
        }
        None => String::new(),
    };
    format!(
        "{text} Projected for the morning of {}, if the plan is followed: form {}, fitness {}.{plan}",
        words::day(date),
        signed(morning.form),
        number(morning.fitness),
    )
}

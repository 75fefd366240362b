//! The season's weeks as bars, with the longest session of each and the races.

use feedzone_analysis::inputs::Phase;
use feedzone_coaching::season::{SeasonPlan, SeasonWeek};
use feedzone_model::DateExt;
use feedzone_model::format::day_and_month;

use super::Drawing;
use super::panel::{AXIS, Panel};
use super::sheet::{Mark, Sheet};
use crate::text::counted;
use crate::words::{duration, number};

const KINDS: [(&str, &str); 5] =
    [("blue", "base"), ("yellow", "build"), ("red", "peak"), ("green", "taper"), ("grey", "easy")];

fn kind(week: &SeasonWeek) -> (&'static str, &'static str) {
    KINDS[match week.phase {
        Phase::Taper | Phase::RaceWeek => 3,
        Phase::Recovery => 4,
        _ if week.easy_week => 4,
        Phase::Base => 0,
        Phase::Build => 1,
        Phase::Peak => 2,
    }]
}

pub(super) fn draw(plan: &SeasonPlan) -> Option<Drawing> {
    let (weeks, first) = (&plan.weeks, plan.weeks.first()?.start);
    let biggest = weeks.iter().max_by_key(|week| week.minutes).filter(|week| week.minutes > 0)?;
    let mut sheet = Sheet::new("Your season", "Planned hours of each week, without races");
    let used = KINDS.into_iter().filter(|each| weeks.iter().any(|week| kind(week) == *each));
    let legend = used.map(|(colour, name)| (Mark::Block, colour, name.to_owned()));
    sheet.legend(legend.chain([(Mark::Dot, "ink", "longest session".to_owned())]));
    let edges = (sheet.top + 20.0, sheet.bottom - AXIS);
    let panel = Panel::new(edges, (-0.5, weeks.len() as f64 - 0.5), [0.0, biggest.hours]);
    panel.grid(&mut sheet, |value| number(value) + " h");
    for (at, week) in weeks.iter().enumerate() {
        let across = at as f64;
        let class = format!("bar {}", kind(week).0);
        sheet.block(&class, panel.at(across - 0.4, week.hours), panel.at(across + 0.4, 0.0));
        if let Some(longest) = week.longest.values().max() {
            sheet.dot("ink", panel.at(across, f64::from(*longest) / 60.0), 2.2);
        }
        if at % weeks.len().div_ceil(5) == 0 {
            panel.tick(&mut sheet, across, &day_and_month(week.start));
        }
    }
    for race in plan.races.iter().filter(|race| race.feasibility.is_some()) {
        let at = (race.date.days_since(first) / 7) as usize;
        let (x, y) = panel.at(at as f64, weeks.get(at).map_or(0.0, |week| week.hours));
        sheet.line("grid", &[(x, y), (x, panel.top)]);
        sheet.text(
            (x, panel.top - 4.0),
            "middle",
            "small halo",
            race.priority.as_str().trim_start_matches("RACE_"),
        );
    }
    let (count, most) =
        (counted(weeks.len(), "week", "weeks"), duration(f64::from(biggest.minutes) * 60.0));
    Some(sheet.finish(&format!(
        "{count} ahead. The biggest has {most}, from {}.",
        day_and_month(biggest.start)
    )))
}

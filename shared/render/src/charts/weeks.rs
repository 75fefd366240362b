//! Twelve training weeks as stacked bars: hours by sport, and time by intensity.

use std::collections::BTreeSet;

use chrono::NaiveDate;
use feedzone_analysis::training::agenda::Period;
use feedzone_analysis::{Assessment, Inputs};
use feedzone_model::Family;
use feedzone_model::format::day_and_month;

use super::Drawing;
use super::panel::{AXIS, Panel, is_plottable};
use super::sheet::{Mark, Sheet};
use crate::text::counted;
use crate::words::{self, decimal, number, total_duration};

const WEEKS: usize = 12;
/// One for each sport that has its own. All other sports are grey.
const COLOURS: [&str; 5] = ["blue", "red", "green", "yellow", "purple"];

/// A week's first day, and its parts from the bottom up.
type Bar = (NaiveDate, Vec<(&'static str, f64)>);

fn stack(sheet: &mut Sheet, bars: &[Bar], highest: f64, unit: &str) -> Panel {
    let edges = (sheet.top + 20.0, sheet.bottom - AXIS);
    let panel = Panel::new(edges, (-0.5, bars.len() as f64 - 0.5), [0.0, highest]);
    panel.grid(sheet, |value| number(value) + unit);
    for (place, (first_day, parts)) in bars.iter().enumerate() {
        let (across, mut base) = (place as f64, 0.0);
        for (colour, size) in parts.iter().filter(|(_, size)| *size > 0.0) {
            let class = format!("bar {colour}");
            sheet.block(&class, panel.at(across - 0.4, base + size), panel.at(across + 0.4, base));
            base += size;
        }
        if (bars.len() - 1 - place).is_multiple_of(3) {
            panel.tick(sheet, across, &day_and_month(*first_day));
        }
    }
    panel
}

pub(super) fn hours(inputs: &Inputs, _: &Assessment) -> Option<Drawing> {
    let weeks: Vec<Period> =
        (1 - WEEKS as i64..=0).map(|offset| Period::week(inputs, offset)).collect();
    let hours_of = |week: &Period, family: &Family| {
        let seconds = week.sports.get(family).and_then(|tally| tally.done.seconds);
        seconds.map(|seconds| seconds / 3600.0).filter(is_plottable).unwrap_or_default().max(0.0)
    };
    let sports: BTreeSet<Family> = (weeks.iter())
        .flat_map(|week| week.sports.keys().filter(move |family| hours_of(week, family) > 0.0))
        .copied()
        .collect();
    sports.first()?;
    let colour = |family: &Family| {
        let own = sports.iter().position(|each| each == family && *each != Family::Other);
        own.and_then(|place| COLOURS.get(place).copied()).unwrap_or("grey")
    };
    let mut legend: Vec<_> = (sports.iter())
        .map(|family| match colour(family) {
            "grey" => ("grey", "other"),
            own => (own, words::family(*family)),
        })
        .collect();
    legend.dedup();

    let mut sheet =
        Sheet::new("Weekly hours by sport", "Moving time. The last bar is this week so far");
    sheet.legend(legend.iter().map(|(colour, name)| (Mark::Block, *colour, (*name).to_owned())));
    let hidden: usize = weeks.iter().map(|week| week.all.done.hidden).sum();
    let left_out = format!("Without {}.", counted(hidden, "hidden activity", "hidden activities"));
    sheet.notes([(hidden > 0).then_some(left_out)]);
    let parts = |week: &Period| {
        sports.iter().map(|family| (colour(family), hours_of(week, family))).collect()
    };
    let bars: Vec<Bar> = weeks.iter().map(|week| (week.dates.first, parts(week))).collect();
    let totals: Vec<f64> =
        bars.iter().map(|(_, parts)| parts.iter().map(|(_, hours)| hours).sum()).collect();
    let panel = stack(&mut sheet, &bars, totals.iter().copied().fold(0.0, f64::max), " h");
    for (place, total) in totals.iter().enumerate().filter(|(_, total)| **total > 0.0) {
        let (x, y) = panel.at(place as f64, *total);
        sheet.text((x, y - 4.0), "middle", "small halo", &decimal(*total, 1));
    }
    let [last, this] =
        [WEEKS - 2, WEEKS - 1].map(|place| total_duration((totals[place] * 3600.0).round()));
    let names = legend.iter().map(|(_, name)| *name).collect::<Vec<_>>().join(", ");
    Some(
        sheet.finish(&format!(
            "{WEEKS} weeks of {names}. Last week {last}, this week {this} so far."
        )),
    )
}

pub(super) fn intensity(_: &Inputs, assessment: &Assessment) -> Option<Drawing> {
    const BANDS: [(&str, &str); 3] =
        [("blue", "easy (Z1-2)"), ("yellow", "moderate (Z3)"), ("red", "hard (Z4+)")];
    let weeks = &assessment.weeks;
    let bars: Vec<Bar> = (weeks[weeks.len().saturating_sub(WEEKS)..].iter())
        .map(|week| {
            let shares = [week.zones.z1_z2_pct, week.zones.z3_pct, week.zones.z4_plus_pct];
            let parts =
                BANDS.iter().zip(shares).filter_map(|((colour, _), share)| Some((*colour, share?)));
            (week.dates.first, parts.collect())
        })
        .collect();
    bars.iter().find(|(_, parts)| !parts.is_empty())?;

    let mut sheet = Sheet::new("Intensity distribution", "Share of each week's time in zones");
    sheet.legend(BANDS.map(|(colour, name)| (Mark::Block, colour, name.to_owned())));
    let month = &assessment.intensity.seiler_tid_28d;
    let month = month.z1_pct.zip(month.z2_pct).zip(month.z3_pct).map(|((easy, moderate), hard)| {
        let [easy, moderate, hard] = [easy, moderate, hard].map(number);
        format!("Last 28 days: {easy}% easy, {moderate}% moderate, {hard}% hard.")
    });
    sheet.notes([month.clone()]);
    let panel = stack(&mut sheet, &bars, 100.0, "%");
    for (place, (_, parts)) in bars.iter().enumerate() {
        if let Some((_, easy)) = parts.first().filter(|(_, easy)| *easy >= 12.0) {
            let (x, y) = panel.at(place as f64, *easy);
            sheet.text((x, y + 13.0), "middle", "small inverse", &number(*easy));
        }
    }
    Some(sheet.finish(month.as_deref().unwrap_or("No time in zones in the last 28 days.")))
}

//! A row for each calendar month.

use chrono::NaiveDate;
use feedzone_analysis::display::DisplayValue;
use feedzone_analysis::numbers::{first_largest, nonzero, round, rounded};
use feedzone_analysis::season::phase::Phase;
use feedzone_analysis::training::zones::ZoneShares;
use feedzone_model::{DateExt, Window};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::Week;
use super::period::{HeartAverages, Records, Volume, average, longest_hours};

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Month {
    /// `YYYY-MM`.
    pub month: String,
    /// The current month's end today.
    #[serde(skip)]
    pub dates: Window,
    #[serde(flatten)]
    pub volume: Volume,
    pub ctl_peak: Option<f64>,
    pub ctl_low: Option<f64>,
    pub ctl_end: Option<f64>,
    #[serde(flatten)]
    pub heart: HeartAverages,
    #[serde(flatten)]
    pub zones: ZoneShares,
    pub hard_days_avg_per_week: f64,
    /// The longest activity, of any sport.
    pub longest_ride_hours: f64,
    pub avg_weight_kg: Option<f64>,
    pub display: MonthDisplay,
    /// The commonest phase of its weeks; null before `weekly_180d` begins.
    pub dominant_phase: Option<Phase>,
    /// Days with an activity or a wellness record.
    pub days_with_data: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct MonthDisplay {
    pub avg_weight: Option<DisplayValue>,
}

/// Where the table of so many years starts.
pub(super) fn first_day(today: NaiveDate, years: i64) -> NaiveDate {
    today.plus(-365 * years).start_of_month()
}

/// Of three years.
pub(super) fn rows(records: &Records, weeks: &[Week]) -> Vec<Month> {
    let today = records.inputs.today;
    std::iter::successors(Some(first_day(today, 3)), |first| Some(first.start_of_next_month()))
        .take_while(|first| *first <= today)
        .map(|first| {
            row(Window::new(first, first.start_of_next_month().plus(-1).min(today)), records, weeks)
        })
        .collect()
}

fn row(dates: Window, records: &Records, weeks: &[Week]) -> Month {
    let span = records.days.within(dates);
    let ctl = records.series(span, |day| day.ctl);
    let length_in_weeks = (span.0.len() as f64 / 7.0).max(1.0);
    let avg_weight_kg = average(span.readings(|record| nonzero(record.weight)), 1);
    let with_data =
        span.0.iter().filter(|day| !day.activities.is_empty() || day.wellness.is_some());
    Month {
        month: dates.first.to_string().chars().take(7).collect(),
        dates,
        volume: Volume::of(span),
        ctl_peak: rounded(ctl.iter().copied().reduce(f64::max), 1),
        ctl_low: rounded(ctl.iter().copied().reduce(f64::min), 1),
        ctl_end: rounded(ctl.last().copied(), 1),
        heart: HeartAverages::of(span),
        zones: ZoneShares::of(span.zones()),
        hard_days_avg_per_week: round(span.hard_days().count() as f64 / length_in_weeks, 1),
        longest_ride_hours: longest_hours(span),
        avg_weight_kg,
        display: MonthDisplay {
            avg_weight: avg_weight_kg.map(|kg| DisplayValue::weight(kg, records.inputs.units())),
        },
        dominant_phase: dominant_phase(dates, weeks),
        days_with_data: with_data.count(),
    }
}

/// A tie goes to the phase with more load, and then to the earlier one.
fn dominant_phase(month: Window, weeks: &[Week]) -> Option<Phase> {
    let mut tally: IndexMap<Phase, (usize, f64)> = IndexMap::new();
    for week in weeks
        .iter()
        .filter(|week| week.week_start <= month.last && week.dates().last >= month.first)
    {
        if let Some(phase) = week.phase_detected {
            let (count, load) = tally.entry(phase).or_default();
            *count += 1;
            *load += week.volume.total_tss;
        }
    }
    first_largest(tally, |(_, count_and_load)| *count_and_load).map(|(phase, _)| phase)
}

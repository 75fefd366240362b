//! The rows in a few numbers, worked out from the rows as they are written.

use chrono::NaiveDate;
use feedzone_analysis::numbers::{nonzero, round, rounded, total};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::period::{Volume, average};
use super::{DayRow, Month, Week};

/// A span of years is absent when it has no monthly rows.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Summaries {
    #[serde(rename = "90d")]
    pub days_90: DaysSummary,
    #[serde(rename = "180d")]
    pub days_180: WeeksSummary,
    #[serde(rename = "1y")]
    pub one_year: Option<MonthsSummary>,
    #[serde(rename = "2y")]
    pub two_years: Option<MonthsSummary>,
    #[serde(rename = "3y")]
    pub three_years: Option<MonthsSummary>,
}

/// The averages are over the days since the first activity, days off included.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct DaysSummary {
    pub avg_weekly_tss: Option<f64>,
    pub avg_weekly_hours: Option<f64>,
    pub ctl_start: Option<f64>,
    pub ctl_end: Option<f64>,
    pub total_activities: usize,
    pub rest_days: usize,
    pub hard_days: usize,
}

/// The averages are over finished weeks since the first activity, weeks off included.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct WeeksSummary {
    pub avg_weekly_tss: Option<f64>,
    pub avg_weekly_hours: Option<f64>,
    pub ctl_start: Option<f64>,
    pub ctl_end: Option<f64>,
    pub weeks_tracked: usize,
}

/// The average is over finished months since the first activity, months off included.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct MonthsSummary {
    pub avg_monthly_tss: Option<f64>,
    pub ctl_peak: Option<f64>,
    pub ctl_low: Option<f64>,
    pub months_tracked: usize,
}

impl Summaries {
    pub(super) fn of(
        days: &[DayRow],
        weeks: &[Week],
        months: &[Vec<Month>; 3],
        earliest: NaiveDate,
    ) -> Self {
        let [one_year, two_years, three_years] =
            months.each_ref().map(|rows| MonthsSummary::of(rows, earliest));
        Self {
            days_90: DaysSummary::of(days, earliest),
            days_180: WeeksSummary::of(weeks, earliest),
            one_year,
            two_years,
            three_years,
        }
    }
}

impl DaysSummary {
    fn of(days: &[DayRow], earliest: NaiveDate) -> Self {
        // A week at least, or one ride on the first day would pass for seven a week.
        let weeks = days.iter().filter(|day| day.date >= earliest).count().max(7) as f64 / 7.0;
        let per_week = |read: fn(&Volume) -> f64, decimals| {
            let sum = nonzero(Some(total(days.iter().map(|day| Some(read(&day.volume))))))?;
            Some(round(sum / weeks, decimals))
        };
        Self {
            avg_weekly_tss: per_week(|volume| volume.total_tss, 0),
            avg_weekly_hours: per_week(|volume| volume.total_hours, 1),
            ctl_start: rounded(days.iter().find_map(|day| day.ctl), 1),
            ctl_end: rounded(days.iter().rev().find_map(|day| day.ctl), 1),
            total_activities: days.iter().map(|day| day.volume.activity_count).sum(),
            rest_days: days.iter().filter(|day| day.volume.activity_count == 0).count(),
            hard_days: days.iter().filter(|day| day.is_hard_day == Some(true)).count(),
        }
    }
}

impl WeeksSummary {
    fn of(weeks: &[Week], earliest: NaiveDate) -> Self {
        let finished = || weeks.iter().rev().skip(1).filter(|week| week.dates().last >= earliest);
        Self {
            avg_weekly_tss: average(finished().map(|week| week.volume.total_tss), 0),
            avg_weekly_hours: average(finished().map(|week| week.volume.total_hours), 1),
            ctl_start: weeks.iter().find_map(|week| week.ctl_end),
            ctl_end: weeks.iter().rev().find_map(|week| week.ctl_end),
            weeks_tracked: weeks.len(),
        }
    }
}

impl MonthsSummary {
    fn of(months: &[Month], earliest: NaiveDate) -> Option<Self> {
        let (_, before) = months.split_last()?;
        let finished = before.iter().filter(|month| month.dates.last >= earliest);
        Some(Self {
            avg_monthly_tss: average(finished.map(|month| month.volume.total_tss), 0),
            ctl_peak: months.iter().filter_map(|month| month.ctl_peak).reduce(f64::max),
            ctl_low: months.iter().filter_map(|month| month.ctl_low).reduce(f64::min),
            months_tracked: months.len(),
        })
    }
}

//! `history.json`: up to three years of training by day, week and month.

mod daily;
mod monthly;
mod period;
mod summaries;
mod weekly;

use chrono::NaiveDate;
use feedzone_analysis::training::days::Days;
use feedzone_analysis::{Assessment, Inputs, StaleSource, VERSION};
use feedzone_model::{DateExt, Window, labels};
use schemars::JsonSchema;
use serde::Serialize;

use crate::ftp_history::{TimelineEntry, timeline};
use period::Records;

pub use daily::DayRow;
pub use monthly::{Month, MonthDisplay};
pub use period::{HeartAverages, Volume};
pub use summaries::{DaysSummary, MonthsSummary, Summaries, WeeksSummary};
pub use weekly::Week;

/// Every array runs oldest first and reaches today.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct History {
    pub generated_at: String,
    pub source: &'static str,
    pub sync_version: &'static str,
    /// Data that could not be fetched in this run. Its last good values stand in.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stale_sources: Vec<StaleSource>,
    pub data_range: DataRange,
    pub ftp_timeline: Vec<TimelineEntry>,
    /// Breaks of three days or more, up to yesterday.
    pub data_gaps: Vec<Gap>,
    pub summaries: Summaries,
    pub daily_90d: Vec<DayRow>,
    /// The last row is the current week, so far.
    pub weekly_180d: Vec<Week>,
    /// Empty with under 6 months of training.
    pub monthly_1y: Vec<Month>,
    /// Empty with under 12 months of training.
    pub monthly_2y: Vec<Month>,
    /// Empty with under 18 months of training.
    pub monthly_3y: Vec<Month>,
}

/// The first and last date with an activity; both are today if there is none.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct DataRange {
    pub earliest: NaiveDate,
    pub latest: NaiveDate,
    pub total_months: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Gap {
    /// `<first date> to <last date>`.
    pub period: String,
    pub days_missing: usize,
}

/// What `latest.json` says of `history.json`.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct HistoryStatus {
    pub available: bool,
    pub last_generated: NaiveDate,
    pub age_days: u32,
    pub total_months: i64,
    pub history_confidence: HistoryConfidence,
}

labels!(
    /// `high` from 12 months of training, `medium` from 3.
    HistoryConfidence { High = "high", Medium = "medium", Low = "low" }
);

impl History {
    pub(crate) fn of(inputs: &Inputs, days: &Days, assessment: &Assessment) -> Self {
        let Assessment { fitness, ftp_log, .. } = assessment;
        let data_range = DataRange::of(days, inputs.today);
        let records = Records { inputs, days, fitness };
        let (daily, weekly) = (daily::rows(&records), weekly::rows(&records, assessment));
        let months = monthly::rows(&records, &weekly);
        let monthly = [1, 2, 3].map(|years| {
            let first = monthly::first_day(inputs.today, years);
            let enough = data_range.total_months >= 6 * years;
            months.iter().filter(|month| enough && month.dates.first >= first).cloned().collect()
        });
        let summaries = Summaries::of(&daily, &weekly, &monthly, data_range.earliest);
        let [monthly_1y, monthly_2y, monthly_3y] = monthly;
        Self {
            generated_at: inputs.timestamp(),
            source: match inputs.athlete.provenance {
                own if own.without_intervals => "Imported activities",
                own if own.imported => "Intervals.icu API and imported activities",
                _ => "Intervals.icu API",
            },
            sync_version: VERSION,
            stale_sources: inputs.stale.to_vec(),
            ftp_timeline: timeline(ftp_log, inputs.today),
            data_gaps: gaps(days, Window::new(data_range.earliest, inputs.today.plus(-1))),
            data_range,
            summaries,
            daily_90d: daily,
            weekly_180d: weekly,
            monthly_1y,
            monthly_2y,
            monthly_3y,
        }
    }

    pub(crate) fn status(&self, today: NaiveDate) -> HistoryStatus {
        let total_months = self.data_range.total_months;
        HistoryStatus {
            available: true,
            last_generated: today,
            age_days: 0,
            total_months,
            history_confidence: match total_months {
                12.. => HistoryConfidence::High,
                3.. => HistoryConfidence::Medium,
                _ => HistoryConfidence::Low,
            },
        }
    }
}

impl DataRange {
    fn of(days: &Days, today: NaiveDate) -> Self {
        const DAYS_PER_MONTH: f64 = 30.44;
        let active =
            || days.all().0.iter().filter(|day| !day.activities.is_empty()).map(|day| day.date);
        let earliest = active().next().unwrap_or(today);
        let months = (today.days_since(earliest) as f64 / DAYS_PER_MONTH) as i64;
        Self {
            earliest,
            latest: active().next_back().unwrap_or(today),
            total_months: months.max(1),
        }
    }
}

fn gaps(days: &Days, window: Window) -> Vec<Gap> {
    let breaks = days.within(window).0.split(|day| !day.activities.is_empty());
    breaks
        .filter_map(|off| match off {
            [first, _, .., last] => Some(Gap {
                period: format!("{} to {}", first.date, last.date),
                days_missing: off.len(),
            }),
            _ => None,
        })
        .collect()
}

#[cfg(test)]
mod tests;

//! What the FTP log shows: the change over eight weeks, and its entries as a timeline.

use chrono::NaiveDate;
use feedzone_analysis::inputs::ftp::{FtpLog, Series};
use feedzone_analysis::numbers::{round, rounded};
use feedzone_analysis::season::time_of_year::TimeOfYear;
use feedzone_analysis::training::thresholds::Thresholds;
use feedzone_model::{DateExt, labels};
use schemars::JsonSchema;
use serde::Serialize;

/// FTP now against the FTP in force eight weeks ago.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Benchmark {
    pub current_ftp: Option<f64>,
    pub ftp_8_weeks_ago: Option<f64>,
    /// The change as a fraction.
    pub benchmark_index: Option<f64>,
    pub benchmark_percentage: Option<String>,
    /// Whether the change is usual for the time of year.
    pub seasonal_expected: Option<bool>,
}

impl Benchmark {
    pub(crate) fn of(
        series: Series,
        log: &FtpLog,
        thresholds: &Thresholds,
        today: NaiveDate,
    ) -> Self {
        let current = thresholds.ftp(series);
        let in_force = log.entries(series).into_iter().rfind(|(date, _)| *date <= today.plus(-56));
        let baseline = current.and(in_force).map(|(_, watts)| watts);
        let index = rounded(current.zip(baseline).map(|(now, then)| now / then - 1.0), 3);
        let usual = TimeOfYear::on(today).expected_ftp_change();
        Self {
            current_ftp: current,
            ftp_8_weeks_ago: baseline,
            benchmark_index: index,
            // Adding 0 turns -0.0 into 0.0.
            benchmark_percentage: index
                .map(|index| format!("{:+.1}%", round(index * 100.0, 1) + 0.0)),
            seasonal_expected: index.map(|index| usual.contains(&index)),
        }
    }
}

/// Days since each series' first entry.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct LoggedDays {
    pub indoor: i64,
    pub outdoor: i64,
}

impl LoggedDays {
    pub(crate) fn of(log: &FtpLog, today: NaiveDate) -> Self {
        let [indoor, outdoor] = Series::BOTH.map(|series| {
            log.entries(series).first().map_or(0, |(date, _)| today.days_since(*date).max(0))
        });
        Self { indoor, outdoor }
    }
}

/// An entry of the log, as `history.json` lists it.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct TimelineEntry {
    pub date: NaiveDate,
    pub ftp: f64,
    #[serde(rename = "type")]
    pub series: Series,
    pub source: EntrySource,
    /// False for the first entry of a series, whose date is only the day that logging began.
    pub is_change: bool,
}

labels!(
    /// `user_set` on the entry's own day, then `FTP`.
    EntrySource { UserSet = "user_set", Logged = "FTP" }
);

pub(crate) fn timeline(log: &FtpLog, today: NaiveDate) -> Vec<TimelineEntry> {
    let mut rows = Vec::new();
    for series in Series::BOTH {
        for (position, (date, ftp)) in log.entries(series).into_iter().enumerate() {
            let source = if date == today { EntrySource::UserSet } else { EntrySource::Logged };
            rows.push(TimelineEntry { date, ftp, series, source, is_change: position > 0 });
        }
    }
    rows.sort_by_key(|row| (row.date, row.series));
    rows
}

#[cfg(test)]
mod tests;

//! `ftp_history.json`: the cycling FTP settings as each sync saw them, and what the log shows.
//!
//! The service cannot rebuild this log, so nothing in it is ever dropped, understood or not.

mod read;

use std::collections::BTreeMap;

use chrono::NaiveDate;
use feedzone_model::{DateExt, parse_date};
use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use crate::labels::labels;
use crate::numbers::{round, rounded, whole};
use crate::season::Season;
use crate::thresholds::Thresholds;
pub use read::DamagedLog;

/// Watts by the date on which a sync first saw them. The first entry of a series only records
/// where FTP stood when logging began.
#[derive(Clone, Debug, Default, PartialEq, JsonSchema)]
pub struct FtpLog {
    indoor: BTreeMap<String, Value>,
    outdoor: BTreeMap<String, Value>,
    #[schemars(flatten)]
    unknown: BTreeMap<String, Value>,
}

labels!(Series { Indoor = "indoor", Outdoor = "outdoor" });

impl Series {
    pub const BOTH: [Self; 2] = [Self::Indoor, Self::Outdoor];

    /// Neither setting stands in for the other, and no estimate for either.
    fn current(self, thresholds: &Thresholds) -> Option<f64> {
        thresholds.cycling().and_then(|cycling| match self {
            Self::Indoor => cycling.ftp_indoor,
            Self::Outdoor => cycling.ftp,
        })
    }
}

impl FtpLog {
    fn series(&self, series: Series) -> &BTreeMap<String, Value> {
        match series {
            Series::Indoor => &self.indoor,
            Series::Outdoor => &self.outdoor,
        }
    }

    /// Oldest first. Only a real date with a number above 0 is an entry.
    pub fn entries(&self, series: Series) -> Vec<(NaiveDate, f64)> {
        self.series(series)
            .iter()
            .filter_map(|(date, watts)| Some((parse_date(date)?, watts.as_f64()?)))
            .filter(|(_, watts)| *watts > 0.0)
            .collect()
    }

    /// When the setting last changed. The first entry is only the day on which logging began.
    pub fn last_change(&self, series: Series) -> Option<NaiveDate> {
        self.entries(series).into_iter().skip(1).next_back().map(|(date, _)| date)
    }

    /// The log with each setting that differs from its newest entry noted under today's date.
    pub(crate) fn updated(&self, thresholds: &Thresholds, today: NaiveDate) -> Self {
        let mut log = self.clone();
        for (series, held) in
            [(Series::Indoor, &mut log.indoor), (Series::Outdoor, &mut log.outdoor)]
        {
            let newest = self.entries(series).pop().map(|(_, watts)| watts);
            let current = series.current(thresholds).filter(|watts| *watts > 0.0);
            if let Some(watts) = current.filter(|watts| Some(*watts) != newest) {
                // As it will be read back, so that an unchanged log compares equal.
                let value = if watts.fract() == 0.0 { whole(watts).into() } else { watts.into() };
                held.insert(today.to_string(), value);
            }
        }
        log
    }
}

/// Keys are sorted at every level.
impl Serialize for FtpLog {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let object =
            |held: &BTreeMap<String, Value>| held.clone().into_iter().collect::<Map<_, _>>();
        let mut root = object(&self.unknown);
        root.insert(Series::Indoor.to_string(), object(&self.indoor).into());
        root.insert(Series::Outdoor.to_string(), object(&self.outdoor).into());
        let mut root = Value::Object(root);
        root.sort_all_objects();
        root.serialize(serializer)
    }
}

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
        let current = series.current(thresholds);
        let in_force = log.entries(series).into_iter().rfind(|(date, _)| *date <= today.plus(-56));
        let baseline = current.and(in_force).map(|(_, watts)| watts);
        let index = rounded(current.zip(baseline).map(|(now, then)| now / then - 1.0), 3);
        let usual = Season::on(today).expected_ftp_change();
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

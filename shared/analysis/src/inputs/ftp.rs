//! `ftp_history.json`: the cycling FTP settings as each sync saw them, and what the log shows.
//!
//! The service cannot rebuild this log, so nothing in it is ever dropped, understood or not.

mod read;

use std::collections::BTreeMap;

use chrono::NaiveDate;
use feedzone_model::{labels, parse_date};
use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use crate::numbers::round_to_i64;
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
    pub fn updated(&self, setting: impl Fn(Series) -> Option<f64>, today: NaiveDate) -> Self {
        let mut log = self.clone();
        for (series, held) in
            [(Series::Indoor, &mut log.indoor), (Series::Outdoor, &mut log.outdoor)]
        {
            let newest = self.entries(series).pop().map(|(_, watts)| watts);
            let current = setting(series).filter(|watts| *watts > 0.0);
            if let Some(watts) = current.filter(|watts| Some(*watts) != newest) {
                // As it will be read back, so that an unchanged log compares equal.
                let value =
                    if watts.fract() == 0.0 { round_to_i64(watts).into() } else { watts.into() };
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

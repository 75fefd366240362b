//! Best efforts by duration.

use std::collections::BTreeMap;

use chrono::{Datelike, NaiveDate};
use serde::{Deserialize, Serialize};

use crate::{DateExt, Family, Window};

/// The best average (watts or beats a minute) held for each number of seconds. All are above 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Curve(pub BTreeMap<u32, f64>);

/// A window without data has no curve.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Curves {
    /// Cycling power. `None` while it has never been fetched.
    pub power: Option<CurveChange>,
    /// Heart rate in all sports. `None` while it has never been fetched.
    pub heart_rate: Option<CurveChange>,
    /// The last 42 days, by activity type.
    pub sustained: BTreeMap<String, SportCurves>,
    /// The best of each of [`BestEffort::spans`], on the bike and on foot.
    pub efforts: Vec<BestEffort>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BestEffort {
    pub family: Family,
    pub seconds: f64,
    /// Mean watts, or metres a second.
    pub value: f64,
    pub date: Option<NaiveDate>,
    /// Its date, or else the first day that it can be from.
    pub since: NaiveDate,
}

impl BestEffort {
    /// The durations that are kept of a curve.
    pub const SECONDS: [u32; 8] = [5, 60, 120, 180, 300, 720, 1200, 3600];

    /// The last 90 days, this year, and all time.
    pub fn spans(today: NaiveDate) -> [Window; 3] {
        let year = today.with_ordinal(1).unwrap_or(today);
        [today.plus(-89), year, NaiveDate::default()].map(|first| Window::new(first, today))
    }
}

/// The last 28 days beside the 28 before them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CurveChange {
    pub current: Option<Curve>,
    pub previous: Option<Curve>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SportCurves {
    pub power: Option<Curve>,
    pub heart_rate: Option<Curve>,
}

impl Curve {
    /// The reading at exactly this duration: nothing is interpolated.
    pub fn at(&self, secs: u32) -> Option<f64> {
        self.0.get(&secs).copied()
    }
}

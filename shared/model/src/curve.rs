//! Best efforts by duration.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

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

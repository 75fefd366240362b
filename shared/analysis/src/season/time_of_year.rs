//! What the time of year suggests, by the northern hemisphere's racing calendar.

use std::ops::RangeInclusive;

use chrono::{Datelike, NaiveDate};
use feedzone_model::labels;

labels!(TimeOfYear {
    OffSeason = "Off-season / Transition",
    EarlyBase = "Early Base",
    LateBase = "Late Base / Build",
    EarlyRaces = "Build / Early Race Season",
    PeakRaces = "Peak Race Season",
    LateSeason = "Late Season / Transition",
});

impl TimeOfYear {
    pub fn on(date: NaiveDate) -> Self {
        match date.month() {
            1 | 2 => Self::EarlyBase,
            3 | 4 => Self::LateBase,
            5 | 6 => Self::EarlyRaces,
            7 | 8 => Self::PeakRaces,
            9 | 10 => Self::LateSeason,
            _ => Self::OffSeason,
        }
    }

    /// The usual change in FTP over eight weeks, as a fraction.
    pub fn expected_ftp_change(self) -> RangeInclusive<f64> {
        match self {
            Self::OffSeason => -0.05..=-0.02,
            Self::EarlyBase => -0.02..=0.01,
            Self::LateBase => 0.02..=0.05,
            Self::EarlyRaces => 0.01..=0.04,
            Self::PeakRaces => 0.01..=0.03,
            Self::LateSeason => -0.03..=0.0,
        }
    }
}

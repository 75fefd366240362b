//! Time in training zones, and what makes a day hard.

mod by_sport;
mod intensity;
mod seiler;

use std::iter::Sum;

use feedzone_model::{Activity, ZoneTime, labels};
use schemars::JsonSchema;
use serde::Serialize;

use crate::numbers::{hours, round};
use crate::{Basis, Options};

pub use by_sport::{IntensityComparison, IntensityLegend, ReportIntensity, Selection};
pub use intensity::{HardDaysCoverage, Intensity};
pub use seiler::{Distribution, Seiler, SportSeiler};

labels!(
    /// What the zones of a group of activities were judged by.
    ZoneBasis { Power = "power", Hr = "hr", Mixed = "mixed" }
);

/// Seconds in zones 1 to 7.
pub type Seconds = [f64; 7];

/// A day is hard when it holds this many seconds in a zone and those above it (after Seiler and
/// Foster). Heart rate lags too much to show short efforts, and drifts into zone 3 on easy days.
pub const HARD_BY_POWER: [(usize, f64); 5] =
    [(3, 1800.0), (4, 600.0), (5, 300.0), (6, 120.0), (7, 60.0)];
pub const HARD_BY_HR: [(usize, f64); 2] = [(4, 600.0), (5, 300.0)];

/// The zone times of any number of activities, each of which counts on one basis only.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TimeInZones {
    pub power: Option<Seconds>,
    pub hr: Option<Seconds>,
}

impl TimeInZones {
    /// Power if it was recorded, unless the athlete prefers heart rate for the sport.
    pub fn of(activity: &Activity, options: &Options) -> Self {
        let recorded = |seconds: &Seconds| seconds.iter().any(|seconds| *seconds != 0.0);
        let power = activity.power_zone_times.as_deref().map(power_seconds).filter(recorded);
        let prefers_hr = |(family, basis): (&String, &Basis)| {
            *basis == Basis::Hr && family == activity.family().name()
        };
        let may_count = power.is_none() || options.zone_preference.iter().any(prefers_hr);
        let hr = activity
            .hr_zone_times
            .as_deref()
            .filter(|_| may_count)
            .map(hr_seconds)
            .filter(recorded);
        Self { power: power.filter(|_| hr.is_none()), hr }
    }

    pub fn basis(self) -> Option<ZoneBasis> {
        match (self.power, self.hr) {
            (Some(_), Some(_)) => Some(ZoneBasis::Mixed),
            (Some(_), None) => Some(ZoneBasis::Power),
            (None, Some(_)) => Some(ZoneBasis::Hr),
            (None, None) => None,
        }
    }

    /// Whether a day with these zone times was hard. Unknown without any.
    pub fn is_hard(self) -> Option<bool> {
        let reaches = |seconds: Option<Seconds>, limits: &[(usize, f64)]| {
            let from =
                |zone: usize| seconds.map_or(0.0, |seconds| seconds[zone - 1..].iter().sum());
            limits.iter().any(|(zone, limit)| from(*zone) >= *limit)
        };
        self.basis().map(|_| reaches(self.power, &HARD_BY_POWER) || reaches(self.hr, &HARD_BY_HR))
    }

    /// Seconds in zones 1 to 7, on whichever basis.
    pub fn pooled(self) -> Seconds {
        added(self.power, self.hr).unwrap_or_default()
    }

    /// Seconds in zones 1 and 2, in zone 3, and in zone 4 and above.
    pub fn bands(self) -> [f64; 3] {
        let [z1, z2, z3, z4, z5, z6, z7] = self.pooled();
        [z1 + z2, z3, z4 + z5 + z6 + z7]
    }

    fn total(self) -> f64 {
        self.bands().iter().sum()
    }

    /// Each band's share of the total, if there is any time.
    pub fn fractions(self) -> Option<[f64; 3]> {
        let total = self.total();
        (total > 0.0).then(|| self.bands().map(|seconds| seconds / total))
    }

    pub fn percentages(self) -> [Option<f64>; 3] {
        let percent = |fraction: f64| Some(round(fraction * 100.0, 1));
        self.fractions().map_or([None; 3], |fractions| fractions.map(percent))
    }
}

impl Sum for TimeInZones {
    fn sum<I: Iterator<Item = Self>>(times: I) -> Self {
        times.fold(Self::default(), |sum, each| Self {
            power: added(sum.power, each.power),
            hr: added(sum.hr, each.hr),
        })
    }
}

fn added(a: Option<Seconds>, b: Option<Seconds>) -> Option<Seconds> {
    match (a, b) {
        (Some(a), Some(b)) => Some(std::array::from_fn(|zone| a[zone] + b[zone])),
        _ => a.or(b),
    }
}

/// Other entries, such as sweet spot, overlap the seven zones.
pub fn power_seconds(times: &[ZoneTime]) -> Seconds {
    let mut zones = [0.0; 7];
    for time in times {
        if let Some([b'Z' | b'z', zone @ b'1'..=b'7']) = time.id.as_deref().map(str::as_bytes) {
            zones[usize::from(zone - b'1')] = seconds(time.secs);
        }
    }
    zones
}

pub fn hr_seconds(times: &[Option<f64>]) -> Seconds {
    std::array::from_fn(|zone| seconds(times.get(zone).copied().flatten()))
}

/// A negative time is a fault in the record, and would put shares outside 0 to 100.
fn seconds(sent: Option<f64>) -> f64 {
    sent.unwrap_or(0.0).max(0.0)
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct ZoneHours {
    pub z1_hours: f64,
    pub z2_hours: f64,
    pub z3_hours: f64,
    pub z4_plus_hours: f64,
    pub total_hours: f64,
    pub zone_basis: Option<ZoneBasis>,
}

impl ZoneHours {
    pub fn of(time: TimeInZones) -> Self {
        let ([z1, z2, ..], [_, z3, z4_plus]) = (time.pooled(), time.bands());
        Self {
            z1_hours: hours(z1),
            z2_hours: hours(z2),
            z3_hours: hours(z3),
            z4_plus_hours: hours(z4_plus),
            total_hours: hours(time.total()),
            zone_basis: time.basis(),
        }
    }
}

/// Percentages of all time in zones; null without any.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct ZoneShares {
    pub z1_z2_pct: Option<f64>,
    pub z3_pct: Option<f64>,
    pub z4_plus_pct: Option<f64>,
}

impl ZoneShares {
    pub fn of(time: TimeInZones) -> Self {
        let [z1_z2_pct, z3_pct, z4_plus_pct] = time.percentages();
        Self { z1_z2_pct, z3_pct, z4_plus_pct }
    }
}

#[cfg(test)]
mod tests;

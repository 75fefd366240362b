//! Training intensity distribution in Seiler's three zones (Treff et al. 2019).

use feedzone_model::{Family, labels};
use schemars::JsonSchema;
use serde::Serialize;

use super::{TimeInZones, ZoneBasis};
use crate::numbers::{Compare, round, round_to_i64};

/// Seiler's zone 1 is zones 1 and 2 of seven, his zone 2 is zone 3, and his zone 3 is the rest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Seiler {
    pub z1_seconds: i64,
    pub z2_seconds: i64,
    pub z3_seconds: i64,
    pub z1_pct: Option<f64>,
    pub z2_pct: Option<f64>,
    pub z3_pct: Option<f64>,
    /// Above 2 is polarized. Null unless zone 1 has the most time and zone 2 the least.
    pub polarization_index: Option<f64>,
    pub classification: Option<Distribution>,
    pub zone_basis: Option<ZoneBasis>,
}

/// The distribution within one sport family.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct SportSeiler {
    #[serde(flatten)]
    pub distribution: Seiler,
    pub sport: Family,
}

labels!(Distribution {
    Base = "Base",
    Polarized = "Polarized",
    Pyramidal = "Pyramidal",
    Threshold = "Threshold",
    HighIntensity = "High Intensity",
});

impl Seiler {
    pub fn of(time: TimeInZones) -> Self {
        let [z1_seconds, z2_seconds, z3_seconds] = time.bands().map(round_to_i64);
        let [z1_pct, z2_pct, z3_pct] = time.percentages();
        Self {
            z1_seconds,
            z2_seconds,
            z3_seconds,
            z1_pct,
            z2_pct,
            z3_pct,
            polarization_index: time.fractions().and_then(polarization_index),
            classification: time.fractions().map(classify),
            zone_basis: time.basis(),
        }
    }
}

fn polarization_index([easy, middle, hard]: [f64; 3]) -> Option<f64> {
    let divisor = if middle == 0.0 { 0.01 } else { middle };
    (easy > hard && hard > middle && hard >= 0.01)
        .then(|| round((easy / divisor * hard * 100.0).log10(), 2))
}

fn classify(fractions: [f64; 3]) -> Distribution {
    let [easy, middle, hard] = fractions;
    if hard < 0.01 && easy >= middle && easy >= hard {
        Distribution::Base
    } else if polarization_index(fractions).above(2.0) {
        Distribution::Polarized
    } else if middle >= easy && middle >= hard {
        Distribution::Threshold
    } else if hard >= easy && hard >= middle {
        Distribution::HighIntensity
    } else {
        Distribution::Pyramidal
    }
}

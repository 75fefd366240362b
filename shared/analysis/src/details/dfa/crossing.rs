//! Time spent at a marker, and whether it was steady enough to estimate a threshold from.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::samples::{ARTIFACT_LIMIT, Reading, Samples};
use crate::numbers::mean;

/// A stay goes on across this many samples that are invalid or out of band.
const LONGEST_BREAK: usize = 5;
const SHORTEST_STAY: usize = 60;
/// Each a1 value covers this many earlier beats (Rogers & Gronwald 2022).
const BEATS_COVERED: f64 = 200.0;
/// The largest coefficient of variation of steady power, in percent.
const STEADY_POWER: f64 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    EasyGuard,
    Lt1,
    Lt2,
}

/// Time within 0.05 of a marker. A stay is a stretch of it with no break over 5 seconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Crossing {
    pub marker_dfa_a1: f64,
    pub secs_in_band: usize,
    /// The longest stay.
    pub contiguous_secs: usize,
    /// Stays of a minute or more.
    pub n_qualifying_segments: usize,
    /// Those of them with clean data and steady power.
    pub n_eligible_segments: usize,
    /// `ok` if some stay qualifies.
    pub reason: Reason,
    /// Some stay qualifies, and every one that does is eligible.
    pub estimate_eligible: bool,
    pub estimate_reason: Reason,
    /// Over all qualifying stays, eligible or not, as is `avg_watts`.
    pub avg_hr: Option<i64>,
    pub avg_watts: Option<i64>,
}

/// Why a marker gives no estimate. Where several apply, the first listed is named.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    InsufficientSessions,
    NoSamplesInBand,
    InsufficientTotalDwell,
    NoContiguousDwell,
    LookbackIncomplete,
    LookbackGap,
    UnknownArtifact,
    ExcessiveArtifact,
    UnknownHr,
    UnknownPower,
    NonPositivePowerMean,
    NonStationaryPower,
    Ok,
}

impl Marker {
    pub fn a1(self) -> f64 {
        match self {
            Self::EasyGuard => 1.0,
            Self::Lt1 => 0.75,
            Self::Lt2 => 0.5,
        }
    }

    // Samples fall exactly on these limits, and their distance from the marker is not exactly 0.05.
    fn is_near(self, a1: f64) -> bool {
        let band = match self {
            Self::EasyGuard => 0.95..=1.05,
            Self::Lt1 => 0.70..=0.80,
            Self::Lt2 => 0.45..=0.55,
        };
        band.contains(&a1)
    }
}

impl Crossing {
    pub(super) fn of(marker: Marker, samples: Samples, valid: &[Reading]) -> Self {
        let in_band: Vec<Reading> =
            valid.iter().copied().filter(|reading| marker.is_near(reading.a1)).collect();
        let stays = in_band.chunk_by(|a, b| b.at - a.at <= LONGEST_BREAK + 1);
        let qualifying: Vec<&[Reading]> =
            stays.clone().filter(|stay| stay.len() >= SHORTEST_STAY).collect();
        let faults: Vec<Reason> = (qualifying.iter())
            .filter_map(|stay| judge(samples, stay.first()?.at, stay.last()?.at).err())
            .collect();
        let reason = match in_band.len() {
            0 => Reason::NoSamplesInBand,
            1..SHORTEST_STAY => Reason::InsufficientTotalDwell,
            _ if qualifying.is_empty() => Reason::NoContiguousDwell,
            _ => Reason::Ok,
        };
        let estimate_reason = faults.iter().copied().min().unwrap_or(reason);
        let (avg_hr, avg_watts) = samples.effort(qualifying.iter().copied().flatten());
        Self {
            marker_dfa_a1: marker.a1(),
            secs_in_band: in_band.len(),
            contiguous_secs: stays.map(<[_]>::len).max().unwrap_or(0),
            n_qualifying_segments: qualifying.len(),
            n_eligible_segments: qualifying.len() - faults.len(),
            reason,
            estimate_eligible: estimate_reason == Reason::Ok,
            estimate_reason,
            avg_hr,
            avg_watts,
        }
    }
}

/// Checks a stay together with the beats before it, which its first values were computed from.
fn judge(samples: Samples, first: usize, last: usize) -> Result<(), Reason> {
    let span = lead_in(samples, first)?..=last;
    let require = |fault, holds: &dyn Fn(usize) -> bool| {
        if span.clone().all(holds) { Ok(()) } else { Err(fault) }
    };
    let clean = |at| samples.artifacts(at).is_some_and(|rate| rate <= ARTIFACT_LIMIT);
    require(Reason::UnknownArtifact, &|at| samples.artifacts(at).is_some())?;
    require(Reason::ExcessiveArtifact, &clean)?;
    require(Reason::UnknownHr, &|at| samples.heart_rate(at).is_some())?;
    require(Reason::UnknownPower, &|at| samples.watts(at).is_some())?;

    let watts = span.filter_map(|at| samples.watts(at));
    let level =
        mean(watts.clone()).filter(|mean| *mean > 0.0).ok_or(Reason::NonPositivePowerMean)?;
    let variance = mean(watts.map(|watts| (watts - level).powi(2))).unwrap_or(0.0);
    if 100.0 * variance.sqrt() / level > STEADY_POWER {
        return Err(Reason::NonStationaryPower);
    }
    Ok(())
}

/// Where the 200 beats before sample `first` begin.
fn lead_in(samples: Samples, first: usize) -> Result<usize, Reason> {
    let mut beats = 0.0;
    for at in (0..first).rev() {
        beats += samples.heart_rate(at).ok_or(Reason::LookbackGap)? / 60.0;
        if beats >= BEATS_COVERED {
            return Ok(at);
        }
    }
    Err(Reason::LookbackIncomplete)
}

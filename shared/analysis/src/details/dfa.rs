//! DFA a1 of one session, rolled up from the values that the athlete's device recorded.
//!
//! 0.75 marks the first threshold and 0.5 the second (Gronwald & Rogers 2020; Rogers 2021;
//! Mateo-March 2023; validated for cycling). 1.0 only guards easy riding. One sample is one second.

mod crossing;
mod samples;
#[cfg(test)]
pub(crate) mod tests;

use feedzone_model::Streams;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use crate::numbers::{mean, round};
pub use crossing::{Crossing, Marker, Reason};
use samples::{Reading, Samples};

/// All but `quality` is null unless the recording is sufficient.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Dfa {
    pub avg: Option<f64>,
    pub p25: Option<f64>,
    pub p50: Option<f64>,
    pub p75: Option<f64>,
    /// Time with a1 above 1.0. A band that was never entered is null.
    pub tiz_easy: Option<TimeInBand>,
    /// From 0.75 to 1.0.
    pub tiz_endurance: Option<TimeInBand>,
    /// From 0.5 to under 0.75.
    pub tiz_tempo: Option<TimeInBand>,
    /// Under 0.5.
    pub tiz_supra: Option<TimeInBand>,
    pub drift: Option<Drift>,
    pub easy_guard_crossing: Option<Crossing>,
    pub lt1_crossing: Option<Crossing>,
    pub lt2_crossing: Option<Crossing>,
    pub quality: Quality,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Quality {
    /// Seconds with an a1 value and no more than 5 % of artifacts.
    pub valid_secs: usize,
    pub total_secs: usize,
    pub valid_pct: f64,
    /// For how much of the recording the artifact rate is known.
    pub artifact_state: ArtifactState,
    pub artifact_coverage_pct: f64,
    pub artifact_rate_avg: Option<f64>,
    /// At least 20 minutes, and 70 % of the recording, are valid.
    pub sufficient: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ArtifactState {
    #[default]
    Absent,
    Partial,
    Complete,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TimeInBand {
    pub secs: usize,
    /// Of the valid seconds.
    pub pct: f64,
    pub avg_hr: Option<i64>,
    pub avg_watts: Option<i64>,
}

/// The last third of the valid samples against the first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Drift {
    pub first_third_avg: f64,
    pub last_third_avg: f64,
    pub delta: f64,
    /// False with over 15 % of the time under 0.5: the change then reflects the workout's shape.
    pub interpretable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Band {
    Easy,
    Endurance,
    Tempo,
    Supra,
}

/// Percent of the valid time in each band.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct BandShares {
    pub easy: f64,
    pub endurance: f64,
    pub tempo: f64,
    pub supra: f64,
}

/// The gist of a sufficient recording. A threshold's keys are absent unless it is fit to estimate from.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct DfaSummary {
    pub avg: f64,
    pub dominant_band: Band,
    pub tiz_pct: BandShares,
    pub valid_pct: f64,
    pub sufficient: bool,
    pub drift_delta: Option<f64>,
    pub drift_interpretable: Option<bool>,
    pub lt1_watts: Option<i64>,
    pub lt1_hr: Option<i64>,
    pub lt2_watts: Option<i64>,
    pub lt2_hr: Option<i64>,
}

impl Dfa {
    /// `None` if a1 was not recorded.
    pub fn measure(streams: &Streams) -> Option<Self> {
        if streams.dfa_a1.is_empty() {
            return None;
        }
        let samples = Samples::new(streams);
        let valid = samples.valid();
        let quality = Quality::of(samples, valid.len());
        if !quality.sufficient {
            return Some(Self { quality, ..Self::default() });
        }
        let mut sorted: Vec<f64> = valid.iter().map(|reading| reading.a1).collect();
        sorted.sort_unstable_by(f64::total_cmp);
        let quartile = |nth: usize| sorted.get(nth * sorted.len() / 4).map(|a1| round(*a1, 3));
        let time_in = |band| TimeInBand::of(band, samples, &valid);
        let crossing = |marker| Some(Crossing::of(marker, samples, &valid));
        let tiz_supra = time_in(Band::Supra);
        Some(Self {
            avg: average(&valid),
            p25: quartile(1),
            p50: quartile(2),
            p75: quartile(3),
            tiz_easy: time_in(Band::Easy),
            tiz_endurance: time_in(Band::Endurance),
            tiz_tempo: time_in(Band::Tempo),
            drift: Drift::of(&valid, tiz_supra.as_ref()),
            tiz_supra,
            easy_guard_crossing: crossing(Marker::EasyGuard),
            lt1_crossing: crossing(Marker::Lt1),
            lt2_crossing: crossing(Marker::Lt2),
            quality,
        })
    }

    pub fn crossing(&self, marker: Marker) -> Option<&Crossing> {
        match marker {
            Marker::EasyGuard => self.easy_guard_crossing.as_ref(),
            Marker::Lt1 => self.lt1_crossing.as_ref(),
            Marker::Lt2 => self.lt2_crossing.as_ref(),
        }
    }

    /// Easiest first.
    fn bands(&self) -> [(Band, Option<&TimeInBand>); 4] {
        [
            (Band::Easy, self.tiz_easy.as_ref()),
            (Band::Endurance, self.tiz_endurance.as_ref()),
            (Band::Tempo, self.tiz_tempo.as_ref()),
            (Band::Supra, self.tiz_supra.as_ref()),
        ]
    }

    /// `None` unless the recording is sufficient.
    pub fn shares(&self) -> Option<BandShares> {
        let [easy, endurance, tempo, supra] =
            self.bands().map(|(_, time)| time.map_or(0.0, |time| time.pct));
        self.quality.sufficient.then_some(BandShares { easy, endurance, tempo, supra })
    }

    /// `None` unless the recording is sufficient.
    pub fn summary(&self) -> Option<DfaSummary> {
        // Of equals `max_by_key` takes the last, which is the harder band.
        let (dominant_band, _) =
            self.bands().into_iter().max_by_key(|(_, time)| time.map_or(0, |time| time.secs))?;
        let [lt1, lt2] = [Marker::Lt1, Marker::Lt2]
            .map(|marker| self.crossing(marker).filter(|crossing| crossing.estimate_eligible));
        Some(DfaSummary {
            avg: self.avg?,
            dominant_band,
            tiz_pct: self.shares()?,
            valid_pct: self.quality.valid_pct,
            sufficient: self.quality.sufficient,
            drift_delta: self.drift.as_ref().map(|drift| drift.delta),
            drift_interpretable: self.drift.as_ref().map(|drift| drift.interpretable),
            lt1_watts: lt1.and_then(|crossing| crossing.avg_watts),
            lt1_hr: lt1.and_then(|crossing| crossing.avg_hr),
            lt2_watts: lt2.and_then(|crossing| crossing.avg_watts),
            lt2_hr: lt2.and_then(|crossing| crossing.avg_hr),
        })
    }
}

impl Quality {
    fn of(samples: Samples, valid_secs: usize) -> Self {
        let total_secs = samples.len();
        let artifacts = (0..total_secs).filter_map(|at| samples.artifacts(at));
        let known = artifacts.clone().count();
        let valid_pct = round(percent(valid_secs, total_secs), 1);
        Self {
            valid_secs,
            total_secs,
            valid_pct,
            artifact_state: match known {
                0 => ArtifactState::Absent,
                _ if known == total_secs => ArtifactState::Complete,
                _ => ArtifactState::Partial,
            },
            artifact_coverage_pct: round(percent(known, total_secs), 3),
            artifact_rate_avg: mean(artifacts).map(|rate| round(rate, 2)),
            sufficient: valid_secs >= 1200 && valid_pct >= 70.0,
        }
    }
}

impl Band {
    fn of(a1: f64) -> Self {
        match a1 {
            ..0.5 => Self::Supra,
            ..0.75 => Self::Tempo,
            ..=1.0 => Self::Endurance,
            _ => Self::Easy,
        }
    }
}

impl TimeInBand {
    fn of(band: Band, samples: Samples, valid: &[Reading]) -> Option<Self> {
        let inside = valid.iter().filter(|reading| Band::of(reading.a1) == band);
        let secs = inside.clone().count();
        let (avg_hr, avg_watts) = samples.effort(inside);
        (secs > 0).then(|| Self {
            secs,
            pct: round(percent(secs, valid.len()), 1),
            avg_hr,
            avg_watts,
        })
    }
}

impl Drift {
    fn of(valid: &[Reading], supra: Option<&TimeInBand>) -> Option<Self> {
        let third = valid.len() / 3;
        let first_third_avg = average(&valid[..third])?;
        let last_third_avg = average(&valid[valid.len() - third..])?;
        Some(Self {
            first_third_avg,
            last_third_avg,
            delta: round(last_third_avg - first_third_avg, 3),
            interpretable: supra.is_none_or(|supra| supra.pct <= 15.0),
        })
    }
}

fn average(readings: &[Reading]) -> Option<f64> {
    mean(readings.iter().map(|reading| reading.a1)).map(|a1| round(a1, 3))
}

fn percent(part: usize, all: usize) -> f64 {
    100.0 * part as f64 / all as f64
}

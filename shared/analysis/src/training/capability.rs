//! How fitness shows itself, as opposed to how much load there was. None of it feeds readiness.

mod curves;
mod dfa_profile;
mod sustainability;
#[cfg(test)]
mod tests;
mod trends;

use schemars::JsonSchema;
use serde::Serialize;

pub use curves::{
    CurveDelta, CurveWindows, DateRange, HeartRateChange, PowerChange, curve_windows,
};
pub use dfa_profile::{
    DfaConfidence, DfaProfile, DfaTrailing, EstimatedWatts, LatestDfaSession, MarkerEstimate,
};
pub use sustainability::{
    CyclingModel, ModelledPower, PowerSource, ProfileWeight, ProfileWeightSource, ProfileWindow,
    SportProfile, Sustainability, SustainedEffort, sustained_types,
};
pub use trends::{
    Durability, Efficiency, HeartRateRecovery, Trend, hr_recovery, steady_decoupling,
    steady_efficiency,
};

use feedzone_model::labels;

use crate::Inputs;
use crate::inputs::ftp::FtpLog;
use crate::numbers::{Compare, difference};
use crate::training::thresholds::Thresholds;
use crate::training::zones::{Distribution, Intensity, IntensityComparison, Seiler};

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Capability {
    pub durability: Durability,
    pub efficiency_factor: Efficiency,
    pub hrrc: HeartRateRecovery,
    pub tid_comparison: TidComparison,
    pub report_intensity_comparison: IntensityComparison,
    pub power_curve_delta: CurveDelta<PowerChange>,
    pub hr_curve_delta: CurveDelta<HeartRateChange>,
    pub sustainability_profile: Sustainability,
    /// Null unless a session in `intervals.json` has DFA a1.
    pub dfa_a1_profile: Option<DfaProfile>,
}

/// The other results that capability builds on.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub thresholds: &'a Thresholds,
    /// After today's update.
    pub ftp_log: &'a FtpLog,
    pub intensity: &'a Intensity,
}

/// The training intensity distribution of the last 7 days beside that of the last 28.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct TidComparison {
    pub classification_7d: Option<Distribution>,
    pub classification_28d: Option<Distribution>,
    /// The polarization index.
    pub pi_7d: Option<f64>,
    pub pi_28d: Option<f64>,
    pub pi_delta: Option<f64>,
    pub drift: Option<TidDrift>,
    pub note: &'static str,
}

labels!(TidDrift {
    AcuteDepolarization = "acute_depolarization",
    Shifting = "shifting",
    Consistent = "consistent",
});

impl Capability {
    pub fn of(inputs: &Inputs, sources: Sources) -> Self {
        let intensity = sources.intensity;
        Self {
            durability: Durability::of(inputs),
            efficiency_factor: Efficiency::of(inputs),
            hrrc: HeartRateRecovery::of(inputs),
            tid_comparison: TidComparison::of(&intensity.seiler_tid_7d, &intensity.seiler_tid_28d),
            report_intensity_comparison: IntensityComparison::of(
                &intensity.report_intensity_7d,
                &intensity.report_intensity_28d,
            ),
            power_curve_delta: curves::power(inputs),
            hr_curve_delta: curves::heart_rate(inputs),
            sustainability_profile: Sustainability::of(inputs, sources),
            dfa_a1_profile: DfaProfile::of(inputs),
        }
    }
}

impl TidComparison {
    pub fn of(short: &Seiler, long: &Seiler) -> Self {
        let (pi_7d, pi_28d) = (short.polarization_index, long.polarization_index);
        let drift = short.classification.zip(long.classification).map(|(short, long)| {
            if pi_7d.below(2.0) && pi_28d.at_least(2.0) {
                TidDrift::AcuteDepolarization
            } else if short == long {
                TidDrift::Consistent
            } else {
                TidDrift::Shifting
            }
        });
        Self {
            classification_7d: short.classification,
            classification_28d: long.classification,
            pi_7d,
            pi_28d,
            pi_delta: difference(pi_7d, pi_28d, 2),
            drift,
            note: if drift.is_some() {
                "The intensity distribution of the last 7 days against that of the last 28. A \
                 positive pi_delta means that training has lately been more polarized."
            } else {
                "The 7-day or the 28-day window has no time in zones, so there is no comparison."
            },
        }
    }
}

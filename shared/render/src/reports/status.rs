//! Where the athlete stands now, for every report that says so.

use feedzone_analysis::review::Digest;
use feedzone_analysis::season::phase::Confidence;
use feedzone_analysis::training::load::MONOTONY_WARNING;
use feedzone_analysis::training::zones::Seiler;
use serde::Serialize;

use super::figures::{Figures, Text, Zones, bpm, durability, signed_decimal};
use crate::brief::{Brief, outlook, warnings};
use crate::words::{self, decimal, number, signed};

/// Monotony is worth a line only above this.
pub(super) const HIGH_MONOTONY: f64 = MONOTONY_WARNING;

#[derive(Serialize)]
pub(super) struct Status {
    /// The brief's sentence on the block and the easy week.
    block: Text,
    /// `build, week 2 of 4`, and its parts.
    stage: String,
    phase: String,
    phase_week: i64,
    /// These two are of the phase that the weeks behind look like.
    phase_confidence: Confidence,
    previous_phase: Text,
    fitness: Text,
    fatigue: Text,
    /// With its label and meaning.
    form: Text,
    ramp: Text,
    /// The load of 7 days over the mean of 4 weeks, without today's training and with it.
    morning_ratio: Text,
    ratio: Text,
    recovery_index: Text,
    load_per_recovery: Text,
    monotony: Text,
    week: Figures,
    month_zones: Zones,
    /// The pattern of the 7 days is not that of the 28.
    is_drifting: bool,
    /// Over 7 days, with the mean of 28 and the trend.
    durability: Text,
    efficiency: Text,
    hr_recovery: Text,
    warnings: Vec<String>,
    next_race: Text,
}

pub(super) fn load_ratio(ratio: f64) -> String {
    let meaning = match ratio {
        ..0.8 => "light",
        ..1.3 => "normal",
        ..1.5 => "watch",
        _ => "high",
    };
    format!("{} ({meaning})", decimal(ratio, 2))
}

impl Status {
    pub(super) fn of(facts: &Brief) -> Self {
        let Brief { inputs, assessment, .. } = facts;
        let (now, phase, able) =
            (&assessment.fitness, &assessment.detected_phase, &assessment.capability);
        let (week, month): (&Seiler, &Seiler) =
            (&assessment.intensity.seiler_tid_7d, &assessment.intensity.seiler_tid_28d);
        let trend =
            |short: Text,
             long: Text,
             trend: Option<feedzone_analysis::training::capability::Trend>| {
                let trend = trend.map(|trend| format!(", {trend}")).unwrap_or_default();
                match (short, long) {
                    (Some(short), Some(long)) => Some(format!("{short} (28 days: {long}{trend})")),
                    (None, Some(long)) => Some(format!("{long} over 28 days")),
                    (short, None) => short,
                }
            };
        let factor = |value| decimal(value, 2);
        Self {
            block: outlook::block(facts),
            stage: assessment.stage.to_string(),
            phase: assessment.stage.phase.to_string(),
            phase_week: assessment.stage.week,
            phase_confidence: phase.confidence,
            previous_phase: phase.previous_phase.map(|phase| phase.to_string()),
            fitness: now.ctl.map(number),
            fatigue: now.atl.map(number),
            form: now.tsb.map(|form| match assessment.verdict.is_unwell() {
                true => format!("form {} (says nothing while ill or injured)", signed(form)),
                false => words::form(form),
            }),
            ramp: now.ramp_rate.map(|ramp| signed_decimal(ramp, 1)),
            morning_ratio: assessment.load.acwr_start_of_day.value.map(load_ratio),
            ratio: assessment.load.acwr.map(load_ratio),
            recovery_index: assessment.recovery.recovery_index.map(factor),
            load_per_recovery: assessment.load.load_recovery_ratio.map(|ratio| decimal(ratio, 1)),
            monotony: (assessment.load.effective_monotony.filter(|value| *value > HIGH_MONOTONY))
                .map(factor),
            week: Figures::of(facts, &Digest::of(inputs, assessment, inputs.last(7))),
            month_zones: Zones::of(month),
            is_drifting: (week.classification.zip(month.classification))
                .is_some_and(|(week, month)| week != month),
            durability: trend(
                able.durability.mean_decoupling_7d.map(durability),
                able.durability.mean_decoupling_28d.map(super::figures::fine_percent),
                able.durability.trend,
            ),
            efficiency: trend(
                able.efficiency_factor.mean_ef_7d.map(factor),
                able.efficiency_factor.mean_ef_28d.map(factor),
                able.efficiency_factor.trend,
            ),
            hr_recovery: trend(
                able.hrrc.mean_hrrc_7d.map(bpm),
                able.hrrc.mean_hrrc_28d.map(bpm),
                able.hrrc.trend,
            ),
            warnings: warnings::lines(facts),
            next_race: assessment.projection.races.first().map(|race| outlook::race(facts, race)),
        }
    }
}

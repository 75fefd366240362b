//! `READ_THIS_FIRST`: how a language model should read the rest.

use feedzone_analysis::training::days::Days;
use feedzone_analysis::{Basis, Inputs};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::QuickStats;

const CAPABILITY: &str = "derived_metrics.capability describes how fitness is expressed, not load. \
    It has eight members: durability, efficiency_factor, hrrc and tid_comparison (7 days against \
    28), power_curve_delta and hr_curve_delta (28 days against the 28 before), \
    sustainability_profile (42 days) and dfa_a1_profile (14 days). For durability and efficiency \
    factor the direction matters more than the level. HRRc is for information; higher is better. A \
    positive rotation_index means gains on the sprint side, a negative one on the endurance side. A \
    rising heart rate curve can be fitness or fatigue: check HRV, resting HR and RPE. In \
    sustainability, prefer the CP/W' model up to 20 min and the Coggan factors from 60 min; the gap \
    between actual and model is the signal, and indoor power runs about 3-5% lower. DFA a1 markers \
    are validated for cycling only: 1.0 is a guard for easy riding, never a threshold or an input \
    to calibration; 0.75 is LT1; 0.5 is LT2. Each marker's estimate needs sustained, \
    estimate-eligible crossings in at least 3 sessions. Read the eligibility and reason keys rather \
    than guess from a null; a null LT1 is normal in easy weeks. DFA heart rate is pooled, while \
    cycling watts are split: compare outdoor with ftp and indoor with ftp_indoor. DFA never feeds \
    readiness or changes zones. Ignore it when the latest session is not sufficient. Report LT1 or \
    LT2 calibration gaps only at moderate or high confidence; the easy guard does not depend on \
    confidence.";

const READINESS: &str = "Start your advice from readiness_decision: go, modify or skip. It rests on \
    the athlete's own normal range of HRV and resting HR, illness, ratings, the check-in and \
    wearables; reason says which. Its signals and the alerts are measured against 7-day baselines \
    and only describe: do not overrule the verdict with them, or with ACWR. What the athlete tells \
    you may always make the call stricter, may relax it only at P2, and never relaxes P0 or P1. If the \
    HRV signal has the reason rmssd_missing_sdnn_available, report HRV as unavailable and say why: \
    SDNN is no substitute. When verdict is 'unknown', 'go' means only that nothing known speaks \
    against training, so ask the athlete. When race_day is true, only \
    illness or injury is a reason not to start.";

const HEALTH: &str = "A current marker makes readiness 'skip'. After a recent one, 'go' can stand \
    beside clarification_required. Markers are matched by calendar category, not by title. end_date \
    is the last marked day, inclusive, and does not mean that the athlete has recovered. \
    marker_active means that a marker covers today; recent_marker, that none does but one ended in \
    the last 14 days. When clarification is required, ask about severity or recovery before you \
    advise full training. That can only tighten your advice. An \
    injury rating from wellness counts only when it is today's and 3 or more. With source_status \
    'partial' the two flags are absent and empty lists prove nothing. Markers that start before the \
    lookback cannot be seen.";

const STALE_SOURCES: &str = "If metadata.stale_sources is present, the data it names could not be \
    fetched, and its last good values stand in. Anything recorded since failing_since may be \
    missing, so do not read it as rest or as no symptoms, and tell the athlete. If it is absent, \
    every fetch succeeded.";

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Guide {
    pub instruction_for_ai: &'static str,
    pub display_formatting: &'static str,
    pub data_period: String,
    pub extended_data_note: &'static str,
    pub capability_metrics_note: &'static str,
    pub readiness_decision_note: &'static str,
    pub health_context_note: &'static str,
    pub other_scales_note: &'static str,
    pub stale_sources_note: &'static str,
    pub zone_preference: ZonePreference,
    pub wellness_field_scales: Scales,
    pub quick_stats: QuickStats,
}

/// The setting by sport family, or a sentence if there is none.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum ZonePreference {
    Configured(IndexMap<String, Basis>),
    Default(&'static str),
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Scales {
    pub note: &'static str,
    pub sleep_quality: Scale,
    pub fatigue: Scale,
    pub soreness: Scale,
    pub stress: Scale,
    pub mood: Scale,
    pub motivation: Scale,
    pub injury: Scale,
    pub hydration: Scale,
    pub menstrual: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Scale {
    #[serde(rename = "1")]
    pub best: &'static str,
    #[serde(rename = "2")]
    pub second: &'static str,
    #[serde(rename = "3")]
    pub third: &'static str,
    #[serde(rename = "4")]
    pub worst: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ui_note: Option<&'static str>,
}

impl Guide {
    pub(super) fn of(inputs: &Inputs, days: &Days) -> Self {
        let preference = &inputs.options.zone_preference;
        Self {
            instruction_for_ai: "Take totals from summary, weekly_summary and derived_metrics. Do \
                not add up activities yourself.",
            display_formatting: "Quote the _formatted keys for durations and sleep. Do not convert \
                decimal hours yourself.",
            data_period: super::totals::period(inputs),
            extended_data_note: "ACWR and baselines rest on 28 days of data.",
            capability_metrics_note: CAPABILITY,
            readiness_decision_note: READINESS,
            health_context_note: HEALTH,
            other_scales_note: "sleep_score runs from 0 to 100, and higher is better. An activity's \
                feel runs from 1 (strongest) to 5 (weakest), and its rpe from 1 (easiest) to 10.",
            stale_sources_note: STALE_SOURCES,
            zone_preference: if preference.is_empty() {
                ZonePreference::Default(
                    "Power zones are used first, and heart rate zones without power.",
                )
            } else {
                ZonePreference::Configured(preference.clone())
            },
            wellness_field_scales: scales(),
            quick_stats: QuickStats::of(days.within(inputs.displayed())),
        }
    }
}

fn scales() -> Scales {
    let scale = |[best, second, third, worst]: [&'static str; 4]| Scale {
        best,
        second,
        third,
        worst,
        ui_note: None,
    };
    let before_training = Scale {
        ui_note: Some("Intervals.icu shows this under 'Pre training'."),
        ..scale(["None", "Some", "High", "Extreme"])
    };
    Scales {
        note: "On every scale 1 is best and 4 is worst. Null means not reported.",
        sleep_quality: scale(["GREAT", "OK", "POOR", "WORST"]),
        fatigue: before_training,
        soreness: before_training,
        stress: scale(["LOW", "AVG", "HIGH", "EXTREME"]),
        mood: scale(["GREAT", "GOOD", "OK", "GRUMPY"]),
        motivation: scale(["EXTREME", "HIGH", "AVG", "LOW"]),
        injury: scale(["NONE", "NIGGLE", "POOR", "INJURED"]),
        hydration: scale(["GOOD", "OK", "POOR", "BAD"]),
        menstrual: "menstrual_phase and menstrual_phase_predicted hold phase names, not 1 to 4.",
    }
}

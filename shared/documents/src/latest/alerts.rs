//! `alerts`: the limits of Section 11 that today's published, rounded values pass.
//!
//! They describe. What to do is in `readiness_decision`, and feedzone's own alerts are the assessment's.

mod body;
mod training;

use feedzone_analysis::training::load::AcwrScope;
use feedzone_analysis::{Assessment, Inputs};
use feedzone_model::labels;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Alert {
    pub metric: Metric,
    pub value: Figure,
    pub severity: Severity,
    pub threshold: Figure,
    /// What it means.
    pub context: String,
    /// For how many dates in a row, ending today, it has held; at most 7.
    pub persistence_days: Option<usize>,
    /// 1 readiness and races, 2 load, 3 diagnostics.
    pub tier: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<AcwrScope>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub readiness_eligible: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Figure {
    Number(f64),
    Text(String),
}

labels!(Metric {
    Acwr = "acwr",
    Monotony = "monotony",
    Strain = "strain",
    RecoveryIndex = "recovery_index",
    Hrv = "hrv",
    Rhr = "rhr",
    Durability = "durability",
    TidDistribution = "tid_distribution",
    RaceTaper = "race_taper",
    RaceWeek = "race_week",
    RaceWeekTsb = "race_week_tsb",
});
labels!(
    /// Ordered with the most serious first.
    Severity { Alarm = "alarm", Warning = "warning", Info = "info" }
);

/// Most urgent first: by tier, then severity, then the order of the rules.
pub(crate) fn raise(inputs: &Inputs, assessment: &Assessment) -> Vec<Alert> {
    let Assessment { load, recovery, capability, races, .. } = assessment;
    let race_week = races.race_week.details.as_ref();
    let found = [
        training::acwr(load),
        training::monotony(load),
        training::strain(load),
        body::recovery_index(inputs, recovery),
        body::hrv(inputs, recovery),
        body::resting_hr(inputs, recovery),
        body::durability(&capability.durability),
        body::frequent_drift(&capability.durability),
        training::distribution(&capability.tid_comparison),
        races.taper_alert.details.as_ref().map(training::taper),
        race_week.map(training::race_week),
        race_week.and_then(training::race_form),
    ];
    let mut alerts: Vec<_> = found.into_iter().flatten().collect();
    alerts.sort_by_key(|alert| (alert.tier, alert.severity));
    alerts
}

impl Alert {
    fn new(
        metric: Metric,
        severity: Severity,
        value: impl Into<Figure>,
        threshold: impl Into<Figure>,
        context: String,
    ) -> Self {
        let is_acwr = metric == Metric::Acwr;
        Self {
            metric,
            value: value.into(),
            severity,
            threshold: threshold.into(),
            context,
            persistence_days: None,
            tier: match metric {
                Metric::Acwr | Metric::Monotony | Metric::Strain => 2,
                Metric::Durability | Metric::TidDistribution => 3,
                _ => 1,
            },
            scope: is_acwr.then_some(AcwrScope::LiveRetrospective),
            readiness_eligible: is_acwr.then_some(false),
        }
    }

    fn lasting(self, days: usize) -> Self {
        Self { persistence_days: Some(days), ..self }
    }
}

impl From<f64> for Figure {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Figure {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl std::fmt::Display for Figure {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
        }
    }
}

//! `readiness_decision`: Section 11's signals as measured, with the verdict as their conclusion.

mod signals;

use feedzone_analysis::season::phase::{Phase, PhaseDetection};
use feedzone_analysis::today::{self, Concern, Verdict};
use feedzone_analysis::{Assessment, Inputs};
use feedzone_model::labels;
use schemars::JsonSchema;
use serde::Serialize;

use super::alerts::{Alert, Metric, Severity};
use signals::{SignalSummary, Signals};

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Readiness {
    /// The verdict, with `unknown` as `go`.
    pub recommendation: Recommendation,
    /// As the brief and the coach give it.
    pub verdict: today::Recommendation,
    /// 0 illness or an alarm, 1 any other `skip`, 2 `modify`, 3 clear.
    pub priority: u8,
    /// Against 7-day baselines that include today. They decide nothing.
    pub signals: Signals,
    pub signal_summary: SignalSummary,
    pub phase_context: PhaseContext,
    /// The recommendation is `modify` in race week, whose own plan then decides the session.
    pub race_week_defers: bool,
    /// Null unless the recommendation is `modify`.
    pub modification: Option<Modification>,
    pub reason: String,
    /// The alerts that agree with a `skip`.
    pub alarm_refs: Vec<Metric>,
    /// Fewer than four signals are unavailable.
    pub data_sufficient: bool,
    /// A race is dated today.
    pub race_day: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct PhaseContext {
    pub phase: Option<Phase>,
    pub phase_week: usize,
    /// How many amber signals make a `modify` by Section 11's rule.
    pub amber_threshold: usize,
    pub modifier_applied: Modifier,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Modification {
    pub triggers: Vec<Trigger>,
    pub suggested_adjustments: Adjustments,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Adjustments {
    pub intensity: Adjustment,
    pub volume: Adjustment,
    pub cap_zone: Option<ZoneCap>,
}

/// The verdict again, on a day when the athlete has checked in.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct CheckedIn {
    pub recommendation: Recommendation,
    pub concerns: Vec<Concern>,
    note: &'static str,
}

labels!(Recommendation { Go = "go", Modify = "modify", Skip = "skip" });
labels!(Trigger {
    Hrv = "hrv",
    Rhr = "rhr",
    Sleep = "sleep",
    Acwr = "acwr",
    Ri = "ri",
    Tsb = "tsb",
    Health = "health",
    Wearable = "wearable",
    Ratings = "ratings",
});
labels!(Modifier {
    RaceWeek = "race_week_tightened",
    Build = "build_loosened",
    Taper = "taper_tightened",
    Default = "default",
});

labels!(Adjustment { Preserve = "preserve", Reduce = "reduce" });
labels!(ZoneCap { Z2 = "Z2" });

impl Readiness {
    pub(super) fn new(inputs: &Inputs, assessment: &Assessment, alerts: &[Alert]) -> Self {
        let Assessment { verdict, races, recovery, load, fitness, .. } = assessment;
        let phase_context = PhaseContext::of(&assessment.detected_phase, races.race_week.active);
        // Fatigue is the point of a build.
        let tsb_limit =
            if phase_context.modifier_applied == Modifier::Build { -20.0 } else { -15.0 };
        let signals = Signals::of(inputs, recovery, load, fitness.tsb, tsb_limit);
        let signal_summary = signals.summary();
        let recommendation = Recommendation::from(verdict.recommendation);
        let agreeing = |holds: fn(&Alert) -> bool| -> Vec<Metric> {
            let alerts = alerts.iter().filter(|alert| alert.tier == 1 && holds(alert));
            alerts.map(|alert| alert.metric).collect()
        };
        let alarms = agreeing(|alert| alert.severity == Severity::Alarm);
        let (priority, alarm_refs) = match recommendation {
            Recommendation::Skip if verdict.is_unwell() || !alarms.is_empty() => (0, alarms),
            Recommendation::Skip => (1, agreeing(|alert| alert.persistence_days >= Some(2))),
            Recommendation::Modify => (2, Vec::new()),
            Recommendation::Go => (3, Vec::new()),
        };
        let modify = recommendation == Recommendation::Modify;
        Self {
            recommendation,
            verdict: verdict.recommendation,
            priority,
            race_week_defers: modify && races.race_week.active,
            modification: modify.then(|| Modification::new(verdict)),
            reason: format!("P{priority} {}: {}", verdict.recommendation, verdict.reason()),
            alarm_refs,
            data_sufficient: signal_summary.is_sufficient(),
            race_day: races.next_race.as_ref().is_some_and(|race| race.days_until == 0),
            signals,
            signal_summary,
            phase_context,
        }
    }
}

impl PhaseContext {
    fn of(detection: &PhaseDetection, race_week: bool) -> Self {
        let (amber_threshold, modifier_applied) = match detection.phase {
            _ if race_week => (1, Modifier::RaceWeek),
            Some(Phase::Build) => (3, Modifier::Build),
            Some(Phase::Taper) => (1, Modifier::Taper),
            _ => (2, Modifier::Default),
        };
        Self {
            phase: detection.phase,
            phase_week: detection.phase_duration_weeks,
            amber_threshold,
            modifier_applied,
        }
    }
}

impl Modification {
    fn new(verdict: &Verdict) -> Self {
        let mut triggers: Vec<Trigger> =
            verdict.causes.iter().copied().map(Trigger::from).collect();
        triggers.dedup();
        let (intensity, cap_zone) = match verdict.keeps_intensity {
            true => (Adjustment::Preserve, None),
            false => (Adjustment::Reduce, Some(ZoneCap::Z2)),
        };
        let volume = Adjustment::Reduce;
        Self { triggers, suggested_adjustments: Adjustments { intensity, volume, cap_zone } }
    }
}

impl CheckedIn {
    pub(super) fn new(inputs: &Inputs, verdict: &Verdict) -> Option<Self> {
        let told = inputs.self_report;
        (!told.answers.is_empty() || told.whoop.is_some()).then(|| Self {
            recommendation: verdict.recommendation.into(),
            concerns: verdict.concerns(),
            note: "The athlete has checked in today. readiness_decision includes that.",
        })
    }
}

impl From<today::Recommendation> for Recommendation {
    fn from(verdict: today::Recommendation) -> Self {
        match verdict {
            today::Recommendation::Unknown | today::Recommendation::Go => Self::Go,
            today::Recommendation::Modify => Self::Modify,
            today::Recommendation::Skip => Self::Skip,
        }
    }
}

impl From<Concern> for Trigger {
    fn from(concern: Concern) -> Self {
        match concern {
            Concern::Hrv => Self::Hrv,
            Concern::RestingHr => Self::Rhr,
            Concern::Recovery => Self::Ri,
            Concern::Sleep => Self::Sleep,
            Concern::LoadJump => Self::Acwr,
            Concern::Form => Self::Tsb,
            Concern::Unwell
            | Concern::AwaitsDoctor
            | Concern::Returning
            | Concern::Injury
            | Concern::JustRaced
            | Concern::AfterRace
            | Concern::Heat => Self::Health,
            Concern::Wearable => Self::Wearable,
            Concern::Energy | Concern::Soreness | Concern::Mood => Self::Ratings,
        }
    }
}

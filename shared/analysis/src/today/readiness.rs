//! Whether to train as planned today: go, modify or skip.

mod ladder;
mod signals;

use feedzone_model::labels;
use schemars::JsonSchema;
use serde::Serialize;

use crate::Inputs;
use crate::body::recovery::Recovery;
use crate::season::phase::{Phase, PhaseDetection};
use crate::season::races::RaceCalendar;
use crate::today::alerts::{Alert, Metric};
use crate::training::load::Load;
use ladder::Ladder;

pub use signals::{
    AcwrSignal, HrvGap, HrvSignal, IndexSignal, RhrSignal, Signal, SignalSummary, Signals,
    SleepSignal, Status, TsbSignal,
};

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Readiness {
    pub recommendation: Recommendation,
    /// 0 safety stop, 1 acute overload, 2 accumulated fatigue, 3 clear.
    pub priority: u8,
    pub signals: Signals,
    pub signal_summary: SignalSummary,
    pub phase_context: PhaseContext,
    /// The recommendation is `modify` in race week, whose own plan then decides the session.
    pub race_week_defers: bool,
    /// Null unless the recommendation is `modify`.
    pub modification: Option<Modification>,
    pub reason: String,
    /// The alerts behind a `skip`.
    pub alarm_refs: Vec<Metric>,
    /// When false, `go` means only that nothing known speaks against training.
    pub data_sufficient: bool,
    /// A race is dated today, so the recommendation is only context.
    pub race_day: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct PhaseContext {
    pub phase: Option<Phase>,
    pub phase_week: usize,
    /// How many amber signals make a `modify`.
    pub amber_threshold: usize,
    pub modifier_applied: Modifier,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Modification {
    /// The red signal, if there is one, then the amber ones.
    pub triggers: Vec<Signal>,
    pub suggested_adjustments: Adjustments,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Adjustments {
    pub intensity: Adjustment,
    pub volume: Adjustment,
    pub cap_zone: Option<ZoneCap>,
}

labels!(
    /// Ordered from the softest answer to the strictest.
    Recommendation { Go = "go", Modify = "modify", Skip = "skip" }
);
labels!(Modifier {
    RaceWeek = "race_week_tightened",
    Build = "build_loosened",
    Taper = "taper_tightened",
    Default = "default",
});
labels!(Adjustment { Preserve = "preserve", Reduce = "reduce" });
labels!(ZoneCap { Z2 = "Z2" });

impl Readiness {
    pub fn of(
        inputs: &Inputs,
        recovery: &Recovery,
        load: &Load,
        phase: &PhaseDetection,
        tsb: Option<f64>,
        alerts: &[Alert],
        races: &RaceCalendar,
    ) -> Self {
        let phase_context = PhaseContext::of(phase, races.race_week.active);
        // Fatigue is the point of a build.
        let tsb_limit =
            if phase_context.modifier_applied == Modifier::Build { -20.0 } else { -15.0 };
        let signals = Signals::of(inputs, recovery, load, tsb, tsb_limit);
        let signal_summary = signals.summary();
        let amber_threshold = phase_context.amber_threshold;
        let rung = Ladder { signals: &signals, tsb, alerts, amber_threshold }.climb();
        let modify = rung.recommendation == Recommendation::Modify;
        Self {
            recommendation: rung.recommendation,
            priority: rung.priority,
            race_week_defers: modify && races.race_week.active,
            modification: modify.then(|| Modification::of(&signals)),
            reason: format!("P{} {}", rung.priority, rung.reason),
            alarm_refs: rung.alarm_refs,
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
    fn of(signals: &Signals) -> Self {
        use Adjustment::{Preserve, Reduce};
        let triggers = [signals.with(Status::Red), signals.with(Status::Amber)].concat();
        let (intensity, volume) = match triggers[..] {
            [Signal::Sleep | Signal::Tsb] => (Preserve, Reduce),
            [Signal::Hrv | Signal::Rhr] => (Reduce, Preserve),
            _ => (Reduce, Reduce),
        };
        let cap_zone = triggers.contains(&Signal::Acwr).then_some(ZoneCap::Z2);
        Self { triggers, suggested_adjustments: Adjustments { intensity, volume, cap_zone } }
    }
}

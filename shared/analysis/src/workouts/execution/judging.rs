//! Whether a step, and a workout, was done as planned.

use feedzone_model::labels;

use super::{Role, Stretch};
use crate::details::workout::Lap;
use crate::prescription::PlannedStep;
use crate::prescription::targets::{Goal, Measure};

/// A step is finished from this share of its length: detected intervals are seldom exact.
pub(crate) const FINISHED: f64 = 0.9;
/// The share of its reps that a workout must have on target.
const ADHERENCE: f64 = 0.95;
/// Heart rate needs this many seconds to follow an effort.
const HEART_RATE_LAG: f64 = 120.0;

labels!(StepOutcome {
    OnTarget = "on target",
    Over = "over target",
    Under = "under target",
    CutShort = "cut short",
    NotDone = "not done",
    /// There is no target, or no reading to hold against it.
    NotJudged = "not judged",
});

labels!(Outcome {
    OnTarget = "on target",
    Over = "over target",
    Under = "under target",
    /// Some reps were over their target, and some under.
    Uneven = "uneven",
    /// A rep was cut short or left out.
    NotFinished = "not finished",
    NotJudged = "not judged",
    NoPlan = "no plan",
});

/// How much of the step's length the lap has. One that was set by distance is also done when its
/// time is up: a slow rep is under target, not cut short as well.
pub(super) fn share_done(step: &PlannedStep, lap: &Lap) -> f64 {
    let by_time = lap.seconds / step.seconds;
    let by_distance = step.metres.zip(lap.metres).map(|(planned, done)| done / planned);
    by_distance.filter(|share| (share - 1.0).abs() < (by_time - 1.0).abs()).unwrap_or(by_time)
}

impl StepOutcome {
    pub(super) fn of(planned: Option<PlannedStep>, done: Option<Lap>) -> Self {
        match (planned, done) {
            (None, _) => Self::NotJudged,
            (_, None) => Self::NotDone,
            (Some(step), Some(lap)) if share_done(&step, &lap) < FINISHED => Self::CutShort,
            (Some(step), Some(lap)) => {
                step.goal.and_then(|goal| Self::against(goal, &lap)).unwrap_or(Self::NotJudged)
            }
        }
    }

    fn against(goal: Goal, lap: &Lap) -> Option<Self> {
        let is_heart_rate = goal.measure == Measure::HeartRate;
        let mean = lap
            .mean
            .get(goal.measure)
            .filter(|_| !is_heart_rate || lap.seconds >= HEART_RATE_LAG)?;
        let (low, high) =
            if goal.ramp { (goal.middle(), goal.middle()) } else { (goal.low(), goal.high()) };
        let allowance = |target: f64| match goal.measure {
            Measure::Power if !goal.ramp => (target * 0.01).max(3.0),
            Measure::Pace if !goal.ramp => target * 0.02,
            _ => target * 0.03,
        };
        // In a short effort heart rate climbs for most of the time, so reaching the target is enough.
        let reached = lap
            .peak_bpm
            .filter(|_| is_heart_rate && lap.seconds <= 5.0 * HEART_RATE_LAG)
            .unwrap_or(mean);
        Some(if mean > high + allowance(high) {
            Self::Over
        } else if mean.max(reached) < low - allowance(low) {
            Self::Under
        } else {
            Self::OnTarget
        })
    }

    pub fn is_fault(self) -> bool {
        !matches!(self, Self::OnTarget | Self::NotJudged)
    }
}

/// The planned reps, or in a workout without any, all its steps.
fn deciding(steps: &[Stretch]) -> Vec<StepOutcome> {
    let decides =
        |step: &&Stretch| matches!(step.role, Role::Rep | Role::Steady) && step.planned.is_some();
    steps.iter().filter(decides).map(|step| step.outcome).collect()
}

pub(super) fn adherence(steps: &[Stretch]) -> Option<f64> {
    let outcomes = deciding(steps);
    let passed = outcomes.iter().filter(|outcome| **outcome == StepOutcome::OnTarget).count();
    (!outcomes.is_empty() && !outcomes.contains(&StepOutcome::NotJudged))
        .then(|| passed as f64 / outcomes.len() as f64)
}

impl Outcome {
    pub(super) fn of(steps: &[Stretch]) -> Self {
        use StepOutcome::{CutShort, NotDone, Over, Under};
        let outcomes = deciding(steps);
        let has = |outcome| outcomes.contains(&outcome);
        match (has(Over), has(Under)) {
            _ if outcomes.is_empty() => Self::NoPlan,
            _ if has(CutShort) || has(NotDone) => Self::NotFinished,
            _ if adherence(steps).is_some_and(|share| share >= ADHERENCE) => Self::OnTarget,
            (true, true) => Self::Uneven,
            (true, false) => Self::Over,
            (false, true) => Self::Under,
            (false, false) => Self::NotJudged,
        }
    }
}

//! Whether a step, and a workout, was done as planned.

use feedzone_model::labels;

use super::{Role, Stretch};
use crate::details::workout::Lap;
use crate::prescription::PlannedStep;
use crate::prescription::targets::{Goal, Measure};

/// A step is finished from this share of its length: detected intervals are seldom exact.
pub(crate) const FINISHED: f64 = 0.9;
/// The share of its reps that a workout must have on target.
const ADHERENCE: f64 = 0.9;
/// Heart rate needs this many seconds to follow an effort.
const HEART_RATE_LAG: f64 = 120.0;

labels!(StepOutcome {
    OnTarget = "on target",
    Over = "over target",
    Under = "under target",
    /// For a pace, where "over" could mean either.
    Faster = "faster than target",
    Slower = "slower than target",
    CutShort = "cut short",
    NotDone = "not done",
    /// There is no target, or no reading to compare with it.
    NotJudged = "not judged",
});

labels!(Outcome {
    OnTarget = "on target",
    Over = "over target",
    Under = "under target",
    Faster = "faster than target",
    Slower = "slower than target",
    /// Some reps were harder than their target, and some easier.
    Uneven = "uneven",
    /// A rep was cut short or left out.
    NotFinished = "not finished",
    NotJudged = "not judged",
    NoPlan = "no plan",
});

/// How far from its target a step may be, as shares of the target.
struct Tolerance {
    /// Either side, for "on target".
    band: f64,
    /// Above it, for a step that still counts as met. Beyond that it was another workout.
    excess: f64,
}

impl Tolerance {
    fn new(measure: Measure, indoor: bool) -> Self {
        let (band, excess) = match measure {
            Measure::Power if indoor => (0.03, 0.10),
            // Hills, wind and traffic move the power.
            Measure::Power => (0.05, 0.10),
            Measure::Pace => (0.03, 0.06),
            Measure::HeartRate => (0.03, 0.05),
        };
        Self { band, excess }
    }
}

/// How much of the step's length the lap has. One that was set by distance is also done when its
/// time is up: a slow rep is slower than target, not cut short as well.
pub(super) fn share_done(step: &PlannedStep, lap: &Lap) -> f64 {
    let by_time = lap.seconds / step.seconds;
    let by_distance = step.metres.zip(lap.metres).map(|(planned, done)| done / planned);
    by_distance.filter(|share| (share - 1.0).abs() < (by_time - 1.0).abs()).unwrap_or(by_time)
}

impl Stretch {
    /// Sets the outcome of the stretch and of its parts. A part's fault is the whole's.
    pub(super) fn judge(&mut self, indoor: bool) {
        self.parts.iter_mut().for_each(|part| part.judge(indoor));
        let (outcome, is_met) = match (self.planned, self.done) {
            (None, _) => (StepOutcome::NotJudged, false),
            (_, None) => (StepOutcome::NotDone, false),
            (Some(step), Some(lap)) if share_done(&step, &lap) < FINISHED => {
                (StepOutcome::CutShort, false)
            }
            (Some(step), Some(lap)) => (step.goal.and_then(|goal| compare(goal, &lap, indoor)))
                .unwrap_or((StepOutcome::NotJudged, false)),
        };
        let mut faults = self.parts.iter().filter(|part| part.outcome.is_fault());
        self.is_met = is_met && faults.clone().all(|part| part.is_met);
        self.outcome = faults.next().map_or(outcome, |part| part.outcome);
    }
}

/// The outcome of a finished step, and whether it met its target. `None` without a usable reading.
fn compare(goal: Goal, lap: &Lap, indoor: bool) -> Option<(StepOutcome, bool)> {
    let is_heart_rate = goal.measure == Measure::HeartRate;
    let mean =
        lap.mean.get(goal.measure).filter(|_| !is_heart_rate || lap.seconds >= HEART_RATE_LAG)?;
    let (low, high) =
        if goal.ramp { (goal.middle(), goal.middle()) } else { (goal.low(), goal.high()) };
    let Tolerance { band, excess } = Tolerance::new(goal.measure, indoor);
    // In a short effort heart rate climbs for most of the time, so reaching the target is enough.
    let reached = lap
        .peak_bpm
        .filter(|_| is_heart_rate && lap.seconds <= 5.0 * HEART_RATE_LAG)
        .unwrap_or(mean);
    let [harder, easier] = match goal.measure {
        Measure::Pace => [StepOutcome::Faster, StepOutcome::Slower],
        _ => [StepOutcome::Over, StepOutcome::Under],
    };
    Some(if mean > high * (1.0 + band) {
        (harder, mean <= high * (1.0 + excess))
    } else if mean.max(reached) < low * (1.0 - band) {
        (easier, false)
    } else {
        (StepOutcome::OnTarget, true)
    })
}

impl StepOutcome {
    pub fn is_fault(self) -> bool {
        !matches!(self, Self::OnTarget | Self::NotJudged)
    }
}

/// The planned reps, or in a workout without any, all its steps.
fn deciding(steps: &[Stretch]) -> impl Iterator<Item = &Stretch> {
    steps
        .iter()
        .filter(|step| matches!(step.role, Role::Rep | Role::Steady) && step.planned.is_some())
}

/// The share of the deciding steps that pass. `None` unless each could be judged.
fn share_passing(steps: &[Stretch], passes: fn(&Stretch) -> bool) -> Option<f64> {
    let (all, passed) = (deciding(steps).count(), deciding(steps).filter(|step| passes(step)));
    (all > 0 && deciding(steps).all(|step| step.outcome != StepOutcome::NotJudged))
        .then(|| passed.count() as f64 / all as f64)
}

pub(super) fn adherence(steps: &[Stretch]) -> Option<f64> {
    share_passing(steps, |step| step.outcome == StepOutcome::OnTarget)
}

pub(super) fn is_met(steps: &[Stretch]) -> bool {
    Outcome::of(steps) != Outcome::NotFinished
        && (share_passing(steps, |step| step.is_met) >= Some(ADHERENCE) || has_one_near_miss(steps))
}

/// Of four reps or more, all but one met their target, that one was not far off, and the mean is not under.
fn has_one_near_miss(steps: &[Stretch]) -> bool {
    let share = |step: &Stretch| {
        let goal = step.planned?.goal.filter(|goal| goal.measure != Measure::HeartRate)?;
        let mean = step.done?.mean.get(goal.measure)?;
        // A percent of speed costs about two of power.
        let weight = if goal.measure == Measure::Pace { 1.6 } else { 1.0 };
        Some((mean / mean.clamp(goal.low(), goal.high()) - 1.0) * weight)
    };
    let Some(offsets) = deciding(steps).map(share).collect::<Option<Vec<f64>>>() else {
        return false;
    };
    offsets.len() >= 4
        && deciding(steps).filter(|step| step.outcome != StepOutcome::OnTarget).count() == 1
        && offsets.iter().all(|offset| (-0.06..0.15).contains(offset))
        && offsets.iter().sum::<f64>() / offsets.len() as f64 >= -0.015
}

impl Outcome {
    pub(super) fn of(steps: &[Stretch]) -> Self {
        use StepOutcome::{CutShort, Faster, NotDone, Over, Slower, Under};
        let has = |outcome| deciding(steps).any(|step| step.outcome == outcome);
        match (has(Over) || has(Faster), has(Under) || has(Slower)) {
            _ if deciding(steps).next().is_none() => Self::NoPlan,
            _ if has(CutShort) || has(NotDone) => Self::NotFinished,
            _ if adherence(steps) >= Some(ADHERENCE) || has_one_near_miss(steps) => Self::OnTarget,
            (true, true) => Self::Uneven,
            (true, false) if has(Faster) => Self::Faster,
            (true, false) => Self::Over,
            (false, true) if has(Slower) => Self::Slower,
            (false, true) => Self::Under,
            (false, false) => Self::NotJudged,
        }
    }

    /// With `Faster` as `Over` and `Slower` as `Under`, for rules that treat all measures alike.
    pub fn by_effort(self) -> Self {
        match self {
            Self::Faster => Self::Over,
            Self::Slower => Self::Under,
            other => other,
        }
    }
}

//! What to do in place of a planned workout on a day that needs less.

use feedzone_model::{Event, Profile};

use super::Verdict;
use crate::prescription::targets::{Goal, Measure, Scale};
use crate::prescription::{PlannedStep, Prescription, REDUCED_VOLUME, Set};
use crate::wording::{Wording, duration};

/// A longer step after the reps is easy training, and is cut like the rest.
const LONGEST_COOL_DOWN: f64 = 900.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Easier {
    /// The main set, with fewer reps, a lower target or both.
    Reps(Set),
    Endurance {
        seconds: f64,
        range: Option<Goal>,
    },
}

/// What an easier version gives up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cut {
    Volume,
    VolumeAndTarget,
    /// Volume, and every hard effort.
    Intensity,
}

impl From<&Verdict> for Cut {
    fn from(verdict: &Verdict) -> Self {
        match (verdict.allows_intensity(), verdict.keeps_intensity) {
            (false, _) => Self::Intensity,
            (true, true) => Self::Volume,
            (true, false) => Self::VolumeAndTarget,
        }
    }
}

impl Easier {
    /// The only easier version: the brief prints it, and the coach puts it on the calendar.
    pub fn than(event: &Event, profile: &Profile, cut: Cut) -> Option<Self> {
        let scale = Scale::for_event(profile, event);
        let plan = Prescription::of(event, &scale);
        let Some(set) = plan.main_set().filter(|_| cut != Cut::Intensity) else {
            return Self::endurance(event, &plan, &scale);
        };
        let mut set = set.shortened();
        if cut == Cut::VolumeAndTarget {
            let share = |goal: Goal| if goal.measure == Measure::Power { 0.95 } else { 0.97 };
            set.rep.goal = set.rep.goal.map(|goal| goal.scaled(share(goal)));
        }
        Some(Self::Reps(set))
    }

    /// `3 x 4 min at 300 W`, `50 min easy, 138-188 W`.
    pub fn describe(&self, wording: Wording) -> String {
        match self {
            Self::Reps(set) => wording.set(set),
            Self::Endurance { seconds, range } => {
                let range = range.map(|range| format!(", {}", wording.goal(range)));
                format!("{} easy{}", duration(*seconds), range.unwrap_or_default())
            }
        }
    }

    /// All its steps. Reps keep the plan's warm-up, and as much less of what follows them.
    pub fn steps(&self, plan: &Prescription) -> Vec<PlannedStep> {
        let set = match *self {
            Self::Reps(set) => set,
            Self::Endurance { seconds, range } => {
                return vec![PlannedStep { seconds, metres: None, goal: range, work: false }];
            }
        };
        let (Some(main), (before, after)) = (plan.main_set(), plan.around_the_reps()) else {
            return Vec::new();
        };
        let mut reps = plan.reps();
        reps.retain(|rep| PlannedStep::joined(&plan.steps[rep.clone()]) == main.rep);
        reps.truncate(set.count);
        let Some((first, last)) = reps.first().zip(reps.last()) else { return Vec::new() };
        let goals = set.rep.goal.zip(main.rep.goal);
        let target = goals.map_or(1.0, |(eased, planned)| eased.middle() / planned.middle());
        let eased = |step: &PlannedStep| match step.work {
            true => PlannedStep {
                seconds: step.seconds * set.rep.seconds / main.rep.seconds,
                metres: step.metres.filter(|_| set.rep.seconds == main.rep.seconds),
                goal: step.goal.map(|goal| goal.scaled(target)),
                ..*step
            },
            false => *step,
        };
        let shortened = |step: &PlannedStep| match step.seconds > LONGEST_COOL_DOWN {
            true => PlannedStep { seconds: reduced(step.seconds), metres: None, ..*step },
            false => *step,
        };
        let main_set = plan.steps[first.start..last.end].iter().map(eased);
        before.iter().copied().chain(main_set).chain(after.iter().map(shortened)).collect()
    }

    fn endurance(event: &Event, plan: &Prescription, scale: &Scale) -> Option<Self> {
        let seconds = event.moving_time.filter(|seconds| *seconds >= 600.0)?;
        let planned = plan.longest_step().and_then(|step| step.goal);
        let measures = planned
            .iter()
            .map(|goal| goal.measure)
            .chain(Measure::for_family(event.family()).iter().copied());
        let zone = measures.into_iter().find_map(|measure| scale.easy(measure));
        // An easier version is never allowed to be harder than the plan.
        let range = match zone.zip(planned) {
            Some((zone, goal)) if zone.measure == goal.measure && goal.high() < zone.high() => {
                Some(Goal { start: 0.0, end: goal.high(), ramp: false, ..goal })
            }
            // A plan without any target, such as a run/walk, may be gentler than the easy zone.
            _ if plan.steps.len() > 1 && plan.steps.iter().all(|step| step.goal.is_none()) => None,
            _ => zone,
        };
        Some(Self::Endurance { seconds: reduced(seconds), range })
    }
}

/// To the nearest 5 minutes.
fn reduced(seconds: f64) -> f64 {
    (seconds * REDUCED_VOLUME / 300.0).round() * 300.0
}

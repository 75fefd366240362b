//! What to do in place of a planned workout on a day that needs less.

use feedzone_model::{Event, Profile};

use super::Verdict;
use crate::prescription::targets::{Goal, Measure, Scale};
use crate::prescription::{Prescription, REDUCED_VOLUME, Set};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Easier {
    /// The main set, with fewer reps, a lower target or both.
    Reps(Set),
    Endurance {
        seconds: f64,
        range: Option<Goal>,
    },
}

impl Easier {
    /// On a day that must be easy, it is endurance. Otherwise the main set is cut, and unless the
    /// verdict keeps the intensity, its target too.
    pub fn than(event: &Event, profile: &Profile, verdict: &Verdict) -> Option<Self> {
        let scale = Scale::for_event(profile, event);
        let plan = Prescription::of(event, &scale);
        let Some(set) = plan.main_set().filter(|_| verdict.allows_intensity()) else {
            return Self::endurance(event, &plan, &scale);
        };
        let mut set = set.shortened();
        if !verdict.keeps_intensity {
            let share = |goal: Goal| if goal.measure == Measure::Power { 0.95 } else { 0.97 };
            set.rep.goal = set.rep.goal.map(|goal| goal.scaled(share(goal)));
        }
        Some(Self::Reps(set))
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
            _ => zone,
        };
        Some(Self::Endurance { seconds: (seconds * REDUCED_VOLUME / 300.0).round() * 300.0, range })
    }
}

//! Plan against done: a finished workout as warm-up, reps, recoveries and cool-down, each judged.

mod judging;
mod matching;
mod unplanned;

use std::ops::Range;

use chrono::NaiveDate;
use feedzone_model::{Family, LocalTime, labels};

use crate::details::workout::{Lap, Selected, WorkoutRecord};
use crate::prescription::targets::Measure;
use crate::prescription::{PlannedStep, Prescription, Set};

pub(crate) use judging::FINISHED;
pub use judging::{Outcome, StepOutcome};

#[derive(Clone, Debug, PartialEq)]
pub struct Execution {
    pub activity_id: String,
    pub date: NaiveDate,
    pub start: LocalTime,
    pub sport: String,
    pub name: Option<String>,
    pub indoor: bool,
    /// In order. Empty if there was neither a plan nor any rep.
    pub steps: Vec<Stretch>,
    /// `None` if no rep was done, or the intervals do not show them.
    pub work: Option<Work>,
    pub outcome: Outcome,
    /// Every rep was finished, on target or somewhat above it.
    pub is_met: bool,
    /// The share of the planned reps that were on target, from 0 to 1, if each could be judged.
    pub adherence: Option<f64>,
    /// 1 (easiest) to 10.
    pub effort: Option<f64>,
    /// 1 (strong) to 5 (weak).
    pub feel: Option<f64>,
    /// That morning's.
    pub recovery_index: Option<f64>,
    /// At the end of that day.
    pub form: Option<f64>,
    pub selected: Option<Selected>,
}

/// A step, or several that the intervals do not tell apart.
#[derive(Clone, Debug, PartialEq)]
pub struct Stretch {
    pub role: Role,
    /// `None` for what was done beyond the plan, or without one.
    pub planned: Option<PlannedStep>,
    /// `None` for a step that was left out.
    pub done: Option<Lap>,
    pub outcome: StepOutcome,
    is_met: bool,
    /// The steps of a rep that has several, if the intervals show each.
    pub parts: Vec<Stretch>,
}

labels!(Role {
    WarmUp = "warm-up",
    Rep = "rep",
    Recovery = "recovery",
    CoolDown = "cool-down",
    Steady = "steady",
});

/// The reps that the workout is known by.
#[derive(Clone, Debug, PartialEq)]
pub struct Work {
    /// As planned; without a plan, as done.
    pub set: Set,
    pub was_planned: bool,
    pub measure: Measure,
    /// The measure's threshold on that day.
    pub threshold: Option<f64>,
    /// Those that were done: at least one.
    pub reps: Vec<Lap>,
    /// All of them as one.
    pub total: Lap,
}

impl Execution {
    pub fn of(workout: &WorkoutRecord) -> Self {
        let (plan, laps) = (&workout.plan, &workout.laps[..]);
        let matches = matching::reps_to_laps(plan, laps);
        let (mut steps, work) = if matches.iter().any(Option::is_some) {
            let steps = along_the_plan(plan, laps, &matches);
            let work = plan.main_work().and_then(|set| Work::of(workout, set, &steps, true));
            (steps, work)
        } else if let Some((set, reps)) = unplanned::find(workout) {
            let steps = without_a_plan(laps, &reps);
            let work = Work::of(workout, set, &steps, false);
            (steps, work)
        } else {
            (easy(Role::Steady, &plan.steps, if plan.steps.is_empty() { &[] } else { laps }), None)
        };
        steps.iter_mut().for_each(|step| step.judge(workout.indoor));
        // A mean over the whole session cannot tell whether its reps were done.
        if let [whole @ Stretch { role: Role::Steady, is_met: true, .. }] = &mut steps[..]
            && plan.steps.iter().any(|step| step.work)
        {
            (whole.outcome, whole.is_met) = (StepOutcome::NotJudged, false);
        }
        Self {
            activity_id: workout.activity_id.clone(),
            date: workout.start.date(),
            start: workout.start.clone(),
            sport: workout.sport.clone(),
            name: workout.name.clone(),
            indoor: workout.indoor,
            outcome: Outcome::of(&steps),
            is_met: judging::is_met(&steps),
            adherence: judging::adherence(&steps),
            steps,
            work,
            effort: workout.effort,
            feel: workout.feel,
            recovery_index: workout.recovery_index,
            form: workout.form,
            selected: workout.selected,
        }
    }

    pub fn family(&self) -> Family {
        Family::of(Some(&self.sport))
    }

    /// Done or not.
    pub fn reps(&self) -> impl Iterator<Item = &Stretch> {
        self.steps.iter().filter(|step| step.role == Role::Rep)
    }
}

impl Work {
    fn of(workout: &WorkoutRecord, set: Set, steps: &[Stretch], was_planned: bool) -> Option<Self> {
        let belongs = |step: &&Stretch| {
            step.role == Role::Rep
                && (set.mixed || step.planned.is_none_or(|planned| planned == set.rep))
        };
        let reps: Vec<Lap> = steps.iter().filter(belongs).filter_map(|step| step.done).collect();
        let measure = set.rep.goal?.measure;
        let (threshold, total) = (workout.thresholds.get(measure), Lap::joined(&reps)?);
        Some(Self { set, was_planned, measure, threshold, reps, total })
    }

    /// The mean of the reps, in the measure that they were set in.
    pub fn mean(&self) -> Option<f64> {
        self.total.mean.get(self.measure)
    }
}

impl Stretch {
    /// Not yet judged.
    fn new(role: Role, planned: &[PlannedStep], laps: &[Lap]) -> Self {
        let parts =
            one_to_one(role, planned, laps).filter(|parts| parts.len() > 1).unwrap_or_default();
        let (planned, done) =
            ((!planned.is_empty()).then(|| PlannedStep::joined(planned)), Lap::joined(laps));
        Self { role, planned, done, outcome: StepOutcome::NotJudged, is_met: false, parts }
    }
}

/// A stretch for each step, if each has a lap of about its length.
fn one_to_one(role: Role, planned: &[PlannedStep], laps: &[Lap]) -> Option<Vec<Stretch>> {
    let pairs = || planned.iter().zip(laps);
    let agree = planned.len() > 1
        && planned.len() == laps.len()
        && pairs().all(|(step, lap)| (0.6..1.7).contains(&judging::share_done(step, lap)));
    agree.then(|| pairs().map(|(step, lap)| Stretch::new(role, &[*step], &[*lap])).collect())
}

/// Steps that are no reps.
fn easy(role: Role, planned: &[PlannedStep], laps: &[Lap]) -> Vec<Stretch> {
    if planned.is_empty() && laps.is_empty() {
        return Vec::new();
    }
    one_to_one(role, planned, laps).unwrap_or_else(|| vec![Stretch::new(role, planned, laps)])
}

fn along_the_plan(
    plan: &Prescription,
    laps: &[Lap],
    matches: &[Option<Range<usize>>],
) -> Vec<Stretch> {
    let (mut steps, mut next_step, mut next_lap) = (Vec::new(), 0, 0);
    let mut last_rep: &[PlannedStep] = &[];
    for (at, (rep, found)) in plan.reps().into_iter().zip(matches).enumerate() {
        // The warm-up lasts until the first rep that was done, whichever that is.
        let until = if at == 0 { matches.iter().flatten().next() } else { found.as_ref() };
        if let Some(until) = until.filter(|until| at == 0 || until.start > next_lap) {
            let role = if at == 0 { Role::WarmUp } else { Role::Recovery };
            steps.extend(easy(
                role,
                &plan.steps[next_step..rep.start],
                &laps[next_lap..until.start],
            ));
            next_lap = until.start;
        }
        (next_step, last_rep) = (rep.end, &plan.steps[rep]);
        steps.push(Stretch::new(Role::Rep, last_rep, &laps[found.clone().unwrap_or_default()]));
        next_lap = found.as_ref().map_or(next_lap, |found| found.end);
    }
    while let Some(extra) = matching::one_more(last_rep, laps, next_lap) {
        steps.extend(easy(Role::Recovery, &[], &laps[next_lap..extra.start]));
        next_lap = extra.end;
        steps.push(Stretch::new(Role::Rep, &[], &laps[extra]));
    }
    let mut ending = easy(Role::CoolDown, &plan.steps[next_step..], &laps[next_lap..]);
    let rest = plan.sets().last().and_then(|set| set.rest);
    if let [first, _, ..] = &mut ending[..]
        && first.planned.map(|step| step.seconds) == rest
    {
        first.role = Role::Recovery;
    }
    steps.append(&mut ending);
    steps
}

fn without_a_plan(laps: &[Lap], reps: &[usize]) -> Vec<Stretch> {
    let (mut steps, mut next) = (Vec::new(), 0);
    for &rep in reps {
        steps.extend(easy(
            if next == 0 { Role::WarmUp } else { Role::Recovery },
            &[],
            &laps[next..rep],
        ));
        steps.push(Stretch::new(Role::Rep, &[], &laps[rep..=rep]));
        next = rep + 1;
    }
    steps.extend(easy(Role::CoolDown, &[], &laps[next..]));
    steps
}

#[cfg(test)]
mod tests;

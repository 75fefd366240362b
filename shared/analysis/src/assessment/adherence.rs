//! Whether an activity was done as planned: the one answer for the reports and the coach.

use feedzone_model::{Activity, Event};

use super::Assessment;
use crate::workouts::execution::{Execution, FINISHED, Outcome};

/// From this share of its planned length, a session without reps is another session.
const MUCH_LONGER: f64 = 1.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Adherence {
    /// `None` without a plan, or if nothing shows how it went.
    pub outcome: Option<Outcome>,
    /// Over a fifth longer than planned. A workout with reps goes by those alone.
    pub is_longer: bool,
}

impl Adherence {
    /// It was not the amount of work that the plan asked for.
    pub fn is_changed(self) -> bool {
        self.is_longer || self.outcome == Some(Outcome::NotFinished)
    }
}

impl Assessment {
    /// `None` unless its intervals are known.
    pub fn execution_of(&self, activity: &Activity) -> Option<&Execution> {
        let remembered = self.key_workouts.iter().flat_map(|workout| &workout.sessions);
        let mut all = self.executions.iter().chain(remembered);
        all.find(|execution| activity.id.as_ref() == Some(&execution.activity_id))
    }

    /// By its execution. Where the intervals show nothing, only its length can be judged.
    pub fn adherence(&self, activity: &Activity, plan: Option<&Event>) -> Adherence {
        let judged = (self.execution_of(activity))
            .filter(|execution| !matches!(execution.outcome, Outcome::NoPlan | Outcome::NotJudged));
        let has_reps = judged.is_some_and(|execution| execution.work.is_some());
        // A race that took less time than expected was not cut short.
        let share = plan.filter(|plan| !plan.is_race()).and_then(|plan| share_done(activity, plan));
        let by_length = share.filter(|share| *share < FINISHED).map(|_| Outcome::NotFinished);
        Adherence {
            outcome: judged.map(|execution| execution.outcome).or(by_length),
            is_longer: !has_reps && share.is_some_and(|share| share > MUCH_LONGER),
        }
    }
}

/// By distance or time, whichever is nearer to the plan, or else by load.
fn share_done(activity: &Activity, plan: &Event) -> Option<f64> {
    let share = |done: Option<f64>, planned: Option<f64>| {
        Some(done.filter(|done| *done > 0.0)? / planned.filter(|planned| *planned > 0.0)?)
    };
    let lengths =
        [share(activity.moving_time, plan.moving_time), share(activity.distance, plan.distance)];
    let nearest =
        lengths.into_iter().flatten().min_by(|a, b| (a - 1.0).abs().total_cmp(&(b - 1.0).abs()));
    nearest.or(share(activity.load, plan.load))
}

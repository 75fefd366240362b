//! What the brief, the reports and the charts know beyond Section 11's files.

use crate::Inputs;
use crate::block::Block;
use crate::execution::Execution;
use crate::intervals;
use crate::key_workouts::{self, KeyWorkout};
use crate::latest::Latest;
use crate::memory::Remembered;
use crate::projection::Projection;

#[derive(Clone, Debug, PartialEq)]
pub struct Coaching {
    /// Every activity of today and the 14 days before that has planned steps or reps, steady ones
    /// too, step by step. Newest first.
    pub recent: Vec<Execution>,
    /// Each kind of workout with reps, with all its sessions. The one done last comes first.
    pub workouts: Vec<KeyWorkout>,
    /// `None` if no block is declared and the training shows none.
    pub block: Option<Block>,
    pub projection: Projection,
}

impl Coaching {
    pub(crate) fn of(inputs: &Inputs, latest: &Latest) -> Self {
        let execution = |workout: &Remembered| {
            let mut execution = Execution::of(workout);
            // The service's figure for today also counts what is only planned.
            if execution.date == inputs.today {
                execution.form = latest.current_status.fitness.tsb;
            }
            execution
        };
        let recent = inputs.athlete.activities_in(intervals::window(inputs.today)).iter();
        let recent = recent.filter_map(|activity| {
            Remembered::of(inputs.athlete, activity, &inputs.details.of(activity)?.intervals)
        });
        let remembered =
            inputs.details.memory.iter().filter(|workout| workout.start.date() <= inputs.today);
        Self {
            recent: recent
                .map(|workout| execution(&workout))
                .filter(|done| !done.steps.is_empty())
                .collect(),
            workouts: key_workouts::of(inputs, latest, remembered.map(execution).collect()),
            block: Block::of(inputs),
            projection: Projection::of(inputs),
        }
    }
}

//! A few of many old workouts, which stand for them all, so that a run's work does not grow with the years.

use std::collections::BTreeMap;

use chrono::NaiveDate;

use super::kinds;
use crate::details::workout::{LeftOut, WorkoutRecord};
use crate::workouts::execution::Execution;

/// A selection has no more, unless that is too few for [`FEWEST_OF_A_KIND`].
const MOST_WORKOUTS: usize = 32;
/// The two newest and the oldest.
const FEWEST_OF_A_KIND: usize = 3;

/// Spread over the time of each kind. Each says what is left out before it, so counts and streaks stay right.
pub fn of(workouts: Vec<WorkoutRecord>) -> Vec<WorkoutRecord> {
    let kinds = kinds(workouts.iter().map(Execution::of).collect());
    let mut kinds: Vec<Vec<Execution>> = kinds.into_iter().map(|(_, sessions)| sessions).collect();
    for _ in MOST_WORKOUTS..kinds.iter().map(Vec::len).sum() {
        let longest = kinds.iter_mut().max_by_key(|sessions| sessions.len());
        let Some(sessions) = longest.filter(|it| it.len() > FEWEST_OF_A_KIND) else { break };
        let at = least_missed(sessions, |session| session.date);
        let gone = LeftOut::standing_for(&sessions.remove(at));
        let newer = &mut sessions[at - 1].left_out;
        *newer = Some(newer.map_or(gone, |newer| newer.and_before(gone)));
    }
    let kept = kinds.into_iter().flatten().map(|session| (session.activity_id, session.left_out));
    let kept: BTreeMap<_, _> = kept.collect();
    let select = |workout: WorkoutRecord| {
        Some(WorkoutRecord { left_out: *kept.get(&workout.activity_id)?, ..workout })
    };
    workouts.into_iter().filter_map(select).collect()
}

/// Among three or more sessions, newest first, the one whose loss leaves the smallest gap. It is
/// neither of the two newest, and while there is a choice it is not the oldest.
pub fn least_missed<T>(sessions: &[T], date: impl Fn(&T) -> NaiveDate) -> usize {
    let gap = |at: &usize| date(&sessions[at - 1]) - date(&sessions[at + 1]);
    (2..sessions.len() - 1).rev().min_by_key(gap).unwrap_or(2)
}

impl LeftOut {
    /// The session, with those that are left out before it.
    pub(super) fn standing_for(session: &Execution) -> Self {
        let shortest = session.work.as_ref().map_or(f64::MAX, |work| work.set.rep.seconds);
        let own = Self { count: 1, streak: session.is_met.into(), shortest };
        session.left_out.map_or(own, |earlier| own.and_before(earlier))
    }

    pub(super) fn and_before(self, earlier: Self) -> Self {
        let goes_on = if self.streak == self.count { earlier.streak } else { 0 };
        Self {
            count: self.count.saturating_add(earlier.count),
            streak: self.streak.saturating_add(goes_on),
            shortest: self.shortest.min(earlier.shortest),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::Case;
    use crate::testing::workouts::{athlete, detected, lap, plan, watts, with_workout};

    /// Weekly for three years, by turns 4-minute reps and long ones that grow by a minute. The tenth fails.
    fn veteran() -> Case {
        (0..150).fold(athlete(), |case, week| {
            let (seconds, target) =
                if week % 2 == 0 { (240, 320) } else { (480 + week / 14 * 60, 275) };
            let done = lap("WORK", seconds, if week == 9 { 200 } else { target });
            let (steps, laps) = (plan(3, watts(seconds, target)), detected(&vec![done; 3]));
            with_workout(case, i64::from(week) * 7 - 1050, steps, laps, json!({}))
        })
    }

    #[test]
    fn a_selection_keeps_the_kinds_their_counts_streaks_targets_and_ends() {
        let told = |case: &Case| {
            let kinds = case.assessed().key_workouts.into_iter();
            let told = kinds.map(|kind| {
                let dates: Vec<_> = kind.sessions.iter().map(|session| session.date).collect();
                let ends = [dates[0], dates[1], dates[dates.len() - 1]];
                ((kind.times_done(), kind.streak), ends, kind.next)
            });
            told.collect::<Vec<_>>()
        };
        let mut case = veteran();
        let whole = told(&case);
        assert_eq!(whole.iter().map(|kind| kind.0).collect::<Vec<_>>(), [(75, 70), (75, 75)]);
        case.details.memory = super::of(case.details.memory);
        assert_eq!(case.details.memory.len(), 32);
        assert_eq!(told(&case), whole);
    }

    #[test]
    fn no_comparison_reaches_over_a_gap() {
        let mut case = veteran();
        case.details.memory = super::of(case.details.memory);
        for kind in case.assessed().key_workouts {
            let dates: Vec<_> = kind.history().map(|session| session.execution.date).collect();
            assert!(dates.len() >= 2 && dates.len() < kind.sessions.len());
            assert!(dates.windows(2).all(|pair| (pair[0] - pair[1]).num_days() == 14));
        }
    }
}

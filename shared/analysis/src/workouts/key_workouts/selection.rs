//! A few of many old workouts, which stand for them all, so that a run's work does not grow with the years.

use std::collections::BTreeMap;

use chrono::NaiveDate;

use super::kinds;
use crate::details::workout::{Selected, Sessions, WorkoutRecord};
use crate::workouts::execution::Execution;

/// A selection has no more, unless that is too few for [`FEWEST_OF_A_KIND`].
const MOST_WORKOUTS: usize = 32;
/// The three newest, which tell a plateau, and the oldest.
const FEWEST_OF_A_KIND: usize = 4;

/// Spread over the time of each kind. Each says what is left out before it, so counts and streaks stay right.
pub fn of(workouts: Vec<WorkoutRecord>) -> Vec<WorkoutRecord> {
    if workouts.len() <= MOST_WORKOUTS {
        return workouts;
    }
    let kinds = kinds(workouts.iter().map(Execution::of).collect()).into_iter();
    let mut kinds: Vec<Vec<(Execution, Sessions)>> = kinds
        .map(|(_, sessions)| sessions.into_iter().map(|it| (it, Sessions::default())).collect())
        .collect();
    for _ in MOST_WORKOUTS..kinds.iter().map(Vec::len).sum() {
        let longest = kinds.iter_mut().max_by_key(|sessions| sessions.len());
        let Some(sessions) = longest.filter(|it| it.len() > FEWEST_OF_A_KIND) else { break };
        let at = 1 + least_missed(&sessions[1..], |(session, _)| session.date);
        let (gone, before_it) = sessions.remove(at);
        let left_out = &mut sessions[at - 1].1;
        *left_out = left_out.and_before(Sessions::of(&gone)).and_before(before_it);
    }
    let mut kept = BTreeMap::new();
    for (kind, sessions) in kinds.into_iter().enumerate() {
        kept.extend(
            sessions
                .into_iter()
                .map(|(it, left_out)| (it.activity_id, Selected { kind, left_out })),
        );
    }
    let select = |workout: WorkoutRecord| {
        Some(WorkoutRecord { selected: Some(*kept.get(&workout.activity_id)?), ..workout })
    };
    workouts.into_iter().filter_map(select).collect()
}

/// Among three or more sessions, newest first, the one whose loss leaves the smallest gap. It is
/// neither of the two newest, and while there is a choice it is not the oldest.
pub fn least_missed<T>(sessions: &[T], date: impl Fn(&T) -> NaiveDate) -> usize {
    let gap = |at: &usize| date(&sessions[at - 1]) - date(&sessions[at + 1]);
    (2..sessions.len() - 1).rev().min_by_key(gap).unwrap_or(2)
}

impl Sessions {
    /// The session, with those that are left out before it.
    pub(super) fn of(session: &Execution) -> Self {
        let own = Self { count: 1, streak: session.is_met.into() };
        own.and_before(session.selected.map(|it| it.left_out).unwrap_or_default())
    }

    pub(super) fn and_before(self, earlier: Self) -> Self {
        let goes_on = if self.streak == self.count { earlier.streak } else { 0 };
        Self {
            count: self.count.saturating_add(earlier.count),
            streak: self.streak.saturating_add(goes_on),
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
                ((kind.times_done(), kind.streak), ends, kind.next, kind.plateau)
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
    fn a_later_workout_cannot_split_a_kind_whose_sessions_stand_for_each_other() {
        let add = |case, day: i64, seconds| {
            let (steps, laps) =
                (plan(4, watts(seconds, 320)), detected(&vec![lap("WORK", seconds, 320); 4]));
            with_workout(case, day, steps, laps, json!({}))
        };
        let lengths = [230, 255].into_iter().cycle().take(49).chain([240]);
        let mut case = lengths
            .zip(0..)
            .fold(athlete(), |case, (seconds, week)| add(case, week * 7 - 750, seconds));
        case.details.memory = super::of(case.details.memory);
        let kinds = add(case, -1, 225).assessed().key_workouts;
        assert_eq!(
            kinds.iter().map(|kind| (kind.times_done(), kind.streak)).collect::<Vec<_>>(),
            [(51, 51)]
        );
    }

    #[test]
    fn no_comparison_reaches_over_a_gap() {
        let mut case = veteran();
        case.details.memory = super::of(case.details.memory);
        for kind in case.assessed().key_workouts {
            let dates: Vec<_> = kind.history().map(|session| session.execution.date).collect();
            assert!(dates.len() >= 3 && dates.len() < kind.sessions.len());
            assert!(dates.windows(2).all(|pair| (pair[0] - pair[1]).num_days() == 14));
        }
    }
}

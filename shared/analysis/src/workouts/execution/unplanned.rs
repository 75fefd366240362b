//! The reps of a workout that had no plan: hard efforts that are alike.

use feedzone_model::Family;

use crate::details::workout::{Lap, WorkoutRecord};
use crate::numbers::first_largest;
use crate::prescription::targets::{Goal, Measure, plausible};
use crate::prescription::{PlannedStep, Set};

/// The set as it was done, and the places of its reps among the laps.
pub(super) fn find(workout: &WorkoutRecord) -> Option<(Set, Vec<usize>)> {
    let laps = &workout.laps;
    let is_known = |measure: &&Measure| {
        workout.easy_tops.get(**measure).is_some()
            && laps.iter().any(|lap| lap.work && lap.mean.get(**measure).is_some())
    };
    let measure = *Measure::for_family(Family::of(Some(&workout.sport))).iter().find(is_known)?;
    let easy_top = workout.easy_tops.get(measure)?;
    let hard: Vec<(usize, f64, f64)> =
        (laps.iter().enumerate().filter(|(_, lap)| lap.work && lap.seconds >= 8.0))
            .filter_map(|(at, lap)| Some((at, lap.seconds, lap.mean.get(measure)?)))
            .filter(|(_, _, value)| *value > easy_top && plausible(*value))
            .collect();

    let groups = hard.iter().map(|(_, seconds, value)| {
        let alike = hard.iter().filter(|other| {
            (other.1 / seconds - 1.0).abs() <= 0.1 && (other.2 / value - 1.0).abs() <= 0.15
        });
        (alike.map(|(at, ..)| *at).collect::<Vec<usize>>(), *seconds)
    });
    // Automatic laps follow each other without a break, and any ride has a few surges.
    let is_set = |(reps, seconds): &(Vec<usize>, f64)| {
        reps.len()
            >= if *seconds >= 300.0 {
                2
            } else if *seconds >= 120.0 {
                3
            } else {
                4
            }
            && reps.windows(2).all(|pair| pair[1] > pair[0] + 1)
    };
    let (reps, _) =
        first_largest(groups.filter(is_set), |(reps, seconds)| reps.len() as f64 * seconds)?;

    let all = Lap::joined(&reps.iter().map(|at| laps[*at]).collect::<Vec<_>>())?;
    let rests = reps.windows(2).filter_map(|pair| Lap::joined(&laps[pair[0] + 1..pair[1]]));
    let rep = PlannedStep {
        seconds: tidy(all.seconds / reps.len() as f64),
        metres: None,
        goal: Some(Goal::exactly(measure, all.mean.get(measure)?)),
        work: true,
    };
    let rest = rests.map(|rest| tidy(rest.seconds)).reduce(f64::min);
    Some((Set { count: reps.len(), rep, varied: false, mixed: false, rest, groups: 1 }, reps))
}

/// The length that was most likely meant.
fn tidy(seconds: f64) -> f64 {
    let unit = match seconds {
        ..60.0 => 5.0,
        ..300.0 => 15.0,
        _ => 60.0,
    };
    (seconds / unit).round().max(1.0) * unit
}

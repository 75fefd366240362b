//! Which of the activity's laps are which of the planned reps.
//!
//! Laps may be the device's, one for each step and all marked as efforts, or those that the service
//! detected. The clock is no guide: people warm up for longer, and stop at lights.

use std::ops::Range;

use super::judging::{FINISHED, share_done};
use crate::details::workout::Lap;
use crate::prescription::targets::{Goal, Measure};
use crate::prescription::{PlannedStep, Prescription};

/// Laps from these shares of a rep's length may be that rep.
const SHORTEST: f64 = 0.3;
const LONGEST: f64 = 1.6;
/// A rep is made of at most this many laps.
const MOST_PIECES: usize = 40;
const PERFECT: u32 = 4;

struct Rep {
    whole: PlannedStep,
    /// The lowest that any of its steps asks for.
    lowest: f64,
    /// Some laps are marked as efforts and some are not, so the mark means something.
    trusts_marks: bool,
}

impl Rep {
    fn of(steps: &[PlannedStep], laps: &[Lap]) -> Self {
        let lowest = steps.iter().filter_map(|step| step.goal).map(Goal::low).reduce(f64::min);
        let trusts_marks = laps.iter().any(|lap| lap.work) && laps.iter().any(|lap| !lap.work);
        Self { whole: PlannedStep::joined(steps), lowest: lowest.unwrap_or_default(), trusts_marks }
    }

    fn may_hold(&self, lap: &Lap) -> bool {
        let reading =
            self.whole.goal.and_then(|goal| Some((goal.measure, lap.mean.get(goal.measure)?)));
        let Some((measure, value)) = reading else { return lap.work };
        let floor = match measure {
            Measure::Power => 0.82,
            Measure::Pace => 0.86,
            Measure::HeartRate => 0.88,
        };
        let has_its_length = (share_done(&self.whole, lap) - 1.0).abs() <= 0.05;
        match self.trusts_marks {
            true if has_its_length => lap.work && value >= self.lowest * 0.5,
            true => lap.work && value >= self.lowest * (floor - 0.1),
            false => value >= self.lowest * floor,
        }
    }

    /// Where the rep ends if it begins with this lap, and how good a fit that is. The scale is
    /// coarse, so that of several good fits the first is taken, and not the most flattering.
    fn starting_at(&self, laps: &[Lap], start: usize) -> Option<(usize, u32)> {
        let pieces =
            laps.get(start..)?.iter().take(MOST_PIECES).take_while(|lap| self.may_hold(lap));
        let shares = pieces.scan(Lap { metres: Some(0.0), ..Lap::default() }, |so_far, lap| {
            so_far.seconds += lap.seconds;
            so_far.metres = so_far.metres.zip(lap.metres).map(|(before, more)| before + more);
            Some(share_done(&self.whole, so_far))
        });
        let (last, share) =
            (shares.enumerate().filter(|(_, share)| (SHORTEST..=LONGEST).contains(share)))
                .min_by(|a, b| (a.1 - 1.0).abs().total_cmp(&(b.1 - 1.0).abs()))?;
        let done = Lap::joined(&laps[start..=start + last])?;
        let is_near = self.whole.goal.is_some_and(|goal| {
            done.mean
                .get(goal.measure)
                .is_some_and(|mean| (goal.low() * 0.88..=goal.high() * 1.12).contains(&mean))
        });
        let likeness = share.min(1.0 / share);
        Some((
            start + last + 1,
            1 + u32::from(likeness >= 0.7) + u32::from(likeness >= FINISHED) + u32::from(is_near),
        ))
    }
}

/// For each planned rep, its laps: the best fit that keeps both in order.
pub(super) fn reps_to_laps(plan: &Prescription, laps: &[Lap]) -> Vec<Option<Range<usize>>> {
    // One lap is the whole session, which shows a rep only if the plan is nothing else.
    let laps = if laps.len() == 1 && plan.steps.iter().any(|step| !step.work) { &[] } else { laps };
    let reps = plan.reps();
    let mut fits: Vec<Vec<Option<(usize, u32)>>> = Vec::new();
    for (at, rep) in reps.iter().enumerate() {
        let steps = &plan.steps[rep.clone()];
        let repeats =
            at.checked_sub(1).filter(|before| plan.steps[reps[*before].clone()] == *steps);
        fits.push(repeats.map(|before| fits[before].clone()).unwrap_or_else(|| {
            let rep = Rep::of(steps, laps);
            (0..laps.len()).map(|start| rep.starting_at(laps, start)).collect()
        }));
    }

    // The best score that the reps from `rep` on can get from the laps from `lap` on.
    let mut best = vec![vec![0; laps.len() + 1]; reps.len() + 1];
    let taking = |best: &[Vec<u32>], rep: usize, lap: usize| {
        fits[rep][lap].map(|(end, score)| (end, score + best[rep + 1][end]))
    };
    for rep in (0..reps.len()).rev() {
        for lap in (0..laps.len()).rev() {
            let taken = taking(&best, rep, lap).map_or(0, |(_, score)| score);
            best[rep][lap] = taken.max(best[rep][lap + 1]).max(best[rep + 1][lap]);
        }
    }

    let mut next = 0;
    let choose = |rep: usize| {
        let is_best = |lap| {
            taking(&best, rep, lap)
                .filter(|(_, score)| *score == best[rep][next])
                .map(|(end, _)| lap..end)
        };
        (next..laps.len()).find_map(is_best).inspect(|found| next = found.end)
    };
    (0..reps.len()).map(choose).collect()
}

/// A further rep like this one, after a recovery that begins with the lap `from`.
pub(super) fn one_more(steps: &[PlannedStep], laps: &[Lap], from: usize) -> Option<Range<usize>> {
    let (rep, start) = (Rep::of(steps, laps), from + 1);
    let (end, score) = rep.starting_at(laps, start)?;
    (score == PERFECT && !rep.may_hold(laps.get(from)?)).then_some(start..end)
}

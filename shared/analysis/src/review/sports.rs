//! Four weeks of each sport against the four before, and whether its threshold still looks right.

use feedzone_model::{Activity, DateExt, Family, Window, labels};

use super::percent_change;
use crate::numbers::{Compare, mean, nonzero};
use crate::prescription::targets::{Measure, Scale};
use crate::training::agenda::{Period, Tally};
use crate::training::capability::{steady_decoupling, steady_efficiency};
use crate::training::zones::TimeInZones;
use crate::workouts::execution::{Execution, Outcome, StepOutcome};
use crate::workouts::key_workouts::{Session, System};
use crate::{Assessment, Inputs};

const DAYS: i64 = 28;
/// One session is no trend.
const FEWEST: usize = 2;
/// An estimate within this many percent of the setting agrees with it.
const AGREEMENT: f64 = 3.0;
/// So many percent more output for each heartbeat has usually moved the threshold too.
const CLEAR_GAIN: f64 = 5.0;

labels!(ThresholdVerdict {
    Right = "right",
    Low = "low",
    High = "high",
    /// The evidence points both ways.
    Mixed = "mixed",
    /// Nothing tested it, but efficiency is as it was.
    Unchanged = "unchanged",
    Unknown = "unknown",
    NotSet = "not set",
});

#[derive(Clone, Debug, PartialEq)]
pub struct SportReview {
    pub family: Family,
    pub tally: Tally,
    /// In the four weeks before, and in these. Watts a beat on a bike, else metres a beat.
    pub efficiency: [Option<f64>; 2],
    pub decoupling: [Option<f64>; 2],
    /// Planned reps that were on target, and those that could be judged.
    pub reps: Option<(usize, usize)>,
    /// Workouts from sweet spot to VO2max with a target in the threshold's measure: how many
    /// fell short, were on target, and were over it.
    pub workouts: [usize; 3],
    pub measure: Measure,
    pub scale: Scale,
    /// The service's estimate of FTP.
    pub estimate: Option<f64>,
    pub verdict: ThresholdVerdict,
}

impl SportReview {
    pub fn dates(inputs: &Inputs) -> Window {
        inputs.last(DAYS)
    }

    /// For each sport with thresholds that was done in the four weeks.
    pub fn all(inputs: &Inputs, assessment: &Assessment) -> Vec<Self> {
        use Family::{Cycling, Rowing, Run, Ski, Swim};
        let sports = Period::of(inputs, Self::dates(inputs)).sports.into_iter();
        sports
            .filter(|(family, _)| matches!(family, Cycling | Run | Swim | Rowing | Ski))
            .filter(|(_, tally)| tally.done.count > 0)
            .filter_map(|(family, tally)| Self::of(inputs, assessment, family, tally))
            .collect()
    }

    pub fn efficiency_change(&self) -> Option<f64> {
        percent_change(self.efficiency[0], self.efficiency[1])
    }

    fn of(inputs: &Inputs, assessment: &Assessment, family: Family, tally: Tally) -> Option<Self> {
        let dates = Self::dates(inputs);
        let means = |read: fn(&Inputs, &Activity) -> Option<f64>| {
            [Window::ending(dates.first.plus(-1), DAYS), dates].map(|dates| {
                let own = inputs.athlete.activities_in(dates).iter();
                let own = own.filter(|done| done.family() == family);
                let values: Vec<f64> = own.filter_map(|done| read(inputs, done)).collect();
                if values.len() < FEWEST { None } else { mean(values) }
            })
        };
        let measures = Measure::for_family(family);
        let scales = [false, true]
            .map(|inside| Scale::of(&inputs.athlete.profile, family.main_type(), inside));
        let with_setting = measures.iter().find_map(|measure| {
            Some((*measure, scales.iter().find(|scale| scale.threshold(*measure).is_some())?))
        });
        let (measure, scale) = with_setting.unwrap_or((*measures.first()?, &scales[0]));

        let kinds = assessment.key_workouts.iter().filter(|kind| kind.family == family);
        let sessions: Vec<_> = kinds
            .flat_map(|kind| kind.history().map(|session| (kind.system, session)))
            .filter(|(_, session)| {
                session.work.was_planned && dates.contains(session.execution.date)
            })
            .collect();
        // Anyone reaches a heart-rate target by going harder, so it says nothing of the setting.
        let telling = |outcomes: &[Outcome]| {
            let tells = sessions.iter().filter(|(system, session)| {
                matches!(system, System::SweetSpot | System::Threshold | System::Vo2max)
                    && session.work.measure == measure
                    && measure != Measure::HeartRate
            });
            tells.filter(|(_, session)| outcomes.contains(&by_the_mean(session))).count()
        };
        let estimate = assessment.thresholds.eftp;
        let mut review = Self {
            family,
            tally,
            efficiency: means(efficiency),
            decoupling: means(decoupling),
            reps: reps_on_target(sessions.iter().map(|(_, session)| session.execution)),
            workouts: [
                telling(&[Outcome::Under, Outcome::NotFinished]),
                telling(&[Outcome::OnTarget]),
                telling(&[Outcome::Over]),
            ],
            measure,
            scale: scale.clone(),
            estimate: estimate.filter(|_| family == Family::Cycling && measure == Measure::Power),
            verdict: ThresholdVerdict::NotSet,
        };
        if let Some(setting) = scale.threshold(measure) {
            let gap = percent_change(Some(setting), review.estimate);
            review.verdict = judge(review.workouts, gap, review.efficiency_change());
        }
        Some(review)
    }
}

/// A workout whose reps fell on both sides of the target is judged by their mean.
fn by_the_mean(Session { execution, work }: &Session) -> Outcome {
    let target = work.set.rep.goal.map(|goal| goal.middle());
    match percent_change(target, work.mean()).filter(|_| execution.outcome == Outcome::Uneven) {
        Some(gap) if gap < -AGREEMENT => Outcome::Under,
        Some(gap) if gap > AGREEMENT => Outcome::Over,
        Some(_) => Outcome::OnTarget,
        None => execution.outcome.by_effort(),
    }
}

/// An estimate under the setting proves nothing: it only rises with all-out efforts.
fn judge(workouts: [usize; 3], estimate_gap: Option<f64>, gain: Option<f64>) -> ThresholdVerdict {
    let ([short, on_target, over], all) = (workouts, workouts.iter().sum::<usize>());
    let most = |count: usize| count >= FEWEST && count * 2 > all;
    let is_low = most(over)
        || estimate_gap.above(AGREEMENT)
        || (most(on_target + over) && short == 0 && gain.at_least(CLEAR_GAIN));
    let agrees = estimate_gap.map(f64::abs).at_most(AGREEMENT);
    match (is_low, most(short)) {
        (true, true) => ThresholdVerdict::Mixed,
        (true, false) => ThresholdVerdict::Low,
        (false, true) => ThresholdVerdict::High,
        (false, false) if agrees || most(on_target + over) => ThresholdVerdict::Right,
        (false, false) if gain.map(f64::abs).at_most(AGREEMENT) => ThresholdVerdict::Unchanged,
        (false, false) => ThresholdVerdict::Unknown,
    }
}

fn reps_on_target<'a>(sessions: impl Iterator<Item = &'a Execution>) -> Option<(usize, usize)> {
    let outcomes = sessions.flat_map(Execution::reps).map(|rep| rep.outcome);
    let judged: Vec<_> = outcomes.filter(|outcome| *outcome != StepOutcome::NotJudged).collect();
    let met = judged.iter().filter(|outcome| **outcome == StepOutcome::OnTarget).count();
    (!judged.is_empty()).then_some((met, judged.len()))
}

fn is_easy(inputs: &Inputs, activity: &Activity, seconds: f64) -> bool {
    activity.moving_time.at_least(seconds)
        && TimeInZones::of(activity, inputs.options).is_hard() == Some(false)
}

/// Off the bike, only the sport's main type counts: trails and treadmills have other speeds.
fn efficiency(inputs: &Inputs, activity: &Activity) -> Option<f64> {
    if activity.family() == Family::Cycling {
        return steady_efficiency(activity);
    }
    let is_alike = activity.sport.as_deref() == activity.family().main_type()
        && (activity.family() != Family::Run || !activity.is_indoor());
    let metres = nonzero(activity.average_speed)? * 60.0 / nonzero(activity.average_hr)?;
    (is_alike && is_easy(inputs, activity, 1200.0)).then_some(metres)
}

/// Without power there is no variability index, and an easy hour stands in for a steady session.
fn decoupling(inputs: &Inputs, activity: &Activity) -> Option<f64> {
    match activity.variability_index {
        Some(_) => steady_decoupling(activity),
        None => activity.decoupling.filter(|_| is_easy(inputs, activity, 3600.0)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_threshold_is_judged_only_on_evidence() {
        for (workouts, gap, gain, expected) in [
            ([0, 0, 0], None, Some(9.0), "unknown"),
            ([0, 0, 0], None, Some(-1.0), "unchanged"),
            ([1, 0, 0], Some(-12.0), None, "unknown"),
            ([0, 0, 0], Some(-2.0), None, "right"),
            ([1, 3, 0], Some(-8.0), Some(6.0), "right"),
            ([0, 3, 0], None, Some(6.0), "low"),
            ([0, 1, 2], None, None, "low"),
            ([0, 0, 0], Some(4.0), None, "low"),
            ([3, 1, 0], Some(0.0), None, "high"),
            ([3, 1, 0], Some(6.0), None, "mixed"),
        ] {
            assert_eq!(judge(workouts, gap, gain).as_str(), expected, "{workouts:?} {gap:?}");
        }
    }
}

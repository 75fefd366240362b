//! Whether a block worked, and what follows from that.

use feedzone_model::{DateExt, Window, labels};

use super::{Digest, percent_change};
use crate::body::recovery::HIGH_RHR_BPM;
use crate::numbers::{Compare, difference, mean};
use crate::prescription::targets::Measure;
use crate::season::stage::StageBasis;
use crate::training::thresholds;
use crate::workouts::key_workouts::{KeyWorkout, Session};
use crate::{Assessment, Inputs};

const USUAL_WEEKS: i64 = 4;
/// With a smaller share of the planned sessions done, the plan itself was not tried.
const FOLLOWED: f64 = 0.7;
/// A mean HRV that is this many percent lower shows that recovery has not kept up.
const HRV_FALL: f64 = -10.0;

labels!(BlockOutcome {
    /// Fitness or the key workouts rose, and recovery held.
    Worked = "worked",
    /// Recovery fell.
    Costly = "costly",
    NotFollowed = "not followed",
    NoGain = "no gain",
    Unknown = "unknown",
});

labels!(BlockAdvice {
    Continue = "continue",
    Advance = "advance",
    Extend = "extend",
    Recover = "recover",
});

#[derive(Clone, Debug)]
pub struct BlockReview<'a> {
    /// False without a block, or in its first two weeks, which are too few to judge. Then the
    /// finished weeks before are reviewed.
    pub is_current: bool,
    /// Up to today.
    pub whole: Digest<'a>,
    /// As many weeks before it as it has.
    pub earlier: Digest<'a>,
    pub weeks: Vec<Digest<'a>>,
    /// Each kind of workout that was done in it, with its first and last session there.
    pub workouts: Vec<(&'a KeyWorkout, Session<'a>, Session<'a>)>,
    /// The service's estimate of FTP before it and at its end.
    pub estimated_ftp: [Option<f64>; 2],
    pub outcome: BlockOutcome,
    pub advice: Option<BlockAdvice>,
}

impl<'a> BlockReview<'a> {
    pub fn of(inputs: &Inputs<'a>, assessment: &'a Assessment) -> Self {
        let stage = &assessment.stage;
        let is_in_block = stage.basis != StageBasis::Assumed && !stage.is_outside_block();
        let current = Some(&assessment.block).filter(|_| is_in_block && stage.week > 2);
        let dates = match (current, is_in_block) {
            (Some(_), _) => Window::new(stage.block_start, inputs.today),
            (None, true) => Window::ending(stage.block_start.plus(-1), USUAL_WEEKS * 7),
            (None, false) => Window::ending(inputs.training_week().first.plus(-1), USUAL_WEEKS * 7),
        };
        let digest = |dates| Digest::of(inputs, assessment, dates);
        let week = |first| digest(Window::new(first, DateExt::plus(first, 6)));
        let weeks: Vec<Digest> = dates.dates().step_by(7).map(week).collect();
        let whole = digest(dates);
        let earlier = digest(Window::ending(dates.first.plus(-1), weeks.len() as i64 * 7));
        let ends = |kind: &'a KeyWorkout| {
            let within = || kind.history().filter(|each| dates.contains(each.execution.date));
            Some((kind, within().last()?, within().next()?))
        };
        let workouts: Vec<_> = assessment.key_workouts.iter().filter_map(ends).collect();

        // An easy week sheds some fitness on purpose.
        let easy_week = current.and_then(|block| block.easy_week);
        let loaded_until = easy_week.map_or(dates.last, |week| week.first.plus(-1).min(dates.last));
        let fitness = assessment.levels_on(inputs, loaded_until).map(|day| day.fitness);
        let gain = difference(fitness, whole.before.map(|day| day.fitness), 1);
        let outcome = judge(&whole, &earlier, gain, &workouts);
        let is_in_easy_week = easy_week.is_some_and(|week| week.contains(inputs.today));
        let advice = match outcome {
            _ if assessment.verdict.is_unwell() => Some(BlockAdvice::Recover),
            BlockOutcome::Costly => Some(BlockAdvice::Recover),
            BlockOutcome::Unknown => None,
            // Around a race, the taper and the recovery say what comes next.
            _ if stage.is_outside_block() => None,
            _ if current.is_some_and(|block| block.is_easy_week_overdue) => {
                Some(BlockAdvice::Recover)
            }
            _ if current.is_some() && !is_in_easy_week => Some(BlockAdvice::Continue),
            BlockOutcome::Worked => Some(BlockAdvice::Advance),
            BlockOutcome::NotFollowed | BlockOutcome::NoGain => Some(BlockAdvice::Extend),
        };
        let estimated_ftp = [dates.first.plus(-1), dates.last]
            .map(|today| thresholds::power_model(&Inputs { today, ..*inputs })?.eftp);
        let is_current = current.is_some();
        Self { is_current, whole, earlier, weeks, workouts, estimated_ftp, outcome, advice }
    }
}

fn judge(
    whole: &Digest,
    earlier: &Digest,
    fitness_gain: Option<f64>,
    workouts: &[(&KeyWorkout, Session, Session)],
) -> BlockOutcome {
    let output_gain = mean(workouts.iter().filter_map(|(_, first, last)| {
        let measure = last.output_measure();
        let is_comparable = measure != Measure::HeartRate
            && first.execution.date < last.execution.date
            && first.execution.indoor == last.execution.indoor;
        percent_change(first.work.total.mean.get(measure), last.work.total.mean.get(measure))
            .filter(|_| is_comparable)
    }));
    if whole.period.all.done.count == 0 {
        BlockOutcome::Unknown
    } else if percent_change(earlier.hrv, whole.hrv).at_most(HRV_FALL)
        || difference(whole.resting_hr, earlier.resting_hr, 1).at_least(HIGH_RHR_BPM)
    {
        BlockOutcome::Costly
    } else if whole.kept().is_some_and(|(done, due)| (done as f64) < due as f64 * FOLLOWED) {
        BlockOutcome::NotFollowed
    } else if fitness_gain.at_least(1.0) || output_gain.at_least(1.0) {
        BlockOutcome::Worked
    } else if fitness_gain.or(output_gain).is_some() {
        BlockOutcome::NoGain
    } else {
        BlockOutcome::Unknown
    }
}

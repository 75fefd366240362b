//! Whether each effort was completed, and held its power.

use feedzone_analysis::details::power::MeasuredRow;
use feedzone_analysis::numbers::round;
use feedzone_model::labels;
use schemars::JsonSchema;
use serde::Serialize;

use super::recording::{Trace, best_mean};
use super::timeline::{Row, Watts};

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Compliance {
    /// `context_required`: the reader decides which steps are the main work. Else `unavailable`.
    pub status: &'static str,
    pub scope: &'static str,
    pub adherence_available: bool,
    pub steps: Vec<JudgedStep>,
    pub sets: Vec<JudgedSet>,
    /// This and the two counts are over all sets.
    pub completion: Option<bool>,
    pub total: Option<u64>,
    pub on_target: Option<u64>,
    /// Why `on_target` is null.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub aggregate_reason: Option<&'static str>,
    pub reason: &'static str,
}

/// Its place from 1, target, seconds, evaluator, completion, the efforts that passed, all its
/// efforts, and whether they could be judged.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct JudgedStep(
    pub usize,
    pub Watts,
    pub u64,
    pub Evaluator,
    pub Option<bool>,
    pub Option<u64>,
    pub u64,
    pub bool,
);

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct JudgedSet {
    pub step: usize,
    pub completion: Option<bool>,
    pub on_target: Option<u64>,
    pub total: u64,
}

labels!(Evaluator { Sprint = "sprint", ShortMean = "short_avg", LongMean = "long_avg" });

impl Evaluator {
    fn for_length(seconds: u64) -> Self {
        match seconds {
            ..=20 => Self::Sprint,
            21..=60 => Self::ShortMean,
            _ => Self::LongMean,
        }
    }
}

/// Any false, else any unknown, else true.
pub(super) fn all_of(answers: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let answers: Vec<_> = answers.collect();
    if answers.contains(&Some(false)) {
        Some(false)
    } else {
        (!answers.contains(&None)).then_some(true)
    }
}

/// Whether the row's effort that starts at this second held its power.
pub(super) fn passes(trace: &Trace, row: &Row, start: i64) -> Option<bool> {
    let [low, high] = row.target?.ends();
    let band = [low - (0.01 * low).max(3.0), high + (0.05 * high).max(3.0)];
    let window = trace.clipped(start, row.seconds);
    let mean = match Evaluator::for_length(row.seconds) {
        Evaluator::Sprint => {
            let held_for = (row.seconds as usize * 3).div_ceil(10).max(3);
            let best = trace.samples(&window).split(Option::is_none).filter_map(|unbroken| {
                best_mean(&unbroken.iter().flatten().copied().collect::<Vec<_>>(), held_for)
            });
            return best.reduce(f64::max).map(|best| best >= low);
        }
        Evaluator::ShortMean => trace.mean(&[trace.clipped(start + 1, row.seconds - 2)])?,
        Evaluator::LongMean if row.rest.is_some() => trace.mean(&[window])?,
        // A lone step is judged by the mean that its row shows, which cannot decide at an edge.
        Evaluator::LongMean => Some(round(trace.mean(&[window])?, 1))
            .filter(|mean| band.iter().all(|edge| (mean - edge).abs() > 0.05))?,
    };
    Some((band[0]..=band[1]).contains(&mean))
}

impl Compliance {
    pub(super) fn without(reason: &'static str) -> Self {
        Self {
            status: "unavailable",
            scope: "compressed_work_bouts",
            adherence_available: false,
            steps: Vec::new(),
            sets: Vec::new(),
            completion: None,
            total: None,
            on_target: None,
            aggregate_reason: None,
            reason,
        }
    }

    pub(super) fn of(rows: &[Row], measured: &[MeasuredRow]) -> Self {
        let each = || (1..).zip(rows.iter().zip(measured));
        let step = |(place, (row, found)): (usize, (&Row, &MeasuredRow))| {
            let (how, MeasuredRow { completion, passes, .. }) =
                (Evaluator::for_length(row.seconds), *found);
            let judged = passes.is_some();
            Some(JudgedStep(
                place,
                row.target?,
                row.seconds,
                how,
                completion,
                passes,
                row.efforts,
                judged,
            ))
        };
        let sets: Vec<JudgedSet> = (each().filter(|(_, (row, _))| row.rest.is_some()))
            .map(|(step, (row, found))| JudgedSet {
                step,
                completion: found.completion,
                on_target: found.passes,
                total: row.efforts,
            })
            .collect();
        let mut patterns: Vec<_> =
            rows.iter().filter_map(|row| Some((row.seconds, row.rest?.seconds))).collect();
        patterns.dedup();
        let on_target = match patterns.len() {
            0 => Err("no_compressed_sets"),
            1 => (sets.iter().map(|set| set.on_target).sum::<Option<u64>>())
                .ok_or("incomplete_or_missing_evidence"),
            _ => Err("mixed_patterns"),
        };
        Self {
            status: "context_required",
            steps: each().filter_map(step).collect(),
            completion: all_of(sets.iter().map(|set| set.completion)).filter(|_| !sets.is_empty()),
            total: sets.iter().map(|set| set.total).reduce(|a, b| a + b),
            on_target: on_target.ok(),
            aggregate_reason: on_target.err(),
            sets,
            ..Self::without(
                "ai_selects_main_work_from_authoritative_prescription_and_reviews_constraints",
            )
        }
    }
}

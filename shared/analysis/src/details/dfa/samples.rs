//! Which samples of a recording can be believed.

use feedzone_model::Streams;

use crate::numbers::{mean, round_to_i64};

/// Percent of beats, after Altini.
pub(super) const ARTIFACT_LIMIT: f64 = 5.0;
/// No sensor reads this much, and sums of larger numbers could overflow.
const ABSURD: f64 = 1e9;

/// The streams, all taken to be as long as that of a1.
#[derive(Clone, Copy)]
pub(super) struct Samples<'a>(&'a Streams);

/// A valid a1 value, and its place in the recording.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    pub(super) at: usize,
    pub(super) a1: f64,
}

impl<'a> Samples<'a> {
    pub(super) fn new(streams: &'a Streams) -> Self {
        Self(streams)
    }

    pub(super) fn len(self) -> usize {
        self.0.dfa_a1.len()
    }

    pub(super) fn artifacts(self, at: usize) -> Option<f64> {
        known(&self.0.artifacts, at).filter(|rate| *rate >= 0.0)
    }

    /// 0 is a strap that dropped out.
    pub(super) fn heart_rate(self, at: usize) -> Option<f64> {
        known(&self.0.heart_rate, at).filter(|rate| *rate > 0.0)
    }

    pub(super) fn watts(self, at: usize) -> Option<f64> {
        known(&self.0.watts, at)
    }

    pub(super) fn valid(self) -> Vec<Reading> {
        (0..self.len())
            .filter(|&at| self.artifacts(at).is_none_or(|rate| rate <= ARTIFACT_LIMIT))
            .filter_map(|at| Some(Reading { at, a1: known(&self.0.dfa_a1, at)? }))
            .filter(|reading| reading.a1 >= 0.01)
            .collect()
    }

    /// Mean heart rate and mean watts at these readings.
    pub(super) fn effort<'r>(
        self,
        readings: impl Iterator<Item = &'r Reading> + Clone,
    ) -> (Option<i64>, Option<i64>) {
        let heart_rate = mean(readings.clone().filter_map(|reading| self.heart_rate(reading.at)));
        let watts = mean(readings.filter_map(|reading| self.watts(reading.at)));
        (heart_rate.map(round_to_i64), watts.map(round_to_i64))
    }
}

fn known(stream: &[Option<f64>], at: usize) -> Option<f64> {
    stream.get(at).copied().flatten().filter(|value| value.abs() < ABSURD)
}

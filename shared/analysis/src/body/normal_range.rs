//! One athlete's normal range of HRV or of resting heart rate, and how far a reading is from it.

use feedzone_model::Wellness;

use crate::numbers::{mean, median};

/// The range reaches this many standard deviations to either side of its baseline.
pub const HALF_WIDTH: f64 = 0.9;
/// With fewer nights than this there is no range.
pub(super) const FEWEST_NIGHTS: usize = 3;
/// With fewer nights than this the range is still being learnt.
const SETTLED_NIGHTS: usize = 21;
/// The spread of most people counts as this many nights, so that a short record gives no narrow range.
const PRIOR_NIGHTS: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    Hrv,
    RestingHr,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NormalRange {
    signal: Signal,
    /// The median and the standard deviation, on the signal's scale.
    centre: f64,
    spread: f64,
    nights: usize,
}

impl Signal {
    /// A reading as it was recorded, even one that no sensor should give: a very low HRV must not
    /// pass for a missing one.
    pub fn read(self, day: &Wellness) -> Option<f64> {
        let reading = match self {
            Self::Hrv => day.hrv,
            Self::RestingHr => day.resting_hr,
        };
        reading.filter(|value| *value > 0.0 && value.is_finite())
    }

    /// A scale on which readings are about normally distributed, and higher is worse. HRV is skewed,
    /// so its scale is logarithmic.
    pub(super) fn scaled(self, reading: f64) -> f64 {
        match self {
            Self::Hrv => -reading.clamp(10.0, 250.0).ln(),
            Self::RestingHr => reading.clamp(25.0, 130.0),
        }
    }

    fn unscaled(self, value: f64) -> f64 {
        match self {
            Self::Hrv => (-value).exp(),
            Self::RestingHr => value,
        }
    }

    /// The night-to-night spread of most people, and the widest that is believed. Beyond that, a
    /// real fall would hide in a noisy record.
    fn spreads(self) -> (f64, f64) {
        match self {
            Self::Hrv => (0.2, 0.22),
            Self::RestingHr => (3.5, 3.7),
        }
    }
}

impl NormalRange {
    /// `nights` are on the signal's scale.
    pub(super) fn learn(signal: Signal, nights: &[f64]) -> Option<Self> {
        let centre = median(nights.iter().copied()).filter(|_| nights.len() >= FEWEST_NIGHTS)?;
        // The mean distance from the median resists odd nights. This factor makes it a deviation.
        let own = mean(nights.iter().map(|night| (night - centre).abs()))? * 1.2533;
        let (usual, widest) = signal.spreads();
        let (count, prior) = (nights.len() as f64, PRIOR_NIGHTS);
        let spread = ((count * own * own + prior * usual * usual) / (count + prior)).sqrt();
        Some(Self { signal, centre, spread: spread.min(widest), nights: nights.len() })
    }

    /// In standard deviations from the baseline. Above 0 is worse: lower HRV, or higher heart rate.
    pub fn deviation(&self, reading: f64) -> f64 {
        (self.signal.scaled(reading) - self.centre) / self.spread
    }

    pub fn baseline(&self) -> f64 {
        self.signal.unscaled(self.centre)
    }

    /// The lowest and the highest normal reading, as whole numbers.
    pub fn bounds(&self) -> [f64; 2] {
        let end = |side: f64| self.signal.unscaled(self.centre + side * self.spread).round();
        let (better, worse) = (end(-HALF_WIDTH), end(HALF_WIDTH));
        [better.min(worse), better.max(worse)]
    }

    pub fn is_provisional(&self) -> bool {
        self.nights < SETTLED_NIGHTS
    }
}

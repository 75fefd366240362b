//! Stream 1: what finished weeks show.

use feedzone_model::labels;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Phase, WEEKS};
use crate::numbers::{Compare, exact_mean, round, rounded, slope};
use crate::training::load::{ACWR_CAUTION, ACWR_DANGER};
use crate::training::weeks::WeekStats;

/// The three weeks before this one.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct PastWeeks {
    /// The change in CTL per week.
    pub ctl_slope: Option<f64>,
    pub acwr_trend: Option<Trend>,
    /// Hard days per week.
    pub hard_day_pattern: f64,
    /// How many of the last four weeks end on or after the first day of training.
    pub weeks_available: usize,
}

labels!(Trend { Rising = "rising", Falling = "falling", Stable = "stable" });

pub(super) struct Past {
    pub(super) features: PastWeeks,
    /// Monotonous training under a high or climbing load.
    pub(super) overreached: bool,
    /// CTL is within 5% of the highest of these weeks.
    pub(super) near_peak: bool,
    /// A light week followed three hard ones.
    pub(super) eased_off: bool,
}

impl Past {
    pub(super) fn of(weeks: &[WeekStats], weeks_available: usize) -> Self {
        let values =
            |read: fn(&WeekStats) -> Option<f64>| weeks.iter().filter_map(read).collect::<Vec<_>>();
        let ctl = values(|week| week.ctl_end);
        let points: Vec<_> =
            ctl.iter().enumerate().map(|(week, ctl)| (week as f64, *ctl)).collect();
        let acwr_trend = Trend::of(&values(|week| week.acwr));

        let monotonous = matches!(values(|week| week.monotony)[..], [_, .., last] if last > 2.5);
        let acwr = weeks.last().and_then(|week| week.acwr);
        let overloaded = acwr.at_least(ACWR_DANGER)
            || (acwr.at_least(ACWR_CAUTION) && acwr_trend == Some(Trend::Rising));
        let complete = weeks_available == WEEKS;
        let highest = ctl.iter().copied().fold(f64::MIN, f64::max);
        Self {
            features: PastWeeks {
                ctl_slope: rounded(slope(&points), 2),
                acwr_trend,
                hard_day_pattern: round(hard_days(weeks).unwrap_or(0.0), 1),
                weeks_available,
            },
            overreached: complete && monotonous && overloaded,
            near_peak: ctl.len() >= 3 && ctl.last().copied().at_least(highest * 0.95),
            eased_off: complete && eased_off(weeks),
        }
    }

    pub(super) fn suggestion(&self) -> Option<Phase> {
        let PastWeeks { ctl_slope: slope, hard_day_pattern: hard_days, .. } = self.features;
        if self.overreached {
            Some(Phase::Overreached)
        } else if slope.above(1.0) && hard_days >= 1.5 {
            Some(Phase::Build)
        } else {
            (slope.map(f64::abs).at_most(1.0) && hard_days <= 1.5).then_some(Phase::Base)
        }
    }
}

impl Trend {
    fn of(ratios: &[f64]) -> Option<Self> {
        let [first, .., last] = ratios else { return None };
        Some(match round(last - first, 2) {
            ..-0.1 => Self::Falling,
            ..=0.1 => Self::Stable,
            _ => Self::Rising,
        })
    }
}

fn hard_days(weeks: &[WeekStats]) -> Option<f64> {
    exact_mean(weeks.iter().map(|week| week.hard_days as f64))
}

/// It takes four finished weeks, so a light week without a plan is recognised once it is over.
fn eased_off(weeks: &[WeekStats]) -> bool {
    let [before @ .., last] = weeks else { return false };
    let usual = exact_mean(before.iter().map(|week| week.load)).filter(|load| *load > 0.0);
    weeks.len() == WEEKS
        && hard_days(before).at_least(1.5)
        && usual.map(|usual| last.load / usual).at_most(0.8)
}

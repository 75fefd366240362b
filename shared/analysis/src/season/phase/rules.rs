//! From the two streams to a phase. The same rules name the current week and finished ones.

use std::fmt;

use serde::{Serialize, Serializer};

use super::Confidence::{self, High, Low, Medium};
use super::past::Past;
use super::plan::Plan;
use super::{PastWeeks, Phase, Quality, Trend};
use crate::numbers::Compare;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    InsufficientLookback,
    HrOnlyMajority,
    InsufficientData,
    Safety,
    RaceImminentVolumeReducing,
    RaceImminent,
    RaceApproaching,
    DecliningLoad,
    BuildResuming,
    BuildResumingTentative,
    ReducedLoadWithRebound,
    PlanGapNextWeek,
    ReducedLoad,
    LowLoadWithoutBuild,
    Ambiguous,
    Transition { from: Phase, to: Phase },
    NoPlannedWorkouts,
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::InsufficientLookback => "INSUFFICIENT_LOOKBACK",
            Self::HrOnlyMajority => "HR_ONLY_MAJORITY",
            Self::InsufficientData => "INSUFFICIENT_DATA",
            Self::Safety => "SAFETY_ACWR_OR_MONOTONY",
            Self::RaceImminentVolumeReducing => "RACE_IMMINENT_VOLUME_REDUCING",
            Self::RaceImminent => "RACE_IMMINENT",
            Self::RaceApproaching => "RACE_APPROACHING_CTL_HIGH",
            Self::DecliningLoad => "DECLINING_LOAD_NO_HARD_DAYS",
            Self::BuildResuming => "BUILD_RESUMING_AFTER_DELOAD",
            Self::BuildResumingTentative => "BUILD_RESUMING_AFTER_DELOAD_TENTATIVE",
            Self::ReducedLoadWithRebound => "BUILD_HISTORY_REDUCED_LOAD_REBOUND_CONFIRMED",
            Self::PlanGapNextWeek => "PLAN_GAP_NEXT_WEEK",
            Self::ReducedLoad => "BUILD_HISTORY_REDUCED_LOAD",
            Self::LowLoadWithoutBuild => "NO_BUILD_HISTORY_LOW_LOAD",
            Self::Ambiguous => "BUILD_BASE_AMBIGUOUS",
            Self::Transition { from, to } => {
                return write!(formatter, "PHASE_TRANSITION_{from}_TO_{to}");
            }
            Self::NoPlannedWorkouts => "NO_PLANNED_WORKOUTS",
        })
    }
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

pub(super) struct Evidence {
    pub(super) past: Past,
    pub(super) plan: Plan,
    pub(super) previous: Option<Phase>,
    pub(super) quality: Quality,
}

pub(super) struct Verdict {
    pub(super) phase: Option<Phase>,
    pub(super) confidence: Confidence,
    pub(super) reasons: Vec<Reason>,
}

impl Evidence {
    pub(super) fn verdict(&self) -> Verdict {
        if self.past.features.weeks_available < 2 {
            return Verdict {
                phase: None,
                confidence: Low,
                reasons: vec![Reason::InsufficientData],
            };
        }
        match self.decisive_rule() {
            Some((phase, confidence, reason)) => {
                Verdict { phase: Some(phase), confidence, reasons: vec![reason] }
            }
            None => self.build_or_base(),
        }
    }

    /// The first rule that applies.
    fn decisive_rule(&self) -> Option<(Phase, Confidence, Reason)> {
        let PastWeeks { ctl_slope: slope, hard_day_pattern, weeks_available, .. } =
            self.past.features;
        let plan = &self.plan.features;
        let hard = plan.current_week_hard_days_total;
        let (reduced, imminent) = (self.plan.is_reduced(), self.plan.goal_within(14));
        let peaking =
            self.plan.goal_within(21) && !reduced && self.past.near_peak && slope.at_least(-0.5);
        let resting = slope.below(-1.0) && hard_day_pattern < 0.5 && weeks_available >= 3;
        let after_deload = self.previous == Some(Phase::Deload);
        let resuming = hard == 1 || (plan.plan_coverage_current_week > 0.0 && !reduced);
        let deload = self.shows_deload();
        let rebound = plan.next_week_load.at_least(0.8);
        let fading = reduced && hard <= 1 && slope.below(-1.0);
        let unless_poor = if self.quality == Quality::Poor { Low } else { Medium };
        [
            (self.past.overreached, Phase::Overreached, High, Reason::Safety),
            (imminent && reduced, Phase::Taper, High, Reason::RaceImminentVolumeReducing),
            (imminent, Phase::Taper, Medium, Reason::RaceImminent),
            (peaking, Phase::Peak, Medium, Reason::RaceApproaching),
            (resting, Phase::Recovery, Medium, Reason::DecliningLoad),
            (after_deload && hard >= 2, Phase::Build, Medium, Reason::BuildResuming),
            (after_deload && resuming, Phase::Build, Low, Reason::BuildResumingTentative),
            (deload && rebound, Phase::Deload, High, Reason::ReducedLoadWithRebound),
            (
                deload && plan.plan_coverage_next_week < 0.3,
                Phase::Deload,
                Medium,
                Reason::PlanGapNextWeek,
            ),
            (deload, Phase::Deload, Medium, Reason::ReducedLoad),
            (fading, Phase::Recovery, unless_poor, Reason::LowLoadWithoutBuild),
        ]
        .into_iter()
        .find_map(|(applies, phase, confidence, reason)| {
            applies.then_some((phase, confidence, reason))
        })
    }

    /// A light week after a build. The thinner the plan, the clearer the build has to have been.
    fn shows_deload(&self) -> bool {
        let PastWeeks { ctl_slope: slope, hard_day_pattern, weeks_available, .. } =
            self.past.features;
        let (plan, sessions) = (&self.plan.features, self.plan.sessions);
        if sessions == 0 {
            return self.past.eased_off;
        }
        let hard = plan.current_week_hard_days_total;
        let light = hard == 0 || (hard == 1 && sessions >= 3);
        let built = slope.above(0.0) && hard_day_pattern >= 1.5 && weeks_available >= 3;
        let convincing = if self.plan.is_reliable() {
            self.plan.is_reduced()
        } else {
            !plan.planned_tss_delta.above(0.8) && slope.above(1.0) && hard_day_pattern >= 2.0
        };
        light && built && convincing
    }

    /// Positive favours Build.
    fn margin(&self) -> i32 {
        let past = &self.past.features;
        let fitness = match past.ctl_slope {
            None | Some(..-1.0) => 0,
            Some(..=0.0) => -2,
            Some(..=1.0) => 1,
            Some(..=2.0) => 2,
            Some(_) => 3,
        };
        let hard_days = match past.hard_day_pattern {
            ..=1.0 => -2,
            ..1.5 => -1,
            ..2.5 => 1,
            _ => 2,
        };
        let load = past.acwr_trend.map_or(0, |trend| if trend == Trend::Rising { 1 } else { -1 });
        let plan = match (self.plan.sessions, self.plan.features.current_week_hard_days_total) {
            (..3, _) => 0,
            (_, ..2) => -1,
            _ => 1,
        };
        fitness + hard_days + load + plan
    }

    fn build_or_base(&self) -> Verdict {
        let margin = self.margin();
        let phase = match self.previous {
            // A narrow margin does not end a phase.
            Some(Phase::Build | Phase::Base) if margin.abs() < 2 => self.previous,
            _ if margin > 0 => Some(Phase::Build),
            _ => (margin < 0).then_some(Phase::Base),
        };
        let confidence = match (margin.abs(), self.quality) {
            _ if phase.is_none() => Low,
            (_, Quality::Poor) => Low,
            (3.., Quality::Good) if !self.plan.is_empty() => High,
            (2.., _) | (_, Quality::Good) => Medium,
            _ => Low,
        };
        let change = match (self.previous, phase) {
            (_, None) => Some(Reason::Ambiguous),
            (Some(from), Some(to)) if from != to && from != Phase::Overreached => {
                Some(Reason::Transition { from, to })
            }
            _ => None,
        };
        let unplanned = self.plan.is_empty().then_some(Reason::NoPlannedWorkouts);
        Verdict { phase, confidence, reasons: change.into_iter().chain(unplanned).collect() }
    }
}

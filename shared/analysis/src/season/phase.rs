//! The training phase, read from the weeks behind (stream 1) and the calendar ahead (stream 2).
//!
//! Background: Banister 1975, Seiler 2010, Issurin 2008, Gabbett 2016.

mod past;
mod plan;
mod rules;

use chrono::NaiveDate;
use feedzone_model::{Family, labels};
use schemars::JsonSchema;
use serde::Serialize;

use crate::season::races::RaceCalendar;
use crate::training::days::Days;
use crate::training::weeks::WeekStats;
use crate::{Basis, Inputs};
use past::Past;
use plan::Plan;
use rules::Evidence;

pub use past::{PastWeeks, Trend};
pub use plan::PlannedWeeks;
pub use rules::Reason;

/// How many weeks a phase is judged on.
const WEEKS: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct PhaseDetection {
    /// Null with too little history, or when nothing tells Build from Base.
    pub phase: Option<Phase>,
    pub confidence: Confidence,
    /// Limits of the data, then the rule that decided.
    #[schemars(with = "Vec<String>")]
    pub reason_codes: Vec<Reason>,
    pub basis: PhaseBasis,
    /// Last week's.
    pub previous_phase: Option<Phase>,
    /// This week included.
    pub phase_duration_weeks: usize,
    /// Always null.
    pub dossier_declared: (),
    /// Always null.
    pub dossier_agreement: (),
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct PhaseBasis {
    pub stream_1: PastWeeks,
    pub stream_2: PlannedWeeks,
    pub data_quality: Quality,
    /// Whether the two streams suggest the same phase; null if either suggests none.
    pub stream_agreement: Option<bool>,
}

labels!(Phase {
    Build = "Build",
    Base = "Base",
    Peak = "Peak",
    Taper = "Taper",
    Deload = "Deload",
    Recovery = "Recovery",
    Overreached = "Overreached",
});
labels!(Confidence { High = "high", Medium = "medium", Low = "low" });
labels!(Quality { Good = "good", Mixed = "mixed", Poor = "poor" });

impl PhaseDetection {
    /// The last of `weeks` is the current one. `phases` are those of [`of_each_week`].
    pub fn of(
        inputs: &Inputs,
        days: &Days,
        weeks: &[WeekStats],
        phases: &[Option<Phase>],
        races: &RaceCalendar,
        primary_sport: Option<Family>,
    ) -> Self {
        let (recent, finished) = (newest(weeks, WEEKS), &weeks[..weeks.len().saturating_sub(1)]);
        let lookback = newest(finished, WEEKS - 1);
        let available = weeks_available(recent, days.first_training_day);
        let (quality, mut reason_codes) = quality(inputs, recent, available);
        let evidence = Evidence {
            past: Past::of(lookback, available),
            plan: Plan::of(inputs, days, lookback, races, primary_sport),
            previous: phases[..finished.len()].last().copied().flatten(),
            quality,
        };
        let verdict = evidence.verdict();
        reason_codes.extend(verdict.reasons);
        let suggestions = evidence.past.suggestion().zip(evidence.plan.suggestion());
        let run =
            phases[..finished.len()].iter().rev().take_while(|phase| **phase == verdict.phase);
        Self {
            phase: verdict.phase,
            confidence: verdict.confidence,
            reason_codes,
            basis: PhaseBasis {
                stream_1: evidence.past.features,
                stream_2: evidence.plan.features,
                data_quality: quality,
                stream_agreement: suggestions.map(|(past, plan)| past == plan),
            },
            previous_phase: evidence.previous,
            phase_duration_weeks: verdict.phase.map_or(0, |_| 1 + run.count()),
            dossier_declared: (),
            dossier_agreement: (),
        }
    }
}

/// Names the phase of every finished week, from that week and the three before it. What was
/// planned at the time is not known. The current week gets none.
pub fn of_each_week(
    weeks: &[WeekStats],
    first_training_day: Option<NaiveDate>,
) -> Vec<Option<Phase>> {
    let (mut phases, mut previous) = (Vec::new(), None);
    for position in 0..weeks.len().saturating_sub(1) {
        let lookback = newest(&weeks[..=position], WEEKS);
        let past = Past::of(lookback, weeks_available(lookback, first_training_day));
        // Quality affects only the confidence, which is not kept.
        let evidence = Evidence { past, plan: Plan::default(), previous, quality: Quality::Good };
        previous = evidence.verdict().phase;
        phases.push(previous);
    }
    phases.push(None);
    phases
}

fn newest(weeks: &[WeekStats], count: usize) -> &[WeekStats] {
    &weeks[weeks.len().saturating_sub(count)..]
}

fn weeks_available(weeks: &[WeekStats], first_training_day: Option<NaiveDate>) -> usize {
    first_training_day
        .map_or(0, |first| weeks.iter().filter(|week| week.dates.last >= first).count())
}

fn quality(inputs: &Inputs, weeks: &[WeekStats], available: usize) -> (Quality, Vec<Reason>) {
    let bases = weeks.iter().filter_map(|week| week.hard_days_by_basis.as_ref());
    let hr_only = bases.filter(|hard_days| hard_days.hr > 0 && hard_days.power == 0).count();
    let by_choice = inputs.options.zone_preference.values().any(|basis| *basis == Basis::Hr);
    let limits = [
        (available < 3, Quality::Poor, Reason::InsufficientLookback),
        (hr_only > WEEKS / 2 && !by_choice, Quality::Mixed, Reason::HrOnlyMajority),
    ];
    let found = || limits.iter().filter(|(applies, ..)| *applies);
    let worst = found().next().map_or(Quality::Good, |(_, quality, _)| *quality);
    (worst, found().map(|(.., reason)| *reason).collect())
}

#[cfg(test)]
mod tests;

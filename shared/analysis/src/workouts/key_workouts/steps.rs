//! The ways in which a workout can be made harder, one at a time.

use chrono::NaiveDate;

use super::{Rule, Session, System, history};
use crate::prescription::Set;
use crate::prescription::targets::{Goal, Measure};
use crate::wording::Wording;
use crate::workouts::execution::Execution;

/// Reps from this many seconds grow in length, by `LONGER_BY`, and shorter ones in number.
pub(super) const LONG_REP: f64 = 360.0;
pub(super) const LONGER_BY: f64 = 60.0;
const LONGEST_REP: f64 = 1200.0;
/// The most seconds of work that more long reps may add up to.
const MOST_WORK: f64 = 3600.0;
/// The recovery that a single effort gets with its second rep.
const FIRST_REST: f64 = 300.0;
const POWER_STEP: f64 = 0.025;
const LARGEST_VO2MAX_STEP: f64 = 5.0;
const PACE_STEP: f64 = 0.01;

/// A set with one number as its target, and what is needed to change that number.
#[derive(Clone, Copy)]
pub(super) struct Workload {
    pub(super) set: Set,
    pub(super) measure: Measure,
    pub(super) value: f64,
    pub(super) threshold: Option<f64>,
    pub(super) wording: Wording,
}

impl Workload {
    /// With this target, rounded as it is printed: to a watt, a beat or a second of pace.
    pub(super) fn at(mut self, value: f64) -> Self {
        let metres = self.wording.pace_metres();
        self.value = match self.measure {
            Measure::Pace => metres / (metres / value).round().max(1.0),
            _ => value.round_ties_even(),
        };
        self.set.rep.goal = Some(Goal::exactly(self.measure, self.value));
        self
    }

    /// Every step up that is open, the system's own first. None leaves the system: the session would
    /// be filed under another kind, and this kind would offer the same step for ever.
    pub(super) fn steps_up(self, system: System) -> Vec<(Self, Rule)> {
        let Set { count, rep, rest, groups, mixed, varied } = self.set;
        let is_flat_out = matches!(system, System::Anaerobic | System::Sprint);
        let is_steady = matches!(system, System::Tempo | System::SweetSpot);
        let is_long = rep.seconds >= LONG_REP && rep.metres.is_none() && !varied;
        let with = |is_open: bool, set: Set, rule| {
            (is_open && !mixed).then_some((Self { set, ..self }, rule))
        };
        let has_room = if is_long {
            is_steady && self.set.seconds() + rep.seconds <= MOST_WORK
        } else {
            count < if system == System::Sprint || rep.seconds >= 180.0 { 6 } else { 12 }
        };
        let one_more =
            Set { count: count + 1, rest: rest.or(Some(FIRST_REST.min(rep.seconds))), ..self.set };
        let more = with(has_room && groups == 1, one_more, Rule::OneMoreRep);
        let mut lengthened = self.set;
        lengthened.rep.seconds += LONGER_BY;
        let longer = with(is_long && rep.seconds < LONGEST_REP, lengthened, Rule::LongerReps);
        let denser = Set { rest: rest.map(|rest| rest - 30.0), ..self.set };
        let denser = with(rest >= Some(150.0) && !is_flat_out, denser, Rule::ShorterRests);
        let stays = |(step, _): &(Self, Rule)| System::of(&step.set, self.threshold) == system;
        let harder = self.harder(system).into_iter().filter(|_| !is_flat_out).find(stays);
        let steps = match system {
            _ if is_steady && count == 1 && rep.seconds <= LONGEST_REP => {
                [more, harder, longer, denser]
            }
            System::Vo2max | System::SweetSpot => [harder, longer, more, denser],
            System::Tempo if is_long => [longer, harder, more, denser],
            _ => [longer, more, denser, harder],
        };
        steps.into_iter().flatten().filter(stays).collect()
    }

    /// A higher target; for power a whole step, then half of one. Heart rate has none.
    fn harder(self, system: System) -> Vec<(Self, Rule)> {
        match self.measure {
            Measure::Power => {
                let most = if system == System::Vo2max { LARGEST_VO2MAX_STEP } else { f64::MAX };
                let step = (self.value * POWER_STEP).min(most);
                [step, step / 2.0]
                    .map(|step| (self.at(self.value + step.max(1.0)), Rule::Harder))
                    .into()
            }
            Measure::Pace => {
                let metres = self.wording.pace_metres();
                let a_second_faster = metres / (metres / self.value - 1.0).max(1.0);
                vec![(self.at((self.value * (1.0 + PACE_STEP)).max(a_second_faster)), Rule::Faster)]
            }
            Measure::HeartRate => Vec::new(),
        }
    }
}

/// The date of the newest session, if it asked for more than the few before it. A return to the
/// full workout is no step, and neither is following a new threshold.
pub(super) fn last_was_a_step(sessions: &[Execution]) -> Option<NaiveDate> {
    let mut sessions = history(sessions);
    let last = sessions.next().filter(|last| last.work.was_planned)?;
    let earlier: Vec<Session> = sessions.take(3).filter(|each| each.work.was_planned).collect();
    let value = |session: &Session| session.work.set.rep.goal.map_or(0.0, Goal::middle);
    let exceeds = |then: &Session| {
        let thresholds = last.work.threshold.zip(then.work.threshold);
        let rise = thresholds.map_or(1.0, |(now, then)| (now / then).max(1.0));
        let is_harder = last.execution.indoor == then.execution.indoor
            && value(&last) > value(then) * rise * 1.005;
        is_harder || last.work.set.seconds() > then.work.set.seconds() * 1.02
    };
    (!earlier.is_empty() && earlier.iter().all(exceeds)).then_some(last.execution.date)
}

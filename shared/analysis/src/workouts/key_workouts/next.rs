//! The one next target of a kind of workout. Thin or conflicting evidence never earns a step up.

use feedzone_model::{DateExt, Family, Window, labels};

use super::{Session, System, history};
use crate::Inputs;
use crate::numbers::{Compare, mean};
use crate::prescription::Set;
use crate::prescription::targets::{Goal, Measure, Scale};
use crate::today::Recommendation;
use crate::today::alerts::Evidence;
use crate::training::days::Day;
use crate::workouts::execution::{Execution, Outcome};

/// After this many days a session says little about today.
const OUT_OF_DATE: i64 = 56;
/// For how many days a session that went badly cuts the next one.
const AFTERMATH: i64 = 7;
const POWER_STEP: f64 = 0.025;
const LARGEST_VO2MAX_STEP: f64 = 5.0;
const PACE_STEP: f64 = 0.01;

labels!(Decision { Repeat = "repeat", Progress = "progress", Hold = "hold", Regress = "regress" });

labels!(Rule {
    PoorRecovery = "recovery is poor, so a third less work",
    FeltPoor = "the last one felt poor, so a third less work",
    EffortRose = "the same output took 2 points more effort than the time before, so a third less work",
    MissedTwice = "the last two fell short of their target, so the target comes down",
    FirstPlacement = "the last one had no plan, so start from what was done",
    OutOfDate = "the last one is over 8 weeks old",
    NotFinished = "not every rep was finished last time",
    OffTarget = "under 95% of the reps were on target last time",
    NotJudged = "the last reps could not be judged",
    NeedsTwo = "sweet spot goes up only after two weeks on target",
    Unwell = "illness or injury is marked",
    NoRecoveryData = "a step up needs word on how you have recovered",
    NotRecovered = "a step up needs a day whose verdict is go",
    LoadUnsettled = "a step up needs steady, varied load and little HR drift",
    NeedsToFeelGood = "a step up needs the last one to have felt normal or better",
    OneChangeAWeek = "one step up a week, and there has been one",
    AtTheTop = "this format has no further step",
    Harder = "on target last time and recovered, so the target goes up",
    OneMoreRep = "on target last time and recovered, so one more rep",
    LongerReps = "on target last time and recovered, so each rep is 1 min longer",
    ShorterRests = "on target last time and recovered, so the recoveries are 30 s shorter",
});

#[derive(Clone, Debug, PartialEq)]
pub struct NextTarget {
    pub decision: Decision,
    pub rule: Rule,
    /// Its goal is `value`.
    pub set: Set,
    pub measure: Measure,
    /// One number, whole if it is watts or beats, for the place where the last session was done.
    pub value: f64,
    pub indoor: bool,
    /// For the other place, by the ratio of the two FTP settings. Only for power on a bike.
    pub watts_elsewhere: Option<f64>,
}

pub(super) struct Situation<'a> {
    pub(super) inputs: &'a Inputs<'a>,
    pub(super) evidence: &'a Evidence<'a>,
    pub(super) system: System,
    pub(super) streak: usize,
    /// Some workout of the sport was made harder within the last week.
    pub(super) stepped_up: bool,
}

/// Whether the last session is under a week old, and asked for more than the one before.
pub(super) fn stepped_up_lately(inputs: &Inputs, sessions: &[Execution]) -> bool {
    let mut sessions = history(sessions);
    let (Some(last), Some(before)) = (sessions.next(), sessions.next()) else { return false };
    let (now, then) = (last.work.set, before.work.set);
    let is_harder = now
        .rep
        .goal
        .zip(then.rep.goal)
        .is_some_and(|(now, then)| now.middle() > then.middle() * 1.005);
    let is_longer =
        now.count as f64 * now.rep.seconds > then.count as f64 * then.rep.seconds * 1.02;
    inputs.today.days_since(last.execution.date) < 6
        && last.work.was_planned
        && before.work.was_planned
        && ((is_harder && last.execution.indoor == before.execution.indoor) || is_longer)
}

impl Situation<'_> {
    /// `history` is newest first.
    pub(super) fn next_target(&self, history: &[Session]) -> Option<NextTarget> {
        let (last, before) = (*history.first()?, history.get(1).copied());
        let (measure, goal, mut set) = (last.work.measure, last.work.set.rep.goal?, last.work.set);
        // Within a range, the athlete has shown which number suits.
        let done = last.work.mean().filter(|_| !goal.ramp);
        let mut value = done.map_or(goal.middle(), |done| done.clamp(goal.low(), goal.high()));
        value = finished(measure, value);

        let (decision, rule) = if let Some(rule) = self.reason_to_regress(last, before) {
            match rule {
                Rule::MissedTwice => value *= if measure == Measure::Power { 0.97 } else { 0.98 },
                _ => set = set.shortened(),
            }
            (Decision::Regress, rule)
        } else if let Some(rule) = self.reason_to_repeat(last, history) {
            (Decision::Repeat, rule)
        } else if let Some(rule) = self.reason_to_hold(last) {
            (Decision::Hold, rule)
        } else {
            let rule = self.step_up(measure, &mut set, &mut value);
            (if rule == Rule::AtTheTop { Decision::Hold } else { Decision::Progress }, rule)
        };

        let value = finished(measure, value);
        set.rep.goal = Some(Goal::exactly(measure, value));
        let (indoor, sport) = (last.execution.indoor, Some(last.execution.sport.as_str()));
        let [here, there] = [indoor, !indoor].map(|indoor| {
            Scale::of(&self.inputs.athlete.profile, sport, indoor).threshold(measure)
        });
        let elsewhere = here.zip(there).map(|(here, there)| (value * there / here).round());
        let watts_elsewhere = elsewhere
            .filter(|_| measure == Measure::Power && last.execution.family() == Family::Cycling);
        Some(NextTarget { decision, rule, set, measure, value, indoor, watts_elsewhere })
    }

    fn reason_to_regress(&self, last: Session, before: Option<Session>) -> Option<Rule> {
        let is_recent = self.age(last) <= AFTERMATH;
        let effort_rose = before.is_some_and(|before| {
            let [now, then] =
                [last, before].map(|session| session.work.total.mean.get(last.output_measure()));
            last.execution
                .effort
                .zip(before.execution.effort)
                .is_some_and(|(now, then)| now >= then + 2.0)
                && now.zip(then).is_some_and(|(now, then)| now <= then * 1.02)
                && last.work.total.seconds <= before.work.total.seconds * 1.1
        });
        let fell_short = |session: Session| {
            let is_under = session
                .work
                .set
                .rep
                .goal
                .zip(session.work.mean())
                .is_some_and(|(goal, mean)| mean < goal.low() * 0.97);
            session.execution.outcome == Outcome::NotFinished
                || (session.execution.outcome == Outcome::Under && is_under)
        };
        first([
            (self.evidence.verdict.is_unrecovered(), Rule::PoorRecovery),
            (is_recent && effort_rose, Rule::EffortRose),
            (is_recent && last.execution.feel.at_least(4.0), Rule::FeltPoor),
            (fell_short(last) && before.is_some_and(fell_short), Rule::MissedTwice),
        ])
    }

    fn reason_to_repeat(&self, last: Session, history: &[Session]) -> Option<Rule> {
        let outcome = last.execution.outcome;
        let has_two_weeks = history
            .iter()
            .take(self.streak)
            .any(|earlier| last.execution.date.days_since(earlier.execution.date) >= 5);
        first([
            (outcome == Outcome::NoPlan, Rule::FirstPlacement),
            (self.age(last) > OUT_OF_DATE, Rule::OutOfDate),
            (outcome == Outcome::NotFinished, Rule::NotFinished),
            (outcome == Outcome::NotJudged, Rule::NotJudged),
            (outcome != Outcome::OnTarget, Rule::OffTarget),
            (self.system == System::SweetSpot && !has_two_weeks, Rule::NeedsTwo),
        ])
    }

    /// The gate for intervals must be known to hold; the general one counts as far as it is known.
    fn reason_to_hold(&self, last: Session) -> Option<Rule> {
        let Evidence { verdict, load, capability, .. } = self.evidence;
        let drift = capability.durability.mean_decoupling_7d;
        let acwr = load.acwr.and_then(|live| self.ratio_before_training().or(Some(live)));
        first([
            (verdict.is_unwell(), Rule::Unwell),
            (verdict.recommendation == Recommendation::Unknown, Rule::NoRecoveryData),
            (verdict.recommendation != Recommendation::Go, Rule::NotRecovered),
            (
                acwr.below(0.8)
                    || acwr.above(1.3)
                    || load.effective_monotony.at_least(2.5)
                    || drift.at_least(3.0),
                Rule::LoadUnsettled,
            ),
            (last.execution.feel.above(3.0), Rule::NeedsToFeelGood),
            (self.stepped_up, Rule::OneChangeAWeek),
        ])
    }

    /// The load ratio as of last night, while today has no training. The live one counts such a day as
    /// rest, which alone takes a steady week down to about 0.85.
    fn ratio_before_training(&self) -> Option<f64> {
        let inputs = self.inputs;
        let mean_load = |days: i64| {
            let dates = Window::ending(inputs.today.plus(-1), days).dates();
            mean(dates.map(|date| Day::on(date, inputs).load))
        };
        let chronic = mean_load(28).filter(|load| *load > 0.0)?;
        inputs.athlete.activities_in(inputs.last(1)).is_empty().then_some(mean_load(7)? / chronic)
    }

    /// The system's own rule; else duration, then rest, then intensity.
    fn step_up(&self, measure: Measure, set: &mut Set, value: &mut f64) -> Rule {
        let is_flat_out = matches!(self.system, System::Anaerobic | System::Sprint);
        let can_be_harder = measure != Measure::HeartRate && !is_flat_out;
        let harder_first = can_be_harder
            && (set.mixed || matches!(self.system, System::Vo2max | System::SweetSpot));
        let most_reps =
            if self.system == System::Sprint || set.rep.seconds >= 180.0 { 6 } else { 12 };
        let is_long = set.rep.seconds >= 360.0 && set.rep.metres.is_none() && !set.varied;
        let long_rest = set.rest.filter(|rest| *rest >= 150.0 && !is_flat_out);
        if !harder_first && !set.mixed {
            if is_long && set.rep.seconds < 1200.0 {
                set.rep.seconds += 60.0;
                return Rule::LongerReps;
            }
            if !is_long && set.groups == 1 && set.count < most_reps {
                set.count += 1;
                return Rule::OneMoreRep;
            }
            if let Some(rest) = long_rest {
                set.rest = Some(rest - 30.0);
                return Rule::ShorterRests;
            }
        }
        *value += match (measure, self.system) {
            _ if !can_be_harder => return Rule::AtTheTop,
            (Measure::Power, System::Vo2max) => (*value * POWER_STEP).min(LARGEST_VO2MAX_STEP),
            (Measure::Power, _) => *value * POWER_STEP,
            _ => *value * PACE_STEP,
        };
        Rule::Harder
    }

    fn age(&self, session: Session) -> i64 {
        self.inputs.today.days_since(session.execution.date)
    }
}

fn finished(measure: Measure, value: f64) -> f64 {
    if measure == Measure::Pace { value } else { value.round_ties_even() }
}

fn first<const N: usize>(rules: [(bool, Rule); N]) -> Option<Rule> {
    rules.into_iter().find_map(|(applies, rule)| applies.then_some(rule))
}

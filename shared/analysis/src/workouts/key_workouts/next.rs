//! The one next target of a kind of workout. Thin or conflicting evidence never earns a step up.

use feedzone_model::{DateExt, Family, labels};

use super::steps::Workload;
use super::{Session, System};
use crate::numbers::{Compare, first_largest};
use crate::prescription::Set;
use crate::prescription::targets::{Measure, Scale};
use crate::today::alerts::Evidence;
use crate::today::{Concern, Recommendation};
use crate::wording::Wording;
use crate::workouts::execution::Outcome;

/// After this many days a session says little about today.
const OUT_OF_DATE: i64 = 56;
/// For how many days a session that went badly cuts the next one.
const AFTERMATH: i64 = 7;
/// A step up waits from this monotony, or this mean heart-rate drift of the week in percent.
const HIGH_MONOTONY: f64 = 2.5;
const HIGH_DRIFT: f64 = 5.0;

labels!(Decision { Repeat = "repeat", Progress = "progress", Hold = "hold", Regress = "regress" });

labels!(Rule {
    PoorRecovery = "recovery is poor, so a third less work",
    FeltPoor = "the last one felt poor, so a third less work",
    EffortRose = "the same output took 2 points more effort than the time before, so a third less work",
    MissedTwice = "the last two fell short of their target, so the target is eased",
    NewThreshold = "your threshold has changed, and the target with it",
    FirstPlacement = "the last one had no plan, so start from what was done",
    OutOfDate = "the last one is over 8 weeks old",
    NotFinished = "not every rep was finished last time",
    OffTarget = "too many reps fell short of the target last time",
    FarAbove = "the reps were far harder than the target last time, so hold it first, or test your threshold",
    NotJudged = "the last reps could not be judged",
    BackToFull = "the last one was a lighter version, so back to the full workout",
    NeedsTwo = "sweet spot goes up only after two weeks on target",
    Unwell = "illness or injury is marked",
    Returning = "you are just back from illness or injury",
    NotRecovered = "today's verdict allows no step up today",
    LoadUnsettled = "a step up needs varied load and little HR drift",
    NeedsToFeelGood = "a step up needs the last one to have felt normal or better",
    OneChangeAWeek = "one step up a week, and there has been one",
    AtTheTop = "this workout has no further step, so change it or test your threshold",
    Harder = "the target was met last time, so it goes up",
    Faster = "the target was met last time, so the pace is faster",
    OneMoreRep = "the target was met last time, so one more rep",
    LongerReps = "the target was met last time, so each rep is 1 min longer",
    ShorterRests = "the target was met last time, so the recoveries are 30 s shorter",
});

#[derive(Clone, Debug, PartialEq)]
pub struct NextTarget {
    pub decision: Decision,
    pub rule: Rule,
    /// Its goal is `value`.
    pub set: Set,
    pub measure: Measure,
    /// One number, rounded as it is printed, for the place where the last session was done.
    pub value: f64,
    pub indoor: bool,
    /// For the other place, by the ratio of the two FTP settings. Only for power on a bike.
    pub watts_elsewhere: Option<f64>,
    /// The last session's set again, under today's threshold.
    pub unchanged: Set,
    /// A step up from `unchanged` that adds no work, for a day that has no room for `set`.
    pub step_in_the_same_time: Option<(Set, Rule)>,
}

impl NextTarget {
    pub fn adds_work(&self) -> bool {
        self.set.seconds() > self.unchanged.seconds()
    }
}

/// What decides the next target of one kind of workout.
pub(super) struct Progression<'a> {
    pub(super) evidence: &'a Evidence<'a>,
    pub(super) system: System,
    pub(super) streak: usize,
    /// Otherwise it is for a later day, on which only illness of today's verdict bears.
    pub(super) is_for_today: bool,
    /// Some workout of the sport was made harder under a week before.
    pub(super) is_too_soon: bool,
}

impl Progression<'_> {
    /// `history` is newest first.
    pub(super) fn next_target(&self, history: &[Session]) -> Option<NextTarget> {
        let (last, before) = (*history.first()?, history.get(1).copied());
        let (measure, indoor) = (last.work.measure, last.execution.indoor);
        let (profile, sport) =
            (&self.evidence.inputs.athlete.profile, Some(last.execution.sport.as_str()));
        let [threshold, threshold_elsewhere] =
            [indoor, !indoor].map(|indoor| Scale::of(profile, sport, indoor).threshold(measure));
        let wording = Wording::of(profile, sport);
        let again = |session: Session| {
            let Session { work, .. } = session;
            let goal = work.set.rep.goal.filter(|goal| goal.measure == measure)?;
            // Within a range, the athlete has shown which number suits.
            let done = work.mean().filter(|_| !goal.ramp);
            let value = done.map_or(goal.middle(), |done| done.clamp(goal.low(), goal.high()));
            let change = threshold.zip(work.threshold).map_or(1.0, |(now, then)| now / then);
            Some(Workload { set: work.set, measure, value, threshold, wording }.at(value * change))
        };
        let unchanged = again(last)?;
        let is_new_threshold = threshold
            .zip(last.work.threshold)
            .is_some_and(|(now, then)| (now / then - 1.0).abs() > 0.003);
        let full = self.full_version(history, unchanged, again);
        let wait = (self
            .reason_to_repeat(last, history, is_new_threshold)
            .map(|rule| (Decision::Repeat, rule)))
        .or(self.reason_to_hold(last).map(|rule| (Decision::Hold, rule)));
        // A threshold that was lowered after two misses has eased the target already.
        let regress = self
            .reason_to_regress(last, before)
            .filter(|rule| !(*rule == Rule::MissedTwice && is_new_threshold));
        let mut steps = if wait.is_none() { unchanged.steps_up(self.system) } else { Vec::new() };

        let (next, (decision, rule)) = match (regress, full, wait) {
            (Some(rule), ..) => {
                steps.clear();
                let eased = match (rule, measure) {
                    (Rule::MissedTwice, Measure::Power) => unchanged.at(unchanged.value * 0.97),
                    (Rule::MissedTwice, _) => unchanged.at(unchanged.value * 0.98),
                    _ => Workload { set: unchanged.set.shortened(), ..unchanged },
                };
                (eased, (Decision::Regress, rule))
            }
            (_, Some(full), _) => (full, (Decision::Repeat, Rule::BackToFull)),
            (.., Some(wait)) => (unchanged, wait),
            _ => match steps.first() {
                Some((step, rule)) => (*step, (Decision::Progress, *rule)),
                None => (unchanged, (Decision::Hold, Rule::AtTheTop)),
            },
        };
        let adds_work = |step: &Workload| step.set.seconds() > unchanged.set.seconds();
        let same_time = steps.iter().find(|(step, _)| adds_work(&next) && !adds_work(step));
        let is_bike_power = measure == Measure::Power && last.execution.family() == Family::Cycling;
        let thresholds = threshold.zip(threshold_elsewhere).filter(|_| is_bike_power);
        Some(NextTarget {
            decision,
            rule,
            set: next.set,
            measure,
            value: next.value,
            indoor,
            watts_elsewhere: thresholds.map(|(here, there)| (next.value * there / here).round()),
            unchanged: unchanged.set,
            step_in_the_same_time: same_time.map(|(step, rule)| (step.set, *rule)),
        })
    }

    /// An easy week, a tired day or a short one cuts a workout, and the athlete is not to stay there.
    /// This is the largest that they have lately met at about the same target.
    fn full_version<'a>(
        &self,
        history: &[Session<'a>],
        last: Workload,
        again: impl Fn(Session<'a>) -> Option<Workload>,
    ) -> Option<Workload> {
        if self.streak == 0 || self.illness().is_some() {
            return None;
        }
        let recent =
            history.iter().enumerate().take_while(|(_, each)| self.age(**each) <= OUT_OF_DATE);
        let met = recent.filter(|(_, each)| each.execution.is_met);
        let larger = met.filter_map(|(at, each)| Some((at, again(*each)?))).filter(|(_, then)| {
            then.set.count > last.set.count
                && then.set.seconds() > last.set.seconds()
                && then.value >= last.value * 0.97
        });
        let (at, full) = first_largest(larger, |(_, then)| then.set.seconds())?;
        // After a miss in between, the higher target of that time is not proven any more.
        Some(full.at(if at < self.streak { full.value.max(last.value) } else { last.value }))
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
                || (session.execution.outcome.by_effort() == Outcome::Under && is_under)
        };
        // On a `modify` day the easier version does the cutting, and there is only one of those.
        let verdict = self.evidence.verdict;
        let is_spent = verdict.is_unrecovered() && verdict.recommendation == Recommendation::Skip;
        first([
            (self.is_for_today && is_spent, Rule::PoorRecovery),
            (is_recent && effort_rose, Rule::EffortRose),
            (is_recent && last.execution.feel.at_least(4.0), Rule::FeltPoor),
            (fell_short(last) && before.is_some_and(fell_short), Rule::MissedTwice),
        ])
    }

    fn reason_to_repeat(
        &self,
        last: Session,
        history: &[Session],
        is_new_threshold: bool,
    ) -> Option<Rule> {
        let (outcome, is_met) = (last.execution.outcome.by_effort(), last.execution.is_met);
        let has_two_weeks = history
            .iter()
            .take(self.streak)
            .any(|earlier| last.execution.date.days_since(earlier.execution.date) >= 5);
        first([
            (is_new_threshold, Rule::NewThreshold),
            (outcome == Outcome::NoPlan, Rule::FirstPlacement),
            (self.age(last) > OUT_OF_DATE, Rule::OutOfDate),
            (outcome == Outcome::NotFinished, Rule::NotFinished),
            (last.execution.adherence.is_none(), Rule::NotJudged),
            (!is_met && outcome == Outcome::Over, Rule::FarAbove),
            (!is_met, Rule::OffTarget),
            (self.system == System::SweetSpot && !has_two_weeks, Rule::NeedsTwo),
        ])
    }

    /// Only a known warning holds a step back: missing recovery data does not, nor does the load ratio.
    fn reason_to_hold(&self, last: Session) -> Option<Rule> {
        let Evidence { verdict, load, capability, .. } = self.evidence;
        let is_strained = load.effective_monotony.at_least(HIGH_MONOTONY)
            || capability.durability.mean_decoupling_7d.at_least(HIGH_DRIFT);
        self.illness().or(first([
            (is_strained, Rule::LoadUnsettled),
            (last.execution.feel.above(3.0), Rule::NeedsToFeelGood),
            (self.is_too_soon, Rule::OneChangeAWeek),
            (self.is_for_today && verdict.recommendation > Recommendation::Go, Rule::NotRecovered),
        ]))
    }

    fn illness(&self) -> Option<Rule> {
        let verdict = self.evidence.verdict;
        first([
            (verdict.is_unwell(), Rule::Unwell),
            (verdict.causes.contains(&Concern::Returning), Rule::Returning),
        ])
    }

    fn age(&self, session: Session) -> i64 {
        self.evidence.inputs.today.days_since(session.execution.date)
    }
}

fn first<const N: usize>(rules: [(bool, Rule); N]) -> Option<Rule> {
    rules.into_iter().find_map(|(applies, rule)| applies.then_some(rule))
}

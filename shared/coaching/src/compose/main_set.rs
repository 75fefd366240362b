//! A workout's reps: the template's, or the workout memory's next step where it knows the like.

use feedzone_analysis::prescription::Set;
use feedzone_analysis::prescription::targets::{Goal, Measure};
use feedzone_analysis::wording::{duration, span};
use feedzone_analysis::workouts::execution::Outcome;
use feedzone_analysis::workouts::key_workouts::{Decision, KeyWorkout, NextTarget, Rule};
use feedzone_model::DateExt;

use super::Order;
use super::steps::{Block, Level, Step, Writer};
use crate::Situation;
use crate::library::{Effort, Kind, Template};
use crate::preferences::Sport;

/// A remembered workout is the template's if its reps and its target are within these factors.
const LIKE_LENGTH: f64 = 1.3;
const LIKE_TARGET: f64 = 1.15;
/// An older one says less than today's threshold does.
const REMEMBERED_DAYS: i64 = 84;
/// Among so many sessions, the one with the most reps shows what the athlete can do.
const RECENT: usize = 4;

#[derive(Clone, Debug)]
pub(super) struct MainSet {
    template: &'static Template,
    sets: u32,
    reps: u32,
    /// One rep, and the level of its hardest step.
    work: Vec<Step>,
    level: Level,
    rest: u32,
    pub(super) progression: Option<String>,
    pub(super) steps_up: bool,
}

impl MainSet {
    /// From the largest to the smallest. A step up is taken whole or not at all.
    pub(super) fn sizes(situation: &Situation, writer: &Writer, order: &Order) -> Vec<Self> {
        let usual = Self::new(writer, order.template);
        let Some(workout) = like(situation, writer, &usual) else { return usual.shrinking() };
        let (next, last) = (&workout.next, workout.history().next().map(|last| last.work.set));
        let step = Self {
            steps_up: next.decision == Decision::Progress,
            ..usual.remembered(writer, next, next.set, format!("{}: {}", next.decision, next.rule))
        };
        let again =
            |why: &str| usual.remembered(writer, next, last.unwrap_or(next.set), why.to_owned());
        let sizes = match next.rule {
            // That is about today, and the check-in will judge the day itself.
            Rule::PoorRecovery if order.date > situation.today() => again("repeat").shrinking(),
            _ if !step.steps_up => step.shrinking(),
            _ if !order.may_step_up => {
                again("repeat: the next step up waits for another week").shrinking()
            }
            _ => [vec![step], again("repeat: the next step does not fit the time").shrinking()]
                .concat(),
        };
        // An easy week or a short day cut reps, and the athlete is not to stay there.
        let recent = workout
            .history()
            .take(RECENT)
            .filter(|done| done.execution.outcome == Outcome::OnTarget);
        let fuller = recent.map(|done| done.work.set).max_by_key(|set| set.count).zip(last);
        let fuller = fuller.filter(|(fuller, last)| {
            fuller.count > last.count && next.decision != Decision::Regress
        });
        let restored = fuller.into_iter().flat_map(|(Set { count, groups, .. }, last)| {
            let why = "repeat, with the reps that you have done before".to_owned();
            let sizes =
                usual.remembered(writer, next, Set { count, groups, ..last }, why).shrinking();
            sizes.into_iter().filter(move |size| (size.sets * size.reps) as usize > last.count)
        });
        restored.chain(sizes).collect()
    }

    fn shrinking(self) -> Vec<Self> {
        let (largest, template) = (&self, self.template);
        let fewest = [template.sets[0].min(largest.sets), template.reps[0].min(largest.reps)];
        let sizes = (fewest[0]..=largest.sets)
            .flat_map(|sets| (fewest[1]..=largest.reps).map(move |reps| (sets, reps)));
        let mut sizes: Vec<_> = sizes.collect();
        sizes.sort_by_key(|(sets, reps)| std::cmp::Reverse((sets * reps, *reps)));
        let sized = |(sets, reps)| {
            let is_cut = (sets, reps) != (largest.sets, largest.reps);
            let why = largest.progression.as_ref();
            let progression = why
                .map(|why| if is_cut { format!("{why}; fewer reps, to fit") } else { why.clone() });
            Self { sets, reps, progression, ..(*largest).clone() }
        };
        sizes.into_iter().map(sized).collect()
    }

    fn new(writer: &Writer, template: &'static Template) -> Self {
        let step = |effort: &Effort| {
            let (cue, level) = (cue(template), Level::At(effort.at));
            let step = match effort.metres {
                Some(distance) => writer.covering(cue, level, distance),
                None => Step::timed(cue, level, effort.seconds),
            };
            Step { cadence: effort.cadence, ..step }
        };
        Self {
            template,
            sets: template.sets[1],
            reps: template.reps[1],
            work: template.work.iter().map(step).collect(),
            level: Level::At(template.work.iter().map(|effort| effort.at).fold(0.0, f64::max)),
            rest: template.rest,
            progression: None,
            steps_up: false,
        }
    }

    /// With the structure and the target of `set`, for the place where it will be done.
    fn remembered(&self, writer: &Writer, next: &NextTarget, set: Set, why: String) -> Self {
        let template = self.template;
        let value = set.rep.goal.map_or(next.value, Goal::middle);
        let elsewhere = next.watts_elsewhere.filter(|_| next.indoor != writer.indoor);
        let level =
            Level::Exactly(elsewhere.map_or(value, |watts| (value * watts / next.value).round()));
        let rep = match set.rep.metres.filter(|_| writer.measure == Measure::Pace) {
            Some(metres) => {
                writer.covering(cue(template), level, (metres / writer.unit()).round() as u32)
            }
            None => Step::timed(cue(template), level, set.rep.seconds.round() as u32),
        };
        let sets = if template.set_rest > 0 { set.groups.max(1) } else { 1 };
        Self {
            sets: sets as u32,
            reps: ((set.count / sets) as u32).clamp(1, template.reps[1] * 2),
            work: vec![rep],
            level,
            rest: set.rest.map_or(template.rest, |rest| (rest.round() as u32).clamp(10, 600)),
            progression: Some(why),
            steps_up: false,
            template,
        }
    }

    pub(super) fn blocks(&self, writer: &Writer) -> Vec<Block> {
        let template = self.template;
        let level = match template.rest_at {
            Some(at) => Level::At(at),
            None if writer.sport == Sport::Swim => Level::Stop,
            None => Level::Rest,
        };
        let rest = |seconds| {
            Step::timed(if level == Level::Stop { "" } else { "Recover" }, level, seconds)
        };
        let rep = |place: usize| {
            let mut steps = self.work.clone();
            if let Some(seconds) = template.lengths.get(place) {
                steps[0].seconds = *seconds;
            }
            let pause = template.rests.get(place).copied().unwrap_or(self.rest);
            steps.extend((self.reps > 1 && pause > 0).then(|| rest(pause)));
            steps
        };
        let set = if template.lengths.is_empty() && template.rests.is_empty() {
            Block::repeated("Main set", self.reps, rep(0))
        } else {
            Block::repeated("Main set", 1, (0..self.reps as usize).flat_map(rep).collect())
        };
        let sets = (0..self.sets).map(|_| vec![set.clone()]).collect::<Vec<_>>();
        sets.join(&Block::of(rest(template.set_rest)))
    }

    /// `4 x 10 min at 250 W, 5 min between`.
    pub(super) fn worded(&self, writer: &Writer) -> String {
        let length = match (&self.work[..], &self.template.lengths[..]) {
            ([only], []) => writer.length(only),
            (steps, []) => duration(steps.iter().map(|step| f64::from(step.seconds)).sum()),
            (_, lengths) => {
                let minutes: Vec<String> =
                    lengths.iter().map(|seconds| (seconds / 60).to_string()).collect();
                format!("{} min", minutes.join("-"))
            }
        };
        let structure = match (self.sets, self.reps) {
            _ if !self.template.lengths.is_empty() => length,
            (1, 1) => length,
            (1, reps) => format!("{reps} x {length}"),
            (sets, reps) => format!("{sets} sets of {reps} x {length}"),
        };
        let softest =
            self.template.work.iter().map(|effort| effort.at).fold(f64::INFINITY, f64::min);
        let [from, to] = [Level::At(softest), self.level].map(|level| writer.worded(level));
        let target =
            if self.work.len() > 1 && from != to { format!("{from} and {to}") } else { to };
        let cadence = self.work[0].cadence.map(|[low, high]| format!(", {low}-{high} rpm"));
        let rest = (self.reps > 1).then(|| match self.template.rests[..] {
            [] => format!(", {} between", span(self.rest.into())),
            _ => ", with shrinking rests".to_owned(),
        });
        format!(
            "{structure} at {target}{}{}",
            cadence.unwrap_or_default(),
            rest.unwrap_or_default()
        )
    }
}

fn cue(template: &Template) -> &'static str {
    match template.kind {
        Kind::Sprint => "Sprint",
        Kind::Vo2max | Kind::Anaerobic => "Very hard",
        Kind::Threshold | Kind::SweetSpot => "Hard",
        Kind::Tempo | Kind::Torque => "Firm",
        Kind::RacePace | Kind::Opener => "Brisk",
        _ => "Smooth",
    }
}

/// The workout of the memory that was done last, of those that are the template's like.
fn like<'a>(situation: &Situation<'a>, writer: &Writer, usual: &MainSet) -> Option<&'a KeyWorkout> {
    let template = usual.template;
    let system = template.kind.system().filter(|_| template.is_plain())?;
    let (low, high) = writer.percent(usual.level);
    let target = writer.threshold()? * low.midpoint(high) / 100.0;
    let is_near = |a: f64, b: f64, factor: f64| (1.0 / factor..=factor).contains(&(a / b));
    situation.assessment.key_workouts.iter().find(|workout| {
        let (next, set) = (&workout.next, workout.next.set);
        let last = workout.history().next().map(|last| last.execution.date);
        Sport::of(workout.family) == Some(template.sport)
            && (workout.system, next.measure) == (system, writer.measure)
            && !(set.mixed || set.varied)
            && last.is_some_and(|last| situation.today().days_since(last) <= REMEMBERED_DAYS)
            && is_near(set.rep.seconds, usual.work[0].seconds.into(), LIKE_LENGTH)
            && is_near(next.value, target, LIKE_TARGET)
    })
}

impl Situation<'_> {
    /// What the workout memory holds of the template's like.
    pub(crate) fn memory_of(&self, template: &'static Template) -> Option<&KeyWorkout> {
        let writer = Writer::of(self, template);
        like(self, &writer, &MainSet::new(&writer, template))
    }
}

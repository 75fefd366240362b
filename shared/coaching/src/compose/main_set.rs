//! A workout's reps: the template's, or the next target of the same workout in the workout memory.

use chrono::NaiveDate;
use feedzone_analysis::prescription::Set;
use feedzone_analysis::prescription::targets::{Goal, Measure};
use feedzone_analysis::season::event::Race;
use feedzone_analysis::wording::{duration, span};
use feedzone_analysis::workouts::key_workouts::{Decision, KeyWorkout, NextTarget, Session};
use feedzone_model::DateExt;

use super::Order;
use super::steps::{Block, Level, Step, Writer};
use crate::Situation;
use crate::library::{Effort, Kind, Template};
use crate::preferences::Sport;

/// A workout of the memory matches a template if its rep length and its target are within these factors.
const SIMILAR_LENGTH: f64 = 1.3;
const SIMILAR_TARGET: f64 = 1.15;
/// An older workout says less about the athlete than today's threshold does.
const MEMORY_DAYS: i64 = 84;
/// In one set.
const MOST_REPS: u32 = 30;
const FEWER_REPS: &str = "fewer reps, to fit";

#[derive(Clone, Debug)]
pub(super) struct MainSet {
    template: &'static Template,
    sets: u32,
    reps: u32,
    /// One rep, and the level of its hardest step.
    work: Vec<Step>,
    level: Level,
    rest: u32,
    /// Which pace the level is, in a workout for a race.
    basis: Option<&'static str>,
    pub(super) progression: Option<String>,
    pub(super) steps_up: bool,
}

impl MainSet {
    /// From the largest to the smallest. A step up is taken whole or not at all.
    pub(super) fn sizes(situation: &Situation, writer: &Writer, order: &Order) -> Vec<Self> {
        let usual = Self::new(writer, order.template).for_race(situation, writer, order.date);
        let not_carried_over = |why: &str| {
            Self { progression: Some(format!("nothing is carried over: {why}")), ..usual.clone() }
                .shrinking()
        };
        let workout = match matching_workout(situation, writer, &usual) {
            Some(workout) if is_forgotten(situation, workout) => {
                return not_carried_over("it is over 12 weeks old");
            }
            Some(workout) => workout,
            None if order.template.events.is_empty()
                && was_done_before(situation, order.template) =>
            {
                return not_carried_over("this workout keeps the library's targets");
            }
            None => return usual.shrinking(),
        };
        let next = workout.target_on(order.date);
        let version = |set: Set, why: String| usual.with_set(writer, next, set, why);
        // The brief and progression.json give the target as of today.
        let why = match workout.next.set == next.set {
            true => format!("{}: {}", next.decision, next.rule),
            false => format!(
                "{}: {} (the brief's {} is over by that day)",
                next.decision, next.rule, workout.next.decision
            ),
        };
        let target =
            Self { steps_up: next.decision == Decision::Progress, ..version(next.set, why) };
        let unchanged = |why: &str| version(next.unchanged, format!("repeat: {why}")).shrinking();
        let same_time =
            next.step_in_the_same_time.filter(|_| order.may_step_up).map(|(set, rule)| {
                let why = format!("progress: {rule} (more work does not fit this week)");
                Self { steps_up: true, ..version(set, why) }
            });
        let (larger, fallback) = match (target.steps_up, order.may_step_up) {
            (true, false) => return unchanged("the next step up waits for another week"),
            (true, true) => (vec![target], unchanged("the next step does not fit this week")),
            (false, _) if next.adds_work() => {
                let mut sizes = target.shrinking();
                sizes.retain(|size| (size.sets * size.reps) as usize > next.unchanged.count);
                (sizes, unchanged("the full workout does not fit this week"))
            }
            (false, _) => return target.shrinking(),
        };
        larger.into_iter().chain(same_time).chain(fallback).collect()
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
            let progression =
                why.map(|why| if is_cut { format!("{why}; {FEWER_REPS}") } else { why.clone() });
            Self { sets, reps, progression, ..(*largest).clone() }
        };
        sizes.into_iter().map(sized).collect()
    }

    /// A workout that resembles the race has its pace, and one more rep every two weeks.
    fn for_race(mut self, situation: &Situation, writer: &Writer, date: NaiveDate) -> Self {
        let template = self.template;
        let Some(race) = situation
            .main_race(date)
            .filter(|_| template.kind.is_hard() && !template.events.is_empty())
        else {
            return self;
        };
        let is_tapering = race.date.days_since(date) <= race.taper_days();
        let fewer =
            if is_tapering { 1 } else { situation.load_weeks_before(&race, date) as u32 / 2 };
        self.reps = self.reps.saturating_sub(fewer).max(template.reps[0]);
        if let Some((percent, basis)) =
            race_pace(situation, &race, template.sport).filter(|_| template.race_pace)
        {
            self.level = Level::At(percent);
            self.work.iter_mut().for_each(|step| step.level = Level::At(percent));
            self.basis = writer.threshold().map(|_| basis);
        }
        self
    }

    fn new(writer: &Writer, template: &'static Template) -> Self {
        let level = |effort: &Effort| {
            if effort.by_effort { Level::Felt(effort.at) } else { Level::At(effort.at) }
        };
        let step = |effort: &Effort| {
            let cue = if template.kind == Kind::Test && effort.at < 80.0 {
                "Easy"
            } else {
                cue(template)
            };
            let level = level(effort);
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
            level: template
                .work
                .iter()
                .max_by(|a, b| a.at.total_cmp(&b.at))
                .map_or(Level::Easy, level),
            basis: None,
            rest: template.rest,
            progression: None,
            steps_up: false,
        }
    }

    /// With the structure and the target of `set`, for the place where it will be done.
    fn with_set(&self, writer: &Writer, next: &NextTarget, set: Set, why: String) -> Self {
        let template = self.template;
        let value = set.rep.goal.map_or(next.value, Goal::middle);
        let elsewhere = next.watts_elsewhere.filter(|_| next.indoor != writer.indoor);
        let level =
            Level::Exactly(elsewhere.map_or(value, |watts| (value * watts / next.value).round()));
        if !template.lengths.is_empty() {
            // A ladder keeps its shape, and takes only the target.
            let work = self.work.iter().map(|step| Step { level, ..step.clone() }).collect();
            return Self { work, level, progression: Some(why), ..self.clone() };
        }
        let rep = match set.rep.metres.filter(|_| writer.measure == Measure::Pace) {
            Some(metres) => {
                writer.covering(cue(template), level, (metres / writer.unit()).round() as u32)
            }
            None => Step::timed(cue(template), level, set.rep.seconds.round() as u32),
        };
        let sets = if template.set_rest > 0 { set.groups.max(1) } else { 1 };
        let reps = ((set.count / sets) as u32).clamp(1, MOST_REPS);
        let is_cut = reps as usize * sets < set.count;
        Self {
            sets: sets as u32,
            reps,
            work: vec![rep],
            level,
            rest: set.rest.map_or(template.rest, |rest| (rest.round() as u32).clamp(10, 600)),
            progression: Some(if is_cut { format!("{why}; {FEWER_REPS}") } else { why }),
            steps_up: false,
            basis: None,
            template,
        }
    }

    pub(super) fn seconds_by_effort(&self) -> f64 {
        let felt = self.work.iter().filter(|step| matches!(step.level, Level::Felt(_)));
        f64::from(felt.map(|step| step.seconds).sum::<u32>() * self.sets * self.reps)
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
            "{structure} at {target}{}{}{}",
            self.basis.map(|basis| format!(" ({basis})")).unwrap_or_default(),
            cadence.unwrap_or_default(),
            rest.unwrap_or_default()
        )
    }
}

/// In percent of the threshold. A goal's pace is earned once the threshold is within 2% of it.
fn race_pace(situation: &Situation, race: &Race, sport: Sport) -> Option<(f64, &'static str)> {
    let of_kind = if sport == Sport::Bike { race.demands().ride_at } else { race.demands().run_at };
    let threshold = situation.inputs.athlete.profile.thresholds("Run", false).threshold_pace;
    let leg = situation.assessment.race_plan(race.date).and_then(|plan| plan.leg(sport.family()));
    let planned = leg.and_then(|leg| match sport {
        Sport::Run => Some((leg.effort? / threshold?).clamp(0.72, 1.03)),
        _ => leg.share,
    });
    let percent = of_kind.map(|usual| planned.map_or(usual, |share| (share * 100.0).round()));
    percent.map(|percent| (percent, "race effort")).or_else(|| {
        let threshold = threshold?;
        let (seconds, basis) = match (race.target, race.predicted?) {
            (Some(target), predicted) if (0.98..1.06).contains(&(target / predicted)) => {
                (target, "goal pace")
            }
            (Some(target), predicted) if target < predicted => {
                (predicted, "what you could race today; goal pace is not earned yet")
            }
            (_, predicted) => (predicted, "what you could race today"),
        };
        Some((
            ((race.metres? / seconds / threshold * 1000.0).round() / 10.0).clamp(82.0, 112.0),
            basis,
        ))
    })
}

fn cue(template: &Template) -> &'static str {
    match template.kind {
        Kind::Sprint => "Sprint",
        Kind::Test => "All out",
        Kind::Hills => "Uphill",
        Kind::Vo2max | Kind::Anaerobic => "Very hard",
        Kind::Threshold | Kind::SweetSpot => "Hard",
        Kind::Tempo | Kind::Torque => "Firm",
        Kind::RacePace | Kind::Opener => "Brisk",
        _ => "Smooth",
    }
}

/// Of the memory's workouts that match the template, the one that was done last. Any of its sessions
/// may match in length, since steps up make reps longer.
fn matching_workout<'a>(
    situation: &Situation<'a>,
    writer: &Writer,
    usual: &MainSet,
) -> Option<&'a KeyWorkout> {
    let template = usual.template;
    let (is_ladder, rungs) = (!template.lengths.is_empty(), template.lengths.iter().sum::<u32>());
    let system = template.kind.system().filter(|_| template.is_plain() || is_ladder)?;
    let (low, high) = writer.percent(usual.level);
    let target = writer.threshold()? * low.midpoint(high) / 100.0;
    let is_near = |a: f64, b: f64, factor: f64| (1.0 / factor..=factor).contains(&(a / b));
    let has_its_length = |done: Session| {
        is_near(done.work.set.rep.seconds, usual.work[0].seconds.into(), SIMILAR_LENGTH)
    };
    situation.assessment.key_workouts.iter().find(|workout| {
        let (next, set) = (&workout.next, workout.next.set);
        Sport::of(workout.family) == Some(template.sport)
            && (workout.system, next.measure) == (system, writer.measure)
            && if is_ladder {
                set.mixed
                    && set.count == template.lengths.len()
                    && is_near(set.seconds(), rungs.into(), 1.02)
            } else {
                !(set.mixed || set.varied) && workout.history().any(has_its_length)
            }
            && is_near(next.value, target, SIMILAR_TARGET)
    })
}

/// A hard workout of this name has a next target in the brief.
fn was_done_before(situation: &Situation, template: &Template) -> bool {
    let workouts = situation.assessment.key_workouts.iter();
    let mut last = workouts.filter_map(|workout| workout.sessions.first());
    template.kind.is_hard()
        && template.kind != Kind::Test
        && last.any(|done| {
            done.name.as_ref() == Some(&template.name)
                && Sport::of(done.family()) == Some(template.sport)
        })
}

fn is_forgotten(situation: &Situation, workout: &KeyWorkout) -> bool {
    workout
        .sessions
        .first()
        .is_none_or(|last| situation.today().days_since(last.date) > MEMORY_DAYS)
}

impl Situation<'_> {
    /// The recent workout of the memory that matches the template.
    pub(crate) fn memory_of(&self, template: &'static Template) -> Option<&KeyWorkout> {
        let writer = Writer::of(self, template);
        matching_workout(self, &writer, &MainSet::new(&writer, template))
            .filter(|workout| !is_forgotten(self, workout))
    }
}

//! Three drafts of the next block, each planned out week by week.

use chrono::NaiveDate;
use feedzone_analysis::inputs::{Phase, Planning};
use feedzone_analysis::season::stage::Stage;
use feedzone_analysis::{Inputs, Options};
use feedzone_model::{Athlete, Category, DateExt, Window};

use crate::log::Entry;
use crate::preferences::Push;
pub use crate::records::block::{BlockPlan, BlockWeek, Emphasis};
use crate::rules::Margins;
use crate::week::{self, Ask, WeekPlan};
use crate::{Session, Situation};

/// A draft whose form falls under this is not recommended.
const TOO_TIRED: f64 = -30.0;

pub struct Drafts {
    pub drafts: [BlockPlan; 3],
    /// Counted from 0.
    pub recommended: usize,
}

/// The week after this block's last, or without a block, the coming week.
pub fn next_start(situation: &Situation) -> NaiveDate {
    let next = Ask::next_week(situation).from;
    let Stage { week, weeks, .. } = situation.stage(next);
    let is_declared = situation.inputs.options.block.as_ref().is_some_and(|block| {
        block.start < next && (block.repeat || next < block.start.plus(block.weeks * 7))
    });
    if is_declared && week > 1 { next.plus((weeks - week + 1) * 7) } else { next }
}

/// The recommended one gains the most fitness without tiring the athlete too much.
pub fn drafts(situation: &Situation, start: NaiveDate, hours: Option<f64>) -> Drafts {
    let mut preferences = situation.preferences.clone();
    preferences.weekly_hours = hours.or(preferences.weekly_hours);
    // A draft shows the block as the coach would plan it, whatever workouts stand there now.
    let (profile, activities, wellness, mut events) = situation.inputs.athlete.clone().into_parts();
    events.retain(|event| event.date() < start || event.category != Some(Category::Workout));
    let mut athlete = Athlete::new(profile, activities, wellness, events);
    athlete.busy.clone_from(&situation.inputs.athlete.busy);
    let inputs = &Inputs { athlete: &athlete, ..*situation.inputs };
    let situation = &Situation { inputs, preferences: &preferences, ..*situation };
    let drafts = [Emphasis::Balanced, Emphasis::Endurance, Emphasis::Sharp]
        .map(|each| draft(situation, start, each));
    let is_bearable = |at: &usize| drafts[*at].lowest_form.is_none_or(|form| form >= TOO_TIRED);
    let gain =
        |at: &usize| (drafts[*at].fitness.map(|fitness| fitness as i64), std::cmp::Reverse(*at));
    let best =
        (0..3).filter(is_bearable).max_by_key(gain).filter(|_| preferences.push != Push::Gentle);
    Drafts { drafts, recommended: best.unwrap_or(1) }
}

fn draft(situation: &Situation, start: NaiveDate, emphasis: Emphasis) -> BlockPlan {
    let undeclared = Options { block: None, ..situation.inputs.options.clone() };
    let planning = &Planning { coming_block: None, ..situation.inputs.planning.clone() };
    let inputs = Inputs { options: &undeclared, planning, ..*situation.inputs };
    let mut log = situation.log.clone();
    log.block = None;
    let season = Situation { inputs: &inputs, log: &log, ..*situation }.stage(start.plus(7)).phase;
    let season = if season <= Phase::Peak { season } else { Phase::Base };
    let usual = situation.preferences.load_weeks + 1;
    let (phase, weeks, hard_days_a_week) = match emphasis {
        Emphasis::Balanced => (season, usual, 2),
        Emphasis::Endurance => (Phase::Base, usual, 1),
        Emphasis::Sharp if season == Phase::Build && usual == 3 => (Phase::Peak, 3, 2),
        Emphasis::Sharp => (Phase::Build, 3, 2),
    };
    let blank = |week| BlockWeek {
        start: start.plus(week * 7),
        phase,
        easy_week: false,
        minutes: 0,
        load: 0.0,
        key_sessions: Vec::new(),
        fitness: None,
    };
    let mut block = BlockPlan {
        name: format!("{phase}, {emphasis}"),
        emphasis,
        start,
        hard_days_a_week,
        weeks: (0..weeks).map(blank).collect(),
        fitness: None,
        form: None,
        lowest_form: None,
        margins: Margins::default(),
    };
    let options = Options { block: Some(block.declared()), ..undeclared.clone() };
    let log = log.with(&[Entry::Block(Box::new(block.clone()))]);
    let inputs = Inputs { options: &options, ..inputs };
    let drafting = Situation { inputs: &inputs, log: &log, ..*situation };

    // The weeks before it are planned too, or they would count as rest.
    let (mut new, mut plans): (Vec<Session>, Vec<WeekPlan>) = Default::default();
    let first = Ask::next_week(situation).from.min(start);
    for from in Window::new(first, block.days().last).dates().step_by(7) {
        let ask = Ask::from(from);
        let plan =
            week::plan_after(if from < start { situation } else { &drafting }, &ask, &new).plan;
        new.extend(plan.sessions.iter().filter(|session| session.is_new()).cloned());
        plans.extend((from >= start).then_some(plan));
    }
    block.weeks = plans.iter().map(BlockWeek::of).collect();
    (block.fitness, block.form) =
        plans.last().map_or((None, None), |last| (last.fitness, last.form));
    block.lowest_form = plans.iter().filter_map(|plan| plan.form).reduce(f64::min);
    block.margins =
        plans.iter().map(|plan| plan.margins).fold(Margins::default(), |most, week| Margins {
            minutes: most.minutes.max(week.minutes),
            hard_days: most.hard_days.max(week.hard_days),
            hard_percent: most.hard_percent.max(week.hard_percent),
            vo2max_minutes: most.vo2max_minutes.max(week.vo2max_minutes),
        });
    block
}

impl BlockWeek {
    fn of(plan: &WeekPlan) -> Self {
        let hard = plan.sessions.iter().filter(|session| session.kind.is_hard());
        Self {
            start: plan.start,
            phase: plan.phase,
            easy_week: plan.easy_week,
            minutes: plan.margins.minutes,
            load: plan.load,
            key_sessions: hard.map(|session| session.name.clone()).collect(),
            fitness: plan.fitness,
        }
    }
}

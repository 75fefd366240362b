//! Sessions that follow an entry on the calendar, and not a template of the library.

use feedzone_analysis::prescription::targets::Scale;
use feedzone_analysis::prescription::{PlannedStep, Prescription};
use feedzone_analysis::today::{Cut, Easier};
use feedzone_analysis::wording::Wording;
use feedzone_model::{Event, Window};

use super::steps::{Block, Level, Step, Writer};
use crate::preferences::Sport;
use crate::{Session, Situation, library};

/// Seconds.
const LEAST_WARM_UP: u32 = 480;
const LEAST_COOL_DOWN: u32 = 120;

/// The entry's [`Easier`] version, written out as a workout.
pub(crate) fn easier_version(situation: &Situation, event: &Event, cut: Cut) -> Option<Session> {
    let profile = &situation.inputs.athlete.profile;
    let (easier, writer) =
        (Easier::than(event, profile, cut)?, Writer::for_event(situation, event));
    let plan = Prescription::of(event, &Scale::for_event(profile, event));
    // Without targets the words say how to go, as in a run/walk, and one steady step would be harder.
    if writer.sport == Sport::Run
        && plan.steps.len() > 1
        && plan.steps.iter().all(|step| step.goal.is_none())
    {
        return None;
    }
    let steps =
        Block::repeated("", 1, easier.steps(&plan).iter().map(|it| step(&writer, it)).collect());
    let (name, purpose) = match (easier, writer.sport) {
        (Easier::Reps(_), _) => ("Fewer reps", "The same efforts as planned, and less of them."),
        (_, Sport::Gym) => {
            ("Light gym session", "The planned exercises, with fewer sets and light loads.")
        }
        _ => ("Easy instead", "Relaxed enough to talk throughout."),
    };
    let place = (event.date(), event.sport.as_deref()?, writer.indoor);
    let session = situation.workout(place, name, purpose, &writer.text(&[steps]))?;
    Some(Session { summary: Some(easier.describe(writer.wording)), ..session })
}

/// The entry's main set within these minutes: the easy time around it goes first, then reps from the end.
pub(crate) fn shorter_version(
    situation: &Situation,
    event: &Event,
    minutes: u32,
) -> Option<Session> {
    let (profile, writer) =
        (&situation.inputs.athlete.profile, Writer::for_event(situation, event));
    let plan = Prescription::of(event, &Scale::for_event(profile, event));
    let reps = plan.reps();
    let (count, main, spare) = (1..=reps.len()).rev().find_map(|count| {
        let main = &plan.steps[reps[0].start..reps[count - 1].end];
        let spare =
            f64::from(minutes * 60) - main.iter().map(|step| step.seconds.round()).sum::<f64>();
        (spare >= f64::from(LEAST_WARM_UP + LEAST_COOL_DOWN)).then_some((count, main, spare as u32))
    })?;
    let cool_down = (spare / 3 / 60 * 60).min(spare - LEAST_WARM_UP).clamp(LEAST_COOL_DOWN, 600);
    let blocks = [
        Block::titled("Warmup", writer.rising(spare - cool_down)),
        Block::repeated("Main set", 1, main.iter().map(|it| step(&writer, it)).collect()),
        Block::titled("Cooldown", writer.lasting("", Level::Rest, cool_down)),
    ];
    let is_whole = count == reps.len();
    let purpose = if is_whole {
        "The whole main set, with less around it."
    } else {
        "The same efforts as planned, and as many as fit."
    };
    let place = (event.date(), event.sport.as_deref()?, writer.indoor);
    let name = if is_whole { "Main set only" } else { "Fewer reps" };
    let summary =
        Prescription { steps: main.to_vec() }.main_work().map(|set| writer.wording.set(&set));
    Some(Session { summary, ..situation.workout(place, name, purpose, &writer.text(&blocks))? })
}

fn step(writer: &Writer, step: &PlannedStep) -> Step {
    let is_a_stop = writer.sport == Sport::Swim && step.goal.is_none() && step.seconds < 300.0;
    let level =
        if is_a_stop && step.metres.is_none() { Level::Stop } else { Level::Planned(step.goal) };
    let distance = step.metres.filter(|_| step.goal.is_some());
    Step {
        distance: distance.map(|metres| (metres / writer.unit()).round() as u32),
        ..Step::timed(if step.work { "Hard" } else { "Easy" }, level, step.seconds.round() as u32)
    }
}

/// A stored session with the numbers that the calendar has now. Its steps are shares of a threshold,
/// so they have followed a new one, and the stored summary has not.
pub(crate) fn under_todays_threshold(situation: &Situation, stored: &Session) -> Session {
    let athlete = situation.inputs.athlete;
    let updated = || {
        let template = library::find(stored.session_template.as_deref()?)?;
        let threshold = Writer::of(situation, template).threshold();
        stored.threshold.filter(|then| Some(*then) != threshold)?;
        let day = Window::new(stored.date, stored.date);
        let mut open = situation.own_workouts(day).filter(|_| stored.date >= situation.today());
        let event = open.find(|event| stored.stands_for(event))?;
        let plan = Prescription::of(event, &Scale::for_event(&athlete.profile, event));
        let wording = Wording::of(&athlete.profile, event.sport.as_deref());
        let steady = || Some(format!("steady at {}", wording.goal(plan.longest_step()?.goal?)));
        let summary = plan.main_work().map(|set| wording.set(&set)).or_else(steady);
        Some(Session { summary, threshold, ..stored.clone() })
    };
    updated().unwrap_or_else(|| stored.clone())
}

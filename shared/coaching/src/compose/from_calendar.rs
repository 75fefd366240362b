//! Sessions that follow an entry on the calendar, and not a template of the library.

use feedzone_analysis::prescription::targets::Scale;
use feedzone_analysis::prescription::{PlannedStep, Prescription};
use feedzone_analysis::today::{Cut, Easier};
use feedzone_analysis::wording::Wording;
use feedzone_model::{Event, Window};

use super::steps::{Block, Level, Step, Writer};
use crate::preferences::Sport;
use crate::{Session, Situation, library};

/// The entry's [`Easier`] version, written out as a workout.
pub(crate) fn easier_version(situation: &Situation, event: &Event, cut: Cut) -> Option<Session> {
    let profile = &situation.inputs.athlete.profile;
    let (easier, writer) =
        (Easier::than(event, profile, cut)?, Writer::for_event(situation, event));
    let plan = Prescription::of(event, &Scale::for_event(profile, event));
    let step = |step: &PlannedStep| {
        let is_a_stop = writer.sport == Sport::Swim && step.goal.is_none() && step.seconds < 300.0;
        let level = if is_a_stop && step.metres.is_none() {
            Level::Stop
        } else {
            Level::Planned(step.goal)
        };
        let distance = step.metres.filter(|_| step.goal.is_some());
        Step {
            distance: distance.map(|metres| (metres / writer.unit()).round() as u32),
            ..Step::timed(
                if step.work { "Hard" } else { "Easy" },
                level,
                step.seconds.round() as u32,
            )
        }
    };
    let steps = Block::repeated("", 1, easier.steps(&plan).iter().map(step).collect());
    let (name, purpose) = match (easier, writer.sport) {
        (Easier::Reps(_), _) => ("Fewer reps", "The same efforts as planned, and less of them."),
        (_, Sport::Gym) => {
            ("Light gym session", "The planned exercises, with fewer sets and light loads.")
        }
        _ => ("Easy instead", "Relaxed enough to talk throughout."),
    };
    let text = format!("{purpose}\n\n{}", writer.text(&[steps]));
    let place = (event.date(), event.sport.as_deref()?, writer.indoor);
    let session = Session::written(profile, place, name, &text).ok()?;
    Some(Session { summary: Some(easier.describe(writer.wording)), ..session })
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

//! The comment on a finished workout.

use feedzone_analysis::prescription::targets::Measure;
use feedzone_analysis::workouts::execution::{Execution, Outcome, Role, Stretch};
use feedzone_analysis::workouts::key_workouts::Session;
use feedzone_coaching::Situation;
use feedzone_coaching::preferences::Detail;
use feedzone_coaching::review::Review;
use feedzone_model::{CALENDAR_DAYS_BACK, DateExt};

use crate::progression::{changes, target};
use crate::words::{self, Wording, decimal, number, span};

/// More reps than this are summed up.
const MOST_REPS: usize = 12;

pub fn review(review: &Review, situation: &Situation) -> Vec<String> {
    let (activity, profile) = (review.activity, &situation.inputs.athlete.profile);
    let wording = Wording::of(profile, activity.sport.as_deref());
    let size = words::time_and_load(activity.moving_time, activity.load);
    let planned = review.plan.and_then(|plan| words::time_and_load(plan.moving_time, plan.load));
    let today = situation.today();
    // The memory outlasts the calendar.
    let may_have_had_one = today.days_since(activity.date()) > CALENDAR_DAYS_BACK
        || review.execution.is_some_and(|done| done.outcome != Outcome::NoPlan);
    let against = match (review.plan, planned) {
        (_, Some(planned)) => format!(" Planned: {planned}."),
        (None, _) if !may_have_had_one => " It had no plan.".to_owned(),
        _ => String::new(),
    };
    let name = format!(
        "{} on {}",
        words::quoted(activity.name.as_deref()),
        words::dated(activity.date(), today)
    );
    let mut lines = vec![format!("{}.{against}", words::listed([Some(name), size]))];
    if let Some(execution) = review.execution {
        lines.extend(blocks(execution, wording, situation.preferences.detail));
        let now = execution.work.as_ref().map(|work| Session { execution, work });
        lines.extend(now.into_iter().flat_map(|now| {
            review.earlier.iter().filter_map(move |then| {
                let set = wording.structure(&then.work.set);
                Some(format!(
                    "Against {} ({set}): {}.",
                    words::dated(then.execution.date, today),
                    changes(now, *then, wording)?
                ))
            })
        }));
    }
    let is_steady = review.workout.is_none() && activity.moving_time >= Some(3600.0);
    let response = words::listed([
        activity.average_hr.map(|bpm| format!("average HR {} bpm", number(bpm))),
        activity
            .decoupling
            .filter(|_| is_steady)
            .map(|drift| format!("HR drift {}%", decimal(drift, 1))),
        activity.training_effect.map(|effect| {
            let anaerobic =
                effect.anaerobic.map(|value| format!(" and {} anaerobic", decimal(value, 1)));
            format!(
                "training effect {} aerobic{}",
                decimal(effect.aerobic, 1),
                anaerobic.unwrap_or_default()
            )
        }),
        activity.rpe.and_then(words::effort),
        activity.feel.and_then(words::feel).map(str::to_owned),
    ]);
    lines.extend((!response.is_empty()).then(|| format!("Response: {response}.")));
    let is_the_last = |workout: &&_| is_newest(workout, review.execution);
    lines.extend(review.workout.filter(is_the_last).map(|workout| {
        let next = &workout.next;
        format!("Next time: {} ({}: {}).", target(next, wording), next.decision, next.rule)
    }));
    lines.extend(review.questions.iter().map(ToString::to_string));
    lines
}

fn is_newest(
    workout: &feedzone_analysis::workouts::key_workouts::KeyWorkout,
    execution: Option<&Execution>,
) -> bool {
    workout.sessions.first() == execution
}

fn blocks(execution: &Execution, wording: Wording, detail: Detail) -> Vec<String> {
    let done = |stretch: &Stretch| {
        let lap = stretch.done?;
        let measures =
            stretch.planned.and_then(|step| step.goal).map(|goal| goal.measure).into_iter();
        let mut measures = measures.chain(Measure::for_family(execution.family()).iter().copied());
        measures.find_map(|measure| Some(wording.value(measure, lap.mean.get(measure)?)))
    };
    let whole = |stretch: &Stretch| {
        let length = stretch.done.map(|lap| span(lap.seconds));
        let planned = stretch.planned.map(|step| format!("planned {}", wording.step(&step)));
        let verdict = stretch.planned.map(|_| stretch.outcome.to_string());
        format!(
            "The {}: {}.",
            name(stretch.role),
            words::listed([length, done(stretch), planned, verdict])
        )
    };
    let is_shown = |stretch: &&Stretch| match stretch.role {
        Role::Steady => true,
        Role::WarmUp | Role::CoolDown => detail == Detail::Full,
        Role::Rep | Role::Recovery => false,
    };
    let mut lines: Vec<String> =
        execution.steps.iter().filter(is_shown).take(4).map(whole).collect();
    if let Some(work) = &execution.work {
        let reps: Vec<&Stretch> = execution.reps().collect();
        let each =
            reps.iter().map(|rep| Some(done(rep).unwrap_or_else(|| rep.outcome.to_string())));
        let reps = match work.mean().filter(|_| reps.len() > MOST_REPS) {
            Some(mean) => {
                format!("{} done, averaging {}", work.reps.len(), wording.value(work.measure, mean))
            }
            None => words::listed(each.take(MOST_REPS)),
        };
        lines.push(match execution.outcome {
            Outcome::NoPlan => format!("The reps, {}: {reps}.", wording.structure(&work.set)),
            outcome => {
                format!("The reps, planned as {}: {reps}; {outcome}.", wording.set(&work.set))
            }
        });
    }
    lines
}

fn name(role: Role) -> &'static str {
    if role == Role::Steady { "steady part" } else { role.as_str() }
}

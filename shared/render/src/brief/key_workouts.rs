//! The kinds of workout that were done last: how each went, against the time before, and what next.

use feedzone_analysis::prescription::targets::Measure;
use feedzone_analysis::workouts::execution::Outcome;
use feedzone_analysis::workouts::key_workouts::{Decision, KeyWorkout, Session};
use feedzone_model::Family;

use super::{Brief, Section};
use crate::progression::{changes, place, target};
use crate::words::{self, Wording};

pub(super) const MOST_KINDS: usize = 3;
/// So many more kinds have their next target alone.
const MOST_OTHERS: usize = 4;
/// Of more reps than this, only the range is given.
const MOST_REPS: usize = 30;

pub(super) fn section(brief: &Brief) -> Section {
    let all = &brief.assessment.key_workouts;
    // A single effort is seldom what a question about intervals means, and each system gets its turn.
    let rank = |(at, workout): &(usize, &KeyWorkout)| {
        let is_like = |newer: &KeyWorkout| {
            (newer.family, newer.system) == (workout.family, workout.system) && !is_single(newer)
        };
        (is_single(workout), all[..*at].iter().any(is_like))
    };
    let mut workouts: Vec<(usize, &KeyWorkout)> =
        all.iter().enumerate().take(MOST_KINDS + MOST_OTHERS).collect();
    workouts.sort_by_key(rank);
    let mut workouts =
        workouts.into_iter().filter_map(|(_, workout)| Some((workout, workout.history().next()?)));

    let mut section = Section::titled("KEY WORKOUTS");
    let wording =
        |last: Session| Wording::of(&brief.inputs.athlete.profile, Some(&last.execution.sport));
    for (workout, last) in workouts.by_ref().take(MOST_KINDS) {
        let name = format!("{}, {} reps", kind(workout), wording(last).rep_length(&last.work.set));
        let text = format!("{name}:\n{}", in_full(brief, workout, last, wording(last)));
        let short = format!(
            "{name}: last {}, {}. {}.",
            words::dated(last.execution.date, brief.inputs.today),
            last.execution.outcome,
            next_target(workout, wording(last))
        );
        section.add_with_shorter(name, text, [short]);
    }
    let others: Vec<String> = workouts
        .map(|(workout, last)| {
            format!(
                "{} {} ({})",
                kind(workout),
                target(&workout.next, wording(last)),
                workout.next.decision
            )
        })
        .collect();
    if !others.is_empty() {
        section.add("other kinds", format!("Other next targets: {}.", others.join("; ")));
    }
    section
}

fn is_single(workout: &KeyWorkout) -> bool {
    workout.history().next().is_some_and(|last| last.work.set.count == 1)
}

fn kind(workout: &KeyWorkout) -> String {
    format!("{} {}", words::family(workout.family), workout.system)
}

fn next_target(workout: &KeyWorkout, wording: Wording) -> String {
    format!("Next target: {}; {}", target(&workout.next, wording), workout.next.decision)
}

fn in_full(brief: &Brief, workout: &KeyWorkout, last: Session, wording: Wording) -> String {
    let (before, next) = (workout.history().nth(1), &workout.next);
    let session = |which| session(brief, which, workout.measure, wording);
    let lines = [
        Some(format!("Last: {}", session(last))),
        Some(format!("Previous: {}", before.map_or("none on record".to_owned(), session))),
        before.and_then(|before| {
            Some(format!("Last against previous: {}", changes(last, before, wording)?))
        }),
        Some(format!("{}: {}", next_target(workout, wording), next.rule)),
        // A step up is the way off a plateau, so only one of the two is news.
        (workout.plateau && next.decision != Decision::Progress)
            .then(|| "Plateau: no better than two or more weeks before".to_owned()),
    ];
    lines.into_iter().flatten().map(|line| format!("  {line}.")).collect::<Vec<_>>().join("\n")
}

fn session(
    brief: &Brief,
    Session { execution, work }: Session,
    measure: Measure,
    wording: Wording,
) -> String {
    let values = work.reps.iter().map(|rep| rep.mean.get(measure));
    let each = if work.reps.len() <= MOST_REPS {
        let bare = |value: Option<f64>| {
            value.map_or("unknown".to_owned(), |value| wording.bare(measure, value))
        };
        Some(values.map(bare).collect::<Vec<_>>().join(", "))
    } else {
        let ends = [f64::min, f64::max].map(|end| values.clone().flatten().reduce(end));
        ends[0].zip(ends[1]).map(|(low, high)| {
            format!("{} to {}", wording.bare(measure, low), wording.bare(measure, high))
        })
    };
    let readings = each.zip(work.total.mean.get(measure)).map(|(each, mean)| {
        let mean = (work.reps.len() > 1).then(|| format!("mean {}", wording.value(measure, mean)));
        words::listed([Some(format!(" at {each} {}", wording.unit(measure))), mean])
    });
    let done = match work.was_planned {
        true => format!(
            "planned {}; done {}",
            wording.set(&work.set),
            crate::text::counted(work.reps.len(), "rep", "reps")
        ),
        false => format!("done {}", wording.structure(&work.set)),
    };
    let has_two_places = execution.indoor || execution.family() == Family::Cycling;
    let by_peak = work.measure == Measure::HeartRate && execution.outcome == Outcome::OnTarget;
    let verdict = format!(
        "{}{}",
        execution.outcome,
        if by_peak { " (HR reached it in each rep)" } else { "" }
    );
    format!(
        "{} {}{}; {done}{}; {}",
        words::dated(execution.date, brief.inputs.today),
        words::quoted(execution.name.as_deref()),
        if has_two_places { format!(" {}", place(execution.indoor)) } else { String::new() },
        readings.unwrap_or_default(),
        words::listed([Some(verdict), execution.effort.and_then(words::effort)]),
    )
}

//! What a plan means for the athlete: steps, totals, clashes, and what to look at twice.

use std::collections::BTreeSet;

use feedzone_model::{Category, DateExt, Datum, Field, Fields, Operation, Profile, Record, Values};
use feedzone_render::changes::{Change, Preview, Totals, Week, day, hours, title};
use feedzone_render::text::counted;

use super::{Draft, datum, pick};
use crate::sources::calendars::wording::lint;
use crate::write::request::Athlete;
use crate::write::snapshot::CalendarSnapshot;

/// A threshold that moves by more than this share is more often a slip than a test result.
const LARGE_CHANGE: f64 = 0.15;
/// A given duration or load within this share of the computed one is not worth a warning.
const CLOSE_ENOUGH: f64 = 0.1;

/// An entry as it will be on the calendar.
struct Placed {
    fields: Fields,
    totals: Totals,
    /// The plan puts it on its date.
    arrives: bool,
}

pub(super) fn of(draft: Draft, snapshot: &CalendarSnapshot, athlete: &Athlete) -> Preview {
    let Draft { operations, already, spared, warnings, lasting, undoes } = draft;
    let mut preview = Preview { already, spared, warnings, lasting, ..Preview::default() };
    let profile = with_new_thresholds(&athlete.profile, &operations);
    for operation in operations {
        cautions(&operation, &mut preview);
        let totals = operation.fields_after().as_ref().map(totals_of).unwrap_or_default();
        let mut change = Change { operation, totals, steps: Vec::new() };
        // What an undo restores is not ours to find fault with.
        if undoes.is_none() {
            change = with_steps(change, &profile, &mut preview.warnings);
        }
        preview.changes.push(change);
    }
    preview.changes.sort_by_key(|change| {
        let before = change.operation.entry_before().map(|entry| entry.fields.date());
        let after = change.operation.fields_after().map(|fields| fields.date());
        (after.or(before), after.is_some())
    });
    let calendar = calendar_after(&preview.changes, snapshot);
    preview.weeks = weeks(&preview.changes, snapshot, &calendar, athlete);
    preview.clashes = clashes(&calendar);
    preview
}

/// Steps are shown in the watts that they will have.
fn with_new_thresholds(profile: &Profile, operations: &[Operation]) -> Profile {
    let mut profile = profile.clone();
    for operation in operations {
        let Operation::Set { record: Record::Thresholds { sport, .. }, values, .. } = operation
        else {
            continue;
        };
        for group in profile.sport_settings.iter_mut().filter(|group| group.sports.contains(sport))
        {
            for (field, threshold) in [
                (Field::Ftp, &mut group.ftp),
                (Field::IndoorFtp, &mut group.indoor_ftp),
                (Field::Lthr, &mut group.lthr),
                (Field::MaxHr, &mut group.max_hr),
                (Field::ThresholdPace, &mut group.threshold_pace),
            ] {
                *threshold = number(values, field).or(*threshold);
            }
        }
    }
    profile
}

fn number(values: &Values, field: Field) -> Option<f64> {
    datum(values, field).and_then(Datum::number)
}

fn totals_of(fields: &Fields) -> Totals {
    Totals { seconds: fields.moving_time, load: fields.load }
}

fn with_steps(mut change: Change, profile: &Profile, warnings: &mut Vec<String>) -> Change {
    let after = change.operation.fields_after();
    let (Operation::Put { fields: given, needs_steps, .. }, Some(after)) =
        (&change.operation, after)
    else {
        return change;
    };
    let (checked, context) = lint(&after, profile);
    // Other text is prose, unless the service will find steps in it too.
    if !after.is_training() || checked.workout.step_count() == 0 {
        return change;
    }
    let problems = checked.problems.iter().filter(|problem| {
        !(problem.lacks_a_threshold() && warnings.iter().any(|told| told.ends_with(&problem.fix)))
    });
    let mut problems: Vec<String> = problems.map(ToString::to_string).collect();
    let computed = Totals {
        seconds: checked.estimate.moving_time.map(f64::from),
        load: checked.estimate.load,
    };
    if *needs_steps {
        change.steps = checked.workout.describe(&context);
    }
    if !after.is_gym() {
        problems.extend(overridden(totals_of(given), computed));
        change.totals = Totals {
            seconds: computed.seconds.or(given.moving_time),
            load: computed.load.or(given.load),
        };
    }
    warnings.extend(problems.iter().map(|problem| format!("{}: {problem}", title(&after))));
    change
}

/// The service ignores a duration or a load that comes with steps.
fn overridden(given: Totals, computed: Totals) -> Vec<String> {
    let apart = |pair: &(f64, f64)| (pair.0 - pair.1).abs() > CLOSE_ENOUGH * pair.1;
    let time = given.seconds.zip(computed.seconds).filter(apart).map(|(given, computed)| {
        format!("its steps take {}, not the {} given", hours(computed), hours(given))
    });
    let load = given.load.zip(computed.load).filter(apart).map(|(given, computed)| {
        format!("its steps have a load of {computed:.0}, not the {given:.0} given")
    });
    time.into_iter().chain(load).collect()
}

fn cautions(operation: &Operation, preview: &mut Preview) {
    let Preview { warnings, lasting, .. } = preview;
    if let Some(before) = operation.entry_before() {
        let (name, after) = (title(&before.fields), operation.fields_after());
        if before.fields.is_race() && !after.as_ref().is_some_and(Fields::is_race) {
            warnings.push(format!("This deletes a race: {name}"));
        }
        if before.completed && after.as_ref().is_none_or(|new| new.date() != before.fields.date()) {
            warnings.push(format!("{name} is done, and paired with its activity"));
        }
        if before.attachments > 0 && after.is_none() {
            let files = counted(before.attachments, "file", "files");
            lasting.push(format!("The loss of {files} attached to {name}"));
        }
    }
    match operation {
        Operation::Post { .. } => lasting.push("A message in an activity's chat".to_owned()),
        Operation::Set { record: Record::Thresholds { sport, .. }, before, values } => {
            let pairs =
                || values.keys().map(|field| (number(before, *field), number(values, *field)));
            if values.keys().any(|field| datum(before, *field).is_none()) {
                lasting.push(format!("A {sport} threshold that has no value yet cannot be unset"));
            }
            let jumps = |(old, new): (f64, f64)| (new - old).abs() > LARGE_CHANGE * old;
            if pairs().filter_map(|(old, new)| old.zip(new)).any(jumps) {
                let percent = LARGE_CHANGE * 100.0;
                warnings.push(format!("A {sport} threshold changes by more than {percent:.0}%"));
            }
        }
        _ => {}
    }
}

fn calendar_after(changes: &[Change], snapshot: &CalendarSnapshot) -> Vec<Placed> {
    let replaced: BTreeSet<i64> =
        changes.iter().filter_map(|change| Some(change.operation.entry_before()?.id)).collect();
    let kept = snapshot.entries.iter().filter(|entry| !replaced.contains(&entry.id)).map(|entry| {
        Placed { fields: entry.fields.clone(), totals: totals_of(&entry.fields), arrives: false }
    });
    let written = changes.iter().filter_map(|change| {
        let fields = change.operation.fields_after()?;
        let days = |fields: &Fields| (fields.date(), fields.last_day());
        let before = change.operation.entry_before();
        let arrives = before.is_none_or(|before| days(&before.fields) != days(&fields));
        Some(Placed { fields, totals: change.totals, arrives })
    });
    kept.chain(written).collect()
}

fn counts(fields: &Fields) -> bool {
    fields.is_training() && !fields.is_alternative()
}

/// Each week whose training the plan changes.
fn weeks(
    changes: &[Change],
    snapshot: &CalendarSnapshot,
    after: &[Placed],
    athlete: &Athlete,
) -> Vec<Week> {
    let week_of =
        |fields: &Fields| counts(fields).then(|| fields.date().start_of_week(athlete.week_start));
    let starts: BTreeSet<_> = (changes.iter())
        .flat_map(|change| {
            let before = change.operation.entry_before().map(|entry| &entry.fields);
            let weeks =
                [before, change.operation.fields_after().as_ref()].map(|side| week_of(side?));
            let stays = matches!(change.operation, Operation::Update { .. })
                && weeks[0] == weeks[1]
                && before.map(totals_of) == Some(change.totals);
            weeks.into_iter().flatten().filter(move |_| !stays)
        })
        .collect();
    let week = |start| {
        let before = snapshot.entries.iter().filter(|entry| week_of(&entry.fields) == Some(start));
        let after = after.iter().filter(|placed| week_of(&placed.fields) == Some(start));
        Week {
            start,
            before: before.map(|entry| totals_of(&entry.fields)).collect(),
            after: after.map(|placed| placed.totals).collect(),
        }
    };
    starts.into_iter().map(week).collect()
}

fn clashes(calendar: &[Placed]) -> Vec<String> {
    let mut lines = Vec::new();
    for (place, session) in calendar.iter().enumerate().filter(|(_, one)| counts(&one.fields)) {
        let others = calendar.iter().enumerate().filter(|(other_place, _)| *other_place != place);
        lines.extend(others.filter_map(|(_, other)| clash(session, other)));
    }
    lines
}

/// Sessions that the request itself puts on one day are meant to be there.
fn clash(session: &Placed, other: &Placed) -> Option<String> {
    let (date, fields) = (session.fields.date(), &other.fields);
    if !(session.arrives || other.arrives) || date < fields.date() || date > fields.last_day() {
        return None;
    }
    let is_away = matches!(fields.category, Category::Sick | Category::Injured)
        || fields.category.as_str() == "HOLIDAY";
    let (this, name) = (title(&session.fields), fields.name());
    if is_away {
        let kind = fields.category.as_str().to_lowercase();
        Some(format!("{this} falls in \"{name}\" ({kind}, until {})", day(fields.last_day())))
    } else if !counts(fields) || other.arrives {
        None
    } else if pick::plain(name) == pick::plain(session.fields.name()) {
        Some(format!("{this} would be there twice: that day has an entry of the same name"))
    } else {
        let kind = if fields.is_race() { "the race " } else { "" };
        Some(format!("{this} shares its day with {kind}\"{name}\""))
    }
}

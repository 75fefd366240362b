//! One write in words.

use feedzone_model::{ActivityName, Category, Fields, Operation, Profile, Record, is_indoor};

use super::{Change, Totals, day, hours, values};

/// `"Tempo" on Thu 12 Mar 2026`.
pub fn title(fields: &Fields) -> String {
    format!("\"{}\" on {}", fields.name(), day(fields.date()))
}

/// One line that tells which write this is.
pub fn headline(operation: &Operation, profile: &Profile) -> String {
    match operation {
        Operation::Put { before: None, fields, .. } => format!("Add {}", entry(fields)),
        Operation::Put { before: Some(before), fields, .. }
        | Operation::Update { before, fields, .. } => {
            let old = &before.fields;
            match (old.start == fields.start, new_place(old, fields)) {
                (true, None) if (old.name(), &old.sport) != (fields.name(), &fields.sport) => {
                    format!("Change \"{}\" ({}) to {}", old.name(), kind(old), entry(fields))
                }
                (true, None) => format!("Change {}", entry(fields)),
                (true, Some(place)) => format!("Do {}, {place}", entry(fields)),
                (false, None) => format!("Move {} to {}", entry(old), when(fields)),
                (false, Some(place)) => format!("Move {} to {}, {place}", entry(old), when(fields)),
            }
        }
        Operation::Delete { before } => format!("Delete {}", entry(&before.fields)),
        Operation::Set { record: Record::Activity(activity), .. } => {
            format!("Change the description of {}", named(activity))
        }
        Operation::Set { record: Record::Wellness { date }, before, values } => {
            format!(
                "Set wellness of {}: {}",
                day(*date),
                values::changes(before, values, "", profile)
            )
        }
        Operation::Set { record: Record::Thresholds { sport, .. }, before, values } => {
            format!("Set {sport} thresholds: {}", values::changes(before, values, sport, profile))
        }
        Operation::Post { activity, .. } => format!("Post in the chat of {}", named(activity)),
    }
}

/// Where the same session is done from now on, if that changes.
fn new_place(old: &Fields, new: &Fields) -> Option<&'static str> {
    let [was, is] = [old, new].map(|it| is_indoor(it.sport.as_deref(), it.indoor));
    let is_same = (old.name(), old.description()) == (new.name(), new.description());
    (is_same && was != is).then(|| crate::progression::place(is))
}

/// What stands under the headline in a preview.
pub(super) fn details(change: &Change, profile: &Profile) -> Vec<String> {
    match &change.operation {
        Operation::Put { .. } | Operation::Update { .. } => entry_details(change),
        Operation::Delete { before } => {
            let Fields { moving_time: seconds, load, .. } = before.fields;
            let origin = "not made by feedzone".to_owned();
            let origin = (!before.fields.is_made_by_feedzone()).then_some(origin);
            listed([totals(Totals { seconds, load }), origin]).into_iter().collect()
        }
        Operation::Set { record: Record::Activity(_), before, values } => {
            new_text(values::description(before), values::description(values))
        }
        Operation::Set {
            record: Record::Thresholds { sport, recalculate_hr_zones },
            values,
            ..
        } => values::side_effects(sport, *recalculate_hr_zones, values, profile),
        Operation::Set { .. } => Vec::new(),
        Operation::Post { message, .. } => quoted(message),
    }
}

fn entry_details(change: &Change) -> Vec<String> {
    let Some(after) = change.operation.fields_after() else { return Vec::new() };
    let Some(before) = change.operation.entry_before() else {
        let text = if change.steps.is_empty() {
            quoted(after.description())
        } else {
            change.steps.clone()
        };
        return totals(change.totals).into_iter().chain(options(&after)).chain(text).collect();
    };
    let old = &before.fields;
    let mut lines = Vec::new();
    if (old.name(), kind(old), old.last_day() - old.date())
        != (after.name(), kind(&after), after.last_day() - after.date())
    {
        lines.push(format!("{} -> {}", entry(old), entry(&after)));
    }
    let earlier = Totals { seconds: old.moving_time, load: old.load };
    lines.extend(before_and_after(totals(earlier), totals(change.totals)));
    // The headline tells of a new place.
    let indoor = if new_place(old, &after).is_some() { after.indoor } else { old.indoor };
    let old_options = options(&Fields { indoor, ..old.clone() });
    if old_options != options(&after) {
        lines.extend(before_and_after(old_options, options(&after)));
    }
    if change.operation.needs_steps() && !before.has_steps && !old.description().is_empty() {
        lines.push("It has no steps on Intervals.icu now".to_owned());
    }
    if change.steps.is_empty() {
        lines.extend(new_text(old.description(), after.description()));
    }
    lines.extend(change.steps.iter().cloned());
    lines
}

fn before_and_after(before: Option<String>, after: Option<String>) -> Option<String> {
    if before == after {
        return after;
    }
    let [before, after] = [before, after].map(|side| side.unwrap_or_else(|| "none".to_owned()));
    Some(format!("{before} -> {after}"))
}

/// Only what is put in front, where the old text stays below it.
fn new_text(old: &str, new: &str) -> Vec<String> {
    match new.strip_suffix(old) {
        Some(added) => quoted(added),
        None if new.is_empty() => vec!["Its text is removed".to_owned()],
        None => ["Its text becomes:".to_owned()].into_iter().chain(quoted(new)).collect(),
    }
}

fn quoted(text: &str) -> Vec<String> {
    text.trim_end().lines().map(|line| format!("| {line}")).collect()
}

fn entry(fields: &Fields) -> String {
    format!("\"{}\" ({}), {}", fields.name(), kind(fields), when(fields))
}

fn kind(fields: &Fields) -> String {
    let sport = fields.sport.as_deref().unwrap_or("workout");
    match &fields.category {
        Category::Workout if fields.is_alternative() => {
            format!("{sport}; the other option: do one, not both")
        }
        Category::Workout => sport.to_owned(),
        Category::RaceA => format!("A race, {sport}"),
        Category::RaceB => format!("B race, {sport}"),
        Category::RaceC => format!("C race, {sport}"),
        _ if fields.for_week == Some(true) => "note for the week".to_owned(),
        other => other.as_str().to_lowercase().replace('_', " "),
    }
}

fn when(fields: &Fields) -> String {
    let time = fields.start.time_of_day().map(|time| format!(" at {time}")).unwrap_or_default();
    let last = Some(fields.last_day()).filter(|last| *last != fields.date());
    let until = last.map(|last| format!(" until {}", day(last))).unwrap_or_default();
    format!("{}{time}{until}", day(fields.date()))
}

fn totals(totals: Totals) -> Option<String> {
    listed([
        totals.seconds.filter(|seconds| *seconds > 0.0).map(hours),
        totals.load.map(|load| format!("load {load:.0}")),
    ])
}

fn options(fields: &Fields) -> Option<String> {
    listed([
        (fields.indoor == Some(true)).then(|| "indoors".to_owned()),
        fields.target.as_ref().map(|target| format!("target {target}")),
        fields.color.as_ref().map(|color| format!("colour {color}")),
    ])
}

fn listed<const N: usize>(parts: [Option<String>; N]) -> Option<String> {
    parts.into_iter().flatten().reduce(|all, part| format!("{all}, {part}"))
}

fn named(activity: &ActivityName) -> String {
    let date = activity.date.map(|date| format!(", {}", day(date))).unwrap_or_default();
    format!("the activity \"{}\"{date}", activity.name.as_deref().unwrap_or(&activity.id))
}

//! An item whose `description` is a ZWO, MRC or ERG file.

use std::borrow::Cow;

use feedzone_workout::{Context, WorkoutFile};
use serde_json::Value;

use super::change::{Athlete, is_push};
use super::item::Checked;

/// The item with the file's steps as workout text, and with its name, its sport and today's date
/// where the item has none. Any other item stays as it is. Gives warnings too.
pub(super) fn unpacked<'a>(
    item: &'a Value,
    athlete: &Athlete,
) -> Checked<(Cow<'a, Value>, Vec<String>)> {
    let file = item["description"].as_str().filter(|_| is_push(item)).and_then(WorkoutFile::read);
    let Some(file) = file else { return Ok((Cow::Borrowed(item), Vec::new())) };
    let sport = item["type"].as_str().unwrap_or(file.sport);
    let checked = file.check(&Context::of(&athlete.profile, sport, false));
    if let Some(error) = checked.problems.iter().find(|problem| problem.is_error()) {
        return Err(format!("the file's {error}"));
    }
    let mut warnings: Vec<_> = file.problems.iter().map(|it| format!("the file's {it}")).collect();
    if item["date"].is_null() {
        warnings.push("no date was given for the file, so it goes on today".to_owned());
    }
    let mut item = item.clone();
    item["description"] = file.text.into();
    let name = file.name.unwrap_or_else(|| "Workout".to_owned());
    for (key, value) in
        [("name", name), ("type", file.sport.into()), ("date", athlete.today.to_string())]
    {
        if item[key].is_null() {
            item[key] = value.into();
        }
    }
    Ok((Cow::Owned(item), warnings))
}

//! Removes what people have typed from records that are to be shared, unless `share_text` is set.
//! The names of activities, workouts and races stay, and so do a workout's steps.

use feedzone_analysis::details::Details;
use feedzone_coaching::calendar::Seal;
use feedzone_documents::saved_workouts::SavedWorkouts;
use feedzone_model::{Athlete, Category, Event, Profile};
use feedzone_workout::Context;
use serde_json::Value;

/// The keys of a saved workout's steps whose text the service chooses from a fixed set.
const STEP_KEYWORDS: [&str; 4] = ["units", "target", "intensity", "pace_units"];

/// Descriptions, comments and the names of laps.
pub(crate) fn remove_from_activities(athlete: &mut Athlete, details: &mut Details) {
    athlete.remove_activity_descriptions();
    for detail in details.activities.values_mut() {
        detail.messages.clear();
        detail.intervals.iter_mut().for_each(|lap| lap.name = None);
    }
}

/// Notes, holidays and the like keep only their kind and dates.
pub(crate) fn remove_from_calendar(athlete: &mut Athlete) {
    let profile = athlete.profile.clone();
    athlete.edit_events(|event| remove_from_event(event, &profile));
}

fn remove_from_event(event: &mut Event, profile: &Profile) {
    let is_workout = event.category == Some(Category::Workout);
    // An unedited workout of the coach holds only feedzone's words, and is recognised by them.
    if is_workout && Seal::of(event).is_some() {
        return;
    }
    let has_steps = is_workout || (event.is_race() && !event.steps.is_empty());
    let text = event.description.take().filter(|_| has_steps);
    event.description = steps_only(text.as_deref(), event.sport.as_deref(), profile);
    if !is_workout && !event.is_race() {
        event.name = None;
    }
    event.push_errors.clear();
    for file in &mut event.attachments {
        // The extension tells a route from any other file.
        let extension = file.filename.rsplit_once('.').map_or("", |(_, extension)| extension);
        file.filename = format!("route.{extension}");
    }
}

pub(crate) fn remove_from_library(library: &mut SavedWorkouts, profile: &Profile) {
    for folder in library.folders.iter_mut().flatten() {
        (folder.name, folder.description) = (None, None);
    }
    for workout in library.workouts.iter_mut().flatten() {
        workout.description =
            steps_only(workout.description.as_deref(), workout.sport.as_deref(), profile);
        (workout.folder_name, workout.tags) = (None, None);
        remove_strings(&mut workout.workout_doc);
    }
}

/// The steps of a workout's text. `None` if it has none.
pub(crate) fn steps_only(
    text: Option<&str>,
    sport: Option<&str>,
    profile: &Profile,
) -> Option<String> {
    let context = Context::of(profile, sport.unwrap_or_default(), false);
    let read = feedzone_workout::guess(text?, &context);
    let steps = read.clone().without_words();
    let printed = steps.to_string();
    // Text that is nothing but steps stays as it was typed: printing turns `60m` into `1h`.
    let is_printed =
        |word: &str| ["", "h", "m", "s"].contains(&word) || words(&printed).any(|it| it == word);
    let as_typed = text.filter(|text| read == steps && words(text).all(is_printed));
    (steps.step_count() > 0).then(|| as_typed.unwrap_or(&printed).to_owned())
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphabetic())
}

fn remove_strings(value: &mut Value) {
    match value {
        Value::String(_) => *value = Value::Null,
        Value::Array(values) => values.iter_mut().for_each(remove_strings),
        Value::Object(fields) => fields
            .iter_mut()
            .filter(|(key, value)| !(value.is_string() && STEP_KEYWORDS.contains(&key.as_str())))
            .for_each(|(_, value)| remove_strings(value)),
        _ => {}
    }
}

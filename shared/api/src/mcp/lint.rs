//! Workout text, checked against the thresholds in the shared files.

use feedzone_model::Profile;
use feedzone_services::intervals::ACTIVITY_TYPES;
use feedzone_workout::{Context, WorkoutFile, check};

use super::answers::Answer;
use super::rows::fitted;
use super::tools::WorkoutText;
use crate::reader::Reader;

pub(super) async fn answer(reader: &Reader, workout: &WorkoutText) -> Answer {
    let asked = workout.sport.as_deref().unwrap_or("Ride");
    let known = ACTIVITY_TYPES.split_whitespace().find(|sport| sport.eq_ignore_ascii_case(asked));
    let sport = known
        .ok_or("`sport` must be an Intervals.icu activity type, such as Ride, Run or Swim.")?;
    if workout.text.trim().is_empty() {
        return Err("The text is empty. Write steps such as `- 10m 60%`.".to_owned());
    }
    // Without thresholds the text can still be checked.
    let brief = reader.shared.brief().await.ok().flatten();
    let sport_settings = brief.map(|brief| brief.sport_settings).unwrap_or_default();
    let file = WorkoutFile::read(&workout.text);
    let sport = file.as_ref().map_or(sport, |file| file.sport_for(sport));
    let context = Context::of(&Profile { sport_settings, ..Profile::default() }, sport, false);
    let checked = file.map_or_else(|| check(&workout.text, &context), |file| file.check(&context));
    let text = fitted(&feedzone_render::lint::lines(&checked, &context), "Check a shorter text.");
    if checked.has_errors() { Err(text) } else { Ok(text) }
}

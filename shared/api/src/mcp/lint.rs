//! Workout text, checked against the thresholds in the shared files.

use feedzone_model::{Family, SportSettings};
use feedzone_services::intervals::ACTIVITY_TYPES;
use feedzone_workout::{Context, check};
use serde_json::Value;

use super::answers::{self, Answer};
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
    let latest = answers::latest(reader).await.unwrap_or_default();
    let context = Context {
        sport: sport.to_owned(),
        settings: settings(&latest, sport),
        ..Context::default()
    };
    let checked = check(&workout.text, &context);
    let text = fitted(&feedzone_render::lint::lines(&checked, &context), "Check a shorter text.");
    if checked.has_errors() { Err(text) } else { Ok(text) }
}

fn settings(latest: &Value, sport: &str) -> SportSettings {
    let family = serde_json::to_value(Family::of(Some(sport))).unwrap_or_default();
    let thresholds =
        &latest["current_status"]["thresholds"]["sports"][family.as_str().unwrap_or_default()];
    SportSettings {
        ftp: thresholds["ftp"].as_f64(),
        indoor_ftp: thresholds["ftp_indoor"].as_f64(),
        lthr: thresholds["lthr"].as_f64(),
        max_hr: thresholds["max_hr"].as_f64(),
        threshold_pace: thresholds["threshold_pace"].as_f64(),
        pace_units: thresholds["pace_units"].as_str().map(str::to_owned),
        ..SportSettings::default()
    }
}

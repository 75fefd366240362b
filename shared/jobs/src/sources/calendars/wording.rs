//! An entry as an appointment, and back.
//!
//! What the athlete sees is the truth: the title is the name and the text is the workout, so an edit
//! there changes the plan. The tag holds what an appointment has no place for.

use std::collections::BTreeMap;

use chrono::{NaiveDateTime, NaiveTime, TimeDelta};
use feedzone_model::{Category, DateExt, Fields, LocalTime, Profile};
use feedzone_render::words;
use feedzone_services::external_calendar::{Appointment, Span};
use feedzone_workout::{Checked, Context};
use serde::{Deserialize, Serialize};

/// Starts a last line that tells sport, time and load. It is no part of the entry.
const FOOTER: &str = "feedzone: ";
/// For an entry at a time of day that tells no duration.
const USUAL_SECONDS: f64 = 3600.0;

#[derive(Serialize, Deserialize)]
struct Tag {
    external_id: Option<String>,
    category: Category,
    sport: Option<String>,
    indoor: Option<bool>,
    target: Option<String>,
    moving_time: Option<f64>,
    load: Option<f64>,
    for_week: Option<bool>,
    color: Option<String>,
}

/// The steps of a workout or race, if its text has any.
pub(crate) type Steps = Option<(Checked, Context)>;

/// As at Intervals.icu, steps decide the time and load of all but a gym session.
pub(super) fn estimated(fields: Fields, profile: &Profile) -> (Fields, Steps) {
    let steps = (fields.is_training().then(|| lint(&fields, profile)))
        .filter(|(checked, _)| checked.workout.step_count() > 0);
    let estimate = steps.as_ref().filter(|_| !fields.is_gym()).map(|(checked, _)| checked.estimate);
    let estimate = estimate.unwrap_or_default();
    let moving_time = estimate.moving_time.map(f64::from).or(fields.moving_time);
    (Fields { moving_time, load: estimate.load.or(fields.load), ..fields }, steps)
}

pub(super) fn appointment(fields: &Fields, profile: &Profile) -> serde_json::Result<Appointment> {
    let (Fields { moving_time: seconds, load: estimated_load, .. }, _) =
        estimated(fields.clone(), profile);
    let after_last_day = fields.last_day().plus(1);
    let start = fields.start.time_of_day().and(fields.start.clock());
    let span = match start {
        None => Span::Days(fields.date(), after_last_day),
        Some(start) if fields.last_day() > fields.date() => {
            Span::Times(start, after_last_day.and_time(NaiveTime::MIN))
        }
        Some(start) => {
            let seconds = seconds.unwrap_or(USUAL_SECONDS).clamp(60.0, 86_399.0);
            Span::Times(start, start + TimeDelta::seconds(seconds as i64))
        }
    };
    let sport = words::sport(fields.sport.as_deref(), fields.indoor == Some(true));
    let kind = match &fields.category {
        Category::Workout => sport,
        race if fields.is_race() => format!("{}, {sport}", race.as_str().replace("RACE_", "race ")),
        other => other.as_str().to_lowercase(),
    };
    let footer = words::listed([Some(kind), words::time_and_load(seconds, estimated_load)]);
    let text = format!("{}\n\n{FOOTER}{footer}", fields.description().trim_end());
    let text =
        if fields.description().trim().is_empty() { text.trim_start().to_owned() } else { text };
    let Fields {
        external_id,
        category,
        sport,
        indoor,
        target,
        moving_time,
        load,
        for_week,
        color,
        ..
    } = fields.clone();
    let tag =
        Tag { external_id, category, sport, indoor, target, moving_time, load, for_week, color };
    Ok(Appointment {
        span,
        title: fields.name().to_owned(),
        text,
        tag: serde_json::to_string(&tag)?,
    })
}

/// `None` if the tag is not one of ours.
pub(super) fn fields(appointment: Appointment, profile: &Profile) -> Option<(Fields, Steps)> {
    let Tag { external_id, category, sport, indoor, target, moving_time, load, for_week, color } =
        serde_json::from_str(&appointment.tag).ok()?;
    let mut lines: Vec<&str> = appointment.text.lines().collect();
    if let Some(footer) = lines.iter().rposition(|line| line.starts_with(FOOTER)) {
        lines.remove(footer);
    }
    let description = lines.join("\n").trim_end().to_owned();
    let (start, end) = appointment.span.ends();
    let local = |time: NaiveDateTime| LocalTime::at(time.date(), time.time());
    let fields = Fields {
        start: local(start),
        // A workout that runs past midnight is still of one day.
        end: (end - start > TimeDelta::days(1)).then(|| local(end)),
        category,
        sport,
        name: Some(appointment.title).filter(|title| !title.is_empty()),
        description: Some(description).filter(|text| !text.is_empty()),
        indoor,
        target,
        moving_time,
        load,
        for_week,
        color,
        external_id,
        details: BTreeMap::new(),
    };
    Some(estimated(fields, profile))
}

/// The entry's description, read with the thresholds of its sport.
pub(crate) fn lint(fields: &Fields, profile: &Profile) -> (Checked, Context) {
    let sport = fields.sport.as_deref().unwrap_or_default();
    let context = Context::of(profile, sport, fields.indoor == Some(true));
    (feedzone_workout::check(fields.description(), &context), context)
}

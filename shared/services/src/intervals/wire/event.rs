use feedzone_model::{self as model, Category, LocalTime, Step, Target};
use serde::Deserialize;

use super::entry::PushError;
use super::{list, optional_list, text_id};

row!(StepRow reads Step through "StepFields");

#[derive(Deserialize)]
pub(crate) struct Event {
    id: Option<i64>,
    start_date_local: LocalTime,
    end_date_local: Option<String>,
    category: Option<Category>,
    #[serde(rename = "type")]
    sport: Option<String>,
    name: Option<String>,
    description: Option<String>,
    indoor: Option<bool>,
    moving_time: Option<f64>,
    distance: Option<f64>,
    icu_training_load: Option<f64>,
    icu_intensity: Option<f64>,
    #[serde(default, deserialize_with = "text_id")]
    paired_activity_id: Option<String>,
    workout_doc: Option<WorkoutDoc>,
    updated: Option<String>,
    #[serde(default, deserialize_with = "list::<_, Attachment, _>")]
    attachments: Vec<Attachment>,
    #[serde(default, deserialize_with = "list::<_, PushError, _>")]
    push_errors: Vec<String>,
    external_id: Option<serde_json::Value>,
    hide_from_athlete: Option<bool>,
}

impl Event {
    /// `None` for an entry that a coach has hidden from the athlete.
    pub(crate) fn if_visible(self) -> Option<model::Event> {
        (self.hide_from_athlete != Some(true)).then(|| self.into())
    }
}

#[derive(Deserialize)]
struct WorkoutDoc {
    #[serde(default, deserialize_with = "optional_list::<_, StepRow, _>")]
    steps: Option<Vec<Step>>,
    duration: Option<f64>,
}

#[derive(Deserialize)]
#[serde(remote = "Step")]
struct StepFields {
    #[serde(default, deserialize_with = "optional_list::<_, StepRow, _>")]
    steps: Option<Vec<Step>>,
    reps: Option<f64>,
    duration: Option<f64>,
    distance: Option<f64>,
    ramp: Option<bool>,
    warmup: Option<bool>,
    cooldown: Option<bool>,
    power: Option<Target>,
    hr: Option<Target>,
    pace: Option<Target>,
    #[serde(rename = "_power")]
    watts: Option<Target>,
    #[serde(rename = "_hr")]
    bpm: Option<Target>,
    #[serde(rename = "_pace")]
    speed: Option<Target>,
}

#[derive(Deserialize)]
struct Attachment {
    #[serde(default, deserialize_with = "text_id")]
    id: Option<String>,
    filename: Option<String>,
    url: Option<String>,
}

impl From<Event> for model::Event {
    fn from(event: Event) -> Self {
        let (steps, steps_duration) =
            event.workout_doc.map_or((None, None), |doc| (doc.steps, doc.duration));
        Self {
            id: event.id,
            start: event.start_date_local,
            end: event.end_date_local,
            category: event.category,
            sport: event.sport,
            name: event.name,
            description: event.description,
            indoor: event.indoor,
            moving_time: event.moving_time,
            distance: event.distance,
            load: event.icu_training_load,
            intensity: event.icu_intensity,
            paired_activity_id: event.paired_activity_id,
            push_errors: event.push_errors,
            external_id: (event.external_id.as_ref().and_then(|id| id.as_str()))
                .filter(|id| id.starts_with(model::OWN_PREFIX))
                .map(str::to_owned),
            spare: false,
            has_empty_steps: steps.as_ref().is_some_and(Vec::is_empty),
            steps: steps.unwrap_or_default(),
            steps_duration,
            updated: event.updated,
            attachments: event.attachments.into_iter().filter_map(Attachment::complete).collect(),
        }
    }
}

impl Attachment {
    fn complete(self) -> Option<model::Attachment> {
        let url = self.url.filter(|url| !url.is_empty())?;
        Some(model::Attachment { id: self.id?, filename: self.filename?, url: Some(url) })
    }
}

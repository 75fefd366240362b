//! What Intervals.icu does for its own events, done for those of another calendar.

use feedzone_model::{Event, Fields, OWN_PREFIX};

use super::wording::Steps;

pub(crate) fn event((id, fields, steps): (i64, Fields, Steps)) -> Event {
    let distance = steps.as_ref().and_then(|(checked, _)| checked.estimate.distance);
    let steps = steps.map(|(checked, context)| checked.workout.event_steps(&context));
    // An hour at threshold is a load of 100.
    let intensity = (fields.load.zip(fields.moving_time.filter(|seconds| *seconds > 0.0)))
        .map(|(load, seconds)| 100.0 * (load * 36.0 / seconds).sqrt());
    Event {
        id: Some(id),
        intensity: intensity.filter(|_| !fields.is_gym()),
        start: fields.start,
        end: fields.end.map(String::from),
        category: Some(fields.category),
        sport: fields.sport,
        name: fields.name,
        description: fields.description,
        indoor: fields.indoor,
        moving_time: fields.moving_time,
        distance,
        load: fields.load,
        paired_activity_id: None,
        steps_duration: fields.moving_time.filter(|_| steps.is_some()),
        has_empty_steps: false,
        updated: None,
        steps: steps.unwrap_or_default(),
        attachments: Vec::new(),
        push_errors: Vec::new(),
        external_id: fields.external_id.filter(|id| id.starts_with(OWN_PREFIX)),
        spare: false,
    }
}

/// The entry that [`event`] made this one from, without its colour and target.
pub(super) fn fields(event: &Event) -> Option<Fields> {
    let event = event.clone();
    Some(Fields {
        start: event.start,
        end: event.end.and_then(|end| end.try_into().ok()),
        category: event.category?,
        sport: event.sport,
        name: event.name,
        description: event.description,
        indoor: event.indoor,
        target: None,
        moving_time: event.moving_time,
        load: event.load,
        for_week: None,
        color: None,
        external_id: event.external_id,
        details: Default::default(),
    })
}

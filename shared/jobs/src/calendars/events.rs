//! What Intervals.icu does for its own events, done for those of another calendar.

use feedzone_model::{Activity, Athlete, Category, Event, Fields, OWN_PREFIX, Window};

use super::wording::Steps;

pub(crate) fn event((id, fields, steps): (i64, Fields, Steps)) -> Event {
    let distance = steps.as_ref().and_then(|(checked, _)| checked.estimate.distance);
    // The model's steps have the shape of the service's document.
    let steps = steps.and_then(|(checked, context)| {
        serde_json::to_value(checked.workout.document(&context))
            .and_then(serde_json::from_value)
            .ok()
    });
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

/// Pairs workouts and races with the athlete's unpaired activities of the same day and kind of
/// sport, the most alike in time and load first. Of a day's two options only one is paired.
pub(crate) fn pair(events: &mut [Event], athlete: &Athlete) {
    let mut candidates = Vec::new();
    for (at, event) in events.iter().enumerate().filter(|(_, event)| event.is_training()) {
        let day = athlete.activities_in(Window::new(event.date(), event.date())).iter();
        let free =
            day.filter(|done| done.family() == event.family() && athlete.plan_of(done).is_none());
        candidates
            .extend(free.filter_map(|done| Some((unlikeness(event, done), at, done.id.as_ref()?))));
    }
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut taken = std::collections::BTreeSet::new();
    for (_, at, activity) in candidates {
        let is_paired = |at: usize| events[at].paired_activity_id.is_some();
        if !is_paired(at)
            && !other_option(events, at).is_some_and(is_paired)
            && taken.insert(activity)
        {
            events[at].paired_activity_id = Some(activity.clone());
        }
    }
}

/// An alternative stands in for the day's hardest workout, of its own sport if there is one.
fn other_option(events: &[Event], of: usize) -> Option<usize> {
    let day = (0..events.len()).filter(|at| events[*at].date() == events[of].date());
    let alternative = day.clone().find(|at| events[*at].is_alternative())?;
    let rank = |at: &usize| {
        (events[*at].family() == events[alternative].family(), events[*at].load.map(|it| it as u64))
    };
    let workouts =
        day.filter(|at| *at != alternative && events[*at].category == Some(Category::Workout));
    let first = workouts.max_by_key(rank)?;
    if of == alternative { Some(first) } else { (of == first).then_some(alternative) }
}

/// From 0 to 2. What is not known counts as half different.
fn unlikeness(event: &Event, done: &Activity) -> f64 {
    let apart = |planned: Option<f64>, actual: Option<f64>| {
        planned.zip(actual).map_or(0.5, |(a, b)| (a - b).abs() / a.max(b).max(1.0))
    };
    apart(event.moving_time, done.moving_time) + apart(event.load, done.load)
}

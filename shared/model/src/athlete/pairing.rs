//! Which activity fulfils which planned workout, and which of a day's two options counts.

use std::collections::BTreeSet;

use chrono::NaiveDate;

use crate::{Activity, Athlete, Category, DateExt, Event, Window};

/// How many days an activity may lie from the entry that it is paired with.
const NEARBY_DAYS: i64 = 28;

fn nearby(date: NaiveDate) -> Window {
    Window::new(date.plus(-NEARBY_DAYS), date.plus(NEARBY_DAYS))
}

impl Event {
    /// Either record may name the other.
    pub fn is_paired_with(&self, activity: &Activity) -> bool {
        (self.id.is_some() && self.id == activity.paired_event_id)
            || (activity.id.is_some() && self.paired_activity_id == activity.id)
    }

    /// It names an activity, or one of these names it.
    pub fn is_done<'a>(&self, activities: impl IntoIterator<Item = &'a Activity>) -> bool {
        self.paired_activity_id.as_deref().is_some_and(|id| !id.is_empty())
            || activities.into_iter().any(|activity| self.is_paired_with(activity))
    }
}

impl Athlete {
    /// The workout or race that the activity is paired with.
    pub fn plan_of(&self, activity: &Activity) -> Option<&Event> {
        let mut events = self.events_in(nearby(activity.date())).iter();
        events.find(|event| event.is_paired_with(activity) && event.is_training())
    }

    /// Whether the entry is paired with an activity of `today` or earlier.
    pub fn has_done(&self, event: &Event, today: NaiveDate) -> bool {
        let Window { first, last } = nearby(event.date());
        event.is_done(self.activities_in(Window::new(first, last.min(today))))
    }
}

/// Where the first choice and the alternative of a day are among the events. An alternative stands
/// in for the day's hardest workout, of its own sport if there is one.
fn options(events: &[Event], date: NaiveDate) -> Option<(usize, usize)> {
    let day = (0..events.len()).filter(|at| events[*at].date() == date);
    let alternative = day.clone().find(|at| events[*at].is_alternative())?;
    let rank = |at: &usize| {
        let event = &events[*at];
        (event.family() == events[alternative].family(), event.load.map(|load| load as u64))
    };
    let workouts =
        day.filter(|at| *at != alternative && events[*at].category == Some(Category::Workout));
    Some((workouts.max_by_key(rank)?, alternative))
}

/// Of a day's two options the one that was done counts, and until then the first choice. If both
/// were done, both count.
pub(crate) fn mark_spare(day: &mut [Event], activities: &[Activity]) {
    day.iter_mut().for_each(|event| event.spare = false);
    let Some((first, alternative)) = day.first().and_then(|event| options(day, event.date()))
    else {
        return;
    };
    match (day[first].is_done(activities), day[alternative].is_done(activities)) {
        (true, true) => {}
        (false, true) => day[first].spare = true,
        (_, false) => day[alternative].spare = true,
    }
}

/// Pairs workouts and races with the athlete's unpaired activities of the same day and kind of
/// sport, the most alike in time and load first. Of a day's two options only one is paired.
pub fn pair(events: &mut [Event], athlete: &Athlete) {
    let mut candidates = Vec::new();
    for (at, event) in events.iter().enumerate().filter(|(_, event)| event.is_training()) {
        let day = athlete.activities_in(Window::new(event.date(), event.date())).iter();
        let free =
            day.filter(|done| done.family() == event.family() && athlete.plan_of(done).is_none());
        candidates
            .extend(free.filter_map(|done| Some((unlikeness(event, done), at, done.id.as_ref()?))));
    }
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut taken = BTreeSet::new();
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

fn other_option(events: &[Event], of: usize) -> Option<usize> {
    let (first, alternative) = options(events, events[of].date())?;
    if of == alternative { Some(first) } else { (of == first).then_some(alternative) }
}

/// From 0 to 2. What is not known counts as half different.
fn unlikeness(event: &Event, done: &Activity) -> f64 {
    let apart = |planned: Option<f64>, actual: Option<f64>| {
        planned.zip(actual).map_or(0.5, |(a, b)| (a - b).abs() / a.max(b).max(1.0))
    };
    apart(event.moving_time, done.moving_time) + apart(event.load, done.load)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::Profile;

    #[test]
    fn of_two_options_the_one_that_was_done_counts_or_else_the_first() {
        let counted = |done: &[i64]| {
            let event = |(id, name): (i64, &str)| {
                let paired = done.contains(&id).then_some("i1");
                json!({"id": id, "start": "2026-03-02T00:00:00", "category": "WORKOUT",
                    "external_id": name, "paired_activity_id": paired})
            };
            let events = [(1, "feedzone-first"), (2, "feedzone-alternative")].map(event);
            let events = serde_json::from_value(json!(events)).unwrap();
            let athlete = Athlete::new(Profile::default(), Vec::new(), Vec::new(), events);
            let training = athlete.events().iter().filter(|event| event.is_training());
            training.filter_map(|event| event.id).collect::<Vec<_>>()
        };
        assert_eq!([counted(&[]), counted(&[1]), counted(&[2])], [[1], [1], [2]]);
        assert_eq!(counted(&[1, 2]), [1, 2]);
    }
}

//! Which of a day's two options was done, and what the coach learns from that.

use chrono::{Datelike, NaiveDate, Weekday};
use feedzone_analysis::training::agenda::AgendaDay;
use feedzone_model::{DateExt, Event, Window};

use crate::Situation;
use crate::calendar::{Change, Place, Rewrite};
use crate::log::{Entry, Log};
pub use crate::records::choice::{Choice, Offer, Taken};

/// What is kept of a session's length on a day when the athlete takes the shorter one.
pub(crate) const SHORTER: f64 = 0.75;
/// So many choices on a weekday make a habit, if two in three agree.
const HABIT: usize = 3;
/// How long a late upload or a late run may take.
const LOOK_BACK: i64 = 14;

pub fn prefers_shorter(log: &Log, weekday: Weekday) -> bool {
    let days = log.days.iter().filter(|(date, _)| date.weekday() == weekday);
    // A tired athlete takes the shorter one on any day.
    let days =
        days.filter(|(_, day)| day.checkin.as_ref().is_none_or(|checkin| checkin.allows_hard()));
    let choices: Vec<bool> =
        days.filter_map(|(_, day)| day.choice.as_ref()?.was_shorter()).collect();
    choices.len() >= HABIT
        && choices.iter().filter(|shorter| **shorter).count() * 3 >= choices.len() * 2
}

/// Notes which options were done, and removes the coach's own that were not.
pub fn settle(situation: &Situation) -> (Vec<Entry>, Vec<Change>) {
    let today = situation.today();
    let (mut entries, mut unused) = (Vec::new(), Vec::new());
    for date in Window::new(today.plus(-LOOK_BACK), today).dates() {
        let choice = situation.log.day(date).and_then(|day| day.choice.as_ref());
        let taken = choice.and_then(|choice| taken(situation, date, choice));
        if date == today && taken.is_none() {
            continue;
        }
        if let Some(choice) = choice {
            let settled = Choice { taken: taken.or(Some(Taken::Neither)), ..choice.clone() };
            entries.extend((settled != *choice).then_some(Entry::Choice(date, settled)));
        }
        // A workout of the week's plan stays when it is missed, as a record. An option does not.
        let was_option = |event: &&Event| {
            event.spare || event.is_alternative() || Place::FirstOption.holds(event)
        };
        let kept = |event: &&Event| {
            taken == Some(if event.is_alternative() { Taken::Second } else { Taken::First })
        };
        let is_paired = situation
            .inputs
            .athlete
            .events_in(Window::new(date, date))
            .iter()
            .any(|event| situation.inputs.is_done(event));
        let open = situation.own_workouts(Window::new(date, date));
        unused.extend(open.filter(was_option).filter(|event| is_paired || !kept(event)));
    }
    (entries, Rewrite::of(situation.inputs.athlete, unused).finish())
}

/// By the calendar's pairing, or else by which one the activity is nearer to.
fn taken(situation: &Situation, date: NaiveDate, choice: &Choice) -> Option<Taken> {
    let day = AgendaDay::on(situation.inputs, date);
    let done = day.done.get(choice.activities_before..)?;
    if let Some(plan) = done.iter().find_map(|(_, plan)| *plan) {
        return Some(if plan.is_alternative() { Taken::Second } else { Taken::First });
    }
    let offers = choice.offered.into_iter().zip([Taken::First, Taken::Second]);
    let pairs = offers
        .flat_map(|(offer, taken)| done.iter().map(move |(activity, _)| (offer, taken, activity)));
    let distances = pairs.filter(|(offer, _, activity)| offer.family == activity.family()).map(
        |(offer, taken, activity)| {
            let time =
                (activity.moving_time.unwrap_or_default() / 60.0 - f64::from(offer.minutes)).abs();
            (
                time + activity
                    .load
                    .zip(offer.load)
                    .map_or(0.0, |(done, offered)| (done - offered).abs()),
                taken,
            )
        },
    );
    distances.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, taken)| taken)
}

//! What the service has hidden since it was stored stays as it was stored.

use std::collections::{HashMap, HashSet};

use feedzone_model::{Activity, Wellness, Window};

/// An athlete deletes some wrong nights. When at least so many of the newest lose their readings at
/// once, and they are most of those, the service did it.
const MANY_DAYS: usize = 3;
const NEWEST_DAYS: usize = 42;

/// A stub may come with another id, so it is known by its start.
pub(super) fn keep_activities(sent: &mut [Activity], cached: &[Activity]) {
    if !sent.iter().any(Activity::is_stub) {
        return;
    }
    let shown: HashSet<String> =
        sent.iter().filter(|it| !it.is_stub()).filter_map(|it| it.id.clone()).collect();
    let is_gone =
        |old: &&Activity| !old.is_stub() && old.id.as_ref().is_none_or(|id| !shown.contains(id));
    let mut by_start: HashMap<&str, &Activity> =
        cached.iter().filter(is_gone).map(|it| (it.start.as_str(), it)).collect();
    for stub in sent.iter_mut().filter(|it| it.is_stub()) {
        if let Some(old) = by_start.remove(stub.start.as_str()) {
            *stub = Activity { is_hidden_now: Some(true), ..old.clone() };
        }
    }
}

/// `asked` are the days that `sent` answers for.
pub(super) fn keep_wellness(sent: &mut Vec<Wellness>, cached: &[Wellness], asked: Window) {
    let place: HashMap<_, _> = sent.iter().enumerate().map(|(at, day)| (day.date, at)).collect();
    let readings =
        |day: &Wellness| [day.hrv, day.resting_hr, day.sleep_secs].map(|it| it.is_some());
    let has_lost = |old: &&Wellness| {
        let now = place.get(&old.date).map_or([false; 3], |at| readings(&sent[*at]));
        asked.contains(old.date) && readings(old).into_iter().zip(now).any(|(had, has)| had && !has)
    };
    let lost: Vec<&Wellness> = cached.iter().filter(has_lost).collect();
    let is_shown = |old: &&Wellness| {
        asked.contains(old.date) && old.is_hidden_now.is_none() && readings(old).contains(&true)
    };
    let newest: Vec<&Wellness> = cached.iter().rev().filter(is_shown).take(NEWEST_DAYS).collect();
    let newly_lost = newest.iter().copied().filter(has_lost).count();
    let are_many = newly_lost >= MANY_DAYS && newly_lost * 2 > newest.len();
    for old in lost.into_iter().filter(|old| are_many || old.is_hidden_now.is_some()) {
        let at = place.get(&old.date).copied().unwrap_or_else(|| {
            sent.push(Wellness { date: old.date, ..Wellness::default() });
            sent.len() - 1
        });
        let day = &mut sent[at];
        day.fill_from(old);
        (day.weight, day.sleep_quality) =
            (day.weight.or(old.weight), day.sleep_quality.or(old.sleep_quality));
        day.is_hidden_now = Some(true);
    }
}

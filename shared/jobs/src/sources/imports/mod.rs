//! Activities that do not come from Intervals.icu: files, exports, and logged workouts.

mod attempts;
pub(crate) mod inbox;
pub(crate) mod seen;
pub(crate) mod shards;
pub(crate) mod thresholds;

use feedzone_recording::Imported;
use feedzone_store::{Change, Store};
use serde::Serialize;

use crate::{Failure, Job};

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tally {
    pub added: usize,
    /// Were there, and gained a recording, a name or an effort.
    pub completed: usize,
    /// Were there.
    pub known: usize,
}

/// The activity type that an athlete means.
pub(crate) fn sport(text: &str) -> Result<&'static str, Failure> {
    feedzone_recording::sport_named(text).ok_or_else(|| {
        Failure::usage(
            format!("`{text:.40}` is no sport that feedzone knows"),
            "Give one such as ride, run, swim, walk, gym or workout.",
        )
    })
}

pub(crate) fn warn_of_unknown_sports(activities: &[Imported], remedy: &str) {
    let count = activities.iter().filter(|activity| activity.sport.is_none()).count();
    if count > 0 {
        tracing::warn!(
            "Recordings that name no sport: {count}. They count as Workout, with no load from \
             power and no place in a sport's numbers. {remedy}"
        );
    }
}

pub(crate) async fn add(
    job: &Job,
    store: &dyn Store,
    activities: &[Imported],
    message: &str,
) -> Result<Tally, Failure> {
    let change = Change { message: message.to_owned(), ..Change::default() };
    shards::add(store, job.now, activities, change).await
}

//! Intervals, streams, messages and route files: each is fetched once, and again when it changes.

mod activity;
mod routes;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use chrono::{DateTime, NaiveDate, Utc};
use feedzone_analysis::Source;
use feedzone_analysis::details::Details;
use feedzone_analysis::inputs::ftp::FtpLog;
use feedzone_documents::latest::activities::WINDOW_DAYS;
use feedzone_documents::plan_match::PowerRequest;
use feedzone_model::{Activity, Athlete, Interval, Window};
use futures_util::stream::{self, StreamExt};
use serde::{Deserialize, Serialize};

use super::Run;
use super::imported::Laps;
use super::staleness::Staleness;
use activity::HeldActivity;
use routes::HeldRoute;

/// Enough to fill the rate limit, and a bound on the replies in memory at once.
const AT_ONCE: usize = 10;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct HeldDetails {
    activities: BTreeMap<String, HeldActivity>,
    routes: BTreeMap<String, HeldRoute>,
}

/// What is asked for again although nothing says that it has changed.
#[derive(Clone, Copy)]
pub(super) struct Due {
    pub(super) everything_daily: bool,
    pub(super) messages: bool,
}

impl HeldDetails {
    pub(super) fn for_analysis(&self) -> Details {
        Details {
            activities: self
                .activities
                .iter()
                .map(|(id, held)| (id.clone(), held.detail.clone()))
                .collect(),
            routes: self.routes.iter().map(|(id, held)| (id.clone(), held.route.clone())).collect(),
            ..Details::default()
        }
    }

    /// An imported activity has its laps, and nothing to fetch.
    pub(super) fn take_laps(&mut self, athlete: &Athlete, laps: &Laps, today: NaiveDate) {
        for row in athlete.activities_in(Window::ending(today, WINDOW_DAYS)) {
            if let Some((id, laps)) = row.id.as_ref().and_then(|id| laps.get_key_value(id)) {
                let held = HeldActivity::with_laps(row, laps.clone()).still_shown(row, today);
                self.activities.insert(id.clone(), held);
            }
        }
    }

    pub(super) fn has_every_route(&self) -> bool {
        self.routes.values().all(HeldRoute::has_arrived)
    }

    /// The activity's intervals, if those that are held are of its present state.
    pub(super) fn intervals_of(&self, row: &Activity) -> Option<&[Interval]> {
        self.activities.get(row.id.as_ref()?)?.current_intervals(row)
    }

    /// Has everything measured afresh, as a new version may measure better. What is held stays in
    /// use until then.
    pub(super) fn expire(&mut self) {
        self.activities.values_mut().for_each(HeldActivity::expire);
        self.routes.values_mut().for_each(HeldRoute::expire);
    }
}

/// Fetches what is new or changed. Gives the time at which something is worth asking for again.
pub(super) async fn refresh(
    run: &Run<'_>,
    athlete: &Athlete,
    ftp_log: &FtpLog,
    today: NaiveDate,
    held: &mut HeldDetails,
    due: Due,
    stale: &mut Staleness<'_>,
) -> Option<DateTime<Utc>> {
    let Some(service) = &run.intervals else {
        *held = HeldDetails::default();
        return None;
    };
    let now = run.job.now;
    let mut before = std::mem::take(&mut held.activities);
    let rows: Vec<(&str, &Activity)> = athlete
        .activities_in(Window::ending(today, WINDOW_DAYS))
        .iter()
        .filter(|row| !row.is_stub() && !row.is_imported())
        .filter_map(|row| Some((row.id.as_deref()?, row)))
        .collect();
    let mut entries: Vec<HeldActivity> = rows
        .iter()
        .map(|(id, row)| before.remove(*id).unwrap_or_default().still_shown(row, today))
        .collect();

    let each = || {
        rows.iter().zip(&entries).enumerate().map(|(at, ((id, row), entry))| (at, *id, *row, entry))
    };
    let (interval_places, interval_ids): (Vec<usize>, Vec<&str>) = each()
        .filter(|(_, _, row, entry)| entry.needs_intervals(row, today, now, due.everything_daily))
        .map(|(at, id, ..)| (at, id))
        .unzip();
    let streams: Vec<_> = each()
        .filter_map(|(at, id, row, entry)| {
            let power = PowerRequest::of(athlete, row, ftp_log, today);
            let kinds = entry.needs_streams(row, today, power.as_ref())?;
            Some((at, id, kinds, power.filter(|_| kinds.power)))
        })
        .collect();
    let messages_are_due = due.everything_daily || due.messages;
    let chats: Vec<_> = each()
        .filter(|(_, _, row, entry)| entry.needs_messages(row, today, messages_are_due))
        .map(|(at, id, ..)| (at, id))
        .collect();

    let (total, done) = (streams.len(), &AtomicUsize::new(0));
    let measurements: Vec<_> = streams
        .into_iter()
        .map(|(at, id, kinds, power)| async move {
            let measured = activity::measure(service, id, kinds, power).await;
            run.job.show(&format!(
                "Measuring recordings: {} of {total}",
                done.fetch_add(1, Ordering::Relaxed) + 1
            ));
            (at, kinds, measured)
        })
        .collect();
    let messages: Vec<_> =
        chats.into_iter().map(|(at, id)| async move { (at, service.messages(id).await) }).collect();
    let (intervals, measurements, messages, routes_retry_at) = tokio::join!(
        service.intervals(&interval_ids),
        stream::iter(measurements).buffer_unordered(AT_ONCE).collect::<Vec<_>>(),
        stream::iter(messages).buffer_unordered(AT_ONCE).collect::<Vec<_>>(),
        routes::refresh(run, athlete, today, &mut held.routes, due.everything_daily),
    );

    let what = |part: &str, at: usize| format!("the {part} of activity {:.40}", rows[at].0);
    for (at, answer) in interval_places.into_iter().zip(intervals) {
        stale.note(
            Source::Intervals,
            &what("intervals", at),
            entries[at].take_intervals(rows[at].1, answer, now),
        );
    }
    for (at, kinds, answer) in measurements {
        stale.note(
            Source::Streams,
            &what("recording", at),
            entries[at].take_measurements(rows[at].1, kinds, answer),
        );
    }
    for (at, answer) in messages {
        stale.note(
            Source::Messages,
            &what("messages", at),
            entries[at].take_messages(rows[at].1, answer),
        );
    }
    let retry_at = entries.iter().filter_map(HeldActivity::retry_at).chain(routes_retry_at).min();
    held.activities = rows.iter().map(|(id, _)| (*id).to_owned()).zip(entries).collect();
    retry_at
}

/// Runs heavy arithmetic off the runtime's thread, so that other requests leave on time meanwhile.
async fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    tokio::task::spawn_blocking(work).await.ok()
}

//! Intervals, streams, messages and route files: each is fetched once, and again when it changes.

mod routes;

use std::sync::atomic::{AtomicUsize, Ordering};

use chrono::{DateTime, NaiveDate, Utc};
use feedzone_analysis::Source;
use feedzone_analysis::details::terrain::ActivityTerrain;
use feedzone_analysis::inputs::ftp::FtpLog;
use feedzone_documents::latest::activities::WINDOW_DAYS;
use feedzone_documents::plan_match::PowerRequest;
use feedzone_model::{Activity, Athlete, Streams, Window};
use feedzone_services::intervals::{Intervals, IntervalsError, StreamKinds};
use futures_util::stream::{self, StreamExt};

use super::Run;
use super::staleness::Staleness;
use crate::athlete::details::CachedDetails;
use crate::athlete::details::activity::{CachedActivity, Measurements, mass};

/// Enough to fill the rate limit, and a bound on the replies in memory at once.
const AT_ONCE: usize = 10;

/// What is asked for again although nothing says that it has changed.
#[derive(Clone, Copy)]
pub(super) struct Due {
    pub(super) everything_daily: bool,
    pub(super) messages: bool,
}

/// Fetches what is new or changed. Gives the time at which something is worth asking for again.
pub(super) async fn refresh(
    run: &Run<'_>,
    athlete: &Athlete,
    ftp_log: &FtpLog,
    today: NaiveDate,
    cached: &mut CachedDetails,
    due: Due,
    stale: &mut Staleness<'_>,
) -> Option<DateTime<Utc>> {
    let Some(service) = &run.intervals else {
        *cached = CachedDetails::default();
        return None;
    };
    let now = run.job.now;
    let mut before = std::mem::take(&mut cached.activities);
    let rows: Vec<(&str, &Activity)> = athlete
        .activities_in(Window::ending(today, WINDOW_DAYS))
        .iter()
        .filter(|row| !row.is_stub() && !row.is_imported())
        .filter_map(|row| Some((row.id.as_deref()?, row)))
        .collect();
    let mut entries: Vec<CachedActivity> = rows
        .iter()
        .map(|(id, row)| before.remove(*id).unwrap_or_default().still_shown(row, today))
        .collect();

    // The service refuses every question about a row that it hides, so what is cached stays.
    let each = || {
        let all = rows.iter().zip(&entries).enumerate();
        all.map(|(at, ((id, row), entry))| (at, *id, *row, entry))
            .filter(|(_, _, row, _)| row.is_hidden_now.is_none())
    };
    let (interval_places, interval_ids): (Vec<usize>, Vec<&str>) = each()
        .filter(|(_, _, row, entry)| entry.needs_intervals(row, today, now, due.everything_daily))
        .map(|(at, id, ..)| (at, id))
        .unzip();
    let streams: Vec<_> = each()
        .filter_map(|(at, id, row, entry)| {
            let power = PowerRequest::of(athlete, row, ftp_log, today);
            let kinds = entry.needs_streams(row, today, power.as_ref())?;
            Some((at, (id, row), kinds, power.filter(|_| kinds.power), mass(athlete, row)))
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
        .map(|(at, activity, kinds, power, mass)| async move {
            let measured = measure(service, activity, kinds, power, mass).await;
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
        routes::refresh(run, athlete, today, &mut cached.routes, due.everything_daily),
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
    let asked = rows.iter().zip(&entries).filter(|((_, row), _)| row.is_hidden_now.is_none());
    let retry_at = asked.filter_map(|(_, entry)| entry.retry_at()).chain(routes_retry_at).min();
    cached.activities = rows.iter().map(|(id, _)| (*id).to_owned()).zip(entries).collect();
    retry_at
}

/// Runs heavy arithmetic off the runtime's thread, so that other requests leave on time meanwhile.
async fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    tokio::task::spawn_blocking(work).await.ok()
}

/// Fetches the recording and keeps only what is measured from it. `mass` is of rider and bike.
async fn measure(
    service: &Intervals,
    (id, row): (&str, &Activity),
    kinds: StreamKinds,
    power: Option<PowerRequest>,
    mass: Option<f64>,
) -> Result<Measurements, IntervalsError> {
    let streams = match (service.streams(id, &kinds.types(row)).await, kinds.track) {
        (Ok(streams), _) => streams,
        (Err(IntervalsError::Status { status: status @ (404 | 410), .. }), track) => {
            return Ok(Measurements {
                terrain: track.then_some(ActivityTerrain::Gone { status }),
                pacing: None,
                dfa: None,
                power: power.map(|request| request.measure(&Streams::default())),
            });
        }
        (Err(error), _) => return Err(error),
    };
    in_background(move || Measurements::of(&streams, kinds, power, mass))
        .await
        .ok_or_else(|| IntervalsError::Shape("the recording could not be measured".into()))
}

//! Fetches the recordings that Garmin has and Intervals.icu does not show, and imports them.

use std::collections::BTreeSet;

use chrono::{DateTime, NaiveDate, NaiveDateTime, TimeDelta, Utc};
use feedzone_analysis::Source;
use feedzone_model::{Athlete, Window};
use feedzone_recording::Importer;
use feedzone_services::wearables::Garmin;
use serde::{Deserialize, Serialize};

use super::Run;
use super::staleness::Staleness;
use crate::Failure;
use crate::athlete::connected::ConnectedData;
use crate::athlete::readings;
use crate::settings::Service;
use crate::sources::imports::{self, shards};
use crate::sources::wearables;
use crate::state::contents::StoreContents;
use crate::state::file::{self, StateFile};
use crate::state::paths;

/// Garmin takes about 100 requests a minute, and the day's first run makes up to 40 others.
const MOST_A_RUN: usize = 45;
/// Several syncs in a row, as after a write, fetch older recordings only once.
const PAUSE: TimeDelta = TimeDelta::minutes(2);
/// The recordings of so many days never wait.
const RECENT_DAYS: i64 = 2;
/// A run gives up after so many failures in a row.
const MOST_FAILURES: usize = 3;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Fetched {
    /// The ids that need no further request. An import that the athlete removes thus stays removed.
    ids: BTreeSet<u64>,
    at: Option<DateTime<Utc>>,
}

impl StateFile for Fetched {
    const PATH: &str = paths::GARMIN;
    const MESSAGE: &str = "Note Garmin's recordings";
}

/// Newest first. `athlete` is as Intervals.icu shows them. Tells whether some are left for a later
/// run, and leaves `stored` listing the imports as they are now.
pub(super) async fn import(
    run: &Run<'_>,
    stored: &mut StoreContents,
    (athlete, linked): (&Athlete, &ConnectedData),
    today: NaiveDate,
    stale: &mut Staleness<'_>,
) -> Result<bool, Failure> {
    let workouts = linked.of(&Garmin).map_or(&[][..], |readings| &readings.workouts);
    let mut wanted: Vec<(NaiveDateTime, u64)> = workouts.iter().rev().copied().collect();
    wanted.retain(|(start, _)| !readings::is_shown(*start, athlete));
    if wanted.is_empty() || stored.public {
        return Ok(false);
    }
    let (job, before) = (run.job, file::read::<Fetched>(run.store).await?);
    wanted.retain(|(_, id)| !before.ids.contains(id));
    let is_rested = before.at.is_none_or(|at| (job.now - at).abs() >= PAUSE);
    let is_due = |start: &NaiveDateTime| {
        is_rested || Window::ending(today, RECENT_DAYS).contains(start.date())
    };
    let due: Vec<_> = wanted.iter().filter(|(start, _)| is_due(start)).take(MOST_A_RUN).collect();
    let Some(session) =
        wearables::garmin_session(job, &stored.accounts).ok().flatten().filter(|_| !due.is_empty())
    else {
        return Ok(!wanted.is_empty());
    };

    let (mut importer, mut done, mut failures) =
        (Importer::new(job.now, None, &|_, _| ()), Vec::new(), 0);
    for (count, (start, id)) in due.iter().enumerate() {
        job.show(&format!("Fetching Garmin's recordings: {} of {}", count + 1, due.len()));
        let answer = session.recording(*id).await.map_err(|error| Service::Garmin.failure(error));
        match stale.note_failure(Source::Garmin, answer) {
            Some(zip) => {
                zip.inspect(|zip| {
                    importer.add_bytes(&format!("Garmin's activity of {start}.zip"), zip)
                });
                done.push(*id);
                failures = 0;
            }
            None if failures + 1 == MOST_FAILURES => break,
            None => failures += 1,
        }
    }
    importer.problems.iter().for_each(|problem| tracing::warn!("{problem}"));
    if !done.is_empty() {
        // In this order, a run that dies between the two only fetches them again.
        imports::add(job, run.store, &importer.activities, "Import from Garmin").await?;
        let note = |all: &mut Fetched| {
            all.ids.extend(&done);
            all.at = Some(job.now);
        };
        file::amend(run.store, note).await?;
        let listed = run.store.read(&[], &[paths::IMPORTS]).await?.listed;
        stored.listed.extend(listed.into_iter().filter(|(path, _)| shards::is_shard(path)));
    }
    Ok(done.len() < wanted.len())
}

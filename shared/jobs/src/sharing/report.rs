//! A report, as the last sync wrote it.

use chrono::TimeDelta;
use feedzone_render::reports::{self, Template};

use crate::state::{State, paths};
use crate::{Failure, Job};

const STALE_AFTER: TimeDelta = TimeDelta::hours(24);

/// It asks nothing of Intervals.icu, and so needs no key.
pub async fn read(job: &Job, report: Template) -> Result<String, Failure> {
    let (store, path) = (job.store()?, reports::path(report));
    let files = store.read(&[paths::STATE, &path], &[]).await?.files;
    let state = files.get(paths::STATE).map(|bytes| State::parse(bytes)).transpose()?;
    let state = state.unwrap_or_default();
    let Some(published_at) = state.published_at else {
        return Err(Failure::run(
            format!("{} has no report, because no sync has written one", store.location()),
            "Run `feedzone sync` first, or name another store with --out. A club's reports are in each athlete's folder; on a computer, add --athlete NAME.",
        ));
    };
    let text = files.get(&path).ok_or_else(|| {
        Failure::run(
            format!("{} has no {path}", store.location()),
            "Run `feedzone sync --generate-history`. A public repository gets reports only while it shares them.",
        )
    })?;
    if job.now - published_at > STALE_AFTER {
        tracing::warn!("This report is more than a day old. `feedzone sync` writes a new one");
    }
    let text = String::from_utf8_lossy(text);
    Ok(match state.past_midnight(job.now) {
        Some(past) => past.shown(&path, &text),
        None => text.into_owned(),
    })
}

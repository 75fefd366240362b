//! Turns what was fetched into files, and commits those that changed.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use feedzone_analysis::details::Details;
use feedzone_analysis::{Documents, Inputs, VERSION, analyse, json};
use feedzone_store::{Change, ContentId, Files, StoreError};

use super::fetch::Fetched;
use super::stored::Stored;
use super::{
    FTP_HISTORY, HISTORY, INTERVALS, Outcome, Published, ROUTES, Run, SAVED_WORKOUTS, cache,
    old_workflow,
};
use crate::Failure;
use crate::settings::SettingsFile;
use crate::state::{FORMAT, State};

/// Each attempt follows a commit by someone else, so few are ever needed.
const ATTEMPTS: usize = 4;

pub(super) async fn publish(
    run: &Run<'_>,
    mut stored: Stored,
    mut fetched: Fetched,
) -> Result<Outcome, Failure> {
    run.job.show("Working out the numbers");
    let mut details = fetched.current.details.for_analysis();
    for _ in 0..ATTEMPTS {
        if stored.public {
            fetched.athlete.redact();
            details.redact();
        }
        let edition = Edition { run, stored: &stored, fetched: &fetched, details: &details };
        if edition.says_nothing_new()? {
            return Ok(stored.nothing_new());
        }
        let (documents, files) = edition.render(run.job.now)?;
        let published =
            Published { documents, files: files.keys().cloned().collect(), today: fetched.today };
        run.job.show("Publishing");
        match run.store.commit(&edition.change(files)?).await {
            Ok(_) => return Ok(Outcome::Published(Box::new(published))),
            Err(StoreError::Conflict) => {}
            Err(error) => return Err(error.into()),
        }
        stored = Stored::read(run.store, run.request.latest_name()).await?;
        if stored.state.published_at > Some(run.job.now) {
            return Ok(Outcome::Overtaken);
        }
        stored.admit(run.store, run.request, &run.job.sources.settings(&stored.settings)?).await?;
    }
    Err(StoreError::Conflict.into())
}

/// The fetched data, against one state of the store.
struct Edition<'a> {
    run: &'a Run<'a>,
    stored: &'a Stored,
    fetched: &'a Fetched,
    details: &'a Details,
}

impl Edition<'_> {
    /// A retry that brings nothing must not become a commit that changes only the time.
    fn says_nothing_new(&self) -> Result<bool, Failure> {
        let state = &self.stored.state;
        let unchanged = state.digest.as_ref() == Some(&self.fetched.digest)
            && state.refreshed_on == self.fetched.refreshed_on
            && self.stored.has(&state.caches);
        match self.stored.fresh_since(self.run.job.now).filter(|_| unchanged) {
            Some(then) => {
                Ok(ids(&self.render(then)?.1) == state.files && self.stored.has(&state.files))
            }
            None => Ok(false),
        }
    }

    fn render(&self, now: DateTime<Utc>) -> Result<(Documents, Files), Failure> {
        let documents = analyse(&Inputs {
            athlete: &self.fetched.athlete,
            details: self.details,
            ftp_log: &self.stored.ftp_log,
            options: &self.run.settings.options,
            stale: &self.fetched.stale,
            now,
            today: self.fetched.today,
        });
        let files = [
            (self.run.request.latest_name(), json::to_bytes(&documents.latest)?),
            (HISTORY, json::to_bytes(&documents.history)?),
            (INTERVALS, json::to_bytes(&documents.intervals)?),
            (ROUTES, json::to_bytes(&documents.routes)?),
            (FTP_HISTORY, json::to_bytes(&documents.ftp_history)?),
            (SAVED_WORKOUTS, json::to_bytes(&self.fetched.saved_workouts)?),
        ];
        Ok((documents, files.into_iter().map(|(name, bytes)| (name.to_owned(), bytes)).collect()))
    }

    /// The state goes last: a run that dies before it leaves one that no longer matches the
    /// files, and so the next run writes them again.
    fn change(&self, files: Files) -> Result<Change, Failure> {
        let Self { stored, fetched, .. } = self;
        let caches = if stored.public {
            Files::new()
        } else {
            cache::files(&fetched.athlete, &fetched.current)?
        };
        let state = State {
            format: FORMAT,
            version: VERSION.to_owned(),
            demo: self.run.request.demo,
            published_at: Some(self.run.job.now),
            refreshed_on: fetched.refreshed_on,
            timezone: Some(fetched.timezone.name().to_owned()),
            digest: Some(fetched.digest.clone()),
            stale: fetched.stale.clone(),
            retry_at: fetched.retry_at,
            workflows: old_workflow::digest(&stored.listed),
            files: ids(&files),
            caches: ids(&caches),
            ..stored.state.clone()
        };
        let differs = |path: &String| {
            stored.listed.get(path) != state.files.get(path).or(state.caches.get(path))
        };
        let mut writes: Vec<_> = caches
            .into_iter()
            .chain(files)
            .filter(|(path, _)| differs(path))
            .map(|(path, bytes)| (path, Some(bytes)))
            .collect();
        let outdated =
            |path: &&String| path.starts_with(cache::FOLDER) && !state.caches.contains_key(*path);
        writes.extend(stored.listed.keys().filter(outdated).map(|path| (path.clone(), None)));
        writes.push((State::PATH.to_owned(), Some(json::to_bytes(&state)?)));

        let relied_on = [State::PATH, FTP_HISTORY, SettingsFile::NAME];
        Ok(Change {
            message: format!(
                "Sync {:.16}",
                fetched.timezone.wall_clock(self.run.job.now).to_string()
            ),
            expect: relied_on
                .map(|path| (path.to_owned(), stored.listed.get(path).cloned()))
                .into(),
            writes,
        })
    }
}

fn ids(files: &Files) -> BTreeMap<String, ContentId> {
    files.iter().map(|(path, bytes)| (path.clone(), ContentId::of(bytes))).collect()
}

//! Commits the files that changed, on condition that the store is still as it was read.

use std::collections::BTreeMap;

use feedzone_analysis::VERSION;
use feedzone_documents::json;
use feedzone_model::Athlete;
use feedzone_render::device_files;
use feedzone_render::readme::BRIEF;
use feedzone_render::summary::Summary;
use feedzone_store::{Change, ContentId, Files, StoreError};

use super::fetch::Fetched;
use super::outputs::{OutputBuilder, Outputs};
use super::{Outcome, Published, Run, starter_files};
use crate::Failure;
use crate::athlete::cache;
use crate::settings::SettingsFile;
use crate::sharing::Mirror;
use crate::state::contents::StoreContents;
use crate::state::paths::{self, FTP_HISTORY};
use crate::state::{ATTEMPTS, FORMAT, SharedSet, State, old_workflow};

/// Leaves `stored.state` as the store has it afterwards.
pub(super) async fn publish(
    run: &Run<'_>,
    stored: &mut StoreContents,
    (mut athlete, fetched): (Athlete, &Fetched),
    mirror: &mut Mirror,
) -> Result<Outcome, Failure> {
    run.job.show("Working out the numbers");
    let owner =
        ContentId::of(&serde_json::to_vec(&(run.store.location(), &athlete.profile.activated))?);
    for _ in 0..ATTEMPTS {
        mirror.ensure(&owner).await;
        let builder = OutputBuilder { run, stored, fetched, mirror };
        if builder.has_nothing_new(&mut athlete)? {
            return Ok(Outcome::nothing_new(&stored.state));
        }
        let outputs = builder.build(&mut athlete, run.job.now, &fetched.record)?;
        // The page that lists the workouts' files stands for them all.
        let is_told =
            |path: &&String| !path.starts_with('.') && device_files::format_of(path).is_none();
        let files = outputs.files.keys().filter(is_told).cloned().collect();
        let (change, state, summary) = builder.change(&athlete, outputs)?;
        run.job.show("Publishing");
        match run.store.commit(&change).await {
            Ok(_) => {
                announce_narrowing(stored, mirror);
                let replacement = mirror.advertised().filter(|_| mirror.has_replaced);
                stored.state = state;
                return Ok(Outcome::Published(Box::new(Published {
                    summary,
                    files,
                    today: fetched.today,
                    new_address: replacement.map(|gist| gist.url_of(BRIEF)),
                })));
            }
            Err(StoreError::Conflict) => {}
            Err(error) => return Err(error.into()),
        }
        *stored = StoreContents::read(run.job, run.store, run.request.latest_name()).await?;
        mirror.give_way_to(run.job, stored).await;
        if stored.state.published_at > Some(run.job.now) {
            return Ok(Outcome::Overtaken);
        }
        stored
            .admit(run.store, run.request.demo, &run.job.sources.settings(&stored.settings)?)
            .await?;
    }
    Err(StoreError::Conflict.into())
}

/// The address is as good as a password, so it stays out of the warning, which Lambda logs.
fn announce_narrowing(before: &StoreContents, mirror: &Mirror) {
    if mirror.has_replaced {
        tracing::warn!(
            "Less is shared than before, so the old gist was deleted with its revisions. Give your \
             chat the new address, from README.md or `feedzone share`"
        );
    }
    let has_narrowed =
        !before.state.shared.is_empty() && !before.extent().includes(before.state.shared_extent);
    if before.public && has_narrowed {
        tracing::warn!(
            "Less is shared than before, but this public repository's history still has the earlier \
             files. To withdraw them, make it private, or delete it and start a new one"
        );
    }
}

impl OutputBuilder<'_> {
    /// A retry that brings nothing must not become a commit that changes only the time.
    fn has_nothing_new(&self, athlete: &mut Athlete) -> Result<bool, Failure> {
        let state = &self.stored.state;
        let unchanged = state.digest.as_ref() == Some(&self.fetched.digest)
            && state.refreshed_on == self.fetched.refreshed_on
            && self.mirror.is_as_in(state)
            && state.owner == self.fetched.owner
            && state.run.failing == self.fetched.record.failing
            && ids(&self.memory()) == state.memory
            && self.stored.has(&state.memory)
            && self.stored.has(&state.caches)
            && self.stored.has(&state.files);
        let Some(then) = self.stored.fresh_since(self.run.job.now).filter(|_| unchanged) else {
            return Ok(false);
        };
        let outputs = self.build(athlete, then, &state.run)?;
        Ok(file_ids(&outputs.files, &outputs.shared) == state.files
            && outputs.episodes == state.episodes)
    }

    /// A public store keeps none.
    fn memory(&self) -> Files {
        if self.stored.public { Files::new() } else { self.fetched.memory.files.clone() }
    }

    /// The state goes last: a run that dies before it leaves one that no longer matches the
    /// files, and so the next run writes them again.
    fn change(
        &self,
        athlete: &Athlete,
        outputs: Outputs,
    ) -> Result<(Change, State, Summary), Failure> {
        let Self { run, stored, fetched, mirror } = self;
        let Outputs {
            summary,
            files,
            shared,
            readme_block,
            episodes,
            predictions,
            dashboard,
            coach_issue,
            weather_offer,
        } = outputs;
        let (mut caches, mut cache_ids) = (Files::new(), BTreeMap::new());
        if !stored.public {
            cache_ids.clone_from(&fetched.untouched_months);
            cache_ids.retain(|path, id| stored.listed.get(path) == Some(id));
            let recorded = fetched.recorded.as_ref().unwrap_or(athlete);
            caches =
                cache::files(recorded, &fetched.current, |path| !cache_ids.contains_key(path))?;
            cache_ids.extend(ids(&caches));
        }
        let memory = self.memory();
        let state = State {
            format: FORMAT,
            version: VERSION.to_owned(),
            demo: run.request.demo,
            without_intervals: run.intervals.is_none(),
            owner: fetched.owner.clone(),
            published_at: Some(run.job.now),
            news_at: self.news_at(),
            refreshed_on: fetched.refreshed_on,
            timezone: Some(fetched.timezone.name().to_owned()),
            digest: Some(fetched.digest.clone()),
            stale: fetched.stale.clone(),
            run: fetched.record.clone(),
            retry_at: fetched.retry_at,
            workflows: old_workflow::digest(&stored.listed),
            files: file_ids(&files, &shared),
            caches: cache_ids,
            memory: ids(&memory),
            shared,
            dashboard,
            shared_extent: Some(stored.extent()),
            gist: mirror.gist.clone(),
            gist_extent: mirror.extent.filter(|_| mirror.gist.is_some()),
            gist_replaced_at: (mirror.has_replaced || mirror.was_lost)
                .then_some(run.job.now)
                .or(stored.state.gist_replaced_at),
            gist_abandoned: mirror.is_abandoned(),
            episodes,
            predictions,
            coach_issue,
            weather_offer,
            needs_slash: Some(stored.needs_slash),
            has_starter_files: stored.state.has_starter_files || !stored.public,
            ..stored.state.clone()
        };
        let wanted = |path: &String| {
            state.files.get(path).or(state.caches.get(path)).or(state.memory.get(path))
        };
        let changed = memory
            .into_iter()
            .chain(caches)
            .chain(files)
            .filter(|(path, _)| stored.listed.get(path) != wanted(path));
        let mut writes: Vec<_> = changed.map(|(path, bytes)| (path, Some(bytes))).collect();
        let ids = writes.iter().filter_map(|(path, _)| Some((path.clone(), wanted(path)?.clone())));
        let ids = ids.collect();
        let is_outdated = |path: &&String| {
            // In a public repository, whatever an earlier run published must follow `share`.
            let is_ours = [paths::CACHE, paths::SHARED]
                .iter()
                .any(|folder| path.starts_with(folder))
                || *path == paths::EARLIER_WORKOUTS
                || feedzone_render::charts::is_chart(path)
                || (path.starts_with(paths::PLAN_FILES) && stored.state.files.contains_key(*path))
                || (stored.public && path.starts_with(paths::MEMORY))
                || (stored.public
                    && *path != FTP_HISTORY
                    && stored.state.files.contains_key(*path));
            is_ours && wanted(path).is_none()
        };
        writes.extend(stored.listed.keys().filter(is_outdated).map(|path| (path.clone(), None)));

        // The athlete may edit these at any moment, and must never lose an edit.
        let starters = starter_files::files(stored, &readme_block, run.repository_url.is_some());
        let relied_on = [paths::STATE, FTP_HISTORY, SettingsFile::NAME]
            .into_iter()
            .chain(starters.keys().map(String::as_str));
        let expect =
            relied_on.map(|path| (path.to_owned(), stored.listed.get(path).cloned())).collect();
        writes.extend(starters.into_iter().map(|(path, bytes)| (path, Some(bytes))));
        writes.push((paths::STATE.to_owned(), Some(json::to_bytes(&state)?)));

        let message = format!("Sync {:.16}", fetched.timezone.wall_clock(run.job.now).to_string());
        Ok((Change { message, expect, writes, ids }, state, summary))
    }
}

fn ids(files: &Files) -> BTreeMap<String, ContentId> {
    files.iter().map(|(path, bytes)| (path.clone(), ContentId::of(bytes))).collect()
}

/// A shared file that is kept in one piece has its id already.
fn file_ids(files: &Files, shared: &SharedSet) -> BTreeMap<String, ContentId> {
    let id = |(path, bytes): (&String, &Vec<u8>)| {
        let known = shared.values().find(|file| file.path == *path && file.opening.is_none());
        (path.clone(), known.map_or_else(|| ContentId::of(bytes), |file| file.id.clone()))
    };
    files.iter().map(id).collect()
}

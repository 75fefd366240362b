//! Works out what is due, and fetches that.

use std::collections::BTreeMap;

use chrono::{DateTime, NaiveDate, Utc};
use feedzone_analysis::inputs::run::RunRecord;
use feedzone_analysis::{Source, StaleSource, VERSION};
use feedzone_documents::saved_workouts::SavedWorkouts;
use feedzone_model::{Athlete, Timezone};
use feedzone_render::reports::Overrides;
use feedzone_store::ContentId;

use super::connected::ConnectedFetch;
use super::lists::Lists;
use super::memory::Memory;
use super::staleness::Staleness;
use super::{Run, details, extras, garmin, record, templates, weather};
use crate::Failure;
use crate::athlete::cache::{self, Cache, Current};
use crate::athlete::connected::ConnectedData;
use crate::athlete::local::{self, LocalRecords};
use crate::athlete::memory::StoredMemory;
use crate::athlete::reach::Reach;
use crate::sources::calendars;
use crate::state::contents::StoreContents;
use crate::state::owner::Owner;

/// What the documents are made from beside the athlete, with what the state must remember of it.
pub(super) struct Fetched {
    /// The athlete without what imports and connected services add, if they add anything.
    pub(super) recorded: Option<Athlete>,
    /// The cache files whose records are as they were read.
    pub(super) untouched_months: BTreeMap<String, ContentId>,
    pub(super) current: Current,
    pub(super) memory: Memory,
    pub(super) saved_workouts: SavedWorkouts,
    pub(super) stale: Vec<StaleSource>,
    pub(super) record: RunRecord,
    pub(super) last_change: Option<String>,
    pub(super) templates: Overrides,
    pub(super) timezone: Timezone,
    pub(super) today: NaiveDate,
    pub(super) refreshed_on: Option<NaiveDate>,
    pub(super) retry_at: Option<DateTime<Utc>>,
    pub(super) digest: ContentId,
    pub(super) owner: Option<Owner>,
}

/// What a quiet run has seen. A run that is due for a full refresh does not look first.
#[derive(Default)]
pub(super) struct Glance {
    recent: Option<Lists>,
    news: Option<ConnectedFetch>,
    /// Of the recent lists, if they all arrived.
    records: Option<ContentId>,
    /// Nothing has changed, and nothing is due.
    pub(super) is_quiet: bool,
}

pub(super) async fn glance(run: &Run<'_>, stored: &StoreContents) -> Result<Glance, Failure> {
    let (now, state) = (run.job.now, &stored.state);
    let today_in = |zone: Option<&str>| run.timezone(zone).unwrap_or(Timezone::UTC).date(now);
    let is_refreshed = !run.request.full_refresh
        && state.refreshed_on == Some(today_in(state.timezone.as_deref()))
        && state.version == VERSION
        // Caches from before this was recorded can hold hidden workouts and deleted messages.
        && state.shared_extent.is_some()
        && stored.has(&state.caches);
    if !is_refreshed {
        return Ok(Glance::default());
    }
    run.job.show("Looking for news");
    let days = run.settings.options.display_days;
    let reach = Reach::in_any_timezone(now.date_naive(), |day| Reach::recent(day, days));
    let lists = Lists::fetch(run, stored, reach).await?;
    let today = today_in(
        lists.profile.as_ref().map_or(&state.timezone, |profile| &profile.timezone).as_deref(),
    );
    let news = match &lists.profile {
        Ok(profile) => Some(ConnectedFetch::fetch(run, stored, profile, false).await),
        Err(_) => None,
    };
    let records = lists.records_id(Reach::recent(today, days))?;
    let mut is_quiet = false;
    if owner_after(run, stored, &lists)? == state.owner
        && !is_anything_due(run, stored)
        && let Some(records) = &records
        && let Some(linked) = news.as_ref().and_then(ConnectedFetch::complete)
    {
        is_quiet = state.digest == Some(digest(run, stored, (records, &linked), today)?);
    }
    Ok(Glance {
        recent: Some(lists).filter(|_| state.refreshed_on == Some(today)),
        news,
        records,
        is_quiet,
    })
}

/// Goes on from a glance that was not enough.
pub(super) async fn news(
    run: &Run<'_>,
    stored: &mut StoreContents,
    Glance { recent, news, records, .. }: Glance,
) -> Result<(Athlete, Fetched), Failure> {
    local::read_ahead(run.job, run.store).await?;
    let (mut cached, memory) = tokio::try_join!(
        cache::read(run.store, stored),
        StoredMemory::read(run.store, stored, run.job.now)
    )?;
    // When Intervals.icu joins or leaves, only what the other services gave still holds.
    if stored.state.without_intervals != run.intervals.is_none() {
        let linked = std::mem::take(&mut cached).current.linked;
        cached.current.linked = linked;
    }
    let recent = recent.filter(|lists| {
        !lists.is_switch(stored) && cached.continues_with(lists.profile.as_ref().ok())
    });
    let news = news.filter(|_| recent.is_some());
    let records = records.filter(|_| recent.is_some());
    update(run, stored, cached, memory, Glance { recent, news, records, is_quiet: false }).await
}

fn owner_after(
    run: &Run<'_>,
    stored: &StoreContents,
    lists: &Lists,
) -> Result<Option<Owner>, Failure> {
    let seen = lists.athlete_id.as_ref().map(|id| Owner::of(run.job, id, stored.public));
    Ok(seen.transpose()?.or_else(|| stored.state.owner.clone()))
}

fn is_anything_due(run: &Run<'_>, stored: &StoreContents) -> bool {
    let (now, state) = (run.job.now, &stored.state);
    run.request.refresh_saved_workouts
        || stored.fresh_since(now).is_none()
        || !stored.has(&state.files)
        || !stored.has(&state.memory)
        || !state.stale.is_empty()
        || state.episodes.may_end(now)
        || state.retry_at.is_some_and(|time| time <= now)
}

/// Brings what is cached up to date: from the `recent` lists, or without them by a full refresh.
async fn update(
    run: &Run<'_>,
    stored: &mut StoreContents,
    cached: Cache,
    memory: StoredMemory,
    Glance { recent, news, records, .. }: Glance,
) -> Result<(Athlete, Fetched), Failure> {
    let (now, full) = (run.job.now, recent.is_none());
    let Cache { mut athlete, mut current, saved_workouts, is_outdated } = cached;
    let stale_before = stored.state.stale.clone();
    let mut stale = Staleness::new(&stale_before, now);

    let lists = async {
        match recent {
            Some(lists) => Ok(lists),
            None => {
                run.job.show("Fetching three years of training");
                Lists::fetch(run, stored, Reach::in_any_timezone(now.date_naive(), Reach::full))
                    .await
            }
        }
    };
    let library_is_due =
        full || run.request.refresh_saved_workouts || stale.since(Source::SavedWorkouts).is_some();
    let saved_workouts = extras::saved_workouts(run, saved_workouts, library_is_due);
    let (lists, (saved_workouts, library_read)) =
        tokio::try_join!(lists, async { Ok(saved_workouts.await) })?;
    stale.note(Source::SavedWorkouts, "the saved workouts", library_read);

    if lists.is_switch(stored) {
        (athlete, current) = (None, Current { linked: current.linked, ..Current::default() });
    }
    let owner = owner_after(run, stored, &lists)?;
    let last_profile = athlete.as_ref().map(|cached| cached.profile.clone());
    let profile = lists.profile.as_ref().ok().or(athlete.as_ref().map(|cached| &cached.profile));
    let timezone = run.timezone(profile.and_then(|profile| profile.timezone.as_deref()));
    let today = timezone.as_ref().unwrap_or(&Timezone::UTC).date(now);
    // A quiet run compares what it is sent, which lacks what is kept of hidden records.
    let reach = Reach::recent(today, run.settings.options.display_days);
    let as_sent = if records.is_some() { records } else { lists.records_id(reach)? };
    let (athlete, touched) = lists.merge(athlete, today, run, &mut stale)?;
    let untouched_months = touched
        .filter(|_| !is_outdated)
        .map(|months| cache::months_but(stored, months))
        .unwrap_or_default();
    let timezone = timezone.unwrap_or_else(|| {
        match run.intervals {
            Some(_) => tracing::warn!("Your Intervals.icu profile names no known time zone, so days follow UTC. Set one there, or `timezone` in feedzone.toml"),
            None => tracing::warn!("No time zone is set, so days follow UTC. Put yours in feedzone.toml, as in timezone = \"Europe/Paris\""),
        }
        Timezone::UTC
    });
    let complete = ![Source::Activities, Source::Wellness, Source::Events]
        .into_iter()
        .any(|list| stale.has(list));
    let left_behind =
        current.linked.refresh((run, stored), (&athlete.profile, news), &mut stale).await;
    let has_backlog =
        garmin::import(run, stored, (&athlete, &current.linked), today, &mut stale).await?;
    let stored = &*stored;
    let records = as_sent.filter(|_| complete).map_or_else(|| reach.id_of(&athlete), Ok)?;
    let digest = digest(run, stored, (&records, &current.linked), today)?;
    let mut local =
        LocalRecords::read((run.job, run.store), stored, run.intervals.is_none(), today).await?;
    if !stored.public {
        let calendar = athlete.events().iter().chain(current.linked.plan.iter().flatten());
        local.hand_over_plan(run.store, &athlete.profile, &left_behind, calendar.collect()).await?;
    }
    local.start_threshold_log(last_profile.as_ref());
    let recorded = (!current.linked.is_unused() || !local.is_unused()).then(|| athlete.clone());
    let (athlete, laps) = local.merge_into(athlete, &timezone);
    let mut athlete = current.linked.merge_into(athlete);

    let due = details::Due { everything_daily: full, messages: stored.fresh_since(now).is_none() };
    let curves_are_due = full || stale.since(Source::Curves).is_some();
    let (curves_read, retry_at, older) = tokio::join!(
        extras::refresh_curves(run, &athlete, today, &mut current.curves, curves_are_due),
        details::refresh(
            run,
            &athlete,
            &stored.ftp_log,
            today,
            &mut current.details,
            due,
            &mut stale
        ),
        memory.fetch_older(run, (&athlete, &laps), today),
    );
    current.details.take_imports(&athlete, (&local, &laps), today);
    let mut memory = memory.updated(&athlete, today, &current.details, older?, &mut stale)?;
    memory.files.extend(local.threshold_file()?);
    // A public store keeps no memory, so another run would get no further.
    let retry_at =
        if has_backlog || (memory.is_behind && !stored.public) { Some(now) } else { retry_at };
    stale.note(Source::Curves, "the power and heart-rate curves", curves_read?);
    local.finish(&mut athlete, current.curves.curves.clone());
    weather::refresh(run, &athlete, &timezone, &mut current, full || due.messages).await;

    let stale = stale.into_list();
    let results = record::FetchResults {
        daily: full.then_some(complete),
        library_asked: library_is_due,
        routes_arrived: current.details.has_every_route(),
        backfill_deferred: memory.is_behind,
    };
    let fetched = Fetched {
        last_change: None,
        templates: templates::read(run.store, stored).await?,
        digest,
        owner,
        refreshed_on: if full { complete.then_some(today) } else { stored.state.refreshed_on },
        record: record::of(run, &stored.state, &stale, results),
        stale,
        recorded,
        untouched_months,
        current,
        memory,
        saved_workouts,
        timezone,
        today,
        retry_at,
    };
    Ok((athlete, fetched))
}

/// Changes with anything that a quiet run can see and that could change a document.
fn digest(
    run: &Run<'_>,
    stored: &StoreContents,
    (records, linked): (&ContentId, &ConnectedData),
    today: NaiveDate,
) -> Result<ContentId, Failure> {
    let options = &run.settings.options;
    let records = (records, linked.recent(today));
    let timezone = run.settings.timezone.as_ref().map(Timezone::name);
    let settings = (
        options,
        timezone,
        run.request.latest_name(),
        stored.public,
        stored.extent(),
        run.settings.forecast_from.is_some(),
        run.settings.home,
    );
    let settings = (settings, templates::ids(stored), &run.settings.coach, &stored.coach_log);
    let calendar = calendars::chosen(run.job, &stored.settings, &stored.accounts).is_some();
    let records = (records, local::ids(stored), calendar, &run.settings.earlier_thresholds);
    Ok(ContentId::of(&serde_json::to_vec(&(VERSION, today, settings, records))?))
}

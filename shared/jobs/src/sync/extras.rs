//! Curves and the workout library: fetched daily, and never a reason to fail.

use chrono::NaiveDate;
use feedzone_analysis::training::capability;
use feedzone_documents::saved_workouts::{LibrarySource, SavedWorkouts};
use feedzone_model::{Athlete, BestEffort, Family, Library, Window};
use feedzone_services::intervals::{CurveRequest, IntervalsError};
use feedzone_store::ContentId;

use super::Run;
use crate::Failure;
use crate::athlete::cache::CachedCurves;

type Read = Result<(), IntervalsError>;

/// Fetches the curves if they are `due` or an activity in their windows has changed.
pub(super) async fn refresh_curves(
    run: &Run<'_>,
    athlete: &Athlete,
    today: NaiveDate,
    cached: &mut CachedCurves,
    due: bool,
) -> Result<Read, Failure> {
    let Some(service) = &run.intervals else { return Ok(Ok(())) };
    let windows = capability::curve_windows(today);
    let activities = athlete.activities_in(Window::new(windows.previous.first, today));
    let activities: Vec<_> = activities
        .iter()
        .map(|each| (&each.id, &each.revision, &each.sport, each.date()))
        .collect();
    let groups: Vec<_> = athlete.profile.sport_settings.iter().map(|group| &group.sports).collect();
    let made_from = Some(ContentId::of(&serde_json::to_vec(&(activities, groups))?));
    if !due && cached.made_from == made_from {
        return Ok(Ok(()));
    }
    cached.made_from = made_from;
    let wanted = CurveRequest {
        current: windows.current,
        previous: windows.previous,
        sustained: windows.sustained,
        sports: capability::sustained_types(athlete, today),
        spans: BestEffort::spans(today),
        is_runner: athlete
            .activities_in(Window::ending(today, 90))
            .iter()
            .any(|it| it.family() == Family::Run && !it.is_imported()),
    };
    Ok(service.refresh_curves(&mut cached.curves, &wanted, &athlete.profile).await)
}

/// The library document: the one cached, unless a refresh is `due` or none is cached.
pub(super) async fn saved_workouts(
    run: &Run<'_>,
    cached: Option<SavedWorkouts>,
    due: bool,
) -> (SavedWorkouts, Read) {
    let cached = match cached {
        Some(cached) if !due => return (cached, Ok(())),
        cached => cached,
    };
    let Some(service) = &run.intervals else {
        let empty = SavedWorkouts::refreshed(&Library::default(), cached.as_ref(), run.job.now);
        return (SavedWorkouts { source: LibrarySource::None, ..empty }, Ok(()));
    };
    match service.library().await {
        Ok(library) => (SavedWorkouts::refreshed(&library, cached.as_ref(), run.job.now), Ok(())),
        Err(error) => {
            let failed = SavedWorkouts::failed(cached.as_ref(), run.job.now);
            // Failing once more is no news, so it gets no new time.
            (cached.filter(|cached| cached.refresh == failed.refresh).unwrap_or(failed), Err(error))
        }
    }
}

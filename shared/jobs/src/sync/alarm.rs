//! Tells the athlete of anomalies, in issues or by message. It runs after every sync, news or
//! not, and never fails one.

use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use feedzone_analysis::Source;
use feedzone_model::DateExt;
use feedzone_render::anomalies::{self, Finding, Kind};
use feedzone_render::readme::BRIEF;
use feedzone_store::{ContentId, GitHubError, Issue, Issues, Store};

use super::Run;
use crate::notify::StandingIssue;
use crate::settings::Service;
use crate::sharing::Mirror;
use crate::sources::accounts;
use crate::state::accounts::Accounts;
use crate::state::contents::StoreContents;
use crate::state::episodes::Concern;
use crate::{ErrorKind, Failure, Job, notify};

/// When the files go stale.
const OUTAGE: TimeDelta = TimeDelta::hours(24);
/// How long the issue about a new address stays open.
const NEW_FOR: TimeDelta = TimeDelta::days(7);
const DAYS_OF_NOTICE: i64 = 14;

/// Listed beside the sync's first requests, unless a full refresh will make that list old.
pub(super) async fn open_issues(run: &Run<'_>, stored: &StoreContents) -> Option<Vec<Issue>> {
    let is_soon = !run.request.full_refresh
        && stored.state.refreshed_on == Some(stored.timezone().date(run.job.now));
    run.job.issues().ok()?.filter(|_| is_soon && !stored.public)?.open().await.ok()
}

/// Unlike the anomalies, the coach's issue need not wait for the gist. Gives it if it is left to
/// [`after_sync`], which can open it, and reports a failure.
pub(super) async fn update_standing_issue(
    run: &Run<'_>,
    stored: &StoreContents,
    open: Option<&[Issue]>,
) -> Option<StandingIssue> {
    let standing =
        StandingIssue::of(&stored.state, stored.needs_slash, run.settings.coach.is_blank())
            .filter(|_| run.repository_url.is_some() && stored.settings.wants_coach_issue())?;
    let open = open.filter(|open| !stored.public && StandingIssue::among(open).is_some());
    match (open, run.job.issues()) {
        (Some(open), Ok(Some(issues))) if standing.reconcile(&issues, open).await.is_ok() => None,
        _ => Some(standing),
    }
}

pub(super) async fn after_sync(
    run: &Run<'_>,
    stored: &StoreContents,
    mirror: &Mirror,
    (standing, open): (Option<StandingIssue>, Option<Vec<Issue>>),
) {
    let mut concerns: Vec<Concern> = stored.state.episodes.concerns().collect();
    let expiring = |kind, name, day: Option<NaiveDate>| {
        let day = day.filter(|day| day.days_since(run.job.now.date_naive()) <= DAYS_OF_NOTICE)?;
        Some(Concern {
            kind,
            episode: day.to_string(),
            finding: anomalies::expiring_token(name, day),
        })
    };
    concerns.extend(expiring(Kind::GithubToken, "GITHUB_TOKEN", run.job.github_token_expires()));
    concerns.extend(match run.job.sources.gist_token() {
        // Another token that is refused too is another episode.
        Ok(Some(token)) if mirror.is_refused() => Some(Concern {
            kind: Kind::GistToken,
            episode: format!("{:.6}", ContentId::of(token.expose().as_bytes()).to_string()),
            finding: anomalies::refused_gist_token(),
        }),
        _ => expiring(
            Kind::GistToken,
            "FEEDZONE_GIST_TOKEN",
            mirror.gists().and_then(|gists| gists.github().token_expires()),
        ),
    });
    concerns.extend(new_address(run, stored, mirror));
    let gist_was_tried = mirror.gists().is_some() && mirror.failure.is_none();
    concerns.extend(accounts::concerns(run.job, &accounts_now(run, stored).await));
    let garmin_failed = stored.state.stale.iter().any(|stale| stale.source == Source::Garmin);
    report(run, stored, (concerns, standing), open, |kind| match kind {
        Kind::GistToken => gist_was_tried || !stored.wants_gist(),
        Kind::NewAddress => !mirror.is_abandoned(),
        Kind::Garmin => !garmin_failed,
        _ => true,
    })
    .await;
}

fn new_address(run: &Run<'_>, stored: &StoreContents, mirror: &Mirror) -> Option<Concern> {
    let replaced_at = stored.state.gist_replaced_at.filter(|at| run.job.now - *at < NEW_FOR)?;
    Some(Concern {
        kind: Kind::NewAddress,
        episode: replaced_at.timestamp().to_string(),
        finding: anomalies::new_address(&mirror.advertised()?.url_of(BRIEF)),
    })
}

/// Read again if this very run has found a sign-in ended.
async fn accounts_now(run: &Run<'_>, stored: &StoreContents) -> Accounts {
    let tokens = &run.job.connections.tokens;
    if Service::ALL.into_iter().any(|service| tokens.was_refused(service))
        && let Ok(accounts) = Accounts::read(run.store).await
    {
        return accounts;
    }
    stored.accounts.clone()
}

/// Nothing was measured, so nothing is closed.
pub(super) async fn after_failure(run: &Run<'_>, stored: &StoreContents, failure: &Failure) {
    let last_sync = stored.state.published_at;
    let found: Option<(Kind, Finding)> = match last_sync {
        _ if failure.kind == ErrorKind::Key => {
            Some((Kind::IntervalsKey, anomalies::refused_key(last_sync)))
        }
        Some(time) if run.job.now - time >= OUTAGE => Some((Kind::Source, anomalies::outage(time))),
        _ => None,
    };
    if let Some((kind, finding)) = found {
        let episode = last_sync.as_ref().map_or(0, DateTime::<Utc>::timestamp).to_string();
        report(run, stored, (vec![Concern { kind, episode, finding }], None), None, |_| false)
            .await;
    }
}

async fn report(
    run: &Run<'_>,
    stored: &StoreContents,
    (mut concerns, standing): (Vec<Concern>, Option<StandingIssue>),
    open: Option<Vec<Issue>>,
    measured: impl Fn(Kind) -> bool,
) {
    if stored.public {
        return;
    }
    let muted = stored.settings.muted();
    concerns.retain(|concern| !muted.contains(&concern.kind));
    if let Err(failure) = deliver(
        (run.job, run.store),
        &concerns,
        |kind| measured(kind) || muted.contains(&kind),
        (standing, open),
    )
    .await
    {
        tracing::warn!("Anomalies were not reported: {failure}. {}", failure.remedy);
    }
}

pub(super) async fn deliver(
    (job, store): (&Job, &dyn Store),
    concerns: &[Concern],
    measured: impl Fn(Kind) -> bool,
    (standing, open): (Option<StandingIssue>, Option<Vec<Issue>>),
) -> Result<(), Failure> {
    let athlete = job.athlete_name();
    let Some(repository) = job.sources.issue_repository()? else {
        let Some(notifier) = job.connections.notifier.as_deref() else { return Ok(()) };
        return notify::notify((notifier, store), athlete, concerns, measured).await;
    };
    let failed = |error: GitHubError| {
        let remedy = "The next run tries again. It needs the repository's issues turned on, and a token with `issues: write`.";
        Failure::run(error.to_string(), remedy)
    };
    let github = job.github()?;
    // A repository that is the store is known to be private already.
    if job.repository()?.is_none()
        && !github.facts(&repository).await.map_err(failed)?.is_some_and(|facts| facts.private)
    {
        return Err(Failure::settings(
            format!("{repository} is public, or was not found"),
            "Name a private repository in GITHUB_REPO.",
        ));
    }
    let issues = Issues::new(&github, repository);
    let open = match open {
        Some(open) => open,
        None => issues.open().await.map_err(failed)?,
    };
    notify::reconcile((&issues, &open), athlete, concerns, measured, standing).await.map_err(failed)
}

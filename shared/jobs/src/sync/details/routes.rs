//! Route files on calendar entries: downloaded once, and kept only as what was measured.

use std::collections::BTreeMap;

use chrono::{DateTime, NaiveDate, Utc};
use feedzone_analysis::details::route::{self, Route};
use feedzone_http::{Client, Endpoint, HttpError};
use feedzone_model::{Athlete, Attachment};
use futures_util::stream::{self, StreamExt};

use super::{Run, in_background};
use crate::athlete::details::{Again, CachedRoute};

/// Files can be large, so only a few are in memory at once.
const AT_ONCE: usize = 3;

/// Gives the time at which a download is worth trying again.
pub(super) async fn refresh(
    run: &Run<'_>,
    athlete: &Athlete,
    today: NaiveDate,
    cached: &mut BTreeMap<String, CachedRoute>,
    daily: bool,
) -> Option<DateTime<Utc>> {
    let listed: BTreeMap<&str, &Attachment> =
        route::attachments(athlete, today).map(|(_, file)| (file.id.as_str(), file)).collect();
    cached.retain(|id, _| listed.contains_key(id.as_str()));
    let is_due = |id: &str| {
        cached.get(id).is_none_or(|cached| {
            let lacks_profile =
                matches!(&cached.route, Route::Measured { pieces, .. } if pieces.is_empty());
            (daily && lacks_profile)
                || cached.again.is_some_and(|again| daily || again == Again::NextRun)
        })
    };
    let client = &run.job.connections.downloads().with_reply_limit(route::SIZE_LIMIT);
    // A calendar that is only cached, not fetched, has no links.
    let downloads: Vec<_> = (listed.values().filter(|file| is_due(&file.id)))
        .filter_map(|file| Some((*file, file.url.as_deref()?)))
        .map(|(file, link)| async move { (file, download(client, link).await) })
        .collect();

    for (file, fetched) in
        stream::iter(downloads).buffer_unordered(AT_ONCE).collect::<Vec<_>>().await
    {
        let (route, again) = match fetched {
            Ok(route) => (route, None),
            Err((fault, again)) => {
                let measured = cached
                    .remove(&file.id)
                    .map(|cached| cached.route)
                    .filter(|route| !matches!(route, Route::Failed(_)));
                let failed = || {
                    Route::Failed(format!(
                        "The download failed ({fault}). It is tried again; if this stays, attach the file anew."
                    ))
                };
                (measured.unwrap_or_else(failed), Some(again))
            }
        };
        if let Route::Failed(reason) = &route {
            let mut attached = route::attachments(athlete, today);
            let is_private = attached.any(|(event, it)| it.id == file.id && event.is_health());
            let name = if is_private { "of an illness or injury" } else { &file.filename };
            tracing::warn!("Route file {name:.80}: {reason}");
        }
        cached.insert(file.id.clone(), CachedRoute { route, again });
    }
    cached.values().any(|cached| cached.again == Some(Again::NextRun)).then_some(run.job.now)
}

async fn download(client: &Client, link: &str) -> Result<Route, (String, Again)> {
    let link = Endpoint::parse(link)
        .map_err(|problem| (format!("its link cannot be used: {problem}"), Again::Daily))?;
    let reply = client.download(&link).await.map_err(|error| {
        let lasting = matches!(error, HttpError::TooLarge { .. } | HttpError::Invalid(_));
        (error.to_string(), if lasting { Again::Daily } else { Again::NextRun })
    })?;
    let status = reply.status();
    if !status.is_success() {
        let again = if status.is_server_error() { Again::NextRun } else { Again::Daily };
        return Err((format!("HTTP {}", status.as_u16()), again));
    }
    let route = in_background(move || Route::read(reply.body())).await;
    route.ok_or_else(|| ("the file could not be measured".to_owned(), Again::Daily))
}

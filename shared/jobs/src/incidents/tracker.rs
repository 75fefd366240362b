//! Makes the repository's issues agree with the concerns of this run.

use feedzone_render::anomalies::{Kind, Level};
use feedzone_store::{GitHubError, Issue, Issues};

use super::Concern;
use super::marker::Marker;

/// `measured` tells the kinds of which no concern means that all is well; the issues of any other
/// kind stay as they are. What fails here is put right by the next run.
pub(crate) async fn reconcile(
    issues: &Issues,
    concerns: &[Concern],
    measured: impl Fn(Kind) -> bool,
) -> Result<(), GitHubError> {
    let open = issues.open().await?;
    // Oldest first: if two runs raced to open one, the first stands and the other is closed.
    let mut ours: Vec<(&Issue, Marker, &str)> = (open.iter().rev())
        .filter_map(|issue| Marker::split(issue.body()).map(|(marker, text)| (issue, marker, text)))
        .filter(|(_, marker, _)| !marker.over)
        .collect();
    let mut outcome = Ok(());
    for concern in concerns {
        // An open issue of the kind is carried on, whichever episode began it.
        let done = match ours.iter().position(|(_, marker, _)| marker.kind == concern.kind) {
            Some(at) => {
                let (issue, marker, text) = ours.remove(at);
                keep_current(issues, issue, marker, text, concern).await
            }
            None => open_unless_dismissed(issues, concern).await,
        };
        outcome = outcome.and(done);
    }
    for (issue, marker, text) in ours {
        if measured(marker.kind) || concerns.iter().any(|concern| concern.kind == marker.kind) {
            let body = Marker { over: true, ..marker }
                .before(&format!("**This is over, or muted.** What it last said:\n\n{text}"));
            outcome = outcome.and(issues.close_with(issue.number, &body).await);
        }
    }
    outcome
}

async fn open_unless_dismissed(issues: &Issues, concern: &Concern) -> Result<(), GitHubError> {
    let dismissed = |issue: &Issue| {
        Marker::split(issue.body()).is_some_and(|(marker, _)| {
            (marker.kind, &marker.episode, marker.over) == (concern.kind, &concern.episode, false)
        })
    };
    if issues.find_closed(dismissed).await?.is_none() {
        issues
            .create(&title(concern), &marker(concern, concern.finding.level).before(&text(concern)))
            .await?;
    }
    Ok(())
}

async fn keep_current(
    issues: &Issues,
    issue: &Issue,
    held: Marker,
    held_text: &str,
    concern: &Concern,
) -> Result<(), GitHubError> {
    let finding = &concern.finding;
    if finding.level > held.worst {
        issues
            .comment_once(
                issue.number,
                "worse",
                &format!("This has become worse.\n\n{}", finding.body),
            )
            .await?;
    }
    let (marker, title, text) =
        (marker(concern, finding.level.max(held.worst)), title(concern), text(concern));
    if marker != held || title != issue.title || text != held_text {
        issues.update(issue.number, &title, &marker.before(&text)).await?;
    }
    Ok(())
}

fn marker(concern: &Concern, worst: Level) -> Marker {
    Marker { kind: concern.kind, episode: concern.episode.clone(), worst, over: false }
}

fn title(concern: &Concern) -> String {
    format!("{:?}: {}", concern.finding.level, concern.finding.title)
}

fn text(concern: &Concern) -> String {
    format!(
        "{}\n\n---\nfeedzone keeps this issue current and closes it when it is over. If you close it, it stays closed \
         until the next time. To stop this kind for good, add `{}` to `mute` in `feedzone.toml`.",
        concern.finding.body,
        serde_json::json!(concern.kind)
    )
}

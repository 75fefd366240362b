//! Makes the repository's issues agree with the concerns of this run.

use feedzone_render::anomalies::{Kind, Level};
use feedzone_store::{GitHubError, Issue, Issues};
use tokio::sync::OnceCell;

use super::marker::Marker;
use super::standing::StandingIssue;
use crate::state::episodes::Concern;

/// One athlete's issues.
struct Tracker<'a> {
    issues: &'a Issues,
    athlete: Option<&'a str>,
    /// Listed once, and only if needed.
    closed: OnceCell<Vec<Issue>>,
}

/// `measured` tells the kinds of which no concern means that all is well; the issues of any other
/// kind stay as they are. What fails here is put right by the next run.
pub(crate) async fn reconcile(
    (issues, open): (&Issues, &[Issue]),
    athlete: Option<&str>,
    concerns: &[Concern],
    measured: impl Fn(Kind) -> bool,
    standing: Option<StandingIssue>,
) -> Result<(), GitHubError> {
    let tracker = Tracker { issues, athlete, closed: OnceCell::new() };
    // Oldest first: if two runs raced to open one, the first stands and the other is closed.
    let mut ours: Vec<(&Issue, Marker, &str)> = open
        .iter()
        .rev()
        .filter_map(|issue| tracker.unfinished(issue).map(|(marker, text)| (issue, marker, text)))
        .collect();
    let mut outcome = Ok(());
    for concern in concerns {
        // An open issue of the kind is carried on, whichever episode began it.
        let done = match ours.iter().position(|(_, marker, _)| marker.kind == concern.kind) {
            Some(at) => {
                let (issue, marker, text) = ours.remove(at);
                tracker.keep_current(issue, marker, text, concern).await
            }
            None => tracker.open_unless_dismissed(concern).await,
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
    if let Some(standing) = standing {
        outcome = outcome.and(standing.reconcile(issues, open).await);
    }
    outcome
}

impl Tracker<'_> {
    /// The marker and text of an issue of this athlete that feedzone has not closed.
    fn unfinished<'a>(&self, issue: &'a Issue) -> Option<(Marker, &'a str)> {
        Marker::split(issue.body())
            .filter(|(marker, _)| !marker.over && marker.athlete.as_deref() == self.athlete)
    }

    async fn open_unless_dismissed(&self, concern: &Concern) -> Result<(), GitHubError> {
        let dismissed = |issue: &Issue| {
            self.unfinished(issue).is_some_and(|(marker, _)| {
                marker.kind == concern.kind && marker.episode == concern.episode
            })
        };
        if !self.closed.get_or_try_init(|| self.issues.closed()).await?.iter().any(dismissed) {
            let body = self.marker(concern, concern.finding.level).before(&text(concern));
            self.issues.create(&self.title(concern), &body).await?;
        }
        Ok(())
    }

    async fn keep_current(
        &self,
        issue: &Issue,
        held: Marker,
        held_text: &str,
        concern: &Concern,
    ) -> Result<(), GitHubError> {
        let finding = &concern.finding;
        if finding.level > held.worst {
            self.issues
                .comment_once(
                    issue.number,
                    "worse",
                    &format!("This has become worse.\n\n{}", finding.body),
                )
                .await?;
        }
        let (marker, title, text) = (
            self.marker(concern, finding.level.max(held.worst)),
            self.title(concern),
            text(concern),
        );
        if marker != held || title != issue.title || text != held_text {
            self.issues.update(issue.number, &title, &marker.before(&text)).await?;
        }
        Ok(())
    }

    fn marker(&self, concern: &Concern, worst: Level) -> Marker {
        Marker {
            athlete: self.athlete.map(str::to_owned),
            kind: concern.kind,
            episode: concern.episode.clone(),
            worst,
            over: false,
        }
    }

    fn title(&self, concern: &Concern) -> String {
        let whose = self.athlete.map(|name| format!(" ({name})")).unwrap_or_default();
        format!("{:?}{whose}: {}", concern.finding.level, concern.finding.title)
    }
}

fn text(concern: &Concern) -> String {
    format!(
        "{}\n\n---\nfeedzone keeps this issue current and closes it when it is over. If you close it, it stays closed \
         until the next time. To stop this kind for good, add `{}` to `mute` in `feedzone.toml`.",
        concern.finding.body,
        serde_json::json!(concern.kind)
    )
}

//! The coach's standing issue: opened once, and kept current in place.

use feedzone_render::coach_issue::{self, MARKER, SLASH_NOTE, TITLE};
use feedzone_store::{GitHubError, Issue, Issues};

use crate::state::State;

const CLOSING_NOTE: &str = "<sub>If this issue is closed, the next sync opens it again. To do without it, set `issue = false` under `[coach]` in `feedzone.toml`.</sub>";

pub(crate) struct StandingIssue {
    pub(crate) body: String,
    welcome: String,
}

impl StandingIssue {
    /// `None` if the last sync made none. With `asks`, its first comment has the coach's questions.
    pub(crate) fn of(state: &State, needs_slash: bool, asks: bool) -> Option<Self> {
        let note = if needs_slash { format!("\n{SLASH_NOTE}\n") } else { String::new() };
        let body = format!("{}{note}\n{CLOSING_NOTE}", state.coach_issue.as_ref()?);
        Some(Self { body, welcome: coach_issue::welcome(asks) + &note })
    }

    /// The oldest, if two runs raced to open it.
    pub(crate) fn among(issues: &[Issue]) -> Option<&Issue> {
        issues.iter().rfind(|issue| is_ours(issue))
    }

    /// `open` are the open issues, newest first.
    pub(crate) async fn reconcile(
        &self,
        issues: &Issues,
        open: &[Issue],
    ) -> Result<(), GitHubError> {
        let listed;
        let issue = match Self::among(open) {
            Some(issue) => issue,
            None => {
                if let Some(closed) = Self::among(&issues.closed().await?) {
                    return issues.reopen(closed.number, TITLE, &self.body).await;
                }
                issues.create(TITLE, &self.body).await?;
                listed = issues.open().await?;
                // If the list trails the write, the next run welcomes the athlete.
                let Some(issue) = Self::among(&listed) else { return Ok(()) };
                issue
            }
        };
        if issue.title != TITLE || issue.body().replace("\r\n", "\n").trim_end() != self.body {
            issues.update(issue.number, TITLE, &self.body).await?;
        }
        if issue.comments == Some(0) {
            issues.comment_once(issue.number, "welcome", &self.welcome).await?;
        }
        for twin in open.iter().filter(|other| is_ours(other) && other.number != issue.number) {
            issues.close_with(twin.number, &format!("The coach is in #{}.", issue.number)).await?;
        }
        Ok(())
    }
}

fn is_ours(issue: &Issue) -> bool {
    issue.body().starts_with(MARKER)
}

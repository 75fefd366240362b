//! Receipts that issues are owed. Each is stored with its write, so that a later sync can post it
//! if the run that was asked dies or cannot finish.

use chrono::{DateTime, Utc};
use feedzone_render::coach_issue;
use feedzone_store::{GitHubError, Store};
use serde::{Deserialize, Serialize};

use super::Report;
use super::log::{Intent, WriteLog};
use crate::{Failure, Job};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Reply {
    issue: u64,
    /// The same as on the asked run's own comment, so that only one of the two is posted.
    marker: String,
    text: String,
    /// It reports an approval that succeeded, which ends a request.
    closes: bool,
    /// Until then the run that was asked may still post its own, fuller reply.
    due: DateTime<Utc>,
}

impl Reply {
    /// `None` unless the write was asked for on an issue.
    pub(super) fn of(
        intent: &Intent,
        report: &Report,
        resumed: bool,
        now: DateTime<Utc>,
    ) -> Option<Self> {
        let metadata = &intent.metadata.value;
        // The issue may already say "unfinished" of a write that a later run gives up.
        let kind = if resumed && !report.is_success() { "ended" } else { report.reply_kind() };
        let lease = intent.lease.as_ref().filter(|_| !resumed);
        Some(Self {
            issue: metadata.origin.issue?,
            marker: format!("{} {kind}", metadata.origin.idempotency_key.as_ref()?),
            text: report.comment(),
            closes: report.is_success() && metadata.request.is_none() && metadata.undoes.is_none(),
            due: lease.map_or(now, |lease| lease.expires),
        })
    }
}

/// It never fails a sync: the next one tries again.
pub(crate) async fn post_due(job: &Job, store: &dyn Store) {
    if let Err(failure) = post(job, store).await {
        tracing::warn!("A receipt has to wait for the next run: {}", failure.with_remedy());
    }
}

async fn post(job: &Job, store: &dyn Store) -> Result<(), Failure> {
    let Some(issues) = job.issues()? else { return Ok(()) };
    let (mut log, _) = WriteLog::read(store).await?;
    let due: Vec<Reply> = log.replies().filter(|reply| reply.due <= job.now).cloned().collect();
    if due.is_empty() || log.public {
        return Ok(());
    }
    let open = issues.open().await.map_err(unanswered)?;
    for reply in due.iter().rev() {
        let issue = open.iter().find(|issue| issue.number == reply.issue);
        let posted = issues.comment_once(reply.issue, &reply.marker, &reply.text).await;
        // An issue that is not open may have been deleted, and then never takes a comment.
        let Some(issue) = issue else { continue };
        posted.map_err(unanswered)?;
        let has_newer_preview =
            log.plans().any(|plan| plan.issue == Some(reply.issue) && plan.is_waiting(job.now));
        if reply.closes && !has_newer_preview && is_request_title(&issue.title) {
            issues.close(reply.issue).await.map_err(unanswered)?;
        }
    }
    forget(&mut log, store, |reply| due.contains(reply)).await
}

/// For the run that was asked, once it has posted its own reply.
pub(crate) async fn mark_posted(job: &Job, marker: &str) -> Result<(), Failure> {
    let store = job.store()?;
    let (mut log, _) = WriteLog::read(store.as_ref()).await?;
    forget(&mut log, store.as_ref(), |reply| reply.marker == marker).await
}

async fn forget(
    log: &mut WriteLog,
    store: &dyn Store,
    is_posted: impl Fn(&Reply) -> bool,
) -> Result<(), Failure> {
    let edit = |log: &mut WriteLog| {
        log.remove_replies(&is_posted);
        Ok(())
    };
    log.update(store, "Receipt posted", edit).await
}

const TITLE_START: &str = "feedzone:";

/// The coach's standing issue is no request: nothing that is approved there closes it.
pub(crate) fn is_request_title(title: &str) -> bool {
    let start = title.trim_start().get(..TITLE_START.len());
    start.is_some_and(|start| start.eq_ignore_ascii_case(TITLE_START))
        && !coach_issue::is_title(title)
}

pub(crate) fn unanswered(error: GitHubError) -> Failure {
    Failure::run(
        format!("Could not answer on the issue: {error}"),
        "Check that the workflow has `issues: write`, and run it again: nothing is done twice.",
    )
}

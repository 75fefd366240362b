//! A repository's issues. Nothing is posted twice: each post starts with a hidden marker, by which
//! it is found again after a lost reply.

use chrono::{DateTime, SecondsFormat, Utc};
use feedzone_http::Repeat;
use http::Method;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::{GitHub, GitHubError, Repository};

const LABEL: &str = "feedzone";

#[derive(Clone)]
pub struct Issues {
    github: GitHub,
    repository: Repository,
    /// Older comments are not listed.
    since: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Issue {
    pub number: u64,
    pub title: String,
    body: Option<String>,
    /// How many it has.
    pub comments: Option<u64>,
    pull_request: Option<IgnoredAny>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Comment {
    body: Option<String>,
}

impl Issue {
    pub fn body(&self) -> &str {
        self.body.as_deref().unwrap_or_default()
    }
}

impl Comment {
    pub fn body(&self) -> &str {
        self.body.as_deref().unwrap_or_default()
    }
}

impl Issues {
    pub fn new(github: &GitHub, repository: Repository) -> Self {
        Self { github: github.clone(), repository, since: None }
    }

    /// Looks only at the comments from this time on, so that an old issue costs no more than a new one.
    pub fn since(self, time: DateTime<Utc>) -> Self {
        Self { since: Some(time.to_rfc3339_opts(SecondsFormat::Secs, true)), ..self }
    }

    /// Every open issue, newest first, without pull requests.
    pub async fn open(&self) -> Result<Vec<Issue>, GitHubError> {
        self.list("open").await
    }

    /// Every closed issue, newest first.
    pub async fn closed(&self) -> Result<Vec<Issue>, GitHubError> {
        self.list("closed").await
    }

    /// Sent once only. If the reply is lost, the issue is there or not, and a later run sees which.
    ///
    /// Nobody watches a new repository, so it is assigned to the owner. An organisation cannot be.
    pub async fn create(&self, title: &str, body: &str) -> Result<(), GitHubError> {
        let route = self.repository.route(&["issues"]);
        let mut issue = json!({"title": title, "body": body, "labels": [LABEL], "assignees": [self.repository.owner()]});
        match self.github.order(Method::POST, &route, Some(&issue), Repeat::Never).await {
            Err(error) if error.is_unprocessable() => issue["assignees"] = json!([]),
            outcome => return outcome,
        }
        self.github.order(Method::POST, &route, Some(&issue), Repeat::Never).await
    }

    pub async fn update(&self, number: u64, title: &str, body: &str) -> Result<(), GitHubError> {
        self.edit(number, json!({"title": title, "body": body})).await
    }

    pub async fn reopen(&self, number: u64, title: &str, body: &str) -> Result<(), GitHubError> {
        self.edit(number, json!({"state": "open", "title": title, "body": body})).await
    }

    pub async fn close(&self, number: u64) -> Result<(), GitHubError> {
        self.edit(number, json!({"state": "closed"})).await
    }

    /// Closes it and replaces its text, in one request.
    pub async fn close_with(&self, number: u64, body: &str) -> Result<(), GitHubError> {
        self.edit(number, json!({"state": "closed", "body": body})).await
    }

    /// Oldest first.
    pub async fn comments(&self, number: u64) -> Result<Vec<Comment>, GitHubError> {
        let since = Vec::from_iter(self.since.as_deref().map(|since| ("since", since)));
        self.github
            .list(&self.repository.route(&["issues", &number.to_string(), "comments"]), &since)
            .await
    }

    /// Whether [`Self::comment_once`] has commented with this `marker`.
    pub async fn has_comment(&self, number: u64, marker: &str) -> Result<bool, GitHubError> {
        let marker = marked(marker);
        Ok(self.comments(number).await?.iter().any(|comment| comment.body().starts_with(&marker)))
    }

    /// Comments, unless a comment with this `marker` (any plain words) is there already.
    pub async fn comment_once(
        &self,
        number: u64,
        marker: &str,
        text: &str,
    ) -> Result<(), GitHubError> {
        let comment = json!({"body": format!("{}\n{text}", marked(marker))});
        let issue = number.to_string();
        let route = self.repository.route(&["issues", &issue, "comments"]);
        let mut attempts_left = 2;
        while !self.has_comment(number, marker).await? {
            match self.github.order(Method::POST, &route, Some(&comment), Repeat::Never).await {
                Err(error) if error.leaves_doubt() && attempts_left > 0 => attempts_left -= 1,
                outcome => return outcome,
            }
        }
        Ok(())
    }

    /// Whether this account may push to the repository. `author_association` is not to be trusted.
    pub async fn may_write(&self, login: &str) -> Result<bool, GitHubError> {
        #[derive(Deserialize)]
        struct Access {
            permission: String,
        }
        match self
            .github
            .get::<Access>(&self.repository.route(&["collaborators", login, "permission"]))
            .await
        {
            Ok(access) => Ok(matches!(access.permission.as_str(), "write" | "maintain" | "admin")),
            Err(error) if error.is_not_found() => Ok(false),
            Err(error) => Err(error),
        }
    }

    async fn list(&self, state: &str) -> Result<Vec<Issue>, GitHubError> {
        let mut issues: Vec<Issue> =
            self.github.list(&self.repository.route(&["issues"]), &[("state", state)]).await?;
        issues.retain(|issue| issue.pull_request.is_none());
        Ok(issues)
    }

    async fn edit(&self, number: u64, changes: Value) -> Result<(), GitHubError> {
        self.github
            .order(
                Method::PATCH,
                &self.repository.route(&["issues", &number.to_string()]),
                Some(&changes),
                Repeat::Safe,
            )
            .await
    }
}

fn marked(marker: &str) -> String {
    format!("<!-- feedzone: {marker} -->")
}

//! The two writes that others can see. Neither is sent again without reading what became of it.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use feedzone_http::Repeat;
use http::{Method, StatusCode};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::listing::Head;
use super::{GitHubStore, Named};
use crate::{GitHubError, StoreError};

const FIRST_FILE: [&str; 3] = ["contents", ".feedzone", "README.md"];
const FIRST_TEXT: &str = "feedzone keeps its state and caches in this folder. Do not edit them.\n";
const SENDS: usize = 3;
/// How many commits by others, made while a reply was awaited, are looked behind.
const LOOK_BACK: usize = 20;

/// Why an attempt came to nothing, where another may succeed.
type Setback = Option<StoreError>;

#[derive(Serialize)]
struct NewFile {
    message: &'static str,
    content: String,
}

#[derive(Serialize)]
struct Move<'a> {
    sha: &'a str,
    force: bool,
}

#[derive(Deserialize)]
struct Commit {
    parents: Vec<Named>,
}

enum Fate {
    OnBranch,
    BranchUnmoved,
    Overtaken,
}

impl GitHubStore {
    /// An empty repository takes no trees, only a single file, so it gets one that means nothing.
    pub(super) async fn start_branch(&self) -> Result<Setback, StoreError> {
        let file = NewFile {
            message: "Start the feedzone store",
            content: BASE64_STANDARD.encode(FIRST_TEXT),
        };
        let route = self.route(&FIRST_FILE);
        match self.github.send::<IgnoredAny>(Method::PUT, &route, &file, Repeat::Never).await {
            Ok(_) => Ok(None),
            Err(error) if error.leaves_doubt() || is_clash(&error) => Ok(Some(self.explain(error))),
            Err(error) => Err(self.explain_write(error)),
        }
    }

    /// Moves the branch from `head` to `commit`, its child.
    pub(super) async fn advance_branch(
        &self,
        head: &Head,
        commit: &str,
    ) -> Result<Setback, StoreError> {
        let mut route = self.route(&["git", "refs", "heads"]);
        route.extend(head.branch.split('/'));
        let body = Move { sha: commit, force: false };
        let mut doubt = None;
        for _ in 0..SENDS {
            let sent = self.github.send::<IgnoredAny>(Method::PATCH, &route, &body, Repeat::Never);
            let Err(error) = sent.await else {
                self.remember_head(commit);
                return Ok(None);
            };
            if doubt.is_none() && !error.leaves_doubt() {
                return self.refusal(error, &head.branch).map(Some);
            }
            match self.fate_of(commit, &head.commit).await.map_err(StoreError::Unconfirmed)? {
                Fate::OnBranch => return Ok(None),
                Fate::Overtaken => return Ok(Some(StoreError::Conflict)),
                // The request may still be on its way. The same move twice is one move.
                Fate::BranchUnmoved => doubt = Some(error),
            }
        }
        Err(doubt.map_or(StoreError::Conflict, StoreError::Unconfirmed))
    }

    /// `Ok` holds a refusal that may not last.
    fn refusal(&self, error: GitHubError, branch: &str) -> Result<StoreError, StoreError> {
        if let GitHubError::Status { message, .. } = &error {
            let words = message.to_lowercase().replace('-', " ");
            if words.contains("fast forward") {
                return Ok(StoreError::Conflict);
            }
            let signs =
                ["protected", "rule violation", "pull request", "status check", "signature"];
            if signs.iter().any(|sign| words.contains(sign)) {
                let (branch, reason) = (branch.to_owned(), message.clone());
                return Err(StoreError::ProtectedBranch { branch, reason });
            }
        }
        if is_clash(&error) { Ok(self.explain(error)) } else { Err(self.explain_write(error)) }
    }

    async fn fate_of(&self, commit: &str, parent: &str) -> Result<Fate, GitHubError> {
        let mut at = self.listing(&[]).await?.head.map(|head| head.commit);
        if at.as_deref() == Some(parent) {
            return Ok(Fate::BranchUnmoved);
        }
        for _ in 0..LOOK_BACK {
            let Some(name) = at.filter(|name| name != parent) else {
                return Ok(Fate::Overtaken);
            };
            if name == commit {
                return Ok(Fate::OnBranch);
            }
            let later: Commit = self.github.get(&self.route(&["git", "commits", &name])).await?;
            if later.parents.iter().any(|merged| merged.sha == commit) {
                return Ok(Fate::OnBranch);
            }
            at = later.parents.into_iter().next().map(|first| first.sha);
        }
        Err(GitHubError::unusable("too many other commits followed it"))
    }
}

/// GitHub's answers when another write came first or is under way.
fn is_clash(error: &GitHubError) -> bool {
    let clashes = [StatusCode::CONFLICT, StatusCode::UNPROCESSABLE_ENTITY];
    matches!(error, GitHubError::Status { status, .. } if clashes.contains(status))
}

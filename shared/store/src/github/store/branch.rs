//! The writes that others can see. None is sent again without reading what became of it.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use feedzone_http::Repeat;
use http::{Method, StatusCode};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::snapshot::{Head, Snapshot};
use super::{GitHubStore, Named};
use crate::change::Write;
use crate::{GitHubError, StoreError};

const FIRST_FILE: [&str; 3] = ["contents", ".feedzone", "README.md"];
const FIRST_TEXT: &str = "feedzone keeps its state and caches in this folder. Do not edit them.\n";
const CREATE_COMMIT: &str = "mutation($input: CreateCommitOnBranchInput!) \
    { createCommitOnBranch(input: $input) { commit { oid tree { oid } } } }";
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
    message: String,
    parents: Vec<Named>,
}

/// A commit to be made on `parent`.
pub(super) struct NewCommit<'a> {
    pub(super) parent: &'a Head,
    pub(super) headline: &'a str,
    /// The body of its message, by which it is found again after a lost reply.
    pub(super) mark: &'a str,
    pub(super) writes: &'a [Write<'a>],
}

pub(super) enum Landing {
    /// It is the head.
    At(Head),
    /// It is on the branch, perhaps behind others.
    Found,
    /// Not this time, but another attempt may succeed.
    Setback(StoreError),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Created {
    create_commit_on_branch: Payload,
}

#[derive(Deserialize)]
struct Payload {
    commit: MadeCommit,
}

#[derive(Deserialize)]
struct MadeCommit {
    oid: String,
    tree: MadeTree,
}

#[derive(Deserialize)]
struct MadeTree {
    oid: String,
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

    /// Makes the commit and moves the branch to it, in one request.
    pub(super) async fn commit_at_once(
        &self,
        commit: &NewCommit<'_>,
    ) -> Result<Landing, StoreError> {
        let (mut additions, mut deletions) = (Vec::new(), Vec::new());
        for (path, contents) in commit.writes {
            match contents {
                Some(bytes) => {
                    additions.push(json!({"path": path, "contents": BASE64_STANDARD.encode(bytes)}))
                }
                None => deletions.push(json!({"path": path})),
            }
        }
        let branch = &commit.parent.branch;
        let mut body = json!({"query": CREATE_COMMIT, "variables": {"input": {
            "branch": {"repositoryNameWithOwner": self.repository.to_string(), "branchName": branch},
            "expectedHeadOid": commit.parent.commit,
            "message": {"headline": commit.headline, "body": commit.mark},
            "fileChanges": {"deletions": deletions},
        }}});
        body["variables"]["input"]["fileChanges"]["additions"] = additions.into();
        let send = || async {
            let created: Created = self.github.graphql(&body, Repeat::Never).await?;
            let MadeCommit { oid, tree } = created.create_commit_on_branch.commit;
            Ok(Head { branch: branch.clone(), commit: oid, tree: tree.oid })
        };
        self.land(commit, send).await
    }

    /// Moves the branch to a commit that has been uploaded.
    pub(super) async fn advance_branch(
        &self,
        commit: &NewCommit<'_>,
        to: Head,
    ) -> Result<Landing, StoreError> {
        let mut route = self.route(&["git", "refs", "heads"]);
        route.extend(to.branch.split('/'));
        let body = Move { sha: &to.commit, force: false };
        let send = || async {
            self.github.send::<IgnoredAny>(Method::PATCH, &route, &body, Repeat::Never).await?;
            Ok(to.clone())
        };
        self.land(commit, send).await
    }

    /// `send` succeeds only while the branch is at the commit's parent.
    async fn land<Sent: Future<Output = Result<Head, GitHubError>>>(
        &self,
        commit: &NewCommit<'_>,
        send: impl Fn() -> Sent,
    ) -> Result<Landing, StoreError> {
        let mut doubt = None;
        for _ in 0..SENDS {
            let error = match send().await {
                Ok(head) => return Ok(Landing::At(head)),
                Err(error) => error,
            };
            if doubt.is_none() && !error.leaves_doubt() {
                return self.refusal(error, &commit.parent.branch).map(Landing::Setback);
            }
            match self.fate_of(commit).await.map_err(StoreError::Unconfirmed)? {
                Fate::OnBranch => return Ok(Landing::Found),
                Fate::Overtaken => return Ok(Landing::Setback(StoreError::Conflict)),
                // The request may still be on its way, but only one of the two can succeed.
                Fate::BranchUnmoved => doubt = Some(error),
            }
        }
        Err(doubt.map_or(StoreError::Conflict, StoreError::Unconfirmed))
    }

    /// `Ok` holds a refusal that may not last.
    fn refusal(&self, error: GitHubError, branch: &str) -> Result<StoreError, StoreError> {
        if let GitHubError::Status { message, .. } = &error {
            let words = message.to_lowercase().replace('-', " ");
            if words.contains("fast forward") || words.contains("expected branch to point to") {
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

    async fn fate_of(&self, commit: &NewCommit<'_>) -> Result<Fate, GitHubError> {
        let (parent, mut now) = (&commit.parent.commit, Snapshot::default());
        self.learn(&mut now, &[], &[]).await?;
        let mut at = now.head.map(|head| head.commit);
        if at.as_ref() == Some(parent) {
            return Ok(Fate::BranchUnmoved);
        }
        for _ in 0..LOOK_BACK {
            let Some(name) = at.filter(|name| name != parent) else {
                return Ok(Fate::Overtaken);
            };
            let mut found = self.read_commit(&name).await?;
            let first = found.parents.first().map(|first| first.sha.clone());
            // Someone may have merged the branch into their own work.
            if let Some(merged) = found.parents.get(1) {
                found = self.read_commit(&merged.sha).await?;
            }
            if found.message.contains(commit.mark) {
                return Ok(Fate::OnBranch);
            }
            at = first;
        }
        Err(GitHubError::unusable("too many other commits followed it"))
    }

    async fn read_commit(&self, name: &str) -> Result<Commit, GitHubError> {
        self.github.get(&self.route(&["git", "commits", name])).await
    }
}

/// GitHub's answers when another write came first or is under way.
fn is_clash(error: &GitHubError) -> bool {
    let clashes = [StatusCode::CONFLICT, StatusCode::UNPROCESSABLE_ENTITY];
    matches!(error, GitHubError::Status { status, .. } if clashes.contains(status))
}

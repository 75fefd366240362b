//! Makes a large commit that no branch has yet. Nobody sees it, so each request is safe to repeat.

use std::collections::BTreeSet;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use feedzone_http::Repeat;
use http::Method;
use serde::Serialize;

use super::branch;
use super::snapshot::Head;
use super::{GitHubStore, Named, batches};
use crate::{ContentId, GitHubError};

/// The text in one request for a tree. GitHub fails on about 2.5 MB, and quoting adds to it.
const INLINE_LIMIT: usize = 1_500_000;

#[derive(Serialize)]
struct NewBlob {
    content: String,
    encoding: &'static str,
}

#[derive(Serialize)]
struct NewTree<'a> {
    /// Without it the tree would hold nothing but the entries.
    base_tree: &'a str,
    tree: &'a [Entry<'a>],
}

/// octocrab's own type cannot send the `"sha": null` that deletes a file.
#[derive(Serialize)]
struct Entry<'a> {
    path: &'a str,
    mode: &'static str,
    #[serde(rename = "type")]
    kind: &'static str,
    #[serde(flatten)]
    source: Source<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Source<'a> {
    Content(&'a str),
    Sha(Option<ContentId>),
}

#[derive(Serialize)]
struct NewCommit<'a> {
    message: &'a str,
    tree: &'a str,
    parents: [&'a str; 1],
}

impl GitHubStore {
    /// `uploaded` spares a later attempt from sending contents again.
    pub(super) async fn upload(
        &self,
        commit: &branch::NewCommit<'_>,
        uploaded: &mut BTreeSet<ContentId>,
    ) -> Result<Head, GitHubError> {
        let branch::NewCommit { parent: head, headline, mark, writes } = *commit;
        let mut entries = Vec::new();
        for &(path, contents) in writes {
            let source = match contents {
                Some(contents) => self.source(contents, uploaded).await?,
                None => Source::Sha(None),
            };
            entries.push(Entry { path, mode: "100644", kind: "blob", source });
        }
        let mut tree = head.tree.clone();
        for batch in batches(&entries, INLINE_LIMIT, Entry::inline_size) {
            tree = self.create("trees", &NewTree { base_tree: &tree, tree: batch }).await?;
        }
        uploaded.extend(writes.iter().filter_map(|(_, contents)| contents.map(ContentId::of)));
        let message = &format!("{headline}\n\n{mark}");
        let commit = self
            .create("commits", &NewCommit { message, tree: &tree, parents: [&head.commit] })
            .await?;
        Ok(Head { branch: head.branch.clone(), commit, tree })
    }

    async fn source<'a>(
        &self,
        contents: &'a [u8],
        uploaded: &BTreeSet<ContentId>,
    ) -> Result<Source<'a>, GitHubError> {
        let id = ContentId::of(contents);
        if !uploaded.contains(&id) {
            let fits =
                |text: &&str| (1..=INLINE_LIMIT).contains(&text.len()) && !text.contains('\0');
            if let Some(text) = str::from_utf8(contents).ok().filter(fits) {
                return Ok(Source::Content(text));
            }
            let blob = NewBlob { content: BASE64_STANDARD.encode(contents), encoding: "base64" };
            self.create("blobs", &blob).await?;
        }
        Ok(Source::Sha(Some(id)))
    }

    async fn create(
        &self,
        kind: &str,
        object: &(impl Serialize + Sync),
    ) -> Result<String, GitHubError> {
        let route = self.route(&["git", kind]);
        let made: Named = self.github.send(Method::POST, &route, object, Repeat::Safe).await?;
        Ok(made.sha)
    }
}

impl Entry<'_> {
    fn inline_size(&self) -> usize {
        match self.source {
            Source::Content(text) => text.len(),
            Source::Sha(_) => 0,
        }
    }
}

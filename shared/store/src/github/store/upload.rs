//! Makes a commit that no branch has yet. Nobody sees it, so each request is safe to repeat.

use std::collections::BTreeSet;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use feedzone_http::Repeat;
use http::Method;
use serde::Serialize;

use super::listing::Head;
use super::{GitHubStore, Named, batches};
use crate::change::Write;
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
    /// Gives the commit's name. `uploaded` spares a later attempt from sending contents again.
    pub(super) async fn upload(
        &self,
        head: &Head,
        message: &str,
        writes: &[Write<'_>],
        uploaded: &mut BTreeSet<ContentId>,
    ) -> Result<String, GitHubError> {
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
        self.create("commits", &NewCommit { message, tree: &tree, parents: [&head.commit] }).await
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

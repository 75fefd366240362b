//! Reads many paths of one commit with few GraphQL queries.

use std::collections::BTreeMap;
use std::sync::PoisonError;

use serde::{Deserialize, Serialize};

use super::{GitHubStore, batches};
use crate::{ContentId, FILE_LIMIT, GitHubError, StoreError};

/// A query asks for paths of this much weight: 16 texts, which GitHub cuts at 512 kB each.
const QUERY_WEIGHT: usize = 100;

#[derive(Clone, Copy)]
pub(super) enum Detail {
    Id,
    Text,
    Entries,
}

type Wanted<'a> = (&'a str, Detail);

pub(super) struct TreeListing {
    pub(super) public: bool,
    /// `None` in a repository without commits.
    pub(super) head: Option<Head>,
    /// What the head holds at each wanted path, in their order.
    pub(super) objects: Vec<Option<Object>>,
}

pub(super) struct Head {
    pub(super) branch: String,
    pub(super) commit: String,
    pub(super) tree: String,
}

#[derive(Deserialize)]
#[serde(tag = "__typename")]
pub(super) enum Object {
    Blob(Blob),
    Tree {
        #[serde(default)]
        entries: Vec<Entry>,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Blob {
    oid: ContentId,
    byte_size: usize,
    pub(super) text: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Entry {
    pub(super) name: String,
    #[serde(rename = "type")]
    pub(super) kind: String,
    pub(super) oid: ContentId,
    pub(super) size: usize,
}

#[derive(Serialize)]
struct Query {
    query: String,
    variables: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Data {
    repository: Option<Answer>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Answer {
    is_private: bool,
    default_branch_ref: Option<Branch>,
    #[serde(flatten)]
    objects: BTreeMap<String, Option<Object>>,
}

#[derive(Deserialize)]
struct Branch {
    name: String,
    target: Target,
}

#[derive(Deserialize)]
struct Target {
    oid: String,
    tree: Tree,
}

#[derive(Deserialize)]
struct Tree {
    oid: String,
}

impl Detail {
    fn weight(self) -> usize {
        if matches!(self, Self::Text) { 6 } else { 1 }
    }

    fn selection(self) -> &'static str {
        match self {
            Self::Id => "... on Blob { oid byteSize }",
            Self::Text => "... on Blob { oid byteSize text }",
            Self::Entries => {
                "... on Blob { oid byteSize } ... on Tree { entries { name type oid size } }"
            }
        }
    }
}

impl Blob {
    pub(super) fn id(&self, path: &str) -> Result<ContentId, StoreError> {
        let is_within_limit = self.byte_size <= FILE_LIMIT;
        is_within_limit.then(|| self.oid.clone()).ok_or_else(|| StoreError::too_large(path))
    }
}

impl GitHubStore {
    /// Paths are asked for by commit, never by branch, so that all are of the same moment.
    pub(super) async fn listing(&self, wanted: &[Wanted<'_>]) -> Result<TreeListing, GitHubError> {
        let batches = batches(wanted, QUERY_WEIGHT, |(_, detail)| detail.weight());
        let guess = self.known_head.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let mut first = match (&guess, batches.first()) {
            (Some(commit), Some(batch)) => self.ask(commit, batch).await?,
            _ => self.ask("", &[]).await?,
        };
        let public = !first.is_private;
        let Some(Branch { name, target }) = first.default_branch_ref.take() else {
            return Ok(TreeListing { public, head: None, objects: Vec::new() });
        };
        let head = Head { branch: name, commit: target.oid, tree: target.tree.oid };
        self.remember_head(&head.commit);
        let mut first = Some(first).filter(|_| guess.as_ref() == Some(&head.commit));
        let mut objects = Vec::new();
        for batch in batches {
            let answer = match first.take() {
                Some(answer) => answer,
                None => self.ask(&head.commit, batch).await?,
            };
            objects.extend(answer.into_objects(batch.len())?);
        }
        Ok(TreeListing { public, head: Some(head), objects })
    }

    pub(super) fn remember_head(&self, commit: &str) {
        *self.known_head.lock().unwrap_or_else(PoisonError::into_inner) = Some(commit.to_owned());
    }

    async fn ask(&self, commit: &str, batch: &[Wanted<'_>]) -> Result<Answer, GitHubError> {
        let mut variables = BTreeMap::from([
            ("owner".to_owned(), self.repository.owner().to_owned()),
            ("name".to_owned(), self.repository.name().to_owned()),
        ]);
        let mut fields = String::from(
            "isPrivate defaultBranchRef { name target { oid ... on Commit { tree { oid } } } }",
        );
        // The root comes last, as proof that the server which answers knows the commit.
        let root = (!batch.is_empty()).then_some(&("", Detail::Id));
        for (number, (path, detail)) in batch.iter().chain(root).enumerate() {
            let (name, selection) = (alias(number), detail.selection());
            fields += &format!(" {name}: object(expression: ${name}) {{ __typename {selection} }}");
            variables.insert(name, format!("{commit}:{path}"));
        }
        let declared: Vec<_> = variables.keys().map(|name| format!("${name}: String!")).collect();
        let query = format!(
            "query({}) {{ repository(owner: $owner, name: $name) {{ {fields} }} }}",
            declared.join(", ")
        );
        let data: Data = self.github.query(&Query { query, variables }).await?;
        data.repository.ok_or_else(|| GitHubError::unusable("it holds no repository"))
    }
}

impl Answer {
    fn into_objects(mut self, count: usize) -> Result<Vec<Option<Object>>, GitHubError> {
        let root = self.objects.remove(&alias(count)).flatten();
        let objects = (0..count).map(|number| self.objects.remove(&alias(number))).collect();
        root.and(objects).ok_or_else(|| GitHubError::unusable("the newest commit is not in it"))
    }
}

fn alias(number: usize) -> String {
    format!("path{number}")
}

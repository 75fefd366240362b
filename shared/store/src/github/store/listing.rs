//! Adds to the snapshot with few GraphQL queries: at best none, and usually one.

use std::collections::{BTreeMap, BTreeSet};

use futures_util::{StreamExt, TryStreamExt, stream};
use serde::{Deserialize, Serialize};

use super::snapshot::{Entry, File, Folder, Head, Snapshot, Unlisted, above};
use super::{AT_ONCE, GitHubStore, batches};
use crate::{ContentId, GitHubError};

/// GitHub cuts a longer text.
const LONGEST_TEXT: usize = 512_000;
/// A query asks for so many bytes of text, and a path counts as at least a hundredth of them.
const QUERY_BYTES: usize = 8_000_000;
/// What a file of unknown size counts as.
const USUAL_BYTES: usize = 200_000;
const ENTRIES: &str = "oid entries { name type oid size }";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Detail {
    Entries,
    /// Of about so many bytes.
    Text(usize),
}

type Wanted<'a> = (Detail, &'a str);

#[derive(Deserialize)]
#[serde(tag = "__typename")]
enum Object {
    Blob {
        oid: Option<ContentId>,
        text: Option<String>,
    },
    Tree(Tree),
    #[serde(other)]
    Other,
}

/// Without its fields where a text was asked for.
#[derive(Deserialize)]
struct Tree {
    oid: Option<ContentId>,
    #[serde(default)]
    entries: Vec<TreeEntry>,
}

#[derive(Deserialize)]
struct TreeEntry {
    name: String,
    #[serde(rename = "type")]
    kind: String,
    oid: ContentId,
    size: usize,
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
    target: Commit,
}

#[derive(Deserialize)]
struct Commit {
    oid: String,
    tree: Tree,
}

impl Tree {
    fn into_folder(self) -> Folder {
        let entry = |TreeEntry { name, kind, oid, size }| match kind.as_str() {
            "blob" => (name, Entry::File(File { id: oid, size })),
            "tree" => (name, Entry::Folder(Some(oid))),
            _ => (name, Entry::Other),
        };
        self.entries.into_iter().map(entry).collect()
    }
}

impl Snapshot {
    /// What a query could add about these paths. Each folder comes after those above it.
    fn wanted<'a>(&self, files: &[&'a str], folders: &[&'a str]) -> Vec<Wanted<'a>> {
        let holding = files.iter().chain(folders).flat_map(|path| above(path));
        let listings = holding.chain(folders.iter().copied()).filter(|it| !it.is_empty());
        let listings = listings.filter(|path| !self.is_current || self.lacks_listing(path));
        let texts = files.iter().filter_map(|path| match self.entry(path) {
            _ if !self.is_current => Some((Detail::Text(USUAL_BYTES), *path)),
            Err(Unlisted) => Some((Detail::Text(USUAL_BYTES), *path)),
            Ok(Some(Entry::File(file))) if self.contents(&file.id).is_none() => {
                (file.size <= LONGEST_TEXT).then_some((Detail::Text(file.size), *path))
            }
            Ok(_) => None,
        });
        let wanted = listings.map(|path| (Detail::Entries, path)).chain(texts);
        wanted.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// A branch may move while a query is answered. So unless the paths were asked for by commit,
    /// a listing counts only if the folder above it names its id.
    fn add(&mut self, batch: &[Wanted<'_>], mut answer: Answer, is_by_commit: bool) {
        for (number, (detail, path)) in batch.iter().enumerate() {
            match (detail, answer.objects.remove(&alias(number)).flatten()) {
                (Detail::Entries, Some(Object::Tree(tree))) => {
                    let expected = Entry::Folder(tree.oid.clone());
                    if is_by_commit || self.entry(path).is_ok_and(|it| it == Some(&expected)) {
                        self.folders.insert((*path).to_owned(), tree.into_folder());
                    }
                }
                // GraphQL cuts long text, omits binary files and re-encodes the rest: only the id shows it.
                (_, Some(Object::Blob { oid: Some(id), text: Some(text) }))
                    if ContentId::of(text.as_bytes()) == id =>
                {
                    self.keep(id, text.into_bytes());
                }
                _ => {}
            }
        }
    }
}

impl GitHubStore {
    /// Afterwards the snapshot knows each path's entry, the entries of `folders`, and the contents
    /// of those `files` that GraphQL gives whole.
    pub(super) async fn learn(
        &self,
        snapshot: &mut Snapshot,
        files: &[&str],
        folders: &[&str],
    ) -> Result<(), GitHubError> {
        let weight = |(detail, _): &Wanted<'_>| match detail {
            Detail::Text(bytes) => (*bytes).max(QUERY_BYTES / 100),
            Detail::Entries => QUERY_BYTES / 100,
        };
        let mut wanted = snapshot.wanted(files, folders);
        if !snapshot.is_current {
            let first = batches(&wanted, QUERY_BYTES, weight).first().map_or(0, |it| it.len());
            let asked: Vec<_> = wanted.drain(..first).collect();
            let mut answer = self.ask(None, &asked).await?;
            (snapshot.public, snapshot.head) = (!answer.is_private, None);
            snapshot.folders.clear();
            if let Some(Branch { name, target }) = answer.default_branch_ref.take() {
                let tree = target.tree.oid.as_ref().map(ContentId::to_string).unwrap_or_default();
                snapshot.head = Some(Head { branch: name, commit: target.oid, tree });
                snapshot.folders.insert(String::new(), target.tree.into_folder());
            }
            snapshot.is_current = true;
            // A text that arrived unusable would do so again.
            let sent = answer.objects.values().flatten().filter_map(|object| match object {
                Object::Blob { oid, .. } => oid.clone(),
                _ => None,
            });
            let sent: BTreeSet<ContentId> = sent.collect();
            snapshot.add(&asked, answer, false);
            wanted = snapshot.wanted(files, folders);
            wanted.retain(|(_, path)| {
                !matches!(snapshot.entry(path), Ok(Some(Entry::File(file))) if sent.contains(&file.id))
            });
        }
        let Some(commit) = snapshot.head.as_ref().map(|head| head.commit.clone()) else {
            return Ok(());
        };
        let batches = batches(&wanted, QUERY_BYTES, weight);
        let queries: Vec<_> = batches.iter().map(|batch| self.ask(Some(&commit), batch)).collect();
        let answers: Vec<Answer> = stream::iter(queries).buffered(AT_ONCE).try_collect().await?;
        for (batch, answer) in batches.into_iter().zip(answers) {
            snapshot.add(batch, answer, true);
        }
        // A server that does not know the commit yet answers null, which must not pass for "no file".
        match wanted
            .iter()
            .any(|(detail, path)| *detail == Detail::Entries && snapshot.lacks_listing(path))
        {
            true => Err(GitHubError::unusable("the newest commit is not in it")),
            false => Ok(()),
        }
    }

    /// Without a commit it asks for the default branch, its root, and the paths on it.
    async fn ask(&self, commit: Option<&str>, batch: &[Wanted<'_>]) -> Result<Answer, GitHubError> {
        let mut variables = BTreeMap::from([
            ("owner".to_owned(), self.repository.owner().to_owned()),
            ("name".to_owned(), self.repository.name().to_owned()),
        ]);
        let mut fields = String::from("isPrivate");
        if commit.is_none() {
            fields += &format!(
                " defaultBranchRef {{ name target {{ oid ... on Commit {{ tree {{ {ENTRIES} }} }} }} }}"
            );
        }
        for (number, (detail, path)) in batch.iter().enumerate() {
            let (name, selection) = match detail {
                Detail::Entries => (alias(number), format!("... on Tree {{ {ENTRIES} }}")),
                Detail::Text(_) => (alias(number), "... on Blob { oid text }".to_owned()),
            };
            fields += &format!(" {name}: object(expression: ${name}) {{ __typename {selection} }}");
            variables.insert(name, format!("{}:{path}", commit.unwrap_or("HEAD")));
        }
        let declared: Vec<_> = variables.keys().map(|name| format!("${name}: String!")).collect();
        let query = format!(
            "query({}) {{ repository(owner: $owner, name: $name) {{ {fields} }} }}",
            declared.join(", ")
        );
        let data: Data =
            self.github.graphql(&Query { query, variables }, feedzone_http::Repeat::Safe).await?;
        data.repository.ok_or_else(|| GitHubError::unusable("it holds no repository"))
    }
}

fn alias(number: usize) -> String {
    format!("path{number}")
}

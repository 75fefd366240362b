//! As much of git as the routes need. Blobs have git's own names; a tree is a flat list of paths.

use std::collections::BTreeMap;

use sha1::{Digest, Sha1};

/// The name of each file's blob, by path.
pub(super) type Tree = BTreeMap<String, String>;

pub(super) struct Commit {
    pub(super) message: String,
    pub(super) tree: String,
    pub(super) parent: Option<String>,
}

#[derive(Default)]
pub(super) struct Repository {
    pub(super) blobs: BTreeMap<String, Vec<u8>>,
    pub(super) trees: BTreeMap<String, Tree>,
    pub(super) commits: BTreeMap<String, Commit>,
    pub(super) head: Option<String>,
}

impl Repository {
    pub(super) fn add_blob(&mut self, contents: &[u8]) -> String {
        let name = name_of("blob", contents);
        self.blobs.insert(name.clone(), contents.to_vec());
        name
    }

    pub(super) fn add_tree(&mut self, tree: Tree) -> String {
        let name = name_of("tree", format!("{tree:?}").as_bytes());
        self.trees.insert(name.clone(), tree);
        name
    }

    /// The count stands in for the time, which makes each commit a new one.
    pub(super) fn add_commit(&mut self, commit: Commit) -> String {
        let name = name_of("commit", &self.commits.len().to_be_bytes());
        self.commits.insert(name.clone(), commit);
        name
    }

    pub(super) fn commit_files<'a>(
        &mut self,
        message: &str,
        files: impl IntoIterator<Item = (&'a str, Option<&'a [u8]>)>,
    ) {
        let mut tree = self.head_tree();
        for (path, contents) in files {
            match contents {
                Some(contents) => tree.insert(path.to_owned(), self.add_blob(contents)),
                None => tree.remove(path),
            };
        }
        let (tree, parent) = (self.add_tree(tree), self.head.clone());
        self.head = Some(self.add_commit(Commit { message: message.to_owned(), tree, parent }));
    }

    pub(super) fn commit_from_outside(&mut self, path: &str, contents: Option<&[u8]>) {
        self.commit_files("Edit by hand", [(path, contents)]);
    }

    pub(super) fn tree_of(&self, commit: &str) -> Option<&Tree> {
        self.trees.get(&self.commits.get(commit)?.tree)
    }

    pub(super) fn head_tree(&self) -> Tree {
        self.head.as_ref().and_then(|head| self.tree_of(head)).cloned().unwrap_or_default()
    }

    pub(super) fn files(&self) -> BTreeMap<String, Vec<u8>> {
        self.head_tree().into_iter().map(|(path, blob)| (path, self.blobs[&blob].clone())).collect()
    }

    /// A commit's name, then those of its ancestors.
    pub(super) fn line_from<'a>(
        &'a self,
        newest: Option<&'a str>,
    ) -> impl Iterator<Item = &'a str> {
        std::iter::successors(newest, |name| self.commits.get(*name)?.parent.as_deref())
    }

    pub(super) fn messages(&self) -> Vec<String> {
        let line = self.line_from(self.head.as_deref());
        line.filter_map(|name| self.commits[name].message.lines().next().map(str::to_owned))
            .collect()
    }
}

pub(super) fn name_of(kind: &str, contents: &[u8]) -> String {
    let mut hasher = Sha1::new();
    hasher.update(format!("{kind} {}\0", contents.len()));
    hasher.update(contents);
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

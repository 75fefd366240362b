//! The shared set: the only files that leave the store, and their mirror in a secret gist.

use std::collections::BTreeMap;

use feedzone_render::readme::BRIEF;
use feedzone_store::{ContentId, Gist, Gists, GitHubError, Mirrored, Store};
use serde::{Deserialize, Serialize};

use crate::Failure;

/// Holds the redacted copy of each file that has something private in it.
pub(crate) const FOLDER: &str = ".feedzone/shared";

/// The setting `share`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Scope {
    #[default]
    All,
    /// The brief and the reports.
    Brief,
    Off,
}

/// By the path that readers ask for.
pub(crate) type SharedSet = BTreeMap<String, SharedFile>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SharedFile {
    /// Where the store keeps it.
    pub(crate) path: String,
    pub(crate) id: ContentId,
}

impl Scope {
    pub(crate) fn covers(self, path: &str) -> bool {
        match self {
            Self::All => true,
            Self::Brief => path == BRIEF || path.starts_with("reports/"),
            Self::Off => false,
        }
    }
}

/// The contents of these shared files. One that is not byte for byte what a sync shared is left
/// out: whoever changed it may have put anything there.
pub(crate) async fn read<'a>(
    store: &dyn Store,
    wanted: impl Iterator<Item = (&'a String, &'a SharedFile)> + Clone,
) -> Result<BTreeMap<String, Vec<u8>>, Failure> {
    let paths: Vec<&str> = wanted.clone().map(|(_, file)| file.path.as_str()).collect();
    let mut files = store.look(&paths, &[]).await?.files;
    let checked = |(name, file): (&String, &SharedFile)| {
        Some((
            name.clone(),
            files.remove(&file.path).filter(|bytes| ContentId::of(bytes) == file.id)?,
        ))
    };
    Ok(wanted.filter_map(checked).collect())
}

/// The gist, as one run finds and leaves it. Nothing here fails a sync: the next one tries again.
#[derive(Default)]
pub(crate) struct Mirror {
    /// `None` without a token. Such a run leaves the gist and its addresses alone.
    gists: Option<Gists>,
    pub(crate) gist: Option<Gist>,
    /// What the gist holds, if it could be read.
    found: Option<Mirrored>,
    wanted: bool,
    /// This run made the gist, and no state names it yet.
    is_new: bool,
    pub(crate) failure: Option<GitHubError>,
}

impl Mirror {
    /// Reads the gist that the state names, or deletes it if sharing is no longer `wanted`.
    pub(crate) async fn open(gists: Option<Gists>, gist: Option<Gist>, wanted: bool) -> Self {
        let mut mirror = Self { gists, gist, wanted, ..Self::default() };
        if !wanted && mirror.gists.is_none() && mirror.gist.is_some() {
            tracing::warn!("{STILL_THERE}. {STILL_THERE_REMEDY}");
        }
        if let Some((gists, gist)) = mirror.gists.as_ref().zip(mirror.gist.as_ref()) {
            let found = if wanted {
                gists.read(gist).await
            } else {
                gists.delete(gist).await.map(|()| None)
            };
            match mirror.note(found) {
                Some(None) => mirror.gist = None,
                found => mirror.found = found.flatten(),
            }
        }
        mirror
    }

    pub(crate) fn gists(&self) -> Option<&Gists> {
        self.gists.as_ref()
    }

    /// Whether the files must be written with other addresses than those of `named`.
    pub(crate) fn differs_from(&self, named: Option<&Gist>) -> bool {
        self.gist.as_ref() != named || self.is_missing()
    }

    fn is_missing(&self) -> bool {
        self.wanted && self.gists.is_some() && self.gist.is_none()
    }

    /// Makes the gist if it is missing, since the brief lists its addresses. It is found again by
    /// its description if this run dies before the state names it.
    pub(crate) async fn ensure(&mut self, owner: &ContentId) {
        let Some(gists) = self.gists.clone().filter(|_| self.is_missing()) else { return };
        let made = async {
            let description = format!("feedzone training data {:.12}", owner.to_string());
            let gist = gists
                .find_or_create(&description, BRIEF, "The first sync has not finished.\n")
                .await?;
            Ok((gists.read(&gist).await?, gist))
        };
        if let Some((found, gist)) = self.note(made.await) {
            (self.gist, self.found, self.is_new) = (Some(gist), found, true);
        }
    }

    /// After a racing run has committed, its choice stands, and a second gist must not.
    pub(crate) async fn give_way_to(&mut self, theirs: Option<&Gist>, wanted: bool) {
        if self.is_new && wanted && theirs.is_none() {
            return;
        }
        let ours = self.gist.take().filter(|ours| self.is_new && Some(ours) != theirs);
        if let Some((gists, ours)) = self.gists.as_ref().zip(ours) {
            let deleted = gists.delete(&ours).await;
            self.note(deleted);
        }
        *self = Self::open(self.gists.take(), theirs.cloned(), wanted).await;
    }

    /// Makes the gist hold the shared set and nothing else.
    pub(crate) async fn update(&mut self, store: &dyn Store, shared: &SharedSet) {
        let (Some(gists), Some(gist), Some(found)) = (&self.gists, &self.gist, &self.found) else {
            return;
        };
        let outdated =
            shared.iter().filter(|(path, file)| !found.holds(&Gist::name_for(path), &file.id));
        let is_shared = |name: &&str| shared.keys().any(|path| Gist::name_for(path) == *name);
        let mut changes: BTreeMap<_, _> = found
            .names()
            .filter(|name| !is_shared(name))
            .map(|name| (name.to_owned(), None))
            .collect();
        if outdated.clone().next().is_some() {
            match read(store, outdated).await {
                Ok(files) => changes.extend(files.into_iter().map(|(path, bytes)| {
                    (Gist::name_for(&path), Some(String::from_utf8_lossy(&bytes).into_owned()))
                })),
                Err(failure) => {
                    return tracing::warn!(
                        "The gist was not updated: {failure}. The next run tries again"
                    );
                }
            }
        }
        if !changes.is_empty() {
            let written = gists.write(gist, &changes).await;
            self.note(written);
        }
    }

    /// GitHub says "not found" to a token that may not write this gist.
    pub(crate) fn is_refused(&self) -> bool {
        self.failure.as_ref().is_some_and(|error| error.is_refusal() || error.is_not_found())
    }

    fn note<T>(&mut self, result: Result<T, GitHubError>) -> Option<T> {
        result
            .map_err(|error| {
                self.failure = Some(error.clone());
                let remedy =
                    if self.is_refused() { GIST_TOKEN_REMEDY } else { "The next run tries again." };
                tracing::warn!("The gist was not updated: {error}. {remedy}");
            })
            .ok()
    }
}

pub(crate) const GIST_TOKEN_REMEDY: &str = "Put a current GitHub token of the gist's owner, allowed to write gists, in FEEDZONE_GIST_TOKEN.";

pub(crate) const STILL_THERE: &str =
    "Sharing is off, but the gist has not been deleted and can still be read";
pub(crate) const STILL_THERE_REMEDY: &str =
    "Sync once with FEEDZONE_GIST_TOKEN set, or delete it yourself among your gists on GitHub.";

//! Secret gists: unlisted, but open to anyone who has the address.

use std::collections::BTreeMap;

use feedzone_http::Repeat;
use http::Method;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{GitHub, GitHubError};
use crate::ContentId;

/// The gists of one token's owner.
#[derive(Clone)]
pub struct Gists(GitHub);

/// Its id is as good as a password for its files, so its debug form is empty.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gist {
    id: String,
    /// A file's name after this gives the address of its newest revision.
    raw_url: String,
}

/// The files of a gist, by name.
#[derive(Debug, Default)]
pub struct Mirrored(BTreeMap<String, SentFile>);

#[derive(Deserialize)]
struct SentGist {
    id: String,
    public: bool,
    description: Option<String>,
    files: BTreeMap<String, SentFile>,
}

#[derive(Debug, Deserialize)]
struct SentFile {
    raw_url: String,
    content: Option<String>,
}

impl std::fmt::Debug for Gist {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Gist")
    }
}

impl Gist {
    /// A gist has no folders, so `reports/week.md` is `reports-week.md` there.
    pub fn name_for(path: &str) -> String {
        path.replace('/', "-")
    }

    /// Stays the same from one revision to the next.
    pub fn url_of(&self, path: &str) -> String {
        format!("{}{}", self.raw_url, Self::name_for(path))
    }
}

impl Mirrored {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// A large file's text is cut short, but its address names its contents.
    pub fn holds(&self, name: &str, id: &ContentId) -> bool {
        self.0.get(name).is_some_and(|file| {
            file.raw_url.contains(&id.to_string())
                || file.content.as_ref().is_some_and(|text| ContentId::of(text.as_bytes()) == *id)
        })
    }
}

impl SentGist {
    fn into_gist(self) -> Result<Gist, GitHubError> {
        let base = self.files.values().find_map(|file| file.raw_url.rsplit_once("/raw/"));
        let (base, _) = base.ok_or_else(|| GitHubError::unusable("the gist has no raw address"))?;
        Ok(Gist { raw_url: format!("{base}/raw/"), id: self.id })
    }
}

impl Gists {
    pub fn new(github: GitHub) -> Self {
        Self(github)
    }

    pub fn github(&self) -> &GitHub {
        &self.0
    }

    /// `None` if the gist is gone. One that was made public counts as gone, and so gets no more data.
    pub async fn read(&self, gist: &Gist) -> Result<Option<Mirrored>, GitHubError> {
        match self.0.get::<SentGist>(&["gists", &gist.id]).await {
            Ok(sent) => Ok((!sent.public).then_some(Mirrored(sent.files))),
            Err(error) if error.is_not_found() => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Whether GitHub accepts the token for gists.
    pub async fn check(&self) -> Result<(), GitHubError> {
        self.0.order(Method::GET, &["gists"], None, Repeat::Safe).await
    }

    /// The owner's secret gists that have this description.
    async fn find(&self, description: &str) -> Result<Vec<Gist>, GitHubError> {
        let all: Vec<SentGist> = self.0.list(&["gists"], &[]).await?;
        let ours = all
            .into_iter()
            .filter(|gist| !gist.public && gist.description.as_deref() == Some(description));
        ours.map(SentGist::into_gist).collect()
    }

    /// The gist with this description; if there is none, a new one that holds `name` with `text`.
    pub async fn find_or_create(
        &self,
        description: &str,
        name: &str,
        text: &str,
    ) -> Result<Gist, GitHubError> {
        if let Some(found) = self.find(description).await?.pop() {
            return Ok(found);
        }
        let new = json!({"description": description, "public": false, "files": {name: {"content": text}}});
        match self.0.send::<SentGist>(Method::POST, &["gists"], &new, Repeat::Never).await {
            Err(error) if error.leaves_doubt() => self.find(description).await?.pop().ok_or(error),
            created => created?.into_gist(),
        }
    }

    /// Writes files, and deletes those without text, in one revision.
    pub async fn write(
        &self,
        gist: &Gist,
        files: &BTreeMap<String, Option<String>>,
    ) -> Result<(), GitHubError> {
        let files: BTreeMap<_, _> = files
            .iter()
            .map(|(name, text)| (name, text.as_ref().map(|text| json!({"content": text}))))
            .collect();
        self.0
            .order(
                Method::PATCH,
                &["gists", &gist.id],
                Some(&json!({"files": files})),
                Repeat::Safe,
            )
            .await
    }

    /// Deletes it with all its revisions. GitHub says "not found" of another account's gist too,
    /// so that answer is checked.
    pub async fn delete(&self, gist: &Gist) -> Result<(), GitHubError> {
        match self.0.order(Method::DELETE, &["gists", &gist.id], None, Repeat::Safe).await {
            Err(error) if error.is_not_found() && self.read(gist).await?.is_none() => Ok(()),
            outcome => outcome,
        }
    }
}

//! Setting a repository up: creating it, and its secrets.

use base64::prelude::{BASE64_STANDARD, Engine};
use crypto_box::PublicKey;
use crypto_box::aead::OsRng;
use feedzone_http::{Repeat, Secret};
use http::Method;
use serde::Deserialize;
use serde_json::json;

use super::{GitHub, GitHubError, Repository};

#[derive(Clone, Debug, Deserialize)]
pub struct RepositoryFacts {
    pub private: bool,
    pub has_issues: bool,
    permissions: Option<Permissions>,
}

#[derive(Clone, Debug, Deserialize)]
struct Permissions {
    push: bool,
}

impl RepositoryFacts {
    /// Whether the token's owner may push, if GitHub tells.
    pub fn may_push(&self) -> Option<bool> {
        self.permissions.as_ref().map(|permissions| permissions.push)
    }
}

impl GitHub {
    /// The token's owner.
    pub async fn login(&self) -> Result<String, GitHubError> {
        #[derive(Deserialize)]
        struct User {
            login: String,
        }
        self.get::<User>(&["user"]).await.map(|user| user.login)
    }

    /// `None` if there is no such repository, or the token may not see it.
    pub async fn facts(
        &self,
        repository: &Repository,
    ) -> Result<Option<RepositoryFacts>, GitHubError> {
        match self.get(&repository.route(&[])).await {
            Err(error) if error.is_not_found() => Ok(None),
            facts => facts.map(Some),
        }
    }

    /// A private repository of the token's owner, with a first commit.
    pub async fn create_repository(&self, repository: &Repository) -> Result<(), GitHubError> {
        let new = json!({"name": repository.name(), "private": true, "auto_init": true, "description": "Training data, synced by feedzone"});
        match self.order(Method::POST, &["user", "repos"], Some(&new), Repeat::Never).await {
            Err(error) if error.leaves_doubt() && self.facts(repository).await?.is_some() => Ok(()),
            outcome => outcome,
        }
    }

    /// Each value is sealed with the repository's public key, so only its workflows can read it.
    pub async fn set_secrets(
        &self,
        repository: &Repository,
        secrets: &[(&str, Secret)],
    ) -> Result<(), GitHubError> {
        #[derive(Deserialize)]
        struct Key {
            key_id: String,
            key: String,
        }
        let Key { key_id, key } =
            self.get(&repository.route(&["actions", "secrets", "public-key"])).await?;
        let key =
            BASE64_STANDARD.decode(key).ok().and_then(|bytes| PublicKey::from_slice(&bytes).ok());
        let key = key.ok_or_else(|| GitHubError::unusable("its public key is not one"))?;
        for (name, value) in secrets {
            let sealed =
                key.seal(&mut OsRng, value.expose().as_bytes()).map_err(GitHubError::unusable)?;
            let secret =
                json!({"key_id": key_id, "encrypted_value": BASE64_STANDARD.encode(sealed)});
            self.order(
                Method::PUT,
                &repository.route(&["actions", "secrets", name]),
                Some(&secret),
                Repeat::Safe,
            )
            .await?;
        }
        Ok(())
    }

    pub async fn has_secret(
        &self,
        repository: &Repository,
        name: &str,
    ) -> Result<bool, GitHubError> {
        match self
            .order(
                Method::GET,
                &repository.route(&["actions", "secrets", name]),
                None,
                Repeat::Safe,
            )
            .await
        {
            Err(error) if error.is_not_found() => Ok(false),
            found => found.map(|()| true),
        }
    }
}

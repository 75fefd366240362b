//! GitHub's API, and what feedzone keeps there.

mod admin;
mod api;
mod error;
mod gists;
mod issues;
mod repository;
mod store;

pub use admin::RepositoryFacts;
pub use api::GitHub;
pub use error::GitHubError;
pub use gists::{Gist, Gists, Mirrored};
pub use issues::{Comment, Issue, Issues};
pub use repository::{BadRepository, Repository};
pub use store::GitHubStore;

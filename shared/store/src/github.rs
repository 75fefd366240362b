//! GitHub's API, and what feedzone keeps there.

mod admin;
mod api;
mod gists;
mod issues;
mod store;

pub use admin::RepositoryFacts;
pub use api::GitHub;
pub use gists::{Gist, Gists, Mirrored};
pub use issues::{Comment, Issue, Issues};
pub use store::{GitHubStore, Seen};

use crate::{GitHubError, Repository};

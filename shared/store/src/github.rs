//! GitHub's API, and what feedzone keeps there.

mod api;
mod error;
mod repository;
mod store;

pub use api::GitHub;
pub use error::GitHubError;
pub use repository::{BadRepository, Repository};
pub use store::GitHubStore;

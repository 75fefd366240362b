//! What the router needs of the program that runs it.

use async_trait::async_trait;
use feedzone_jobs::{Failure, Job};

/// A season of daily workouts is a fraction of this.
pub(crate) const BODY_LIMIT: usize = 256 * 1024;

/// Where the router runs.
#[async_trait]
pub trait Site: Send + Sync + 'static {
    /// A fresh job for each request, with its own instant and the current secrets.
    async fn job(&self) -> Result<Job, Failure>;
}

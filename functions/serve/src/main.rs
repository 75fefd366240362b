//! The Lambda function behind the stable URLs.

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use feedzone_jobs::{Failure, Job};
use feedzone_lambda::{Function, log};

/// How long a token that was rotated still works.
const SECRETS_LAST: Duration = Duration::from_secs(10);

struct Site(Function);

#[async_trait]
impl feedzone_api::Site for Site {
    async fn job(&self) -> Result<Job, Failure> {
        self.0.job().await
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), lambda_http::Error> {
    let site = Site(Function::start(SECRETS_LAST).map_err(log::failed)?);
    lambda_http::run(feedzone_api::router(Arc::new(site)).await.map_err(log::failed)?).await
}

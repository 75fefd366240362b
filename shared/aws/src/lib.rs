//! The S3 store, and the AWS account's settings. Only programs link this crate, so the others build
//! without the SDK.

mod s3;

use std::sync::Arc;
use std::time::Duration;

use aws_config::SdkConfig;
use aws_config::meta::region::RegionProviderChain;
use aws_config::timeout::TimeoutConfig;
use aws_sdk_s3::error::{ProvideErrorMetadata, SdkError};
use feedzone_http::STALL_TIMEOUT;
use feedzone_store::{Buckets, Store};
use tokio::sync::OnceCell;

/// The account that the environment's credentials open. Nothing is loaded until it is used.
#[derive(Clone, Default)]
pub struct Aws(Arc<OnceCell<SdkConfig>>);

impl Aws {
    #[cfg(test)]
    fn with(config: SdkConfig) -> Self {
        Self(Arc::new(config.into()))
    }

    pub async fn config(&self) -> &SdkConfig {
        // Other makers' servers have no regions, but the SDK signs with one.
        let region = RegionProviderChain::default_provider().or_else("us-east-1");
        self.0
            .get_or_init(|| {
                aws_config::from_env().region(region).timeout_config(timeouts(0)).load()
            })
            .await
    }
}

impl Buckets for Aws {
    fn open(&self, bucket: &str, prefix: &str) -> Box<dyn Store> {
        Box::new(s3::S3Store::new(self.clone(), bucket, prefix))
    }
}

/// A stalled request ends within 20 s, retries included. An upload gets time for its size on top.
fn timeouts(upload_bytes: usize) -> TimeoutConfig {
    const SLOWEST_BYTES_A_SECOND: usize = 100_000;
    let attempt =
        STALL_TIMEOUT + Duration::from_secs((upload_bytes / SLOWEST_BYTES_A_SECOND) as u64);
    TimeoutConfig::builder()
        .connect_timeout(Duration::from_secs(10))
        .operation_attempt_timeout(attempt)
        .operation_timeout(attempt + Duration::from_secs(5))
        .build()
}

/// The service's code for the error, or else its deepest cause. Its message is left out, as it can
/// quote the request.
pub fn reason<
    E: ProvideErrorMetadata + std::error::Error + 'static,
    R: std::fmt::Debug + 'static,
>(
    error: &SdkError<E, R>,
) -> String {
    let deepest =
        std::iter::successors(Some(error as &dyn std::error::Error), |cause| cause.source()).last();
    error.code().map(str::to_owned).or(deepest.map(ToString::to_string)).unwrap_or_default()
}

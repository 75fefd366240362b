use std::time::Duration;

use crate::MEGABYTE;

/// No usable reply came. The request may or may not have been carried out, unless the variant says.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum HttpError {
    #[error("timeout")]
    Timeout,
    #[error("network: {0}")]
    Network(String),
    #[error("the reply is larger than the limit of {} MB", .limit.div_ceil(MEGABYTE))]
    TooLarge { limit: usize },
    /// The request was not carried out.
    #[error("the service's request limit is reached for the next {} s", .wait.as_secs().max(1))]
    RateLimited { wait: Duration },
    /// The request was not sent.
    #[error("timeout: the run is out of time")]
    OutOfTime,
    /// The request was not sent.
    #[error("the request cannot be made: {0}")]
    Invalid(&'static str),
}

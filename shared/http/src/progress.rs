//! When to give up on a reply that is silent, or drips.

use std::time::Duration;

use tokio::time::Instant;

/// A reply must start within this time, and then bring [`LEAST_BYTES`] in each such time.
pub const STALL_TIMEOUT: Duration = Duration::from_secs(14);
/// Far less than the slowest real connection carries.
const LEAST_BYTES: usize = 4096;

/// Follows the body of one reply.
#[derive(Debug)]
pub struct Progress {
    deadline: Instant,
    received: usize,
}

impl Progress {
    pub fn start() -> Self {
        Self { deadline: Instant::now() + STALL_TIMEOUT, received: 0 }
    }

    /// By when the next piece must have arrived.
    pub fn deadline(&self) -> Instant {
        self.deadline
    }

    pub fn add(&mut self, bytes: usize) {
        self.received += bytes;
        if self.received >= LEAST_BYTES {
            *self = Self::start();
        }
    }
}

//! Jobs that talk to Intervals.icu. Each gets a thread, so that its arithmetic holds up no reader,
//! and a caller who hangs up cannot stop a write halfway.

use feedzone_jobs::Failure;
use tokio::runtime::Handle;
use tokio::sync::{Semaphore, oneshot};

/// Bounds the memory. Further jobs wait for their turn.
static PLACES: Semaphore = Semaphore::const_new(3);
/// That of a program's first thread, on which the command line runs the same jobs.
const STACK_BYTES: usize = 8 << 20;

pub(crate) async fn run<T: Send + 'static>(
    job: impl AsyncFnOnce() -> Result<T, Failure> + Send + 'static,
) -> Result<T, Failure> {
    let broken = || {
        Failure::run(
            "The job ended without a result",
            "Look at the calendar, and try again. Repeating a request is safe.",
        )
    };
    let place = PLACES.acquire().await.map_err(|_| broken())?;
    let (runtime, (sender, receiver)) = (Handle::current(), oneshot::channel());
    let work = move || {
        let _ = sender.send(runtime.block_on(job()));
        drop(place);
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).map_err(|_| broken())?;
    receiver.await.map_err(|_| broken())?
}

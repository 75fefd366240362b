//! Setting up a data repository, and checking one.

mod coach;
pub mod connect;
mod connections;
pub mod doctor;
pub mod import;
pub mod init;
pub mod share;
mod watch;
mod workflows;

use feedzone_render::capabilities::{self, Limit};
use feedzone_store::Store;

use crate::athlete::Snapshot;
use crate::{Failure, Job};
pub use workflows::ActionAddress;

/// Where the last sync's numbers came from, and what they lacked.
async fn capabilities(
    job: &Job,
    store: &dyn Store,
) -> Result<(Option<&'static str>, Vec<Limit>), Failure> {
    let Some(snapshot) = Snapshot::read(job, store).await? else { return Ok(Default::default()) };
    let inputs = snapshot.inputs();
    Ok((capabilities::source(&inputs), capabilities::limits(&inputs)))
}

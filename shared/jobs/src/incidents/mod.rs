//! An issue is an incident: opened once for an episode, kept current, and closed when it is over.

mod episodes;
mod marker;
mod notices;
mod tracker;

use feedzone_render::anomalies::{Finding, Kind};

pub(crate) use episodes::Episodes;
pub use notices::Notifier;
pub(crate) use notices::notify;
pub(crate) use tracker::reconcile;

/// Something that should have an open issue now.
#[derive(Clone, Debug)]
pub(crate) struct Concern {
    pub(crate) kind: Kind,
    /// Tells this episode from earlier ones of its kind. One word.
    pub(crate) episode: String,
    pub(crate) finding: Finding,
}

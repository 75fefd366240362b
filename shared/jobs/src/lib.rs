//! The jobs: the only place where input and output meet the pure crates.

mod connections;
mod failure;
mod incidents;
mod job;
pub mod settings;
pub mod setup;
pub mod share;
mod sharing;
mod state;
pub mod sync;
pub mod write;

pub use connections::Connections;
pub use failure::{Blame, Failure};
pub use job::Job;

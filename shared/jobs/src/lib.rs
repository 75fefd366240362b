//! The jobs: the only place where input and output meet the pure crates.

mod connections;
mod failure;
mod job;
pub mod settings;
mod state;
pub mod sync;

pub use connections::Connections;
pub use failure::{Blame, Failure};
pub use job::Job;

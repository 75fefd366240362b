//! The jobs: the only place where input and output meet the pure crates.

pub mod accounts;
mod calendars;
pub mod club;
pub mod coach;
mod connections;
mod dashboard;
mod drive;
mod failure;
mod free_text;
pub mod health_names;
pub mod imports;
mod incidents;
mod job;
pub mod report;
pub mod settings;
pub mod setup;
pub mod share;
mod sharing;
mod shelf;
mod state;
pub mod sync;
pub mod wearables;
pub mod write;

pub use connections::Connections;
pub use dashboard::Dashboard;
pub use failure::{Blame, Failure};
pub use incidents::Notifier;
pub use job::Job;
pub use shelf::Shelf;

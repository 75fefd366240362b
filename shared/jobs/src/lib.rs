//! The jobs: the only place where input and output meet the pure crates.
//!
//! A module imports only those on the lines below its own:
//!
//! ```text
//! setup
//! command                  the only module that puts jobs in sequence
//! sync, write, coach       none of which calls another
//! athlete, sharing, notify
//! sources
//! state
//! job
//! settings, failure, free_text, health_names
//! ```

mod athlete;
pub mod coach;
pub mod command;
mod dossier;
mod failure;
mod free_text;
pub mod health_names;
mod job;
mod notify;
pub mod predictions;
pub mod settings;
pub mod setup;
pub mod sharing;
mod sources;
mod state;
pub mod sync;
pub mod write;

pub use failure::ErrorKind;
pub use failure::Failure;
pub use failure::Problem;
pub use job::Connections;
pub use job::Job;
pub use job::Notifier;
pub use sharing::files::SharedFiles;
pub use state::dashboard::Dashboard;

//! Setting up a data repository, and checking one.

pub mod doctor;
pub mod init;
mod workflows;

pub use workflows::ActionAddress;

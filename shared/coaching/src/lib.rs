//! The coach: a library of workouts, the rules of a week, and the plans that keep to them.
//!
//! Invariant: no network, clock or environment. The same athlete, settings and log give the same plan.
//!
//! Modules depend one way: the planners use `situation`, which uses `log`, which stores `records`.

pub mod block;
pub mod calendar;
pub mod checkin;
mod choice;
mod compose;
pub mod goals;
mod growth;
pub mod habits;
pub mod hard;
mod library;
pub mod log;
pub mod preferences;
pub mod proposals;
mod records;
pub mod review;
pub mod rules;
mod seal;
pub mod season;
mod session;
mod situation;
pub mod step;
#[cfg(test)]
mod testing;
pub mod today;
mod volume;
pub mod week;

pub use library::Kind;
pub use session::{Session, Source};
pub use situation::Situation;

//! Where an athlete stands, worked out from their records: [`assess`] turns [`Inputs`] into one
//! [`Assessment`].
//!
//! Invariant: no network, clock or environment, and no file format. Equal inputs give an equal
//! assessment. Each folder uses only those before it: `prescription`, `details`, `inputs`, `body`,
//! `training`, `season`, `racing`, `today`, `workouts`, `review`.

mod assessment;
pub mod body;
pub mod details;
pub mod display;
pub mod inputs;
pub mod numbers;
pub mod prescription;
pub mod racing;
pub mod review;
pub mod season;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
pub mod today;
pub mod training;
pub mod wording;
pub mod workouts;

pub use assessment::{Adherence, Assessment, assess};
pub use inputs::{Basis, Inputs, Options, Source, StaleSource};

/// The version that the documents name as their producer's.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

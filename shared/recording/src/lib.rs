//! Activity files, account exports and route files, read into the model.
//!
//! Invariant: no network, clock or environment. Only [`route`] gives out coordinates. An activity is
//! kept as what was measured from it, which does not depend on the athlete's thresholds.

mod apple;
mod archive;
mod bundle;
mod clock;
mod contents;
mod duplicates;
mod earth;
mod fault;
mod file;
mod fit;
mod garmin_export;
pub mod grade;
mod harvest;
mod importer;
mod pace;
mod parallel;
mod reading;
mod record;
pub mod route;
mod samples;
mod seconds;
mod seekable;
mod seen;
mod series;
mod sport;
mod strava;
mod to_activity;
mod trace;
mod tracks;
mod xml;

pub use contents::is_importable;
pub use duplicates::Span;
pub use fault::{Fault, Problem};
pub use importer::Importer;
pub use record::{Damage, Imported, Origin};
pub use seen::{Outcome, Seen};
pub use sport::sport_named;
pub use to_activity::effort_load;
pub use trace::Trace;

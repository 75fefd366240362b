//! Activity files, account exports and route files, read into the model.
//!
//! Invariant: no network, clock or environment. Only [`route`] gives out coordinates. An activity is
//! kept as what was measured from it, which does not depend on the athlete's thresholds.

mod archive;
mod bundle;
mod duplicates;
mod fault;
mod file;
mod fit;
mod record;
pub mod route;
mod samples;
mod sport;
mod strava;
mod to_activity;
mod tracks;
mod xml;

pub use bundle::{Importer, is_importable};
pub use duplicates::Span;
pub use fault::{Fault, Problem};
pub use record::{Imported, Origin};
pub use sport::sport_named;
pub use to_activity::effort_load;

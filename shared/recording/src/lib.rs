//! Activity files and account exports, read into the model.
//!
//! Invariant: no network, clock or environment, and no coordinate leaves this crate. A recording is
//! kept as what was measured from it, which does not depend on the athlete's thresholds.

mod archive;
mod bundle;
mod duplicates;
mod fault;
mod file;
mod fit;
mod record;
mod samples;
mod sport;
mod strava;
mod to_activity;
mod xml;

pub use bundle::{Harvest, is_importable};
pub use duplicates::Span;
pub use fault::{Fault, Problem};
pub use record::{Imported, Origin};
pub use sport::sport_named;
pub use to_activity::effort_load;

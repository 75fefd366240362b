//! Activity files and account exports, read into the model.
//!
//! Invariant: no network, clock or environment, and no coordinate leaves this crate. A recording is
//! kept as what was measured from it, which does not depend on the athlete's thresholds.

mod archive;
mod bundle;
mod fault;
mod file;
mod fit;
mod judge;
mod record;
mod same;
mod samples;
mod sport;
mod strava;
mod xml;

pub use bundle::{Harvest, is_importable};
pub use fault::{Fault, Problem};
pub use judge::effort_load;
pub use record::{Imported, Origin};
pub use same::Span;
pub use sport::sport_named;

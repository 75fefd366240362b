//! The crate through its public API.

#![expect(clippy::unwrap_used, reason = "a test's helpers fail it by panicking")]

mod files;
mod problems;
mod properties;
mod reading;
mod recorded;
mod tolerated;

use feedzone_model::Thresholds;
use feedzone_workout::Context;

/// FTP 250 W on the bike, 4:10/km on foot, 1:20/100m in a 25 m pool.
fn athlete(sport: &str) -> Context {
    let thresholds = Thresholds {
        ftp: sport.ends_with("Ride").then_some(250.0),
        lthr: Some(170.0),
        max_hr: Some(190.0),
        threshold_pace: Some(if sport == "Swim" { 1.25 } else { 4.0 }),
        ..Thresholds::default()
    };
    Context { sport: sport.into(), thresholds, pool_length: Some(25.0), ..Context::default() }
}

//! The JSON files in Section 11's format, and `progression.json`, made from an assessment.
//!
//! Invariant: pure, and it advises nothing of its own. The files keep Section 11's keys and measured
//! values, and every conclusion in them is the assessment's. The coach does not depend on this crate.

mod ftp_history;
pub mod history;
pub mod intervals;
pub mod json;
pub mod latest;
pub mod plan_match;
pub mod progression;
pub mod routes;
pub mod saved_workouts;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod wellness;

use chrono::{DateTime, Utc};
use feedzone_analysis::inputs::ftp::FtpLog;
use feedzone_analysis::training::days::Days;
use feedzone_analysis::{Assessment, Inputs};
use schemars::Schema;

use crate::history::History;
use crate::intervals::IntervalsDocument;
use crate::json::schema;
use crate::latest::{Latest, Layout};
use crate::progression::Progression;
use crate::routes::RoutesDocument;
use crate::saved_workouts::SavedWorkouts;

#[derive(Clone, Debug, PartialEq)]
pub struct Documents {
    pub latest: Latest,
    pub history: History,
    pub intervals: IntervalsDocument,
    pub routes: RoutesDocument,
    /// `progression.json`: as much of the key workouts as a chat can read.
    pub progression: Progression,
}

impl Documents {
    pub fn new(inputs: &Inputs, assessment: &Assessment) -> Self {
        let progression = Progression::of(inputs, &assessment.key_workouts);
        Self::with_records_of(inputs.now, inputs, assessment, progression)
    }

    /// Only the opening of `latest.json` tells of this run. The rest carries `time`, that of the last news.
    pub fn with_records_of(
        time: DateTime<Utc>,
        inputs: &Inputs,
        assessment: &Assessment,
        mut progression: Progression,
    ) -> Self {
        let days = Days::of(inputs);
        let mut history = History::of(inputs, &days, assessment);
        let mut intervals = intervals::document(inputs);
        let mut routes = routes::document(inputs);
        let mut latest = Latest::new(inputs, assessment, &days, &history, &intervals);
        [
            history.generated_at,
            intervals.generated_at,
            progression.generated_at,
            routes.generated_at,
            latest.derived_metrics.calculation_timestamp,
        ] = [(); 5].map(|()| Inputs { now: time, ..*inputs }.timestamp());
        Self { latest, history, intervals, routes, progression }
    }

    /// `latest`, `history`, `intervals`, `routes` and `progression` as they are written. Here the
    /// writing is compiled for speed, which in the caller's crate it is not.
    pub fn to_bytes(&self, layout: Layout) -> serde_json::Result<[Vec<u8>; 5]> {
        Ok([
            self.latest.to_bytes(layout)?,
            json::to_bytes(&self.history)?,
            json::to_bytes(&self.intervals)?,
            json::to_bytes(&self.routes)?,
            self.progression.to_bytes()?,
        ])
    }
}

/// The JSON Schema of each file as it is written, by file name.
pub fn schemas() -> Vec<(&'static str, Schema)> {
    vec![
        ("latest.json", schema::<Latest>()),
        ("history.json", schema::<History>()),
        ("intervals.json", schema::<IntervalsDocument>()),
        ("routes.json", schema::<RoutesDocument>()),
        ("ftp_history.json", schema::<FtpLog>()),
        ("progression.json", schema::<Progression>()),
        ("saved_workouts.json", schema::<SavedWorkouts>()),
    ]
}

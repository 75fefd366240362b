//! What a sync came to, for programs.

use feedzone_analysis::StaleSource;
use serde::Serialize;

use super::{Outcome, Report};
use crate::club::{Turn, TurnResult};

#[derive(Serialize)]
pub struct Facts<'a> {
    outcome: &'static str,
    store: &'a str,
    files: &'a [String],
    stale_sources: &'a [StaleSource],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    athletes: &'a [Turn],
}

impl Report {
    /// It holds no health data, so it may be logged.
    pub fn facts(&self) -> Facts<'_> {
        let bare = |outcome| Facts {
            outcome,
            store: &self.location,
            files: &[],
            stale_sources: &[],
            athletes: &[],
        };
        match &self.outcome {
            Outcome::Published(published) => Facts {
                files: &published.files,
                stale_sources: &published.summary.stale,
                ..bare("published")
            },
            Outcome::NothingNew { stale, .. } => {
                Facts { stale_sources: stale, ..bare("nothing_new") }
            }
            Outcome::Overtaken => bare("overtaken"),
            Outcome::Busy => bare("busy"),
            Outcome::Club(athletes) => Facts { athletes, ..bare("club") },
        }
    }

    /// False if the sync of one of a club's athletes failed.
    pub fn is_success(&self) -> bool {
        !matches!(&self.outcome, Outcome::Club(turns) if turns.iter().any(|turn| matches!(turn.result, TurnResult::Failed(_))))
    }
}

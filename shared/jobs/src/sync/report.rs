//! What a sync came to, for programs.

use feedzone_analysis::StaleSource;
use feedzone_render::summary;
use serde::Serialize;

use super::{Outcome, Report};
use crate::Failure;

#[derive(Serialize)]
pub struct Facts<'a> {
    outcome: &'static str,
    store: &'a str,
    files: &'a [String],
    stale_sources: &'a [StaleSource],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    athletes: &'a [AthleteResult],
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

    /// The result, for a person.
    pub fn lines(&self) -> Vec<String> {
        let Self { location, outcome } = self;
        match outcome {
            Outcome::Published(published) => {
                let mut lines = published.summary.lines();
                lines.extend([
                    String::new(),
                    format!("Published to {location}: {}", published.files.join(", ")),
                ]);
                lines.extend(
                    published
                        .new_address
                        .iter()
                        .map(|url| format!("Your chat's new address: {url}")),
                );
                lines
            }
            Outcome::NothingNew { published_at, stale } => {
                let unchanged = format!(
                    "Nothing new: {location} is as published at {:.16} UTC.",
                    published_at.to_string()
                );
                [unchanged].into_iter().chain(summary::stale(stale)).collect()
            }
            Outcome::Overtaken => vec![format!("A later run has already published to {location}.")],
            Outcome::Busy => Vec::new(),
            Outcome::Club(turns) => turns.iter().map(ToString::to_string).collect(),
        }
    }

    /// Takes over what a second sync of the same run has published.
    pub(crate) fn follow_with(&mut self, later: Self) {
        let Outcome::Published(mut published) = later.outcome else { return };
        if let Outcome::Published(earlier) = &mut self.outcome {
            published.new_address = published.new_address.or(earlier.new_address.take());
        }
        self.outcome = Outcome::Published(published);
    }

    /// False if the sync of one of a club's athletes failed.
    pub fn is_success(&self) -> bool {
        !matches!(&self.outcome, Outcome::Club(turns) if turns.iter().any(|turn| matches!(turn.result, AthleteOutcome::Failed(_))))
    }
}

#[derive(Debug, Serialize)]
pub struct AthleteResult {
    pub athlete: String,
    #[serde(flatten)]
    pub result: AthleteOutcome,
}

#[derive(Debug, Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum AthleteOutcome {
    Published,
    NothingNew,
    /// The key's allowance or the run's time is spent. The athlete is among the first next time.
    Postponed,
    Failed(Failure),
}

impl std::fmt::Display for AthleteResult {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}: ", self.athlete)?;
        match &self.result {
            AthleteOutcome::Published => write!(formatter, "published"),
            AthleteOutcome::NothingNew => write!(formatter, "nothing new"),
            AthleteOutcome::Postponed => {
                write!(formatter, "left for a later run, to stay within the limits")
            }
            AthleteOutcome::Failed(failure) => {
                write!(formatter, "FAILED. {}", failure.with_remedy())
            }
        }
    }
}

//! The run that fetched the records: how it was started, and what it could fetch.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Source;

/// What only the run knows. The state keeps it, so that its files can be made again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RunRecord {
    pub mode: RunMode,
    pub budget: Budget,
    /// When each feed was last fetched, or found unchanged.
    pub succeeded_at: BTreeMap<Feed, DateTime<Utc>>,
    pub failing: BTreeSet<Feed>,
    /// Older intervals are left for a later run.
    pub backfill_deferred: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RunMode {
    HostedScheduled,
    OnDemand,
    #[default]
    Manual,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Budget {
    /// To Intervals.icu.
    pub requests_this_run: usize,
    pub provider_daily_limit: Option<usize>,
    pub sync_remaining: Option<usize>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Feed {
    Profile,
    Activities,
    Wellness,
    Calendar,
    HealthEvents,
    History,
    AggregateCurves,
    Messages,
    SavedWorkouts,
    ActivityDetails,
    ActivityStreams,
    RouteAttachments,
}

impl Feed {
    /// Each with its words, and the source whose failure is its own.
    pub const ALL: [(Self, &str, Option<Source>); 12] = [
        (Self::Profile, "The profile", Some(Source::Athlete)),
        (Self::Activities, "The activities", Some(Source::Activities)),
        (Self::Wellness, "The wellness records", Some(Source::Wellness)),
        (Self::Calendar, "The calendar", Some(Source::Events)),
        (Self::HealthEvents, "Illness and injury entries", Some(Source::Events)),
        (Self::History, "The older records", None),
        (Self::AggregateCurves, "The power and heart-rate curves", Some(Source::Curves)),
        (Self::Messages, "Comments on activities", Some(Source::Messages)),
        (Self::SavedWorkouts, "The saved workouts", Some(Source::SavedWorkouts)),
        (Self::ActivityDetails, "Some intervals", Some(Source::Intervals)),
        (Self::ActivityStreams, "Some recordings", Some(Source::Streams)),
        (Self::RouteAttachments, "Some route files", None),
    ];
}

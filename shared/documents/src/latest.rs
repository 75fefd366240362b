//! `latest.json`: where the athlete stands today.

pub mod activities;
pub(crate) mod alerts;
mod chunks;
mod consistency;
mod freshness;
mod guide;
mod hard_days;
mod metrics;
mod overview;
mod planned;
mod profile;
mod readiness;
mod sleep;
mod status;
mod totals;

use feedzone_analysis::body::health::HealthContext;
use feedzone_analysis::season::races::RaceCalendar;
use feedzone_analysis::season::stage::Stage;
use feedzone_analysis::training::days::Days;
use feedzone_analysis::training::zones::IntensityLegend;
use feedzone_analysis::{Assessment, Inputs, StaleSource, VERSION};
use schemars::JsonSchema;
use serde::Serialize;

use crate::history::{History, HistoryStatus};
use crate::intervals::IntervalsDocument;
use crate::json;
use crate::latest::activities::RecentActivity;
use crate::latest::alerts::Alert;
use crate::latest::chunks::{Chunk, WellnessSummary};
use crate::latest::freshness::{ExportFreshness, SourceFreshness};
use crate::latest::planned::{PlannedWorkout, SummaryStats};
use crate::latest::readiness::{CheckedIn, Readiness};
use crate::latest::sleep::SleepContext;
use crate::wellness::{self, WellnessRow};

pub use guide::{Guide, Scale, Scales, ZonePreference};
pub use metrics::{DataQuality, DerivedMetrics, PowerModelSource};
pub use overview::DataOverview;
pub use profile::{AthleteProfile, HeightDisplay};
pub use status::{CurrentMetrics, CurrentStatus, ReadingSource};
pub use totals::{QuickStats, Summary, TypeSummary, WeeklySummary};

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Latest {
    #[serde(rename = "READ_THIS_FIRST")]
    pub read_this_first: Guide,
    pub data_overview: DataOverview,
    pub metadata: Metadata,
    pub export_freshness: ExportFreshness,
    pub source_freshness: SourceFreshness,
    pub athlete_profile: AthleteProfile,
    pub athlete_notes: Option<String>,
    /// Most urgent first.
    pub alerts: Vec<Alert>,
    pub readiness_decision: Readiness,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check_in: Option<CheckedIn>,
    /// The coach's phase and week. `phase_detection` only describes the weeks behind.
    pub stage: Stage,
    pub health_context: HealthContext,
    pub history: HistoryStatus,
    pub summary: Summary,
    pub current_status: CurrentStatus,
    pub derived_metrics: DerivedMetrics,
    pub report_intensity_schema: IntensityLegend,
    /// Four, newest first.
    pub rolling_7d_chunks: Vec<Chunk>,
    pub wellness_28d: WellnessSummary,
    pub sleep_context: SleepContext,
    /// The last 28 days, newest first.
    pub recent_activities: Vec<RecentActivity>,
    /// Oldest first.
    pub wellness_data: Vec<WellnessRow>,
    /// Every calendar entry of the next 42 days.
    pub planned_workouts: Vec<PlannedWorkout>,
    pub workout_summary_stats: SummaryStats,
    pub weekly_summary: WeeklySummary,
    pub race_calendar: RaceCalendar,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Metadata {
    /// Always `REDACTED`.
    pub athlete_id: &'static str,
    /// In UTC.
    pub last_updated: String,
    /// How many days `summary`, `wellness_data` and `quick_stats` cover.
    pub data_range_days: u32,
    pub extended_range_days: u32,
    pub version: &'static str,
    /// Data that could not be fetched in this run. Its last good values stand in.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stale_sources: Vec<StaleSource>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Section 11's, with a line for each value.
    Indented,
    /// A line for each activity, day and metric. ChatGPT reads about 500 lines of a page.
    ForChats,
}

/// Cuts the written file after its opening, which alone tells of the run that wrote it.
pub fn split_opening(file: &[u8]) -> Option<(&[u8], &[u8])> {
    const REST: &[u8] = b"\n  \"athlete_profile\":";
    file.windows(REST.len()).position(|it| it == REST).map(|at| file.split_at(at + 1))
}

impl Latest {
    pub(crate) fn to_bytes(&self, layout: Layout) -> serde_json::Result<Vec<u8>> {
        match layout {
            Layout::Indented => json::to_bytes(self),
            Layout::ForChats => json::to_bytes_folded(self, 2),
        }
    }

    pub(crate) fn new(
        inputs: &Inputs,
        assessment: &Assessment,
        days: &Days,
        history: &History,
        intervals: &IntervalsDocument,
    ) -> Self {
        let alerts = alerts::raise(inputs, assessment);
        let (planned_workouts, workout_summary_stats) = planned::workouts(inputs);
        Self {
            read_this_first: Guide::of(inputs, days),
            data_overview: DataOverview::of(inputs),
            export_freshness: ExportFreshness::of(inputs),
            source_freshness: SourceFreshness::of(inputs),
            metadata: Metadata {
                athlete_id: "REDACTED",
                last_updated: inputs.timestamp(),
                data_range_days: inputs.options.display_days,
                extended_range_days: 28,
                version: VERSION,
                stale_sources: inputs.stale.to_vec(),
            },
            athlete_profile: AthleteProfile::of(&inputs.athlete.profile, inputs.today),
            athlete_notes: inputs.athlete.profile.notes.clone(),
            readiness_decision: Readiness::new(inputs, assessment, &alerts),
            alerts,
            stage: assessment.stage,
            check_in: CheckedIn::new(inputs, &assessment.verdict),
            health_context: assessment.health.clone(),
            history: history.status(inputs.today),
            summary: Summary::of(inputs, days),
            current_status: CurrentStatus::of(inputs, assessment),
            report_intensity_schema: IntensityLegend::NOW,
            rolling_7d_chunks: chunks::of(inputs, days, assessment),
            wellness_28d: WellnessSummary::of(inputs, days, inputs.last(28)),
            sleep_context: SleepContext::of(inputs),
            derived_metrics: DerivedMetrics::of(inputs, assessment, days),
            recent_activities: activities::recent(inputs, intervals),
            wellness_data: wellness::rows(inputs),
            planned_workouts,
            workout_summary_stats,
            weekly_summary: WeeklySummary::of(days.within(inputs.last(7))),
            race_calendar: assessment.races.clone(),
        }
    }
}

#[cfg(test)]
mod tests;

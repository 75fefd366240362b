//! `intervals.json`: the intervals and DFA a1 of recent sessions.

use chrono::NaiveDate;
use feedzone_analysis::details::dfa::Dfa;
use feedzone_analysis::details::{RETENTION_DAYS, has_details, window};
use feedzone_analysis::{Inputs, StaleSource};
use feedzone_model::{Activity, Interval};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

/// Interval and DFA a1 detail of the endurance sessions of today and the 14 days before.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct IntervalsDocument {
    pub generated_at: String,
    pub schema_version: u32,
    pub version: &'static str,
    pub retention_days: i64,
    /// Newest first. A session with neither intervals nor DFA a1 is not listed.
    pub activities: Vec<Session>,
    /// What could not be fetched in this run. Absent when everything could.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stale_sources: Vec<StaleSource>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Session {
    pub activity_id: String,
    pub date: NaiveDate,
    /// On the athlete's clock.
    pub start_datetime: String,
    #[serde(rename = "type")]
    pub sport: String,
    pub name: String,
    pub interval_summary: Option<Vec<String>>,
    pub intervals: Vec<Segment>,
    /// What the intervals' `zone` is a zone of. Absent when that cannot be told.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub zone_basis: Option<SegmentZoneBasis>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dfa: Option<Dfa>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SegmentZoneBasis {
    Power,
    Hr,
    Pace,
}

/// One interval. What was not recorded is absent.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Segment {
    /// `WORK` or `RECOVERY`.
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// Intervals.icu's key for similar intervals.
    pub label: Option<String>,
    /// What the athlete called it.
    pub name: Option<String>,
    /// Elapsed time, as are `start_secs` and `end_secs`.
    pub duration_secs: Option<f64>,
    pub moving_secs: Option<f64>,
    pub start_secs: Option<f64>,
    pub end_secs: Option<f64>,
    pub avg_power: Option<f64>,
    pub max_power: Option<f64>,
    pub avg_hr: Option<f64>,
    pub max_hr: Option<f64>,
    pub min_hr: Option<f64>,
    pub avg_cadence: Option<f64>,
    pub zone: Option<f64>,
    /// Joules of W′ left, as is `w_bal_end`.
    pub w_bal_start: Option<f64>,
    pub w_bal_end: Option<f64>,
    pub training_load: Option<f64>,
}

pub fn document(inputs: &Inputs) -> IntervalsDocument {
    let activities = (inputs.athlete.activities_in(window(inputs.today)).iter())
        .filter_map(|activity| Session::of(inputs, activity))
        .collect();
    IntervalsDocument {
        generated_at: inputs.timestamp(),
        schema_version: 1,
        version: feedzone_analysis::VERSION,
        retention_days: RETENTION_DAYS,
        activities,
        stale_sources: inputs.stale.to_vec(),
    }
}

impl IntervalsDocument {
    pub fn session(&self, activity_id: &str) -> Option<&Session> {
        self.activities.iter().find(|session| session.activity_id == activity_id)
    }
}

impl Session {
    pub(crate) fn of(inputs: &Inputs, activity: &Activity) -> Option<Self> {
        let detail = inputs.details.of(activity).filter(|_| has_details(activity, inputs.today))?;
        if detail.intervals.is_empty() && detail.dfa.is_none() {
            return None;
        }
        Some(Self {
            activity_id: activity.id.clone()?,
            date: activity.date(),
            start_datetime: activity.start.as_str().to_owned(),
            sport: activity.sport.clone()?,
            name: activity.name.clone().unwrap_or_default(),
            interval_summary: activity.interval_summary.clone(),
            intervals: detail.intervals.iter().map(Segment::of).collect(),
            zone_basis: SegmentZoneBasis::of(activity, &detail.intervals),
            dfa: detail.dfa.clone(),
        })
    }

    pub fn has_work(&self) -> bool {
        self.intervals.iter().any(|segment| segment.kind.as_deref() == Some("WORK"))
    }
}

impl SegmentZoneBasis {
    fn of(activity: &Activity, intervals: &[Interval]) -> Option<Self> {
        if intervals.iter().all(|interval| interval.zone.is_none()) {
            return None;
        }
        if intervals.iter().any(|each| each.zone_min_watts.or(each.zone_max_watts).is_some()) {
            return Some(Self::Power);
        }
        let [hr, pace, adjusted_pace] =
            [&activity.hr_zone_times, &activity.pace_zone_times, &activity.gap_zone_times]
                .map(|times| times.as_ref().is_some_and(|times| !times.is_empty()));
        match (hr, pace || adjusted_pace) {
            (true, false) => Some(Self::Hr),
            (false, true) => Some(Self::Pace),
            _ => None,
        }
    }
}

impl Segment {
    fn of(interval: &Interval) -> Self {
        Self {
            kind: interval.kind.clone(),
            label: interval.group.clone(),
            name: interval.name.clone().filter(|name| !name.is_empty()),
            duration_secs: interval.elapsed_time,
            moving_secs: interval.moving_time,
            start_secs: interval.start_time,
            end_secs: interval.end_time,
            avg_power: interval.average_watts,
            max_power: interval.max_watts,
            avg_hr: interval.average_hr,
            max_hr: interval.max_hr,
            min_hr: interval.min_hr,
            avg_cadence: interval.average_cadence,
            zone: interval.zone,
            w_bal_start: interval.w_bal_start,
            w_bal_end: interval.w_bal_end,
            training_load: interval.load,
        }
    }
}

#[cfg(test)]
mod tests;

//! `interval_data`: a ride's power held against its plan second by second, on the plan's clock.
//!
//! `execution` judges the same workout from its laps, and by pace and heart rate too.

mod compliance;
mod pairing;
mod recording;
#[cfg(test)]
mod tests;
mod timeline;

use chrono::NaiveDate;
use feedzone_model::{Activity, Event};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

pub use compliance::Compliance;
pub use pairing::{PlanPairing, PlanStatus};
pub use recording::PowerRequest;
pub use timeline::Watts;

use feedzone_analysis::details::power::{Fault, Measured, MeasuredRow};
use feedzone_analysis::{Inputs, details};
use feedzone_model::labels;

use pairing::Pairing;
use timeline::{Row, Timeline};

const LISTED_ROWS: usize = 20;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct IntervalData {
    pub version: u32,
    pub plan_match: PlanMatch,
    pub compliance: Compliance,
    /// The intervals that Intervals.icu found, in its own words.
    pub icu_detected: Option<Vec<String>>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct PlanMatch {
    pub method: &'static str,
    pub status: MatchStatus,
    pub plan: Option<PlanReference>,
    /// The first 20 rows.
    pub steps: Option<Vec<StepRow>>,
    pub issues: Option<Vec<&'static str>>,
    pub omitted_steps: Option<usize>,
}

labels!(MatchStatus {
    Followed = "followed",
    PartlyFollowed = "partly_followed",
    NotFollowed = "not_followed",
    NoPlan = "no_plan",
    NoSteps = "no_steps",
    NotAssessed = "not_assessed",
    Unknown = "unknown",
});

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct PlanReference {
    pub event_id: Option<String>,
    pub updated: Option<String>,
    pub name: Option<String>,
    pub duration_s: Option<f64>,
    /// `moving_time` or `workout_doc.duration`.
    pub duration_source: Option<&'static str>,
}

/// Seconds, target, mean watts, and whether they match. A set of short efforts also has their
/// count, their seconds and those of the rests.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum StepRow {
    Step(u64, Option<Watts>, Option<f64>, Option<bool>),
    Set(u64, Option<Watts>, Option<f64>, Option<bool>, [u64; 3]),
}

/// The keys of an activity that rest on its plan.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct PlanKeys {
    /// `interval_data` holds an assessment, which it does for 14 days.
    pub has_structure: bool,
    pub plan_pairing: PlanPairing,
    pub interval_data: IntervalData,
}

pub(crate) fn is_recent(activity: &Activity, today: NaiveDate) -> bool {
    details::window(today).contains(activity.date()) && !activity.is_stub()
}

/// Whether the activity's plan asks for more than endurance.
pub(crate) fn targets_intensity(inputs: &Inputs, activity: &Activity) -> Option<bool> {
    pairing::targets_intensity(pairing::event_of(inputs.athlete, activity).ok()?, activity)
}

impl PlanKeys {
    pub(crate) fn of(inputs: &Inputs, activity: &Activity) -> Self {
        let pairing = Pairing::of(inputs.athlete, activity, inputs.ftp_log, inputs.today);
        let assessed = assess(inputs, activity, &pairing);
        let has_structure = assessed.is_some();
        let (mut plan_match, compliance) = assessed.unwrap_or_else(|| {
            let is_unpaired = pairing.status() == PlanStatus::NoPlan;
            let status = if is_unpaired { MatchStatus::Unknown } else { MatchStatus::NotAssessed };
            (PlanMatch::new(status, Some(UNAVAILABLE)), Compliance::without(UNAVAILABLE))
        });
        plan_match.plan = pairing.event.filter(|_| has_structure).map(PlanReference::of);
        Self {
            has_structure,
            plan_pairing: PlanPairing::of(&pairing, activity),
            interval_data: IntervalData {
                version: 1,
                plan_match,
                compliance,
                icu_detected: activity.interval_summary.clone(),
            },
        }
    }
}

const UNAVAILABLE: &str = "detail_unavailable";

/// `None` for an older activity, and while a recording that is needed has not been measured.
fn assess(
    inputs: &Inputs,
    activity: &Activity,
    pairing: &Pairing,
) -> Option<(PlanMatch, Compliance)> {
    use MatchStatus::{NoPlan, NoSteps, Unknown};
    let unjudged = |found: PlanMatch| Some((found, Compliance::without("unqualified_detail")));
    if !is_recent(activity, inputs.today) {
        return None;
    }
    if is_out_of_scope(activity) {
        return unjudged(PlanMatch::new(Unknown, Some("sport_out_of_scope")));
    }
    let timeline = match &pairing.timeline {
        Ok(timeline) => timeline,
        Err(PlanStatus::NoPlan) => return unjudged(PlanMatch::new(NoPlan, None)),
        Err(PlanStatus::NoSteps) => return unjudged(PlanMatch::new(NoSteps, None)),
        Err(PlanStatus::Unknown) => {
            return unjudged(PlanMatch::new(Unknown, Some("paired_event_unavailable")));
        }
        Err(other) => return unjudged(PlanMatch::new(Unknown, Some(other.as_str()))),
    };
    let measured = match PowerRequest::new(activity, Some(timeline.clone())) {
        None => Err(Fault::MissingPower),
        Some(request) => {
            let held = inputs.details.of(activity)?.power.as_ref();
            held.filter(|held| request.is_answered_by(held))?
                .plan
                .as_ref()?
                .as_ref()
                .map_err(|f| *f)
        }
    };
    let (status, issue) = match measured {
        Ok(measured) => judge(timeline, measured),
        Err(fault) => (Unknown, Some(fault.issue())),
    };
    let found = PlanMatch::new(status, issue);
    match (status, measured) {
        (MatchStatus::Followed | MatchStatus::PartlyFollowed, Ok(measured)) => Some((
            found.with_rows(timeline, &measured.rows),
            Compliance::of(&timeline.rows, &measured.rows),
        )),
        _ => unjudged(found.with_rows(timeline, &[])),
    }
}

fn is_out_of_scope(activity: &Activity) -> bool {
    matches!(activity.sport.as_deref(), Some("Walk" | "Hike"))
}

/// How far a session's length may be from its plan's.
fn tolerance(planned_seconds: f64) -> f64 {
    (0.05 * planned_seconds).max(300.0)
}

fn judge(timeline: &Timeline, measured: &Measured) -> (MatchStatus, Option<&'static str>) {
    let planned = timeline.seconds() as f64;
    let difference = (measured.seconds as f64 - planned).abs();
    let is_off = difference > tolerance(planned);
    let judged = || {
        let rows = timeline.rows.iter().zip(&measured.rows);
        rows.filter_map(|(row, found)| Some((found, row.target?.is_met_by(found.mean))))
    };
    let count = |wanted| judged().filter(|(_, matches)| *matches == Some(wanted)).count();
    let (passed, failed) = (count(true), count(false));
    let has_gaps = judged().any(|(found, matches)| found.seconds > 0 && matches.is_none());
    let (status, issue) = match () {
        () if is_off && difference > 0.5 * planned => {
            (MatchStatus::NotFollowed, "gross_duration_difference")
        }
        () if failed > passed => (MatchStatus::NotFollowed, "most_steps_disagree"),
        () if passed == judged().count() && !is_off => return (MatchStatus::Followed, None),
        () if has_gaps || passed == 0 => {
            (MatchStatus::PartlyFollowed, "insufficient_power_coverage")
        }
        () if is_off => (MatchStatus::PartlyFollowed, "shortened_or_extended"),
        () => (MatchStatus::PartlyFollowed, "some_steps_disagree"),
    };
    (status, Some(issue))
}

impl PlanMatch {
    fn new(status: MatchStatus, issue: Option<&'static str>) -> Self {
        let issues = issue.map(|issue| vec![issue]);
        Self {
            method: "plan_match_v2",
            status,
            plan: None,
            steps: None,
            issues,
            omitted_steps: None,
        }
    }

    /// Without measurements, the rows only restate the plan.
    fn with_rows(self, timeline: &Timeline, measured: &[MeasuredRow]) -> Self {
        let listed = |(at, row): (usize, &Row)| {
            let found = measured.get(at);
            let seconds = found.map_or(row.seconds * row.efforts, |found| found.seconds);
            let matches =
                found.zip(row.target).and_then(|(found, target)| target.is_met_by(found.mean));
            let mean = matches.and(found).and_then(MeasuredRow::shown_mean);
            match row.rest {
                None => StepRow::Step(seconds, row.target, mean, matches),
                Some(rest) => {
                    let set = [row.efforts, row.seconds, rest.seconds];
                    StepRow::Set(seconds, row.target, mean, matches, set)
                }
            }
        };
        Self {
            steps: Some(timeline.rows.iter().enumerate().take(LISTED_ROWS).map(listed).collect()),
            omitted_steps: timeline.rows.len().checked_sub(LISTED_ROWS).filter(|more| *more > 0),
            ..self
        }
    }
}

impl PlanReference {
    fn of(event: &Event) -> Self {
        let lengths =
            [(event.moving_time, "moving_time"), (event.steps_duration, "workout_doc.duration")];
        let known = lengths.into_iter().find_map(|(seconds, source)| {
            Some((seconds.filter(|seconds| *seconds > 0.0)?, source))
        });
        let (duration_s, duration_source) = known.unzip();
        Self {
            event_id: event.id.map(|id| id.to_string()),
            updated: event.updated.clone(),
            name: event.name.clone(),
            duration_s,
            duration_source,
        }
    }
}

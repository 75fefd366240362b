//! Which calendar entry an activity fulfils, and what that entry asks for.

use chrono::NaiveDate;
use feedzone_analysis::inputs::ftp::{FtpLog, Series};
use feedzone_analysis::numbers::nonzero;
use feedzone_analysis::prescription::targets::{Measure, Scale};
use feedzone_model::{Activity, Athlete, Event, Family, Step, Target, labels};
use schemars::JsonSchema;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::timeline::Timeline;
use super::{PlanReference, tolerance};

/// Where endurance ends, in percent of FTP.
const ENDURANCE_TOP: f64 = feedzone_model::POWER_ZONES[1];

labels!(PlanStatus {
    AmbiguousPairing = "ambiguous_pairing",
    NoPlan = "no_plan",
    /// The paired entry is not on the calendar.
    Unknown = "unknown",
    PairingConflict = "pairing_conflict",
    MissingSteps = "missing_steps",
    NoSteps = "no_steps",
    /// A step has no duration, or none has a power target.
    UnsupportedSteps = "unsupported_steps",
    PlanTotalMismatch = "plan_total_mismatch",
    StepsPresent = "steps_present",
});

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct PlanPairing {
    /// As either of the two records tells it.
    pub paired: bool,
    pub plan: Option<PlanReference>,
    pub status: PlanStatus,
    pub duration: Option<PlannedDuration>,
    /// A step asks for more than zone 2. Null without a plan, or if a step cannot be read.
    pub targets_intensity: Option<bool>,
    /// The same for every plan with the same steps, whatever its name and the athlete's thresholds.
    pub definition_key: Option<String>,
    pub definition_key_version: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct PlannedDuration {
    pub planned_s: f64,
    pub actual_s: f64,
    pub delta_s: f64,
    pub tolerance_s: f64,
    pub within_tolerance: bool,
}

pub(super) struct Pairing<'a> {
    pub(super) event: Option<&'a Event>,
    pub(super) timeline: Result<Timeline, PlanStatus>,
}

pub(super) fn event_of<'a>(
    athlete: &'a Athlete,
    activity: &Activity,
) -> Result<&'a Event, PlanStatus> {
    let is_named = |event: &Event| event.id.is_some() && event.id == activity.paired_event_id;
    let names_it = |event: &Event| activity.id.is_some() && event.paired_activity_id == activity.id;
    let names_another = |event: &Event| {
        event.paired_activity_id.as_ref().is_some_and(|id| !id.is_empty()) && !names_it(event)
    };
    let mut linked = athlete.events().iter().filter(|event| event.is_paired_with(activity));
    match (linked.next(), linked.next(), activity.paired_event_id) {
        (Some(_), Some(_), _) => Err(PlanStatus::AmbiguousPairing),
        (None, _, None) => Err(PlanStatus::NoPlan),
        (None, _, Some(_)) => Err(PlanStatus::Unknown),
        (Some(event), _, Some(_)) if !is_named(event) => Err(PlanStatus::AmbiguousPairing),
        (Some(event), ..) if names_another(event) => Err(PlanStatus::PairingConflict),
        // The text of an illness is private, whatever is paired with it.
        (Some(event), ..) if event.is_health() => Err(PlanStatus::PairingConflict),
        (Some(event), ..) => Ok(event),
    }
}

impl<'a> Pairing<'a> {
    pub(super) fn of(
        athlete: &'a Athlete,
        activity: &Activity,
        log: &FtpLog,
        today: NaiveDate,
    ) -> Self {
        let event = event_of(athlete, activity);
        let ftp = || nonzero(activity.ftp).or_else(|| logged_ftp(athlete, activity, log, today));
        Self { event: event.ok(), timeline: event.and_then(|event| Timeline::of(event, ftp())) }
    }

    pub(super) fn status(&self) -> PlanStatus {
        self.timeline.as_ref().map_or_else(|status| *status, |_| PlanStatus::StepsPresent)
    }
}

/// The log gains today's setting only when this run publishes.
fn logged_ftp(athlete: &Athlete, ride: &Activity, log: &FtpLog, today: NaiveDate) -> Option<f64> {
    if ride.family() != Family::Cycling {
        return None;
    }
    if ride.date() >= today {
        return Scale::for_activity(&athlete.profile, ride).threshold(Measure::Power);
    }
    let entries = log.entries(if ride.is_indoor() { Series::Indoor } else { Series::Outdoor });
    entries.into_iter().rfind(|(date, _)| *date <= ride.date()).map(|(_, watts)| watts)
}

impl PlanPairing {
    pub(super) fn of(pairing: &Pairing, activity: &Activity) -> Self {
        let plan = pairing.event.map(PlanReference::of);
        let lengths =
            plan.as_ref().and_then(|plan| plan.duration_s).zip(nonzero(activity.moving_time));
        let steps = pairing.event.map(|event| &event.steps[..]).filter(|steps| !steps.is_empty());
        Self {
            paired: pairing.status() != PlanStatus::NoPlan,
            plan,
            status: pairing.status(),
            duration: lengths.map(|(planned_s, actual_s)| PlannedDuration {
                planned_s,
                actual_s,
                delta_s: actual_s - planned_s,
                tolerance_s: tolerance(planned_s),
                within_tolerance: (actual_s - planned_s).abs() <= tolerance(planned_s),
            }),
            targets_intensity: pairing.event.and_then(|event| targets_intensity(event, activity)),
            definition_key: steps.map(|steps| digest(&authored(steps))),
            definition_key_version: 2,
        }
    }
}

/// Without what the service works out, or what only labels a step.
fn authored(steps: &[Step]) -> Vec<Step> {
    let own = |step: &Step| Step {
        steps: step.steps.as_deref().map(authored),
        reps: step.reps,
        duration: step
            .duration
            .filter(|_| step.steps.is_none() && nonzero(step.distance).is_none()),
        distance: nonzero(step.distance).filter(|_| step.steps.is_none()),
        ramp: step.ramp.filter(|ramp| *ramp),
        power: step.power.clone(),
        hr: step.hr.clone(),
        pace: step.pace.clone(),
        ..Step::default()
    };
    steps.iter().map(own).collect()
}

pub(super) fn digest(value: &impl Serialize) -> String {
    let hash = Sha256::digest(serde_json::to_vec(value).unwrap_or_default());
    let halves = hash.as_chunks().0.iter().map(|half| u128::from_be_bytes(*half));
    halves.map(|half| format!("{half:032x}")).collect()
}

pub(super) fn targets_intensity(event: &Event, activity: &Activity) -> Option<bool> {
    any_is_intense(&event.steps, activity).filter(|_| !event.steps.is_empty())
}

fn any_is_intense(steps: &[Step], activity: &Activity) -> Option<bool> {
    let answers: Vec<Option<bool>> = (steps.iter())
        .flat_map(|step| {
            let own = [&step.power, &step.hr, &step.pace].into_iter().flatten();
            let nested = step.steps.iter().map(|inner| any_is_intense(inner, activity));
            own.map(|target| is_intense(target, activity)).chain(nested)
        })
        .collect();
    if answers.contains(&Some(true)) {
        Some(true)
    } else {
        (!answers.contains(&None)).then_some(false)
    }
}

fn is_intense(target: &Target, activity: &Activity) -> Option<bool> {
    let top = [target.value, target.start, target.end].into_iter().flatten().reduce(f64::max)?;
    let second = |zones: &Option<Vec<Option<f64>>>| nonzero(*zones.as_ref()?.get(1)?);
    Some(match target.units.as_deref()? {
        "power_zone" | "hr_zone" | "pace_zone" => top >= 3.0,
        "%" | "%ftp" | "percent_ftp" => top > ENDURANCE_TOP,
        "w" | "watts" => {
            top > nonzero(activity.ftp)? * second(&activity.power_zones).unwrap_or(ENDURANCE_TOP)
                / 100.0
        }
        "bpm" => top > second(&activity.hr_zones)?,
        _ => return None,
    })
}

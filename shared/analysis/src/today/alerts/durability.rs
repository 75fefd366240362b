//! Heart rate drifts up on long steady sessions.

use super::{Alert, Check, Evidence, Severity};
use crate::Source;

pub(super) fn check(evidence: &Evidence) -> Check {
    let durability = &evidence.capability.durability;
    let is_lasting = durability.lasting_drift().is_some();
    let drifts = is_lasting || durability.rising_drift().is_some() || durability.drifts_often();
    let alert = drifts.then(|| Alert {
        severity: Severity::alarm_if(is_lasting),
        opens_issue: is_lasting,
        title: "Your heart rate drifts on long sessions",
        finding: "HR is drifting up on long steady sessions.".to_owned(),
        against: format!(
            "On a steady session of 90 minutes or more, heart rate usually drifts less than 5% from \
             power. Yours drifted {}% on average over 28 days.",
            durability.mean_decoupling_28d.unwrap_or_default()
        ),
        advice: "Start them more easily, eat and drink more, and allow for heat.",
    });
    evidence.outcome(&[Source::Activities], alert)
}

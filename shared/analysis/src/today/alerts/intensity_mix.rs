//! The last week's mix of easy and hard differs from the month's. It also does in healthy athletes,
//! so its issue is muted by default.

use super::{Alert, Check, Evidence, Severity};
use crate::Source;
use crate::training::capability::TidDrift;

pub(super) fn check(evidence: &Evidence) -> Check {
    let mix = &evidence.capability.tid_comparison;
    let has_shifted = mix.drift.is_some_and(|drift| drift != TidDrift::Consistent);
    let patterns = mix.classification_7d.zip(mix.classification_28d).filter(|_| has_shifted);
    let alert = patterns.map(|(week, month)| Alert {
        severity: Severity::Note,
        opens_issue: true,
        title: "Your mix of easy and hard has shifted",
        finding: format!("The intensity distribution of the last 7 days is {week}."),
        against: format!("Over the last 28 days it is {month}."),
        advice: "If you did not plan this, keep the easy sessions easy.",
    });
    evidence.outcome(&[Source::Activities], alert)
}

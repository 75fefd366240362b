//! The days of the last week were much alike (Foster 1998).

use super::{Alert, Check, Evidence, Severity};
use crate::Source;
use crate::training::load::{MONOTONY_ALARM, MONOTONY_WARNING};
use crate::wording::decimal;

pub(super) fn check(evidence: &Evidence) -> Check {
    // Light days are all alike, and harmless.
    let counts = evidence.load.light_week().is_none() && !evidence.has_just_raced();
    let monotony = evidence.load.effective_monotony.filter(|it| counts && *it >= MONOTONY_WARNING);
    let alert = monotony.map(|monotony| Alert {
        severity: Severity::alarm_if(monotony >= MONOTONY_ALARM),
        opens_issue: monotony >= MONOTONY_ALARM,
        title: "Your training days are very alike",
        finding: format!("Every day is much alike (monotony {}).", decimal(monotony, 1)),
        against: format!(
            "{} Monotony is the week's average day over how much its days differ; up to 2 is usual.",
            evidence.load_totals()
        ),
        advice: "Make one of the next days very easy, or take it off.",
    });
    evidence.outcome(&[Source::Activities], alert)
}

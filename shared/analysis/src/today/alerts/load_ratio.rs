//! The last week's load is far above that of the last four.
//!
//! The ratio predicts no injury (Impellizzeri et al. 2020), and it jumps after any break. So it only
//! describes, unless recovery is poor too.

use super::{Alert, Check, Evidence, Severity};
use crate::Source;
use crate::body::mornings::Level;
use crate::training::load::ACWR_DANGER;

pub(super) fn check(evidence: &Evidence) -> Check {
    let ratio =
        evidence.load.acwr.filter(|ratio| *ratio >= ACWR_DANGER && !evidence.has_just_raced());
    let alert = ratio.map(|ratio| Alert {
        severity: Severity::Warning,
        opens_issue: evidence.mornings.streak(Level::Poor) >= 2,
        title: "Your load has risen quickly",
        finding: format!("The last 7 days' load is {ratio} times your 28-day average."),
        against: format!("{} A ratio of 0.8 to 1.3 is usual.", evidence.load_totals()),
        advice: "Add nothing to the plan.",
    });
    evidence.outcome(&[Source::Activities], alert)
}

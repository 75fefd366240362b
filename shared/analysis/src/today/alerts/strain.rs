//! A high load with little variation (Foster 1998).

use super::{Alert, Check, Evidence, Severity};
use crate::Source;
use crate::training::load::STRAIN_ALARM;
use crate::wording::number;

pub(super) fn check(evidence: &Evidence) -> Check {
    let strain = evidence.load.strain.filter(|it| *it > STRAIN_ALARM && !evidence.has_just_raced());
    let alert = strain.map(|strain| Alert {
        severity: Severity::Alarm,
        opens_issue: true,
        title: "Your week's strain is high",
        finding: format!("Load is high with little variation (strain {}).", number(strain)),
        against: format!(
            "{} Strain is the week's load times its monotony; the limit is {STRAIN_ALARM}.",
            evidence.load_totals()
        ),
        advice: "Plan a rest day soon, and shorten the next hard session.",
    });
    evidence.outcome(&[Source::Activities], alert)
}

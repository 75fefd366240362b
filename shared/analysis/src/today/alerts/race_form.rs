//! The calendar leads to a race with too little rest.

use super::{Alert, Check, Evidence, Severity};
use crate::Source;
use crate::season::races::Priority;
use crate::wording::signed;

/// Form this far under its target before an A race is worth an issue.
const FAR_UNDER: f64 = 10.0;

pub(super) fn check(evidence: &Evidence) -> Check {
    let week = evidence.races.race_week.details.as_ref().filter(|week| week.days_until_event > 0);
    let alert = week.and_then(|week| {
        let (least, most) = (week.tsb_target_range.min as f64, week.tsb_target_range.max as f64);
        let form = week.projected_race_day_tsb.filter(|form| form.round_ties_even() < least)?;
        Some(Alert {
            severity: Severity::Warning,
            opens_issue: week.event_category == Priority::A && form < least - FAR_UNDER,
            title: "You may reach your race tired",
            finding: format!("Projected form for the race is {}, under its target.", signed(form)),
            against: format!(
                "A race of this length goes best with form from {} to {} on its morning.",
                signed(least),
                signed(most)
            ),
            advice: "Shorten or drop sessions before it, and keep only a few short efforts.",
        })
    });
    evidence.outcome(&[Source::Activities, Source::Wellness, Source::Events], alert)
}

//! The most serious alerts, each with what to do.

use feedzone_analysis::today::alerts::{Alert, Figure, Metric, Severity};

use super::{Brief, Section};
use crate::words::{decimal, number};

const MOST: usize = 3;

pub(super) fn section(brief: &Brief) -> Section {
    let mut section = Section::titled("WARNINGS");
    lines(brief).into_iter().for_each(|line| section.add("a warning", line));
    section
}

pub(crate) fn lines(brief: &Brief) -> Vec<String> {
    let mut alerts: Vec<&Alert> = brief.assessment.alerts.iter().collect();
    alerts.sort_by_key(|alert| alert.severity);
    alerts.dedup_by_key(|alert| alert.metric);
    let lines =
        alerts.into_iter().filter(|alert| alert.severity != Severity::Info).filter_map(line);
    lines.take(MOST).collect()
}

fn line(alert: &Alert) -> Option<String> {
    let Figure::Number(value) = alert.value else { return None };
    let lasting =
        alert.persistence_days.filter(|days| *days > 1).map(|days| format!(" for {days} days"));
    let lasting = lasting.unwrap_or_default();
    let ease = if alert.severity == Severity::Alarm {
        "Rest until it recovers"
    } else {
        "Do no hard training"
    };
    Some(match alert.metric {
        Metric::Hrv => format!("HRV is 20% or more under its baseline{lasting}. {ease}."),
        Metric::Rhr => format!(
            "Resting HR is 5 bpm or more over its baseline{lasting}. {ease}, and ask about illness."
        ),
        Metric::RecoveryIndex => {
            format!("HRV and resting HR together show poor recovery{lasting}. {ease}.")
        }
        Metric::Acwr => {
            "Load has risen fast against the last 4 weeks. Add nothing to the plan.".to_owned()
        }
        Metric::Monotony => {
            format!(
                "Every day is much alike (monotony {}). Take a rest day or a very easy one.",
                decimal(value, 1)
            )
        }
        Metric::Strain => format!(
            "Load is high with little variation (strain {}). Cut it for some days.",
            number(value)
        ),
        Metric::Durability => {
            "HR is drifting up on long steady sessions. Go easier on them, and eat and drink more."
                .to_owned()
        }
        Metric::RaceWeekTsb => {
            "Projected form for the race is under its target. Rest more before it.".to_owned()
        }
        // The first fires on healthy athletes, and the others are no warnings.
        Metric::TidDistribution | Metric::RaceTaper | Metric::RaceWeek => return None,
    })
}

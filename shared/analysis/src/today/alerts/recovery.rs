//! HRV or resting heart rate has left the athlete's normal range.

use super::{Alert, Check, Evidence, Severity};
use crate::Source;
use crate::body::mornings::{FAR_OFF, Level, Reading};
use crate::today::verdict::Concern;
use crate::wording::{day, number};

pub(super) fn check(evidence: &Evidence) -> Check {
    let (mornings, morning) = (evidence.mornings, evidence.mornings.today());
    if !evidence.verdict.is_unrecovered() {
        let is_back = morning.level == Level::Normal && morning.is_complete();
        return if is_back { evidence.outcome(&[Source::Wellness], None) } else { Check::Unknown };
    }
    // A normal reading is no evidence for it.
    let blamed = |reading: Option<Reading>, concern| {
        let causes = &evidence.verdict.causes;
        reading.filter(|_| causes.contains(&concern) || causes.contains(&Concern::Recovery))
    };
    let signals = [
        ("HRV", blamed(morning.hrv, Concern::Hrv), "ms"),
        ("resting HR", blamed(morning.resting_hr, Concern::RestingHr), "bpm"),
    ];
    let each = |describe: &dyn Fn(Reading, &str) -> Option<String>| {
        let parts = signals.iter().filter_map(|(name, reading, unit)| {
            Some(format!("{name} {}", describe((*reading)?, unit)?))
        });
        parts.collect::<Vec<_>>().join(", ")
    };
    let readings = each(&|reading, unit| {
        let when = (reading.date != morning.date).then(|| format!(" on {}", day(reading.date)));
        Some(format!("{} {unit}{}", number(reading.value), when.unwrap_or_default()))
    });
    let ranges = each(&|reading, unit| {
        let [low, high] = reading.range?.bounds().map(number);
        Some(format!("{low}-{high} {unit}"))
    });
    let lasting = match mornings.streak(Level::Low) {
        0 | 1 => String::new(),
        days => format!(" for {days} mornings"),
    };
    let poor_days = mornings.streak(Level::Poor);
    let is_far_off = |reading: Option<Reading>| reading.is_some_and(|it| it.deviation >= FAR_OFF);
    let opens_issue = morning.is_episode
        || poor_days >= 2
        || (is_far_off(morning.hrv) && is_far_off(morning.resting_hr));
    Check::Raised(Alert {
        severity: Severity::alarm_if(poor_days >= 3 || (morning.is_episode && poor_days > 0)),
        opens_issue,
        title: "Your recovery is below your usual",
        finding: format!("Recovery is below your normal range{lasting}: {readings}."),
        against: format!(
            "Your normal ranges, from the two months before this week: {ranges}. If you have a new \
             device, set `new_device` in `feedzone.toml` to its first day, and they are learnt afresh."
        ),
        advice: match opens_issue {
            true => {
                "Do no hard training until it is back, and put sleep and food first. If you feel \
                     unwell, mark the days as sick, and see a doctor if it lasts."
            }
            false => "Do no hard training until it is back.",
        },
    })
}

//! Alerts on how the body responds.

use feedzone_analysis::Inputs;
use feedzone_analysis::body::recovery::{
    CRITICAL_INDEX, HIGH_RHR_BPM, LOW_HRV_PERCENT, LOW_INDEX, Recovery,
};
use feedzone_analysis::numbers::{Compare, round};
use feedzone_analysis::training::capability::Durability;
use feedzone_model::Wellness;

use super::Severity::{Alarm, Warning};
use super::{Alert, Metric};

const DECIDES: &str = "readiness_decision says what to do today.";

/// How many dates in a row, back from today, pass the test. A date without a record ends it.
fn streak(inputs: &Inputs, test: impl Fn(&Wellness) -> bool) -> usize {
    let dates = inputs.last(7).dates().rev();
    dates.take_while(|date| inputs.athlete.wellness_on(*date).is_some_and(&test)).count()
}

pub(super) fn recovery_index(inputs: &Inputs, recovery: &Recovery) -> Option<Alert> {
    let index = recovery.recovery_index.filter(|index| *index < LOW_INDEX)?;
    if index < CRITICAL_INDEX {
        let context = format!("The recovery index is {index}, under {CRITICAL_INDEX}. {DECIDES}");
        return Some(Alert::new(Metric::RecoveryIndex, Alarm, index, CRITICAL_INDEX, context));
    }
    let yesterday = recovery.recovery_index_yesterday.filter(|index| *index < LOW_INDEX)?;
    let days = streak(inputs, |record| recovery.index(record).below(LOW_INDEX));
    let context = format!(
        "The recovery index has been under {LOW_INDEX} for {days} days running: {index} today and \
        {yesterday} yesterday. {DECIDES}"
    );
    Some(Alert::new(Metric::RecoveryIndex, Warning, index, LOW_INDEX, context).lasting(days))
}

pub(super) fn hrv(inputs: &Inputs, recovery: &Recovery) -> Option<Alert> {
    let (value, baseline) = (round(recovery.latest_hrv?, 1), recovery.hrv_baseline_7d?);
    let change = recovery.hrv_change(recovery.latest_hrv)?;
    let days =
        streak(inputs, |record| recovery.hrv_change(record.valid_hrv()).at_most(LOW_HRV_PERCENT));
    let finding = format!("HRV is {value} ms, {:.1}% under its 7-day baseline.", -change);
    off_baseline(Metric::Hrv, value, &format!("↓>20% vs baseline ({baseline:.1})"), &finding, days)
}

pub(super) fn resting_hr(inputs: &Inputs, recovery: &Recovery) -> Option<Alert> {
    let (value, baseline) = (round(recovery.latest_rhr?, 1), recovery.rhr_baseline_7d?);
    let change = recovery.rhr_change(recovery.latest_rhr)?;
    let days = streak(inputs, |record| {
        recovery.rhr_change(record.valid_resting_hr()).at_least(HIGH_RHR_BPM)
    });
    let finding =
        format!("Resting heart rate is {value} bpm, {change:.1} bpm over its 7-day baseline.");
    off_baseline(Metric::Rhr, value, &format!("↑≥5bpm vs baseline ({baseline:.1})"), &finding, days)
}

fn off_baseline(
    metric: Metric,
    value: f64,
    limit: &str,
    finding: &str,
    days: usize,
) -> Option<Alert> {
    let (severity, context) = match days {
        0 => return None,
        1 | 2 => (
            Warning,
            format!("{finding} This becomes an alarm if it lasts more than two days. {DECIDES}"),
        ),
        _ => (
            Alarm,
            format!("{finding} It has been past the limit for {days} days running. {DECIDES}"),
        ),
    };
    Some(Alert::new(metric, severity, value, limit, context).lasting(days))
}

pub(super) fn durability(durability: &Durability) -> Option<Alert> {
    if let Some(month) = durability.lasting_drift() {
        let context = format!(
            "Decoupling on long steady sessions has stayed high: {month}% on average over 28 days. \
            Review training volume and recovery."
        );
        return Some(Alert::new(
            Metric::Durability,
            Alarm,
            month,
            "28d mean > 5% (N28>=5)",
            context,
        ));
    }
    durability.rising_drift().map(|(week, month)| {
        let context = format!(
            "Decoupling averaged {week}% over 7 days, against {month}% over 28. Check for fatigue."
        );
        Alert::new(Metric::Durability, Warning, week, "7d > 28d by > 2% (N7>=3, N28>=5)", context)
    })
}

pub(super) fn frequent_drift(durability: &Durability) -> Option<Alert> {
    let count = durability.high_drift_count_7d;
    durability.drifts_often().then(|| {
        let context =
            format!("{count} long steady sessions drifted by more than 5% in the last 7 days.");
        let limit = ">= 3 sessions with >5% decoupling in 7d";
        Alert::new(Metric::Durability, Warning, count as f64, limit, context)
    })
}

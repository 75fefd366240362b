//! Section 11's six signals. No older record stands in for today's.

use chrono::NaiveDate;
use feedzone_analysis::Inputs;
use feedzone_analysis::body::recovery::{
    CRITICAL_INDEX, HIGH_RHR_BPM, LOW_HRV_PERCENT, LOW_INDEX, Recovery,
};
use feedzone_analysis::numbers::{Compare, hours, nonzero, rounded};
use feedzone_analysis::training::load::{ACWR_CAUTION, ACWR_DANGER, AcwrScope, Load, StartOfDay};
use feedzone_model::{Wellness, labels};
use schemars::JsonSchema;
use serde::Serialize;

/// Form under this is red in every phase.
const RED_TSB: f64 = -30.0;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Signals {
    pub hrv: HrvSignal,
    pub rhr: RhrSignal,
    pub sleep: SleepSignal,
    pub acwr: AcwrSignal,
    /// The recovery index.
    pub ri: IndexSignal,
    pub tsb: TsbSignal,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct HrvSignal {
    pub status: Status,
    pub value: Option<f64>,
    pub baseline_7d: Option<f64>,
    pub delta_pct: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<HrvGap>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct RhrSignal {
    pub status: Status,
    pub value: Option<f64>,
    pub baseline_7d: Option<f64>,
    pub delta_bpm: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct SleepSignal {
    pub status: Status,
    pub hours: Option<f64>,
    /// 1 (best) to 4. It has no effect on the status.
    pub quality: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct AcwrSignal {
    pub status: Status,
    pub value: Option<f64>,
    pub scope: AcwrScope,
    pub as_of_date: NaiveDate,
    pub current_day_load_included: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct IndexSignal {
    pub status: Status,
    pub value: Option<f64>,
    pub value_yesterday: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct TsbSignal {
    pub status: Status,
    pub value: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct SignalSummary {
    pub green: usize,
    pub amber: usize,
    pub red: usize,
    pub unavailable: usize,
}

labels!(Status { Green = "green", Amber = "amber", Red = "red", Unavailable = "unavailable" });
labels!(
    /// The device records SDNN, which is no substitute for rMSSD.
    HrvGap { OnlySdnn = "rmssd_missing_sdnn_available" }
);

impl Status {
    fn of(value: Option<f64>, red: impl Fn(f64) -> bool, amber: impl Fn(f64) -> bool) -> Self {
        match value {
            None => Self::Unavailable,
            Some(value) if red(value) => Self::Red,
            Some(value) if amber(value) => Self::Amber,
            Some(_) => Self::Green,
        }
    }
}

impl Signals {
    pub(super) fn of(
        inputs: &Inputs,
        recovery: &Recovery,
        load: &Load,
        tsb: Option<f64>,
        tsb_limit: f64,
    ) -> Self {
        let today = inputs.athlete.wellness_on(inputs.today);
        Self {
            hrv: hrv(recovery, today),
            rhr: resting_hr(recovery),
            sleep: sleep(today),
            acwr: acwr(&load.acwr_start_of_day),
            ri: index(recovery),
            tsb: TsbSignal {
                status: Status::of(tsb, |tsb| tsb < RED_TSB, |tsb| tsb < tsb_limit),
                value: rounded(tsb, 1),
            },
        }
    }

    pub(super) fn summary(&self) -> SignalSummary {
        let statuses = [
            self.hrv.status,
            self.rhr.status,
            self.sleep.status,
            self.acwr.status,
            self.ri.status,
            self.tsb.status,
        ];
        let [green, amber, red, unavailable] =
            [Status::Green, Status::Amber, Status::Red, Status::Unavailable]
                .map(|status| statuses.iter().filter(|each| **each == status).count());
        SignalSummary { green, amber, red, unavailable }
    }
}

impl SignalSummary {
    pub(super) fn is_sufficient(self) -> bool {
        self.unavailable < 4
    }
}

fn hrv(recovery: &Recovery, today: Option<&Wellness>) -> HrvSignal {
    let (latest, delta_pct) = (recovery.latest_hrv, recovery.hrv_change(recovery.latest_hrv));
    let only_sdnn = latest.is_none() && today.is_some_and(|record| record.hrv_sdnn.is_some());
    HrvSignal {
        status: Status::of(delta_pct, |change| change <= LOW_HRV_PERCENT, |change| change <= -10.0),
        value: delta_pct.map_or(latest, |_| rounded(latest, 1)),
        baseline_7d: recovery.hrv_baseline_7d,
        delta_pct,
        reason: only_sdnn.then_some(HrvGap::OnlySdnn),
    }
}

fn resting_hr(recovery: &Recovery) -> RhrSignal {
    let (latest, delta_bpm) = (recovery.latest_rhr, recovery.rhr_change(recovery.latest_rhr));
    RhrSignal {
        status: Status::of(delta_bpm, |change| change >= HIGH_RHR_BPM, |change| change >= 3.0),
        value: delta_bpm.map_or(latest, |_| rounded(latest, 1)),
        baseline_7d: recovery.rhr_baseline_7d,
        delta_bpm,
    }
}

fn sleep(today: Option<&Wellness>) -> SleepSignal {
    let hours = nonzero(today.and_then(|day| day.sleep_secs)).map(hours);
    SleepSignal {
        status: Status::of(hours, |hours| hours < 5.0, |hours| hours < 7.0),
        hours,
        quality: today.and_then(|record| record.sleep_quality),
    }
}

fn acwr(ratio: &StartOfDay) -> AcwrSignal {
    AcwrSignal {
        status: Status::of(ratio.value, |acwr| acwr >= ACWR_DANGER, |acwr| acwr >= ACWR_CAUTION),
        value: ratio.value,
        scope: ratio.scope,
        as_of_date: ratio.as_of_date,
        current_day_load_included: ratio.current_day_load_included,
    }
}

fn index(recovery: &Recovery) -> IndexSignal {
    let (value, value_yesterday) = (recovery.recovery_index, recovery.recovery_index_yesterday);
    let low_twice = |index| index < LOW_INDEX && value_yesterday.below(LOW_INDEX);
    IndexSignal {
        status: Status::of(value, |index| index < CRITICAL_INDEX, low_twice),
        value,
        value_yesterday,
    }
}

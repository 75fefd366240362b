//! Why a day was hard.

use chrono::NaiveDate;
use feedzone_analysis::Inputs;
use feedzone_analysis::training::days::Day;
use feedzone_analysis::training::zones::{
    HARD_BY_HR, HARD_BY_POWER, Seconds, TimeInZones, ZoneBasis, hr_seconds, power_seconds,
};
use feedzone_model::{Activity, Family};
use schemars::JsonSchema;
use serde::Serialize;

use crate::plan_match;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct HardDay {
    pub date: NaiveDate,
    pub basis: ZoneBasis,
    pub triggers: Vec<Trigger>,
    pub activities: Vec<HardDayActivity>,
    /// Only time in power zone 3 made it hard, and all of that was on rides planned as easy.
    pub power_z3_only_non_intensity: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Trigger {
    pub basis: ZoneBasis,
    /// `z4+` is zone 4 and above.
    pub rung: String,
    pub seconds: f64,
    pub threshold_s: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct HardDayActivity {
    pub activity_id: Option<String>,
    pub name: Option<String>,
    pub basis: Option<ZoneBasis>,
    pub targets_intensity: Option<bool>,
    pub cycling: bool,
    pub z3_s: Option<f64>,
}

/// Seconds in zone 3.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Z3Time {
    pub power_s: Option<f64>,
    pub hr_s: Option<f64>,
}

impl Z3Time {
    pub(crate) fn of(activity: &Activity) -> Self {
        let third = |seconds: Seconds| seconds.iter().any(|time| *time > 0.0).then_some(seconds[2]);
        Self {
            power_s: activity.power_zone_times.as_deref().map(power_seconds).and_then(third),
            hr_s: activity.hr_zone_times.as_deref().map(hr_seconds).and_then(third),
        }
    }
}

fn triggers(basis: ZoneBasis, time: Option<Seconds>, limits: &[(usize, f64)]) -> Vec<Trigger> {
    let trigger = |&(zone, threshold_s): &(usize, f64)| {
        let seconds: f64 = time?.iter().skip(zone - 1).sum();
        (seconds >= threshold_s).then(|| Trigger {
            basis,
            rung: format!("z{zone}+"),
            seconds,
            threshold_s,
        })
    };
    limits.iter().filter_map(trigger).collect()
}

impl HardDay {
    /// `None` unless the day was hard.
    pub(crate) fn of(inputs: &Inputs, day: &Day) -> Option<Self> {
        let basis = day.zones.basis().filter(|_| day.zones.is_hard() == Some(true))?;
        let mut fired = triggers(ZoneBasis::Power, day.zones.power, &HARD_BY_POWER);
        fired.extend(triggers(ZoneBasis::Hr, day.zones.hr, &HARD_BY_HR));
        let row = |activity: &Activity| {
            let time = TimeInZones::of(activity, inputs.options);
            HardDayActivity {
                activity_id: activity.id.clone(),
                name: activity.name.clone(),
                basis: time.basis(),
                targets_intensity: plan_match::targets_intensity(inputs, activity),
                cycling: activity.family() == Family::Cycling,
                z3_s: time.basis().map(|_| time.bands()[1]),
            }
        };
        let activities: Vec<_> = day.activities.iter().rev().map(row).collect();
        let mut in_power_z3 = (activities.iter())
            .filter(|each| each.basis == Some(ZoneBasis::Power) && each.z3_s > Some(0.0));
        let power_z3_only_non_intensity = matches!(&fired[..], [only] if only.rung == "z3+")
            && in_power_z3.all(|each| each.cycling && each.targets_intensity == Some(false));
        Some(Self {
            date: day.date,
            basis,
            triggers: fired,
            activities,
            power_z3_only_non_intensity,
        })
    }
}

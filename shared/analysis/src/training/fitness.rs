//! Fitness, fatigue and form: Banister's impulse-response model, as Intervals.icu computes it.

use chrono::NaiveDate;
use feedzone_model::{DateExt, Provenance, Wellness};
use schemars::JsonSchema;
use serde::Serialize;

use crate::Inputs;
use crate::numbers::{difference, rounded};
use crate::training::days::{Day, Days};

/// The time constant of fitness (CTL).
pub const CTL_DAYS: f64 = 42.0;
/// The time constant of fatigue (ATL).
pub const ATL_DAYS: f64 = 7.0;

/// CTL or ATL after one more day with this load. `days` is `CTL_DAYS` or `ATL_DAYS`.
pub fn step(yesterday: f64, load: f64, days: f64) -> f64 {
    let kept = (-1.0 / days).exp();
    yesterday * kept + load * (1.0 - kept)
}

/// Counts only training that has been done.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Fitness {
    /// Fitness: daily load, averaged over about 42 days.
    pub ctl: Option<f64>,
    /// Fatigue: daily load, averaged over about 7 days.
    pub atl: Option<f64>,
    /// Form: `ctl` less `atl`.
    pub tsb: Option<f64>,
    /// The change in `ctl` over seven days.
    pub ramp_rate: Option<f64>,
    pub fitness_source: &'static str,
}

#[derive(Clone, Copy, Default)]
pub struct DayFitness {
    pub ctl: Option<f64>,
    pub atl: Option<f64>,
    pub ramp_rate: Option<f64>,
}

impl Fitness {
    /// Today's record counts load that is only planned, so these values replace it.
    pub fn on(&self, day: &Day, today: NaiveDate) -> DayFitness {
        let Self { ctl, atl, ramp_rate, .. } = *self;
        match day.wellness {
            _ if day.date == today => DayFitness { ctl, atl, ramp_rate },
            Some(&Wellness { ctl, atl, ramp_rate, .. }) => DayFitness { ctl, atl, ramp_rate },
            None => DayFitness::default(),
        }
    }

    /// The service's figures for today include planned load, so they serve only once none is left.
    pub fn of(inputs: &Inputs, days: &Days) -> Self {
        let all_done =
            inputs.open_sessions(inputs.last(1)).next().or(inputs.spare_today()).is_none();
        match inputs.athlete.wellness_on(inputs.today) {
            Some(today) if all_done && today.ctl.is_some() && today.atl.is_some() => {
                Self::reported(today, inputs.athlete.provenance)
            }
            _ => Self::computed(inputs, days.within(inputs.last(1)).load()),
        }
    }

    fn reported(today: &Wellness, provenance: Provenance) -> Self {
        let (ctl, atl) = (rounded(today.ctl, 2), rounded(today.atl, 2));
        Self {
            ctl,
            atl,
            tsb: difference(ctl, atl, 2),
            ramp_rate: rounded(today.ramp_rate, 2),
            fitness_source: match (provenance.without_intervals, provenance.imported) {
                (true, _) => "Worked out by feedzone from the imported and logged training.",
                (false, true) => "From the Intervals.icu API, plus the load of imported training.",
                (false, false) => {
                    "From the Intervals.icu API; it reflects completed training only."
                }
            },
        }
    }

    fn computed(inputs: &Inputs, load: f64) -> Self {
        let record = |days_ago: i64| inputs.athlete.wellness_on(inputs.today.plus(-days_ago));
        let next =
            |value: Option<f64>, days| rounded(value.map(|value| step(value, load, days)), 2);
        let ctl = next(record(1).and_then(|yesterday| yesterday.ctl), CTL_DAYS);
        let atl = next(record(1).and_then(|yesterday| yesterday.atl), ATL_DAYS);
        Self {
            ctl,
            atl,
            tsb: difference(ctl, atl, 2),
            ramp_rate: difference(ctl, record(7).and_then(|week_ago| week_ago.ctl), 2),
            fitness_source: "Worked out from yesterday's values and the training done so far \
                today; planned training is not counted.",
        }
    }
}

/// Fitness now, against four weeks ago.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FitnessChange {
    pub since: NaiveDate,
    pub then: f64,
    /// Of the two whole numbers, so that the three agree as they are printed.
    pub change: f64,
}

impl FitnessChange {
    pub fn of(inputs: &Inputs, fitness: &Fitness) -> Option<Self> {
        let since = inputs.today.plus(-28);
        let (then, now) = (inputs.athlete.wellness_on(since)?.ctl?, fitness.ctl?);
        Some(Self { since, then, change: now.round_ties_even() - then.round_ties_even() })
    }
}

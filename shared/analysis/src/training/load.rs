//! How much the athlete trains, how fast that changes, and how evenly it is spread.

use chrono::NaiveDate;
use feedzone_model::{DateExt, Family, Window, labels};
use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::Serialize;

use crate::Inputs;
use crate::body::recovery::Recovery;
use crate::numbers::{Compare, exact_mean, first_largest, nonzero, round, rounded};
use crate::training::days::{Days, loaded_sport};

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Load {
    /// Acute:chronic workload ratio: mean daily load of 7 days over that of 28, today's included.
    /// Null with under 21 days of history.
    pub acwr: Option<f64>,
    pub acwr_interpretation: Option<AcwrBand>,
    pub acwr_scope: AcwrScope,
    pub acwr_readiness_eligible: bool,
    pub acwr_start_of_day: StartOfDay,
    /// Mean daily load of 7 days over its standard deviation. High means too little variety.
    pub monotony: Option<f64>,
    pub monotony_interpretation: Option<String>,
    /// The family with the most load in 7 days.
    pub primary_sport: Option<Family>,
    pub primary_sport_monotony: Option<f64>,
    pub primary_sport_tss_7d: Option<f64>,
    /// The monotony that alerts judge: the primary sport's, when there are several sports.
    pub effective_monotony: Option<f64>,
    pub multi_sport_detected: bool,
    /// The load of 7 days times `monotony`.
    pub strain: Option<f64>,
    /// Comes to about a hundredth of the load of 7 days.
    pub stress_tolerance: Option<f64>,
    /// The load of 7 days over 100 times the recovery index.
    pub load_recovery_ratio: Option<f64>,
    /// The load of 7 days.
    pub tss_7d_total: f64,
    /// The load of 28 days.
    pub tss_28d_total: f64,
}

/// The ratio without today's training.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct StartOfDay {
    pub value: Option<f64>,
    pub interpretation: Option<AcwrBand>,
    pub scope: AcwrScope,
    pub as_of_date: NaiveDate,
    pub current_day_load_included: bool,
    pub acute_days: u32,
    pub chronic_days: u32,
}

labels!(AcwrScope { LiveRetrospective = "live_retrospective", StartOfDay = "start_of_day" });
labels!(AcwrBand {
    Undertraining = "undertraining",
    Optimal = "optimal",
    Caution = "caution",
    Danger = "danger",
});

pub const ACWR_CAUTION: f64 = 1.3;
pub const ACWR_DANGER: f64 = 1.5;
pub const MONOTONY_WARNING: f64 = 2.3;
pub const MONOTONY_ALARM: f64 = 2.5;
pub const STRAIN_ALARM: f64 = 3500.0;

impl AcwrBand {
    fn of(ratio: f64) -> Self {
        match ratio {
            ..0.8 => Self::Undertraining,
            ..ACWR_CAUTION => Self::Optimal,
            ..ACWR_DANGER => Self::Caution,
            _ => Self::Danger,
        }
    }
}

impl Load {
    /// By how many percent the last 7 days are under the mean week, if they make a light one.
    pub fn light_week(&self) -> Option<f64> {
        let usual = nonzero(Some(self.tss_28d_total / 4.0))?;
        Some((usual - self.tss_7d_total) / usual * 100.0).filter(|shortfall| *shortfall >= 20.0)
    }

    pub fn of(inputs: &Inputs, days: &Days, recovery: &Recovery) -> Self {
        let week = days.within(inputs.last(7));
        let week_load = week.load();
        let acwr = acwr(days, inputs.today, inputs.today, days.first_training_day);

        // Newest first, so that a tie goes to the sport that was trained last.
        let loaded = inputs.athlete.activities_in(inputs.last(7)).iter().filter_map(loaded_sport);
        let sports: IndexSet<_> = loaded.map(|(family, _)| family).collect();
        let sport_load = |family: Family| week.loads_of(family).iter().sum::<f64>();
        let primary_sport = first_largest(sports.iter().copied(), |family| sport_load(*family));
        let primary_sport_monotony =
            primary_sport.and_then(|sport| active_monotony(&week.loads_of(sport)));

        // Easy sessions in other sports fill rest days, which makes the total look monotonous.
        let multi_sport_detected = sports.len() > 1;
        let monotony = monotony(&week.loads());
        let effective_monotony =
            primary_sport_monotony.filter(|_| multi_sport_detected).or(monotony);
        let strain = nonzero(monotony).map(|monotony| round(week_load * monotony, 0));
        let index = recovery.recovery_index.filter(|index| *index > 0.0);
        Self {
            acwr,
            acwr_interpretation: acwr.map(AcwrBand::of),
            acwr_scope: AcwrScope::LiveRetrospective,
            acwr_readiness_eligible: false,
            acwr_start_of_day: StartOfDay::of(inputs.today, days),
            monotony,
            monotony_interpretation: effective_monotony
                .map(|effective| interpret(effective, monotony)),
            primary_sport,
            primary_sport_monotony,
            primary_sport_tss_7d: rounded(primary_sport.map(sport_load), 0),
            effective_monotony,
            multi_sport_detected,
            strain,
            stress_tolerance: nonzero(strain)
                .zip(monotony)
                .map(|(strain, by)| round(strain / by / 100.0, 1)),
            load_recovery_ratio: index.map(|index| round(week_load / (index * 100.0), 1)),
            tss_7d_total: round(week_load, 0),
            tss_28d_total: round(days.within(inputs.last(28)).load(), 0),
        }
    }
}

impl StartOfDay {
    fn of(today: NaiveDate, days: &Days) -> Self {
        // The windows do not move back a day: the readiness limits assume a today without load.
        let value = acwr(days, today, today.plus(-1), days.first_training_day);
        Self {
            value,
            interpretation: value.map(AcwrBand::of),
            scope: AcwrScope::StartOfDay,
            as_of_date: today,
            current_day_load_included: false,
            acute_days: 7,
            chronic_days: 28,
        }
    }
}

/// The 7:28 ratio on `date` (Gabbett 2016), counting load up to `counted_until`. It takes three
/// weeks from `first_day` before there is a chronic load to compare with.
pub fn acwr(
    days: &Days,
    date: NaiveDate,
    counted_until: NaiveDate,
    first_day: Option<NaiveDate>,
) -> Option<f64> {
    let load =
        |length| days.within(Window::new(Window::ending(date, length).first, counted_until)).load();
    let (acute, chronic) = (load(7), load(28));
    (date.days_since(first_day?) >= 20 && chronic > 0.0)
        .then(|| round((acute / 7.0) / (chronic / 28.0), 2))
}

/// Mean over sample standard deviation, with rest days as 0 (Foster 1998).
fn monotony(loads: &[f64]) -> Option<f64> {
    // Equal loads can leave a computed deviation that is not quite 0.
    if loads.iter().all(|load| Some(load) == loads.first()) {
        return None;
    }
    let mean = exact_mean(loads.iter().copied())?;
    let squares: f64 = loads.iter().map(|load| (load - mean) * (load - mean)).sum();
    Some(round(mean / (squares / (loads.len() - 1) as f64).sqrt(), 2))
}

/// Monotony, if at least three of the days have load.
pub fn active_monotony(loads: &[f64]) -> Option<f64> {
    monotony(loads).filter(|_| loads.iter().filter(|load| **load > 0.0).count() >= 3)
}

fn interpret(effective: f64, total: Option<f64>) -> String {
    let label = if effective > 2.0 { "elevated" } else { "normal" };
    match total {
        // `{:?}` keeps the decimal of a whole number.
        Some(value) if total.above(effective) => {
            format!(
                "{label} (primary sport {effective:?}, total {value:?} inflated by multi-sport)"
            )
        }
        _ => label.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_whole_monotony_keeps_its_decimal() {
        assert_eq!(
            super::interpret(2.0, Some(3.0)),
            "normal (primary sport 2.0, total 3.0 inflated by multi-sport)"
        );
    }
}

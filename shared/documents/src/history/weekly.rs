//! A row for each training week of the last 180 days.

use chrono::NaiveDate;
use feedzone_analysis::Assessment;
use feedzone_analysis::display::WeightDisplay;
use feedzone_analysis::numbers::{difference, first_largest, nonzero, round, rounded};
use feedzone_analysis::season::phase::Phase;
use feedzone_analysis::training::capability;
use feedzone_analysis::training::days::{Span, loaded_sport};
use feedzone_analysis::training::weeks::{HardDaysByBasis, WeekStats};
use feedzone_analysis::training::zones::{HardDaysCoverage, ZoneShares};
use feedzone_model::{Activity, DateExt, Family, Window};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::period::{HeartAverages, Records, Volume, average, longest_hours};

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Week {
    pub week_start: NaiveDate,
    #[serde(flatten)]
    pub volume: Volume,
    pub primary_sport: Option<Family>,
    pub primary_sport_tss: Option<f64>,
    /// Load by sport family. That of hidden activities is in none.
    pub sport_tss_breakdown: Option<IndexMap<Family, f64>>,
    pub ctl_end: Option<f64>,
    pub atl_end: Option<f64>,
    pub tsb_end: Option<f64>,
    pub ramp_rate: Option<f64>,
    #[serde(flatten)]
    pub heart: HeartAverages,
    pub avg_sleep_hours: Option<f64>,
    #[serde(flatten)]
    pub zones: ZoneShares,
    pub hard_days: usize,
    pub hard_days_coverage: HardDaysCoverage,
    /// The longest activity, of any sport.
    pub longest_ride_hours: f64,
    /// 1 (strong) to 5 (weak).
    pub avg_feel: Option<f64>,
    pub feel_count: usize,
    /// 1 (easiest) to 10.
    pub avg_rpe: Option<f64>,
    pub rpe_count: usize,
    /// The week's last weigh-in.
    pub weight_kg: Option<f64>,
    pub display: WeightDisplay,
    pub monotony: Option<f64>,
    pub intensity_basis_breakdown: Option<HardDaysByBasis>,
    /// The 7:28 workload ratio on the row's last day.
    pub acwr: Option<f64>,
    /// Null for the current week, whose phase is in `latest.json`.
    pub phase_detected: Option<Phase>,
    /// Decoupling of long steady sessions, in percent.
    pub durability_mean: Option<f64>,
    pub durability_qualifying: usize,
    /// Efficiency factor of steady rides.
    pub ef_mean: Option<f64>,
    pub ef_qualifying: usize,
    /// Heart-rate recovery, in beats a minute.
    pub hrrc_mean: Option<f64>,
    pub hrrc_qualifying: usize,
}

pub(super) fn rows(records: &Records, assessment: &Assessment) -> Vec<Week> {
    let weeks = assessment.weeks.iter().zip(&assessment.week_phases);
    weeks.map(|(stats, phase)| Week::new(stats, *phase, records)).collect()
}

impl Week {
    /// All seven, even if the week is not over.
    pub fn dates(&self) -> Window {
        Window::new(self.week_start, self.week_start.plus(6))
    }

    fn new(stats: &WeekStats, phase_detected: Option<Phase>, records: &Records) -> Self {
        let span = records.days.within(stats.dates);
        let by_sport = load_by_sport(span);
        let primary = first_largest(&by_sport, |(_, load)| **load);
        let ctl = records.series(span, |day| day.ctl).pop();
        let atl = records.series(span, |day| day.atl).pop();
        let (avg_feel, feel_count) = mean_and_count(span, |activity| activity.feel, 1);
        let (avg_rpe, rpe_count) = mean_and_count(span, |activity| activity.rpe, 1);
        let (durability_mean, durability_qualifying) =
            mean_and_count(span, capability::steady_decoupling, 2);
        let (ef_mean, ef_qualifying) = mean_and_count(span, capability::steady_efficiency, 2);
        let (hrrc_mean, hrrc_qualifying) = mean_and_count(span, capability::hr_recovery, 1);
        let weight_kg = rounded(span.readings(|record| nonzero(record.weight)).next_back(), 1);
        let sleep_hours =
            span.readings(|record| nonzero(record.sleep_secs)).map(|seconds| seconds / 3600.0);
        Self {
            week_start: stats.dates.first,
            volume: Volume::of(span),
            primary_sport: primary.map(|(family, _)| *family),
            primary_sport_tss: primary.map(|(_, load)| *load),
            sport_tss_breakdown: (!by_sport.is_empty()).then_some(by_sport),
            ctl_end: stats.ctl_end,
            atl_end: rounded(atl, 1),
            tsb_end: difference(ctl, atl, 1),
            ramp_rate: rounded(records.series(span, |day| day.ramp_rate).pop(), 2),
            heart: HeartAverages::of(span),
            avg_sleep_hours: average(sleep_hours, 2),
            zones: stats.zones.clone(),
            hard_days: stats.hard_days,
            hard_days_coverage: HardDaysCoverage::of(span),
            longest_ride_hours: longest_hours(span),
            avg_feel,
            feel_count,
            avg_rpe,
            rpe_count,
            weight_kg,
            display: WeightDisplay::new(weight_kg, records.inputs.units()),
            monotony: stats.monotony,
            intensity_basis_breakdown: stats.hard_days_by_basis.clone(),
            acwr: stats.acwr,
            phase_detected,
            durability_mean,
            durability_qualifying,
            ef_mean,
            ef_qualifying,
            hrrc_mean,
            hrrc_qualifying,
        }
    }
}

fn load_by_sport(span: Span) -> IndexMap<Family, f64> {
    let mut loads = IndexMap::new();
    for (family, load) in span.activities().filter_map(loaded_sport) {
        *loads.entry(family).or_insert(0.0) += load;
    }
    loads.into_iter().map(|(family, load)| (family, round(load, 0))).collect()
}

fn mean_and_count(
    span: Span,
    read: fn(&Activity) -> Option<f64>,
    decimals: usize,
) -> (Option<f64>, usize) {
    let values = || span.activities().filter_map(read);
    (average(values(), decimals), values().count())
}

//! Body weight, its trend, and power for weight.

use chrono::NaiveDate;
use feedzone_model::units::POUNDS_PER_KG;
use feedzone_model::{DateExt, WeightUnit, Window, labels};
use schemars::JsonSchema;
use serde::Serialize;
use serde_with::skip_serializing_none;

use crate::Inputs;
use crate::display::DisplayValue;
use crate::inputs::ftp::{FtpLog, Series};
use crate::numbers::{difference, mean, nonzero, round, rounded, slope};
use crate::training::thresholds::Thresholds;

/// A key is absent when there are too few weigh-ins for it, or no FTP.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Weight {
    /// The newest weigh-in, if it is at most 14 days old.
    pub weight_latest_kg: Option<f64>,
    pub weight_latest_date: Option<NaiveDate>,
    /// Cycling FTP in watts per kilogram.
    pub wkg_current: Option<f64>,
    pub wkg_ftp_source: Option<FtpSource>,
    /// The day a sync first saw this FTP, which is not the date of a test.
    pub ftp_setting_date: Option<NaiveDate>,
    /// Today's FTP over the weight of four weeks ago.
    pub wkg_block_start: Option<f64>,
    pub wkg_block_end: Option<f64>,
    pub wkg_block_delta: Option<f64>,
    pub weight_7d_avg_kg: Option<f64>,
    pub weight_28d_slope_kg_per_week: Option<f64>,
    pub display: Option<WeightTrendDisplay>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct WeightTrendDisplay {
    pub weight_latest: Option<DisplayValue>,
    pub weight_7d_avg: Option<DisplayValue>,
    pub weight_28d_slope_per_week: Option<DisplayValue>,
}

labels!(
    /// The athlete's setting, or the service's estimate.
    FtpSource { Tested = "tested", Eftp = "eftp" }
);

impl Weight {
    pub(crate) fn of(inputs: &Inputs, thresholds: &Thresholds, log: &FtpLog) -> Option<Self> {
        let mut weight = Self::trend(inputs);
        let tested = thresholds.cycling().and_then(|cycling| cycling.ftp);
        if let Some(ftp) = tested.or(nonzero(thresholds.eftp)) {
            if let Some(kg) = weight.weight_latest_kg.filter(|kg| *kg > 0.0) {
                let newest = |series| log.entries(series).pop().map(|(date, _)| date);
                weight.wkg_current = Some(round(ftp / kg, 2));
                weight.wkg_ftp_source = Some(tested.map_or(FtpSource::Eftp, |_| FtpSource::Tested));
                weight.ftp_setting_date =
                    tested.and(newest(Series::Outdoor).or(newest(Series::Indoor)));
            }
            let first = weigh_ins(inputs, Window::ending(inputs.today.plus(-24), 4)).pop();
            if let Some(((_, start), (_, end))) =
                first.zip(weigh_ins(inputs, inputs.last(4)).first())
            {
                weight.wkg_block_start = Some(round(ftp / start, 2));
                weight.wkg_block_end = Some(round(ftp / end, 2));
                weight.wkg_block_delta =
                    difference(weight.wkg_block_end, weight.wkg_block_start, 2);
            }
        }
        unless_empty(weight)
    }

    fn trend(inputs: &Inputs) -> Self {
        let latest = weigh_ins(inputs, inputs.last(15)).first().copied();
        let week = weigh_ins(inputs, inputs.last(7));
        let average = mean(week.iter().map(|(_, kg)| *kg)).filter(|_| week.len() >= 4);
        let per_week = weekly_change(inputs);
        let units = inputs.units();
        let display = WeightTrendDisplay {
            weight_latest: latest.map(|(_, kg)| DisplayValue::weight(kg, units)),
            weight_7d_avg: average.map(|kg| DisplayValue::weight(kg, units)),
            weight_28d_slope_per_week: per_week.map(|kg| match units.weight {
                WeightUnit::Kilograms => DisplayValue::new(kg, 3, "kg/week"),
                WeightUnit::Pounds => DisplayValue::new(kg * POUNDS_PER_KG, 3, "lb/week"),
            }),
        };
        Self {
            weight_latest_kg: latest.map(|(_, kg)| round(kg, 1)),
            weight_latest_date: latest.map(|(date, _)| date),
            weight_7d_avg_kg: rounded(average, 1),
            weight_28d_slope_kg_per_week: rounded(per_week, 3),
            display: unless_empty(display),
            ..Self::default()
        }
    }
}

/// Newest first.
fn weigh_ins(inputs: &Inputs, window: Window) -> Vec<(NaiveDate, f64)> {
    let records = inputs.athlete.wellness_in(window).iter().rev();
    records.filter_map(|record| Some((record.date, nonzero(record.weight)?))).collect()
}

/// Weight swings from day to day, so a trend needs a weigh-in on half of the days.
fn weekly_change(inputs: &Inputs) -> Option<f64> {
    let window = inputs.last(28);
    let point = |(date, kg): (NaiveDate, f64)| (date.days_since(window.first) as f64, kg);
    let points: Vec<_> = weigh_ins(inputs, window).into_iter().map(point).collect();
    slope(&points).filter(|_| points.len() >= 14).map(|per_day| per_day * 7.0)
}

fn unless_empty<T: Default + PartialEq>(block: T) -> Option<T> {
    (block != T::default()).then_some(block)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::{Case, check, written};

    #[test]
    fn each_key_needs_enough_weigh_ins() {
        let rider =
            Case::new().profile(json!({"sport_settings": [{"sports": ["Ride"], "ftp": 280}]}));
        let old = rider.clone().wellness(-15, json!({"weight": 70}));
        assert_eq!(old.assessed().weight, None);

        let one = rider.clone().wellness(-14, json!({"weight": 70}));
        let expected = json!({"weight_latest_kg": 70, "wkg_current": 4, "wkg_ftp_source": "tested",
            "ftp_setting_date": "2026-05-21", "wkg_block_end": "<absent>", "weight_7d_avg_kg": "<absent>"});
        check(&written(&one.assessed().weight), expected);

        // A loss of 0.1 kg a day, from 72.7 to 70.
        let daily = (-27..=0).fold(rider, |case, day| {
            case.wellness(day, json!({"weight": 70.0 - 0.1 * day as f64}))
        });
        let expected = json!({"wkg_block_start": 3.85, "wkg_block_end": 4, "wkg_block_delta": 0.15,
            "weight_7d_avg_kg": 70.3, "weight_28d_slope_kg_per_week": -0.7});
        check(&written(&daily.assessed().weight), expected);
    }
}

//! An activity's exact times, temperatures, weight and best efforts.

use std::collections::BTreeMap;

use feedzone_analysis::Inputs;
use feedzone_analysis::display::{DisplayValue, duration};
use feedzone_analysis::numbers::{hours, nonzero, round};
use feedzone_analysis::training::zones::{TimeInZones, ZoneBasis};
use feedzone_model::format::nearest_minute;
use feedzone_model::{Activity, DistanceUnit, Family, Units, labels};
use feedzone_workout::PaceUnit;
use schemars::JsonSchema;
use serde::Serialize;

use super::weather::in_unit;
use crate::latest::hard_days::Z3Time;
use crate::plan_match;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Measures {
    pub moving_time_s: Option<f64>,
    pub distance_m: Option<f64>,
    /// Null unless it is a ride.
    pub indoor: Option<bool>,
    pub elapsed_hours: Option<f64>,
    pub elapsed_formatted: Option<String>,
    pub temp_source: Option<TemperatureSource>,
    /// In `avg_temp_unit`, as is `max_temp`.
    pub min_temp: Option<f64>,
    pub max_temp: Option<f64>,
    /// The athlete's weight on that day, if there is power.
    pub power_weight_kg: Option<f64>,
    pub avg_power_wkg: Option<f64>,
    pub zone_reference: ZoneReference,
    pub z3_time: Z3Time,
    pub power_curve_expected: bool,
    /// The best mean watts by seconds, for 14 days.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub power_curve: Option<BTreeMap<u32, i64>>,
}

labels!(TemperatureSource { Weather = "weather", Device = "device" });
labels!(Environment { Indoor = "indoor", Outdoor = "outdoor" });

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct ZoneReference {
    pub basis: Option<ZoneBasis>,
    pub ftp_w: Option<f64>,
    pub environment: Environment,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct MeasuresDisplay {
    pub moving_time: Option<String>,
    pub elapsed_time: Option<String>,
    pub min_temp: Option<DisplayValue>,
    pub avg_temp: Option<DisplayValue>,
    pub max_temp: Option<DisplayValue>,
    pub power_weight: Option<DisplayValue>,
    /// For runs and walks.
    pub pace: Option<PaceDisplay>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct PaceDisplay {
    /// `m:ss`.
    pub value: String,
    pub unit: &'static str,
}

fn number(value: Option<f64>) -> Option<f64> {
    value.filter(|value| *value >= 0.0)
}

fn to_the_minute(seconds: f64) -> String {
    if seconds < 30.0 { "0m".to_owned() } else { duration(nearest_minute(seconds)) }
}

impl Measures {
    pub(super) fn of(inputs: &Inputs, activity: &Activity) -> Self {
        let (temp_source, range) = if activity.average_air_temp.is_some() {
            (Some(TemperatureSource::Weather), [activity.min_air_temp, activity.max_air_temp])
        } else if activity.device_temp.is_some() {
            (Some(TemperatureSource::Device), [activity.min_device_temp, activity.max_device_temp])
        } else {
            (None, [None; 2])
        };
        let [min_temp, max_temp] = range.map(|celsius| in_unit(celsius, inputs.units().temp));
        let weight = activity.weight.filter(|kg| (30.0..=200.0).contains(kg));
        let weighed = number(activity.average_watts).zip(weight);
        let basis = TimeInZones::of(activity, inputs.options).basis();
        let is_virtual = |kind: &String| kind.to_lowercase().contains("virtual");
        let is_indoor = activity.is_indoor() || activity.sub_type.as_ref().is_some_and(is_virtual);
        Self {
            moving_time_s: number(activity.moving_time),
            distance_m: number(activity.distance),
            indoor: (activity.family() == Family::Cycling).then_some(is_indoor),
            elapsed_hours: number(activity.elapsed_time).map(hours),
            elapsed_formatted: number(activity.elapsed_time).map(to_the_minute),
            temp_source,
            min_temp,
            max_temp,
            power_weight_kg: weighed.map(|(_, kg)| kg),
            avg_power_wkg: weighed.map(|(watts, kg)| round(watts / kg, 2)),
            zone_reference: ZoneReference {
                basis,
                ftp_w: nonzero(activity.ftp).filter(|_| basis == Some(ZoneBasis::Power)),
                environment: if activity.is_indoor() {
                    Environment::Indoor
                } else {
                    Environment::Outdoor
                },
            },
            z3_time: Z3Time::of(activity),
            power_curve_expected: nonzero(activity.average_watts.or(activity.normalized_watts))
                .is_some()
                || activity.has_stream("watts"),
            power_curve: power_curve(inputs, activity),
        }
    }
}

fn power_curve(inputs: &Inputs, activity: &Activity) -> Option<BTreeMap<u32, i64>> {
    let mut curve = inputs.details.of(activity)?.power.as_ref()?.curve.clone();
    curve.retain(|seconds, _| activity.moving_time.is_none_or(|time| f64::from(*seconds) <= time));
    (plan_match::is_recent(activity, inputs.today) && !curve.is_empty()).then_some(curve)
}

impl MeasuresDisplay {
    pub(super) fn of(activity: &Activity, measures: &Measures, units: Units) -> Self {
        let label = units.temp.symbol();
        let degrees = |value: Option<f64>| value.map(|value| DisplayValue::new(value, 0, label));
        let (pace, unit) = match units.distance {
            DistanceUnit::Metric => (PaceUnit::Kilometre, "/km"),
            DistanceUnit::Imperial => (PaceUnit::Mile, "/mi"),
        };
        let pace = nonzero(activity.average_speed)
            .filter(|_| matches!(activity.family(), Family::Run | Family::Walk))
            .and_then(|speed| Some(pace.format(speed)?.split('/').next()?.to_owned()));
        Self {
            moving_time: measures.moving_time_s.map(to_the_minute),
            elapsed_time: measures.elapsed_formatted.clone(),
            min_temp: degrees(measures.min_temp),
            avg_temp: degrees(in_unit(
                activity.average_air_temp.or(activity.device_temp),
                units.temp,
            )),
            max_temp: degrees(measures.max_temp),
            power_weight: measures.power_weight_kg.map(|kg| DisplayValue::weight(kg, units)),
            pace: pace.map(|value| PaceDisplay { value, unit }),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::{Case, Published, check};

    #[test]
    fn times_and_temperatures_are_in_the_athletes_units() {
        let units = json!({"wind": "mph", "temp": "f", "rain": "in", "distance": "imperial",
            "weight": "lb", "height": "in"});
        let case = Case::new()
            .profile(json!({"units": units}))
            .activity(
                0,
                json!({"sport": "Run", "average_speed": 3.3528, "moving_time": 29,
                "elapsed_time": 3690, "device_temp": 20, "min_device_temp": 10, "weight": 70}),
            )
            .activity(
                -1,
                json!({"trainer": true, "average_watts": 200, "weight": 70, "ftp": 250,
                "power_zone_times": [{"id": "Z3", "secs": 90}]}),
            );
        // 3.3528 m/s is a mile in 480 s.
        let run = json!({"indoor": null, "elapsed_formatted": "1h2m", "temp_source": "device",
            "min_temp": 50, "max_temp": null, "power_weight_kg": null, "power_curve_expected": false,
            "display": {"moving_time": "0m", "avg_temp": {"value": 68, "unit": "°F"},
                "pace": {"value": "8:00", "unit": "/mi"}}});
        let ride = json!({"indoor": true, "avg_power_wkg": 2.86, "z3_time": {"power_s": 90, "hr_s": null},
            "zone_reference": {"basis": "power", "ftp_w": 250, "environment": "indoor"},
            "display": {"power_weight": {"value": 154.3, "unit": "lb"}, "pace": null}});
        check(&case.latest()["recent_activities"], json!([run, ride]));
    }
}

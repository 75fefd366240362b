//! Values in the athlete's own units, and durations as text.

use feedzone_model::units::{FEET_PER_METRE, INCHES_PER_METRE, MILES_PER_KM, POUNDS_PER_KG};
use feedzone_model::{
    DistanceUnit, HeightUnit, TemperatureUnit, Units, WeightUnit, WindUnit, format,
};
use schemars::JsonSchema;
use serde::Serialize;

use crate::numbers::{round, rounded};

/// A number to quote as it is, with its unit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct DisplayValue {
    pub value: f64,
    pub unit: &'static str,
}

impl DisplayValue {
    pub fn distance(km: f64, units: Units) -> Self {
        Self::of_length(km, units, 2, "km", (MILES_PER_KM, "mi"))
    }

    pub fn elevation(metres: f64, units: Units) -> Self {
        Self::of_length(metres, units, 0, "m", (FEET_PER_METRE, "ft"))
    }

    pub fn elevation_per_distance(metres_per_km: f64, units: Units) -> Self {
        Self::of_length(metres_per_km, units, 0, "m/km", (5.28, "ft/mi"))
    }

    pub fn speed(km_per_hour: f64, units: Units) -> Self {
        Self::of_length(km_per_hour, units, 1, "km/h", (MILES_PER_KM, "mph"))
    }

    pub fn weight(kg: f64, units: Units) -> Self {
        match units.weight {
            WeightUnit::Kilograms => Self::new(kg, 1, "kg"),
            WeightUnit::Pounds => Self::new(kg * POUNDS_PER_KG, 1, "lb"),
        }
    }

    pub fn height(metres: f64, units: Units) -> Self {
        match units.height {
            HeightUnit::Centimetres => Self::new(metres * 100.0, 0, "cm"),
            HeightUnit::Inches => Self::new(metres * INCHES_PER_METRE, 0, "in"),
        }
    }

    pub fn new(value: f64, decimals: usize, unit: &'static str) -> Self {
        Self { value: round(value, decimals), unit }
    }

    fn of_length(
        value: f64,
        units: Units,
        decimals: usize,
        metric: &'static str,
        (factor, imperial): (f64, &'static str),
    ) -> Self {
        match units.distance {
            DistanceUnit::Metric => Self::new(value, decimals, metric),
            DistanceUnit::Imperial => Self::new(value * factor, decimals, imperial),
        }
    }
}

/// A `display` object that holds a distance.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct DistanceDisplay {
    pub distance: Option<DisplayValue>,
}

/// A `display` object that holds a body weight.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct WeightDisplay {
    pub weight: Option<DisplayValue>,
}

impl WeightDisplay {
    pub fn new(kg: Option<f64>, units: Units) -> Self {
        Self { weight: kg.map(|kg| DisplayValue::weight(kg, units)) }
    }
}

pub fn temperature(celsius: Option<f64>, unit: TemperatureUnit) -> Option<f64> {
    let degrees = match unit {
        TemperatureUnit::Celsius => celsius,
        TemperatureUnit::Fahrenheit => celsius.map(|celsius| celsius * 1.8 + 32.0),
    };
    rounded(degrees, 2)
}

pub fn wind_speed(metres_per_second: Option<f64>, unit: WindUnit) -> Option<f64> {
    let factor = match unit {
        WindUnit::MetresPerSecond => 1.0,
        WindUnit::KilometresPerHour => 3.6,
        WindUnit::MilesPerHour => 2.236936,
    };
    rounded(metres_per_second.map(|speed| speed * factor), 2)
}

/// Whole seconds as `1h5m30s`, without the parts that are zero.
pub fn duration(seconds: f64) -> String {
    format::compact_duration(seconds as u64)
}

/// As `duration`, cut down to a whole minute.
pub fn duration_in_minutes(seconds: f64) -> String {
    duration(format::whole_minutes(seconds))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_leave_out_zero_parts() {
        let texts = [-5.0, 45.0, 90.0, 3600.0, 3605.0, 27900.0, 93600.0].map(duration);
        assert_eq!(texts, ["0s", "45s", "1m30s", "1h", "1h5s", "7h45m", "26h"]);
        assert_eq!([3659.0, 59.0].map(duration_in_minutes), ["1h", "0s"]);
    }
}

//! The units in which the athlete likes to read. Stored values are always metric.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub const METRES_PER_MILE: f64 = 1609.344;
pub const METRES_PER_YARD: f64 = 0.9144;
/// The mile of workout text, as Intervals.icu reads it: 4 mm short.
pub const METRES_PER_WORKOUT_MILE: f64 = 1609.34;

// Section 11's rounded factors, which the `display` values of its files are made with.
pub const MILES_PER_KM: f64 = 0.621371;
pub const FEET_PER_METRE: f64 = 3.28084;
pub const INCHES_PER_METRE: f64 = 39.3701;
pub const POUNDS_PER_KG: f64 = 2.20462;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Units {
    pub wind: WindUnit,
    pub temp: TemperatureUnit,
    pub rain: RainUnit,
    pub distance: DistanceUnit,
    pub weight: WeightUnit,
    pub height: HeightUnit,
}

macro_rules! unit {
    ($name:ident { $default:ident = $default_label:literal $(, $other:ident = $label:literal)+ }) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        pub enum $name {
            #[default]
            #[serde(rename = $default_label)]
            $default,
            $(#[serde(rename = $label)] $other,)+
        }
    };
}

unit!(WindUnit { MetresPerSecond = "m/s", KilometresPerHour = "km/h", MilesPerHour = "mph" });
unit!(TemperatureUnit { Celsius = "c", Fahrenheit = "f" });
unit!(RainUnit { Millimetres = "mm", Inches = "in" });
unit!(DistanceUnit { Metric = "metric", Imperial = "imperial" });
unit!(WeightUnit { Kilograms = "kg", Pounds = "lb" });
unit!(HeightUnit { Centimetres = "cm", Inches = "in" });

impl TemperatureUnit {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Celsius => "°C",
            Self::Fahrenheit => "°F",
        }
    }
}

impl WeightUnit {
    /// The kilograms in one of this unit.
    pub fn kilograms(self) -> f64 {
        match self {
            Self::Kilograms => 1.0,
            Self::Pounds => 0.453_592_37,
        }
    }
}

//! Sport families.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Activity types that are trained and measured alike.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Family {
    Cycling,
    Run,
    Ski,
    Walk,
    Swim,
    Rowing,
    Strength,
    Other,
}

impl Family {
    /// The family that lists this exact activity type, if any does.
    pub fn listing(sport: &str) -> Option<Self> {
        Some(match sport {
            "Ride" | "VirtualRide" | "MountainBikeRide" | "GravelRide" | "EBikeRide"
            | "EMountainBikeRide" | "TrackRide" | "Cyclocross" | "Velomobile" => Self::Cycling,
            "Run" | "VirtualRun" | "TrailRun" => Self::Run,
            "NordicSki" | "VirtualSki" | "RollerSki" | "BackcountrySki" => Self::Ski,
            "Walk" | "Hike" | "Snowshoe" => Self::Walk,
            "Swim" | "OpenWaterSwim" => Self::Swim,
            "Rowing" | "VirtualRow" => Self::Rowing,
            "WeightTraining" => Self::Strength,
            "Yoga" | "Workout" => Self::Other,
            _ => return None,
        })
    }

    /// An unlisted or missing type counts as `Other`.
    pub fn of(sport: Option<&str>) -> Self {
        sport.and_then(Self::listing).unwrap_or(Self::Other)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Cycling => "cycling",
            Self::Run => "run",
            Self::Ski => "ski",
            Self::Walk => "walk",
            Self::Swim => "swim",
            Self::Rowing => "rowing",
            Self::Strength => "strength",
            Self::Other => "other",
        }
    }

    /// The activity type that stands for the family in settings.
    pub fn main_type(self) -> Option<&'static str> {
        match self {
            Self::Cycling => Some("Ride"),
            Self::Run => Some("Run"),
            Self::Ski => Some("NordicSki"),
            Self::Walk => Some("Walk"),
            Self::Swim => Some("Swim"),
            Self::Rowing => Some("Rowing"),
            Self::Strength | Self::Other => None,
        }
    }
}

/// Whether a session is indoors: it is marked so, or its activity type is a virtual one.
pub fn is_indoor(sport: Option<&str>, marked: Option<bool>) -> bool {
    marked == Some(true) || sport.is_some_and(|sport| sport.starts_with("Virtual"))
}

//! The endurance sports whose intensity is reported one by one. They are finer than the families.

use feedzone_model::labels;

labels!(Sport {
    AlpineSkiing = "alpine_skiing",
    Cycling = "cycling",
    GymCardio = "gym_cardio",
    Handcycling = "handcycling",
    NordicSkiing = "nordic_skiing",
    Paddling = "paddling",
    Rowing = "rowing",
    Running = "running",
    Swimming = "swimming",
});

impl Sport {
    pub const ALL: [Self; 9] = [
        Self::AlpineSkiing,
        Self::Cycling,
        Self::GymCardio,
        Self::Handcycling,
        Self::NordicSkiing,
        Self::Paddling,
        Self::Rowing,
        Self::Running,
        Self::Swimming,
    ];

    /// Walks, hikes and rides on an e-bike have none.
    pub fn of(activity_type: &str) -> Option<Self> {
        Some(match activity_type {
            "Ride" | "VirtualRide" | "MountainBikeRide" | "GravelRide" | "TrackRide"
            | "Cyclocross" | "Velomobile" => Self::Cycling,
            "Run" | "VirtualRun" | "TrailRun" => Self::Running,
            "Swim" | "OpenWaterSwim" => Self::Swimming,
            "Rowing" | "VirtualRow" => Self::Rowing,
            "NordicSki" | "VirtualSki" | "RollerSki" | "BackcountrySki" => Self::NordicSkiing,
            "AlpineSki" | "Snowboard" => Self::AlpineSkiing,
            "Canoeing" | "Kayaking" | "StandUpPaddling" => Self::Paddling,
            "Handcycle" => Self::Handcycling,
            "Elliptical" | "StairStepper" => Self::GymCardio,
            _ => return None,
        })
    }
}

//! Sports as files, Strava and athletes name them.

const TYPES: &str = "Ride Run Swim WeightTraining Hike Walk AlpineSki BackcountrySki Badminton \
    Canoeing Crossfit EBikeRide EMountainBikeRide Elliptical Golf GravelRide TrackRide Handcycle \
    HighIntensityIntervalTraining Hockey IceSkate InlineSkate Kayaking Kitesurf MountainBikeRide \
    Cyclocross NordicSki OpenWaterSwim Padel Pilates Pickleball Racquetball Rugby RockClimbing \
    RollerSki Rowing Sail Skateboard Snowboard Snowshoe Soccer Squash StairStepper StandUpPaddling \
    Surfing TableTennis Tennis TrailRun Transition Velomobile VirtualRide VirtualRow VirtualRun \
    VirtualSki WaterSport Wheelchair Windsurf Workout Yoga Other";

/// The activity type, whatever the case, spaces and hyphens.
pub fn sport_named(text: &str) -> Option<&'static str> {
    let word: String = text.to_lowercase().chars().filter(|it| it.is_alphanumeric()).collect();
    Some(match word.as_str() {
        // The numbers are those of Strava's older GPX files.
        "1" | "bike" | "biking" | "cycling" | "roadbiking" | "roadcycling" | "indoorcycling" => {
            "Ride"
        }
        "9" | "running" | "streetrunning" | "trackrunning" | "treadmillrunning" => "Run",
        "4" | "hiking" => "Hike",
        "10" | "walking" => "Walk",
        "swimming" | "lapswimming" => "Swim",
        "openwaterswimming" => "OpenWaterSwim",
        "trailrunning" => "TrailRun",
        "mountainbiking" | "mtb" => "MountainBikeRide",
        "gravel" | "gravelcycling" => "GravelRide",
        "gym" | "strength" | "strengthtraining" | "weights" => "WeightTraining",
        "ski" | "crosscountryskiing" => "NordicSki",
        "row" | "indoorrowing" => "Rowing",
        "virtualrowing" => "VirtualRow",
        "hiit" => "HighIntensityIntervalTraining",
        "canoe" => "Canoeing",
        "rockclimb" => "RockClimbing",
        "football" | "footballsoccer" => "Soccer",
        word => return TYPES.split_whitespace().find(|sport| sport.eq_ignore_ascii_case(word)),
    })
}

/// The sport that a name such as `Morning_Run.gpx` speaks of, if it speaks of just one.
pub(crate) fn sport_in(name: &str) -> Option<&'static str> {
    let words = name.split(|letter: char| !letter.is_alphabetic()).filter_map(sport_named);
    let mut sports = words.filter(|sport| !["Workout", "Other"].contains(sport));
    sports.next().filter(|first| sports.all(|sport| sport == *first))
}

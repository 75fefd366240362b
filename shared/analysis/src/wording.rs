//! Finished numbers: each with its unit, as the athlete reads it.

pub use feedzone_model::format::day;
use feedzone_model::units::{METRES_PER_MILE, METRES_PER_YARD};
use feedzone_model::{DistanceUnit, Family, Profile, format};
use feedzone_workout::PaceUnit;

use crate::prescription::targets::{Goal, Measure};
use crate::prescription::{PlannedStep, Set};

/// Stands for a number that no sensor gives.
const UNKNOWN: &str = "unknown";

/// With at most this many decimals, and none that are 0.
pub fn decimal(value: f64, decimals: usize) -> String {
    if !(-1e6..1e6).contains(&value) {
        return UNKNOWN.to_owned();
    }
    // Adding 0 turns a rounded -0 into 0.
    feedzone_model::format::number(crate::numbers::round(value, decimals) + 0.0)
}

pub fn number(value: f64) -> String {
    decimal(value, 0)
}

/// `+5`, `-8` or `0`.
pub fn signed(value: f64) -> String {
    let text = number(value);
    if value > 0.0 && text != "0" && text != UNKNOWN { format!("+{text}") } else { text }
}

/// To the second: `30 s`, `4 min 5 s`, `1 h 30 min`.
pub fn span(seconds: f64) -> String {
    if !(0.0..1e8).contains(&seconds) {
        return UNKNOWN.to_owned();
    }
    match seconds.round() as u64 {
        0 => "0 min".to_owned(),
        seconds => format::duration(seconds),
    }
}

/// The length of one session, to the nearest minute: `1 h 23 min`.
pub fn duration(seconds: f64) -> String {
    span(if seconds < 60.0 { seconds } else { format::nearest_minute(seconds) })
}

/// The time of several sessions, or of sleep, in whole minutes as `latest.json` has it.
pub fn total_duration(seconds: f64) -> String {
    span(if seconds < 60.0 { seconds } else { format::whole_minutes(seconds) })
}

/// The items as running text: `hrv, sleep`, or `none`.
pub fn list<T: ToString>(items: &[T]) -> String {
    if items.is_empty() {
        return "none".to_owned();
    }
    items.iter().map(T::to_string).collect::<Vec<_>>().join(", ")
}

/// How one athlete reads the numbers of one sport.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wording {
    family: Family,
    pace: PaceUnit,
    distance: DistanceUnit,
}

impl Wording {
    pub fn of(profile: &Profile, sport: Option<&str>) -> Self {
        let (name, distance) = (sport.unwrap_or_default(), profile.units.distance);
        let chosen = profile.thresholds(name, false).pace_units;
        Self {
            family: Family::of(sport),
            pace: PaceUnit::of(name, chosen.as_deref(), distance),
            distance,
        }
    }

    /// `W`, `bpm`, `/km`, `/100 m`.
    pub fn unit(self, measure: Measure) -> &'static str {
        match (measure, self.pace) {
            (Measure::Power, _) => "W",
            (Measure::HeartRate, _) => "bpm",
            (Measure::Pace, PaceUnit::Kilometre) => "/km",
            (Measure::Pace, PaceUnit::Mile) => "/mi",
            (Measure::Pace, PaceUnit::Metres100) => "/100 m",
            (Measure::Pace, PaceUnit::Yards100) => "/100 yd",
            (Measure::Pace, PaceUnit::Metres250) => "/250 m",
            (Measure::Pace, PaceUnit::Metres400) => "/400 m",
            (Measure::Pace, PaceUnit::Metres500) => "/500 m",
        }
    }

    /// The distance for which a pace is given.
    pub fn pace_metres(self) -> f64 {
        self.pace.metres()
    }

    /// Without its unit: `315`, `4:15`.
    pub fn bare(self, measure: Measure, value: f64) -> String {
        if measure != Measure::Pace {
            return number(value);
        }
        let pace = self.pace.format(value);
        pace.as_deref().and_then(|pace| pace.split('/').next()).unwrap_or(UNKNOWN).to_owned()
    }

    /// `315 W`, `4:15 /km`.
    pub fn value(self, measure: Measure, value: f64) -> String {
        format!("{} {}", self.bare(measure, value), self.unit(measure))
    }

    /// From one value to another, as the two are printed: `4 W higher`, `3 s /km faster`.
    pub fn change(self, measure: Measure, from: f64, to: f64) -> String {
        let (difference, unit, words) = match measure {
            Measure::Pace => {
                let seconds = |speed: f64| (self.pace.metres() / speed).round();
                (
                    seconds(from) - seconds(to),
                    format!("s {}", self.unit(measure)),
                    ["faster", "slower"],
                )
            }
            _ => {
                let difference = to.round_ties_even() - from.round_ties_even();
                (difference, self.unit(measure).to_owned(), ["higher", "lower"])
            }
        };
        if difference == 0.0 {
            return "the same".to_owned();
        }
        format!("{} {unit} {}", number(difference.abs()), words[usize::from(difference < 0.0)])
    }

    /// `315 W`, `255-275 W`, `138 to 193 W` for a ramp, `up to 150 W`.
    pub fn goal(self, goal: Goal) -> String {
        let (measure, high) = (goal.measure, self.value(goal.measure, goal.high()));
        let bare = |value| self.bare(measure, value);
        match measure {
            _ if bare(goal.start) == bare(goal.end) => high,
            Measure::Pace if goal.low() == 0.0 => format!("{high} or slower"),
            _ if goal.ramp => format!("{} to {}", bare(goal.start), self.value(measure, goal.end)),
            _ if goal.low() == 0.0 => format!("up to {high}"),
            Measure::Pace => format!("{}-{}", bare(goal.high()), self.value(measure, goal.low())),
            _ => format!("{}-{high}", bare(goal.low())),
        }
    }

    /// `42.2 km`, `26.2 mi`; a swim in metres or yards.
    pub fn distance(self, metres: f64) -> String {
        match (self.family, self.distance) {
            (Family::Swim, _) if self.pace == PaceUnit::Yards100 => {
                format!("{} yd", number(metres / METRES_PER_YARD))
            }
            (Family::Swim, _) => format!("{} m", number(metres)),
            (_, DistanceUnit::Metric) => format!("{} km", decimal(metres / 1000.0, 1)),
            (_, DistanceUnit::Imperial) => format!("{} mi", decimal(metres / METRES_PER_MILE, 1)),
        }
    }

    /// `4 min`, `400 m`, `1 km`, `1 mi`. A track rep is in metres wherever the athlete lives.
    pub fn length(self, step: &PlannedStep) -> String {
        let is_whole = |count: f64| count > 0.9 && (count - count.round()).abs() < 0.001;
        match step.metres {
            None => span(step.seconds),
            Some(metres) if self.family == Family::Swim => self.distance(metres),
            Some(metres) if is_whole(metres / 1000.0) => format!("{} km", number(metres / 1000.0)),
            Some(metres) if is_whole(metres / METRES_PER_MILE) => {
                format!("{} mi", number(metres / METRES_PER_MILE))
            }
            Some(metres) if metres < 5000.0 => format!("{} m", number(metres)),
            Some(metres) => self.distance(metres),
        }
    }

    /// `20 min at 190 W`, `12 min ramp 138 to 193 W`.
    pub fn step(self, step: &PlannedStep) -> String {
        self.length(step) + &self.aim(step, "at")
    }

    /// `4 min`, `1 km`, `mixed`.
    pub fn rep_length(self, set: &Set) -> String {
        if set.mixed { "mixed".to_owned() } else { self.length(&set.rep) }
    }

    /// `5 x 4 min`, `3 sets of 9 x 30 s`.
    pub fn structure(self, set: &Set) -> String {
        let length = self.length(&set.rep);
        match (set.count, set.groups) {
            (count, _) if set.mixed => {
                format!("{count} mixed reps ({} in all)", duration(count as f64 * set.rep.seconds))
            }
            (1, _) => length,
            (count, 0 | 1) => format!("{count} x {length}"),
            (count, groups) => format!("{groups} sets of {} x {length}", count / groups),
        }
    }

    /// `5 x 4 min at 315 W`.
    pub fn set(self, set: &Set) -> String {
        self.structure(set) + &self.aim(&set.rep, if set.varied { "averaging" } else { "at" })
    }

    fn aim(self, step: &PlannedStep, word: &str) -> String {
        let aim =
            |goal: Goal| format!(" {} {}", if goal.ramp { "ramp" } else { word }, self.goal(goal));
        step.goal.map(aim).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_is_never_written_as_m() {
        assert_eq!(
            [30.0, 245.0, 5400.0, 0.0].map(span),
            ["30 s", "4 min 5 s", "1 h 30 min", "0 min"]
        );
        assert_eq!([4969.0, 3599.0, -1.0].map(duration), ["1 h 23 min", "1 h", "unknown"]);
        assert_eq!([-8.2, -0.3, 0.3, 15.6, 1e300].map(signed), ["-8", "0", "0", "+16", "unknown"]);
    }

    #[test]
    fn pace_and_distance_are_in_the_athletes_units() {
        let mut profile = Profile::default();
        let [run, swim] = ["Run", "Swim"].map(|sport| Wording::of(&profile, Some(sport)));
        assert_eq!(run.value(Measure::Pace, 3.92), "4:15 /km");
        assert_eq!(swim.value(Measure::Pace, 0.98), "1:42 /100 m");
        assert_eq!(run.change(Measure::Pace, 3.92, 4.0), "5 s /km faster");
        profile.units.distance = DistanceUnit::Imperial;
        let [run, swim] = ["Run", "Swim"].map(|sport| Wording::of(&profile, Some(sport)));
        assert_eq!(run.value(Measure::Pace, 3.92), "6:51 /mi");
        assert_eq!([run.distance(42195.0), swim.distance(914.4)], ["26.2 mi", "1000 yd"]);
    }
}

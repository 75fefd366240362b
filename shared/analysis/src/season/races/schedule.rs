//! What each day of race week is for, by the length of the race.

use feedzone_model::labels;
use schemars::JsonSchema;
use serde::Serialize;

use super::{Bounds, Priority, Race};

labels!(
    /// Under 90 minutes, up to three hours, or longer.
    DurationClass { ShortIntense = "short_intense", Medium = "medium", LongEndurance = "long_endurance" }
);
labels!(OpenerIntensity { MoreIntense = "more_intense", Standard = "standard", Lighter = "lighter" });
labels!(DayLabel {
    LastKeySession = "Last key session",
    Recovery = "Recovery",
    ModerateEndurance = "Moderate endurance",
    Easy = "Easy / rest",
    Opener = "Opener",
    Rest = "Rest / minimal",
    RaceDay = "Race day",
});

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct RaceWeekDay {
    pub label: DayLabel,
    pub load_target_tss: Bounds<Option<i64>>,
    pub zones: &'static str,
    pub purpose: String,
}

impl DurationClass {
    /// A race of unknown length is taken to be long if it is the main goal.
    pub(super) fn of(race: &Race) -> Self {
        Self::lasting(race.moving_time_seconds, race.category)
    }

    fn lasting(seconds: Option<f64>, priority: Priority) -> Self {
        match seconds {
            Some(..5400.0) => Self::ShortIntense,
            Some(..=10800.0) => Self::Medium,
            None if priority != Priority::A => Self::Medium,
            _ => Self::LongEndurance,
        }
    }

    /// The form to start with. A B race is worth less freshness.
    pub(super) fn form_target(self, priority: Priority) -> Bounds<i64> {
        let (min, max) = match self {
            Self::ShortIntense => (5, 15),
            Self::Medium => (10, 20),
            Self::LongEndurance => (10, 25),
        };
        let allowance = if priority == Priority::A { 0 } else { 5 };
        Bounds { min: min - allowance, max: max - allowance }
    }

    pub(super) fn opener_intensity(self) -> OpenerIntensity {
        match self {
            Self::ShortIntense => OpenerIntensity::MoreIntense,
            Self::Medium => OpenerIntensity::Standard,
            Self::LongEndurance => OpenerIntensity::Lighter,
        }
    }
}

/// The form with which to start a race of so many seconds.
pub fn form_target(seconds: Option<f64>, priority: Priority) -> Bounds<i64> {
    DurationClass::lasting(seconds, priority).form_target(priority)
}

impl RaceWeekDay {
    pub(super) fn of(
        days_until: i64,
        class: DurationClass,
        ctl: Option<f64>,
        is_carb_loading: bool,
    ) -> Self {
        let keeps_moving = class == DurationClass::LongEndurance && matches!(days_until, 3 | 4);
        let (label, shares_of_ctl) = match days_until {
            7.. => (DayLabel::LastKeySession, (0.75, 1.0)),
            6 => (DayLabel::Recovery, (0.0, 0.3)),
            5 => (DayLabel::ModerateEndurance, (0.4, 0.6)),
            3 | 4 => (DayLabel::Easy, (if keeps_moving { 0.2 } else { 0.0 }, 0.4)),
            2 => (DayLabel::Opener, (0.3, 0.5)),
            1 => (DayLabel::Rest, (0.0, 0.2)),
            ..=0 => (DayLabel::RaceDay, (0.0, 0.0)),
        };
        let (zones, purpose) = session(days_until, class);
        let addition = match days_until {
            _ if keeps_moving => " An easy session is better than a full day off.",
            2 if is_carb_loading => " Start carb loading.",
            1 if is_carb_loading => " Go on with carb loading.",
            _ => "",
        };
        Self {
            label,
            load_target_tss: Bounds::shares(ctl, shares_of_ctl),
            zones,
            purpose: format!("{purpose}{addition}"),
        }
    }
}

/// The day's zones and its purpose.
fn session(days_until: i64, class: DurationClass) -> (&'static str, &'static str) {
    match (days_until, class) {
        (7.., _) => {
            ("3-5 efforts Z4-Z5 (1-3 min)", "Check that power and heart rate respond well.")
        }
        (6, _) => ("Z1-Z2 only", "Move gently to recover."),
        (5, _) => ("Z1-Z2 + 2-3 race-pace touches", "Stay sharp without getting tired."),
        (4, _) => ("Z1-Z2 only", "Cut the volume, and eat as usual."),
        (3, _) => {
            ("Z1-Z2 only", "Feeling flat from D-4 to D-2 is normal; no fitness has been lost.")
        }
        (2, DurationClass::ShortIntense) => (
            "5-6 efforts Z4-Z6 (10-30s), high cadence, full recovery",
            "Prime the legs fully for a short, hard race.",
        ),
        (2, DurationClass::Medium) => {
            ("3-5 efforts Z4-Z6 (20-60s), high cadence, full recovery", "Prime the legs.")
        }
        (2, DurationClass::LongEndurance) => (
            "3-4 efforts Z4 only (20-60s), moderate cadence, full recovery",
            "Prime the legs lightly and spare glycogen.",
        ),
        (1, _) => ("Z1 only if active", "Rest, and sort out travel and kit."),
        (..=0, _) => ("Race effort", "Decide whether to start, then follow the race plan."),
    }
}

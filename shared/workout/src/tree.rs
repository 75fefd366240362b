//! A workout as a value. `Display` gives its text.

use feedzone_model::units::{METRES_PER_WORKOUT_MILE, METRES_PER_YARD};

use crate::PaceUnit;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Workout {
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    Step(Step),
    /// A step under a `Warmup` line, which devices show as the warm-up.
    Warmup(Step),
    Cooldown(Step),
    Repeat(Repeat),
    /// A paragraph that holds no step.
    Prose(String),
}

/// Repeats cannot nest.
#[derive(Clone, Debug, PartialEq)]
pub struct Repeat {
    /// What stands before the count. It ends in a line break if the count has its own line.
    pub label: String,
    pub times: u32,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// Shown on the device. A zone or a number with a unit in it would be read as a target or a
    /// length, so pass printed text through [`crate::check`] before sending it.
    pub cue: String,
    pub length: Length,
    /// The target moves from the start of its range to the end.
    pub ramp: bool,
    /// At most one each of power, heart rate, pace and cadence.
    pub targets: Vec<Target>,
    /// The trainer does not hold the power.
    pub freeride: bool,
    pub max_effort: bool,
    /// Lasts until the lap button is pressed; the length is what the totals count.
    pub press_lap: bool,
    /// The seconds over which the device averages power.
    pub power_averaging: Option<u32>,
    pub intensity: Option<Intensity>,
    /// Seconds from a closing `20s rest`, which only lengthen the step.
    pub added_rest: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    Seconds(u32),
    Distance(f64, LengthUnit),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LengthUnit {
    Metres,
    Kilometres,
    Miles,
    Yards,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    pub amount: Amount,
    pub scale: Scale,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    Value(f64),
    /// Start and end, in either order.
    Range(f64, f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    PercentFtp,
    Watts,
    PowerZone,
    /// Of the athlete's modelled best power for this many seconds.
    PercentBestPower(u32),
    CustomZone,
    PercentMaxHr,
    PercentLthr,
    HrZone,
    /// Of threshold speed: more is faster.
    PercentPace,
    PaceZone,
    /// Seconds for the unit, or for that of the athlete's settings.
    Pace(Option<PaceUnit>),
    Rpm,
}

/// The kind of step that a device records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Intensity {
    Warmup,
    Active,
    Rest,
    Cooldown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Power,
    HeartRate,
    Pace,
    Cadence,
}

impl Workout {
    /// Steps as written: those of a repeat count once.
    pub fn step_count(&self) -> usize {
        self.blocks.iter().map(|block| block.steps().len()).sum()
    }
}

impl Block {
    pub fn steps(&self) -> &[Step] {
        match self {
            Self::Step(step) | Self::Warmup(step) | Self::Cooldown(step) => {
                std::slice::from_ref(step)
            }
            Self::Repeat(repeat) => &repeat.steps,
            Self::Prose(_) => &[],
        }
    }

    /// How often its steps are done.
    pub fn times(&self) -> u32 {
        if let Self::Repeat(repeat) = self { repeat.times } else { 1 }
    }
}

impl Step {
    /// A step with no cue, target or flag.
    pub fn new(length: Length) -> Self {
        Self {
            cue: String::new(),
            length,
            ramp: false,
            targets: Vec::new(),
            freeride: false,
            max_effort: false,
            press_lap: false,
            power_averaging: None,
            intensity: None,
            added_rest: 0,
        }
    }

    pub(crate) fn target(&self, kind: Kind) -> Option<Target> {
        self.targets.iter().copied().find(|target| target.scale.kind() == kind)
    }

    /// The target that says how hard the step is.
    pub(crate) fn effort(&self) -> Option<Target> {
        Kind::EFFORTS.into_iter().find_map(|kind| self.target(kind))
    }

    /// The cue without the mark that ends timed prompts.
    pub(crate) fn shown_cue(&self) -> &str {
        self.cue.strip_suffix(PROMPTS_END).unwrap_or(&self.cue).trim_end()
    }
}

pub(crate) const PROMPTS_END: &str = "<!>";

impl Length {
    pub fn metres(self) -> Option<f64> {
        let Self::Distance(amount, unit) = self else { return None };
        let metres = match unit {
            LengthUnit::Metres => 1.0,
            LengthUnit::Kilometres => 1000.0,
            LengthUnit::Miles => METRES_PER_WORKOUT_MILE,
            LengthUnit::Yards => METRES_PER_YARD,
        };
        Some(amount * metres)
    }
}

impl Amount {
    pub(crate) fn ends(self) -> (f64, f64) {
        match self {
            Self::Value(value) => (value, value),
            Self::Range(start, end) => (start, end),
        }
    }

    pub(crate) fn sorted(self) -> (f64, f64) {
        let (start, end) = self.ends();
        (start.min(end), start.max(end))
    }

    pub(crate) fn middle(self) -> f64 {
        let (start, end) = self.ends();
        start.midpoint(end)
    }

    pub(crate) fn map(self, convert: impl Fn(f64) -> f64) -> Self {
        match self {
            Self::Value(value) => Self::Value(convert(value)),
            Self::Range(start, end) => Self::Range(convert(start), convert(end)),
        }
    }

    /// `80` or `70-80`, each end as `show` writes it.
    pub(crate) fn written(self, show: impl Fn(f64) -> String) -> String {
        match self {
            Self::Value(value) => show(value),
            Self::Range(start, end) => format!("{}-{}", show(start), show(end)),
        }
    }
}

impl Scale {
    pub(crate) fn kind(self) -> Kind {
        match self {
            Self::PercentFtp
            | Self::Watts
            | Self::PowerZone
            | Self::PercentBestPower(_)
            | Self::CustomZone => Kind::Power,
            Self::PercentMaxHr | Self::PercentLthr | Self::HrZone => Kind::HeartRate,
            Self::PercentPace | Self::PaceZone | Self::Pace(_) => Kind::Pace,
            Self::Rpm => Kind::Cadence,
        }
    }

    pub(crate) fn is_zone(self) -> bool {
        matches!(self, Self::PowerZone | Self::CustomZone | Self::HrZone | Self::PaceZone)
    }
}

impl Intensity {
    pub(crate) const ALL: [Self; 4] = [Self::Warmup, Self::Active, Self::Rest, Self::Cooldown];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Warmup => "warmup",
            Self::Active => "active",
            Self::Rest => "rest",
            Self::Cooldown => "cooldown",
        }
    }
}

impl Kind {
    pub(crate) const EFFORTS: [Self; 3] = [Self::Power, Self::Pace, Self::HeartRate];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Power => "power",
            Self::HeartRate => "heart rate",
            Self::Pace => "pace",
            Self::Cadence => "cadence",
        }
    }
}

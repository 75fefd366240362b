//! The workouts, as data: `library/*.toml`.

use std::sync::OnceLock;

use feedzone_analysis::inputs::Phase;
use feedzone_analysis::season::event::RaceKind;
use feedzone_analysis::workouts::key_workouts::System;
use feedzone_model::labels;
use serde::Deserialize;

use crate::preferences::Sport;

const FILES: [(Sport, &str); 4] = [
    (Sport::Bike, include_str!("../library/bike.toml")),
    (Sport::Run, include_str!("../library/run.toml")),
    (Sport::Swim, include_str!("../library/swim.toml")),
    (Sport::Gym, include_str!("../library/gym.toml")),
];

labels!(#[derive(Deserialize)] Kind {
    Recovery = "recovery",
    Endurance = "endurance",
    Technique = "technique",
    Long = "long",
    Opener = "opener",
    /// The run that follows a brick's ride.
    Brick = "brick",
    Gym = "gym",
    Tempo = "tempo",
    Torque = "torque",
    SweetSpot = "sweet spot",
    Threshold = "threshold",
    RacePace = "race pace",
    Vo2max = "VO2max",
    Anaerobic = "anaerobic",
    Sprint = "sprint",
    Hills = "hills",
    /// All out, to find a threshold.
    Test = "test",
    Race = "race",
});

/// Which of a week's two hard days a workout is for. The first is the more intense.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Slot {
    First,
    Second,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Template {
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) kind: Kind,
    pub(crate) purpose: String,
    #[serde(skip, default = "any_sport")]
    pub(crate) sport: Sport,
    pub(crate) slot: Option<Slot>,
    #[serde(default)]
    pub(crate) phases: Vec<Phase>,
    /// It is offered once the athlete has done three workouts of this kind.
    pub(crate) after: Option<Kind>,
    #[serde(default)]
    pub(crate) once_a_week: bool,
    /// Its efforts are too short for heart rate to follow.
    #[serde(default)]
    pub(crate) needs_power: bool,
    /// The races that it resembles. It is offered only before one of them.
    #[serde(default)]
    pub(crate) events: Vec<RaceKind>,
    /// Its efforts are at the race's pace or power, where that is known.
    #[serde(default)]
    pub(crate) race_pace: bool,
    /// It is the week's long session too.
    #[serde(default)]
    pub(crate) long: bool,
    /// Its place in a progression, from 0: run/walk, swim sets or strength.
    pub(crate) step: Option<u32>,
    /// It holds the place of one of the athlete's recurring sessions.
    #[serde(default)]
    pub(crate) recurring: bool,
    /// For a workout whose steps do not tell its load.
    pub(crate) load_an_hour: Option<f64>,
    /// The least and the most, as are `sets` and `reps`.
    pub(crate) minutes: [u32; 2],
    /// Spare time goes before the work, not after it.
    #[serde(default)]
    pub(crate) easy_first: bool,
    #[serde(default = "once")]
    pub(crate) sets: [u32; 2],
    #[serde(default = "once")]
    pub(crate) reps: [u32; 2],
    /// The steps of one rep. A steady workout has none.
    #[serde(default)]
    pub(crate) work: Vec<Effort>,
    /// Each rep's length, and the rest after each, where they differ.
    #[serde(default)]
    pub(crate) lengths: Vec<u32>,
    #[serde(default)]
    pub(crate) rests: Vec<u32>,
    #[serde(default)]
    pub(crate) rest: u32,
    pub(crate) rest_at: Option<f64>,
    #[serde(default)]
    pub(crate) set_rest: u32,
    pub(crate) text: Option<String>,
    /// In place of the one made from its steps.
    pub(crate) summary: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Effort {
    #[serde(default)]
    pub(crate) seconds: u32,
    pub(crate) metres: Option<u32>,
    /// Percent of FTP, or of threshold speed.
    pub(crate) at: f64,
    /// It has no target, and `at` only tells how long it takes.
    #[serde(default)]
    pub(crate) by_effort: bool,
    pub(crate) cadence: Option<[u32; 2]>,
}

fn once() -> [u32; 2] {
    [1, 1]
}

fn any_sport() -> Sport {
    Sport::Bike
}

/// In the library's order. A sport's file is read when it is first needed.
pub(crate) fn of(sport: Sport) -> &'static [Template] {
    #[derive(Deserialize)]
    struct File {
        workout: Vec<Template>,
    }
    static READ: [OnceLock<Vec<Template>>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];
    let Some(at) = FILES.iter().position(|(of, _)| *of == sport) else { return &[] };
    READ[at].get_or_init(|| {
        let file: File = toml::from_str(FILES[at].1).expect("the built-in library is valid");
        file.workout.into_iter().map(|template| Template { sport, ..template }).collect()
    })
}

pub(crate) fn all() -> impl Iterator<Item = &'static Template> {
    FILES.into_iter().flat_map(|(sport, _)| of(sport))
}

pub(crate) fn find(id: &str) -> Option<&'static Template> {
    all().find(|template| template.id == id)
}

/// In the library's order.
pub(crate) fn of_kind(sport: Sport, kind: Kind) -> impl Iterator<Item = &'static Template> {
    of(sport).iter().filter(move |template| template.kind == kind && !template.recurring)
}

pub(crate) fn regular(sport: Sport, is_hard: bool) -> Option<&'static Template> {
    of(sport).iter().find(|it| it.recurring && it.kind.is_hard() == is_hard)
}

impl Template {
    pub(crate) fn is_for_race_week(&self) -> bool {
        self.slot.is_none() && self.events.is_empty()
    }

    /// Like reps of one step, whose structure and target the workout memory can take over.
    pub(crate) fn is_plain(&self) -> bool {
        matches!(self.work[..], [Effort { cadence: None, .. }])
            && self.lengths.is_empty()
            && self.rests.is_empty()
            && self.rest > 0
            && self.events.is_empty()
    }
}

impl Kind {
    /// It makes its day a hard one.
    pub fn is_hard(self) -> bool {
        match self {
            Self::Recovery
            | Self::Endurance
            | Self::Technique
            | Self::Long
            | Self::Opener
            | Self::Brick
            | Self::Gym => false,
            Self::Tempo
            | Self::Torque
            | Self::SweetSpot
            | Self::Threshold
            | Self::RacePace
            | Self::Vo2max
            | Self::Anaerobic
            | Self::Sprint
            | Self::Hills
            | Self::Test
            | Self::Race => true,
        }
    }

    /// Its efforts are well above threshold, and need a full warm-up.
    pub(crate) fn is_above_threshold(self) -> bool {
        self == Self::Vo2max || self.is_short_bursts()
    }

    pub(crate) fn is_short_bursts(self) -> bool {
        matches!(self, Self::Anaerobic | Self::Sprint)
    }

    /// Under which system the workout memory keeps it.
    pub(crate) fn system(self) -> Option<System> {
        match self {
            Self::Tempo => Some(System::Tempo),
            Self::SweetSpot => Some(System::SweetSpot),
            Self::Threshold => Some(System::Threshold),
            Self::Vo2max => Some(System::Vo2max),
            Self::Anaerobic => Some(System::Anaerobic),
            Self::Sprint => Some(System::Sprint),
            _ => None,
        }
    }
}

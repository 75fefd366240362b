//! What the athlete has told the coach. Whatever they have not is read from their training.

use chrono::{NaiveDate, NaiveTime};
use feedzone_analysis::inputs::{Phase, USUAL_LOAD_WEEKS};
use feedzone_model::{Family, Window, labels};
use serde::{Deserialize, Serialize};

labels!(#[derive(Deserialize)] Sport { Bike = "bike", Run = "run", Swim = "swim", Gym = "gym" });

labels!(#[derive(Deserialize)] Equipment {
    Trainer = "trainer",
    PowerMeter = "power meter",
    Treadmill = "treadmill",
    Weights = "weights",
});

labels!(#[derive(Default, Deserialize)] Push { Gentle = "gentle", #[default] Normal = "normal", Hard = "hard" });
labels!(#[derive(Default, Deserialize)] Detail { Brief = "brief", #[default] Normal = "normal", Full = "full" });
labels!(#[derive(Default, Deserialize)] Tone { #[default] Plain = "plain", Warm = "warm", Blunt = "blunt" });

labels!(
    /// What the sync does by itself.
    #[derive(Default, Deserialize)]
    Loop { #[default] Off = "off", Daily = "daily", Weekly = "weekly" }
);

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Preferences {
    pub goals: Vec<Goal>,
    pub phase: Option<Phase>,
    pub weekly_hours: Option<f64>,
    /// The most for each day, from Monday. 0 is a day off.
    pub minutes: [Option<u32>; 7],
    /// First and last days.
    pub blackout: Vec<(NaiveDate, NaiveDate)>,
    /// The main one first.
    pub sports: Vec<Sport>,
    pub equipment: Option<Vec<Equipment>>,
    pub pool: Pool,
    /// How many weeks of load come before an easy one.
    pub load_weeks: i64,
    pub push: Push,
    pub detail: Detail,
    pub tone: Tone,
    pub runs: Loop,
    /// When the day's loop stops waiting for recovery data.
    pub cutoff: NaiveTime,
}

/// One with a date is trained for as an A race.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Goal {
    pub text: String,
    pub date: Option<NaiveDate>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Pool {
    pub length: f64,
    pub yards: bool,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            goals: Vec::new(),
            phase: None,
            weekly_hours: None,
            minutes: [None; 7],
            blackout: Vec::new(),
            sports: Vec::new(),
            equipment: None,
            pool: Pool { length: 25.0, yards: false },
            load_weeks: USUAL_LOAD_WEEKS,
            push: Push::default(),
            detail: Detail::default(),
            tone: Tone::default(),
            runs: Loop::default(),
            cutoff: NaiveTime::from_hms_opt(9, 0, 0).unwrap_or_default(),
        }
    }
}

impl Preferences {
    pub fn is_blacked_out(&self, date: NaiveDate) -> bool {
        self.blackout.iter().any(|(first, last)| Window::new(*first, *last).contains(date))
    }

    /// `None` if the athlete has listed no equipment.
    pub(crate) fn has(&self, equipment: Equipment) -> Option<bool> {
        Some(self.equipment.as_ref()?.contains(&equipment))
    }
}

impl Sport {
    pub(crate) const ENDURANCE: [Self; 3] = [Self::Bike, Self::Run, Self::Swim];

    pub(crate) fn of(family: Family) -> Option<Self> {
        match family {
            Family::Cycling => Some(Self::Bike),
            Family::Run => Some(Self::Run),
            Family::Swim => Some(Self::Swim),
            Family::Strength => Some(Self::Gym),
            _ => None,
        }
    }

    pub(crate) fn activity_type(self) -> &'static str {
        match self {
            Self::Bike => "Ride",
            Self::Run => "Run",
            Self::Swim => "Swim",
            Self::Gym => "WeightTraining",
        }
    }
}

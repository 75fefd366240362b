//! What the athlete has told the coach. Whatever they have not is read from their training.

use std::collections::BTreeMap;

use chrono::{NaiveDate, NaiveTime, Weekday};
use feedzone_analysis::inputs::{Phase, USUAL_LOAD_WEEKS};
use feedzone_analysis::season::event::Description;
use feedzone_model::{Family, Window, labels};
use serde::{Deserialize, Serialize};

labels!(#[derive(Deserialize)] Sport { Bike = "bike", Run = "run", Swim = "swim", Gym = "gym" });

labels!(#[derive(Deserialize)] Equipment {
    Trainer = "trainer",
    PowerMeter = "power meter",
    Treadmill = "treadmill",
    Weights = "weights",
});

labels!(Experience { Beginner = "beginner", Intermediate = "intermediate", Experienced = "experienced" });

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
    /// The only weekdays of a sport, where it has not all.
    pub days: BTreeMap<Sport, Vec<Weekday>>,
    pub long_day: Option<Weekday>,
    pub gym_sessions: Option<usize>,
    pub recurring: Vec<Recurring>,
    pub experience: Option<Experience>,
    /// Sports that are left out, each up to its last day if it has one.
    pub avoid: Vec<(Sport, Option<NaiveDate>)>,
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

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Goal {
    pub text: String,
    #[serde(skip)]
    pub description: Description,
}

/// A session that the athlete has every week, such as a club ride.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Recurring {
    pub day: Weekday,
    pub sport: Sport,
    pub minutes: u32,
    pub name: String,
    pub is_hard: bool,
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
            days: BTreeMap::new(),
            long_day: None,
            gym_sessions: None,
            recurring: Vec::new(),
            experience: None,
            avoid: Vec::new(),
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
    /// The athlete has told the coach nothing to plan by.
    pub fn is_blank(&self) -> bool {
        self.goals.is_empty() && self.weekly_hours.is_none() && self.runs == Loop::Off
    }

    pub fn is_blacked_out(&self, date: NaiveDate) -> bool {
        self.blackout.iter().any(|(first, last)| Window::new(*first, *last).contains(date))
    }

    pub(crate) fn avoids(&self, sport: Sport, date: NaiveDate) -> bool {
        self.avoid.iter().any(|(each, last)| *each == sport && last.is_none_or(|last| date <= last))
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

    pub fn family(self) -> Family {
        match self {
            Self::Bike => Family::Cycling,
            Self::Run => Family::Run,
            Self::Swim => Family::Swim,
            Self::Gym => Family::Strength,
        }
    }

    /// What one session of it is called.
    pub fn session(self) -> &'static str {
        match self {
            Self::Bike => "ride",
            Self::Gym => "gym session",
            _ => self.as_str(),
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

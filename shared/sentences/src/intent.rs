//! What a sentence can mean.

use chrono::{NaiveDate, Weekday};

#[derive(Clone, Debug, PartialEq)]
pub enum Intent {
    /// To the newest preview.
    Yes,
    /// To the preview with this id.
    Approve(String),
    No,
    Undo,
    Help,
    Sync,
    /// Thanks, or a greeting.
    Courtesy,
    Status,
    Season,
    /// Any other question.
    Question,

    Today {
        minutes: Option<u32>,
    },
    /// Less than today's workout takes.
    LessTime,
    /// Without `is_next`, the week that comes naturally.
    Week {
        is_next: Option<bool>,
        hours: Option<f64>,
        replace: bool,
    },
    Missed,
    /// The past day that the message's missed workout was on.
    MissedOn(NaiveDate, Option<Sport>),
    /// The message's finished workout is not the first of its day.
    Another,
    /// A finished workout was done in this part of the day, such as `morning`. With the sport that is named beside it.
    During(String, Option<Sport>),
    /// It takes the place of one that was told earlier.
    Correction,
    /// Days without training.
    Off(Vec<NaiveDate>),
    /// Those days are free again.
    Home,
    Move {
        what: Pick,
        to: NaiveDate,
    },
    Swap(Pick, Pick),
    Delete(Pick),
    Indoors(Pick),

    /// With its last day, if that was said.
    Ailing(Ailment, Option<NaiveDate>),
    /// The part that the message's ailment is in, or "". With the sports that it rules out, unless
    /// those are what any injury rules out.
    Hurts(String, Vec<Sport>),
    /// A doctor rules out this sport, up to and including this day.
    Forbidden(Sport, NaiveDate),
    /// The part that the message's recovery is about.
    Healed(String),
    /// A doctor allows some training, or all of it later.
    PartlyCleared,
    /// From one kind of ailment, if the words name it. `Alarming` is a doctor's all-clear.
    Recovered(Option<Ailment>),
    Pregnant,
    /// From 1 to 5, where 5 is the most.
    Ratings {
        energy: Option<u8>,
        soreness: Option<u8>,
        mood: Option<u8>,
    },
    /// A finished workout. The effort is from 1 to 10.
    Trained {
        date: NaiveDate,
        sport: Option<Sport>,
        minutes: u32,
        effort: Option<u8>,
    },
    Threshold(Threshold, Option<Sport>),
    /// Without `in_pounds`, in the athlete's own unit.
    Weight {
        value: f64,
        in_pounds: Option<bool>,
    },

    /// In the athlete's words.
    Goal(String),
    /// The goals are to be forgotten.
    NoGoal,
    WeeklyHours(f64),
    /// The only weekdays with training.
    Weekdays(Vec<Weekday>),
    WeekdaysOff(Vec<Weekday>),
    LongDay(Weekday),
    Experience(String),
    Loop(bool),
    Place {
        latitude: f64,
        longitude: f64,
    },
    /// There is nothing to say on it.
    Pass(Topic),
}

/// What the first conversation asks, in its order.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Goal,
    Time,
    Days,
    Injuries,
}

/// From the lightest to the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ailment {
    Sore,
    Injured,
    Ill,
    /// A fracture, a torn ligament, an operation or a grave illness.
    Broken,
    /// Chest pain, fainting and their like: a doctor comes before any plan.
    Alarming,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sport {
    Ride,
    Run,
    Swim,
    Gym,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Threshold {
    Ftp(u32),
    IndoorFtp(u32),
    HeartRate(u32),
    MaxHeartRate(u32),
    /// Such as `4:30`, with its unit if that was said: `/km`, `/mi`, `/100m` or `/100y`.
    Pace(String, Option<&'static str>),
}

/// Which planned workouts are meant. At least one part is given.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pick {
    pub date: Option<NaiveDate>,
    pub sport: Option<Sport>,
    /// Such as `long` or `tempo`.
    pub kind: Option<String>,
}

impl Intent {
    pub fn changes_nothing(&self) -> bool {
        matches!(
            self,
            Self::Help
                | Self::Pregnant
                | Self::PartlyCleared
                | Self::Courtesy
                | Self::Status
                | Self::Season
                | Self::Question
        )
    }

    /// It only says more about another intent.
    pub fn is_detail(&self) -> bool {
        matches!(
            self,
            Self::Hurts(..)
                | Self::Forbidden(..)
                | Self::Healed(_)
                | Self::MissedOn(..)
                | Self::Another
                | Self::During(..)
                | Self::Correction
        )
    }

    /// The question of the first conversation that it answers.
    pub fn topic(&self) -> Option<Topic> {
        match self {
            Self::Goal(_) => Some(Topic::Goal),
            Self::WeeklyHours(_) => Some(Topic::Time),
            Self::Weekdays(_) | Self::WeekdaysOff(_) => Some(Topic::Days),
            Self::Ailing(Ailment::Sore | Ailment::Injured | Ailment::Broken, _) => {
                Some(Topic::Injuries)
            }
            Self::Pass(topic) => Some(*topic),
            _ => None,
        }
    }
}

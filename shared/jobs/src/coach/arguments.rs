//! What can be asked of the coach. The same types read flags, comments and JSON.

use clap::{Args, Subcommand, ValueEnum};
use feedzone_analysis::inputs::Answers;
use serde::{Deserialize, Serialize};

use super::logged::Workout;
use crate::Failure;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Subcommand)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Task {
    /// Green, yellow, red or unknown: how ready you are this morning. It can also log a workout
    Checkin(Checkin),
    /// Two options for a free day; on a planned one, the plan or an easier version
    Today {
        /// The time that you have
        #[arg(long, value_name = "N")]
        #[serde(default, deserialize_with = "number")]
        minutes: Option<u32>,
        #[command(flatten)]
        #[serde(default)]
        answers: Ratings,
    },
    /// Compare a workout with its plan and its like, and leave one comment on it
    Review {
        /// Which one [default: the last]
        #[arg(long = "activity-id", value_name = "ID")]
        activity: Option<String>,
    },
    /// Review last week and plan the next
    Week {
        /// The week's hours [default: weekly_hours, or your usual week]
        #[arg(long, value_name = "H", value_parser = decimal)]
        #[serde(default, deserialize_with = "number")]
        hours: Option<f64>,
        /// Days without training, such as thu, or fri-sun
        #[arg(long, value_name = "DAYS")]
        #[serde(default)]
        off: Vec<String>,
        /// Also replace the workouts that you planned yourself
        #[arg(long)]
        #[serde(default)]
        replace: bool,
        /// Plan from this day to the end of its week instead
        #[arg(long, value_name = "DAY")]
        from: Option<String>,
    },
    /// Replan the rest of this week
    Adjust {
        /// What has happened
        #[arg(value_enum, value_name = "REASON", ignore_case = true)]
        #[serde(default)]
        reasons: Vec<Reason>,
        /// How many days it lasts, from today [default: travelling 1, sore 2, ill 3, injured 7]
        #[arg(long, value_name = "N")]
        #[serde(default, deserialize_with = "number")]
        days: Option<u32>,
        /// The week's hours [default: weekly_hours, or your usual week]
        #[arg(long, value_name = "H", value_parser = decimal)]
        #[serde(default, deserialize_with = "number")]
        hours: Option<f64>,
        /// Days without training, such as thu, or fri-sun
        #[arg(long, value_name = "DAYS")]
        #[serde(default)]
        off: Vec<String>,
        /// Also replace the workouts that you planned yourself
        #[arg(long)]
        #[serde(default)]
        replace: bool,
        /// Plan no week that has no plan, and take your own workouts off the days of illness or travel too
        #[arg(long)]
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        clear: bool,
    },
    /// Every week to your race, and whether it is within reach
    Season {},
    /// Compare three drafts of the next block, and declare one
    Block {
        /// The draft to declare [default: the recommended one]
        #[arg(long, value_name = "1|2|3")]
        #[serde(default, deserialize_with = "number")]
        pick: Option<usize>,
        /// The hours of a full week
        #[arg(long, value_name = "H", value_parser = decimal)]
        #[serde(default, deserialize_with = "number")]
        hours: Option<f64>,
        /// The block starts with the first week from this day on
        #[arg(long, value_name = "DAY")]
        from: Option<String>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    /// A workout was missed
    Missed,
    /// No training on the days of --off or --days
    #[value(aliases = ["traveling", "travel", "away"])]
    Travelling,
    /// Only short and easy, and no run
    Sore,
    /// No training, then three easy days
    #[value(alias = "sick")]
    Ill,
    /// Only easy training, in a sport that does not hurt
    #[value(aliases = ["injury", "hurt"])]
    Injured,
    /// Take back travelling, sore, ill and injured
    Well,
    /// Take back sore, ill and injured
    Recovered,
    /// Take back travelling
    Home,
    /// Plain words have given days back already.
    #[value(skip)]
    Better,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Args)]
#[serde(deny_unknown_fields)]
pub struct Checkin {
    /// Log a workout that no device recorded: how long it was
    #[arg(long, value_name = "N", requires = "effort")]
    #[serde(default, deserialize_with = "number")]
    minutes: Option<u32>,
    /// How hard it was: 1 (easiest) to 10. With 0, what you logged today with these minutes is taken back
    #[arg(long, value_name = "1-10", requires = "minutes")]
    #[serde(default, deserialize_with = "number")]
    effort: Option<u8>,
    /// Its sport, such as ride, run, swim or gym [default: today's planned one, or your usual]
    #[arg(long, value_name = "SPORT", requires = "minutes")]
    sport: Option<String>,
    /// Its day, as YYYY-MM-DD, at most a week ago [default: today]
    #[arg(long, value_name = "DATE", requires = "minutes")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    date: Option<chrono::NaiveDate>,
    #[command(flatten)]
    #[serde(flatten)]
    pub(super) answers: Ratings,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Args)]
#[serde(default)]
pub struct Ratings {
    /// 1 (drained) to 5 (full)
    #[arg(long, value_name = "1-5")]
    #[serde(deserialize_with = "number")]
    pub(super) energy: Option<u8>,
    /// 1 (none) to 5 (severe)
    #[arg(long, value_name = "1-5")]
    #[serde(deserialize_with = "number")]
    pub(super) soreness: Option<u8>,
    /// 1 (low) to 5 (great)
    #[arg(long, value_name = "1-5")]
    #[serde(deserialize_with = "number")]
    pub(super) mood: Option<u8>,
}

impl From<Ratings> for Answers {
    fn from(Ratings { energy, soreness, mood }: Ratings) -> Self {
        Self { energy, soreness, mood }
    }
}

impl From<Answers> for Ratings {
    fn from(Answers { energy, soreness, mood }: Answers) -> Self {
        Self { energy, soreness, mood }
    }
}

impl Checkin {
    /// The workout that it logs, if any.
    pub(super) fn workout(&self) -> Result<Option<Workout>, Failure> {
        match (self.minutes, self.effort, self.sport.clone()) {
            (Some(minutes), Some(effort), sport) => {
                Ok(Some(Workout { minutes, effort, sport, date: self.date }))
            }
            (None, None, None) => Ok(None),
            _ => Err(Failure::usage(
                "A workout needs both `minutes` and `effort`",
                "Give both to log one, or neither for a check-in alone.",
            )),
        }
    }
}

/// With a decimal point or comma. JSON has no NaN, so that would count as not given.
pub fn decimal(text: &str) -> Result<f64, &'static str> {
    feedzone_model::text::number(text).ok_or("it must be a number, such as 6, 6.5 or 6,5")
}

/// A JSON number, or text that spells one.
fn number<'de, D: serde::Deserializer<'de>, T: serde::de::DeserializeOwned>(
    given: D,
) -> Result<Option<T>, D::Error> {
    let value = serde_json::Value::deserialize(given)?;
    let value = match value.as_str().and_then(feedzone_model::text::number) {
        Some(number) if number.fract() == 0.0 => (number as i64).into(),
        Some(number) => number.into(),
        None => value,
    };
    serde_json::from_value(value).map_err(serde::de::Error::custom)
}

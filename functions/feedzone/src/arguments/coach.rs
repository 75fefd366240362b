//! `feedzone coach` and its commands.

use clap::{Args, Subcommand, ValueEnum};
use feedzone_jobs::coach::chat::Question;
use feedzone_jobs::coach::{self, Answers, Reason, Wish};

use super::StoreFlags;

#[derive(Args)]
pub(crate) struct Coach {
    #[command(subcommand)]
    pub(crate) command: Action,
    #[command(flatten)]
    pub(crate) store: StoreFlags,
    /// Write it to the calendar and remember it. Without this it is a preview
    #[arg(long, global = true)]
    pub(crate) confirm: bool,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub(crate) json: bool,
}

#[derive(Subcommand)]
pub(crate) enum Action {
    #[command(flatten)]
    Command(Command),
    /// Ask about your training. On a terminal, without a message, it keeps listening
    Chat {
        /// Your question
        #[arg(value_name = "MESSAGE")]
        words: Vec<String>,
        /// Forget the conversation so far
        #[arg(long)]
        new: bool,
    },
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Green, yellow, red or unknown: how ready you are this morning. It can also log a workout
    Checkin {
        /// Log a workout of today that no device recorded: how long it was
        #[arg(long, value_name = "N", requires = "effort")]
        minutes: Option<u32>,
        /// How hard it was: 1 (easiest) to 10. With 0, what you logged today with these minutes is taken back
        #[arg(long, value_name = "1-10", requires = "minutes")]
        effort: Option<u8>,
        /// Its sport, such as ride, run, swim or gym [default: today's planned one, or your usual]
        #[arg(long, value_name = "SPORT", requires = "minutes")]
        sport: Option<String>,
        #[command(flatten)]
        ratings: Ratings,
    },
    /// Two options for a free day; on a planned one, the plan or an easier version
    Today {
        /// The time that you have
        #[arg(long, value_name = "N")]
        minutes: Option<u32>,
        #[command(flatten)]
        ratings: Ratings,
    },
    /// Compare a workout with its plan and its like, and leave one comment on it
    Review {
        /// Which one [default: the last]
        #[arg(long, value_name = "ID")]
        activity_id: Option<String>,
    },
    /// Review last week and plan the next
    Week {
        #[command(flatten)]
        time: Time,
        /// Plan from this day to the end of its week instead
        #[arg(long, value_name = "DAY")]
        from: Option<String>,
    },
    /// Replan the rest of this week
    Adjust {
        /// What has happened
        #[arg(value_enum, value_name = "REASON", ignore_case = true)]
        reasons: Vec<Why>,
        /// How many days it lasts, from today [default: travelling 1, sore 2, ill 3]
        #[arg(long, value_name = "N")]
        days: Option<u32>,
        #[command(flatten)]
        time: Time,
    },
    /// Compare three drafts of the next block, and declare one
    Block {
        /// The draft to declare [default: the recommended one]
        #[arg(long, value_name = "1|2|3")]
        pick: Option<usize>,
        /// The hours of a full week
        #[arg(long, value_name = "H", value_parser = super::number)]
        hours: Option<f64>,
        /// The block starts with the first week from this day on
        #[arg(long, value_name = "DAY")]
        from: Option<String>,
    },
}

#[derive(Args)]
pub(crate) struct Ratings {
    /// 1 (drained) to 5 (full)
    #[arg(long, value_name = "1-5")]
    energy: Option<u8>,
    /// 1 (none) to 5 (severe)
    #[arg(long, value_name = "1-5")]
    soreness: Option<u8>,
    /// 1 (low) to 5 (great)
    #[arg(long, value_name = "1-5")]
    mood: Option<u8>,
}

#[derive(Args)]
pub(crate) struct Time {
    /// The week's hours [default: weekly_hours, or your usual week]
    #[arg(long, value_name = "H", value_parser = super::number)]
    hours: Option<f64>,
    /// Days without training, such as thu, or fri-sun
    #[arg(long, value_name = "DAYS")]
    off: Vec<String>,
    /// Also replace the workouts that you planned yourself
    #[arg(long)]
    replace: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Why {
    /// A workout was missed
    Missed,
    /// No training on the days of --off or --days
    #[value(aliases = ["traveling", "travel", "away"])]
    Travelling,
    /// Only short and easy
    Sore,
    /// No training, then three easy days
    #[value(aliases = ["sick", "injured"])]
    Ill,
    /// Take back travelling, sore and ill
    Well,
}

impl From<Ratings> for Answers {
    fn from(Ratings { energy, soreness, mood }: Ratings) -> Self {
        Self { energy, soreness, mood }
    }
}

impl From<Why> for Reason {
    fn from(why: Why) -> Self {
        match why {
            Why::Missed => Self::Missed,
            Why::Travelling => Self::Travelling,
            Why::Sore => Self::Sore,
            Why::Ill => Self::Ill,
            Why::Well => Self::Well,
        }
    }
}

impl From<Action> for Wish {
    fn from(action: Action) -> Self {
        match action {
            Action::Command(command) => Self::Command(command.into()),
            Action::Chat { words, new } => Self::Chat(Question { message: words.join(" "), new }),
        }
    }
}

impl From<Command> for coach::Command {
    fn from(command: Command) -> Self {
        match command {
            Command::Checkin { minutes: Some(minutes), effort: Some(effort), sport, ratings } => {
                Self::Log(ratings.into(), coach::Workout { minutes, effort, sport })
            }
            Command::Checkin { ratings, .. } => Self::CheckIn(ratings.into()),
            Command::Today { minutes, ratings } => Self::Today { answers: ratings.into(), minutes },
            Command::Review { activity_id } => Self::Review { activity: activity_id },
            Command::Week { time: Time { hours, off, replace }, from } => {
                Self::Week { hours, off, from, replace }
            }
            Command::Adjust { reasons, days, time: Time { hours, off, replace } } => Self::Adjust {
                reasons: reasons.into_iter().map(Reason::from).collect(),
                days,
                hours,
                off,
                replace,
            },
            Command::Block { pick, hours, from } => Self::Block { pick, hours, from },
        }
    }
}

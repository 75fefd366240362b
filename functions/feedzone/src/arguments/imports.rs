//! The flags of `feedzone imports`.

use clap::{Args, Subcommand};

use super::StoreFlags;

#[derive(Args)]
pub(crate) struct Imports {
    #[command(subcommand)]
    pub(crate) action: Action,
    #[command(flatten)]
    pub(crate) store: StoreFlags,
    /// Print the result as JSON
    #[arg(long, global = true)]
    pub(crate) json: bool,
}

#[derive(Subcommand)]
pub(crate) enum Action {
    /// List the imported activities with their ids
    List {
        /// Only this year, month or day, such as 2026-03
        period: Option<String>,
    },
    /// Correct an activity's sport
    Sport {
        /// Its id, or its day as YYYY-MM-DD
        activity: String,
        /// Such as ride, run or swim
        sport: String,
    },
    /// Take an activity out of your numbers, also if it is imported again
    Remove {
        /// Its id, or its day as YYYY-MM-DD
        activity: String,
    },
    /// Bring back an activity that you removed
    Restore {
        /// Its id, or its day as YYYY-MM-DD
        activity: String,
    },
}

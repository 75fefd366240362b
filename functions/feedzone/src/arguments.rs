//! The commands and their flags.

pub(crate) mod calendar;
pub(crate) mod common;
pub(crate) mod data;
pub(crate) mod lint;
#[cfg(test)]
mod manual;
pub(crate) mod predict;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use feedzone_jobs::settings::Flags;

/// Syncs your training, from Intervals.icu or your own recordings, to files that any AI chat can read.
///
/// Start with `feedzone demo`, which needs no account.
#[derive(Parser)]
#[command(name = "feedzone", version)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
    /// Your Intervals.icu athlete id [variable: ATHLETE_ID; default: the key's owner]
    #[arg(long, global = true, value_name = "ID", help_heading = "Everywhere")]
    pub(crate) athlete_id: Option<String>,
    /// Your Intervals.icu API key [variable: INTERVALS_KEY]
    #[arg(
        long,
        visible_alias = "api-key",
        global = true,
        value_name = "KEY",
        help_heading = "Everywhere"
    )]
    pub(crate) intervals_key: Option<String>,
    /// The store is this folder [variable: FEEDZONE_STORE]
    #[arg(long, global = true, value_name = "DIR", help_heading = "Everywhere")]
    pub(crate) data_dir: Option<PathBuf>,
    /// In a club, which athlete [variable: FEEDZONE_ATHLETE]
    #[arg(long, global = true, value_name = "NAME", help_heading = "Everywhere")]
    pub(crate) athlete: Option<String>,
    /// Say more on standard error
    #[arg(long, global = true, help_heading = "Everywhere")]
    pub(crate) debug: bool,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Run the whole sync on a made-up athlete: no account, no network
    Demo {
        /// The folder for the files
        #[arg(long, value_name = "DIR", default_value = "feedzone-demo")]
        out: PathBuf,
        /// Print the result as JSON
        #[arg(long)]
        json: bool,
    },
    /// Set up a private repository that syncs by itself, or adopt Section 11's
    Init(Init),
    /// Check every key, permission, setting and address, and say how to mend it
    Doctor {
        #[command(flatten)]
        store: StoreFlags,
        /// Print the result as JSON
        #[arg(long)]
        json: bool,
    },
    /// Fetch your data, work out the numbers and publish the files
    Sync(Sync),
    /// Import FIT, GPX and TCX files, or an export of Strava, Garmin or Apple Health
    Import(data::Import),
    /// Print a report of the last sync as Markdown, or its template
    Report(data::Report),
    /// Predict your races, or a time from one result or from a course and a power
    Predict(predict::Predict),
    #[command(flatten)]
    Common(common::Common),
    #[command(flatten)]
    Calendar(calendar::Calendar),
    /// Check workout text offline, and estimate its time and load
    Lint(lint::Lint),
    /// Print the stable addresses for your chat, or replace or withdraw them
    Share(Share),
    /// Sign in to WHOOP, Garmin, Google or Outlook, or out again
    ///
    /// It needs FEEDZONE_KEY, which encrypts what is stored.
    Connect(data::Connect),
    /// Analyse a GPX, TCX or FIT route, and print its terrain summary as JSON
    Route {
        file: PathBuf,
        /// Changes nothing: the result is always JSON
        #[arg(long, hide = true)]
        json: bool,
    },
    /// Print an activity's recorded samples as JSON
    Trace {
        #[arg(long, value_name = "ID")]
        activity_id: String,
        /// Only these streams, such as watts,heartrate
        #[arg(long, value_name = "A,B")]
        types: Option<String>,
        /// Write to this file instead
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Print your unit settings as JSON
    Units {
        /// Write to this file instead
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Serve the shared files, the app, approvals and MCP over HTTP
    ///
    /// It needs FEEDZONE_READ_TOKEN and, to approve and write, FEEDZONE_WRITE_TOKEN.
    Serve {
        /// The address and port
        #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8787")]
        listen: std::net::SocketAddr,
        #[command(flatten)]
        store: StoreFlags,
    },
    /// Answer a chat program over MCP, on standard input and output
    Mcp {
        #[command(flatten)]
        store: StoreFlags,
    },
    /// Do what the GitHub Actions event asks
    Dispatch,
    /// Print a script that completes commands and flags in your shell
    Completions { shell: clap_complete::Shell },
}

/// Where the files are.
#[derive(Args, Clone)]
pub(crate) struct StoreFlags {
    /// The store is this folder [variable: FEEDZONE_STORE, which also takes github://OWNER/REPO]
    #[arg(long, global = true, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The store is this private repository [variable: GITHUB_REPO]
    #[arg(long, global = true, value_name = "OWNER/REPO")]
    github_repo: Option<String>,
    /// A token that may write to it [variable: GITHUB_TOKEN]
    #[arg(long, global = true, value_name = "TOKEN")]
    github_token: Option<String>,
}

impl StoreFlags {
    pub(crate) fn over(self, flags: Flags) -> Flags {
        let Self { out: folder, github_repo, github_token } = self;
        Flags { folder: folder.or(flags.folder), github_repo, github_token, ..flags }
    }
}

#[derive(Args)]
pub(crate) struct Init {
    #[command(flatten)]
    pub(crate) store: StoreFlags,
    /// Where feedzone's GitHub Action is published, if this build does not know [variable: FEEDZONE_ACTION]
    #[arg(long, value_name = "OWNER/REPO@REF")]
    pub(crate) action: Option<feedzone_jobs::setup::ActionAddress>,
    /// Train from imported files and check-ins, without an Intervals.icu key
    #[arg(long)]
    pub(crate) without_intervals: bool,
    /// Your time zone, such as Europe/Paris, which only Intervals.icu would know
    #[arg(long, value_name = "ZONE", requires = "without_intervals")]
    pub(crate) timezone: Option<String>,
    /// Replace Section 11's workflows without asking
    #[arg(long)]
    pub(crate) confirm: bool,
}

#[derive(Args)]
pub(crate) struct Share {
    #[command(flatten)]
    pub(crate) store: StoreFlags,
    /// Delete the gist with all its revisions, and make a new one
    #[arg(long, conflicts_with = "off")]
    pub(crate) rotate: bool,
    /// Delete the gist with all its revisions, and stop sharing
    #[arg(long)]
    pub(crate) off: bool,
    /// Print the result as JSON
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Args)]
pub(crate) struct Sync {
    #[command(flatten)]
    pub(crate) store: StoreFlags,
    /// Write latest.json to this path, and the other files beside it
    #[arg(long, value_name = "PATH", conflicts_with = "out")]
    pub(crate) output: Option<PathBuf>,
    /// The days that wellness_data and summary cover [default: 7]
    #[arg(long, value_name = "N")]
    pub(crate) days: Option<u32>,
    /// The first day of your training week [variable: WEEK_START; default: mon]
    #[arg(long, value_name = "DAY")]
    pub(crate) week_start: Option<String>,
    /// Fetch all three years now, as the first run of each day does
    #[arg(long)]
    pub(crate) generate_history: bool,
    /// Fetch your workout library now
    #[arg(long)]
    pub(crate) refresh_saved_workouts: bool,
    /// If another run is at work on the folder, do nothing
    #[arg(long)]
    pub(crate) lockfile: bool,
    /// The same as `feedzone init`
    #[arg(long)]
    pub(crate) setup: bool,
    /// Print the result as JSON
    #[arg(long)]
    pub(crate) json: bool,
}

//! The commands that read and change the calendar. A command's flags, written as JSON, are an item
//! of a request.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use feedzone_jobs::coach::decimal;
use serde::Serialize;

#[derive(Subcommand)]
pub(crate) enum Calendar {
    /// Make several changes, from a file as a chat writes it
    Apply {
        /// The request, or a ZWO, MRC or ERG file; - reads standard input
        file: PathBuf,
        /// The day for a ZWO, MRC or ERG file [default: today]
        #[arg(long, value_name = "YYYY-MM-DD")]
        date: Option<String>,
        /// The workout's name, in the place of the one in that file
        #[arg(long)]
        name: Option<String>,
        /// Print the result as JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        confirm: Confirm,
        #[command(flatten)]
        store: super::StoreFlags,
    },
    /// Take back your last write, or the one with this receipt
    Undo {
        id: Option<String>,
        /// Print the result as JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        confirm: Confirm,
        #[command(flatten)]
        store: super::StoreFlags,
    },
    /// Drop a preview that awaits approval, or a write that is still open
    Discard {
        /// As the preview or its link gives it [default: the open write]
        id: Option<String>,
        /// Print the result as JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        store: super::StoreFlags,
    },
    /// Put workouts, races, notes or days off on the calendar
    Push(Confirmed<Push>),
    /// Print what is on the calendar as JSON
    List(List),
    /// Move a calendar entry to another day
    Move(Confirmed<Move>),
    /// Delete a calendar entry
    Delete(Confirmed<Delete>),
    /// Set FTP, threshold or maximum heart rate, or threshold pace
    SetThreshold(Confirmed<SetThreshold>),
    /// Add a note to an activity or a calendar entry
    Annotate(Confirmed<Annotate>),
}

#[derive(Args)]
pub(crate) struct Confirm {
    /// Make the change; without this it is only shown
    #[arg(long)]
    pub(crate) confirm: bool,
}

#[derive(Args)]
pub(crate) struct Confirmed<Flags: Args> {
    #[command(flatten)]
    pub(crate) flags: Flags,
    #[command(flatten)]
    pub(crate) confirm: Confirm,
}

#[derive(Args, Serialize)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Push {
    /// One workout or a list of them, in place of the flags below; - reads standard input
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub(crate) json: Option<PathBuf>,
    #[arg(long)]
    name: Option<String>,
    /// Today or later
    #[arg(long, value_name = "YYYY-MM-DD")]
    date: Option<String>,
    #[arg(long, value_name = "HH:MM")]
    pub(crate) time: Option<String>,
    /// An activity type of Intervals.icu [default: Ride]
    #[arg(long = "type", value_name = "TYPE")]
    #[serde(rename = "type")]
    sport: Option<String>,
    /// WORKOUT, RACE_A, RACE_B, RACE_C, NOTE, SICK, INJURED or HOLIDAY [default: WORKOUT]
    #[arg(long)]
    category: Option<String>,
    /// Workout text, in which \n starts a new line
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub(crate) description: Option<String>,
    /// What a device follows
    #[arg(long, value_parser = ["POWER", "HR", "PACE"], ignore_case = true)]
    target: Option<String>,
    #[arg(long, value_name = "MINUTES", value_parser = decimal)]
    #[serde(rename = "duration_minutes")]
    pub(crate) duration: Option<f64>,
    /// The planned load
    #[arg(long, value_name = "LOAD", value_parser = decimal)]
    tss: Option<f64>,
    #[arg(long)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    indoor: bool,
    /// The last day of a block, a holiday or an illness
    #[arg(long, value_name = "YYYY-MM-DD")]
    end_date: Option<String>,
    /// The NOTE is for its whole week
    #[arg(long)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    for_week: bool,
}

#[derive(Args)]
pub(crate) struct List {
    /// A date, or +N days from today [default: today]
    #[arg(long, value_name = "DAY")]
    pub(crate) oldest: Option<String>,
    /// A date, or +N days from today [default: +6]
    #[arg(long, value_name = "DAY")]
    pub(crate) newest: Option<String>,
    /// Only these, such as WORKOUT,RACE_A
    #[arg(long)]
    pub(crate) category: Option<String>,
}

#[derive(Args, Serialize)]
pub(crate) struct Move {
    /// As `list` prints it
    #[arg(long, value_name = "ID")]
    event_id: i64,
    /// Today or later
    #[arg(long, value_name = "YYYY-MM-DD")]
    date: String,
    /// [default: the entry's own time of day]
    #[arg(long, value_name = "HH:MM")]
    time: Option<String>,
}

#[derive(Args, Serialize)]
pub(crate) struct Delete {
    /// As `list` prints it
    #[arg(long, value_name = "ID")]
    event_id: i64,
}

#[derive(Args, Serialize)]
#[command(allow_negative_numbers = true)]
pub(crate) struct SetThreshold {
    /// An activity type, or cycling, run, swim, walk, ski or rowing
    #[arg(long)]
    sport: String,
    #[arg(long, value_name = "WATTS")]
    ftp: Option<i64>,
    #[arg(long, value_name = "WATTS")]
    indoor_ftp: Option<i64>,
    /// Threshold heart rate
    #[arg(long, value_name = "BPM")]
    lthr: Option<i64>,
    #[arg(long, value_name = "BPM")]
    max_hr: Option<i64>,
    /// Such as 4:30/km, 7:15/mi or 1:45/100m, or metres a second
    #[arg(long, value_name = "PACE")]
    threshold_pace: Option<String>,
    /// Have Intervals.icu work out the heart-rate zones again
    #[arg(long)]
    recalc_hr_zones: bool,
}

#[derive(Args, Serialize)]
pub(crate) struct Annotate {
    /// A completed activity
    #[arg(long, value_name = "ID")]
    activity_id: Option<String>,
    /// A calendar entry
    #[arg(long, value_name = "ID")]
    event_id: Option<i64>,
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    message: String,
    /// Post it in the activity's chat, which cannot be undone
    #[arg(long)]
    chat: bool,
}

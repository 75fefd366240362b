//! The flags of `feedzone lint`.

use std::path::PathBuf;

use clap::Args;
use feedzone_model::Thresholds;
use feedzone_services::intervals::ACTIVITY_TYPES;
use feedzone_workout::{Context, PaceUnit, parse_pace};

#[derive(Args)]
pub(crate) struct Lint {
    /// Workout text or a ZWO, MRC or ERG file; - reads standard input
    pub(crate) file: PathBuf,
    /// The activity type, such as Ride, Run or Swim
    #[arg(long, value_name = "TYPE", default_value = "Ride", value_parser = sport)]
    sport: String,
    /// Your FTP in watts
    #[arg(long, value_name = "W", value_parser = within::<30, 700>)]
    ftp: Option<f64>,
    /// Your threshold heart rate
    #[arg(long, value_name = "BPM", value_parser = within::<80, 220>)]
    lthr: Option<f64>,
    /// Your maximum heart rate
    #[arg(long, value_name = "BPM", value_parser = within::<100, 240>)]
    max_hr: Option<f64>,
    /// Your threshold pace, such as 4:30/km or 1:45/100m; paces are shown in its unit
    #[arg(long, value_name = "PACE", value_parser = pace)]
    threshold_pace: Option<(f64, PaceUnit)>,
    /// The length of your pool in metres
    #[arg(long, value_name = "METRES", value_parser = within::<10, 150>)]
    pool_length: Option<f64>,
    /// Print the result as JSON
    #[arg(long)]
    pub(crate) json: bool,
}

impl Lint {
    pub(crate) fn context(&self) -> Context {
        Context {
            sport: self.sport.clone(),
            thresholds: Thresholds {
                ftp: self.ftp,
                lthr: self.lthr,
                max_hr: self.max_hr,
                threshold_pace: self.threshold_pace.map(|(speed, _)| speed),
                pace_units: self.threshold_pace.map(|(_, unit)| unit.setting().to_owned()),
                ..Thresholds::default()
            },
            pool_length: self.pool_length,
            ..Context::default()
        }
    }
}

fn sport(text: &str) -> Result<String, &'static str> {
    let known = ACTIVITY_TYPES.split_whitespace().find(|sport| sport.eq_ignore_ascii_case(text));
    known.map(str::to_owned).ok_or("give an Intervals.icu activity type, such as Ride, Run or Swim")
}

fn within<const LEAST: u16, const MOST: u16>(text: &str) -> Result<f64, String> {
    let plausible = f64::from(LEAST)..=f64::from(MOST);
    let number = feedzone_model::text::number(text).filter(|number| plausible.contains(number));
    number.ok_or(format!("give a number from {LEAST} to {MOST}"))
}

fn pace(text: &str) -> Result<(f64, PaceUnit), &'static str> {
    parse_pace(text).zip(PaceUnit::in_pace(text)).ok_or("write it as 4:30/km, 7:15/mi or 1:45/100m")
}

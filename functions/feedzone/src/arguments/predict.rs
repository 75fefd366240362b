//! The flags of `feedzone predict`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::Args;
use feedzone_analysis::season::event::Description;
use feedzone_analysis::training::ability::running::{MARATHON, Performance};

use super::StoreFlags;

#[derive(Args)]
pub(crate) struct Predict {
    /// A race that you ran, such as "half 1:45:00" or "10 km 47:30"
    #[arg(long, value_name = "RESULT", value_parser = result)]
    pub(crate) from: Option<Performance>,
    /// The run to predict: 5k, 10k, half, marathon or a distance such as "10 miles"
    #[arg(long, value_name = "DISTANCE", value_parser = distance)]
    pub(crate) to: Option<f64>,
    /// The kilometres that you run in a usual week, which matter beyond the half [default: 48]
    #[arg(long, value_name = "KM", requires = "from", value_parser = within(0.0..=400.0, "km"))]
    pub(crate) weekly_km: Option<f64>,
    /// A GPX, TCX or FIT route: ridden with --watts, or else run
    #[arg(long, value_name = "FILE", conflicts_with = "to")]
    pub(crate) course: Option<PathBuf>,
    /// The mean power of the ride
    #[arg(long, requires_all = ["course", "mass"], conflicts_with_all = ["from", "weekly_km"], value_parser = within(20.0..=700.0, "W"))]
    pub(crate) watts: Option<f64>,
    /// Rider and bike together
    #[arg(long, value_name = "KG", requires = "watts", value_parser = within(25.0..=300.0, "kg"))]
    pub(crate) mass: Option<f64>,
    /// Drag area in square metres [default: 0.36]
    #[arg(long, requires = "watts", value_parser = within(0.1..=1.0, "square metres"))]
    pub(crate) cda: Option<f64>,
    /// Rolling resistance [default: 0.005]
    #[arg(long, requires = "watts", value_parser = within(0.001..=0.05, ""))]
    pub(crate) crr: Option<f64>,
    #[command(flatten)]
    pub(crate) store: StoreFlags,
    /// Print the result as JSON
    #[arg(long)]
    pub(crate) json: bool,
}

fn within(
    range: RangeInclusive<f64>,
    unit: &'static str,
) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = feedzone_model::text::number(text.trim()).filter(|it| range.contains(it));
        number.ok_or_else(|| {
            format!("give a number from {} to {} {unit}", range.start(), range.end())
                .trim_end()
                .to_owned()
        })
    }
}

const BEYOND: &str = "no formula holds beyond the marathon, so an ultra gets no time";

/// Here `1500m` is a distance. In the name of a race it may be a height.
fn read(text: &str) -> Description {
    let in_km = |word: &str| {
        let metres = word.strip_suffix('m')?.parse::<u32>().ok().filter(|it| *it >= 400)?;
        Some(format!("{}km", f64::from(metres) / 1000.0))
    };
    let text = text.to_lowercase().replace("00 m ", "00m ");
    let words = text.split_whitespace().map(|word| in_km(word).unwrap_or_else(|| word.to_owned()));
    Description::read(&words.collect::<Vec<_>>().join(" "))
}

/// Within what the formulas were made for.
pub(crate) fn predictable(metres: f64) -> Result<f64, &'static str> {
    match metres {
        ..1500.0 => Err("no formula here holds under 1.5 km"),
        _ if metres > MARATHON * 1.05 => Err(BEYOND),
        _ => Ok(metres),
    }
}

fn distance(text: &str) -> Result<f64, &'static str> {
    let metres = read(text).run_metres();
    if metres > Some(MARATHON * 1.005) {
        return Err(BEYOND);
    }
    predictable(metres.ok_or(
        "name a run from 1.5 km to a marathon: 5k, 10k, half, marathon, or a distance in km or miles",
    )?)
}

fn result(text: &str) -> Result<Performance, &'static str> {
    let metres = distance(text)?;
    let seconds = read(text).run_seconds();
    Ok(Performance {
        metres,
        seconds: seconds.ok_or(
            "add a time in which that can be run, such as \"half 1:45:00\" or \"5k 22:30\"",
        )?,
    })
}

//! The dashboard: SVG charts that are as wide as a phone, and follow the reader's light or dark mode.
//!
//! A chart depends on the athlete's date, never on the time of day.

mod course;
mod fitness;
mod pace_curve;
mod panel;
mod power_curve;
mod profile;
mod recovery;
mod season;
mod sheet;
mod weeks;
mod workout;

use feedzone_analysis::{Assessment, Inputs};
use feedzone_coaching::season::SeasonPlan;

use crate::text::markdown_text;

pub const FOLDER: &str = "charts";
const SEASON: &str = "charts/season.svg";

/// What stands in place of a dashboard without any chart.
pub const WHY_NONE: &str = "No charts yet: there is no training, HRV or resting heart rate for the \
    last weeks. Connect your watch or app, or import activities, and the next sync draws them.";

type Draw = fn(&Inputs, &Assessment) -> Option<Drawing>;

/// In the order in which they are shown.
const CHARTS: [(&str, Draw); 8] = [
    ("charts/fitness.svg", fitness::draw),
    ("charts/recovery.svg", recovery::draw),
    ("charts/hours.svg", weeks::hours),
    ("charts/intensity.svg", weeks::intensity),
    ("charts/power-curve.svg", power_curve::draw),
    ("charts/pace-curve.svg", pace_curve::draw),
    ("charts/key-workout.svg", workout::draw),
    ("charts/course.svg", course::draw),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    pub path: &'static str,
    /// What it shows, with its main numbers, as plain text.
    pub description: String,
    pub svg: String,
}

/// A chart that is no file.
pub struct Drawing {
    pub description: String,
    pub svg: String,
}

/// Every chart for which there is data.
pub fn draw(inputs: &Inputs, assessment: &Assessment) -> Vec<Chart> {
    let chart = |(path, draw): (&'static str, Draw)| {
        draw(inputs, assessment).map(|Drawing { description, svg }| Chart {
            path,
            description,
            svg,
        })
    };
    CHARTS.into_iter().filter_map(chart).collect()
}

pub fn season(plan: &SeasonPlan) -> Option<Chart> {
    season::draw(plan).map(|Drawing { description, svg }| Chart { path: SEASON, description, svg })
}

/// `steps` are a [`Workout`](crate::home::Workout)'s `profile`.
pub fn workout_profile(steps: &[(f64, Option<f64>)]) -> Option<Drawing> {
    profile::draw(steps)
}

/// Other files in the folder are the athlete's.
pub fn is_chart(path: &str) -> bool {
    path == SEASON || CHARTS.iter().any(|(own, _)| *own == path)
}

/// One paragraph, so that a wide page shows them in pairs.
pub(crate) fn markdown(charts: &[Chart]) -> String {
    let image =
        |chart: &Chart| format!("![{}]({})\n", markdown_text(&chart.description), chart.path);
    if charts.is_empty() { format!("{WHY_NONE}\n") } else { charts.iter().map(image).collect() }
}

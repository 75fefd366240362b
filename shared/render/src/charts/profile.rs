//! A planned workout's shape: each step as wide as it is long, and as high as it is hard.

use super::Drawing;
use super::sheet::{MARGIN, Sheet, WIDTH};
use crate::words;

const HEIGHT: f64 = 128.0;
/// A sprint is cut off here, so that it does not flatten the rest.
const HIGHEST_PERCENT: f64 = 180.0;
/// How high a step without a target is drawn.
const FREE_PERCENT: f64 = 40.0;

/// Each step has its seconds, and its target in percent of the threshold. `None` without any target.
pub(super) fn draw(steps: &[(f64, Option<f64>)]) -> Option<Drawing> {
    let is_positive = |value: &f64| value.is_finite() && *value > 0.0;
    let steps: Vec<(f64, Option<f64>)> = (steps.iter())
        .filter(|(seconds, _)| is_positive(seconds))
        .map(|(seconds, percent)| (*seconds, percent.filter(is_positive)))
        .collect();
    let hardest = steps.iter().filter_map(|(_, percent)| *percent).reduce(f64::max)?;
    let total = Some(steps.iter().map(|(seconds, _)| seconds).sum()).filter(is_positive)?;

    let mut sheet = Sheet::strip("Workout profile", HEIGHT);
    let (top, bottom, right) = (sheet.top, HEIGHT - 24.0, WIDTH - MARGIN);
    let ceiling = hardest.clamp(115.0, HIGHEST_PERCENT);
    let x = |seconds: f64| MARGIN + (right - MARGIN) * seconds / total;
    let y = |percent: f64| bottom - (bottom - top) * percent.min(ceiling) / ceiling;
    let mut start = 0.0;
    for (seconds, percent) in &steps {
        let (left, height) = (x(start), y(percent.unwrap_or(FREE_PERCENT)));
        start += seconds;
        sheet.block(colour(*percent), (left, height), (x(start).max(left + 1.0), bottom));
    }
    let threshold = y(100.0);
    sheet.line("grey rule dashed", &[(MARGIN, threshold), (right, threshold)]);
    sheet.text((MARGIN, threshold - 4.0), "start", "small grey halo", "threshold");
    let length = words::duration(total);
    sheet.text((MARGIN, HEIGHT - 8.0), "start", "small grey", "0");
    sheet.text((right, HEIGHT - 8.0), "end", "small grey", &length);
    Some(sheet.finish(&format!("{length}, at up to {hardest:.0}% of your threshold.")))
}

fn colour(percent: Option<f64>) -> &'static str {
    match percent {
        None => "grey faint",
        Some(..76.0) => "blue",
        Some(..91.0) => "green",
        Some(..106.0) => "yellow",
        Some(_) => "red",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_is_as_wide_as_it_is_long_and_odd_steps_are_left_out() {
        let steps = [(900.0, Some(50.0)), (f64::NAN, Some(500.0)), (2700.0, Some(100.0))];
        let Drawing { description, svg } = draw(&steps).unwrap();
        assert_eq!(description, "Workout profile. 1 h, at up to 100% of your threshold.");
        // A quarter and three quarters of 336 pixels.
        assert!(svg.contains("width=\"84\"") && svg.contains("width=\"252\""), "{svg}");
        assert!(draw(&[(600.0, None), (0.0, Some(90.0))]).is_none());
    }
}

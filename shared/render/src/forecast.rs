//! A planned ride's forecast on one line.

use feedzone_analysis::Inputs;
use feedzone_analysis::details::forecast::{ForecastStatus, RouteWeatherSummary};
use feedzone_analysis::display::DisplayValue;
use feedzone_model::{Event, format};

use crate::words::{decimal, listed, number};

/// `Forecast from 10:00: 9 to 14 °C, wind up to 18 km/h, gusts 36 km/h, rain chance 40% (Open-Meteo).`
/// `None` without a forecast, or with one that has expired.
pub fn line(inputs: &Inputs, event: &Event) -> Option<String> {
    let found = RouteWeatherSummary::of(inputs.details, inputs.units(), event)?.overview;
    let summary = found.summary.filter(|_| found.expires_at > Some(inputs.now))?;
    let (shown, worded) = (summary.display, |shown: DisplayValue| {
        format!("{} {}", decimal(shown.value, 2), shown.unit)
    });
    let temperature = shown.temperature_min.zip(shown.temperature_max).map(|(low, high)| {
        if low == high {
            worded(high)
        } else {
            format!("{} to {}", number(low.value), worded(high))
        }
    });
    let weather = listed([
        temperature,
        shown.wind_max.map(|wind| format!("wind up to {}", worded(wind))),
        shown.gust_max.map(|gust| format!("gusts {}", worded(gust))),
        summary
            .precipitation_probability_max_pct
            .map(|chance| format!("rain chance {}%", number(chance))),
        shown
            .precipitation_max
            .filter(|rain| rain.value > 0.0)
            .map(|rain| format!("up to {} an hour", worded(rain))),
    ]);
    let caveat = match found.status {
        ForecastStatus::Stale => "; could not be renewed",
        _ if summary.complete_distance_pct < 100.0 => "; has gaps",
        _ => "",
    };
    let start = format::time_of_day(inputs.timezone.wall_clock(found.departure.at_utc));
    (!weather.is_empty()).then(|| format!("Forecast from {start}: {weather} (Open-Meteo{caveat})."))
}

//! A forecast as `routes.json` has it, and as `latest.json` repeats it.

use chrono::{DateTime, TimeDelta, Utc};
use feedzone_model::{Event, RainUnit, Units, WindUnit, labels};
use schemars::JsonSchema;
use serde::Serialize;

use super::conditions::{Extremes, RideConditions};
use super::{Departure, Eta, Forecast, Section};
use crate::details::Details;
use crate::display::{DisplayValue, temperature, wind_speed};

/// As long as the files that hold it.
pub(super) const LIFETIME: TimeDelta = TimeDelta::hours(24);

labels!(ForecastStatus {
    Ok = "ok",
    /// Some hours are missing, or the forecast's places are over 20 km apart.
    Partial = "partial",
    /// It could not be renewed.
    Stale = "stale",
    Unavailable = "unavailable",
});
labels!(Tier {
    Forecast = "forecast",
    /// Over 72 hours ahead, and without sections.
    Outlook = "outlook",
});

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct RouteWeather {
    #[serde(flatten)]
    pub overview: ForecastOverview,
    pub fetched_at: Option<DateTime<Utc>>,
    pub eta: Eta,
    pub sections: Vec<Section>,
    pub provenance: &'static str,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct RouteWeatherSummary {
    #[serde(flatten)]
    pub overview: ForecastOverview,
    pub detail_file: &'static str,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct ForecastOverview {
    pub event_id: i64,
    pub status: ForecastStatus,
    pub tier: Tier,
    pub reason_codes: Vec<&'static str>,
    pub departure: Departure,
    pub expires_at: Option<DateTime<Utc>>,
    pub summary: Option<ForecastExtremes>,
}

/// Over the whole ride: extremes, not totals.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct ForecastExtremes {
    pub temperature_range_c: Extremes,
    pub wind_speed_range_mps: Extremes,
    pub gust_max_mps: Option<f64>,
    pub precipitation_probability_max_pct: Option<f64>,
    #[serde(flatten)]
    pub precipitation: WettestHour,
    pub complete_distance_pct: f64,
    pub display: ForecastDisplay,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum WettestHour {
    Forecast { hourly_precipitation_max_mm: Option<f64> },
    Outlook { period_precipitation_max_mm: Option<f64> },
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct ForecastDisplay {
    pub temperature_min: Option<DisplayValue>,
    pub temperature_max: Option<DisplayValue>,
    pub wind_max: Option<DisplayValue>,
    pub gust_max: Option<DisplayValue>,
    /// In the wettest hour.
    pub precipitation_max: Option<DisplayValue>,
}

fn highest(range: Extremes) -> Option<f64> {
    range.map(|[_, high]| high)
}

pub(super) fn held<'a>(details: &'a Details, event: &Event) -> Option<&'a Forecast> {
    details.forecasts.iter().find(|held| Some(held.event_id) == event.id)
}

impl RouteWeather {
    pub fn of(details: &Details, units: Units, event: &Event, attachment_id: &str) -> Option<Self> {
        let held = held(details, event).filter(|held| held.attachment_id == attachment_id)?;
        Some(Self {
            overview: ForecastOverview::of(held, units),
            fetched_at: held.fetched_at,
            eta: held.eta.clone(),
            sections: held.sections.clone(),
            provenance: "Weather data by Open-Meteo.com (https://open-meteo.com/), CC BY 4.0; \
                matched to the route by feedzone.",
        })
    }
}

impl RouteWeatherSummary {
    /// `None` unless the event is one of the rides that get a forecast.
    pub fn of(details: &Details, units: Units, event: &Event) -> Option<Self> {
        let overview = ForecastOverview::of(held(details, event)?, units);
        Some(Self { overview, detail_file: "routes.json" })
    }
}

impl ForecastOverview {
    fn of(held: &Forecast, units: Units) -> Self {
        let has_gaps = held.fetched_at.is_some() && held.complete_distance_pct < 100.0;
        let reasons = [
            (held.failed, "refresh_failed"),
            (has_gaps, "incomplete_hours"),
            (held.is_sparse, "sparse_points"),
        ];
        let status = match held.fetched_at {
            None => ForecastStatus::Unavailable,
            _ if held.failed => ForecastStatus::Stale,
            _ if has_gaps || held.is_sparse => ForecastStatus::Partial,
            _ => ForecastStatus::Ok,
        };
        Self {
            event_id: held.event_id,
            status,
            tier: if held.is_outlook { Tier::Outlook } else { Tier::Forecast },
            reason_codes: reasons
                .into_iter()
                .filter_map(|(holds, code)| holds.then_some(code))
                .collect(),
            departure: held.departure.clone(),
            expires_at: held.fetched_at.map(|time| time + LIFETIME),
            summary: held.fetched_at.map(|_| ForecastExtremes::of(held, units)),
        }
    }
}

impl ForecastExtremes {
    fn of(held: &Forecast, units: Units) -> Self {
        let found = &held.conditions;
        let wettest = highest(found.hourly_precipitation_range_mm);
        Self {
            temperature_range_c: found.temperature_range_c,
            wind_speed_range_mps: found.wind_speed_range_mps,
            gust_max_mps: highest(found.gust_range_mps),
            precipitation_probability_max_pct: highest(found.precipitation_probability_range_pct),
            precipitation: if held.is_outlook {
                WettestHour::Outlook { period_precipitation_max_mm: wettest }
            } else {
                WettestHour::Forecast { hourly_precipitation_max_mm: wettest }
            },
            complete_distance_pct: held.complete_distance_pct,
            display: ForecastDisplay::of(found, units),
        }
    }
}

impl ForecastDisplay {
    pub fn of(found: &RideConditions, units: Units) -> Self {
        let degrees = |end: usize| Some(Self::degrees(found.temperature_range_c?[end], units));
        let speed = |range: Extremes| Some(Self::speed(highest(range)?, units));
        Self {
            temperature_min: degrees(0),
            temperature_max: degrees(1),
            wind_max: speed(found.wind_speed_range_mps),
            gust_max: speed(found.gust_range_mps),
            precipitation_max: highest(found.hourly_precipitation_range_mm)
                .map(|mm| Self::rain(mm, units)),
        }
    }

    pub fn degrees(celsius: f64, units: Units) -> DisplayValue {
        let value = temperature(Some(celsius), units.temp).unwrap_or(celsius);
        DisplayValue::new(value, 0, units.temp.symbol())
    }

    pub fn speed(metres_per_second: f64, units: Units) -> DisplayValue {
        let label = match units.wind {
            WindUnit::MetresPerSecond => "m/s",
            WindUnit::KilometresPerHour => "km/h",
            WindUnit::MilesPerHour => "mph",
        };
        let value = wind_speed(Some(metres_per_second), units.wind).unwrap_or(metres_per_second);
        DisplayValue::new(value, 0, label)
    }

    pub fn rain(mm: f64, units: Units) -> DisplayValue {
        match units.rain {
            RainUnit::Millimetres => DisplayValue::new(mm, 1, "mm"),
            RainUnit::Inches => DisplayValue::new(mm / 25.4, 2, "in"),
        }
    }
}

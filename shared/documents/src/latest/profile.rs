//! Who the athlete is.

use chrono::{Datelike, NaiveDate};
use feedzone_analysis::display::DisplayValue;
use feedzone_model::text::non_blank;
use feedzone_model::{Profile, Units, parse_date};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct AthleteProfile {
    pub date_of_birth: Option<String>,
    pub age: Option<i32>,
    pub height_m: Option<f64>,
    pub display: HeightDisplay,
    /// The units of every `display` value. All other keys are metric.
    pub display_preferences: Units,
    pub sex: Option<String>,
    pub location: Option<String>,
    pub timezone: Option<String>,
    /// The date on which the Intervals.icu account was opened.
    pub platform_activated: Option<String>,
    pub years_on_platform: Option<i32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct HeightDisplay {
    pub height: Option<DisplayValue>,
}

impl AthleteProfile {
    pub(super) fn of(profile: &Profile, today: NaiveDate) -> Self {
        let places = [&profile.city, &profile.state, &profile.country];
        let places: Vec<_> =
            places.iter().filter_map(|place| non_blank(place.as_deref())).collect();
        let activated = profile.activated.as_deref().filter(|timestamp| !timestamp.is_empty());
        let activated = activated.map(|timestamp| timestamp.chars().take(10).collect::<String>());
        Self {
            date_of_birth: profile.date_of_birth.clone(),
            age: completed_years(profile.date_of_birth.as_deref(), today),
            height_m: profile.height,
            display: HeightDisplay {
                height: profile.height.map(|metres| DisplayValue::height(metres, profile.units)),
            },
            display_preferences: profile.units,
            sex: profile.sex.clone(),
            location: (!places.is_empty()).then(|| places.join(", ")),
            timezone: profile.timezone.clone(),
            years_on_platform: completed_years(activated.as_deref(), today),
            platform_activated: activated,
        }
    }
}

fn completed_years(since: Option<&str>, today: NaiveDate) -> Option<i32> {
    let since = parse_date(since?)?;
    let before_anniversary = (today.month(), today.day()) < (since.month(), since.day());
    Some(today.year() - since.year() - i32::from(before_anniversary))
}

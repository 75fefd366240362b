//! Settings. The first source that gives a value wins: flag, environment, `feedzone.toml` in the
//! store, Section 11's `.sync_config.json`, default.

mod block;
mod coach;
mod coach_week;
mod edit;
mod extent;
mod file;
mod home;
mod member;
mod models;
pub(crate) mod seal;
mod section11;
mod service;
mod services;
mod sharing;
mod site;
mod sources;
mod thresholds;
mod values;

use chrono::NaiveDate;
use feedzone_analysis::Options;
use feedzone_coaching::preferences::Preferences;
use feedzone_http::Endpoint;
use feedzone_model::{Profile, Timezone};

pub(crate) use coach::HOURS;
pub(crate) use edit::edited;
pub(crate) use edit::with_block;
pub(crate) use edit::without_block;
pub(crate) use extent::Extent;
pub(crate) use file::CalendarChoice;
pub use file::SettingsFile;
pub(crate) use home::Home;
pub(crate) use member::Member;
pub(crate) use models::ModelName;
pub use section11::Section11Config;
pub use service::Service;
pub(crate) use services::app_variables;
pub(crate) use sharing::ClubSharing;
pub(crate) use sharing::Scope;
pub use site::PUBLIC_URL;
pub use site::READ_TOKEN;
pub use site::WRITE_TOKEN;
pub use sources::ConfigSources;
pub use sources::Flags;
pub(crate) use sources::StoreAddress;

use crate::Failure;

/// No settings file is larger. A real one is a few kilobytes.
const SIZE_LIMIT: usize = 256 * 1024;

/// The settings that the store has a say in.
#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub(crate) options: Options,
    /// Stands in for the one in the athlete's profile.
    pub(crate) timezone: Option<Timezone>,
    pub(crate) allow_public: bool,
    pub(crate) coach: Preferences,
    /// Set by `route_weather = true`.
    pub(crate) forecast_from: Option<Endpoint>,
    /// Only while the forecast is on.
    pub(crate) home: Option<Home>,
    /// From `timezone` and `[thresholds]`, for an athlete without Intervals.icu.
    pub(crate) own_profile: Profile,
    /// From `[[thresholds.earlier]]`, each with its last day. Oldest first.
    pub(crate) earlier_thresholds: Vec<(NaiveDate, Profile)>,
}

/// The text of a settings file, however it was saved.
fn decode(name: &str, bytes: &[u8]) -> Result<String, Failure> {
    if bytes.len() > SIZE_LIMIT {
        return Err(Failure::settings(
            format!("{name} is larger than the limit of {} kB", SIZE_LIMIT / 1024),
            "Check that it is the right file: it should hold a few lines of settings.",
        ));
    }
    Ok(feedzone_model::text::decode(bytes).into_owned())
}

#[cfg(test)]
mod tests;

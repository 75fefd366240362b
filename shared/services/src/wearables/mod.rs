//! The services that give daily wellness readings for a personal key.
//!
//! WHOOP is not among them: it needs a sign-in, and its terms forbid keeping its values.

mod garmin;

use async_trait::async_trait;
use chrono::NaiveDateTime;
use feedzone_http::{Client, Endpoint, Secret};
use feedzone_model::{TrainingEffect, Wellness, Window};
use serde::{Deserialize, Serialize};

use crate::ServiceError;

pub use garmin::{Garmin, Session as GarminSession};

/// Where two give the same value for a day, the earlier one's counts.
pub const ALL: &[&dyn Wearable] = &[&Garmin];

#[async_trait]
pub trait Wearable: Sync {
    /// One word, such as `Garmin`. In capitals and before `_BASE_URL`, it names the variable that
    /// replaces the default address.
    fn name(&self) -> &'static str;

    /// The secret that holds the key.
    fn key_variable(&self) -> &'static str;

    fn default_base_url(&self) -> &'static str;

    async fn read(&self, access: Access, window: Window) -> Result<Readings, ServiceError>;

    /// The key has expired, was deleted, or is mistyped.
    fn refuses_the_key(&self, error: &ServiceError) -> bool {
        error.status() == Some(401)
    }
}

pub struct Access {
    pub client: Client,
    pub base: Endpoint,
    pub key: Secret,
}

/// Each list is oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Readings {
    /// A night belongs to the day of waking.
    pub days: Vec<Wellness>,
    /// Garmin's training effect, by each activity's local start.
    pub effects: Vec<(NaiveDateTime, TrainingEffect)>,
    /// The local start and the id of each activity, whose recording can be fetched.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub workouts: Vec<(NaiveDateTime, u64)>,
    /// Some of the service's lists could not be read, so these readings have gaps.
    #[serde(skip)]
    pub gap: Option<Gap>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    pub error: ServiceError,
    /// The list of activities is among them.
    pub lacks_workouts: bool,
}

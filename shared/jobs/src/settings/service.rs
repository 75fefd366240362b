//! The services that the athlete signs in to.

use std::fmt;

use feedzone_services::ServiceError;
use serde::{Deserialize, Serialize};

use crate::Failure;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Service {
    Whoop,
    Garmin,
    Google,
    Outlook,
}

impl Service {
    pub const ALL: [Self; 4] = [Self::Whoop, Self::Garmin, Self::Google, Self::Outlook];

    /// As commands and settings spell it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Whoop => "whoop",
            Self::Garmin => "garmin",
            Self::Google => "google",
            Self::Outlook => "outlook",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Whoop => "WHOOP",
            Self::Garmin => "Garmin",
            Self::Google => "Google",
            Self::Outlook => "Outlook",
        }
    }

    pub(crate) fn how_to_connect(self) -> String {
        let word = self.word();
        format!(
            "Run `feedzone connect {word}`, or start the workflow with the command `connect {word}`."
        )
    }

    /// A request to it failed, and the job cannot do without it.
    pub(crate) fn failure(self, error: ServiceError) -> Failure {
        match error {
            ServiceError::NotSent { cause, remedy } => Failure::run(cause, remedy),
            _ if matches!(error.status(), Some(401 | 403)) => Failure::run(
                format!("{self} refused the request ({error})"),
                format!(
                    "Check that your app may use this API, and allow all that the sign-in asks for. {}",
                    self.how_to_connect()
                ),
            ),
            _ => Failure::run(format!("{self} could not be read: {error}"), "Try again later."),
        }
    }
}

impl fmt::Display for Service {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl std::str::FromStr for Service {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let known = Self::ALL.into_iter().find(|each| each.word().eq_ignore_ascii_case(text));
        known.ok_or_else(|| "it is none of whoop, garmin, google and outlook".to_owned())
    }
}

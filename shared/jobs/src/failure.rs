//! Why a job stopped, and what to do about it.

use feedzone_services::intervals::IntervalsError;
use feedzone_store::StoreError;

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, thiserror::Error)]
#[error("{cause}")]
pub struct Failure {
    pub cause: String,
    pub remedy: String,
    #[serde(skip)]
    pub blame: Blame,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    /// Usage or a setting: the same run will fail again.
    Settings,
    /// Intervals.icu refused the key, which is a setting too.
    Key,
    /// Something went wrong on the way.
    Run,
}

impl Failure {
    pub fn settings(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { cause: cause.into(), remedy: remedy.into(), blame: Blame::Settings }
    }

    pub fn run(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { cause: cause.into(), remedy: remedy.into(), blame: Blame::Run }
    }

    /// Both in one text.
    pub fn with_remedy(&self) -> String {
        if self.remedy.is_empty() {
            self.cause.clone()
        } else {
            format!("{}. {}", self.cause, self.remedy)
        }
    }

    /// A request to Intervals.icu for `what` failed, and the job cannot do without it.
    pub fn intervals(what: &str, error: &IntervalsError) -> Self {
        match error.status() {
            Some(status) if error.is_refusal() => Self {
                cause: format!("Intervals.icu refused the API key (HTTP {status})"),
                remedy: "Copy the key from Intervals.icu (Settings, Developer Settings) into \
                         INTERVALS_KEY. If ATHLETE_ID is set, write it exactly as that page shows it, \
                         with or without its `i`, or leave it out to sync the key's owner."
                    .into(),
                blame: Blame::Key,
            },
            Some(404) => Self::settings(
                format!("Intervals.icu does not have {what} (HTTP 404)"),
                "Check ATHLETE_ID, or leave it out to sync the key's owner. If INTERVALS_BASE_URL \
                 is set, check that too.",
            ),
            _ => Self::run(
                format!("Could not read {what} from Intervals.icu: {error}"),
                "The published files are as they were. The next run tries again; if this goes on, \
                 check that Intervals.icu opens in a browser.",
            ),
        }
    }
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        Self {
            cause: error.to_string(),
            remedy: error.hint().unwrap_or_else(|| "The next run tries again.".to_owned()),
            blame: if error.is_setting() { Blame::Settings } else { Blame::Run },
        }
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self::run(
            format!("Could not write JSON: {error}"),
            "This is a fault in feedzone: please report it.",
        )
    }
}

//! Why a job stopped, and what to do about it.

use feedzone_services::intervals::IntervalsError;
use feedzone_store::StoreError;

pub(crate) const IF_BLOCKED: &str = "Your key was not checked, so leave it as it is. A block often passes by \
    itself; if this goes on, run from another network, or without a VPN or proxy.";

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, thiserror::Error)]
#[error("{cause}")]
pub struct Failure {
    pub cause: String,
    pub remedy: String,
    #[serde(skip)]
    pub kind: ErrorKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// A command's own arguments are wrong.
    Usage,
    /// A setting is wrong, so the same run will fail again.
    Settings,
    /// Intervals.icu refused the key.
    Key,
    /// Items of a calendar request are wrong. Each problem holds its own remedy.
    InvalidRequest(Vec<Problem>),
    /// Something went wrong on the way.
    Run,
}

/// What is wrong with one item of a request, and how to put it right.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{item}: {text}")]
pub struct Problem {
    pub item: String,
    pub text: String,
}

impl Failure {
    pub fn settings(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { cause: cause.into(), remedy: remedy.into(), kind: ErrorKind::Settings }
    }

    pub fn run(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { cause: cause.into(), remedy: remedy.into(), kind: ErrorKind::Run }
    }

    pub fn usage(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { cause: cause.into(), remedy: remedy.into(), kind: ErrorKind::Usage }
    }

    pub(crate) fn invalid_request(problems: Vec<Problem>) -> Self {
        let cause = problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("; ");
        Self { cause, remedy: String::new(), kind: ErrorKind::InvalidRequest(problems) }
    }

    /// The problems of an invalid request. `None` for any other failure.
    pub fn problems(&self) -> Option<&[Problem]> {
        match &self.kind {
            ErrorKind::InvalidRequest(problems) => Some(problems),
            _ => None,
        }
    }

    /// Whether the way in which feedzone was started or set up is at fault.
    pub fn is_configuration(&self) -> bool {
        matches!(self.kind, ErrorKind::Usage | ErrorKind::Settings | ErrorKind::Key)
    }

    pub fn exit_code(&self) -> u8 {
        if self.is_configuration() { 2 } else { 1 }
    }

    /// Cause and remedy in one text.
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
                kind: ErrorKind::Key,
            },
            _ if *error == IntervalsError::Blocked => Self::run(
                format!("Could not read {what}: Cloudflare, in front of Intervals.icu, blocked the request (HTTP 403)"),
                IF_BLOCKED,
            ),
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
            kind: if error.is_setting() { ErrorKind::Settings } else { ErrorKind::Run },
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

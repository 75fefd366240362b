use feedzone_http::HttpError;
use http::StatusCode;

const LONGEST_MESSAGE: usize = 200;

/// Why a call failed. The caller knows which token and which setting to name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GitHubError {
    #[error("there is no token for GitHub")]
    NoToken,
    #[error("the token for GitHub holds a character that no token has")]
    BadToken,
    #[error("GitHub gave no usable answer ({0})")]
    Http(#[from] HttpError),
    #[error("GitHub answered HTTP {}: {message}", .status.as_u16())]
    Status { status: StatusCode, message: String },
    #[error("GitHub's answer cannot be used: {0}")]
    Unusable(String),
}

impl GitHubError {
    pub(crate) fn status(status: StatusCode, message: &str) -> Self {
        let is_web_page = message.starts_with('<');
        let message = if is_web_page { status.canonical_reason().unwrap_or("") } else { message };
        Self::Status { status, message: one_line(message) }
    }

    pub(crate) fn unusable(reason: impl ToString) -> Self {
        Self::Unusable(one_line(&reason.to_string()))
    }

    /// The token is wrong, has expired, or may not do this.
    pub fn is_refusal(&self) -> bool {
        matches!(self, Self::NoToken | Self::BadToken) || self.has_status(&[401, 403])
    }

    pub fn is_not_found(&self) -> bool {
        self.has_status(&[404])
    }

    /// A value that was sent is not valid. Nothing was done.
    pub(crate) fn is_unprocessable(&self) -> bool {
        self.has_status(&[422])
    }

    fn has_status(&self, codes: &[u16]) -> bool {
        matches!(self, Self::Status { status, .. } if codes.contains(&status.as_u16()))
    }

    /// Whether the request may have been carried out all the same.
    pub(crate) fn leaves_doubt(&self) -> bool {
        match self {
            Self::Status { status, .. } => {
                status.is_server_error() || *status == StatusCode::REQUEST_TIMEOUT
            }
            Self::Http(HttpError::Timeout | HttpError::Network(_) | HttpError::TooLarge { .. })
            | Self::Unusable(_) => true,
            Self::Http(_) | Self::NoToken | Self::BadToken => false,
        }
    }
}

impl From<octocrab::Error> for GitHubError {
    fn from(error: octocrab::Error) -> Self {
        match error {
            octocrab::Error::GitHub { source, .. } => {
                Self::status(source.status_code, &source.message)
            }
            octocrab::Error::Service { source, .. } => {
                source.downcast::<Self>().map_or_else(Self::unusable, |ours| *ours)
            }
            // octocrab's own wording ends in a backtrace.
            other => match std::error::Error::source(&other) {
                Some(cause) => Self::unusable(cause),
                None => Self::unusable("it has an unknown form"),
            },
        }
    }
}

/// A line of a workflow's log that starts with `::` is a command, so no reply may start a line.
fn one_line(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    line.chars().take(LONGEST_MESSAGE).collect()
}

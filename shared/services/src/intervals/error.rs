use feedzone_http::{HttpError, Response};

/// Each text starts with one of the codes that Section 11's scripts print, which agents match on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IntervalsError {
    #[error("http_{status}: {body}")]
    Status { status: u16, body: String },
    /// Its page names the caller's address, and so is not quoted.
    #[error("http_403: Cloudflare blocked the request before it reached Intervals.icu.")]
    Blocked,
    #[error("{prefix}{0}", prefix = code_of(.0))]
    Http(#[from] HttpError),
    #[error("non-json response")]
    NotJson,
    #[error("unexpected shape: {0}")]
    Shape(String),
}

fn code_of(error: &HttpError) -> &'static str {
    match error {
        HttpError::Timeout | HttpError::OutOfTime | HttpError::Network(_) => "",
        HttpError::RateLimited { .. } => "http_429: ",
        HttpError::TooLarge { .. } => "unexpected shape: ",
        HttpError::Invalid(_) => "network: ",
    }
}

impl IntervalsError {
    /// The reply's status, if one came.
    pub fn status(&self) -> Option<u16> {
        match self {
            Self::Status { status, .. } => Some(*status),
            Self::Blocked => Some(403),
            Self::Http(HttpError::RateLimited { .. }) => Some(429),
            Self::NotJson | Self::Shape(_) | Self::Http(HttpError::TooLarge { .. }) => Some(200),
            Self::Http(_) => None,
        }
    }

    /// The key is wrong, or does not open this athlete.
    pub fn is_refusal(&self) -> bool {
        matches!(self, Self::Status { status: 401 | 403, .. })
    }

    pub fn is_gone(&self) -> bool {
        matches!(self.status(), Some(404 | 410))
    }

    /// The service's own 403 is JSON. Cloudflare's is a page, a line with a code, or JSON that names it.
    pub(super) fn is_block(reply: &Response) -> bool {
        let body = String::from_utf8_lossy(reply.body()).trim_start().to_lowercase();
        let is_cloudflares = reply.headers().contains_key("cf-mitigated")
            || body.starts_with("error code:")
            || body.starts_with('<')
            || body.contains("cloudflare");
        reply.status() == 403 && is_cloudflares
    }

    /// serde's own message is left out, as it quotes the data.
    pub(super) fn unreadable(error: &serde_json::Error, expected: &str) -> Self {
        if error.is_data() { Self::Shape(format!("expected {expected}")) } else { Self::NotJson }
    }
}

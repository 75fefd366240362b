//! Messages to a phone, by a Telegram bot or an ntfy topic. They are plain text, never markup.

use feedzone_http::{Client, Endpoint, HttpError, Repeat, Request, Secret, http};
use serde_json::json;

pub const TELEGRAM_BASE_URL: &str = "https://api.telegram.org";
pub const NTFY_BASE_URL: &str = "https://ntfy.sh";

/// Telegram takes 4,096 characters and ntfy 4,096 bytes.
const MOST_BYTES: usize = 3900;

pub enum Messenger {
    Telegram {
        base: Endpoint,
        token: Secret,
        chat: String,
    },
    /// Whoever knows an open topic's name can read it.
    Ntfy {
        base: Endpoint,
        topic: Secret,
        token: Option<Secret>,
    },
}

/// Neither holds the address or the reply, which can quote the token.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Undelivered {
    /// The message was certainly not delivered.
    #[error("{0}")]
    Refused(String),
    /// The message may have been delivered.
    #[error("{0}")]
    InDoubt(String),
}

impl Messenger {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Telegram { .. } => "Telegram",
            Self::Ntfy { .. } => "ntfy",
        }
    }

    /// `title` is a few words.
    pub async fn send(&self, client: &Client, title: &str, text: &str) -> Result<(), Undelivered> {
        let request = self.request(title, &fitted(text))?;
        let status = client.send(&request, Repeat::Never).await?.status();
        let said = format!("HTTP {}", status.as_u16());
        match status.as_u16() {
            200..=299 => Ok(()),
            300..=499 => Err(Undelivered::Refused(said)),
            _ => Err(Undelivered::InDoubt(said)),
        }
    }

    fn request(&self, title: &str, text: &str) -> Result<Request, HttpError> {
        let (request, body) = match self {
            Self::Telegram { base, token, chat } => {
                let address = base.at(&[&format!("bot{}", token.expose()), "sendMessage"], &[]);
                let body = json!({
                    "chat_id": chat, "text": format!("{title}\n\n{text}"),
                    "link_preview_options": {"is_disabled": true},
                });
                let request = http::Request::post(address.as_str());
                (request.header("content-type", "application/json"), body.to_string())
            }
            Self::Ntfy { base, topic, token } => {
                let address = base.at(&[topic.expose()], &[("title", title)]);
                let mut request = http::Request::post(address.as_str())
                    .header("content-type", "text/plain; charset=utf-8");
                if let Some(token) = token {
                    request = request.header("authorization", token.authorization("Bearer")?);
                }
                (request, text.to_owned())
            }
        };
        request.body(body.into()).map_err(|_| HttpError::Invalid("the address cannot be used"))
    }
}

impl From<HttpError> for Undelivered {
    fn from(error: HttpError) -> Self {
        match error {
            HttpError::RateLimited { .. } | HttpError::OutOfTime | HttpError::Invalid(_) => {
                Self::Refused(error.to_string())
            }
            _ => Self::InDoubt(error.to_string()),
        }
    }
}

/// Cut at the end of a line where there is one, since half a number is a wrong number.
fn fitted(text: &str) -> String {
    if text.len() <= MOST_BYTES {
        return text.to_owned();
    }
    let start = &text[..text.floor_char_boundary(MOST_BYTES)];
    let whole = start.rsplit_once('\n').map_or(start, |(lines, _)| lines);
    format!("{whole}\n... The rest is on your calendar.")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_long_message_ends_with_a_whole_line() {
        let cut = super::fitted(&"Côte à 250 W\n".repeat(900));
        assert!(cut.len() < 4000 && cut.ends_with("250 W\n... The rest is on your calendar."));
        assert!(super::fitted(&"€".repeat(5000)).len() < 4000);
    }
}

//! Language models: Anthropic's, and any behind an OpenAI-compatible endpoint.
//!
//! Every answer is streamed, so silence tells a dead service from a slow one.

use std::time::Duration;

use feedzone_http::{Endpoint, HttpError, Network, Secret};
use futures_util::StreamExt;
use genai::adapter::AdapterKind;
use genai::chat::{ChatMessage, ChatOptions, ChatRequest, ChatStreamEvent, JsonSpec, StopReason};
use genai::resolver::AuthData;
use genai::{ModelIden, ModelSpec, ServiceTarget};
use serde_json::Value;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

pub const ANTHROPIC_BASE_URL: &str = "https://api.anthropic.com";
pub const OPENAI_BASE_URL: &str = "https://api.openai.com/v1";

/// For one answer with its retries. A model on this machine may have no graphics card.
const TIME: Duration = Duration::from_secs(120);
const TIME_ON_THIS_MACHINE: Duration = Duration::from_secs(600);
const PAUSES: [Duration; 2] = [Duration::from_millis(500), Duration::from_millis(1500)];
const LONGEST_WAIT: Duration = Duration::from_secs(30);
/// The library reads the whole body of a refusal before it reports the status.
const ERROR_BODY_TIME: Duration = Duration::from_secs(3);
/// The model's reasoning counts towards this limit too.
const MOST_TOKENS: u32 = 8000;
const MOST_BYTES: usize = 128 * 1024;
/// OpenAI reports an empty balance as a 429 and Anthropic as a 400, so only the body tells.
const NO_CREDIT: [&str; 2] = ["insufficient_quota", "credit balance is too low"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provider {
    Anthropic,
    OpenAi,
}

pub struct Model {
    pub provider: Provider,
    pub name: String,
    pub base: Endpoint,
    /// A server of one's own may need none.
    pub key: Option<Secret>,
}

#[derive(Clone, Debug, Default)]
pub struct Prompt {
    pub system: String,
    /// The user's and the model's in turn. The first and the last are the user's.
    pub turns: Vec<String>,
    /// Asks for JSON of this shape. The caller still has to check it.
    pub schema: Option<Value>,
}

/// No variant holds a reply's text, which can quote the key or the prompt.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    #[error("it refused the key (HTTP {0})")]
    Key(u16),
    #[error("the account has no credit left")]
    NoCredit,
    #[error("it does not know that model or address (HTTP 404)")]
    Unknown,
    #[error("it answered HTTP {status}")]
    Status { status: u16, wait: Duration },
    #[error("it reported an error in the middle of its answer")]
    Broke,
    #[error("it could not be reached, or the connection broke")]
    Network,
    #[error("its answer was cut short")]
    Cut,
    #[error("it declined to answer")]
    Declined,
    #[error("its answer is longer than the limit")]
    TooLong,
    #[error("its answer cannot be read")]
    Shape,
    #[error(transparent)]
    Http(#[from] HttpError),
}

/// A callback for each piece of a streamed answer.
pub type Listener<'a> = &'a mut (dyn FnMut(&str) + Send);

impl Model {
    /// The whole answer. A transient error is retried, unless `listener` has had part of it.
    pub async fn answer(
        &self,
        prompt: &Prompt,
        listener: Option<Listener<'_>>,
    ) -> Result<String, ModelError> {
        let time = if self.base.is_loopback() { TIME_ON_THIS_MACHINE } else { TIME };
        let answer = timeout(time, self.with_retries(prompt, listener, time)).await;
        answer.unwrap_or(Err(HttpError::Timeout.into()))
    }

    async fn with_retries(
        &self,
        prompt: &Prompt,
        mut listener: Option<Listener<'_>>,
        time: Duration,
    ) -> Result<String, ModelError> {
        let (tell, mut refusals) = watch::channel(0);
        let http = Network::for_streams(&self.base, time, move |status| {
            if !status.is_success() {
                tell.send_replace(status.as_u16());
            }
        })?;
        let client = genai::Client::builder().with_reqwest(http);
        let client = client.build().map_err(ModelError::from)?;
        let mut pauses = PAUSES.into_iter();
        loop {
            let mut text = String::new();
            let outcome = tokio::select! {
                outcome = self.once(&client, prompt, &mut text, &mut listener) => outcome,
                Some(error) = slow_refusal(&mut refusals) => Err(error),
            };
            let Err(error) = outcome else { return Ok(text) };
            let is_unheard = listener.is_none() || text.is_empty();
            match error.wait().filter(|_| is_unheard).zip(pauses.next()) {
                Some((wait, pause)) => sleep(wait.max(pause)).await,
                None => return Err(error),
            }
        }
    }

    async fn once(
        &self,
        client: &genai::Client,
        prompt: &Prompt,
        text: &mut String,
        listener: &mut Option<Listener<'_>>,
    ) -> Result<(), ModelError> {
        let (request, options) = prompt.request();
        let target = ModelSpec::from_target(self.target());
        let mut stream = client.exec_chat_stream(target, request, Some(&options)).await?.stream;
        let mut size = 0;
        while let Some(event) = stream.next().await {
            let (piece, is_answer) = match event? {
                ChatStreamEvent::Chunk(chunk) => (chunk.content, true),
                ChatStreamEvent::ReasoningChunk(chunk) => (chunk.content, false),
                ChatStreamEvent::End(end) => return ended(end.captured_stop_reason, text),
                _ => continue,
            };
            size += piece.len();
            if size > MOST_BYTES {
                return Err(ModelError::TooLong);
            }
            if is_answer {
                text.push_str(&piece);
                listener.iter_mut().for_each(|listener| listener(&piece));
            }
        }
        Err(ModelError::Cut)
    }

    /// Names provider, address and key, so that the library reads no environment variable.
    fn target(&self) -> ServiceTarget {
        let (kind, base) = match self.provider {
            Provider::Anthropic if self.base.as_str().trim_end_matches('/').ends_with("/v1") => {
                (AdapterKind::Anthropic, self.base.at(&[""], &[]))
            }
            Provider::Anthropic => (AdapterKind::Anthropic, self.base.at(&["v1", ""], &[])),
            Provider::OpenAi => (AdapterKind::OpenAI, self.base.at(&[""], &[])),
        };
        ServiceTarget {
            endpoint: genai::resolver::Endpoint::from_owned(base.as_str()),
            auth: AuthData::from_single(self.key.as_ref().map_or("none", Secret::expose)),
            model: ModelIden::new(kind, self.name.clone()),
        }
    }
}

impl Prompt {
    fn request(&self) -> (ChatRequest, ChatOptions) {
        let turns = self.turns.iter().cloned().enumerate().map(|(at, text)| match at % 2 {
            0 => ChatMessage::user(text),
            _ => ChatMessage::assistant(text),
        });
        let mut options = ChatOptions::default().with_max_tokens(MOST_TOKENS);
        if let Some(schema) = &self.schema {
            options = options.with_response_format(JsonSpec::new("answer", schema.clone()));
        }
        (ChatRequest::new(turns.collect()).with_system(self.system.clone()), options)
    }
}

/// Ends when the next refusal has had its time to arrive whole.
async fn slow_refusal(refusals: &mut watch::Receiver<u16>) -> Option<ModelError> {
    refusals.mark_unchanged();
    refusals.changed().await.ok()?;
    let status = *refusals.borrow();
    sleep(ERROR_BODY_TIME).await;
    Some(ModelError::of_status(status, Duration::ZERO))
}

/// OpenAI's refusal is a field of its own, and leaves the text empty.
fn ended(reason: Option<StopReason>, text: &str) -> Result<(), ModelError> {
    match reason {
        Some(StopReason::MaxTokens(_)) => Err(ModelError::TooLong),
        Some(StopReason::ContentFilter(_)) => Err(ModelError::Declined),
        _ if text.trim().is_empty() => Err(ModelError::Declined),
        Some(StopReason::Other(reason)) if reason == "schema_enforcement_failed" => {
            Err(ModelError::Shape)
        }
        _ => Ok(()),
    }
}

impl ModelError {
    fn of_status(status: u16, wait: Duration) -> Self {
        match status {
            401 | 403 => Self::Key(status),
            402 => Self::NoCredit,
            404 => Self::Unknown,
            _ => Self::Status { status, wait },
        }
    }

    /// How long to wait at least, if another try may help.
    fn wait(&self) -> Option<Duration> {
        match self {
            Self::Status { status: 408 | 429 | 500 | 502..=599, wait } => {
                Some(*wait).filter(|wait| *wait <= LONGEST_WAIT)
            }
            Self::Broke | Self::Network | Self::Cut => Some(Duration::ZERO),
            _ => None,
        }
    }
}

impl From<genai::Error> for ModelError {
    fn from(error: genai::Error) -> Self {
        match error {
            genai::Error::WebStream { error, .. } => {
                error.downcast::<genai::Error>().map_or(Self::Network, |inner| Self::from(*inner))
            }
            genai::Error::HttpError { body, .. }
                if NO_CREDIT.iter().any(|it| body.contains(it)) =>
            {
                Self::NoCredit
            }
            genai::Error::HttpError { status, headers, .. } => {
                let wait = headers.get("retry-after").and_then(|wait| wait.to_str().ok());
                let seconds = wait.and_then(|wait| wait.trim().parse().ok());
                Self::of_status(status.as_u16(), Duration::from_secs(seconds.unwrap_or(0)))
            }
            genai::Error::ChatResponse { .. } => Self::Broke,
            genai::Error::WebModelCall { .. } => Self::Network,
            _ => Self::Shape,
        }
    }
}

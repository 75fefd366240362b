//! Anthropic's Messages and OpenAI's chat completions, streamed, with scripted answers.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::sync::{Arc, Mutex};

use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::sync::Notify;

use crate::lock;
use crate::loopback::{Server, dripping_body};

pub const ANTHROPIC_KEY: &str = "sk-ant-zqxjvbnmwrtplk";
pub const OPENAI_KEY: &str = "sk-proj-klptrwmnbvjxqz";

#[derive(Clone, Debug)]
pub enum Reply {
    Text(String),
    /// The second part follows [`ModelStandin::release`].
    Held(String, String),
    /// The stream ends after the text, without its last events.
    Cut(String),
    /// An error event follows the text.
    Broken(String),
    /// The text reaches the limit of tokens.
    Endless(String),
    Refusal,
    Status(u16),
    /// This status, with a body of a space every second.
    Drip(u16),
    NoCredit,
    Redirect(String),
}

#[derive(Default)]
struct World {
    script: VecDeque<Reply>,
    log: Vec<Value>,
    release: Arc<Notify>,
}

pub struct ModelStandin {
    server: Server,
    world: Arc<Mutex<World>>,
}

impl ModelStandin {
    pub fn start() -> Self {
        let world = Arc::<Mutex<World>>::default();
        let app = Router::new().fallback(handle).with_state(world.clone());
        Self { server: Server::start(app), world }
    }

    pub fn url(&self) -> &str {
        &self.server.url
    }

    /// The next replies, in place of those that are left. After them it answers 400.
    pub fn script(&self, replies: impl IntoIterator<Item = Reply>) {
        lock(&self.world).script = replies.into_iter().collect();
    }

    pub fn release(&self) {
        lock(&self.world).release.notify_one();
    }

    /// The bodies since the last call.
    pub fn take_requests(&self) -> Vec<Value> {
        std::mem::take(&mut lock(&self.world).log)
    }
}

async fn handle(
    State(world): State<Arc<Mutex<World>>>,
    uri: Uri,
    headers: HeaderMap,
    Json(body): Json<Value>,
) -> Response {
    let mut world = lock(&world);
    world.log.push(body.clone());
    let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
    let (api, has_key) = match uri.path() {
        "/v1/messages" if header("anthropic-version").is_some() => {
            (Api::Anthropic, header("x-api-key") == Some(ANTHROPIC_KEY))
        }
        "/v1/chat/completions" => {
            (Api::OpenAi, header("authorization") == Some(&format!("Bearer {OPENAI_KEY}")))
        }
        _ => return error(404, "not_found_error", "No such route"),
    };
    if !has_key {
        // OpenAI quotes the key that it refuses.
        return error(401, "authentication_error", &format!("Incorrect API key: {headers:?}"));
    }
    let last = body["messages"].as_array().and_then(|all| all.last());
    let is_valid = body["stream"] == true
        && last.is_some_and(|last| last["role"] == "user")
        && ["temperature", "top_p", "top_k", "tool_choice"].iter().all(|key| body[key].is_null())
        && (api == Api::OpenAi || body["max_tokens"].is_u64());
    let (first, rest) = match world.script.pop_front().filter(|_| is_valid) {
        None => return error(400, "invalid_request_error", "Bad request"),
        Some(Reply::Status(status)) => return error(status, "api_error", "Try again"),
        Some(Reply::Drip(status)) => return error(status, "", "").map(|_| dripping_body()),
        Some(Reply::NoCredit) if api == Api::Anthropic => {
            let message = "Your credit balance is too low to access the Anthropic API.";
            return error(400, "invalid_request_error", message);
        }
        Some(Reply::NoCredit) => return error(429, "insufficient_quota", "Check your plan"),
        Some(Reply::Redirect(to)) => {
            return (StatusCode::TEMPORARY_REDIRECT, [("location", to)]).into_response();
        }
        Some(Reply::Text(text)) => (api.text(&text) + &api.end(["end_turn", "stop"]), None),
        Some(Reply::Held(first, rest)) => {
            (api.text(&first), Some(api.text(&rest) + &api.end(["end_turn", "stop"])))
        }
        Some(Reply::Cut(text)) => (api.text(&text), None),
        Some(Reply::Broken(text)) => {
            (api.text(&text) + &api.event(problem("overloaded_error", "Overloaded")), None)
        }
        Some(Reply::Endless(text)) => (api.text(&text) + &api.end(["max_tokens", "length"]), None),
        Some(Reply::Refusal) => (api.refusal(), None),
    };
    let release = world.release.clone();
    let rest = stream::iter(rest).then(move |rest| {
        let release = release.clone();
        async move {
            release.notified().await;
            rest
        }
    });
    let events = stream::iter([api.start() + &first]).chain(rest).map(Ok::<_, Infallible>);
    ([("content-type", "text/event-stream")], Body::from_stream(events)).into_response()
}

fn problem(kind: &str, message: &str) -> Value {
    json!({"type": "error", "error": {"type": kind, "message": message}})
}

fn error(status: u16, kind: &str, message: &str) -> Response {
    let status = StatusCode::from_u16(status).expect("a status has three digits");
    (status, [("retry-after", "0")], Json(problem(kind, message))).into_response()
}

#[derive(Clone, Copy, PartialEq)]
enum Api {
    Anthropic,
    OpenAi,
}

impl Api {
    fn event(self, data: Value) -> String {
        match data["type"].as_str().filter(|_| self == Self::Anthropic) {
            Some(kind) => format!("event: {kind}\ndata: {data}\n\n"),
            None => format!("data: {data}\n\n"),
        }
    }

    fn chunk(self, delta: Value, reason: Option<&str>) -> String {
        self.event(json!({"id": "c1", "object": "chat.completion.chunk",
            "choices": [{"index": 0, "delta": delta, "finish_reason": reason}]}))
    }

    fn start(self) -> String {
        if self == Self::OpenAi {
            return self.chunk(json!({"role": "assistant", "content": null}), None);
        }
        let message = json!({"id": "msg_01", "type": "message", "role": "assistant", "model": "m",
            "content": [], "stop_reason": null, "usage": {"input_tokens": 1200, "output_tokens": 1}});
        let events = [
            json!({"type": "message_start", "message": message}),
            json!({"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}}),
            json!({"type": "ping"}),
        ];
        events.map(|event| self.event(event)).concat()
    }

    /// In pieces that split words and numbers.
    fn text(self, text: &str) -> String {
        let piece = |piece: &[char]| match (self, String::from_iter(piece)) {
            (Self::OpenAi, text) => self.chunk(json!({"content": text}), None),
            (Self::Anthropic, text) => self
                .event(json!({"type": "content_block_delta", "index": 0,
                "delta": {"type": "text_delta", "text": text}})),
        };
        text.chars().collect::<Vec<_>>().chunks(3).map(piece).collect()
    }

    fn end(self, [anthropic, openai]: [&str; 2]) -> String {
        if self == Self::OpenAi {
            return self.chunk(json!({}), Some(openai)) + "data: [DONE]\n\n";
        }
        let events = [
            json!({"type": "content_block_stop", "index": 0}),
            json!({"type": "message_delta", "delta": {"stop_reason": anthropic, "stop_sequence": null},
                "usage": {"output_tokens": 45}}),
            json!({"type": "message_stop"}),
        ];
        events.map(|event| self.event(event)).concat()
    }

    fn refusal(self) -> String {
        let said =
            (self == Self::OpenAi).then(|| self.chunk(json!({"refusal": "I cannot."}), None));
        said.unwrap_or_default() + &self.end(["refusal", "stop"])
    }
}

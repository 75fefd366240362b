//! A stand-in for Intervals.icu: one account on loopback, with faults to order.

mod streams;
pub mod workouts;
mod writes;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use feedzone_demo::{Account, Answer};

use crate::lock;
use crate::loopback::{Server, broken_reply, dripping_body};

#[derive(Clone, Debug)]
pub enum Fault {
    /// This status, and nothing is applied. A 429 asks for a second's patience.
    Status(u16),
    /// This status, with a web page.
    Page(u16),
    /// Cloudflare's 403, with this body.
    Blocked(&'static str),
    /// 200 with this body.
    Body(String),
    /// 200 with spaces that never end.
    Endless,
    /// 200 with a space every second.
    Drip,
    /// The request is applied, then the connection breaks.
    LostReply,
    /// The request is applied, and its reply never ends.
    Stall,
    /// The request is applied, and its reply comes this much later.
    Late(Duration),
    /// A workout is stored without its steps.
    DropSteps,
    /// Nothing goes wrong: it keeps a later fault from the first requests.
    Pass,
}

#[derive(Clone, Debug)]
pub struct Logged {
    /// `METHOD /path?query`.
    pub line: String,
    pub body: String,
    pub with_key: bool,
}

struct World {
    account: Account,
    /// Each strikes the requests whose line holds its text, so many more times.
    faults: Vec<(String, Fault, usize)>,
    struck: usize,
    log: Vec<Logged>,
}

type Shared = Arc<Mutex<World>>;

pub struct IntervalsStandin {
    server: Server,
    world: Shared,
}

impl IntervalsStandin {
    pub fn start(account: Account) -> Self {
        let world =
            Arc::new(Mutex::new(World { account, faults: Vec::new(), struck: 0, log: Vec::new() }));
        Self {
            server: Server::start(Router::new().fallback(handle).with_state(world.clone())),
            world,
        }
    }

    /// The value for `INTERVALS_BASE_URL`.
    pub fn url(&self) -> String {
        format!("{}/api/v1", self.server.url)
    }

    /// Reads or changes the account.
    pub fn account<T>(&self, use_it: impl FnOnce(&mut Account) -> T) -> T {
        use_it(&mut lock(&self.world).account)
    }

    pub fn set_latency(&self, latency: Duration) {
        self.server.set_latency(latency);
    }

    /// The requests since the last call.
    pub fn take_requests(&self) -> Vec<Logged> {
        std::mem::take(&mut lock(&self.world).log)
    }

    /// Strikes the next `times` requests whose `METHOD /path?query` holds `part`. A line break in
    /// `part` stands for the end.
    pub fn add_fault(&self, part: &str, fault: Fault, times: usize) {
        lock(&self.world).faults.push((part.to_owned(), fault, times));
    }

    /// How often faults have struck so far.
    pub fn struck(&self) -> usize {
        lock(&self.world).struck
    }

    /// Removes the faults and tells how often they struck. One that never did proves nothing.
    pub fn clear_faults(&self) -> usize {
        let mut world = lock(&self.world);
        world.faults.clear();
        std::mem::take(&mut world.struck)
    }
}

async fn handle(
    State(world): State<Shared>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let world = &mut *lock(&world);
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok());
    let line = format!("{method} {uri}");
    let fault = world.fault_for(&line);
    let key = text(header::AUTHORIZATION);
    world.log.push(Logged {
        line,
        body: String::from_utf8_lossy(&body).into_owned(),
        with_key: key.is_some(),
    });

    let expected =
        format!("Basic {}", BASE64_STANDARD.encode(format!("API_KEY:{}", world.account.api_key)));
    let address = format!("http://{}{uri}", text(header::HOST).unwrap_or_default());
    let answer = match &fault {
        Some(Fault::Status(429)) => {
            return (StatusCode::TOO_MANY_REQUESTS, [(header::RETRY_AFTER, "1")]).into_response();
        }
        Some(Fault::Status(status)) => {
            Answer::error(*status, &format!("Injected fault at {}", uri.path()))
        }
        Some(Fault::Page(status)) => {
            Answer { status: *status, body: "<html><h1>Bad Gateway</h1></html>".into() }
        }
        Some(Fault::Blocked(body)) => return (StatusCode::FORBIDDEN, *body).into_response(),
        _ if text(header::USER_AGENT).is_none() => {
            return (StatusCode::FORBIDDEN, "error code: 1010").into_response();
        }
        Some(Fault::Body(body)) => return body.clone().into_response(),
        Some(Fault::Drip) => return Response::new(dripping_body()),
        Some(Fault::Endless) => {
            let spaces = futures_util::stream::repeat(Ok::<_, std::convert::Infallible>(
                Bytes::from_static(&[b' '; 1 << 16]),
            ));
            return Response::new(Body::from_stream(spaces));
        }
        _ if uri.path().starts_with("/api/") && key != Some(&expected) => {
            Answer::error(403, "Access denied")
        }
        _ if streams::asks_for_unknown_type(&world.account, &uri) => {
            Answer::error(422, "Invalid stream type")
        }
        _ if method == Method::GET => world.account.answer(&address),
        _ => {
            let route = (method.as_str(), uri.path(), uri.query().unwrap_or_default());
            writes::answer(
                &mut world.account,
                route,
                &body,
                matches!(fault, Some(Fault::DropSteps)),
            )
        }
    };
    if matches!(fault, Some(Fault::LostReply)) {
        return broken_reply();
    }
    if matches!(fault, Some(Fault::Stall)) {
        let silence = futures_util::stream::pending::<Result<Bytes, std::convert::Infallible>>();
        return Response::new(Body::from_stream(silence));
    }
    if let Some(Fault::Late(delay)) = fault {
        return Response::new(Body::from_stream(futures_util::stream::once(async move {
            tokio::time::sleep(delay).await;
            Ok::<_, std::convert::Infallible>(answer.body)
        })));
    }
    (StatusCode::from_u16(answer.status).expect("a status has three digits"), answer.body)
        .into_response()
}

impl World {
    fn fault_for(&mut self, line: &str) -> Option<Fault> {
        let line = format!("{line}\n");
        let (_, fault, times) =
            self.faults.iter_mut().find(|(part, _, times)| *times > 0 && line.contains(part))?;
        *times -= 1;
        self.struck += 1;
        Some(fault.clone())
    }
}

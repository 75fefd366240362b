//! What every request passes: the log, the faults and the token.

use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Json, Router};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Fault, Logged, Shared, TOKEN, World, git_data, graphql, lock};
use crate::loopback::{Server, broken_reply};

/// `None` leaves the request to the next group of routes.
type Routes = fn(&mut World, &Call<'_>) -> Option<Answer>;

const ROUTES: [Routes; 2] = [graphql::answer, git_data::answer];

pub(super) type Answer = Result<Response, Refusal>;

/// A status and GitHub's message with it.
pub(super) struct Refusal(pub(super) u16, pub(super) String);

pub(super) struct Call<'a> {
    pub(super) method: &'a str,
    pub(super) segments: Vec<&'a str>,
    pub(super) headers: &'a HeaderMap,
    pub(super) body: &'a [u8],
}

impl Call<'_> {
    pub(super) fn json<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        serde_json::from_slice(self.body).or_else(|error| refuse(422, &error.to_string()))
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        respond(self.0, json!({ "message": self.1 }))
    }
}

pub(super) fn refuse<T>(status: u16, message: &str) -> Result<T, Refusal> {
    Err(Refusal(status, message.to_owned()))
}

pub(super) fn respond(status: u16, body: Value) -> Response {
    (StatusCode::from_u16(status).expect("a status has three digits"), Json(body)).into_response()
}

pub(super) fn start(world: Shared) -> Server {
    Server::start(Router::new().fallback(handle).with_state(world))
}

async fn handle(
    State(world): State<Shared>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let world = &mut *lock(&world);
    let request = Logged {
        method: method.to_string(),
        path: uri.to_string(),
        body_bytes: body.len(),
        is_write: method != Method::GET && uri.path() != "/graphql",
    };
    let faults = world.faults.striking(&request);
    world.log.push(request);
    if let Some(response) = faults.iter().find_map(|fault| strike_before(world, fault)) {
        return response;
    }
    let segments = uri.path().split('/').skip(1).collect();
    let call = Call { method: method.as_str(), segments, headers: &headers, body: &body };
    let response = route(world, &call).into_response();
    faults.iter().fold(response, |response, fault| strike_after(world, fault).unwrap_or(response))
}

fn route(world: &mut World, call: &Call<'_>) -> Answer {
    if !call.headers.contains_key(header::USER_AGENT) {
        return refuse(403, "Please make sure your request has a User-Agent header");
    }
    let token = call.headers.get(header::AUTHORIZATION);
    if token.is_none_or(|token| *token != format!("Bearer {TOKEN}")) {
        return refuse(401, "Bad credentials");
    }
    // Not 404, so that a gap here is never taken for something that GitHub lacks.
    let answer = ROUTES.iter().find_map(|routes| routes(world, call));
    answer.unwrap_or_else(|| refuse(501, "The stand-in has no such route"))
}

fn strike_before(world: &mut World, fault: &Fault) -> Option<Response> {
    match fault {
        Fault::Status(status) => Some(Refusal(*status, "Server Error".into()).into_response()),
        Fault::RateLimit { seconds } => {
            let refusal = Refusal(403, "You have exceeded a secondary rate limit".into());
            Some(([(header::RETRY_AFTER, seconds.to_string())], refusal).into_response())
        }
        Fault::Redirect(address) => Some(Redirect::temporary(address).into_response()),
        Fault::Race { path, text } => {
            world.repository.commit_from_outside(path, Some(text.as_bytes()));
            None
        }
        Fault::Drop | Fault::Follow { .. } => None,
    }
}

fn strike_after(world: &mut World, fault: &Fault) -> Option<Response> {
    if let Fault::Follow { path, text } = fault {
        world.repository.commit_from_outside(path, Some(text.as_bytes()));
    }
    matches!(fault, Fault::Drop).then(broken_reply)
}

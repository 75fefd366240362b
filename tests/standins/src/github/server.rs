//! What every request passes: the log, the faults and the token.

use std::collections::BTreeMap;

use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Json, Router};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{
    Fault, GIST_TOKEN, Logged, Shared, TOKEN, World, admin, gists, git_data, graphql, issues, lock,
    mutation, releases,
};
use crate::loopback::{Server, broken_reply};

/// `None` leaves the request to the next group of routes.
type Routes = fn(&mut World, &Call<'_>) -> Option<Answer>;

const ROUTES: [Routes; 7] = [
    admin::answer,
    gists::answer,
    issues::answer,
    releases::answer,
    mutation::answer,
    graphql::answer,
    git_data::answer,
];

pub(super) type Answer = Result<Response, Refusal>;

/// A status and GitHub's message with it.
pub(super) struct Refusal(pub(super) u16, pub(super) String);

pub(super) struct Call<'a> {
    pub(super) method: &'a str,
    pub(super) segments: Vec<&'a str>,
    pub(super) query: BTreeMap<String, String>,
    pub(super) headers: &'a HeaderMap,
    pub(super) body: &'a [u8],
}

impl Call<'_> {
    /// The page that was asked for, of 30 items unless more were.
    pub(super) fn page(&self, items: impl Iterator<Item = Value>) -> Response {
        let number = |name: &str| self.query.get(name).and_then(|text| text.parse::<usize>().ok());
        let size = number("per_page").unwrap_or(30).min(100);
        respond(
            200,
            items.skip(number("page").unwrap_or(1).saturating_sub(1) * size).take(size).collect(),
        )
    }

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
    let is_mutation = uri.path() == "/graphql" && mutation::is_in(&body);
    let request = Logged {
        method: method.to_string(),
        path: format!("{uri}{}", if is_mutation { " mutation" } else { "" }),
        body_bytes: body.len(),
        is_write: is_mutation || (method != Method::GET && uri.path() != "/graphql"),
    };
    let faults = world.faults.striking(&request);
    world.log.push(request);
    if let Some(response) = faults.iter().find_map(|fault| strike_before(world, fault)) {
        return response;
    }
    let segments = uri.path().split('/').skip(1).collect();
    let query = url::form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes())
        .into_owned()
        .collect();
    let call = Call { method: method.as_str(), segments, query, headers: &headers, body: &body };
    let expiry =
        world.token_expiry.clone().map(|time| [("github-authentication-token-expiration", time)]);
    let response = (expiry, route(world, &call)).into_response();
    faults.iter().fold(response, |response, fault| strike_after(world, fault).unwrap_or(response))
}

fn route(world: &mut World, call: &Call<'_>) -> Answer {
    if !call.headers.contains_key(header::USER_AGENT) {
        return refuse(403, "Please make sure your request has a User-Agent header");
    }
    if let Some(answer) = gists::raw_file(world, call) {
        return answer;
    }
    let token = call.headers.get(header::AUTHORIZATION);
    let is = |expected: &str| token.is_some_and(|token| *token == format!("Bearer {expected}"));
    if !is(TOKEN) && !is(GIST_TOKEN) {
        return refuse(401, "Bad credentials");
    }
    if is(GIST_TOKEN) != (call.segments.first() == Some(&"gists")) {
        return refuse(403, "Resource not accessible by this token");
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

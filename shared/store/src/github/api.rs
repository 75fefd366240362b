//! octocrab on top of feedzone's HTTP policy, which alone times out, waits and repeats.

use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use feedzone_http::{Client, Endpoint, HttpError, MEGABYTE, Repeat, Secret};
use http::{HeaderValue, Method, StatusCode, Uri, header};
use http_body_util::{BodyExt, Full};
use octocrab::{AuthState, OctoBody, Octocrab, OctocrabBuilder};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::GitHubError;
use crate::FILE_LIMIT;

const GRAPHQL_ROUTE: &str = "/graphql";
const PAGE_SIZE: usize = 100;
const MOST_PAGES: usize = 100;
const API_VERSION: &str = "2022-11-28";

/// GitHub's API, as one token sees it. Clones share the connection and the rate limit.
#[derive(Clone)]
pub struct GitHub(Arc<Connection>);

struct Connection {
    client: Client,
    api: Endpoint,
    token: Secret,
    token_expires: OnceLock<NaiveDate>,
}

#[derive(Deserialize)]
struct GraphqlReply<T> {
    data: Option<T>,
    #[serde(default)]
    errors: Vec<GraphqlProblem>,
}

/// octocrab's own type for this leaves out the kind.
#[derive(Deserialize)]
struct GraphqlProblem {
    #[serde(rename = "type")]
    kind: Option<String>,
    message: String,
}

impl GitHub {
    /// `api` is the value of `GITHUB_API_URL`. An empty token is an error at the first call.
    pub fn new(client: Client, api: Endpoint, token: Secret) -> Self {
        let client = client.with_reply_limit(FILE_LIMIT + MEGABYTE);
        Self(Arc::new(Connection { client, api, token, token_expires: OnceLock::new() }))
    }

    /// The day on which the token stops working, if a reply so far has named one.
    pub fn token_expires(&self) -> Option<NaiveDate> {
        self.0.token_expires.get().copied()
    }

    /// For a route whose answer has no body, or none that is needed.
    pub(crate) async fn order(
        &self,
        method: Method,
        route: &[&str],
        body: Option<&serde_json::Value>,
        repeat: Repeat,
    ) -> Result<(), GitHubError> {
        let request = http::Request::builder().method(method).uri(self.address(route));
        self.call(request, body, repeat).await.map(drop)
    }

    /// A list, page after page.
    pub(crate) async fn list<T: DeserializeOwned>(
        &self,
        route: &[&str],
        query: &[(&str, &str)],
    ) -> Result<Vec<T>, GitHubError> {
        let mut items = Vec::new();
        for page in 1..=MOST_PAGES {
            let paging = [("per_page", &*PAGE_SIZE.to_string()), ("page", &*page.to_string())];
            let address = self.0.api.at(route, &[query, &paging].concat());
            let more: Vec<T> =
                self.octocrab(Repeat::Safe).get(address.as_str(), None::<&()>).await?;
            let is_last = more.len() < PAGE_SIZE;
            items.extend(more);
            if is_last {
                return Ok(items);
            }
        }
        Err(GitHubError::unusable("the list has no end"))
    }

    /// Sends JSON to a REST route, whose segments are escaped.
    pub(crate) async fn send<T: DeserializeOwned>(
        &self,
        method: Method,
        route: &[&str],
        body: &(impl Serialize + Sync),
        repeat: Repeat,
    ) -> Result<T, GitHubError> {
        let request = http::Request::builder().method(method).uri(self.address(route));
        parse(&self.call(request, Some(body), repeat).await?)
    }

    pub(crate) async fn get<T: DeserializeOwned>(&self, route: &[&str]) -> Result<T, GitHubError> {
        Ok(self.octocrab(Repeat::Safe).get(self.address(route), None::<&()>).await?)
    }

    /// A file's bytes as they are, without JSON around them.
    pub(crate) async fn get_raw(&self, route: &[&str]) -> Result<Bytes, GitHubError> {
        let request = http::Request::get(self.address(route))
            .header(header::ACCEPT, "application/vnd.github.raw+json");
        self.call(request, None::<&()>, Repeat::Safe).await
    }

    /// Sends a GraphQL query or mutation. Any error fails all of it: a null that stands for a failure must
    /// never pass for a file that does not exist.
    pub(crate) async fn graphql<T: DeserializeOwned>(
        &self,
        body: &(impl Serialize + Sync),
        repeat: Repeat,
    ) -> Result<T, GitHubError> {
        let request = http::Request::post(GRAPHQL_ROUTE);
        let reply: GraphqlReply<T> = parse(&self.call(request, Some(body), repeat).await?)?;
        let Some(GraphqlProblem { kind, message }) = reply.errors.first() else {
            return reply.data.ok_or_else(|| GitHubError::unusable("it holds no data"));
        };
        Err(match kind.as_deref() {
            Some("NOT_FOUND") => GitHubError::status(StatusCode::NOT_FOUND, message),
            Some("FORBIDDEN" | "INSUFFICIENT_SCOPES") => {
                GitHubError::status(StatusCode::FORBIDDEN, message)
            }
            Some("STALE_DATA") => GitHubError::status(StatusCode::CONFLICT, message),
            Some("UNPROCESSABLE" | "BRANCH_PROTECTION_RULE_VIOLATION") => {
                GitHubError::status(StatusCode::UNPROCESSABLE_ENTITY, message)
            }
            _ => GitHubError::unusable(message),
        })
    }

    async fn call(
        &self,
        request: http::request::Builder,
        body: Option<&(impl Serialize + Sync)>,
        repeat: Repeat,
    ) -> Result<Bytes, GitHubError> {
        let octocrab = self.octocrab(repeat);
        let request = octocrab.build_request(request, body)?;
        let reply = octocrab::map_github_error(octocrab.execute(request).await?).await?;
        Ok(reply.into_body().collect().await?.to_bytes())
    }

    /// It has none of octocrab's own layers, so it neither retries nor follows a redirect.
    fn octocrab(&self, repeat: Repeat) -> Octocrab {
        let connection = Arc::clone(&self.0);
        let service = tower::service_fn(move |request| {
            let connection = Arc::clone(&connection);
            async move { connection.exchange(request, repeat).await }
        });
        let Ok(octocrab) =
            OctocrabBuilder::new_empty().with_service(service).with_auth(AuthState::None).build();
        octocrab
    }

    fn address(&self, route: &[&str]) -> String {
        self.0.api.at(route, &[]).as_str().to_owned()
    }
}

impl Connection {
    async fn exchange(
        &self,
        request: http::Request<OctoBody>,
        repeat: Repeat,
    ) -> Result<http::Response<Full<Bytes>>, GitHubError> {
        if self.token.expose().is_empty() {
            return Err(GitHubError::NoToken);
        }
        let (mut head, body) = request.into_parts();
        head.uri = resolve(&self.api, &head.uri)?;
        let token = self.token.authorization("Bearer").map_err(|_| GitHubError::BadToken)?;
        head.headers.insert(header::AUTHORIZATION, token);
        head.headers.insert("x-github-api-version", HeaderValue::from_static(API_VERSION));
        let json = HeaderValue::from_static("application/vnd.github+json");
        head.headers.entry(header::ACCEPT).or_insert(json);
        let request = http::Request::from_parts(head, body.collect().await?.to_bytes());
        let reply = self.client.send(&request, repeat).await?;
        if let Some(day) = token_expiry(reply.headers(), Utc::now()) {
            self.token_expires.get_or_init(|| day);
        }
        Ok(reply.map(Full::new))
    }
}

/// An end within two hours is no news: a workflow's own token lasts one, and GitHub has been seen
/// to send the current time for tokens that last for months.
fn token_expiry(headers: &http::HeaderMap, now: DateTime<Utc>) -> Option<NaiveDate> {
    let text = headers.get("github-authentication-token-expiration")?.to_str().ok()?;
    let end =
        DateTime::parse_from_str(&text.replace("UTC", "+0000"), "%Y-%m-%d %H:%M:%S %z").ok()?;
    ((end.to_utc() - now).abs() > TimeDelta::hours(2)).then(|| end.date_naive())
}

/// Makes a route absolute. An address outside the API, as a reply might name, gets no token.
fn resolve(api: &Endpoint, wanted: &Uri) -> Result<Uri, HttpError> {
    let base = api.as_str().trim_end_matches('/');
    let wanted = wanted.to_string();
    let address = match base.strip_suffix("/api/v3") {
        // GitHub Enterprise Server has GraphQL beside the REST routes, not among them.
        Some(server) if wanted == GRAPHQL_ROUTE => format!("{server}/api{GRAPHQL_ROUTE}"),
        _ if wanted.starts_with('/') => format!("{base}{wanted}"),
        _ if wanted.starts_with(&format!("{base}/")) => wanted,
        _ => return Err(HttpError::Invalid("the address lies outside GitHub's API")),
    };
    address.parse().map_err(|_| HttpError::Invalid("the route is not a web address"))
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, GitHubError> {
    serde_json::from_slice(body).map_err(GitHubError::unusable)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(api: &str, wanted: &str, expected: Option<&str>) {
        let address = resolve(&Endpoint::parse(api).unwrap(), &wanted.parse().unwrap());
        assert_eq!(address.ok().map(|address| address.to_string()).as_deref(), expected);
    }

    #[test]
    fn graphql_follows_from_the_rest_address() {
        check("https://api.github.com", "/graphql", Some("https://api.github.com/graphql"));
        check("https://example.com/api/v3/", "/graphql", Some("https://example.com/api/graphql"));
        check("https://example.com/api/v3", "/user", Some("https://example.com/api/v3/user"));
    }

    #[test]
    fn a_tokens_last_day_is_read_in_both_forms() {
        let check = |text: &'static str| {
            let name = header::HeaderName::from_static("github-authentication-token-expiration");
            let headers = http::HeaderMap::from_iter([(name, HeaderValue::from_static(text))]);
            token_expiry(&headers, "2026-03-10T11:00:00Z".parse().unwrap())
                .map(|day| day.to_string())
        };
        assert_eq!(check("2026-03-14 08:15:54 UTC").as_deref(), Some("2026-03-14"));
        assert_eq!(check("2026-04-05 17:55:53 +0500").as_deref(), Some("2026-04-05"));
        assert_eq!([check("2026-03-10 16:00:01 +0500"), check("never")], [None, None]);
    }

    #[test]
    fn no_address_outside_the_api_is_called() {
        check("https://example.com", "https://example.com/a?b", Some("https://example.com/a?b"));
        check("https://example.com", "https://example.com.example.org/a", None);
        check("https://example.com", "http://example.com/a", None);
    }
}

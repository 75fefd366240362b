//! octocrab on top of feedzone's HTTP policy, which alone times out, waits and repeats.

use std::sync::Arc;

use bytes::Bytes;
use feedzone_http::{Client, Endpoint, HttpError, MEGABYTE, Repeat, Secret};
use http::{HeaderValue, Method, StatusCode, Uri, header};
use http_body_util::{BodyExt, Full};
use octocrab::{AuthState, OctoBody, Octocrab, OctocrabBuilder};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::GitHubError;
use crate::FILE_LIMIT;

const GRAPHQL_ROUTE: &str = "/graphql";
const API_VERSION: &str = "2022-11-28";

/// GitHub's API, as one token sees it. Clones share the connection and the rate limit.
#[derive(Clone)]
pub struct GitHub(Arc<Connection>);

struct Connection {
    client: Client,
    api: Endpoint,
    token: Secret,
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
        Self(Arc::new(Connection { client, api, token }))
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

    /// Asks a GraphQL query. Any error fails all of it: a null that stands for a failure must
    /// never pass for a file that does not exist.
    pub(crate) async fn query<T: DeserializeOwned>(
        &self,
        body: &(impl Serialize + Sync),
    ) -> Result<T, GitHubError> {
        let request = http::Request::post(GRAPHQL_ROUTE);
        let reply: GraphqlReply<T> = parse(&self.call(request, Some(body), Repeat::Safe).await?)?;
        let Some(GraphqlProblem { kind, message }) = reply.errors.first() else {
            return reply.data.ok_or_else(|| GitHubError::unusable("it holds no data"));
        };
        Err(match kind.as_deref() {
            Some("NOT_FOUND") => GitHubError::status(StatusCode::NOT_FOUND, message),
            Some("FORBIDDEN" | "INSUFFICIENT_SCOPES") => {
                GitHubError::status(StatusCode::FORBIDDEN, message)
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
        Ok(self.client.send(&request, repeat).await?.map(Full::new))
    }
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
    fn no_address_outside_the_api_is_called() {
        check("https://example.com", "https://example.com/a?b", Some("https://example.com/a?b"));
        check("https://example.com", "https://example.com.example.org/a", None);
        check("https://example.com", "http://example.com/a", None);
    }
}

//! The site's own address. `Host` is believed only where nobody else can have pointed it here.

use std::net::IpAddr;

use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{HeaderName, Uri, header};

#[derive(Default)]
pub(crate) struct Address {
    /// With no `/` at its end. `None` under an unknown name, unless a setting fixes it.
    pub(crate) base: Option<String>,
    /// `Host` is the site's own, and so is `Origin`, unless it is a chat's.
    pub(crate) admits_mcp: bool,
    /// A browser says that another site's page has sent the request.
    pub(crate) is_cross_site: bool,
    pub(crate) is_https: bool,
}

/// What the chats' connectors may send as `Origin`.
const CHATS: [&str; 5] = [
    "https://chatgpt.com",
    "https://chat.openai.com",
    "https://claude.ai",
    "https://claude.com",
    "https://gemini.google.com",
];

impl Address {
    pub(crate) fn of(request: &Parts, public_url: Option<String>) -> Self {
        let text = |name| request.headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let host = text(header::HOST)
            .map_or_else(|| request.uri.authority().cloned(), |host| host.parse().ok());
        let host = host.filter(|host: &Authority| !host.as_str().contains('@'));
        let public = public_url.as_deref().and_then(authority_of);
        let seen =
            host.as_ref().and_then(|host| Some(format!("{}://{host}", scheme(host.host())?)));
        let is_known = seen.is_some() || (host.is_some() && host == public);
        let origin = text(header::ORIGIN);
        let is_same_site = origin
            .map(authority_of)
            .is_none_or(|origin| origin.is_some() && (origin == host || origin == public));
        let is_chat = origin.is_some_and(|origin| CHATS.contains(&origin));
        // Over plain http there is no such header, and a form that sends no referrer has a null origin.
        let is_cross_site = match text(HeaderName::from_static("sec-fetch-site")) {
            Some(site) => !matches!(site, "same-origin" | "none"),
            None => !is_same_site && origin != Some("null"),
        };
        let base = public_url.or(seen);
        let is_https = text(HeaderName::from_static("x-forwarded-proto")) == Some("https")
            || [base.as_deref(), origin].iter().flatten().any(|url| url.starts_with("https:"));
        Self { base, admits_mcp: is_known && (is_same_site || is_chat), is_cross_site, is_https }
    }
}

fn authority_of(url: &str) -> Option<Authority> {
    url.parse::<Uri>().ok()?.authority().cloned()
}

/// For the hosts that no stranger's DNS can rebind: this machine, a bare address, a function URL.
fn scheme(host: &str) -> Option<&'static str> {
    if host.eq_ignore_ascii_case("localhost")
        || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
    {
        return Some("http");
    }
    let is_plain = host.chars().all(|each| each.is_ascii_alphanumeric() || "-.".contains(each));
    let labels: Vec<&str> = host.split('.').collect();
    (is_plain && matches!(labels.as_slice(), [_, "lambda-url", _, "on", "aws"])).then_some("https")
}

/// `at/<any number>/` before a name changes nothing, but is an address that no cache has seen.
pub(crate) const FRESH: &str = "at/";

//! The site's own address. `Host` is believed only where nobody else can have pointed it here.

use std::net::IpAddr;

use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{Uri, header};

pub(crate) struct Address {
    /// With no `/` at its end. `None` under an unknown name, unless a setting fixes it.
    pub(crate) base: Option<String>,
    /// Neither `Host` nor `Origin` is a stranger's.
    pub(crate) is_own: bool,
}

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
        let is_same_site = text(header::ORIGIN)
            .map(authority_of)
            .is_none_or(|origin| origin.is_some() && (origin == host || origin == public));
        Self { base: public_url.or(seen), is_own: is_known && is_same_site }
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

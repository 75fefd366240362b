use url::{Host, Url};

/// An address that is safe to send credentials to: `https`, or plain `http` on this machine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Endpoint(Url);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadEndpoint {
    #[error("it is not a web address")]
    NotAnAddress,
    #[error("it does not start with https:// (plain http is accepted for this machine only)")]
    Unencrypted,
}

impl Endpoint {
    pub fn parse(text: &str) -> Result<Self, BadEndpoint> {
        let url = Url::parse(text).map_err(|_| BadEndpoint::NotAnAddress)?;
        let endpoint = Self(url);
        match endpoint.0.scheme() {
            "https" => Ok(endpoint),
            "http" if endpoint.is_loopback() => Ok(endpoint),
            _ => Err(BadEndpoint::Unencrypted),
        }
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    pub fn is_loopback(&self) -> bool {
        match self.0.host() {
            Some(Host::Domain(name)) => name == "localhost",
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => false,
        }
    }

    /// The address below this one. Each segment is escaped, so an id cannot change the route.
    pub fn at(&self, segments: &[&str], query: &[(&str, &str)]) -> Self {
        let mut url = self.0.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(segments);
        }
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(query);
        }
        Self(url)
    }

    /// Where a `Location` header points from here.
    pub(crate) fn redirected(&self, location: &str) -> Result<Self, BadEndpoint> {
        Self::parse(self.0.join(location).map_err(|_| BadEndpoint::NotAnAddress)?.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_http_is_for_loopback_only() {
        for good in
            ["https://example.com/api", "http://127.0.0.1:9/", "http://[::1]:9", "http://localhost"]
        {
            assert!(Endpoint::parse(good).is_ok(), "{good}");
        }
        for bad in
            ["http://example.com", "http://127.0.0.1.example.com", "ftp://localhost", "file:///x"]
        {
            assert_eq!(Endpoint::parse(bad), Err(BadEndpoint::Unencrypted), "{bad}");
        }
    }

    #[test]
    fn a_segment_cannot_change_the_route() {
        let base = Endpoint::parse("https://example.com/api/").unwrap();
        let url = base.at(&["activity", "a/b?c"], &[("types", "x&y")]);
        assert_eq!(url.as_str(), "https://example.com/api/activity/a%2Fb%3Fc?types=x%26y");
    }
}

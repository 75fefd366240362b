//! The settings of the HTTP API.

use feedzone_http::Secret;

use super::ConfigSources;
use super::values::Given;
use crate::Failure;

pub const READ_TOKEN: &str = "FEEDZONE_READ_TOKEN";
pub const WRITE_TOKEN: &str = "FEEDZONE_WRITE_TOKEN";
pub const PUBLIC_URL: &str = "FEEDZONE_PUBLIC_URL";

impl ConfigSources {
    /// Every read and write token, unchecked, by its variable. In a club, that has the athlete's
    /// name after it.
    pub fn site_tokens(&self) -> Vec<(String, Secret)> {
        let is_token = |name: &str| {
            let mut rests =
                [READ_TOKEN, WRITE_TOKEN].into_iter().filter_map(|start| name.strip_prefix(start));
            rests.any(|rest| rest.is_empty() || rest.starts_with('_'))
        };
        let tokens = self.variables.iter().filter(|(name, _)| is_token(name));
        let given = tokens.filter_map(|(name, value)| Given::new(value, name));
        given.map(|given| (given.origin, Secret::new(given.text))).collect()
    }

    /// Where readers reach the API, with no `/` at its end.
    pub fn public_url(&self) -> Result<Option<String>, Failure> {
        let given = self.variables.get(PUBLIC_URL).and_then(|url| Given::new(url, PUBLIC_URL));
        let endpoint = given.map(Given::endpoint).transpose()?;
        Ok(endpoint.map(|url| url.at(&[], &[]).as_str().trim_end_matches(['/', '?']).to_owned()))
    }
}

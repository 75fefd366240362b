//! Who may read and who may write.

use feedzone_http::Secret;
use feedzone_jobs::settings::{READ_TOKEN, WRITE_TOKEN};
use feedzone_jobs::{Failure, Job};
use feedzone_store::ContentId;
use subtle::ConstantTimeEq;

const SHORTEST: usize = 20;
const REMEDY: &str = "Make each token with `openssl rand -hex 16`.";

/// The tokens of one moment, by their variables.
pub(crate) struct Tokens(Vec<(String, Secret)>);

/// The athlete whose token was given.
pub(crate) struct Holder {
    pub(crate) job: Job,
    pub(crate) write_token: Option<Secret>,
}

impl Tokens {
    /// Refuses what would leave the site open, or of no use.
    pub(crate) fn check(job: &Job) -> Result<(), Failure> {
        let all = Self(job.config().site_tokens());
        if !all.0.iter().any(|(name, _)| name.starts_with(READ_TOKEN)) {
            return Err(Failure::settings(format!("{READ_TOKEN} is not set"), REMEDY));
        }
        let problem = all.0.iter().find_map(|(name, token)| all.problem(name, token));
        problem.map_or(Ok(()), |problem| Err(Failure::settings(problem, REMEDY)))
    }

    fn problem(&self, name: &str, token: &Secret) -> Option<String> {
        let text = token.expose();
        let fits_a_path = |each: char| each.is_ascii_alphanumeric() || "-_.~".contains(each);
        let twin = self.0.iter().find(|(other, secret)| other != name && secret.expose() == text);
        if text.len() < SHORTEST {
            Some(format!("{name} is too short: it needs at least {SHORTEST} characters"))
        } else if name.starts_with(READ_TOKEN) && !text.chars().all(fits_a_path) {
            Some(format!(
                "{name} is part of an address, so it may hold only letters, digits, - and _"
            ))
        } else if !text.chars().all(|each| each.is_ascii_graphic()) {
            Some(format!("{name} has a space or an unusual character inside it"))
        } else {
            twin.map(|(other, _)| format!("{name} and {other} are the same, and must differ"))
        }
    }

    /// A token that has become unfit since the start opens nothing, and stops nobody else's.
    fn is_fit(&self, name: &str, token: &Secret) -> bool {
        self.problem(name, token).inspect(|problem| tracing::warn!("{problem}")).is_none()
    }

    fn named(&self, name: &str) -> Option<&Secret> {
        let (_, token) = self.0.iter().find(|(each, _)| each == name)?;
        self.is_fit(name, token).then_some(token)
    }

    /// `kind` is [`READ_TOKEN`] or [`WRITE_TOKEN`]. A wrong token costs no request to the store.
    pub(crate) async fn holder(
        job: Job,
        kind: &str,
        given: &str,
    ) -> Result<Option<Holder>, Failure> {
        let all = Self(job.config().site_tokens());
        let matching: Vec<_> = all.0.iter().filter(|(_, token)| is_same(token, given)).collect();
        let fit = matching.first().filter(|(name, token)| all.is_fit(name, token));
        let Some(athlete) = fit.and_then(|(name, _)| name.strip_prefix(kind)) else {
            return Ok(None);
        };
        let write_token = all.named(&format!("{WRITE_TOKEN}{athlete}")).cloned();
        if athlete.is_empty() {
            return Ok(Some(Holder { job, write_token }));
        }
        let has_it = |job: &Job| {
            Self(job.config().site_tokens()).named(kind).is_some_and(|own| is_same(own, given))
        };
        Ok(job.athletes().await?.into_iter().find(has_it).map(|job| Holder { job, write_token }))
    }
}

/// In constant time. Digests are compared, so that the length is not told either.
pub(crate) fn is_same(token: &Secret, given: &str) -> bool {
    let [one, other] =
        [token.expose(), given].map(|text| ContentId::of(text.as_bytes()).to_string());
    one.as_bytes().ct_eq(other.as_bytes()).into()
}

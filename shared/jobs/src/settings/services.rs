//! The settings of the services that the athlete signs in to.

use std::collections::BTreeSet;

use feedzone_http::{Client, Endpoint, Secret};
use feedzone_services::oauth::App;
use feedzone_services::wearables::{self, Garmin, Wearable};
use feedzone_services::{google, outlook, whoop};

use super::seal::Key;
use super::values::Given;
use super::{ConfigSources, Service};
use crate::Failure;

const KEY: &str = "FEEDZONE_KEY";
const SHORTEST_KEY: usize = 32;

/// The variables that name the athlete's own app at the service: its id, then any secret.
pub(crate) fn app_variables(service: Service) -> &'static [&'static str] {
    match service {
        Service::Whoop => &["WHOOP_CLIENT_ID", "WHOOP_CLIENT_SECRET"],
        Service::Garmin => &["GARMIN_KEY"],
        Service::Google => &["GOOGLE_CLIENT_ID", "GOOGLE_CLIENT_SECRET"],
        Service::Outlook => &["OUTLOOK_CLIENT_ID"],
    }
}

impl ConfigSources {
    pub(crate) fn sealing_key(&self) -> Result<Key, Failure> {
        let remedy = "Have a password manager make 32 or more random letters and digits, or run \
                      `openssl rand -hex 16`. Keep them as the secret FEEDZONE_KEY wherever feedzone runs.";
        match self.variable(KEY) {
            None => Err(Failure::settings(
                format!("{KEY}, which encrypts sign-ins, is not set"),
                remedy,
            )),
            Some(given) if given.text.chars().count() < SHORTEST_KEY => {
                Err(given.refuse("is too short to keep a token safe", remedy))
            }
            Some(given) => Ok(Key::new(&Secret::new(given.text))),
        }
    }

    /// Those that are given, by name.
    pub(super) fn service_secrets(&self) -> impl Iterator<Item = (&'static str, Secret)> {
        let apps = Service::ALL.into_iter().flat_map(app_variables).copied();
        let keys = wearables::ALL.iter().map(|it| it.key_variable());
        let names: BTreeSet<_> = apps.chain(keys).collect();
        names
            .into_iter()
            .chain([KEY, "WHOOP_REDIRECT_URL", "GOOGLE_REDIRECT_URL", "OUTLOOK_TENANT"])
            .filter_map(|name| Some((name, Secret::new(self.variable(name)?.text))))
    }

    /// The key that was `typed`, or else the variable's.
    pub(crate) fn garmin_key(&self, typed: Option<&str>) -> Result<Option<Secret>, Failure> {
        let typed = typed.and_then(|text| Given::new(text, "The key"));
        typed.or_else(|| self.variable("GARMIN_KEY")).map(Given::secret).transpose()
    }

    pub(crate) fn wearable_key(&self, wearable: &dyn Wearable) -> Result<Option<Secret>, Failure> {
        self.variable(wearable.key_variable()).map(Given::secret).transpose()
    }

    pub(crate) fn wearable_base(&self, wearable: &dyn Wearable) -> Result<Endpoint, Failure> {
        self.endpoint(
            &format!("{}_BASE_URL", wearable.name().to_uppercase()),
            wearable.default_base_url(),
        )
    }

    /// For a hash that nobody without this athlete's secrets can make.
    pub(crate) fn any_secret(&self) -> Result<Secret, Failure> {
        self.intervals_key().or_else(|none| {
            let other = self.variable(KEY).or_else(|| self.variable(super::WRITE_TOKEN));
            let remedy = format!("{} Without Intervals.icu, set {KEY} instead.", none.remedy);
            other.map(|it| Secret::new(it.text)).ok_or(Failure { remedy, ..none })
        })
    }

    pub(crate) fn has_app(&self, service: Service) -> bool {
        app_variables(service).iter().any(|name| self.variable(name).is_some())
    }

    pub(crate) fn app(&self, service: Service, client: Client) -> Result<App, Failure> {
        let required = |name: &&str| {
            let missing = || {
                Failure::settings(
                    format!("{name} is not set"),
                    format!(
                        "Copy it from your own app at {service}. docs/guides/connect.md shows how to make one."
                    ),
                )
            };
            self.variable(name).ok_or_else(missing)?.one_word()
        };
        let given: Vec<String> =
            app_variables(service).iter().map(required).collect::<Result<_, _>>()?;
        let mut given = given.into_iter();
        let provider = match service {
            Service::Whoop => whoop::provider(
                &self.service_base(service)?,
                self.endpoint("WHOOP_REDIRECT_URL", whoop::DEFAULT_REDIRECT_URL)?,
            ),
            Service::Google => google::provider(
                &self.host(service, google::DEFAULT_SIGN_IN_URL)?,
                &self.host(service, google::DEFAULT_TOKEN_URL)?,
                self.endpoint("GOOGLE_REDIRECT_URL", google::DEFAULT_REDIRECT_URL)?,
            ),
            Service::Outlook => {
                let tenant = self.variable("OUTLOOK_TENANT").map(Given::one_word).transpose()?;
                outlook::provider(
                    &self.host(service, outlook::DEFAULT_SIGN_IN_URL)?,
                    tenant.as_deref().unwrap_or(outlook::DEFAULT_TENANT),
                )
            }
            Service::Garmin => {
                return Err(Failure::settings(
                    "Garmin has a key, and no sign-in",
                    "Set GARMIN_KEY.",
                ));
            }
        };
        Ok(App {
            client,
            provider,
            id: given.next().unwrap_or_default(),
            secret: given.next().map(Secret::new),
        })
    }

    pub(crate) fn service_base(&self, service: Service) -> Result<Endpoint, Failure> {
        let default = match service {
            Service::Whoop => whoop::DEFAULT_BASE_URL,
            Service::Garmin => Garmin.default_base_url(),
            Service::Google => google::DEFAULT_BASE_URL,
            Service::Outlook => outlook::DEFAULT_BASE_URL,
        };
        self.host(service, default)
    }

    /// One variable stands in for all of a service's hosts.
    pub(crate) fn host(&self, service: Service, default: &str) -> Result<Endpoint, Failure> {
        self.endpoint(&format!("{}_BASE_URL", service.word().to_uppercase()), default)
    }
}

//! Where each setting is looked for.

use std::collections::BTreeMap;
use std::path::PathBuf;

use chrono::{DateTime, Datelike, Utc};
use feedzone_analysis::Options;
use feedzone_analysis::inputs::sports::Sport;
use feedzone_http::{Endpoint, Secret};
use feedzone_services::{intervals, open_meteo};
use feedzone_store::Repository;

use super::values::Given;
use super::{Section11Config, Settings, SettingsFile};
use crate::Failure;

/// The documents reach back three years.
const MOST_DAYS: u32 = 1095;

/// Settings from the command line. Holds secrets, so it has no debug form.
#[derive(Clone, Default)]
pub struct Flags {
    /// One of a club's athletes, by name.
    pub athlete: Option<String>,
    pub athlete_id: Option<String>,
    pub intervals_key: Option<String>,
    pub github_token: Option<String>,
    pub github_repo: Option<String>,
    pub week_start: Option<String>,
    pub days: Option<u32>,
    pub folder: Option<PathBuf>,
}

/// Every source of settings but the store.
#[derive(Clone, Default)]
pub struct ConfigSources {
    pub flags: Flags,
    /// The environment.
    pub variables: BTreeMap<String, String>,
    pub section11: Section11Config,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum StoreAddress {
    Folder(PathBuf),
    GitHub(Repository),
    Bucket { name: String, prefix: String },
}

impl ConfigSources {
    /// This process's variables.
    pub fn environment() -> BTreeMap<String, String> {
        let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        std::env::vars_os().map(|(name, value)| (text(name), text(value))).collect()
    }

    /// The instant that `FEEDZONE_NOW` fixes, or else the clock's.
    pub fn now(&self) -> Result<DateTime<Utc>, Failure> {
        let Some(given) = self.variable("FEEDZONE_NOW") else { return Ok(Utc::now()) };
        let instant =
            DateTime::parse_from_rfc3339(&given.text).ok().map(|instant| instant.to_utc());
        instant.filter(|instant| (1970..9000).contains(&instant.year())).ok_or_else(|| {
            given.refuse(
                "is not a date and time",
                "Write it as 2026-05-21T19:40:00+02:00, or leave it out.",
            )
        })
    }

    pub(crate) fn intervals_key(&self) -> Result<Secret, Failure> {
        let missing = || {
            Failure::settings(
                "INTERVALS_KEY is not set",
                "Copy your API key from Intervals.icu (Settings, Developer Settings) into the \
                 variable INTERVALS_KEY. On GitHub that is a repository secret, under Settings, \
                 Secrets and variables, Actions.",
            )
        };
        self.given("intervals_key", &self.flags.intervals_key, &None)?.ok_or_else(missing)?.secret()
    }

    /// A key that is given wrongly counts too, so that its error is shown.
    pub fn has_intervals_key(&self) -> bool {
        !matches!(self.given("intervals_key", &self.flags.intervals_key, &None), Ok(None))
    }

    /// Whether there is a key of any athlete, which in a club has their name after it.
    pub(crate) fn has_a_members_key(&self) -> bool {
        self.variables.keys().any(|name| name.starts_with("INTERVALS_KEY_"))
    }

    pub(crate) fn chosen_athlete(&self) -> Option<String> {
        flag("athlete", &self.flags.athlete)
            .or_else(|| self.variable("FEEDZONE_ATHLETE"))
            .map(|given| given.text)
    }

    /// The repository for issues on anomalies: the store, or beside a bucket the one in `GITHUB_REPO`.
    pub(crate) fn issue_repository(&self) -> Result<Option<Repository>, Failure> {
        let address = match self.store()? {
            StoreAddress::Bucket { .. } => {
                self.variable("GITHUB_REPO").as_ref().map(repository).transpose()?
            }
            store => Some(store),
        };
        Ok(if let Some(StoreAddress::GitHub(repository)) = address {
            Some(repository)
        } else {
            None
        })
    }

    pub(crate) fn athlete_id(&self) -> Result<String, Failure> {
        self.given("athlete_id", &self.flags.athlete_id, &None)?
            .map_or_else(|| Ok("0".to_owned()), Given::one_word)
    }

    pub(crate) fn github_token(&self) -> Result<Secret, Failure> {
        let missing = || {
            Failure::settings(
                "GITHUB_TOKEN is not set",
                "Set it to a GitHub token that may write to the repository, or sync to a folder with --out.",
            )
        };
        self.given("github_token", &self.flags.github_token, &None)?.ok_or_else(missing)?.secret()
    }

    pub(crate) fn gist_token(&self) -> Result<Option<Secret>, Failure> {
        self.variable("FEEDZONE_GIST_TOKEN").map(Given::secret).transpose()
    }

    /// Where a browser finds the repository.
    pub(crate) fn web_address(&self, repository: &Repository) -> Result<String, Failure> {
        let server = self.endpoint("GITHUB_SERVER_URL", "https://github.com")?;
        Ok(server.at(&[repository.owner(), repository.name()], &[]).as_str().to_owned())
    }

    pub(crate) fn intervals_base(&self) -> Result<Endpoint, Failure> {
        self.endpoint("INTERVALS_BASE_URL", intervals::DEFAULT_BASE_URL)
    }

    /// The SDK reads these by itself, and would send health data over plain http anywhere.
    pub fn check_aws_endpoints(&self) -> Result<(), Failure> {
        let names = self.variables.keys().filter(|name| name.starts_with("AWS_ENDPOINT_URL"));
        names
            .filter_map(|name| self.variable(name))
            .try_for_each(|given| given.endpoint().map(drop))
    }

    pub(crate) fn github_api(&self) -> Result<Endpoint, Failure> {
        self.endpoint("GITHUB_API_URL", "https://api.github.com")
    }

    /// Whether any setting says where the store is, rightly or not.
    pub(crate) fn names_a_store(&self) -> Result<bool, Failure> {
        Ok(self.flags.folder.is_some()
            || self.variable("FEEDZONE_STORE").or(self.variable("GITHUB_REPOSITORY")).is_some()
            || self.given("github_repo", &self.flags.github_repo, &None)?.is_some())
    }

    /// The repository whose workflow is running, which need not be the store.
    pub(crate) fn workflow_repository(&self) -> Option<Repository> {
        self.variable("GITHUB_REPOSITORY")?.text.parse().ok()
    }

    /// The secrets that setting up needs or can use, and that no source gives.
    pub fn missing_secrets(&self) -> Vec<&'static str> {
        let is_folder = matches!(self.store(), Ok(StoreAddress::Folder(_)));
        let missing = [
            ("INTERVALS_KEY", self.intervals_key().is_err()),
            ("GITHUB_TOKEN", !is_folder && self.github_token().is_err()),
            ("FEEDZONE_GIST_TOKEN", !matches!(self.gist_token(), Ok(Some(_)))),
        ];
        missing.into_iter().filter_map(|(name, is_missing)| is_missing.then_some(name)).collect()
    }

    /// What a workflow needs to run with these settings, by the name of its secret.
    pub(crate) fn workflow_secrets(&self) -> Result<Vec<(&'static str, Secret)>, Failure> {
        let plain = |key, flag| {
            self.given(key, flag, &None).map(|given| given.map(|given| Secret::new(given.text)))
        };
        let secrets = [
            ("INTERVALS_KEY", self.has_intervals_key().then(|| self.intervals_key()).transpose()?),
            // GitHub hides a secret's text everywhere in a log, and `0` is everywhere.
            ("ATHLETE_ID", Some(self.athlete_id()?).filter(|id| id != "0").map(Secret::new)),
            ("WEEK_START", plain("week_start", &self.flags.week_start)?),
            ("ZONE_PREFERENCE", plain("zone_preference", &None)?),
            ("FEEDZONE_GIST_TOKEN", self.gist_token()?),
        ];
        let secrets = secrets.into_iter().filter_map(|(name, value)| Some((name, value?)));
        Ok(secrets.chain(self.service_secrets()).chain(self.coach_secrets()).collect())
    }

    pub(crate) fn store(&self) -> Result<StoreAddress, Failure> {
        if let Some(folder) = &self.flags.folder {
            return Ok(StoreAddress::Folder(folder.clone()));
        }
        let flag = flag("github_repo", &self.flags.github_repo);
        if let (None, Some(store)) = (&flag, self.variable("FEEDZONE_STORE")) {
            return match store.text.split_once("://") {
                None => Ok(StoreAddress::Folder(store.text.into())),
                Some(("github", name)) => {
                    repository(&Given { text: name.to_owned(), origin: store.origin.clone() })
                }
                Some(("s3", place)) if !place.starts_with('/') && !place.is_empty() => {
                    let (name, prefix) = place.split_once('/').unwrap_or((place, ""));
                    Ok(StoreAddress::Bucket {
                        name: name.into(),
                        prefix: prefix.trim_matches('/').into(),
                    })
                }
                Some(_) => Err(store.refuse(
                    "is not a kind of store that feedzone has",
                    "Give a folder, github://OWNER/REPO or s3://BUCKET/PREFIX.",
                )),
            };
        }
        let named = self.given("github_repo", &self.flags.github_repo, &None)?;
        repository(&named.or_else(|| self.variable("GITHUB_REPOSITORY")).ok_or_else(|| {
            Failure::settings(
                "There is nowhere to put the files",
                "Give a folder with --out DIR, or a private repository with \
                 FEEDZONE_STORE=github://OWNER/REPO and GITHUB_TOKEN.",
            )
        })?)
    }

    pub(crate) fn settings(&self, file: &SettingsFile) -> Result<Settings, Failure> {
        if !file.athletes.is_empty() {
            return Err(Failure::settings(
                format!("{} lists [[athletes]], and this is for one of them", SettingsFile::NAME),
                "Name the athlete with --athlete NAME, or FEEDZONE_ATHLETE.",
            ));
        }
        let defaults = Options::default();
        let week_start = self.given("week_start", &self.flags.week_start, &file.week_start)?;
        let zone_preference = self.given("zone_preference", &None, &file.zone_preference)?;
        let display_days = self.flags.days.or(file.days).unwrap_or(defaults.display_days);
        if !(1..=MOST_DAYS).contains(&display_days) {
            return Err(Failure::settings(
                format!("`days` is {display_days}"),
                format!(
                    "Give --days, or `days` in {}, a number from 1 to {MOST_DAYS}.",
                    SettingsFile::NAME
                ),
            ));
        }
        let timezone = in_file("timezone", &file.timezone).map(Given::timezone).transpose()?;
        Ok(Settings {
            options: Options {
                week_start: week_start.map_or(Ok(defaults.week_start), Given::weekday)?,
                zone_preference: zone_preference.map(Given::zone_preference).unwrap_or_default(),
                display_days,
                new_device: file.new_device()?,
                block: file.block.as_ref().map(super::block::Table::checked).transpose()?,
                main_sports: file
                    .report_main_sports
                    .iter()
                    .map(|name| main_sport(name))
                    .collect::<Result<_, _>>()?,
            },
            own_profile: file.thresholds.clone().unwrap_or_default().profile(timezone.as_ref())?,
            earlier_thresholds: file.thresholds.clone().unwrap_or_default().earlier()?,
            timezone,
            allow_public: file.allow_public,
            coach: file.coach.checked()?,
            home: file.home()?.filter(|_| file.route_weather),
            forecast_from: (file.route_weather)
                .then(|| self.endpoint("OPEN_METEO_BASE_URL", open_meteo::DEFAULT_BASE_URL))
                .transpose()?,
        })
    }

    /// One name serves every source: `week_start` is also `--week-start` and `WEEK_START`.
    fn given(
        &self,
        key: &str,
        from_flag: &Option<String>,
        from_file: &Option<String>,
    ) -> Result<Option<Given>, Failure> {
        let found = flag(key, from_flag)
            .or_else(|| self.variable(&key.to_uppercase()))
            .or_else(|| in_file(key, from_file));
        if found.is_some() {
            return Ok(found);
        }
        let origin = format!("`{key}` in {}", Section11Config::NAME);
        Ok(self.section11.get(key)?.and_then(|text| Given::new(&text, origin)))
    }

    pub(super) fn variable(&self, name: &str) -> Option<Given> {
        Given::new(self.variables.get(name)?, name)
    }

    pub(super) fn endpoint(&self, name: &str, default: &str) -> Result<Endpoint, Failure> {
        self.variable(name)
            .unwrap_or_else(|| Given { text: default.to_owned(), origin: name.to_owned() })
            .endpoint()
    }
}

fn main_sport(name: &str) -> Result<Sport, Failure> {
    Sport::ALL.into_iter().find(|sport| sport.as_str() == name).ok_or_else(|| {
        Failure::settings(
            format!(
                "`report_main_sports` in {} lists {name:.40}, which is no sport",
                SettingsFile::NAME
            ),
            format!("Choose from {}.", Sport::ALL.map(Sport::as_str).join(", ")),
        )
    })
}

fn flag(key: &str, value: &Option<String>) -> Option<Given> {
    Given::new(value.as_deref()?, format!("--{}", key.replace('_', "-")))
}

fn in_file(key: &str, value: &Option<String>) -> Option<Given> {
    Given::new(value.as_deref()?, format!("`{key}` in {}", SettingsFile::NAME))
}

fn repository(given: &Given) -> Result<StoreAddress, Failure> {
    let refusal =
        |_| given.refuse("does not name a repository", "Write the repository as OWNER/REPO.");
    given.text.parse().map(StoreAddress::GitHub).map_err(refusal)
}

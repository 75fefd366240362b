//! One entry of `[[athletes]]`, and the settings that it gets.

use feedzone_services::wearables;
use serde::Deserialize;

use super::sharing::ClubSharing;
use super::{ConfigSources, Flags, SettingsFile};
use crate::Failure;

/// Each is the athlete's own, with their name after it: `INTERVALS_KEY_ANN`. None is inherited,
/// except a coach's key together with the athlete's id.
const OWN_VARIABLES: [&str; 7] = [
    "INTERVALS_KEY",
    "ATHLETE_ID",
    "TELEGRAM_CHAT_ID",
    "NTFY_TOPIC",
    "FEEDZONE_GIST_TOKEN",
    "FEEDZONE_READ_TOKEN",
    "FEEDZONE_WRITE_TOKEN",
];

fn own_variables() -> impl Iterator<Item = &'static str> {
    OWN_VARIABLES.into_iter().chain(wearables::ALL.iter().map(|it| it.key_variable()))
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Member {
    pub(crate) name: String,
    prefix: Option<String>,
    athlete_id: Option<String>,
    #[serde(skip)]
    pub(crate) club: ClubSharing,
}

impl Member {
    /// Where an athlete's folder is, unless they have a `prefix`.
    pub(crate) const FOLDER: &str = "athletes";

    /// One who is no longer listed. `None` if no member could have had this name and folder.
    pub(crate) fn former(name: &str, prefix: &str) -> Option<Self> {
        let (name, prefix) = (name.to_owned(), Some(prefix.to_owned()));
        let member = Self { name, prefix, athlete_id: None, club: ClubSharing::default() };
        Self::check_all(std::slice::from_ref(&member)).ok().map(|()| member)
    }

    /// The athlete's folder in the store.
    pub(crate) fn prefix(&self) -> String {
        self.prefix.as_deref().map_or_else(
            || format!("{}/{}", Self::FOLDER, self.name),
            |prefix| prefix.trim_matches('/').to_owned(),
        )
    }

    /// Ends the names of the athlete's own variables.
    pub(crate) fn suffix(&self) -> String {
        self.name.to_uppercase().replace('-', "_")
    }

    /// Refuses a list in which one athlete could get another's files or secrets.
    pub(crate) fn check_all(members: &[Self]) -> Result<(), Failure> {
        let refuse = |name: &str, problem: &str, remedy| {
            Err(Failure::settings(
                format!("{}: the athlete `{name:.40}` {problem}", SettingsFile::NAME),
                remedy,
            ))
        };
        let is_word = |text: &str| {
            (1..=40).contains(&text.len())
                && text.chars().all(|each| each.is_ascii_alphanumeric() || "-_".contains(each))
        };
        let folder = |member: &Self| member.prefix().to_lowercase() + "/";
        for (at, member) in members.iter().enumerate() {
            if !is_word(&member.name) || !member.prefix().split('/').all(is_word) {
                return refuse(
                    &member.name,
                    "has a name or prefix that cannot be used",
                    "Use letters, digits, - and _ only, and / between a prefix's folders.",
                );
            }
            let clashes = |other: &Self| {
                other.suffix() == member.suffix()
                    || folder(other).starts_with(&folder(member))
                    || folder(member).starts_with(&folder(other))
            };
            if members[..at].iter().any(clashes) {
                return refuse(
                    &member.name,
                    "shares a name or a prefix with another",
                    "Give each athlete a name and a folder of their own.",
                );
            }
        }
        Ok(())
    }

    /// The club's sources, with this athlete's secrets in place of the club's.
    pub(crate) fn sources(&self, club: &ConfigSources) -> ConfigSources {
        let own = |name: &str| {
            club.variables
                .get(&format!("{name}_{}", self.suffix()))
                .filter(|value| !value.trim().is_empty())
                .cloned()
        };
        let mut variables = club.variables.clone();
        variables.retain(|name, _| !own_variables().any(|own| name.starts_with(own)));
        let id = own("ATHLETE_ID").or(self.athlete_id.clone());
        // Without an id, the coach's key would give the coach's own data.
        let is_someone_else = id.as_deref().is_some_and(|id| {
            !id.trim_matches(|each: char| !each.is_alphanumeric() || each == '0').is_empty()
        });
        let coach_key = club
            .intervals_key()
            .ok()
            .filter(|_| is_someone_else)
            .map(|key| key.expose().to_owned());
        let inherited = [("INTERVALS_KEY", coach_key), ("ATHLETE_ID", id)];
        let given = inherited.into_iter().chain(own_variables().map(|name| (name, own(name))));
        variables.extend(given.filter_map(|(name, value)| Some((name.to_owned(), value?))));
        ConfigSources {
            flags: Flags {
                athlete_id: None,
                intervals_key: None,
                athlete: None,
                ..club.flags.clone()
            },
            variables,
            section11: club.section11.without(&["athlete_id", "intervals_key"]),
        }
    }

    pub(crate) fn missing_key(&self) -> Failure {
        Failure::settings(
            format!("INTERVALS_KEY_{} is not set", self.suffix()),
            "Set it to that athlete's API key. Or give the athlete an `athlete_id`, and set INTERVALS_KEY to their coach's key.",
        )
    }
}

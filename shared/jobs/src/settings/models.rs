//! The `[model]` table of `feedzone.toml`, and the secrets of models and messengers.

use feedzone_http::Secret;
use feedzone_services::messengers::{self, Messenger};
use feedzone_services::models::{self, Model, Provider};
use serde::Deserialize;

use super::ConfigSources;
use super::values::Given;
use crate::Failure;

/// What `init` copies to the repository. A model's key is not among them: a shell often holds one
/// that was never meant for feedzone.
const VARIABLES: [&str; 5] =
    ["TELEGRAM_BOT_TOKEN", "TELEGRAM_CHAT_ID", "NTFY_TOPIC", "NTFY_TOKEN", "NTFY_BASE_URL"];
/// On ntfy.sh, the name of an open topic is its only password.
const SHORTEST_OPEN_TOPIC: usize = 16;

/// Only this turns a model on: a key that happens to be set sends nothing anywhere.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Models {
    routine: Option<ModelName>,
    planning: Option<ModelName>,
    /// `DOSSIER.md` may go to the model.
    pub(crate) dossier: bool,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct ModelName {
    provider: Provider,
    pub(crate) name: String,
}

impl Models {
    /// For today, reviews and chat. Either model stands in for the other.
    pub(crate) fn routine(&self) -> Option<&ModelName> {
        self.routine.as_ref().or(self.planning.as_ref())
    }

    /// For weeks and blocks.
    pub(crate) fn planning(&self) -> Option<&ModelName> {
        self.planning.as_ref().or(self.routine.as_ref())
    }
}

impl TryFrom<String> for ModelName {
    /// Does not quote the value, which may be a key in the wrong place.
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        const FORM: &str = "a model is written \"anthropic/NAME\", or \"openai/NAME\" for any OpenAI-compatible service";
        let (provider, name) = text.trim().split_once('/').ok_or(FORM)?;
        let provider = match provider.to_lowercase().as_str() {
            "anthropic" => Provider::Anthropic,
            "openai" => Provider::OpenAi,
            _ => return Err(FORM),
        };
        let is_name =
            (1..=200).contains(&name.len()) && name.chars().all(|each| each.is_ascii_graphic());
        is_name.then(|| Self { provider, name: name.to_owned() }).ok_or(FORM)
    }
}

impl ConfigSources {
    /// The address comes from beside the key, so no edit of a file can send the key elsewhere.
    pub(crate) fn model(&self, model: &ModelName) -> Result<Model, Failure> {
        let (key, base, default) = match model.provider {
            Provider::Anthropic => {
                ("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", models::ANTHROPIC_BASE_URL)
            }
            Provider::OpenAi => ("OPENAI_API_KEY", "OPENAI_BASE_URL", models::OPENAI_BASE_URL),
        };
        let given = self.secret(key)?;
        if given.is_none() && self.variable(base).is_none() {
            return Err(Failure::settings(
                format!("{key} is not set"),
                "Keep the service's API key in that secret, or remove [model] from feedzone.toml.",
            ));
        }
        let base = self.endpoint(base, default)?;
        Ok(Model { provider: model.provider, name: model.name.clone(), base, key: given })
    }

    /// Those that the athlete has begun to set up.
    pub(crate) fn messengers(&self) -> Vec<Result<Messenger, Failure>> {
        let telegram = self.variable("TELEGRAM_CHAT_ID").map(|chat| {
            let token = self.secret("TELEGRAM_BOT_TOKEN")?.ok_or_else(|| {
                Failure::settings(
                    "TELEGRAM_BOT_TOKEN is not set",
                    "Keep the token that Telegram's BotFather gave you in that secret.",
                )
            })?;
            let base = self.endpoint("TELEGRAM_BASE_URL", messengers::TELEGRAM_BASE_URL)?;
            Ok(Messenger::Telegram { base, token, chat: chat.one_word()? })
        });
        let ntfy = self.variable("NTFY_TOPIC").map(|topic| {
            let fits = |each: char| each.is_ascii_alphanumeric() || "-_".contains(each);
            if topic.text.len() > 64 || !topic.text.chars().all(fits) {
                let remedy = "Give only the name: up to 64 letters, digits, - and _.";
                return Err(topic.refuse("is not a topic's name", remedy));
            }
            let is_public =
                self.variable("NTFY_BASE_URL").is_none_or(|it| it.text.contains("//ntfy.sh"));
            if is_public
                && self.variable("NTFY_TOKEN").is_none()
                && topic.text.len() < SHORTEST_OPEN_TOPIC
            {
                let remedy = "Make one with `openssl rand -hex 16`, or protect it with NTFY_TOKEN.";
                return Err(topic.refuse(
                    "is so short that a stranger could guess it and read your health values",
                    remedy,
                ));
            }
            let base = self.endpoint("NTFY_BASE_URL", messengers::NTFY_BASE_URL)?;
            Ok(Messenger::Ntfy { base, topic: topic.secret()?, token: self.secret("NTFY_TOKEN")? })
        });
        [telegram, ntfy].into_iter().flatten().collect()
    }

    pub(crate) fn has_a_bot_without_a_chat(&self) -> bool {
        self.variable("TELEGRAM_BOT_TOKEN").is_some() && self.variable("TELEGRAM_CHAT_ID").is_none()
    }

    /// Those that are given, by name. No workflow can reach a server on this machine.
    pub(super) fn coach_secrets(&self) -> impl Iterator<Item = (&'static str, Secret)> {
        let is_local = |name: &str| {
            let service = name.split('_').next().unwrap_or_default();
            let base = self.variable(&format!("{service}_BASE_URL")).map(Given::endpoint);
            base.is_some_and(|base| base.is_ok_and(|base| base.is_loopback()))
        };
        (VARIABLES.into_iter().filter(move |name| !is_local(name)))
            .filter_map(|name| Some((name, Secret::new(self.variable(name)?.text))))
    }

    fn secret(&self, name: &str) -> Result<Option<Secret>, Failure> {
        self.variable(name).map(Given::secret).transpose()
    }
}

//! Section 11's `.sync_config.json`, which is read but never written.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use serde_json::{Map, Value};

use super::SIZE_LIMIT;
use crate::Failure;

/// Holds secrets, so it has no debug form.
#[derive(Clone, Default)]
pub struct Section11Config(Map<String, Value>);

impl Section11Config {
    pub(super) const NAME: &str = ".sync_config.json";

    /// The file in this folder; without one, no settings.
    pub fn find(folder: &Path) -> Result<Self, Failure> {
        let mut bytes = Vec::new();
        let read = File::open(folder.join(Self::NAME))
            .and_then(|file| file.take(SIZE_LIMIT as u64 + 1).read_to_end(&mut bytes));
        match read {
            Ok(_) => Self::parse(&bytes),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(Failure::settings(
                format!("{} cannot be read: {error}", Self::NAME),
                "Make it a file that you may read, or move it away.",
            )),
        }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, Failure> {
        let problem = match serde_json::from_str(&super::decode(Self::NAME, bytes)?) {
            Ok(Value::Object(settings)) => return Ok(Self(settings)),
            Ok(_) => "it is not an object in { }".to_owned(),
            Err(error) => error.to_string(),
        };
        Err(Failure::settings(
            format!("{} is not valid JSON: {problem}", Self::NAME),
            "Correct it (straight quotes, no comma after the last entry), or move it away and use \
             environment variables.",
        ))
    }

    pub(crate) fn without(&self, keys: &[&str]) -> Self {
        let mut settings = self.0.clone();
        settings.retain(|key, _| !keys.contains(&key.as_str()));
        Self(settings)
    }

    pub(super) fn get(&self, key: &str) -> Result<Option<String>, Failure> {
        match self.0.get(key) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(text)) => Ok(Some(text.clone())),
            Some(Value::Number(number)) => Ok(Some(number.to_string())),
            Some(_) => Err(Failure::settings(
                format!("`{key}` in {} is not text", Self::NAME),
                "Write its value in straight quotes.",
            )),
        }
    }
}

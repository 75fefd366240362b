//! The token's owner, creating the repository, and its secrets.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use crypto_box::SecretKey;
use serde_json::{Value, json};

use super::server::{Answer, Call, refuse, respond};
use super::{GitHubStandin, LOGIN, REPOSITORY, World, lock};

const PRIVATE_KEY: [u8; 32] = [7; 32];

impl GitHubStandin {
    /// Opened, by name.
    pub fn secrets(&self) -> BTreeMap<String, String> {
        lock(&self.world).secrets.clone()
    }

    pub fn is_public(&self) -> bool {
        lock(&self.world).options.public
    }
}

pub(super) fn answer(world: &mut World, call: &Call<'_>) -> Option<Answer> {
    let (options, key) = (&mut world.options, SecretKey::from(PRIVATE_KEY));
    let route = match (call.method, call.segments.as_slice()) {
        ("GET", ["user"]) => return Some(Ok(respond(200, json!({"login": LOGIN})))),
        ("POST", ["user", "repos"]) => {
            return Some(call.json().and_then(|new: Value| {
                if !options.missing
                    || format!("{LOGIN}/{}", new["name"].as_str().unwrap_or_default()) != REPOSITORY
                {
                    return refuse(422, "Repository creation failed.");
                }
                (options.missing, options.public) = (false, new["private"] != true);
                Ok(respond(201, json!({})))
            }));
        }
        (_, ["repos", owner, name, route @ ..])
            if format!("{owner}/{name}") == REPOSITORY && !options.missing =>
        {
            route
        }
        (_, ["repos", ..]) => return Some(refuse(404, "Not Found")),
        _ => return None,
    };
    Some(match (call.method, route) {
        ("GET", []) => Ok(respond(
            200,
            json!({"private": !options.public, "has_issues": true, "permissions": {"push": !options.read_only}}),
        )),
        ("GET", ["actions", "secrets", "public-key"]) => Ok(respond(
            200,
            json!({"key_id": "1", "key": BASE64_STANDARD.encode(key.public_key())}),
        )),
        ("GET", ["actions", "secrets", name]) if world.secrets.contains_key(*name) => {
            Ok(respond(200, json!({"name": name})))
        }
        ("GET", ["actions", "secrets", _]) => refuse(404, "Not Found"),
        ("PUT", ["actions", "secrets", name]) => call.json().and_then(|secret: Value| {
            let sealed = secret["encrypted_value"]
                .as_str()
                .and_then(|text| BASE64_STANDARD.decode(text).ok());
            let Some(value) = sealed
                .and_then(|sealed| key.unseal(&sealed).ok())
                .filter(|_| secret["key_id"] == "1")
            else {
                return refuse(422, "The value is not sealed with the repository's key");
            };
            world.secrets.insert((*name).to_owned(), String::from_utf8_lossy(&value).into_owned());
            Ok(respond(201, json!({})))
        }),
        _ => return None,
    })
}

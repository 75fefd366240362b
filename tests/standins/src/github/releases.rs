//! Releases and their files, in which the action keeps a program that it has built.

use std::collections::BTreeMap;

use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use chrono::{DateTime, SecondsFormat, TimeDelta, Utc};
use serde::Deserialize;
use serde_json::{Value, json};

use super::server::{Answer, Call, refuse, respond};
use super::{GitHubStandin, REPOSITORY, World, lock};

#[derive(Default)]
pub(super) struct Releases {
    tags: Vec<String>,
    /// By id.
    assets: BTreeMap<usize, Asset>,
    ever_uploaded: usize,
}

struct Asset {
    tag: String,
    name: String,
    created: DateTime<Utc>,
    bytes: Vec<u8>,
}

#[derive(Deserialize)]
struct Sent {
    tag_name: String,
}

impl GitHubStandin {
    /// The names of every release's files, oldest first.
    pub fn release_files(&self) -> Vec<String> {
        lock(&self.world).releases.assets.values().map(|asset| asset.name.clone()).collect()
    }

    /// As if that much time had passed since each was uploaded.
    pub fn age_release_files(&self, by: TimeDelta) {
        lock(&self.world).releases.assets.values_mut().for_each(|asset| asset.created -= by);
    }

    pub fn delete_releases(&self) {
        lock(&self.world).releases = Releases::default();
    }
}

pub(super) fn answer(world: &mut World, call: &Call<'_>) -> Option<Answer> {
    let ["repos", owner, name, "releases", route @ ..] = call.segments.as_slice() else {
        return None;
    };
    let header = |name| call.headers.get(name).and_then(|value| value.to_str().ok());
    let address = format!("http://{}/repos/{REPOSITORY}/releases", header(header::HOST)?);
    let releases = &mut world.releases;
    let has = |tag: &str| releases.tags.iter().any(|it| it == tag);
    Some(match (call.method, route) {
        _ if format!("{owner}/{name}") != REPOSITORY => return None,
        ("GET", ["tags", tag]) if has(tag) => Ok(respond(200, releases.shown(tag, &address))),
        ("GET", ["assets", id]) if header(header::ACCEPT) == Some("application/octet-stream") => {
            let asset = releases.assets.get(&id.parse().ok()?);
            asset.map_or(refuse(404, "Not Found"), |it| Ok(it.bytes.clone().into_response()))
        }
        ("GET", ["tags", _]) => refuse(404, "Not Found"),
        ("POST", []) => match call.json() {
            Ok(Sent { tag_name }) if has(&tag_name) => refuse(422, "already_exists"),
            sent => sent.map(|Sent { tag_name }| {
                releases.tags.push(tag_name.clone());
                respond(201, releases.shown(&tag_name, &address))
            }),
        },
        ("POST", [tag, "uploads"]) if has(tag) => {
            releases.upload(tag, call.query.get("name")?, call.body)
        }
        ("DELETE", ["assets", id]) => match releases.assets.remove(&id.parse().ok()?) {
            Some(_) => Ok(StatusCode::NO_CONTENT.into_response()),
            None => refuse(404, "Not Found"),
        },
        _ => return None,
    })
}

impl Releases {
    fn upload(&mut self, tag: &str, name: &str, bytes: &[u8]) -> Answer {
        if self.assets.values().any(|asset| asset.tag == tag && asset.name == name) {
            return refuse(422, "already_exists");
        }
        if bytes.is_empty() {
            return refuse(400, "Bad Content-Length");
        }
        self.ever_uploaded += 1;
        let asset =
            Asset { tag: tag.into(), name: name.into(), created: Utc::now(), bytes: bytes.into() };
        self.assets.insert(self.ever_uploaded, asset);
        Ok(respond(201, json!({"id": self.ever_uploaded})))
    }

    fn shown(&self, tag: &str, address: &str) -> Value {
        let assets = self.assets.iter().filter(|(_, asset)| asset.tag == tag).map(|(id, asset)| {
            json!({"id": id, "name": asset.name, "state": "uploaded", "url": format!("{address}/assets/{id}"),
                "created_at": asset.created.to_rfc3339_opts(SecondsFormat::Secs, true)})
        });
        json!({"tag_name": tag, "upload_url": format!("{address}/{tag}/uploads{{?name,label}}"),
            "assets": assets.collect::<Value>()})
    }
}

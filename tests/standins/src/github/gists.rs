//! Gists, and their raw files.

use std::collections::BTreeMap;

use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use serde::Deserialize;
use serde_json::{Value, json};

use super::server::{Answer, Call, refuse, respond};
use super::{GitHubStandin, LOGIN, World, lock};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Gist {
    pub id: String,
    pub public: bool,
    pub description: String,
    pub files: BTreeMap<String, String>,
}

#[derive(Default)]
pub(super) struct Gists {
    all: Vec<Gist>,
    ever_created: usize,
}

#[derive(Deserialize)]
struct Sent {
    description: Option<String>,
    #[serde(default)]
    public: bool,
    files: BTreeMap<String, Option<SentFile>>,
}

#[derive(Deserialize)]
struct SentFile {
    content: String,
}

impl GitHubStandin {
    /// Oldest first.
    pub fn gists(&self) -> Vec<Gist> {
        lock(&self.world).gists.all.clone()
    }

    pub fn edit_gists(&self, edit: impl FnOnce(&mut Vec<Gist>)) {
        edit(&mut lock(&self.world).gists.all);
    }
}

/// The newest revision of a file, which needs no token.
pub(super) fn raw_file(world: &World, call: &Call<'_>) -> Option<Answer> {
    let [LOGIN, id, "raw", name] = call.segments.as_slice() else { return None };
    let text =
        world.gists.all.iter().find(|gist| gist.id == *id).and_then(|gist| gist.files.get(*name));
    Some(text.map_or_else(|| refuse(404, "Not Found"), |text| Ok(text.clone().into_response())))
}

pub(super) fn answer(world: &mut World, call: &Call<'_>) -> Option<Answer> {
    let gists = &mut world.gists;
    Some(match (call.method, call.segments.as_slice()) {
        ("GET", ["gists"]) => Ok(call.page(gists.all.iter().rev().map(|gist| shown(gist, call)))),
        ("POST", ["gists"]) => call.json().and_then(|sent: Sent| {
            gists.ever_created += 1;
            let description = sent.description.clone().unwrap_or_default();
            let empty = Gist {
                id: format!("{:032x}", gists.ever_created),
                public: sent.public,
                description,
                ..Gist::default()
            };
            let gist = changed(&empty, sent)?;
            gists.all.push(gist.clone());
            Ok(respond(201, shown(&gist, call)))
        }),
        (method, ["gists", id]) => match (method, gists.all.iter().position(|gist| gist.id == *id))
        {
            (_, None) => refuse(404, "Not Found"),
            ("GET", Some(at)) => Ok(respond(200, shown(&gists.all[at], call))),
            ("PATCH", Some(at)) => call.json().and_then(|sent| {
                gists.all[at] = changed(&gists.all[at], sent)?;
                Ok(respond(200, shown(&gists.all[at], call)))
            }),
            ("DELETE", Some(at)) => {
                gists.all.remove(at);
                Ok(StatusCode::NO_CONTENT.into_response())
            }
            _ => return None,
        },
        _ => return None,
    })
}

fn changed(gist: &Gist, sent: Sent) -> Result<Gist, super::server::Refusal> {
    let mut gist = gist.clone();
    for (name, file) in sent.files {
        let existed = gist.files.remove(&name).is_some();
        match file.filter(|file| !file.content.trim().is_empty()) {
            Some(file) if !name.contains('/') => drop(gist.files.insert(name, file.content)),
            None if existed => {}
            _ => return refuse(422, "Validation Failed"),
        }
    }
    if gist.files.is_empty() { refuse(422, "Validation Failed") } else { Ok(gist) }
}

fn shown(gist: &Gist, call: &Call<'_>) -> Value {
    let host =
        call.headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let file = |(name, text): (&String, &String)| {
        let raw_url = format!("http://{host}/{LOGIN}/{}/raw/revision/{name}", gist.id);
        (name.clone(), json!({"raw_url": raw_url, "content": text}))
    };
    let files: serde_json::Map<_, _> = gist.files.iter().map(file).collect();
    json!({"id": gist.id, "public": gist.public, "description": gist.description, "files": files})
}

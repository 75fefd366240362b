//! The REST routes for blobs, trees, commits and the branch, and for creating one file.

use axum::http::header;
use axum::response::IntoResponse;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Deserialize;
use serde_json::{Value, json};

use super::repository::{Commit, Repository};
use super::server::{Answer, Call, Refusal, refuse, respond};
use super::{REPOSITORY, World};

/// Users of GitHub report failures from about this size on.
const LARGEST_TREE_REQUEST: usize = 2_500_000;

#[derive(Deserialize)]
struct NewFile {
    message: String,
    content: String,
}

#[derive(Deserialize)]
struct NewBlob {
    content: String,
    encoding: Option<String>,
}

#[derive(Deserialize)]
struct NewTree {
    base_tree: Option<String>,
    tree: Vec<Value>,
}

#[derive(Deserialize)]
struct NewCommit {
    message: String,
    tree: String,
    parents: Vec<String>,
}

#[derive(Deserialize)]
struct Move {
    sha: String,
    #[serde(default)]
    force: bool,
}

pub(super) fn answer(world: &mut World, call: &Call<'_>) -> Option<Answer> {
    let ["repos", owner, name, route @ ..] = call.segments.as_slice() else { return None };
    let repository = &mut world.repository;
    Some(match (call.method, route) {
        _ if format!("{owner}/{name}") != REPOSITORY => refuse(404, "Not Found"),
        (method, ["git" | "contents", ..]) if method != "GET" && world.options.read_only => {
            refuse(403, "Resource not accessible by integration")
        }
        ("PUT", ["contents", path @ ..]) => create_file(repository, &path.join("/"), call),
        (_, ["git", ..]) if repository.head.is_none() => refuse(409, "Git Repository is empty."),
        ("GET", ["git", "blobs", name]) => read_blob(repository, name, call),
        ("GET", ["git", "commits", name]) => read_commit(repository, name),
        ("POST", ["git", "blobs"]) => create_blob(repository, call),
        ("POST", ["git", "trees"]) => create_tree(repository, call),
        ("POST", ["git", "commits"]) => create_commit(repository, call),
        ("PATCH", ["git", "refs", "heads", name @ ..]) => move_branch(world, &name.join("/"), call),
        _ => return None,
    })
}

fn create_file(repository: &mut Repository, path: &str, call: &Call<'_>) -> Answer {
    let file: NewFile = call.json()?;
    if repository.head_tree().contains_key(path) {
        return refuse(422, "Invalid request.\n\n\"sha\" wasn't supplied.");
    }
    repository.commit_files(&file.message, [(path, Some(decode(&file.content)?.as_slice()))]);
    Ok(respond(201, json!({ "commit": { "sha": repository.head } })))
}

fn read_blob(repository: &Repository, name: &str, call: &Call<'_>) -> Answer {
    let Some(blob) = repository.blobs.get(name) else { return refuse(404, "Not Found") };
    let accept = call.headers.get(header::ACCEPT);
    if accept.is_some_and(|accept| accept == "application/vnd.github.raw+json") {
        return Ok(blob.clone().into_response());
    }
    Ok(respond(200, json!({ "content": BASE64_STANDARD.encode(blob), "encoding": "base64" })))
}

fn read_commit(repository: &Repository, name: &str) -> Answer {
    let Some(commit) = repository.commits.get(name) else { return refuse(404, "Not Found") };
    let parents: Vec<_> = commit.parent.iter().map(|parent| json!({ "sha": parent })).collect();
    Ok(respond(
        200,
        json!({ "sha": name, "message": commit.message, "tree": { "sha": commit.tree }, "parents": parents }),
    ))
}

fn create_blob(repository: &mut Repository, call: &Call<'_>) -> Answer {
    let blob: NewBlob = call.json()?;
    let is_encoded = blob.encoding.as_deref() == Some("base64");
    let contents = if is_encoded { decode(&blob.content)? } else { blob.content.into_bytes() };
    created(&repository.add_blob(&contents))
}

fn create_tree(repository: &mut Repository, call: &Call<'_>) -> Answer {
    if call.body.len() > LARGEST_TREE_REQUEST {
        return refuse(422, "Sorry, your input was too large to process");
    }
    let new: NewTree = call.json()?;
    let base =
        new.base_tree.map_or(Some(Default::default()), |at| repository.trees.get(&at).cloned());
    let Some(mut tree) = base.filter(|_| !new.tree.is_empty()) else {
        return refuse(422, "Invalid tree info");
    };
    for entry in &new.tree {
        let Some(path) = entry["path"].as_str().filter(|_| entry["mode"] == "100644") else {
            return refuse(422, "Must supply a valid tree.path and tree.mode");
        };
        match (entry.get("content"), entry.get("sha")) {
            (Some(Value::String(text)), None) => {
                tree.insert(path.to_owned(), repository.add_blob(text.as_bytes()))
            }
            (None, Some(Value::String(name))) if repository.blobs.contains_key(name) => {
                tree.insert(path.to_owned(), name.clone())
            }
            (None, Some(Value::Null)) if tree.contains_key(path) => tree.remove(path),
            _ => return refuse(422, "GitRPC::BadObjectState"),
        };
    }
    created(&repository.add_tree(tree))
}

fn create_commit(repository: &mut Repository, call: &Call<'_>) -> Answer {
    let NewCommit { message, tree, parents } = call.json()?;
    let knows_parents = parents.iter().all(|parent| repository.commits.contains_key(parent));
    if !repository.trees.contains_key(&tree) || !knows_parents {
        return refuse(422, "The tree or a parent does not exist");
    }
    created(&repository.add_commit(Commit { message, tree, parent: parents.into_iter().next() }))
}

fn move_branch(world: &mut World, branch: &str, call: &Call<'_>) -> Answer {
    let Move { sha, force } = call.json()?;
    let repository = &mut world.repository;
    if branch != world.options.branch || !repository.commits.contains_key(&sha) {
        return refuse(422, "Reference does not exist");
    }
    if world.options.protected {
        return refuse(422, "Changes must be made through a pull request.");
    }
    if !force
        && !repository.line_from(Some(&sha)).any(|name| Some(name) == repository.head.as_deref())
    {
        return refuse(422, "Update is not a fast forward");
    }
    repository.head = Some(sha);
    Ok(respond(200, json!({ "object": { "sha": repository.head } })))
}

fn created(name: &str) -> Answer {
    Ok(respond(201, json!({ "sha": name })))
}

fn decode(text: &str) -> Result<Vec<u8>, Refusal> {
    BASE64_STANDARD.decode(text).or_else(|_| refuse(422, "content is not valid Base64"))
}

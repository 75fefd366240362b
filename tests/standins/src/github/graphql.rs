//! The GraphQL fields that read a repository's files. [`super::mutation`] writes them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::graphql_syntax::{Arguments, Selection, parse};
use super::repository::name_of;
use super::server::{Answer, Call, respond};
use super::{REPOSITORY, World};

const TEXT_LIMIT: usize = 512_000;

#[derive(Deserialize)]
struct Request {
    query: String,
    #[serde(default)]
    variables: Arguments,
}

#[derive(Clone)]
enum Node {
    Query,
    Repository,
    Ref { commit: String },
    Commit(String),
    Tree { name: String, folder: String },
    Blob(String),
    Entry { name: String, blob: Option<String>, id: String },
}

/// GitHub's description of an error.
type Problem = Value;

pub(super) fn answer(world: &mut World, call: &Call<'_>) -> Option<Answer> {
    (call.method == "POST" && call.segments == ["graphql"]).then(|| {
        let request: Request = call.json()?;
        let outcome = parse(&request.query, &request.variables)
            .ok_or_else(|| json!({ "message": "Parse error" }))
            .and_then(|selections| select(world, &Node::Query, &selections));
        Ok(match outcome {
            Ok(data) => respond(200, json!({ "data": data })),
            Err(problem) => respond(200, json!({ "data": null, "errors": [problem] })),
        })
    })
}

fn select(world: &World, node: &Node, wanted: &[Selection]) -> Result<Map<String, Value>, Problem> {
    let mut object = Map::new();
    for selection in wanted {
        match selection {
            Selection::On { kind, inner } if kind == node.kind() => {
                object.extend(select(world, node, inner)?);
            }
            Selection::On { .. } => {}
            Selection::Field { key, name, inner, .. } if inner.is_empty() => {
                object.insert(key.clone(), scalar(world, node, name)?);
            }
            Selection::Field { key, name, arguments, inner } => {
                let children = children(world, node, name, arguments)?;
                let mut values = children.iter().map(|child| select(world, child, inner));
                let value = match name.as_str() {
                    "entries" => json!(values.collect::<Result<Vec<_>, _>>()?),
                    _ => json!(values.next().transpose()?),
                };
                object.insert(key.clone(), value);
            }
        }
    }
    Ok(object)
}

fn scalar(world: &World, node: &Node, field: &str) -> Result<Value, Problem> {
    let blobs = &world.repository.blobs;
    Ok(match (node, field) {
        (_, "__typename") => json!(node.kind()),
        (Node::Repository, "isPrivate") => json!(!world.options.public),
        (Node::Ref { .. }, "name") => json!(world.options.branch),
        (Node::Commit(name) | Node::Blob(name), "oid") => json!(name),
        (Node::Tree { name, folder }, "oid") => json!(folder_id(world, name, folder)),
        (Node::Blob(name), "byteSize") => json!(blobs[name].len()),
        (Node::Blob(name), "text") => {
            let start = &blobs[name][..blobs[name].len().min(TEXT_LIMIT)];
            json!((!start.contains(&0)).then(|| String::from_utf8_lossy(start)))
        }
        (Node::Entry { name, .. }, "name") => json!(name),
        (Node::Entry { blob, .. }, "type") => json!(if blob.is_some() { "blob" } else { "tree" }),
        (Node::Entry { id, .. }, "oid") => json!(id),
        (Node::Entry { blob, .. }, "size") => json!(blob.as_ref().map_or(0, |at| blobs[at].len())),
        _ => return Err(unknown(node, field)),
    })
}

fn children(
    world: &World,
    node: &Node,
    field: &str,
    given: &Arguments,
) -> Result<Vec<Node>, Problem> {
    let repository = &world.repository;
    let argument = |name| given.get(name).ok_or_else(|| unknown(node, field));
    Ok(match (node, field) {
        (Node::Query, "repository") => {
            if format!("{}/{}", argument("owner")?, argument("name")?) != REPOSITORY {
                let message = "Could not resolve to a Repository";
                return Err(json!({ "type": "NOT_FOUND", "message": message }));
            }
            vec![Node::Repository]
        }
        (Node::Repository, "defaultBranchRef") => {
            Vec::from_iter(repository.head.clone().map(|commit| Node::Ref { commit }))
        }
        (Node::Repository, "object") => Vec::from_iter(object(world, argument("expression")?)),
        (Node::Ref { commit }, "target") => vec![Node::Commit(commit.clone())],
        (Node::Commit(commit), "tree") => Vec::from_iter(object(world, &format!("{commit}:"))),
        (Node::Tree { name, folder }, "entries") => {
            let by_name: BTreeMap<_, _> = (repository.trees[name].iter())
                .filter_map(|(path, blob)| Some((path.strip_prefix(folder)?, blob)))
                .map(|(rest, blob)| match rest.split_once('/') {
                    Some((folder, _)) => (folder.to_owned(), None),
                    None => (rest.to_owned(), Some(blob.clone())),
                })
                .collect();
            let entry = |(entry, blob): (String, Option<String>)| {
                let id = blob
                    .clone()
                    .unwrap_or_else(|| folder_id(world, name, &format!("{folder}{entry}/")));
                Node::Entry { name: entry, blob, id }
            };
            by_name.into_iter().map(entry).collect()
        }
        _ => return Err(unknown(node, field)),
    })
}

/// It changes with anything below the folder, which ends in `/` unless it is the root.
fn folder_id(world: &World, tree: &str, folder: &str) -> String {
    let files = world.repository.trees[tree].iter().filter(|(path, _)| path.starts_with(folder));
    match folder {
        "" => tree.to_owned(),
        _ => name_of("tree", format!("{:?}", files.collect::<Vec<_>>()).as_bytes()),
    }
}

/// What `COMMIT:PATH` or `HEAD:PATH` names.
fn object(world: &World, expression: &str) -> Option<Node> {
    let (commit, path) = expression.split_once(':')?;
    let commit = if commit == "HEAD" { world.repository.head.as_deref()? } else { commit };
    let tree = world.repository.tree_of(commit)?;
    if let Some(blob) = tree.get(path) {
        return Some(Node::Blob(blob.clone()));
    }
    let folder = if path.is_empty() { String::new() } else { format!("{path}/") };
    let exists = path.is_empty() || tree.keys().any(|path| path.starts_with(&folder));
    exists.then(|| Node::Tree { name: world.repository.commits[commit].tree.clone(), folder })
}

fn unknown(node: &Node, field: &str) -> Problem {
    json!({ "message": format!("The stand-in has no such field: {}.{field}", node.kind()) })
}

impl Node {
    fn kind(&self) -> &'static str {
        match self {
            Self::Query => "Query",
            Self::Repository => "Repository",
            Self::Ref { .. } => "Ref",
            Self::Commit(_) => "Commit",
            Self::Tree { .. } => "Tree",
            Self::Blob(_) => "Blob",
            Self::Entry { .. } => "TreeEntry",
        }
    }
}

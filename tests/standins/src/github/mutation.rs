//! GraphQL's `createCommitOnBranch`.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::server::{Answer, Call, respond};
use super::{REPOSITORY, World};

const MUTATION: &str = "mutation($input: CreateCommitOnBranchInput!) \
    { createCommitOnBranch(input: $input) { commit { oid tree { oid } } } }";

pub(super) fn is_in(body: &[u8]) -> bool {
    let query = |body: Value| body["query"].as_str().is_some_and(|it| it.starts_with("mutation"));
    serde_json::from_slice(body).is_ok_and(query)
}

pub(super) fn answer(world: &mut World, call: &Call<'_>) -> Option<Answer> {
    (call.segments == ["graphql"] && is_in(call.body)).then(|| {
        let reply = match commit(world, &call.json()?) {
            Ok(commit) => json!({"data": {"createCommitOnBranch": {"commit": commit}}}),
            Err((kind, message)) => {
                json!({"data": null, "errors": [{"type": kind, "message": message}]})
            }
        };
        Ok(respond(200, reply))
    })
}

/// An error has GitHub's type and message.
fn commit(world: &mut World, request: &Value) -> Result<Value, (&'static str, &'static str)> {
    let (input, repository) = (&request["variables"]["input"], &mut world.repository);
    let branch = json!({"repositoryNameWithOwner": REPOSITORY, "branchName": world.options.branch});
    let headline = input["message"]["headline"].as_str().filter(|it| !it.is_empty());
    let refusals = [
        (request["query"] != MUTATION, "NOT_MODELLED", "The stand-in has no such mutation"),
        (input["branch"] != branch || repository.head.is_none(), "NOT_FOUND", "Branch not found"),
        (world.options.read_only, "FORBIDDEN", "Resource not accessible by integration"),
        (
            world.options.protected,
            "BRANCH_PROTECTION_RULE_VIOLATION",
            "Changes must be made through a pull request.",
        ),
        (
            input["expectedHeadOid"] != json!(repository.head),
            "STALE_DATA",
            "Expected branch to point to another commit. Pull and try again.",
        ),
        (headline.is_none(), "UNPROCESSABLE", "A commit message headline is required"),
    ];
    if let Some((_, kind, message)) = refusals.into_iter().find(|(applies, ..)| *applies) {
        return Err((kind, message));
    }
    let (tree, mut files) = (repository.head_tree(), BTreeMap::new());
    let listed = |name: &str| input["fileChanges"][name].as_array().into_iter().flatten();
    for change in listed("deletions").chain(listed("additions")) {
        let path = change["path"].as_str().unwrap_or_default();
        let contents = change["contents"].as_str().map(|it| BASE64_STANDARD.decode(it)).transpose();
        let contents = contents.map_err(|_| ("UNPROCESSABLE", "Invalid Base64"))?;
        if (contents.is_none() && !tree.contains_key(path))
            || files.insert(path, contents).is_some()
        {
            return Err(("UNPROCESSABLE", "A path is given twice, or deleted and does not exist"));
        }
    }
    let body = input["message"]["body"].as_str().unwrap_or_default();
    let message = format!("{}\n\n{body}", headline.unwrap_or_default());
    repository.commit_files(&message, files.iter().map(|(path, bytes)| (*path, bytes.as_deref())));
    let head = repository.head.as_deref().unwrap_or_default();
    Ok(json!({"oid": head, "tree": {"oid": repository.commits[head].tree}}))
}

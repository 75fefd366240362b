//! Issues, their comments, and who may write to the repository.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::server::{Answer, Call, refuse, respond};
use super::{GitHubStandin, LOGIN, REPOSITORY, World, lock};

const COACH: &str = "feedzone: coach";
const BODY_LIMIT: usize = 65_536;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Issue {
    /// From 1, in the order of opening.
    pub number: usize,
    pub title: String,
    pub body: String,
    pub closed: bool,
    pub is_pull_request: bool,
    pub comments: Vec<String>,
    pub assignees: Vec<String>,
}

#[derive(Default)]
pub(super) struct Tracker {
    issues: Vec<Issue>,
    /// By login. The owner is an admin, and anyone else has none.
    permissions: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Sent {
    title: Option<String>,
    body: Option<String>,
    state: Option<String>,
    #[serde(default)]
    assignees: Vec<String>,
}

impl GitHubStandin {
    /// Oldest first, without the coach's standing issue.
    pub fn issues(&self) -> Vec<Issue> {
        let mut issues = lock(&self.world).tracker.issues.clone();
        issues.retain(|issue| issue.title != COACH);
        issues
    }

    pub fn coach_issues(&self) -> Vec<Issue> {
        let mut issues = lock(&self.world).tracker.issues.clone();
        issues.retain(|issue| issue.title == COACH);
        issues
    }

    /// Someone else opens an issue. Gives its number.
    pub fn open_issue(&self, title: &str, body: &str) -> usize {
        lock(&self.world).tracker.open(title.into(), body.into())
    }

    pub fn edit_issue(&self, number: usize, edit: impl FnOnce(&mut Issue)) {
        edit(&mut lock(&self.world).tracker.issues[number - 1]);
    }

    /// `none`, `read`, `write` or `admin`. Whoever has none cannot be assigned.
    pub fn set_permission(&self, login: &str, permission: &str) {
        lock(&self.world).tracker.permissions.insert(login.into(), permission.into());
    }
}

pub(super) fn answer(world: &mut World, call: &Call<'_>) -> Option<Answer> {
    let ["repos", owner, name, route @ ..] = call.segments.as_slice() else { return None };
    let tracker = &mut world.tracker;
    Some(match (call.method, route) {
        _ if format!("{owner}/{name}") != REPOSITORY => return None,
        ("GET", ["collaborators", login, "permission"]) => {
            let default = if *login == LOGIN { "admin" } else { "none" };
            Ok(respond(
                200,
                json!({"permission": tracker.permissions.get(*login).map_or(default, String::as_str)}),
            ))
        }
        ("GET", ["issues"]) => {
            let state = call.query.get("state").map_or("open", String::as_str);
            let listed = tracker
                .issues
                .iter()
                .rev()
                .filter(|issue| state == "all" || issue.closed == (state == "closed"));
            Ok(call.page(listed.map(shown)))
        }
        ("POST", ["issues"]) => {
            sent(call).and_then(|sent| match sent.title.filter(|title| !title.is_empty()) {
                _ if sent
                    .assignees
                    .iter()
                    .any(|it| tracker.permissions.get(it).is_some_and(|it| it == "none")) =>
                {
                    refuse(422, "assignees is invalid")
                }
                Some(title) => {
                    let number = tracker.open(title, sent.body.unwrap_or_default());
                    tracker.issues[number - 1].assignees = sent.assignees;
                    Ok(respond(201, json!({"number": number})))
                }
                None => refuse(422, "title is missing"),
            })
        }
        (_, ["issues", number, rest @ ..]) => {
            match tracker.issues.iter_mut().find(|issue| issue.number.to_string() == *number) {
                Some(issue) => return of_issue(issue, rest, call),
                None => refuse(404, "Not Found"),
            }
        }
        _ => return None,
    })
}

fn of_issue(issue: &mut Issue, route: &[&str], call: &Call<'_>) -> Option<Answer> {
    Some(match (call.method, route) {
        ("GET", []) => Ok(respond(200, shown(issue))),
        ("PATCH", []) => sent(call).map(|sent| {
            issue.title = sent.title.unwrap_or(issue.title.clone());
            issue.body = sent.body.unwrap_or(issue.body.clone());
            issue.closed = sent.state.map_or(issue.closed, |state| state == "closed");
            respond(200, shown(issue))
        }),
        ("GET", ["comments"]) => {
            Ok(call.page(issue.comments.iter().map(|body| json!({"body": body}))))
        }
        ("POST", ["comments"]) => sent(call).map(|sent| {
            issue.comments.push(sent.body.unwrap_or_default());
            respond(201, json!({}))
        }),
        _ => return None,
    })
}

fn sent(call: &Call<'_>) -> Result<Sent, super::server::Refusal> {
    let sent: Sent = call.json()?;
    if sent.body.as_ref().is_some_and(|body| body.chars().count() > BODY_LIMIT) {
        return refuse(422, "body is too long");
    }
    Ok(sent)
}

fn shown(issue: &Issue) -> Value {
    let state = if issue.closed { "closed" } else { "open" };
    let body = Some(&issue.body).filter(|body| !body.is_empty());
    let mut shown = json!({"number": issue.number, "title": issue.title, "body": body, "state": state, "comments": issue.comments.len()});
    if issue.is_pull_request {
        shown["pull_request"] = json!({});
    }
    shown
}

impl Tracker {
    fn open(&mut self, title: String, body: String) -> usize {
        let number = self.issues.len() + 1;
        self.issues.push(Issue { number, title, body, ..Issue::default() });
        number
    }
}

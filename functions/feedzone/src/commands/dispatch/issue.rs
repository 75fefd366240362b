//! The events of issues and their comments.

use feedzone_jobs::command::issue::Message;
use serde::Deserialize;
use serde::de::IgnoredAny;

#[derive(Deserialize)]
pub(super) struct IssueEvent {
    action: Option<String>,
    issue: Issue,
    comment: Option<Post>,
    sender: Option<User>,
}

#[derive(Deserialize)]
struct Issue {
    number: u64,
    title: Option<String>,
    state: Option<String>,
    pull_request: Option<IgnoredAny>,
    #[serde(flatten)]
    post: Post,
}

#[derive(Deserialize)]
struct Post {
    id: Option<u64>,
    user: Option<User>,
    body: Option<String>,
    updated_at: Option<String>,
}

#[derive(Deserialize)]
struct User {
    login: String,
    #[serde(rename = "type")]
    kind: Option<String>,
}

impl IssueEvent {
    /// `None` unless a person has just opened or edited an issue, or commented on one.
    pub(super) fn message(self) -> Option<Message> {
        let Self { action, issue, comment, sender } = self;
        let is_comment = comment.is_some();
        let is_new = match action.as_deref() {
            None => true,
            Some(action) if is_comment => action == "created",
            Some(action) => {
                matches!(action, "opened" | "edited") && issue.state.as_deref() != Some("closed")
            }
        };
        let post = comment.unwrap_or(issue.post);
        let people: Vec<User> = [Some(post.user?), sender].into_iter().flatten().collect();
        if !is_new || issue.pull_request.is_some() || people.iter().any(User::is_bot) {
            return None;
        }
        let mut logins: Vec<String> = people.into_iter().map(|user| user.login).collect();
        logins.dedup();
        let text = post.body.unwrap_or_default();
        Some(Message {
            issue: issue.number,
            title: issue.title.unwrap_or_default(),
            logins,

            text,
            is_comment,
            stamp: format!(
                "{} {}",
                post.id.unwrap_or_default(),
                post.updated_at.unwrap_or_default()
            ),
        })
    }
}

impl User {
    fn is_bot(&self) -> bool {
        self.kind.as_deref() == Some("Bot") || self.login.ends_with("[bot]")
    }
}

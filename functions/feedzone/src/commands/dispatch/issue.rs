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
    /// Of an edit, what was there before.
    #[serde(default)]
    changes: serde_json::Value,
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
    /// `None` unless a person has just opened or edited an issue, or written or edited a comment.
    pub(super) fn message(self) -> Option<Message> {
        let Self { action, issue, comment, sender, changes } = self;
        let is_comment = comment.is_some();
        let is_new = match action.as_deref() {
            None => true,
            Some(action) if is_comment => matches!(action, "created" | "edited"),
            Some(action) => {
                matches!(action, "opened" | "edited") && issue.state.as_deref() != Some("closed")
            }
        };
        let post = comment.unwrap_or(issue.post);
        let (author, text) = (post.user?, post.body.unwrap_or_default());
        if !is_new || issue.pull_request.is_some() || sender.as_ref().unwrap_or(&author).is_bot() {
            return None;
        }
        // An edit of the title alone leaves the text as it was.
        let unknown = if changes.get("title").is_some() { text.as_str() } else { "" };
        let before = changes["body"]["from"].as_str().unwrap_or(unknown).to_owned();
        let (is_by_a_bot, people) = (author.is_bot(), [author].into_iter().chain(sender));
        let mut logins: Vec<String> =
            people.filter(|user| !user.is_bot()).map(|user| user.login).collect();
        logins.dedup();
        let updated_at = post.updated_at.unwrap_or_default();
        Some(Message {
            issue: issue.number,
            title: issue.title.unwrap_or_default(),
            logins,
            text,
            is_comment,
            before: (action.as_deref() == Some("edited")).then_some(before),
            is_by_a_bot,
            written_at: updated_at.parse().ok(),
            stamp: format!("{} {updated_at}", post.id.unwrap_or_default()),
        })
    }
}

impl User {
    fn is_bot(&self) -> bool {
        self.kind.as_deref() == Some("Bot") || self.login.ends_with("[bot]")
    }
}

//! The coach, asked from afar: by a dispatch, a comment or a program's call.

use feedzone_render::changes::comment;
use serde::Deserialize;
use serde_json::Value;

use super::chat::{self, Question};
use super::{Answer, Calendar, Command, Mode};
use crate::{Failure, Job};

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Wish {
    Chat(Question),
    #[serde(untagged)]
    Command(Command),
}

#[derive(Clone, Debug)]
pub struct Asked {
    pub wish: Wish,
    pub confirm: bool,
}

impl Wish {
    /// A chat is answered whatever the mode, since it changes no calendar.
    pub async fn grant(&self, job: &Job, mode: &Mode) -> Result<Answer, Failure> {
        let question = match self {
            Self::Command(command) => return Box::pin(super::run(job, command, mode)).await,
            Self::Chat(question) => question,
        };
        let act = match mode {
            Mode::Preview => None,
            Mode::Propose(origin) | Mode::Confirm(origin) => origin.act.as_deref(),
        };
        let lines = Box::pin(chat::lines(job, question, act)).await?;
        Ok(Answer {
            lines,
            result: Value::Null,
            calendar: Calendar::Unchanged,
            needs_approval: false,
        })
    }
}

impl Answer {
    /// What kind of reply it is on an issue, and its text.
    pub(crate) fn comment(&self) -> (&str, String) {
        let words = comment::said("**The coach says:**", &self.lines);
        let (kind, rest) = match &self.calendar {
            Calendar::Previewed(plan) if !plan.operations.is_empty() => {
                (plan.id.as_str(), comment::preview(&plan.lines, &plan.id))
            }
            Calendar::Previewed(_) => {
                ("done", "The calendar has all of this already.\n".to_owned())
            }
            Calendar::Written(report) => {
                (report.reply_kind(), crate::write::conversation::receipt(report))
            }
            Calendar::Unchanged if self.needs_approval => {
                ("done", "To have it remembered, comment the same with `--confirm`.\n".to_owned())
            }
            Calendar::Unchanged => ("done", String::new()),
        };
        // The approval must not be what gives way to GitHub's limit.
        let fits = words.len() + rest.len() <= comment::MOST_CHARACTERS || rest.is_empty();
        (kind, if fits { format!("{words}\n{rest}") } else { rest })
    }
}

//! What something that a person wrote or ticked on an issue asks for.

use chrono::{DateTime, NaiveDate, Utc};
use feedzone_render::{buttons, coach_issue};
use feedzone_sentences::{Intent, own_words};

use super::say::{self, Words};
use super::text::{self, Typed};
use super::{Command, settings_form};
use crate::write::{Request, is_request_title, short_hash};
use crate::{Failure, dossier, sync};

/// Starts every issue and comment of feedzone's. With a personal token, those are the owner's.
const OWN_POST: &str = "<!-- feedzone";

pub struct Message {
    pub issue: u64,
    pub title: String,
    /// Those who had a hand in it and are people: its author, and whoever edited it.
    pub logins: Vec<String>,
    pub text: String,
    /// It is a comment, not the issue's own text.
    pub is_comment: bool,
    /// If it was edited, its text before that, as far as that is known.
    pub before: Option<String>,
    pub is_by_a_bot: bool,
    pub written_at: Option<DateTime<Utc>>,
    /// Tells it from the same words written at another time.
    pub stamp: String,
}

impl Message {
    pub(super) fn is_a_tick(&self) -> bool {
        self.text.starts_with(OWN_POST)
    }

    pub(super) fn command(&self, today: NaiveDate) -> Option<Result<Typed, Failure>> {
        if self.is_a_tick() {
            let words = buttons::ticked(self.before.as_deref()?, &self.text);
            return (!words.is_empty()).then(|| said(words.join("\n").into()));
        }
        match self.is_comment {
            _ if self.is_by_a_bot => None,
            true if self.before.is_some() => None,
            true => self.comment(today),
            false => self.request(today),
        }
    }

    fn request(&self, today: NaiveDate) -> Option<Result<Typed, Failure>> {
        // An issue form puts a heading above each answer.
        let lines = self.text.lines().map(str::trim);
        let answers: Vec<&str> =
            lines.filter(|line| !line.is_empty() && !line.starts_with("### ")).collect();
        let is_json = say::has_json(&self.text);
        let relayed = |text: String| {
            let mut words = Words::from(text);
            words.is_relayed = true;
            Some(said(words))
        };
        if !is_request_title(&self.title) && !coach_issue::is_title(&self.title) {
            None
        } else if answers.iter().map(|line| command_word(line)).eq(["/sync"]) {
            confirmed(Command::Sync(sync::Request::default()))
        } else if settings_form::is_form(&self.text) {
            confirmed(Command::CoachSettings(self.text.clone()))
        } else if dossier::find(&self.text).is_some() {
            relayed(self.text.clone())
        } else if !is_json
            && (coach_issue::is_title(&self.title)
                || say::intents_of(&answers.join("\n"), today)
                    .iter()
                    .any(|it| ![Intent::Courtesy, Intent::No].contains(it)))
        {
            relayed(answers.join("\n")).filter(|_| !answers.is_empty())
        } else {
            let command = Request::read(self.text.as_bytes()).map(Command::change);
            Some(command.map(|command| Typed { command, confirm: false }))
        }
    }

    /// A command with a slash is its first line. Plain words are all that the athlete wrote.
    fn comment(&self, today: NaiveDate) -> Option<Result<Typed, Failure>> {
        let text = own_words(&self.text);
        let mut words = text.lines().next()?.split_whitespace();
        let name = command_word(words.next()?);
        let id =
            words.next().map(|id| id.trim_matches(|each: char| !each.is_alphanumeric()).to_owned());
        let is_the_coachs = coach_issue::is_title(&self.title);
        let after_slash = text.trim_start_matches(['"', '\'', '`', '“']).strip_prefix('/');
        match (name.as_str(), id, after_slash) {
            ("/approve" | "/undo" | "/discard", None, _) if is_the_coachs => {
                Some(said(name[1..].to_owned().into()))
            }
            ("/approve", Some(id), _) => confirmed(Command::Approve(id)),
            ("/approve", None, _) => Some(Err(Failure::run(
                "An approval must name its plan",
                "Copy the whole line that ends the preview, with its id.",
            ))),
            ("/undo", id, _) => confirmed(Command::Undo(id)),
            ("/discard", id, _) => confirmed(Command::Discard(id)),
            ("/sync", ..) => confirmed(Command::Sync(sync::Request::default())),
            (name, _, Some(rest)) => {
                let typed = text::parse(&text);
                let words = if name == "/coach" {
                    rest.get("coach".len()..).unwrap_or_default()
                } else {
                    rest
                };
                let is_clear =
                    say::intents_of(words, today).iter().any(|it| *it != Intent::Courtesy);
                let is_for_the_coach = is_the_coachs || name == "/coach";
                match typed {
                    Some(Ok(typed)) => Some(Ok(typed)),
                    // A mistyped flag gets the message that names it.
                    Some(Err(failure))
                        if name == "/imports" || words.contains("--") || words.contains(" —") =>
                    {
                        Some(Err(failure))
                    }
                    Some(Err(_)) if words.trim().is_empty() => Some(said("help".to_owned().into())),
                    _ if is_clear || is_for_the_coach => Some(said(words.to_owned().into())),
                    other => other,
                }
            }
            _ => {
                let is_reply = || {
                    matches!(
                        say::intents_of(&text, today)[..],
                        [Intent::Yes | Intent::No | Intent::Undo]
                    )
                };
                (is_the_coachs || (is_request_title(&self.title) && is_reply()))
                    .then(|| said(text.clone().into()))
            }
        }
    }

    pub(super) fn idempotency_key(&self) -> String {
        short_hash(format!("{}\n{}\n{}", self.issue, self.stamp, self.text).as_bytes())
    }
}

fn confirmed(command: Command) -> Option<Result<Typed, Failure>> {
    Some(Ok(Typed { command, confirm: true }))
}

fn said(words: Words) -> Result<Typed, Failure> {
    Ok(Typed { command: Command::Say(words), confirm: false })
}

/// Without the capitals and the full stop that a phone adds.
fn command_word(word: &str) -> String {
    word.trim_end_matches(['.', '!', ',', ':']).to_lowercase()
}

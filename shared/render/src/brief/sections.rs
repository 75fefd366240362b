//! The finished brief as data, from which its text and every excerpt of it are made.

use feedzone_analysis::today::Recommendation;
use serde::{Deserialize, Serialize};

use super::{MOST_BYTES, MOST_LINES};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sections {
    /// The time and its zone, in words.
    pub written: String,
    /// None is empty.
    pub parts: Vec<Part>,
    /// The last line, by which a chat knows that it has the whole.
    pub end: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    pub topic: Topic,
    pub title: String,
    pub lines: Vec<Line>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Header,
    Today,
    Warnings,
    Goal,
    Outlook,
    Load,
    Past,
    KeyWorkouts,
    ToCome,
    Settings,
    Changes,
    More,
    /// A whole brief whose sections are not known.
    Undivided,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Line {
    /// It may go on in further lines.
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
}

/// Marks a line that some reader shows in its own way, or leaves out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    FailedSources,
    /// It tells a chat how to use the brief.
    Instruction,
    /// Illness or injury, with dates, so that it still holds on a later day.
    Health,
    /// `answer` is `None` once its day is over.
    Verdict {
        answer: Option<Recommendation>,
        reason: String,
    },
    HowToAsk,
    Link {
        path: String,
        label: String,
    },
}

impl Line {
    pub fn plain(text: String) -> Self {
        Self { text, role: None }
    }

    pub(crate) fn verdict(answer: Option<Recommendation>, reason: String) -> Self {
        let text = format!("Verdict: {}. {reason}", verdict_word(answer));
        Self { text, role: Some(Role::Verdict { answer, reason }) }
    }
}

pub fn verdict_word(answer: Option<Recommendation>) -> String {
    answer.map_or_else(|| "none yet".to_owned(), |answer| answer.to_string())
}

impl Part {
    pub fn text(&self) -> String {
        let lines = self.lines.iter().map(|line| line.text.as_str());
        [self.title.as_str()].into_iter().chain(lines).flat_map(|line| [line, "\n"]).collect()
    }
}

impl Sections {
    pub fn undivided(text: &str) -> Self {
        let mut lines = text.lines().map(str::to_owned);
        let (title, lines) = (lines.next().unwrap_or_default(), lines.map(Line::plain).collect());
        Self { parts: vec![Part { topic: Topic::Undivided, title, lines }], ..Self::default() }
    }

    pub fn text(&self) -> String {
        let end = self.end.as_ref().map(|end| format!("{end}\n"));
        self.parts.iter().map(Part::text).chain(end).collect::<Vec<_>>().join("\n")
    }

    pub fn fits(&self) -> bool {
        let text = self.text();
        text.len() <= MOST_BYTES && text.lines().count() <= MOST_LINES
    }

    /// Without what speaks to a chat alone: how to quote the brief, how to write changes, and the
    /// addresses of the other files.
    pub fn for_the_athlete(mut self) -> Self {
        self.parts.retain(|part| !matches!(part.topic, Topic::Changes | Topic::More));
        for part in &mut self.parts {
            part.lines.retain(|line| line.role != Some(Role::Instruction));
        }
        Self { end: None, ..self }
    }
}

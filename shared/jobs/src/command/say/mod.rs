//! Plain words.

use clap::Args;
use serde::Deserialize;

/// What the athlete has typed.
#[derive(Clone, Debug, Default, Deserialize, Args)]
#[serde(from = "String")]
pub struct Words {
    /// Such as: I have 40 minutes
    #[arg(value_name = "WORDS", required = true)]
    words: Vec<String>,
    /// They come from a link or a chat, so even what would count at once is previewed.
    #[arg(skip)]
    pub is_relayed: bool,
}

impl From<String> for Words {
    fn from(text: String) -> Self {
        Self { words: vec![text], is_relayed: false }
    }
}

/// The answer to plain words.
#[derive(Debug, Default)]
pub struct Said {
    /// What was understood, in a sentence. Or that nothing was.
    pub understood: String,
    /// Plain text, in which an indented line belongs to the one above it.
    pub lines: Vec<String>,
    /// The id of the preview that now waits. The words `approve ID` apply it, and `no` drops it.
    pub approval: Option<String>,
    /// Something was written or remembered that the word `undo` takes back.
    pub can_be_undone: bool,
}

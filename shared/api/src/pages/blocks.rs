//! The parts of a page. `assets/page.html` has the markup of each.

use serde::Serialize;

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Block {
    Heading {
        text: String,
    },
    Subheading {
        text: String,
    },
    Paragraph {
        text: String,
        is_indented: bool,
    },
    Quiet {
        text: String,
    },
    Notice {
        text: String,
    },
    Alert {
        text: String,
    },
    Verdict {
        word: &'static str,
        class: String,
    },
    Steps {
        steps: Vec<String>,
    },
    Week {
        days: Vec<Day>,
    },
    Card {
        title: Option<String>,
        blocks: Vec<Block>,
    },
    Changes {
        blocks: Vec<Block>,
    },
    Folded {
        title: String,
        blocks: Vec<Block>,
    },
    Prompt {
        text: String,
    },
    Chart {
        path: String,
        description: String,
    },
    /// An SVG image, in base64.
    Drawing {
        data: String,
        description: String,
    },
    Link {
        address: String,
        text: String,
    },
    Connector {
        address: String,
    },
    /// When the last sync was, with a button for the next.
    Sync {
        text: String,
    },
    /// The box for plain words.
    WordsForm {
        text: String,
        question: Option<String>,
        has_examples: bool,
    },
    /// Each button says something to the coach.
    Replies {
        buttons: Vec<Button>,
    },
    CheckInForm,
    /// With an `id`, it can be undone.
    Write {
        when: String,
        changes: Vec<String>,
        id: Option<String>,
    },
    SignInForm,
    SignOutForm,
    /// Where the athlete pastes a chat's request.
    RequestForm {
        text: String,
    },
    /// Sends the write token to `route`, unless the device is signed in.
    TokenForm {
        route: &'static str,
        id: String,
        button: &'static str,
        hint: &'static str,
    },
    DiscardForm {
        ticket: String,
    },
}

#[derive(Serialize)]
pub(super) struct Day {
    pub(super) name: String,
    pub(super) text: String,
    /// `past`, `today` or `future`.
    pub(super) class: &'static str,
}

#[derive(Serialize)]
pub(super) struct Button {
    pub(super) label: &'static str,
    pub(super) words: String,
    pub(super) is_main: bool,
}

/// Plain text in which an indented line belongs to the one above it.
pub(super) fn paragraphs(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<Block> {
    let mut blocks = Vec::new();
    for text in texts {
        blocks.extend(text.as_ref().lines().filter(|line| !line.is_empty()).map(|line| {
            Block::Paragraph {
                text: line.trim_start().to_owned(),
                is_indented: line.starts_with("  "),
            }
        }));
    }
    blocks
}

pub(super) fn alert(text: impl Into<String>) -> Block {
    Block::Alert { text: text.into() }
}

pub(super) fn quiet(text: impl Into<String>) -> Block {
    Block::Quiet { text: text.into() }
}

pub(super) fn heading(text: &str) -> Block {
    Block::Heading { text: text.to_owned() }
}

pub(super) fn card(title: &str, blocks: Vec<Block>) -> Block {
    Block::Card { title: Some(title.to_owned()), blocks }
}

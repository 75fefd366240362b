//! The two pages. Their links are relative, so they work under any address.

pub(crate) mod approval;
pub(crate) mod status;

use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use feedzone_jobs::Failure;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Serde, Value};
use minijinja::{Environment, HtmlEscape, UndefinedBehavior};
use serde::Serialize;
use serde_json::json;

use crate::reader::unavailable;

const POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; \
    form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

/// A part of a page. `assets/page.html` has the markup of each.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Block {
    Heading {
        text: &'static str,
    },
    Paragraph {
        text: String,
        is_indented: bool,
    },
    Quiet {
        text: String,
    },
    Alert {
        text: String,
    },
    Verdict {
        word: String,
        class: String,
    },
    Card {
        title: String,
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
    Link {
        address: String,
        text: String,
    },
    Connector {
        address: String,
    },
    /// Where the athlete pastes a chat's request.
    RequestForm {
        text: String,
    },
    /// Sends the write token to `route`.
    TokenForm {
        route: &'static str,
        id: String,
        button: &'static str,
        hint: &'static str,
    },
    DiscardForm {
        ticket: String,
    },
    UndoCommand {
        receipt: String,
    },
}

/// Where a page is.
struct Page {
    /// Leads from it to the site's root.
    root: String,
    /// Leads from it to the status page.
    home: String,
}

impl Page {
    /// `path` starts with `/t/<read token>`.
    fn at(path: &str) -> Self {
        let up = |levels: usize| "../".repeat(path.matches('/').count().saturating_sub(levels));
        let home = match path.split('/').collect::<Vec<_>>().as_slice() {
            [_, _, token] => format!("./{token}/"),
            _ => format!("./{}", up(3)),
        };
        Self { root: up(1), home }
    }

    fn reply(&self, status: StatusCode, title: &str, blocks: &[Block]) -> Response {
        match self.html(title, blocks) {
            Ok(html) => {
                (status, [(header::CONTENT_SECURITY_POLICY, POLICY)], Html(html)).into_response()
            }
            Err(error) => {
                let remedy = "This is a fault in feedzone: please report it.";
                unavailable(Failure::run(format!("The page cannot be made: {error}"), remedy))
                    .into_response()
            }
        }
    }

    /// Every value is escaped, so no block can hold markup.
    fn html(&self, title: &str, blocks: &[Block]) -> Result<String, minijinja::Error> {
        let mut environment = Environment::new();
        environment.set_syntax(SyntaxConfig::builder().line_statement_prefix("%").build()?);
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        // A chat may read the page's source for its addresses, so slashes stay as they are.
        environment.set_formatter(|out, _, value| {
            Ok(out.write_str(&HtmlEscape(&value.to_string()).to_string().replace("&#x2f;", "/"))?)
        });
        let Self { root, home } = self;
        let values = json!({"root": root, "home": home, "title": title, "blocks": blocks});
        environment.render_str(include_str!("../../assets/page.html"), Value::from(Serde(&values)))
    }
}

pub(crate) async fn style() -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "text/css; charset=utf-8")], include_str!("../../assets/page.css"))
}

pub(crate) async fn script() -> impl IntoResponse {
    (
        [(header::CONTENT_TYPE, "text/javascript; charset=utf-8")],
        include_str!("../../assets/page.js"),
    )
}

/// Plain text in which an indented line belongs to the one above it.
fn paragraphs(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<Block> {
    let mut blocks = Vec::new();
    for text in texts {
        blocks.extend(text.as_ref().lines().filter(|line| !line.is_empty()).map(|line| {
            Block::Paragraph {
                text: line.trim_start().to_owned(),
                is_indented: line.starts_with(' '),
            }
        }));
    }
    blocks
}

fn alert(text: impl Into<String>) -> Block {
    Block::Alert { text: text.into() }
}

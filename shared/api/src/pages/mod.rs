//! The app. Its links are relative, so they work under any address.
//!
//! Every form works as plain HTML. The script sends it in the background instead, and gives the
//! reply the `address` of its [`Page`], so that Back and reload never send a form again.

pub(crate) mod approval;
pub(crate) mod assets;
mod blocks;
mod details;
pub(crate) mod problem;
pub(crate) mod sign_in;
pub(crate) mod talk;
pub(crate) mod today;
mod visitor;

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use feedzone_jobs::Failure;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Serde, Value};
use minijinja::{Environment, UndefinedBehavior};
use serde::Serialize;
use serde_json::json;

use crate::reader::unavailable;
use blocks::Block;
pub(crate) use visitor::Visitor;

const POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; \
    connect-src 'self'; manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

/// Where a page is, and for whom.
#[derive(Serialize)]
struct Page {
    /// Leads from it to the site's root.
    root: String,
    /// Leads from it to today's page. `None` outside `/t/<read token>`.
    home: Option<String>,
    /// Under `home`, what a reload asks for. `None` for a page that has no address of its own.
    address: Option<String>,
    /// For the forms of a device that is signed in.
    proof: Option<String>,
    #[serde(skip)]
    cookie: Option<HeaderValue>,
}

impl Page {
    fn at(path: &str) -> Self {
        let up = |levels: usize| "../".repeat(path.matches('/').count().saturating_sub(levels));
        let home = match path.split('/').collect::<Vec<_>>().as_slice() {
            ["", "t", token] => Some(format!("./{token}/")),
            ["", "t", ..] => Some(format!("./{}", up(3))),
            _ => None,
        };
        Self { root: up(1), home, address: None, proof: None, cookie: None }
    }

    fn reply(&self, status: StatusCode, title: &str, blocks: &[Block]) -> Response {
        match self.html(title, blocks) {
            Ok(html) => {
                let policy = [(header::CONTENT_SECURITY_POLICY, POLICY)];
                let cookie = self.cookie.clone().map(|cookie| [(header::SET_COOKIE, cookie)]);
                (status, policy, cookie, Html(html)).into_response()
            }
            Err(error) => {
                let remedy = "This is a fault in feedzone: please report it.";
                unavailable(Failure::run(format!("The page cannot be made: {error}"), remedy))
                    .into_response()
            }
        }
    }

    /// The template's name turns on escaping, so no block can hold markup.
    fn html(&self, title: &str, blocks: &[Block]) -> Result<String, minijinja::Error> {
        let mut environment = Environment::new();
        environment.set_syntax(SyntaxConfig::builder().line_statement_prefix("%").build()?);
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.add_filter("url", url);
        let values = json!({"page": self, "title": title, "blocks": blocks});
        let template = include_str!("../../assets/page.html");
        environment.render_named_str("page.html", template, Value::from(Serde(&values)))
    }
}

/// Escapes in an address's own way, and so keeps its slashes for a chat that reads the page's source.
fn url(address: &str) -> Value {
    let encoded = address.bytes().map(|byte| {
        if byte.is_ascii_alphanumeric() || b"-._~/:[]%".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    });
    Value::from_safe_string(encoded.collect())
}

//! The two pages. Their links are relative, so they work under any address.

pub(crate) mod approval;
pub(crate) mod status;

use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};

const POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; \
    form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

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
            [_, _, token] => format!("./{}/", escaped(token)),
            _ => format!("./{}", up(3)),
        };
        Self { root: up(1), home }
    }

    /// `title` and `body` are HTML.
    fn reply(&self, status: StatusCode, title: &str, body: &str) -> Response {
        let root = &self.root;
        let html = format!(
            r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · feedzone</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="{root}page.css">
<script src="{root}page.js" defer></script>
</head>
<body>
<main>
<h1>{title}</h1>
{body}
</main>
</body>
</html>
"#
        );
        (status, [(header::CONTENT_SECURITY_POLICY, POLICY)], Html(html)).into_response()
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

/// For an element's text or a quoted attribute.
fn escaped(text: &str) -> String {
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&#39;")];
    entities.into_iter().fold(text.to_owned(), |text, (mark, entity)| text.replace(mark, entity))
}

/// Plain text in which an indented line belongs to the one above it.
fn paragraphs<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    let paragraph = |line: &str| {
        let class = if line.starts_with(' ') { r#" class="under""# } else { "" };
        format!("<p{class}>{}</p>\n", escaped(line.trim_start()))
    };
    lines.into_iter().filter(|line| !line.is_empty()).map(paragraph).collect()
}

fn alert(text: &str) -> String {
    format!("<p class=\"alert\" role=\"alert\">{}</p>\n", escaped(text))
}

/// Where the athlete pastes a chat's request.
fn request_form(page: &Page, text: &str) -> String {
    format!(
        r#"<form method="post" action="{}propose">
<label for="request">Paste the changes that your chat wrote</label>
<textarea id="request" name="request" rows="5" required spellcheck="false">{}</textarea>
<button class="second">Preview</button>
</form>
"#,
        page.home,
        escaped(text)
    )
}

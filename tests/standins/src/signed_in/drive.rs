//! Google Drive, as far as an app sees the files that it made.

use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::google::error;
use super::{Asked, empty, page, reply};

#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub id: String,
    /// `name`, `mimeType` and `appProperties`.
    pub facts: Value,
    pub text: String,
}

/// The two parts of a `multipart/related` upload.
fn parts(asked: &Asked) -> Option<(Value, String)> {
    let boundary = asked.header("content-type").strip_prefix("multipart/related; boundary=")?;
    let inner = asked.body.strip_prefix(&format!("--{boundary}\r\n"))?;
    let inner = inner.trim_end().strip_suffix(&format!("\r\n--{boundary}--"))?;
    let (facts, text) = inner.split_once(&format!("\r\n--{boundary}\r\n"))?;
    let content = |part: &str, kind: &str| {
        let (head, content) = part.split_once("\r\n\r\n")?;
        head.contains(kind).then(|| content.to_owned())
    };
    let facts = serde_json::from_str(&content(facts, "application/json")?).ok()?;
    (asked.query("uploadType") == "multipart").then_some((facts, content(text, "text/plain")?))
}

fn list(documents: &[Document], asked: &Asked) -> Response {
    let search = asked.query("q").strip_prefix("appProperties has { key='");
    let search = search.and_then(|rest| rest.strip_suffix("' } and trashed = false"));
    let Some((key, value)) = search.and_then(|rest| rest.split_once("' and value='")) else {
        return error(400, "invalid");
    };
    // Properties come only when they are asked for.
    let row = |document: &Document| match asked.query("fields").contains("appProperties") {
        true => json!({"id": document.id, "appProperties": document.facts["appProperties"]}),
        false => json!({"id": document.id}),
    };
    let found = documents.iter().filter(|document| document.facts["appProperties"][key] == value);
    let (files, next) =
        page(found.map(row).collect(), asked.query("pageToken").parse().unwrap_or(0));
    reply(200, &json!({"files": files, "nextPageToken": next.map(|at| at.to_string())}))
}

pub(super) fn answer(documents: &mut Vec<Document>, asked: &Asked, serial: usize) -> Response {
    let (method, path) = asked.route();
    let at = documents.iter().position(|document| path.contains(&document.id.as_str()));
    match (method, path.as_slice(), at, parts(asked)) {
        ("GET", ["drive", "v3", "files"], ..) => list(documents, asked),
        // Google exports text with a byte-order mark and CRLF.
        ("GET", ["drive", "v3", "files", _, "export"], Some(at), _)
            if asked.query("mimeType") == "text/plain" =>
        {
            format!("\u{feff}{}", documents[at].text.replace('\n', "\r\n")).into_response()
        }
        ("POST", ["drive", "v3", "files", _, "copy"], Some(at), _) => {
            let (id, facts) =
                (format!("1Copy{serial}"), serde_json::from_str(&asked.body).unwrap_or_default());
            documents.push(Document { id: id.clone(), facts, text: documents[at].text.clone() });
            reply(200, &json!({"kind": "drive#file", "id": id}))
        }
        ("DELETE", ["drive", "v3", "files", _], Some(at), _) => {
            documents.remove(at);
            empty(204)
        }
        ("POST", ["upload", "drive", "v3", "files"], _, Some((facts, text))) => {
            let id = format!("1Doc{serial}");
            documents.push(Document { id: id.clone(), facts, text });
            reply(200, &json!({"kind": "drive#file", "id": id}))
        }
        ("PATCH", ["upload", "drive", "v3", "files", id], Some(at), Some((facts, text))) => {
            for (key, value) in facts.as_object().into_iter().flatten() {
                documents[at].facts[key] = value.clone();
            }
            documents[at].text = text;
            reply(200, &json!({"kind": "drive#file", "id": id}))
        }
        ("POST" | "PATCH", .., None) => error(400, "badContent"),
        _ => error(404, "notFound"),
    }
}

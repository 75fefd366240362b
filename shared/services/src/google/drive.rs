//! Google Drive, version 3: documents that the app itself made.

use std::collections::BTreeMap;

use feedzone_http::http::Method;
use serde::Deserialize;
use serde_json::json;

use crate::api::{Api, Call, ENDLESS, MOST_PAGES, Result};

/// The kind of file that Gemini is reported to keep current.
const DOCUMENT: &str = "application/vnd.google-apps.document";

pub struct Drive<'a>(pub Api<'a>);

/// One version of a document. `label` and `version` are letters, digits, `-` and `_`.
pub struct Revision<'a> {
    /// Finds the document again, whatever the athlete renames it to.
    pub label: &'a str,
    pub name: &'a str,
    /// A hash of the text.
    pub version: &'a str,
    /// A hash that the text keeps through Google's conversion, and so shows a later edit.
    pub fingerprint: &'a str,
    pub text: &'a str,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Document {
    id: String,
    #[serde(default)]
    app_properties: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page {
    #[serde(default)]
    files: Vec<Document>,
    next_page_token: Option<String>,
}

impl Document {
    pub fn version(&self) -> Option<&str> {
        self.app_properties.get("version").map(String::as_str)
    }

    pub fn fingerprint(&self) -> Option<&str> {
        self.app_properties.get("fingerprint").map(String::as_str)
    }
}

impl Drive<'_> {
    /// The documents with this label that are not in the bin, oldest first.
    pub async fn find(&self, label: &str) -> Result<Vec<Document>> {
        let search = format!(
            "appProperties has {{ key='feedzone' and value='{label}' }} and trashed = false"
        );
        let (mut found, mut token) = (Vec::new(), None::<String>);
        for _ in 0..MOST_PAGES {
            let mut query = vec![("q", search.as_str()), ("orderBy", "createdTime")];
            query.push(("fields", "nextPageToken,files(id,appProperties)"));
            query.extend(token.as_deref().map(|token| ("pageToken", token)));
            let address = self.0.base.at(&["drive", "v3", "files"], &query);
            let page: Page = self.0.read(Call::get(address)).await?;
            found.extend(page.files);
            token = page.next_page_token;
            if token.is_none() {
                return Ok(found);
            }
        }
        Err(ENDLESS)
    }

    /// Writes over the document, which keeps its id, or makes one. Text and version go together.
    pub async fn write(&self, over: Option<&Document>, revision: &Revision<'_>) -> Result<()> {
        let Revision { label, name, version, fingerprint, text } = revision;
        let mut facts = json!({"appProperties": {"feedzone": label, "version": version, "fingerprint": fingerprint}});
        let mut path = vec!["upload", "drive", "v3", "files"];
        match over {
            Some(document) => path.push(&document.id),
            None => (facts["name"], facts["mimeType"]) = (json!(name), json!(DOCUMENT)),
        }
        // A text cannot contain its own hash, which makes that a safe multipart boundary.
        let boundary = format!("part-{version}");
        let body = format!(
            "--{boundary}\r\nContent-Type: application/json; charset=UTF-8\r\n\r\n{facts}\r\n\
             --{boundary}\r\nContent-Type: text/plain; charset=UTF-8\r\n\r\n{text}\r\n--{boundary}--\r\n"
        );
        let method = if over.is_some() { Method::PATCH } else { Method::POST };
        let call = Call::new(method, self.0.base.at(&path, &[("uploadType", "multipart")]));
        let call = call.body(&format!("multipart/related; boundary={boundary}"), body);
        self.0.send(call).await.map(drop)
    }

    /// What the document says now, as plain text.
    pub async fn text(&self, document: &Document) -> Result<String> {
        let path = ["drive", "v3", "files", &document.id, "export"];
        let reply = self.0.send(Call::get(self.0.base.at(&path, &[("mimeType", "text/plain")])));
        Ok(String::from_utf8_lossy(reply.await?.body()).into_owned())
    }

    /// Makes a copy with this name, which only the other `label` finds.
    pub async fn copy(&self, document: &Document, label: &str, name: &str) -> Result<()> {
        let address = self.0.base.at(&["drive", "v3", "files", &document.id, "copy"], &[]);
        let facts = json!({"name": name, "appProperties": {"feedzone": label}});
        self.0.send(Call::new(Method::POST, address).json(&facts)).await.map(drop)
    }

    /// Deletes the document permanently, with its revisions.
    pub async fn delete(&self, document: &Document) -> Result<()> {
        let address = self.0.base.at(&["drive", "v3", "files", &document.id], &[]);
        match self.0.send(Call::new(Method::DELETE, address).harmless()).await {
            Err(error) if !error.is_gone() => Err(error),
            _ => Ok(()),
        }
    }
}

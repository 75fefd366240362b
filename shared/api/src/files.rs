//! The shared files.

use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use feedzone_render::brief::Sections;
use feedzone_render::past_midnight::PastMidnight;
use feedzone_render::readme::BRIEF;
use feedzone_store::ContentId;

use crate::address::FRESH;
use crate::brief::{self, Place};
use crate::pages::{Visitor, today};
use crate::reader::{NOT_FOUND, Reader, Refusal, unavailable};

pub(crate) async fn get(
    visitor: Visitor,
    Path((_, path)): Path<(String, String)>,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    let (stamp, name) = split(&path);
    if name.is_empty() && !stamp.is_empty() {
        return Ok(today::get(visitor).await);
    }
    let reader = visitor.reader;
    let id = reader.shared.id(name).ok_or(NOT_FOUND)?;
    // What is served of some files depends on more than what is stored.
    if !PastMidnight::concerns(name) && has_already(&headers, id) {
        return Ok(not_modified(id));
    }
    let bytes = if name == BRIEF {
        reader.brief().await?.map(|brief| with_addresses(&brief, &reader, stamp).into_bytes())
    } else {
        reader.shared.read(name).await.map_err(unavailable)?
    };
    let bytes = bytes.ok_or(NOT_FOUND)?;
    let id = ContentId::of(&bytes);
    if has_already(&headers, &id) {
        return Ok(not_modified(&id));
    }
    Ok(([(header::CONTENT_TYPE, content_type(name))], [(header::ETAG, tag(&id))], bytes)
        .into_response())
}

/// The part that only defeats caches, and the file's name.
fn split(path: &str) -> (&str, &str) {
    let parts = path.strip_prefix(FRESH).and_then(|rest| rest.split_once('/'));
    let is_stamp = |stamp: &str| {
        (1..=16).contains(&stamp.len()) && stamp.bytes().all(|each| each.is_ascii_digit())
    };
    let name = parts.filter(|(stamp, _)| is_stamp(stamp)).map_or(path, |(_, name)| name);
    (path.strip_suffix(name).unwrap_or_default(), name)
}

fn with_addresses(stored: &Sections, reader: &Reader, stamp: &str) -> String {
    let fresh_home = reader.home.as_ref().map(|home| format!("{home}/{stamp}"));
    let how_to_send = (reader.home.as_ref().filter(|_| reader.write_token.is_some()))
        .map(|home| format!("Use the tool propose_changes if you have it. Else the athlete pastes it at {home}/ and approves the preview."));
    let home = fresh_home.as_deref().map(|home| home.trim_end_matches('/'));
    brief::served(stored, &Place { home, shared: reader.shared.names().collect(), how_to_send })
}

/// Chats refuse `text/markdown` and `text/csv`.
fn content_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("json") => "application/json; charset=utf-8",
        Some("ics") => "text/calendar; charset=utf-8",
        Some("fit") => "application/vnd.ant.fit",
        // A browser would show XML, where it is to save the file.
        Some("zwo") => "application/octet-stream",
        Some("svg") => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    }
}

fn tag(id: &ContentId) -> String {
    format!("\"{id}\"")
}

fn has_already(headers: &HeaderMap, id: &ContentId) -> bool {
    let lists =
        headers.get_all(header::IF_NONE_MATCH).into_iter().filter_map(|list| list.to_str().ok());
    let mut tags =
        lists.flat_map(|list| list.split(',')).map(|each| each.trim().trim_start_matches("W/"));
    tags.any(|each| each == "*" || each == tag(id))
}

fn not_modified(id: &ContentId) -> Response {
    (StatusCode::NOT_MODIFIED, [(header::ETAG, tag(id))]).into_response()
}

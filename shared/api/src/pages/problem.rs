//! Failures, as pages with cause and remedy.

use axum::extract::Request;
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use feedzone_jobs::Failure;

use super::Page;
use super::blocks::{Block, alert, paragraphs};

pub(super) const FAILED: &str = "That did not work";

/// A browser gets a page where a program gets a line of text.
pub(crate) async fn as_pages(request: Request, next: Next) -> Response {
    let has = |headers: &HeaderMap, name: HeaderName, kind: &str| {
        headers.get(name).and_then(|it| it.to_str().ok()).is_some_and(|it| it.contains(kind))
    };
    let is_browser = has(request.headers(), header::ACCEPT, "text/html");
    let page = Page::at(request.uri().path());
    let response = next.run(request).await;
    let status = response.status();
    let is_worded =
        ["text/html", "json"].iter().any(|it| has(response.headers(), header::CONTENT_TYPE, it));
    if !is_browser || is_worded || !(status.is_client_error() || status.is_server_error()) {
        return response;
    }
    let (title, failure) = of_status(status);
    page.reply(status, title, &Vec::from_iter(explained(&failure)))
}

/// A title, and all that may be said to somebody who is not known to be the athlete.
pub(super) fn of_status(status: StatusCode) -> (&'static str, Failure) {
    let (title, cause, remedy) = match status {
        StatusCode::NOT_FOUND => (
            "Not found",
            "There is nothing at this address",
            "Check that the whole link was copied. If it used to work, its read token has been \
             replaced or sharing has been turned off: use the new link, or turn sharing on again.",
        ),
        StatusCode::FORBIDDEN => (
            "Not sent",
            "This came from another site, so nothing was done",
            "Open your own page, and try again there.",
        ),
        StatusCode::PAYLOAD_TOO_LARGE => {
            ("Too long", "That is more than 256 kB, so nothing was done", "Send it in parts.")
        }
        StatusCode::METHOD_NOT_ALLOWED | StatusCode::NOT_ACCEPTABLE => (
            "Not a page",
            "This address is for a program, not for a browser",
            "If it ends in /mcp, add it to your chat as a connector.",
        ),
        _ if status.is_client_error() => (
            FAILED,
            "What your browser sent cannot be read, so nothing was done",
            "Open the page again, and try once more.",
        ),
        _ => (
            FAILED,
            "feedzone could not reach your data just now",
            "Try again in a minute. If it goes on, the server's log says why, and so does Sync now \
             on a device that is signed in.",
        ),
    };
    (title, Failure::run(cause, remedy))
}

pub(super) fn explained(failure: &Failure) -> impl Iterator<Item = Block> + use<> {
    let cause = readable(&failure.cause);
    let stop = if cause.ends_with(['.', '?', '!']) { "" } else { "." };
    [alert(cause + stop)].into_iter().chain(paragraphs([readable(&failure.remedy)]))
}

/// For a text that may tell of a service's error.
pub(super) fn readable(text: &str) -> String {
    let text = without_web_pages(text).replace("read the athlete from", "read your profile from");
    text.replace(": http_", ": HTTP ")
}

/// A service's error may quote the start of its gateway's error page.
fn without_web_pages(text: &str) -> String {
    const END: &str = "</html>";
    let lower = text.to_ascii_lowercase();
    let starts = ["<!doctype", "<html", "<head", "<body", "<?xml"].map(|tag| lower.find(tag));
    let Some(start) = starts.into_iter().flatten().min() else { return text.to_owned() };
    let end = lower.rfind(END).filter(|end| *end > start).map_or(text.len(), |end| end + END.len());
    format!("{}an error page{}", &text[..start], &text[end..])
}

#[cfg(test)]
mod tests {
    use super::without_web_pages;

    #[test]
    fn an_error_page_is_named_and_not_quoted() {
        for (text, expected) in [
            ("é 502: <!DOCTYPE html><html>Bad</HTML>. Wait", "é 502: an error page. Wait"),
            ("502: <html><head><title>cut o", "502: an error page"),
            ("Add \"Easy <b>\"", "Add \"Easy <b>\""),
        ] {
            assert_eq!(without_web_pages(text), expected);
        }
    }
}

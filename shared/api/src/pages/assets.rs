//! The app's style, script and icons, and the manifest that puts it on a home screen.

use axum::Router;
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::get;

use crate::reader::Reader;

const FILES: [(&str, &str, &[u8]); 5] = [
    ("/page.css", "text/css; charset=utf-8", include_bytes!("../../assets/page.css")),
    ("/page.js", "text/javascript; charset=utf-8", include_bytes!("../../assets/page.js")),
    ("/icon.svg", "image/svg+xml", include_bytes!("../../assets/icon.svg")),
    ("/icon-192.png", "image/png", include_bytes!("../../assets/icon-192.png")),
    ("/icon-512.png", "image/png", include_bytes!("../../assets/icon-512.png")),
];

pub(crate) fn routes<S: Clone + Send + Sync + 'static>() -> Router<S> {
    FILES.into_iter().fold(Router::new(), |router, (path, kind, bytes)| {
        router.route(path, get(async move || ([(header::CONTENT_TYPE, kind)], bytes)))
    })
}

/// It is served under the read token, so that the app starts there.
pub(crate) async fn manifest(_: Reader) -> impl IntoResponse {
    let kind = [(header::CONTENT_TYPE, "application/manifest+json")];
    (kind, include_str!("../../assets/manifest.json"))
}

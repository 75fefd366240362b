//! Typing the write token once on a device, and making the device forget it.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};

use super::blocks::{Block, alert, quiet};
use super::visitor::{Submitted, Visitor};

pub(super) const NO_WRITE_TOKEN: &str =
    "Nothing can be approved or changed here until FEEDZONE_WRITE_TOKEN is set.";

pub(crate) async fn post(submitted: Submitted) -> Response {
    refusal(&submitted).unwrap_or_else(|| to_today(submitted.visitor.page("").cookie))
}

pub(crate) async fn sign_out(submitted: Submitted) -> Response {
    let is_signed_in = submitted.visitor.device.is_some();
    let refusal = refusal(&submitted).filter(|_| is_signed_in);
    refusal
        .unwrap_or_else(|| to_today(submitted.visitor.scope().removal().filter(|_| is_signed_in)))
}

fn to_today(cookie: Option<HeaderValue>) -> Response {
    (cookie.map(|cookie| [(header::SET_COOKIE, cookie)]), Redirect::to("./")).into_response()
}

/// The reply to a form whose sender may not write.
pub(super) fn refusal(submitted: &Submitted) -> Option<Response> {
    let body = [alert(submitted.denial?), form(&submitted.visitor)];
    Some(submitted.visitor.page("sign-in").reply(StatusCode::UNAUTHORIZED, "Sign in", &body))
}

pub(super) fn form(visitor: &Visitor) -> Block {
    match visitor.reader.write_token {
        Some(_) => Block::SignInForm,
        None => quiet(NO_WRITE_TOKEN),
    }
}

//! A browser in which the write token has been typed, known by a cookie.
//!
//! Nothing is stored here. The cookie is a random number, sealed with the write token: it does not
//! reveal the token, works on no bearer route, and ends when the token is replaced.

use axum::http::{HeaderMap, HeaderValue, header};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use chacha20poly1305::aead::{Aead, Generate, KeyInit};
use chacha20poly1305::{XChaCha20Poly1305, XNonce};
use feedzone_http::Secret;
use sha2::{Digest, Sha256};

use crate::tokens;

const NAME: &str = "feedzone_device";
const NONCE_BYTES: usize = 24;
/// The longest that browsers keep a cookie. Each visit starts it again.
const LIFE_SECONDS: u32 = 400 * 24 * 60 * 60;

pub(crate) struct Device(Secret);

/// Where a browser sends the cookie.
pub(crate) struct Scope {
    pub(crate) path: String,
    pub(crate) is_https: bool,
}

/// The token is long and random, so one hash of it is enough.
fn cipher(write_token: &Secret) -> XChaCha20Poly1305 {
    let digest = Sha256::new().chain_update("feedzone device\n").chain_update(write_token.expose());
    XChaCha20Poly1305::new(&digest.finalize())
}

impl Device {
    pub(crate) fn new(write_token: &Secret) -> Option<Self> {
        let nonce = XNonce::generate();
        let seal = cipher(write_token).encrypt(&nonce, b"".as_slice()).ok()?;
        Some(Self(Secret::new(BASE64_URL_SAFE_NO_PAD.encode([&nonce[..], &seal].concat()))))
    }

    pub(crate) fn of(headers: &HeaderMap, write_token: &Secret) -> Option<Self> {
        let opens = |value: &str| {
            let bytes = BASE64_URL_SAFE_NO_PAD.decode(value).ok()?;
            let (nonce, seal) = bytes.split_first_chunk::<NONCE_BYTES>()?;
            cipher(write_token).decrypt(&XNonce::from(*nonce), seal).ok()
        };
        // Another program on the same host may have set a cookie that is not ASCII.
        let lists = headers.get_all(header::COOKIE).into_iter();
        (lists.flat_map(|list| list.as_bytes().split(|byte| *byte == b';')))
            .filter_map(|cookie| str::from_utf8(cookie).ok()?.trim().split_once('='))
            .find(|(name, value)| *name == NAME && opens(value).is_some())
            .map(|(_, value)| Self(Secret::new(value.to_owned())))
    }

    /// What this device's forms carry, and no other site's page can know.
    pub(crate) fn proof(&self) -> String {
        let digest = Sha256::new().chain_update("feedzone form\n").chain_update(self.0.expose());
        BASE64_URL_SAFE_NO_PAD.encode(digest.finalize())
    }

    pub(crate) fn is_proven_by(&self, given: &str) -> bool {
        tokens::is_same(&Secret::new(self.proof()), given)
    }

    pub(crate) fn cookie(&self, scope: &Scope) -> Option<HeaderValue> {
        scope.cookie(self.0.expose(), LIFE_SECONDS)
    }
}

impl Scope {
    pub(crate) fn removal(&self) -> Option<HeaderValue> {
        self.cookie("", 0)
    }

    /// `Lax`, so that a link from a chat opens signed in.
    fn cookie(&self, value: &str, seconds: u32) -> Option<HeaderValue> {
        let (path, secure) = (&self.path, if self.is_https { "; Secure" } else { "" });
        let text = format!(
            "{NAME}={value}; Path={path}; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}"
        );
        text.parse().ok()
    }
}

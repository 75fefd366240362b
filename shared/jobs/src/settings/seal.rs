//! Encryption with `FEEDZONE_KEY`.

use base64::prelude::{BASE64_STANDARD, Engine};
use chacha20poly1305::aead::{Aead, Generate, KeyInit, Payload};
use chacha20poly1305::{XChaCha20Poly1305, XNonce};
use feedzone_http::Secret;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Service;
use crate::Failure;

const NONCE_BYTES: usize = 24;

pub(crate) struct Key(XChaCha20Poly1305);

/// Base64 of a random nonce and the encrypted JSON. It opens only for the service that it was
/// sealed for, so no edit of the file sends one service's token to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sealed(String);

impl Key {
    /// The secret is long and random, so one hash of it is enough.
    pub(crate) fn new(secret: &Secret) -> Self {
        let digest = Sha256::new().chain_update("feedzone tokens\n").chain_update(secret.expose());
        Self(XChaCha20Poly1305::new(&digest.finalize()))
    }

    pub(crate) fn seal(&self, service: Service, value: &impl Serialize) -> Result<Sealed, Failure> {
        let (nonce, text) = (XNonce::generate(), serde_json::to_vec(value)?);
        let payload = Payload { msg: &text, aad: service.word().as_bytes() };
        let hidden = self.0.encrypt(&nonce, payload).map_err(|_| {
            Failure::run(
                "A token could not be encrypted",
                "This is a fault in feedzone: please report it.",
            )
        })?;
        Ok(Sealed(BASE64_STANDARD.encode([&nonce[..], &hidden].concat())))
    }

    pub(crate) fn open<T: DeserializeOwned>(
        &self,
        service: Service,
        sealed: &Sealed,
    ) -> Result<T, Failure> {
        let opened = BASE64_STANDARD.decode(&sealed.0).ok().and_then(|bytes| {
            let (nonce, hidden) = bytes.split_first_chunk::<NONCE_BYTES>()?;
            let payload = Payload { msg: hidden, aad: service.word().as_bytes() };
            serde_json::from_slice(&self.0.decrypt(&XNonce::from(*nonce), payload).ok()?).ok()
        });
        opened.ok_or_else(|| {
            Failure::settings(
                format!("FEEDZONE_KEY does not open the stored sign-in to {service}"),
                format!(
                    "Use the key that it was connected with, or connect again. {}",
                    service.how_to_connect()
                ),
            )
        })
    }
}

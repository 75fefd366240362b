use http::HeaderValue;
use secrecy::{ExposeSecret, SecretString};

use crate::HttpError;

/// A key or token. It cannot be displayed or serialised, and its debug form hides it.
#[derive(Clone, Debug)]
pub struct Secret(SecretString);

impl Secret {
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into().into())
    }

    pub fn expose(&self) -> &str {
        self.0.expose_secret()
    }

    /// An `Authorization` value such as `Bearer <secret>`, marked as sensitive.
    pub fn authorization(&self, scheme: &str) -> Result<HeaderValue, HttpError> {
        let mut value = HeaderValue::try_from(format!("{scheme} {}", self.expose()))
            .map_err(|_| HttpError::Invalid("the token holds a character that no token has"))?;
        value.set_sensitive(true);
        Ok(value)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_secret_cannot_be_printed() {
        let secret = super::Secret::new("hunter2");
        let printed = format!("{secret:?} {:?}", secret.authorization("Bearer"));
        assert!(!printed.contains("hunter2"), "{printed}");
    }
}

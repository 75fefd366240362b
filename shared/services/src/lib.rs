//! Clients of outside services. A service's field names stay in here: callers see the model.

mod api;
mod error;
pub mod external_calendar;
pub mod google;
pub mod intervals;
pub mod messengers;
pub mod models;
pub mod oauth;
pub mod open_meteo;
pub mod outlook;
pub mod wearables;
pub mod whoop;

pub use api::{Api, Tokens};
pub use error::ServiceError;

/// The rows that can be read. An odd one costs itself and a warning, which quotes nothing of it.
fn readable<T: serde::de::DeserializeOwned>(
    rows: Option<Vec<serde_json::Value>>,
    what: &str,
) -> Vec<T> {
    let read = |row| {
        let odd = |_: &_| tracing::warn!("A {what} cannot be read, and is left out");
        serde_json::from_value(row).inspect_err(odd).ok()
    };
    rows.into_iter().flatten().filter_map(read).collect()
}

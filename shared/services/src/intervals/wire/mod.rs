//! The service's records and their field names. Any field may be null, absent or new.

/// A record that is read straight into a model type, under the names that `$fields` gives.
macro_rules! row {
    ($row:ident reads $model:ident through $fields:literal) => {
        #[derive(serde::Deserialize)]
        #[serde(transparent)]
        pub(crate) struct $row(#[serde(with = $fields)] $model);

        impl From<$row> for $model {
            fn from(row: $row) -> Self {
                row.0
            }
        }
    };
}

mod activity;
mod athlete;
mod delivery;
pub(super) mod entry;
mod event;
mod streams;
mod wellness;

use serde::{Deserialize, Deserializer};

pub(super) use activity::{ActivityRow, Message, WithIntervals};
pub(super) use athlete::Athlete;
pub use athlete::UnitSettings;
pub use delivery::Delivery;
pub(super) use event::Event;
pub(super) use streams::{Samples, Stream, collect_streams};
pub(super) use wellness::WellnessRow;

/// The value of `fields=` that asks for exactly what `Row` reads.
pub(super) fn fields_of<'de, Row: Deserialize<'de>>() -> String {
    serde_aux::serde_introspection::serde_introspect::<Row>().join(",")
}

/// A list without its null elements.
fn optional_list<'de, D: Deserializer<'de>, Wire: Deserialize<'de> + Into<T>, T>(
    deserializer: D,
) -> Result<Option<Vec<T>>, D::Error> {
    let elements = Option::<Vec<Option<Wire>>>::deserialize(deserializer)?;
    Ok(elements.map(|elements| elements.into_iter().flatten().map(Into::into).collect()))
}

/// As `optional_list`, with null read as an empty list.
fn list<'de, D: Deserializer<'de>, Wire: Deserialize<'de> + Into<T>, T>(
    deserializer: D,
) -> Result<Vec<T>, D::Error> {
    optional_list::<D, Wire, T>(deserializer).map(Option::unwrap_or_default)
}

/// An id stays text, even when it is sent as a number.
fn text_id<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Id {
        Text(String),
        Number(u64),
    }
    Ok(match Option::deserialize(deserializer)? {
        Some(Id::Text(id)) => Some(id).filter(|id| !id.is_empty()),
        Some(Id::Number(id)) => Some(id.to_string()),
        None => None,
    })
}

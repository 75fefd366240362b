//! A month of records, as a cache file holds them.
//!
//! Every sync with news reads three years of these. Here that is compiled for speed, which in the caller's crate it is not.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::{Activity, Event, Wellness, columns};

#[derive(Serialize, Deserialize)]
pub struct MonthFile<'a> {
    pub format: u32,
    #[serde(with = "columns")]
    pub activities: Cow<'a, [Activity]>,
    #[serde(with = "columns")]
    pub wellness: Cow<'a, [Wellness]>,
    #[serde(with = "columns")]
    pub events: Cow<'a, [Event]>,
}

impl MonthFile<'_> {
    #[inline(never)]
    pub fn parse(json: &str) -> serde_json::Result<MonthFile<'static>> {
        serde_json::from_str(json)
    }
}

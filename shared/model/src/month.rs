//! A month of records, as a cache file holds them.
//!
//! Every sync with news reads three years of these. Here that is compiled for speed, which in the caller's crate it is not.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::{Activity, Event, Wellness};

#[derive(Serialize, Deserialize)]
pub struct MonthFile<'a> {
    pub format: u32,
    pub activities: Cow<'a, [Activity]>,
    pub wellness: Cow<'a, [Wellness]>,
    pub events: Cow<'a, [Event]>,
}

impl MonthFile<'_> {
    #[inline(never)]
    pub fn parse(json: &str) -> serde_json::Result<MonthFile<'static>> {
        serde_json::from_str(json)
    }

    #[inline(never)]
    pub fn to_bytes(&self) -> serde_json::Result<Vec<u8>> {
        serde_json::to_vec(self)
    }
}

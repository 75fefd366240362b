//! What is known of single activities and route files beyond the lists: each costs a request of
//! its own, so it is measured once and kept in the store. Everything here is metric.

use std::collections::BTreeMap;

use feedzone_model::Interval;
use serde::{Deserialize, Serialize};

use crate::dfa::Dfa;
use crate::routes::Route;
use crate::terrain::ActivityTerrain;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Details {
    /// By activity id.
    pub activities: BTreeMap<String, ActivityDetail>,
    /// By attachment id.
    pub routes: BTreeMap<String, Route>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ActivityDetail {
    pub intervals: Vec<Interval>,
    pub dfa: Option<Dfa>,
    pub terrain: Option<ActivityTerrain>,
    pub messages: Vec<String>,
    /// The last attempt to read the messages failed.
    pub messages_unavailable: bool,
}

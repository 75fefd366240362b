//! What is known of single activities and route files beyond the lists: each costs a request of
//! its own, so it is measured once and kept in the store. Everything here is metric.

use std::collections::BTreeMap;

use feedzone_model::{Activity, Interval};
use serde::{Deserialize, Serialize};

use crate::dfa::Dfa;
use crate::memory::Remembered;
use crate::routes::Route;
use crate::terrain::ActivityTerrain;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Details {
    /// By activity id.
    pub activities: BTreeMap<String, ActivityDetail>,
    /// By attachment id.
    pub routes: BTreeMap<String, Route>,
    /// Every workout with reps that was ever seen.
    pub memory: Vec<Remembered>,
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

impl Details {
    /// Removes every coordinate, so that documents made from it do not tell where the athlete was.
    pub fn redact(&mut self) {
        let terrains = self.activities.values_mut().filter_map(|detail| detail.terrain.as_mut());
        terrains.for_each(ActivityTerrain::redact);
        self.routes.values_mut().for_each(Route::redact);
    }

    pub(crate) fn of(&self, activity: &Activity) -> Option<&ActivityDetail> {
        self.activities.get(activity.id.as_ref()?)
    }
}

//! What the connected services add: wearables' readings, another calendar's plan, and busy times.
//!
//! They are cached apart from the athlete's records and merged into them in each run, so that
//! disconnecting a service leaves nothing of it.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use feedzone_model::{Athlete, Busy, Event};
use feedzone_services::wearables::{self, Readings, Wearable};
use serde::{Deserialize, Serialize};

use super::readings;

/// The last good values. A part is `None` while its service is not in use.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ConnectedData {
    /// By each wearable's name in small letters. The last release stored a null for one not in use.
    #[serde(flatten)]
    pub(crate) wearables: BTreeMap<String, Option<Readings>>,
    pub(crate) plan: Option<Vec<Event>>,
    /// The calendar that `plan` was read from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) plan_from: Option<String>,
    pub(crate) busy: Option<Vec<Busy>>,
    /// What was in use when everything was last fetched as far back as it is kept, and on which day.
    pub(crate) whole: Option<(Uses, NaiveDate)>,
}

/// Whether any wearable is, and which calendar.
pub(crate) type Uses = (bool, Option<String>);

/// What its readings are cached under.
pub(crate) fn cache_key(wearable: &dyn Wearable) -> String {
    wearable.name().to_lowercase()
}

impl ConnectedData {
    pub(crate) fn of(&self, wearable: &dyn Wearable) -> Option<&Readings> {
        self.wearables.get(&cache_key(wearable))?.as_ref()
    }

    fn readings(&self) -> impl Iterator<Item = &Readings> {
        wearables::ALL.iter().filter_map(|wearable| self.of(*wearable))
    }

    pub(crate) fn is_unused(&self) -> bool {
        self.readings().next().is_none() && self.plan.is_none() && self.busy.is_none()
    }

    /// The athlete with all that the services add.
    pub(crate) fn merge_into(&self, athlete: Athlete) -> Athlete {
        if self.is_unused() {
            return athlete;
        }
        let mut plan = self.plan.clone().unwrap_or_default();
        feedzone_model::pairing::pair(&mut plan, &athlete);
        let curves = athlete.curves.clone();
        let (profile, mut activities, mut wellness, mut events) = athlete.into_parts();
        self.readings().for_each(|each| readings::fill(each, &mut activities, &mut wellness));
        let unreceived =
            self.readings().flat_map(|each| readings::beyond(each, &activities)).collect();
        if self.plan.is_some() {
            // Intervals.icu's entries still count, but no write reaches them now.
            events.iter_mut().for_each(|event| event.external_id = None);
        }
        events.extend(plan);
        let mut athlete = Athlete::new(profile, activities, wellness, events);
        (athlete.curves, athlete.busy) = (curves, self.busy.clone().unwrap_or_default());
        athlete.unreceived = unreceived;
        athlete.reads_garmin = self.of(&wearables::Garmin).is_some();
        athlete
    }
}

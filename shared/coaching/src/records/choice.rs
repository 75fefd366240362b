//! A day's two options and which was taken, as it is stored.

use feedzone_model::{Family, labels};
use serde::{Deserialize, Serialize};

use super::today::TodayPlan;
use crate::Kind;

labels!(#[derive(Deserialize)] Taken { First = "first", Second = "second", Neither = "neither" });

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub offered: [Offer; 2],
    /// `None` until it is known.
    pub taken: Option<Taken>,
    /// So many of the day's activities came before the offer, and are neither option.
    #[serde(default)]
    pub(crate) activities_before: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub family: Family,
    pub kind: Kind,
    pub minutes: u32,
    pub load: Option<f64>,
}

impl Choice {
    pub(crate) fn offered(plan: &TodayPlan) -> Option<Self> {
        let [first, second] = &plan.options[..] else { return None };
        let offered = [first, second].map(|each| Offer {
            family: each.family(),
            kind: each.kind,
            minutes: each.minutes,
            load: each.load,
        });
        Some(Self { offered, taken: None, activities_before: plan.activities_before })
    }

    /// `None` unless one of two different lengths was taken.
    pub(crate) fn was_shorter(&self) -> Option<bool> {
        let [first, second] = self.offered.map(|offer| offer.minutes);
        match self.taken.filter(|_| first.abs_diff(second) >= 10)? {
            Taken::First => Some(first < second),
            Taken::Second => Some(second < first),
            Taken::Neither => None,
        }
    }
}
